"""Type checkers and completion see the names that `engine` imports lazily."""

import ast
import subprocess
import sys
from pathlib import Path

import engine

FOLDER = Path(engine.__file__).parent


def test_the_stub_has_each_name_of_the_lazy_table_and_no_other():
    imports = ast.parse((FOLDER / "__init__.pyi").read_bytes()).body
    stub = {ast.unparse(each) for each in imports}
    # A stub exports a name only in this form.
    table = {f"from engine.{module} import {n} as {n}" for n, module in engine._MODULE_OF.items()}
    assert stub == table
    assert dir(engine) == sorted(engine._MODULE_OF)
    assert (FOLDER / "py.typed").exists()


def test_importing_the_engine_and_listing_its_names_imports_no_library():
    command = [sys.executable, "-c", "import sys, engine; dir(engine); print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=FOLDER.parent, text=True).split()
    assert "engine" in loaded
    assert not {"numpy", "sklearn", "pandas"} & set(loaded)

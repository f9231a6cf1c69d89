"""What the app imports, even lazily, is declared, pinned, and kept in the executable."""

import ast
import re
import runpy
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]


def imported():
    for file in *(ROOT / "engine").rglob("*.py"), *(ROOT / "bayes_gui").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (parent + each.name for each in node.names)


def names_in(requirements):
    return {re.match(r"[\w.-]*", line)[0].lower().replace("_", "-") for line in requirements}


def test_every_library_is_declared_and_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = names_in([*project["dependencies"], "shiboken6"])  # which comes with PySide6
    assert declared <= names_in((ROOT / "packaging" / "requirements.txt").read_text().splitlines())
    own, owners = (
        {*sys.stdlib_module_names, "engine", "bayes_gui", "resources"},
        packages_distributions(),
    )
    for library in {name.split(".")[0] for name in imported()} - own:
        assert names_in(owners[library]) & declared, library


def test_nothing_that_the_app_imports_is_left_out_of_the_executable():
    lists = runpy.run_path(str(ROOT / "packaging" / "left_out.py"))
    absent = tuple(f"{name}." for name in (*lists["STOOD_IN_FOR"], *lists["UNUSED"]))
    assert {name for name in imported() if f"{name}.".startswith(absent)} == set()


WITHOUT_WHAT_IS_LEFT_OUT = """
import io, runpy, sys
lists = runpy.run_path("packaging/left_out.py", run_name="__main__")
class Lacking:
    def find_spec(name, *_):
        if name in lists["UNUSED"]:
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Lacking)
from sklearn import datasets, ensemble, linear_model, svm, tree
rows = b"".join(b"%d 1:%d 2:1\\n" % (k > 9, k + 20 * (k > 9)) for k in range(20))
X, y = datasets.load_svmlight_file(io.BytesIO(rows))
for model in (
    tree.DecisionTreeClassifier(),
    ensemble.RandomForestClassifier(5, random_state=0),
    svm.SVC(),
    linear_model.Perceptron(tol=None),
    linear_model.LogisticRegression(),
):
    print(model.fit(X.toarray(), y).score(X.toarray(), y))
from engine import Analysis, scene_from
scene = scene_from([[k + 20 * (k // 10), k % 2] for k in range(30)], [k // 10 for k in range(30)])
for model in "tree", "forest", "svm", "svm,kernel=linear", "perceptron":
    print(1 - Analysis(scene.but(model=model)).scores().error > 0.6)
"""


def test_scikit_learn_reads_and_fits_without_what_the_executable_lacks():
    command = [sys.executable, "-c", WITHOUT_WHAT_IS_LEFT_OUT]
    assert (
        subprocess.check_output(command, cwd=ROOT, text=True).split() == ["1.0"] * 5 + ["True"] * 5
    )


def test_the_window_starts_without_what_only_lessons_tables_exports_and_hidden_views_need():
    code = (
        "import sys; from bayes_gui.window import app, main_window; app.application(); "
        "main_window.MainWindow().stop(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "bayes_gui.plane.view" in loaded
    assert not {"scipy", "sklearn"} & set(loaded)
    assert not {"engine.tables", "engine.lessons.facts", "bayes_gui.exports.making"} & set(loaded)
    assert not {"bayes_gui.plane.sweep", "engine.learning", "engine.anatomy"} & set(loaded)


CHOOSING_A_PERCEPTRON = """
import sys, threading
from bayes_gui.window import app, main_window
from driver import Driver
class Watcher:
    def find_spec(name, *_):
        if name == "sklearn":
            print("imported by", threading.current_thread().name)
sys.meta_path.insert(0, Watcher)
app.application()
driver = Driver(main_window.MainWindow())
print("first picture")
driver.command("Model", "Learns the boundary", "Perceptron")
driver.close()
"""


def test_scikit_learn_is_imported_off_the_window_s_thread_when_a_model_first_needs_it():
    command = [sys.executable, "-c", f"import sys; sys.path.append('tests'){CHOOSING_A_PERCEPTRON}"]
    said = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    assert said == ["first picture", "imported by library call"]


def test_pyqtgraph_is_always_imported_the_quick_way():
    from PySide6 import QtCore

    from bayes_gui.widgets.plot import pg

    assert pg.QtCore is QtCore
    assert "QTimer" in dir(QtCore)
    assert [name for name in imported() if name.startswith("pyqtgraph")] == ["pyqtgraph"]

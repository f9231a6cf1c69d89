# A one-folder build, which starts far sooner than a single file. Run it with build_app.py.
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

root = Path(SPECPATH).parent
analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "resources"),
        *(file for name in ("chardet", "latex2mathml", "ziafont", "ziamath") for file in collect_data_files(name)),
    ],
    # These load parts of themselves by name.
    hiddenimports=[module for name in ("chardet", "ziafont", "ziamath") for module in collect_submodules(name)],
    # Optional imports of the libraries would bring the test environment along.
    excludes=["hypothesis", "matplotlib", "mypy", "PIL", "pytest", "setuptools", "sklearn", "tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="bayes-explorer", upx=False)
COLLECT(program, analysis.binaries, analysis.datas, name="bayes-explorer", upx=False)

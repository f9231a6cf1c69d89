# Run it with build_app.py. A one-folder build starts far sooner than a single file.
import sys
from pathlib import Path

from PyInstaller import isolated
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

here, work = Path(SPECPATH), Path(workpath)
root = here.parent
sys.path[:0] = [str(here), str(root)]

from identity import IDENTIFIER, INFO_PLIST, TITLE, VERSION, draw_icon, windows_version
from left_out import STOOD_IN_FOR, UNUSED
from licence_texts import licence_texts
from trimming import graphics_libraries, trimmed, without_duplicates, without_symbols

NAME = "bayes-explorer"
BY_NAME = "chardet", "latex2mathml", "ziafont", "ziamath"  # these load parts of themselves by name
OWN = "engine", "bayes_gui"  # and so do the registries of workspaces


@isolated.decorate
def loaded_with(left_out):
    """The modules that the kept parts of scikit-learn load. Compiled ones hide their imports."""
    import importlib
    import runpy
    import sys

    for part in runpy.run_path(left_out, run_name="__main__")["SCIKIT_LEARN"]:
        importlib.import_module(f"sklearn.{part}")
    real = (name for name, module in sys.modules.copy().items() if hasattr(module, "__file__"))
    return [name for name in real if name.startswith(("scipy.", "sklearn."))]


analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "resources"),
        *(file for name in BY_NAME for file in collect_data_files(name)),
    ],
    hiddenimports=[
        *(module for name in (*BY_NAME, *OWN) for module in collect_submodules(name)),
        *loaded_with(str(here / "left_out.py")),
    ],
    excludes=[*UNUSED, *STOOD_IN_FOR],
    runtime_hooks=[str(here / "left_out.py")],
)
binaries, datas = trimmed(analysis.binaries, analysis.datas)
binaries += graphics_libraries(binaries)
licences = work / "bundled.txt"
licences.write_text(licence_texts(source for _, source, _ in binaries), encoding="utf-8")
datas.append(("resources/licences/bundled.txt", str(licences), "DATA"))
contents = [*without_symbols(without_duplicates(binaries), work), *datas]

is_one_file = "--onefile" in sys.argv
consoles, looks = {NAME: True}, {}
if sys.platform == "win32":  # where a program has a console always or never
    consoles[TITLE] = False
    looks = {"icon": draw_icon(work / "icon.ico"), "version": windows_version()}
elif sys.platform == "darwin" and not is_one_file:
    consoles[NAME] = False

# scikit-learn imports multiprocessing but starts no process here, and its hook slows the start.
scripts = [each for each in analysis.scripts if each[0] != "pyi_rth_multiprocessing"]
archive = PYZ(analysis.pure)
programs = [
    EXE(
        archive,
        scripts,
        contents if is_one_file else [],
        exclude_binaries=not is_one_file,
        name=name,
        console=console,
        upx=False,
        **looks,
    )
    for name, console in consoles.items()
]
if not is_one_file:
    folder = COLLECT(*programs, contents, name=NAME, upx=False)
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name=f"{TITLE}.app",
            icon=draw_icon(work / "icon.icns"),
            bundle_identifier=IDENTIFIER,
            version=VERSION,
            info_plist=INFO_PLIST,
        )

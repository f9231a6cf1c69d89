"""How each system's desktop knows the program: its icon, its version and its file type."""

import sys
from pathlib import Path
from typing import Any

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bayes_gui.version import VERSION
from resources import FOLDER

TITLE = "Bayes Explorer"
IDENTIFIER = "org.bayes-explorer.app"
FILE_TYPE = "org.bayes-explorer.scene"

INFO_PLIST = {
    "CFBundleVersion": VERSION,
    "NSHighResolutionCapable": True,
    "NSPrincipalClass": "NSApplication",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": f"{TITLE} scene",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "icon.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [FILE_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": FILE_TYPE,
            "UTTypeDescription": f"{TITLE} scene",
            "UTTypeConformsTo": ["public.json"],
            "UTTypeTagSpecification": {"public.filename-extension": ["bayes"]},
        }
    ],
}


def draw_icon(target: Path) -> str:
    """In the format that the target's suffix names."""
    side = 1024
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(FOLDER / "icon.svg")).render(painter)
    Image.frombytes("RGBA", (side, side), bytes(image.constBits())).save(target)
    return str(target)


def windows_version() -> Any:
    assert sys.platform == "win32"
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    facts = {"FileDescription": TITLE, "ProductName": TITLE}
    facts |= {"FileVersion": VERSION, "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*fact) for fact in facts.items()])
    english = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([table]), english],
    )

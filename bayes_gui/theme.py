"""Colours, type and the style sheet."""

from functools import cache
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from resources import FOLDER

COLOURS = {
    "ink": "#1b2230",
    "muted": "#5b6577",
    "faint": "#9aa3b2",
    "line": "#d9dde4",
    "desk": "#f2f4f7",
    "card": "#ffffff",
    "chosen": "#e5eefa",
    "accent": "#2563c9",
    "bayes": "#6a3fb0",
    "warning": "#8a4b00",
    "warning_paper": "#fff6e0",
    "error": "#a8201a",
    "error_paper": "#fdecea",
}


def colour(name: str, opacity: float = 1.0) -> QColor:
    """A colour of the theme by its name, or any colour as #rrggbb."""
    result = QColor(COLOURS.get(name, name))
    result.setAlphaF(opacity)
    return result


@cache
def em(multiple: float = 1.0) -> int:
    """A length in pixels, as a multiple of the type size. Type is larger on a larger screen."""
    size = QApplication.primaryScreen().availableSize()
    return round(multiple * min(16, max(13, min(size.height() // 64, size.width() // 110))))


@cache
def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    result = QFont("Inter")
    result.setPixelSize(em(scale))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setFeature(QFont.Tag("tnum"), 1)  # digits of one width do not jitter as they change
    return result


def apply_theme(app: QApplication) -> None:
    for file in (FOLDER / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    app.setStyle("Fusion")
    app.setPalette(_palette())
    app.setFont(font())
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    sizes = {"text": em(), "control": em(1.85), "row": em(1.4), "box": em(1.1), "pad": em(0.6)}
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(COLOURS, **sizes, folder=FOLDER.as_posix()))


def _palette() -> QPalette:
    """Every role is set, so that a dark desktop hides nothing."""
    role = QPalette.ColorRole
    palette = QPalette(colour("card"), colour("desk"))
    for name, roles in {
        "ink": (
            role.WindowText,
            role.Text,
            role.ButtonText,
            role.HighlightedText,
            role.ToolTipText,
        ),
        "card": (role.Base, role.Button, role.ToolTipBase),
        "desk": (role.AlternateBase,),
        "chosen": (role.Highlight,),
        "accent": (role.Accent, role.Link),
        "muted": (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    for each in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("faint"))
    return palette

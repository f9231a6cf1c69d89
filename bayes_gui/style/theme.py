"""Colours, type and the style sheet. After `use`, widgets must be built again."""

import math
from collections.abc import Callable
from functools import lru_cache
from string import Template
from typing import Any, NamedTuple, TypeVar, cast

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from engine.plane.shading import PictureColours
from resources import FOLDER

Function = TypeVar("Function", bound=Callable[..., Any])

THEMES = {"light": "Light", "dark": "Dark", "contrast": "High contrast"}
_SHADES = {  # in the order of the themes
    "ink": ("#1b2230", "#e9edf4", "#000000"),
    "muted": ("#5b6577", "#a6b0c2", "#1a1a1a"),
    "faint": ("#9aa3b2", "#6c7789", "#595959"),
    "line": ("#d9dde4", "#363e4d", "#404040"),
    "desk": ("#f2f4f7", "#11151c", "#ffffff"),
    "card": ("#ffffff", "#1c222c", "#ffffff"),
    "chosen": ("#e5eefa", "#2a3b57", "#ffe45c"),
    "accent": ("#2563c9", "#74a7ff", "#0033cc"),
    "bayes": ("#6a3fb0", "#c7a8ff", "#5200a3"),
    "warning": ("#8a4b00", "#ffd28a", "#4d2600"),
    "warning_paper": ("#fff6e0", "#3a2c12", "#fff2b3"),
    "error": ("#a8201a", "#ff9d96", "#990000"),
    "error_paper": ("#fdecea", "#42191a", "#ffe5e5"),
}
SMALL_TYPE = 0.92  # the scale of ticks and headings, which are presented at full size
_PAPERS = {
    "light": PictureColours(),
    "dark": PictureColours(
        "#14181f", "#a6b0c2", ("#14181f", "#33306b", "#7c3a78", "#b8544f", "#c9913a"), 0.42
    ),
    "contrast": PictureColours("#ffffff", "#404040", tint=0.42),
}


class Look(NamedTuple):
    theme: str = "light"
    type_size: int = 13  # in pixels; every other length follows from it
    lesson_scale: float = 1.12  # a lesson's text, as a multiple of that
    is_presenting: bool = False


look = Look()
COLOURS: dict[str, str] = {name: shades[0] for name, shades in _SHADES.items()}
_caches: list[Any] = []


def cached(function: Function) -> Function:
    """Remember results that depend on the look, until it changes."""
    _caches.append(remembering := lru_cache(512)(function))
    return cast(Function, remembering)


@cached
def colour(name: str, opacity: float = 1.0) -> QColor:
    """A colour of the theme by its name, or a class's as #rrggbb, adjusted to stand out."""
    result = _shade(name)
    result.setAlphaF(opacity)
    return result


def _shade(name: str) -> QColor:
    if name in COLOURS or look.theme == "light":
        return QColor(COLOURS.get(name, name))
    given, level = QColor(name), QColor(name).lightnessF()
    level = max(level, 0.62) if look.theme == "dark" else min(level, 0.33)
    return QColor.fromHslF(given.hslHueF(), given.hslSaturationF(), level)


def paper() -> PictureColours:
    return _PAPERS[look.theme]


@cached
def em(multiple: float = 1.0) -> int:
    """A length in pixels, as a multiple of the type size."""
    return round(multiple * look.type_size)


def type_size(screen: QSize, *, presenting: bool = False) -> int:
    """The size of type in pixels, which is larger on a larger screen.

    To present it is 1/36 of the height, unless the screen is narrower than 4:3, when a card
    would not fit beside the stage.
    """
    if presenting:
        return max(14, min(math.ceil(screen.height() / 36), screen.width() // 46))
    return min(16, max(13, min(screen.height() // 64, screen.width() // 110)))


@cached
def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    result = QFont("Inter")
    result.setPixelSize(em(max(scale, 1) if look.is_presenting and scale >= SMALL_TYPE else scale))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setFeature(QFont.Tag("tnum"), 1)  # digits of one width do not jitter as they change
    result.setFeature(QFont.Tag("calt"), 0)  # a PDF would hold its variant signs as other letters
    return result


def apply_theme(app: QApplication) -> None:
    """Load the fonts and set the first look, without the style sheet. Call it once."""
    for file in (FOLDER / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    use(Look(type_size=type_size(app.primaryScreen().availableSize())))


def use(chosen: Look) -> None:
    global look
    look, app = chosen, QApplication.instance()
    assert isinstance(app, QApplication)
    COLOURS.update(
        {name: shades[list(THEMES).index(look.theme)] for name, shades in _SHADES.items()}
    )
    for each in _caches:
        each.cache_clear()
    app.setPalette(_palette())
    app.setFont(font())
    if app.styleSheet():
        apply_style_sheet(app)


def apply_style_sheet(app: QApplication) -> None:
    """Set the application's style sheet. It may be replaced, but must never be emptied.

    Qt would drop its cache of styled widgets, and the next cache would not hear when a widget
    that was hidden meanwhile is deleted. Any later change of look would then follow a dead pointer.
    """
    control, pad = (1.5, 0.35) if look.is_presenting else (1.85, 0.6)
    sizes = {"text": em(), "control": em(control), "row": em(1.4), "box": em(1.1), "pad": em(pad)}
    tick = "tick-dark" if look.theme == "dark" else "tick"
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(COLOURS, **sizes, folder=FOLDER.as_posix(), tick=tick))


def _palette() -> QPalette:
    """A palette with every role set, so that a dark desktop hides nothing."""
    role = QPalette.ColorRole
    palette = QPalette(colour("card"), colour("card" if look.is_presenting else "desk"))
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

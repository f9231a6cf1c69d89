"""Painting text. Single lines skip Qt's paragraph layout, which costs several times more."""

import re
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QFontMetricsF, QPainter

from bayes_gui.style.theme import cached, colour, em, font

Side = Literal["left", "centre", "right"]

_ZEROS = str.maketrans("123456789", "0" * 9)
_NUMBER = re.compile(r"[-−]?\d+(?:[.,/]\d+|e[-−+]?\d+)*%?")


def elided(metrics: QFontMetrics | QFontMetricsF, text: str, room: float) -> str:
    """As much of a text as fits. A number is kept or dropped whole: 104 must never read as 10."""
    short = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room))
    if short == text:
        return text
    end = max(len(short) - 1, 0)
    end = next((m.start() for m in _NUMBER.finditer(text) if m.start() < end < m.end()), end)
    return f"{text[:end]}…"


def paint_prompt(
    painter: QPainter, area: QRectF, text: str, scale: float = 1, margin: float = 2
) -> None:
    """Grey words, wrapped and centred in an area that has nothing else to show."""
    painter.setFont(font(scale))
    painter.setPen(colour("muted"))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(area.adjusted(em(margin), 0, -em(margin), 0), flags, text)


class TextStyle(NamedTuple):
    """A size and weight of type, which measures, shortens and paints one line of text."""

    scale: float = 1.0
    bold: bool = False

    def width(self, text: str) -> float:
        return _width(self, text.translate(_ZEROS))  # all digits are as wide

    def cut(self, text: str, room: float) -> str:
        if self.width(text) <= room:
            return text
        return elided(_metrics(self), text, room)

    def write(
        self, painter: QPainter, text: str, ink: str, x: float, middle: float, side: Side = "left"
    ) -> None:
        """Paint the text with its `side` at x, centred on the height `middle`."""
        if side != "left":
            x -= self.width(text) / (2 if side == "centre" else 1)
        painter.setFont(font(self.scale, bold=self.bold))
        painter.setPen(colour(ink))
        painter.drawText(QPointF(x, round(middle + _drop(self))), text)


@cached
def _metrics(face: TextStyle) -> QFontMetricsF:
    return QFontMetricsF(font(face.scale, bold=face.bold))


@cached
def _width(face: TextStyle, text: str) -> float:
    return _metrics(face).horizontalAdvance(text)


@cached
def _drop(face: TextStyle) -> float:
    """From the middle of a line to its baseline."""
    return (_metrics(face).ascent() - _metrics(face).descent()) / 2

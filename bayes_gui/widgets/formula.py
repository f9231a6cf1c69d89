"""A typeset formula."""

import re
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.style.theme import COLOURS, cached, em

TYPE_SIZE = 24  # of the SVG, which is scaled as it is drawn
LARGEST, LEAST = 1.35, 1.0  # ems of type; a formula breaks rather than shrink further
LINE_HEIGHT = 2.6  # ems


@cached
def typeset(latex: str) -> bytes:
    """LaTeX as SVG. It takes a while and needs no Qt, so call it on the worker."""
    import ziamath

    ziamath.config.svg2 = False  # Qt cannot draw SVG 2's shared glyphs
    return ziamath.Latex(latex, size=TYPE_SIZE, color=COLOURS["ink"], inline=True).svg().encode()


class Typeset(NamedTuple):
    whole: bytes = b""
    halves: tuple[bytes, ...] = ()  # for a narrow place


def typeset_to_fit(latex: str) -> Typeset:
    """The formula on one line, and on two if it is a sum. Call it on the worker."""
    signs = [sign.start() for sign in re.finditer(r"(?<!=) [-+] ", latex)]
    breaks = [at for at in signs if _is_balanced(latex[:at])]
    if not breaks:
        return Typeset(typeset(latex))
    at = min(breaks, key=lambda at: abs(2 * at - len(latex)))
    return Typeset(typeset(latex), (typeset(latex[:at]), typeset(latex[at:])))


def _is_balanced(latex: str) -> bool:
    return sum(map(latex.count, "({[")) == sum(map(latex.count, ")}]"))


class Formula(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._typeset = Typeset()
        self.lines: list[QSvgRenderer] = []

    def sizeHint(self) -> QSize:
        return QSize(em(20), em(LINE_HEIGHT) * max(1, len(self.lines)))

    def show_typeset(self, formula: Typeset) -> None:
        if formula != self._typeset:
            self._typeset = formula
            self._break_lines()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._break_lines()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, height = self._scale(), em(LINE_HEIGHT)
        with QPainter(self) as painter:
            for index, line in enumerate(self.lines):
                size = line.viewBoxF().size() * scale
                left = self.width() - size.width() if index else 0
                top = index * height + (height - size.height()) / 2
                line.render(painter, QRectF(left, top, size.width(), size.height()))

    def _break_lines(self) -> None:
        whole, halves = self._typeset
        self.lines = [QSvgRenderer(whole)] if whole else []
        if halves and self._scale() * TYPE_SIZE < em(LEAST):
            self.lines = list(map(QSvgRenderer, halves))
        self.updateGeometry()
        self.update()

    def _scale(self) -> float:
        boxes = [line.viewBoxF() for line in self.lines]
        fitting = (min(self.width() / b.width(), em(LINE_HEIGHT) / b.height()) for b in boxes)
        return min([em(LARGEST) / TYPE_SIZE, *fitting])

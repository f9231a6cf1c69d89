"""A lesson's text on screen. It is built piece by piece, and never read as HTML."""

import math
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QFontMetricsF,
    QImage,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.style import theme
from bayes_gui.style.theme import cached, colour, em, font
from bayes_gui.widgets.formula import TYPE_SIZE, typeset
from engine.lessons.markup import Piece

LARGEST_FORMULA = 4000  # pixels


class TypesetPiece(NamedTuple):
    piece: Piece
    svg: bytes = b""  # of a formula; without it, the formula is shown as it was typed


def prepared(pieces: list[Piece]) -> tuple[TypesetPiece, ...]:
    """The pieces with their formulas typeset. That is slow, so call it on the worker."""
    return tuple(TypesetPiece(p, _typeset(p.text) if p.kind == "formula" else b"") for p in pieces)


@cached
def _typeset(latex: str) -> bytes:
    try:
        return typeset(latex)
    except Exception:  # half-typed LaTeX fails in many ways
        return b""


class Prose(QWidget):
    """Text with formulas. It shrinks only when shown afresh, so live numbers shift nothing."""

    def __init__(self, name: str, *, bold: bool = False) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.runs: tuple[TypesetPiece, ...] = ()
        self.is_blank = False  # it keeps its room, but shows nothing
        self._bold, self._height = bold, 0
        self._text = QTextDocument(self, undoRedoEnabled=False, documentMargin=0)
        self._text.setDefaultFont(font(theme.look.lesson_scale))

    @property
    def plain_text(self) -> str:
        return "".join(run.piece.text for run in self.runs)

    def sizeHint(self) -> QSize:
        return QSize(em(10), self._height)

    def show_runs(self, runs: tuple[TypesetPiece, ...], *, afresh: bool) -> None:
        if runs != self.runs:
            self.runs = runs
            self._text.clear()
            cursor = QTextCursor(self._text)
            for index, run in enumerate(runs):
                self._insert(cursor, run, f"formula:{index}")
            self.update()
        self._fit(afresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.is_blank:
            with QPainter(self) as painter:
                self._text.drawContents(painter)

    def _fit(self, afresh: bool) -> None:
        self._text.setTextWidth(self.width())
        height = min(math.ceil(self._text.size().height()), em(14)) if self.runs else 0
        if height > self._height or (afresh and height != self._height):
            self._height = height
            self.updateGeometry()

    def _insert(self, cursor: QTextCursor, run: TypesetPiece, name: str) -> None:
        kind, text = run.piece
        if run.svg:
            image, place = _image(run.svg, self.devicePixelRatioF()), QTextImageFormat()
            self._text.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
            place.setName(name)
            place.setWidth(image.deviceIndependentSize().width())
            place.setHeight(image.deviceIndependentSize().height())
            place.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
            cursor.insertImage(place)
        else:
            style = QTextCharFormat()
            style.setFont(
                font(theme.look.lesson_scale, bold=self._bold or kind in ("strong", "number"))
            )
            style.setForeground(colour({"number": "accent", "formula": "error"}.get(kind, "ink")))
            cursor.insertText(text, style)


@cached
def _image(svg: bytes, ratio: float) -> QImage:
    """A formula's image, padded so that it sits on the baseline once Qt centres it."""
    renderer, scale = QSvgRenderer(svg), 1.12 * em(theme.look.lesson_scale) / TYPE_SIZE
    box, lift = renderer.viewBoxF(), QFontMetricsF(font(theme.look.lesson_scale)).xHeight() / 4
    scale = min(scale, LARGEST_FORMULA / max(box.width(), box.height(), 1))
    half = math.ceil(max(-box.top() * scale - lift, box.bottom() * scale + lift))
    image = QImage(
        QSize(math.ceil(box.width() * scale) + 1, 2 * half) * ratio,
        QImage.Format.Format_ARGB32_Premultiplied,
    )
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        top = half + lift + box.top() * scale
        renderer.render(painter, QRectF(0, top, box.width() * scale, box.height() * scale))
    return image

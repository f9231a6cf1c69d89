"""The line view's words, fitted to the width of its card."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from bayes_gui.theme import colour, em, font
from engine.line.sketch import Sketch
from engine.line.words import DOT

TEXT_LINE = 1.35  # ems
SCALE = 0.92
MOST_LINES = 3  # of one detail
CLASS_WIDTH, OTHER_WIDTH = 17, 13  # ems: about what a detail says of each class, and besides


class TextLine(NamedTuple):
    left: str
    ink: str = "ink"
    right: str = ""


def lines_for(classes: int, width: int) -> int:
    """The room to leave for a detail. It ignores the numbers, so that the card holds still."""
    return min(MOST_LINES, em(CLASS_WIDTH * classes + OTHER_WIDTH) // max(width, 1) + 1)


def set_text(sketch: Sketch | None, width: int) -> list[TextLine]:
    """The boundary's place gives way to the caption, and the caption to the scores."""
    if not sketch:
        return []
    metrics = QFontMetrics(font(SCALE))

    def cut(text: str, room: int) -> str:
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)

    score, whose = sketch.score, sketch.caption.partition(";")[0]
    if metrics.horizontalAdvance(whose + score) + em() > width:
        score = score.partition(DOT)[2] if "error" not in score.partition(DOT)[0] else score
        score = score or sketch.score
    room = width - metrics.horizontalAdvance(score) - em()
    caption = sketch.caption if metrics.horizontalAdvance(sketch.caption) <= room else whose
    text = [TextLine(cut(caption, room), "muted", score)]
    for detail in sketch.details:
        first, *parts = detail.split(DOT)
        lines = [first]
        for part in parts:
            joined = lines[-1] + DOT + part
            if metrics.horizontalAdvance(joined) <= width or len(lines) == MOST_LINES:
                lines[-1] = joined
            else:
                lines.append(part)
        text += [TextLine(cut(line, width)) for line in lines]
    return text


def paint_text(painter: QPainter, text: list[TextLine], corner: QPointF, width: int) -> None:
    painter.setFont(font(SCALE))
    for index, (left, ink, right) in enumerate(text):
        x, y = corner.x(), corner.y() + index * em(TEXT_LINE) + em(SCALE)
        painter.setPen(colour(ink))
        painter.drawText(QPointF(x, y), left)
        if right:
            x += width - painter.fontMetrics().horizontalAdvance(right)
            painter.setPen(colour("ink"))
            painter.drawText(QPointF(x, y), right)

"""The line view's words, fitted to the width of its card."""

from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from bayes_gui.lettering import Type
from bayes_gui.theme import em
from engine.line.sketch import Sketch
from engine.line.words import DOT

TEXT_LINE = 1.35  # ems
WORDS = Type(0.92)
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
    score, whose = sketch.score, sketch.caption.partition(";")[0]
    if WORDS.width(whose + score) + em() > width:
        score = score.partition(DOT)[2] if "error" not in score.partition(DOT)[0] else score
        score = score or sketch.score
    room = width - WORDS.width(score) - em()
    caption = sketch.caption if WORDS.width(sketch.caption) <= room else whose
    text = [TextLine(WORDS.cut(caption, room), "muted", score)]
    for detail in sketch.details:
        first, *parts = detail.split(DOT)
        lines = [first]
        for part in parts:
            joined = lines[-1] + DOT + part
            if WORDS.width(joined) <= width or len(lines) == MOST_LINES:
                lines[-1] = joined
            else:
                lines.append(part)
        text += [TextLine(WORDS.cut(line, width)) for line in lines]
    return text


def paint_text(painter: QPainter, text: list[TextLine], corner: QPointF, width: int) -> None:
    for index, (left, ink, right) in enumerate(text):
        x, y = corner.x(), corner.y() + index * em(TEXT_LINE) + em(0.58)
        WORDS.write(painter, left, ink, x, y)
        if right:
            WORDS.write(painter, right, "ink", x + width, y, "right")

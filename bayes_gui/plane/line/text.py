"""The line view's words, fitted to the width of its plot."""

from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from engine.line.captions import CLAUSE, DOT
from engine.line.frame import LineDrawing

TEXT_LINE = 1.35  # ems
WORDS = TextStyle(0.92)
MOST_LINES = 3  # of one detail


class TextLine(NamedTuple):
    left: str
    ink: str = "ink"
    right: str = ""


def set_text(sketch: LineDrawing | None, width: int, *, is_brief: bool = False) -> list[TextLine]:
    """The lines that fit a width. The caption's first clause names the model, so it stays."""
    if not sketch:
        return []
    clauses, score = sketch.caption.split(CLAUSE), sketch.score
    if WORDS.width(clauses[0] + score) + em() > width:
        score = score.rpartition(DOT)[2]  # the boundary's place gives way
    if WORDS.width(clauses[0] + score) + em() > width:
        score = ""  # a number without its label would mislead
    while clauses[1:] and (is_brief or WORDS.width(CLAUSE.join(clauses) + score) + em() > width):
        clauses.pop()
    return [
        TextLine(WORDS.cut(CLAUSE.join(clauses), width), "muted", score),
        *_details(sketch, width),
    ]


def _details(sketch: LineDrawing, width: int) -> list[TextLine]:
    """The lines of numbers that were asked for."""
    text = []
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

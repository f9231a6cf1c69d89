"""Placing names beside their curves and areas, clear of the curves and of one another."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from bayes_gui.plane.line.room import Room
from bayes_gui.style.drawing import pen
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from engine.line.shapes import Tag

WIDE, TALL = 70, 10  # ems: in a narrower and taller pane, an error's name prefers two lines
ROOMY = 16  # ems: in a pane this tall, classes are named in larger type
AREA_GAP, CURVE_GAP = 2.0, 0.5  # ems, from a name to its point
# What a name pays to lie across a boundary. An error's name says which side it is on.
AREA_CROSSING, CURVE_CROSSING = 60, 8
FAR = 3  # ems: from so far, a curve's name needs a leader too
PADDING = 0.6  # ems, on both sides of a name together
SHORT = 7  # ems: what a long name is cut to, if it has no room whole


class Label(NamedTuple):
    text: str
    ink: str
    style: TextStyle
    box: QRectF
    leader: QLineF | None


def place_labels(room: Room, tags: list[tuple[Tag, QPointF]], spare: QRectF) -> list[Label]:
    """Each tag at the best free place, in turn.

    One that finds none goes in the `spare` row, outside the pane.
    """
    labels: list[Label] = []
    unplaced = []
    for tag, point in tags:
        if label := next(_candidates(room, tag, _nearest(room.frame, point), labels), None):
            labels.append(label)
            room.take(label.box)
            if label.leader:
                room.add_thin_line(label.leader)
        else:
            unplaced.append(tag)
    return labels + _in_a_row(unplaced, spare)


def paint_labels(painter: QPainter, labels: list[Label]) -> None:
    for text, ink, style, box, leader in labels:
        if leader:
            painter.setPen(pen(ink, 1))
            painter.drawLine(leader)
        lines = text.splitlines()
        for index, line in enumerate(lines):
            y = box.top() + (index + 0.5) * box.height() / len(lines)
            style.write(painter, line, ink, box.center().x(), y, "centre")


def _candidates(room: Room, tag: Tag, point: QPointF, others: list[Label]) -> Iterator[Label]:
    """The tag in each free place from which its leader crosses no other label, the best first."""
    style = TextStyle(1.25 if tag.is_class and room.frame.height() > em(ROOMY) else 1, tag.is_class)
    gap, crossing = (AREA_GAP, AREA_CROSSING) if tag.is_area else (CURVE_GAP, CURVE_CROSSING)
    for lines in _wordings(tag, style, room.frame):
        size = max(map(style.width, lines)) + em(PADDING), len(lines) * em(1.2 * style.scale)
        for box in room.places(*size, point, em(gap), crossing):
            line = QLineF(_nearest(box, point), point)
            leader = line if tag.is_area or line.length() > em(FAR) else None
            if not leader or not any(_crosses(leader, other) for other in others):
                yield Label("\n".join(lines), tag.ink, style, box, leader)


def _wordings(tag: Tag, style: TextStyle, frame: QRectF) -> list[tuple[str, ...]]:
    """The ways to set a name, as its lines, the best first."""
    whole = (tag.text,)
    broken = tuple(tag.text.replace(" called ", " called\n", tag.is_area).splitlines())
    is_tall = frame.height() > em(TALL) and frame.width() < em(WIDE)
    ways = [broken, whole] if is_tall else [whole, broken]
    if not tag.is_area:
        ways.append((style.cut(tag.text, em(SHORT)),))
    return list(dict.fromkeys(ways))


def _in_a_row(tags: list[Tag], row: QRectF) -> list[Label]:
    """The names side by side. Curves share the row, and an area is named if there is room left."""
    labels, right = [], row.right()
    share = row.width() / max(sum(not tag.is_area for tag in tags), 1) - em(PADDING)
    for tag in sorted(tags, key=lambda tag: tag.is_area):
        style = TextStyle(1, tag.is_class)
        text = tag.text if tag.is_area else style.cut(tag.text, share - em(PADDING))
        width = style.width(text) + 2 * em(PADDING)
        if right - width >= row.left():
            right -= width
            box = QRectF(right, row.top(), width, row.height())
            labels.append(Label(text, tag.ink, style, box, None))
    return labels


def _nearest(box: QRectF, point: QPointF) -> QPointF:
    x, y = point.toTuple()
    return QPointF(min(max(x, box.left()), box.right()), min(max(y, box.top()), box.bottom()))


def _crosses(line: QLineF, label: Label) -> bool:
    if (
        label.leader
        and line.intersects(label.leader)[0] == QLineF.IntersectionType.BoundedIntersection
    ):
        return True
    path = QPainterPath(line.p1())
    path.lineTo(line.p2())
    return path.intersects(label.box)

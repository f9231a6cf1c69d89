"""The words on the plane: its legend and its remarks."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter, QPixmap

from bayes_gui.plane.layers import Layers
from bayes_gui.plane.painting import (
    boundary_pen,
    contour_pen,
    hatch_pen,
    marker_radius,
    other_rule_pen,
    ring,
)
from bayes_gui.style import theme
from bayes_gui.style.drawing import is_exporting, pen, smooth_painter, stamp
from bayes_gui.style.lettering import elided
from bayes_gui.style.markers import class_sprite
from bayes_gui.style.theme import cached, colour, em, font, paper
from engine.core.points import Role
from engine.plane.picture import CONTOUR_LEVELS
from engine.plane.shading import Scale
from engine.scene.scene import Scene, SceneClass

MOST_REMARKS = 4
LINE, INDENT = 1.4, 2.6  # in ems
BRIEF = {"bayes": "Bayes rule", "hollow": "Held out", "tied": "Tie", "filled in": "Mean filled in"}
OTHER_RULES = {
    "bayes": "Bayes rule (true distributions)",
    "pinned": "Pinned rule",
    "filled in": "With the mean filled in",
}


class Line(NamedTuple):
    """The arguments of a `pen`, in a form that can be compared."""

    ink: str
    width: float
    opacity: float = 1.0
    dashes: tuple[float, ...] = ()


Swatch = str | SceneClass | Scale | Line


class Entry(NamedTuple):
    swatch: Swatch  # what to draw before the text
    text: str


def class_entries(scene: Scene) -> tuple[Entry, ...]:
    return tuple(Entry(replace(each, truth=None), each.name) for each in scene.classes)


def legend_entries(layers: Layers, *, with_classes: bool) -> tuple[Entry, ...]:
    """An entry for each thing that is drawn on the plane."""
    scene, picture = layers.scene, layers.picture
    entries = list(class_entries(scene) if with_classes else ())
    is_held_out = scene.points.roles != Role.TRAINING.value
    if picture:
        levels = ", ".join(map(str, CONTOUR_LEVELS))
        rings = "Misclassified" if layers.mistaken is not None else "Misclassified: zoom in to see"
        entries += [
            Entry(swatch, text)
            for swatch, text, is_there in (
                ("rule", "This rule", len(picture.boundary)),
                *((name, OTHER_RULES[name], len(curves)) for name, curves in layers.rivals.items()),
                ("rejected", "Reject", scene.reject is not None),
                ("tied", "Tie: the first listed wins", len(picture.tied)),
                ("contour", f"Top posterior {levels}", scene.view.contours),
                ("ring", rings, scene.view.mistakes and len(scene.points)),
                ("hollow", "Held out from training", scene.view.test_points and is_held_out.any()),
            )
            if is_there
        ]
        tints = scene.action_colours[len(scene.classes) :]
        entries += [
            Entry(Line(tint, em(0.8), paper().tint), name)
            for name, tint in zip(scene.further_actions, tints, strict=True)
        ]
        if scale := picture.scale:
            entries.append(Entry(scale, f"{scale.title}, {scale.low} to {scale.high}"))
    return tuple(entries)


def paint_legend(
    painter: QPainter, frame: QRectF, entries: tuple[Entry, ...], ratio: float
) -> None:
    """A box in the corner, or on a low plane a strip along the foot."""
    if not entries:
        return
    is_low = em(LINE) * len(entries) > 0.2 * frame.height()
    room = int(frame.width()) - em(1) if is_low else 0
    size = _laid_out(entries, room)[0] + QSize(em(0.4), em(0.4))
    painter.save()
    painter.translate(frame.bottomRight().toPoint() - QPoint(size.width(), size.height()))
    if is_exporting():
        _paint_entries(painter, entries, room, ratio)
    else:
        painter.drawPixmap(0, 0, _pixmap(entries, room, ratio, theme.look))
    painter.restore()


@cached
def _laid_out(entries: tuple[Entry, ...], room: int) -> tuple[QSize, list[tuple[QPoint, Entry]]]:
    """The legend's size and each entry's corner, in rows `room` wide. 0 gives one column."""
    metrics, placed, x, y, widest = QFontMetrics(font(0.92)), [], 0, 0, 0
    for swatch, text in entries:
        if room and isinstance(swatch, str):
            text = BRIEF.get(swatch, text)
        text = elided(metrics, text, em(22))
        width = em(INDENT + 0.4) + metrics.horizontalAdvance(text)
        if x and x + width > room:
            x, y = 0, y + em(LINE)
        placed.append((QPoint(x, y + em(0.2)), Entry(swatch, text)))
        x += width
        widest = max(widest, x)
    return QSize(widest + em(0.3), y + em(LINE + 0.4)), placed


@lru_cache(4)  # few, since a scale's numbers can change with every frame
def _pixmap(entries: tuple[Entry, ...], room: int, ratio: float, look: theme.Look) -> QPixmap:
    pixmap = QPixmap(_laid_out(entries, room)[0] * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
        _paint_entries(painter, entries, room, ratio)
    return pixmap


def _paint_entries(painter: QPainter, entries: tuple[Entry, ...], room: int, ratio: float) -> None:
    (size, placed), line = _laid_out(entries, room), em(LINE)
    _paint_box(painter, QRectF(0.5, 0.5, size.width() - 1, size.height() - 1), "card")
    painter.setFont(font(0.92))
    for corner, (swatch, text) in placed:
        box = QRectF(em(0.5), line / 5, em(1.7), 0.6 * line).translated(corner)
        _paint_swatch(painter, swatch, box, ratio)
        painter.setPen(colour("ink"))
        box = QRectF(em(INDENT), 0, size.width(), line).translated(corner)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


def _paint_swatch(painter: QPainter, swatch: Swatch, box: QRectF, ratio: float) -> None:
    middle = np.array([box.center().toTuple()])
    lines = {"rule": boundary_pen(), "contour": contour_pen()}
    lines |= {name: other_rule_pen(name) for name in OTHER_RULES}
    if isinstance(swatch, Scale):
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        for index, shade in enumerate(swatch.colours):
            gradient.setColorAt(index / (len(swatch.colours) - 1), QColor(shade))
        painter.setBrush(gradient)
        painter.setPen(pen("line", 1))
        painter.drawRect(box)
    elif isinstance(swatch, SceneClass) or swatch == "hollow":
        each = swatch if isinstance(swatch, SceneClass) else SceneClass("", "muted")
        marker = class_sprite(each, marker_radius(), ratio, hollow=each is not swatch)
        stamp(painter, middle, marker, ratio)
    elif swatch == "ring":
        stamp(painter, middle, ring(ratio), ratio)
    elif isinstance(swatch, Line) or swatch in lines:
        painter.setPen(pen(*swatch) if isinstance(swatch, Line) else lines[swatch])
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))
    else:
        painter.setPen(hatch_pen())
        ys = (box.bottom(), box.top()) if swatch == "rejected" else (box.top(), box.bottom())
        for x in np.linspace(box.left(), box.right() - box.height(), 3):
            painter.drawLine(QLineF(x, ys[0], x + box.height(), ys[1]))


def paint_remarks(painter: QPainter, frame: QRectF, notes: tuple[str, ...]) -> None:
    if len(notes) > MOST_REMARKS:
        notes = (*notes[: MOST_REMARKS - 1], f"and {len(notes) - MOST_REMARKS + 1} more remarks")
    if notes:
        room = frame.adjusted(em(1), em(0.7), -em(1), 0)
        text, flags = "\n".join(notes), Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
        painter.setFont(font(0.95))
        box = painter.boundingRect(room, flags, text)
        _paint_box(painter, box.adjusted(-em(0.6), -em(0.3), em(0.6), em(0.3)), "warning_paper")
        painter.setPen(colour("warning"))
        painter.drawText(room, flags, text)


def _paint_box(painter: QPainter, box: QRectF, fill: str) -> None:
    painter.setPen(pen("line", 1))
    painter.setBrush(colour(fill, 0.93))
    painter.drawRoundedRect(box, 4, 4)

"""The plane's legend, which runs in lines under its axis."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.layers import Layers
from bayes_gui.plane.painting import (
    boundary_pen,
    contour_pen,
    hatch_pen,
    margin_pen,
    marker_radius,
    other_rule_pen,
    support_ring,
    zero_line_pen,
)
from bayes_gui.style.drawing import pen, smooth_painter, stamp
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import class_sprite, sprite
from bayes_gui.style.theme import cached, colour, em, paper
from bayes_gui.widgets.controls import set_opaque, tooltip
from engine.core.points import Role
from engine.decision.criteria import MinimumRisk
from engine.plane.picture import CONTOUR_LEVELS
from engine.plane.shading import Scale
from engine.scene.scene import Scene, SceneClass

TEXT = TextStyle(0.92)
LINE, SWATCH, GAP = 1.25, 1.5, 1.0  # in ems
OTHER_RULES = {"bayes": "Bayes rule", "pinned": "Pinned rule", "filled in": "Mean filled in"}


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


Entries = tuple[Entry, ...]


def class_entries(scene: Scene, labels: Iterable[int]) -> Entries:
    return tuple(Entry(replace(scene.classes[k], truth=None), scene.names[k]) for k in labels)


def legend_entries(layers: Layers, *, is_figure: bool = False, anywhere: bool = False) -> Entries:
    """An entry for each mark in view that needs explaining.

    Those that may be found `anywhere` do not depend on the view, so they can decide its height.
    """
    scene, picture, view = layers.scene, layers.picture, layers.scene.view
    has_rings = layers.mistaken is not None and len(layers.mistaken)
    is_held_out = scene.points.roles != Role.TRAINING.value
    marks: list[tuple[Swatch, str, object]] = [
        ("ring", "Misclassified", view.mistakes and len(scene.points) and (anywhere or has_rings)),
        ("hollow", "Held out", view.test_points and is_held_out.any()),
    ]
    if picture:
        tints = zip(scene.further_actions, scene.action_colours[len(scene.classes) :], strict=True)
        is_least_risk = layers.own and scene.rule == MinimumRisk()
        rule_name = f"{scene.model.name}, minimum risk" if is_least_risk else scene.model.name
        marks = [
            ("rule", rule_name, anywhere or len(picture.boundary)),
            *((k, OTHER_RULES[k], anywhere or len(line)) for k, line in layers.rivals.items()),
            *_own_marks(layers, anywhere),
            ("rejected", "Reject", scene.reject is not None),
            *((Line(tint, em(0.8), paper().tint), name, True) for name, tint in tints),
            ("contour", f"Top posterior {', '.join(map(str, CONTOUR_LEVELS))}", view.contours),
            *marks,
            ("tied", "Tie: the first class wins", not anywhere and len(picture.tied)),
        ]
        if (scale := picture.scale) and (is_figure or view.colouring != "posterior"):
            ends = "−0.000 to 0.000" if anywhere else f"{scale.low} to {scale.high}"
            marks.insert(1, (scale, f"{scale.title}, {ends}", True))
    return tuple(Entry(swatch, text) for swatch, text, is_there in marks if is_there)


def _own_marks(layers: Layers, anywhere: bool) -> list[tuple[Swatch, str, object]]:
    if not (own := layers.own):
        return []
    is_svm, has_rings = own.support is not None, layers.support is not None and len(layers.support)
    return [
        ("zero", "Zero line" if own.is_zero else "Equal top scores", anywhere or len(own.zero)),
        ("margin", "Margins", is_svm and (anywhere or np.isfinite(own.margins).any())),
        ("support", "Support vectors", is_svm and (anywhere or has_rings)),
    ]


class Legend(QWidget):
    """Entries that its height has no room for are counted, and named by its tooltip."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, accessibleName="Legend")
        set_opaque(self)
        self.entries: Entries = ()

    def show_entries(self, entries: Entries) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setToolTip(tooltip(" · ".join(entry.text for entry in entries)))
            self.update()

    @staticmethod
    def height_for(entries: Entries, width: int) -> int:
        return em(LINE) * len(_rows(entries, width))

    @staticmethod
    def width_for(entries: Entries) -> int:
        """In one line."""
        return math.ceil(sum(map(_width, entries)))

    def paintEvent(self, event: QPaintEvent) -> None:
        entries, most = self.entries, max(1, self.height() // em(LINE))
        rows, kept = _rows(entries, self.width()), len(entries)
        while len(rows) > most and (kept := kept - 1) >= 0:
            rows = _rows((*entries[:kept], Entry("", f"+{len(entries) - kept}")), self.width())
        with smooth_painter(self) as painter:
            painter.fillRect(self.rect(), colour("card"))
            for index, row in enumerate(rows):
                x, y = (self.width() - sum(map(_width, row)) + em(GAP)) / 2, em(LINE) * index
                for entry in row:
                    self._paint_entry(painter, entry, max(x, 0), y + em(LINE) / 2)
                    x += _width(entry)

    def _paint_entry(self, painter: QPainter, entry: Entry, x: float, middle: float) -> None:
        if width := _swatch_width(entry.swatch):
            box = QRectF(x, middle - em(0.4), width - em(0.35), 2 * em(0.4))
            _paint_swatch(painter, entry.swatch, box, self.devicePixelRatioF())
        TEXT.write(painter, TEXT.cut(entry.text, self.width() - width), "muted", x + width, middle)


@cached
def _rows(entries: Entries, room: int) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    for entry in entries:
        if not rows or sum(map(_width, (*rows[-1], entry))) - em(GAP) > room:
            rows.append([])
        rows[-1].append(entry)
    return rows


def _width(entry: Entry) -> float:
    return _swatch_width(entry.swatch) + TEXT.width(entry.text) + em(GAP)


def _swatch_width(swatch: Swatch) -> int:
    """With the space that follows it."""
    is_marker = isinstance(swatch, SceneClass) or swatch == "hollow"
    return em(0.35 + (0.8 if is_marker else SWATCH)) if swatch else 0


def _paint_swatch(painter: QPainter, swatch: Swatch, box: QRectF, ratio: float) -> None:
    middle = np.array([box.center().toTuple()])
    lines = {"rule": boundary_pen(), "contour": contour_pen()}
    lines |= {"zero": zero_line_pen(), "margin": margin_pen()}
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
    elif swatch == "support":
        stamp(painter, middle, support_ring(em(0.5), ratio), ratio)
    elif swatch == "ring":
        stamp(painter, middle, sprite("circle", "", "muted", em(0.5), ratio, 1.1), ratio)
    elif isinstance(swatch, Line) or swatch in lines:
        painter.setPen(pen(*swatch) if isinstance(swatch, Line) else lines[swatch])
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))
    else:
        painter.setPen(hatch_pen())
        ys = (box.bottom(), box.top()) if swatch == "rejected" else (box.top(), box.bottom())
        for x in np.linspace(box.left(), box.right() - box.height(), 3):
            painter.drawLine(QLineF(x, ys[0], x + box.height(), ys[1]))

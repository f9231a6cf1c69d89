"""Painting the plane.

The layers come from the worker and may be a moment old, so they are stretched to the present
view. Points and the probe come from the present scene, so they follow the mouse with any model.
"""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from bayes_gui.plane.layers import MOST_MARKERS, Layers, is_shown
from bayes_gui.style.drawing import FAR, Sprite, blit, pen, stamp, stroke
from bayes_gui.style.markers import class_sprite, sprite
from bayes_gui.style.theme import colour, em, font, paper
from engine.core.arrays import Floats, Integers
from engine.core.points import Role
from engine.plane.handles import Handle
from engine.plane.point_raster import is_rare
from engine.plane.viewport import Viewport
from engine.scene.bands import axis_words, shown_places
from engine.scene.scene import Scene

DASHES = (3.0, 2.0)
KNOB, LONG_ARM = 0.5, 1.3  # in ems: a handle's radius, and the reach of a probe that lies on one


def boundary_pen() -> QPen:
    return pen("ink", em(2) / 10)


def other_rule_pen(name: str) -> QPen:
    if name == "pinned":
        return pen("muted", em(2.6) / 10, 0.55)
    return (
        pen("bayes", em(1.4) / 10, dashes=DASHES)
        if name == "bayes"
        else pen("error", em(1.8) / 10, dashes=(1, 1.2))
    )


def zero_line_pen() -> QPen:
    return pen("warning", em(1.8) / 10, dashes=(5, 1.5))


def margin_pen() -> QPen:
    return pen("warning", em(1.3) / 10, dashes=(1.5, 2))


def contour_pen() -> QPen:
    return pen("ink", 1, 0.45)


def hatch_pen() -> QPen:
    return pen("ink", 1, 0.55)


def marker_radius() -> float:
    return em(3.3) / 10


def ring(ink: str, ratio: float) -> Sprite:
    """Round a mistake. It has its point's colour, since a crowd of black ones hides the classes."""
    return sprite("circle", "", ink, 1.85 * marker_radius(), ratio, 1.1)


def support_ring(radius: float, ratio: float) -> Sprite:
    return sprite("circle", "", "warning", radius, ratio, 1.2)


class PlanePainter:
    def __init__(self, painter: QPainter, viewport: Viewport, ratio: float) -> None:
        self.painter, self.viewport, self.ratio = painter, viewport, ratio
        self.frame = QRectF(0, 0, viewport.width, viewport.height)

    def background(self, layers: Layers | None) -> None:
        picture = layers.picture if layers else None
        if not picture or not picture.viewport.covers(self.viewport):
            self.painter.fillRect(self.frame, QColor(paper().blank))
        if picture:
            self.painter.save()
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.step > 1)
            corners = self._from(picture.viewport, picture.corners)
            blit(self.painter, picture.image, corners, opaque=True)
            if picture.patches is not None:
                blit(self.painter, picture.patches, corners, opaque=False)
            self.painter.restore()
            hatches = (picture.rejected, hatch_pen()), (picture.tied, hatch_pen())
            for strokes, line in *hatches, (picture.contours, contour_pen()):
                if len(strokes):
                    stroke(self.painter, self._from(picture.viewport, strokes), line)

    def bands(self, scene: Scene) -> None:
        """Part the bands of a categorical axis, and blank what lies beyond them."""
        for axis, words in enumerate(axis_words(scene)):
            if not words:
                continue
            edges = np.arange(len(words) + 1) - 0.5
            pixels = np.sort(self.viewport.to_pixels(edges[:, None])[:, axis]).clip(-FAR, FAR)
            gap = min(em(0.15), 0.05 / abs(self.viewport.pixel[axis]))
            lows, highs = (pixels - gap).tolist(), (pixels + gap).tolist()
            lows[0], highs[-1] = -FAR, FAR
            for low, high in zip(lows, highs, strict=True):
                strip = QRectF(self.frame)
                if axis == 0:
                    strip.setCoords(low, 0, high, strip.bottom())
                else:
                    strip.setCoords(0, low, strip.right(), high)
                self.painter.fillRect(strip & self.frame, colour("card"))

    def curves(self, layers: Layers, ghosts: Iterable[Floats]) -> None:
        for label, (vertices, strength) in layers.outlines:
            line = pen(layers.scene.classes[label].colour, em(1.15) / 10, strength)
            stroke(self.painter, self.viewport.to_pixels(vertices), line)
        for ghost in ghosts:
            stroke(self.painter, self.viewport.to_pixels(ghost), pen("ink", 1, 0.35))
        if layers.raster is not None:
            corners = self._from(layers.viewport, np.array([(0, 0), layers.raster.shape[::-1]]))
            blit(self.painter, layers.raster, corners, opaque=False)

    def boundaries(self, layers: Layers) -> None:
        for name, curves in layers.rivals.items():
            stroke(self.painter, self.viewport.to_pixels(curves), other_rule_pen(name))
        if own := layers.own:
            stroke(self.painter, self.viewport.to_pixels(own.margins), margin_pen())
            stroke(self.painter, self.viewport.to_pixels(own.zero), zero_line_pen())
        if layers.picture:
            boundary = self._from(layers.picture.viewport, layers.picture.boundary)
            stroke(self.painter, boundary, boundary_pen())

    def points(self, scene: Scene, layers: Layers | None, selection: Integers) -> None:
        if layers:
            ringed = scene if scene.points.labels is layers.scene.points.labels else layers.scene
            if layers.support is not None:
                mark = support_ring(2.4 * marker_radius(), self.ratio)  # outside a mistake's ring
                stamp(self.painter, self._places(ringed, layers.support), mark, self.ratio)
            if layers.mistaken is not None:
                self._rings(ringed, layers.mistaken)
        selection = selection[:: len(selection) // MOST_MARKERS + 1]
        halo = sprite("circle", "card", "accent", 2.1 * marker_radius(), self.ratio, 2)
        stamp(self.painter, self._places(scene, selection), halo, self.ratio)
        if len(scene.points) <= MOST_MARKERS:
            self._markers(scene, np.flatnonzero(is_shown(scene.points, scene.view.test_points)))
        elif layers:
            self._markers(layers.scene, layers.marked)
            added = np.arange(len(layers.scene.points), len(scene.points))[:MOST_MARKERS]
            self._markers(scene, np.concatenate([added, selection]))
        if layers and layers.scene.points is scene.points:
            self._piles(layers)

    def _rings(self, scene: Scene, rows: Integers) -> None:
        places, labels = self._places(scene, rows), scene.points.labels[rows]
        for label in set(labels.tolist()):
            mark = ring(scene.classes[label].colour, self.ratio)
            stamp(self.painter, places[labels == label], mark, self.ratio)

    def _piles(self, layers: Layers) -> None:
        for place, counts in layers.piles:
            self.painter.setFont(font(bold=True))
            x, y = self.viewport.to_pixels(place).clip(-FAR, FAR) + np.array([em(0.9), -em(0.6)])
            for label, count in counts:
                self.painter.setPen(colour(layers.scene.classes[label].colour))
                self.painter.drawText(QPointF(x, y), text := f"×{count} ")
                x += self.painter.fontMetrics().horizontalAdvance(text)

    def probe(self, place: tuple[float, float], handles: Iterable[Handle] = ()) -> None:
        """On a handle the cross has longer arms, by which it can be seen and dragged."""
        at = self.viewport.to_pixels(place).clip(-FAR, FAR)
        is_met = any(abs(self.viewport.to_pixels(h.place) - at).max() < em() for h in handles)
        (x, y), reach = at.tolist(), LONG_ARM if is_met else 0.6
        for ink, width, arm in ("card", em(0.42), em(reach + 0.1)), ("ink", em(0.24), em(reach)):
            self.painter.setPen(pen(ink, width))
            self.painter.drawLines([QLineF(x - arm, y, x + arm, y), QLineF(x, y - arm, x, y + arm)])

    def focus_ring(self, place: Floats) -> None:
        mark = sprite("circle", "", "accent", em(1.05), self.ratio, 2)
        mark.put(self.painter, *self.viewport.to_pixels(place).tolist())

    def truths(self, scene: Scene) -> None:
        for each in scene.classes:
            for vertices, strength in each.truth.outlines() if each.truth else ():
                line = pen(each.colour, em(1.4) / 10, strength, DASHES)
                stroke(self.painter, self.viewport.to_pixels(vertices), line)

    def handles(self, handles: list[Handle]) -> None:
        for handle in handles:
            stalk = self.viewport.to_pixels([handle.anchor, handle.place])
            stroke(self.painter, stalk, pen("ink", 1.5))
        for handle in handles:
            shape = "square" if handle.anchor is handle.place else "circle"
            knob = sprite(shape, "card", "ink", em(KNOB), self.ratio, 2.5)
            knob.put(self.painter, *self.viewport.to_pixels(handle.place).tolist())

    def _markers(self, scene: Scene, rows: Integers) -> None:
        """The hollow ones of held-out points go underneath, and those of a rare class on top."""
        count, is_training = len(scene.classes), scene.points.roles[rows] == Role.TRAINING.value
        labels = scene.points.labels[rows]
        kinds = labels + count * is_training * (1 + is_rare(labels))
        places, first = self._places(scene, rows[kinds.argsort(kind="stable")]), 0
        for kind, size in enumerate(np.bincount(kinds).tolist()):
            if size:
                each, hollow = scene.classes[kind % count], kind < count
                marker = class_sprite(each, marker_radius(), self.ratio, hollow=hollow)
                stamp(self.painter, places[first : (first := first + size)], marker, self.ratio)

    def _places(self, scene: Scene, rows: Integers) -> Floats:
        return self.viewport.to_pixels(shown_places(scene.points, scene.axes, rows))

    def _from(self, source: Viewport, pixels: Floats) -> Floats:
        """Another viewport's pixels in this one's."""
        origin = self.viewport.to_pixels((source.left, source.top))
        return origin + pixels * (source.pixel / self.viewport.pixel)

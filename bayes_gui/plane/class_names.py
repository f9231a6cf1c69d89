"""The classes' names, written on the plane where they cover nothing."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from bayes_gui.plane.layers import Layers, is_shown
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.style import theme
from bayes_gui.style.drawing import FAR
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import cached, em
from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.plane.free_places import Cells, free_places
from engine.plane.viewport import Viewport
from engine.scene.bands import band_edges, shown_places
from engine.scene.scene import Scene

Sizes = tuple[tuple[float, float], ...]


class ClassNames(NamedTuple):
    scene: Scene  # in which they were placed
    viewport: Viewport
    places: dict[int, Floats]  # by label, in the plane's coordinates
    unplaced: tuple[int, ...]  # the classes in view for whose names there was no room

    def suit(self, scene: Scene) -> bool:
        """Whether a scene is about as many classes, on the same axes."""
        then = self.scene
        return len(scene.classes) == len(then.classes) and scene.axis_names == then.axis_names


def name_style(scene: Scene) -> TextStyle:
    return TextStyle(1.3 if len(scene.classes) <= 4 else 1.1, bold=True)


def name_sizes(scene: Scene, ratio: float) -> Sizes:
    """Each name's width and height in device pixels. Only the GUI thread may measure text."""
    style = name_style(scene)
    return tuple((style.width(name) * ratio, em(style.scale) * ratio) for name in scene.names)


def with_names(
    prepare: Callable[[Analysis], Layers], sizes: Sizes, analysis: Analysis
) -> tuple[Layers, ClassNames | None]:
    """The layers, and places for the names if their sizes are given. On the worker."""
    layers = prepare(analysis)
    return layers, place_names(layers, sizes) if len(sizes) == len(layers.scene.classes) else None


def place_names(layers: Layers, sizes: Sizes) -> ClassNames:
    """A place for the name of each class that has points or a region in view."""
    scene, picture, viewport = layers.scene, layers.picture, layers.viewport
    cells = Cells(viewport, sizes[0][1] / 2)
    shown = is_shown(scene.points, scene.view.test_points)
    points, labels = shown_places(scene.points, scene.axes)[shown], scene.points.labels[shown]
    taken, regions = cells.holding(points), None
    taken |= cells.crossed_by(band_edges(scene, viewport.bounds))
    if picture:
        taken |= cells.crossed_by([picture.viewport.to_plane(picture.boundary)])
        taken |= cells.crossed_by(layers.rivals.values())
        taken |= cells.crossed_by([layers.own.zero, layers.own.margins] if layers.own else [])
        regions = picture.actions_at(viewport, cells.xs, cells.ys)
    for place, counts in layers.piles:  # a character of their counts is about a cell wide
        length = 2 + sum(len(f"×{count} ") for _, count in counts)
        written = np.indices((length, 3)).reshape(2, -1).T * (1, -1)
        taken |= cells.holding(place + written * cells.size * viewport.pixel)
    if scene.view.probe:
        around = (np.indices((3, 3)).reshape(2, -1).T - 1) * cells.size * viewport.pixel
        taken |= cells.holding(scene.view.probe + around)

    pixels, homes = viewport.to_pixels(points), {}
    is_in_view = ((pixels >= 0) & (pixels < (viewport.width, viewport.height))).all(axis=1)
    for label in range(len(sizes)):
        if len(own := pixels[is_in_view & (labels == label)]):
            homes[label] = own.mean(axis=0)
        elif regions is not None and len(region := np.argwhere(regions == label)):
            homes[label] = region.mean(axis=0)[::-1] * cells.size
    outlined = cells.crossed_by(vertices for _, (vertices, _) in layers.outlines)
    places = free_places(cells, sizes, homes, taken, outlined, regions)
    return ClassNames(
        scene, viewport, places, tuple(label for label in homes if label not in places)
    )


class HeldNames:
    """The names on show, which take new places only between gestures."""

    def __init__(self) -> None:
        self._shown: ClassNames | None = None
        self._offered: ClassNames | None = None

    def offer(self, names: ClassNames, *, is_figure: bool) -> None:
        """The frames of an animation keep the places of its first."""
        old = self._offered
        is_same_view = old and old.viewport == names.viewport and old.suit(names.scene)
        if not (is_figure and old and is_same_view and old.scene.points is names.scene.points):
            self._offered = names

    def settle(self) -> None:
        self._shown = self._offered

    def of(self, scene: Scene) -> ClassNames | None:
        return self._shown if self._shown and self._shown.suit(scene) else None


def paint_names(paint: PlanePainter, scene: Scene, names: ClassNames) -> None:
    style = name_style(scene)
    for label, place in names.places.items():
        each, (x, y) = scene.classes[label], paint.viewport.to_pixels(place).clip(-FAR, FAR)
        style.write(paint.painter, each.name, _legible(each.colour), x, y, "centre")


@cached
def _legible(ink: str) -> str:
    """The colour, dark enough to read on its own tint. The other themes see to that themselves."""
    shade = QColor(ink)
    luma = 0.3 * shade.redF() + 0.59 * shade.greenF() + 0.11 * shade.blueF()
    is_pale = theme.look.theme == "light" and luma > 0.38
    return shade.darker(round(100 * luma / 0.38)).name() if is_pale else ink

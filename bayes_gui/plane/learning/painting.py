"""Painting a picture of Bayesian learning, in the pixels of a plot's area."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from bayes_gui.style.drawing import fill, pen, stamp, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import class_sprite, sprite
from bayes_gui.style.theme import colour, em
from engine.core.arrays import Floats
from engine.learning.picture import Mark, Picture
from engine.plane.viewport import Viewport

LINE = 1.45  # ems, of a line of text
SWATCH, NARROW_CELL, WIDE_CELL = 2.2, 7.5, 14.5  # ems, in the key
ROOM_FOR_NUMBERS = 36  # ems; in a narrower area they would cover the ellipses
MOST_POINTS = 2000  # the latest are drawn
PLAIN, BOLD = TextStyle(), TextStyle(bold=True)


class Look(NamedTuple):
    ink: str  # "" for the class's colour
    weight: float  # in tenths of an em
    dashes: tuple[float, ...] = ()
    marker: str = "circle"


LOOKS = {
    "Prior": Look("bayes", 1.8),
    "Likelihood": Look("ink", 1.3, (4, 3)),
    "Posterior": Look("", 2.6),
    "Predictive": Look("", 1.6, (1.2, 2)),
    "MAP": Look("", 1.3),
    "ML": Look("ink", 1.3, (4, 3), "diamond"),
    "True mean": Look("muted", 1.0, (), "star"),
}


def key_cells(picture: Picture, heading: QRectF) -> dict[str, QRectF]:
    """A place for each curve's name. The numbers play no part, so nothing shifts as they change."""
    least = em(NARROW_CELL if picture.is_planar else WIDE_CELL)
    across = len(picture.curves) if heading.width() >= least * len(picture.curves) else 2
    width, height = min(heading.width() / across, least + em(3)), em(LINE)
    left, top = heading.left(), heading.top() + height
    return {
        name: QRectF(left + k % across * width, top + k // across * height, width, height)
        for k, name in enumerate(picture.curves)
    }


def paint_heading(
    painter: QPainter, picture: Picture, heading: QRectF, key: dict[str, QRectF]
) -> None:
    title = BOLD.cut(picture.title, heading.width())
    BOLD.write(painter, title, "ink", heading.left(), heading.top() + em(LINE) / 2)
    for name, cell in key.items():
        curve, left, middle = picture.curves[name], cell.left(), cell.center().y()
        painter.setPen(_pen(name, picture))
        painter.drawLine(round(left), round(middle), round(left) + em(SWATCH - 0.5), round(middle))
        text = PLAIN.cut(f"{name} {curve.numbers}", cell.width() - em(SWATCH))
        PLAIN.write(
            painter, text, "ink" if len(curve.places) else "muted", left + em(SWATCH), middle
        )


def paint_picture(painter: QPainter, picture: Picture, plane: Viewport, ratio: float) -> None:
    painter.save()
    painter.setClipRect(QRectF(0, 0, plane.width, plane.height), Qt.ClipOperation.IntersectClip)
    if len(posterior := picture.curves["Posterior"].places):
        feet = np.empty((0, 2)) if picture.is_planar else posterior[[-1, 0]] * (1, 0)
        outline = plane.to_pixels(np.vstack([posterior, feet]))
        fill(painter, outline, colour(picture.of_class.colour, 0.16))
    _paint_points(painter, picture, plane, ratio)
    for name in sorted(picture.curves, key=lambda name: name == "Prior"):
        pixels = plane.to_pixels(picture.curves[name].places)
        stroke(
            painter, pixels.clip(-plane.width, 2 * plane.width + plane.height), _pen(name, picture)
        )
    painter.restore()
    (_paint_places if picture.is_planar else _paint_uprights)(painter, picture, plane, ratio)
    for k, handle in enumerate(picture.handles):
        x, y = plane.to_pixels(handle.place).tolist()
        shape = sprite("square" if k else "circle", "card", "bayes", em(0.42), ratio, 2)
        shape.put(painter, x, max(y, 0))


def _ink(name: str, picture: Picture) -> str:
    return LOOKS[name].ink or picture.of_class.colour


def _pen(name: str, picture: Picture) -> QPen:
    return pen(_ink(name, picture), em(LOOKS[name].weight) / 10, dashes=LOOKS[name].dashes)


def _paint_points(painter: QPainter, picture: Picture, plane: Viewport, ratio: float) -> None:
    """Under curves they stand on the axis. The latest has a ring."""
    if not len(picture.points):
        return
    pixels = plane.to_pixels(picture.points[-MOST_POINTS:])
    pixels[:, 1] -= 0 if picture.is_planar else em(0.6)
    painter.setOpacity(0.5)
    stamp(painter, pixels[:-1], class_sprite(picture.of_class, em(0.26), ratio), ratio)
    painter.setOpacity(1)
    class_sprite(picture.of_class, em(0.3), ratio).put(painter, *pixels[-1].tolist())
    sprite("circle", "", "ink", em(0.52), ratio, 1.3).put(painter, *pixels[-1].tolist())


def _caption(mark: Mark) -> str:
    return f"{mark.name} {mark.numbers}"


def _paint_uprights(painter: QPainter, picture: Picture, plane: Viewport, ratio: float) -> None:
    """A line at each estimate, led to its name in a row over the area."""
    marks = sorted(picture.marks, key=lambda mark: mark.place[0])
    xs = [plane.to_pixels(mark.place)[0] for mark in marks]
    widths = np.array([BOLD.width(_caption(mark)) + em(0.9) for mark in marks])
    for mark, x, middle in zip(marks, xs, _spaced(xs, widths, plane.width), strict=True):
        line = np.array([[middle, -em(0.25)], [x, em(0.9)], [x, plane.height]])
        stroke(painter, line, _pen(mark.name, picture))
        BOLD.write(painter, _caption(mark), _ink(mark.name, picture), middle, -em(0.9), "centre")


def _paint_places(painter: QPainter, picture: Picture, plane: Viewport, ratio: float) -> None:
    """A marker at each estimate, led to its name in a column at the side with more room."""
    marks = sorted(picture.marks, key=lambda mark: -mark.place[1])
    places = plane.to_pixels([mark.place for mark in marks])
    heights = np.full(len(marks), float(em(LINE)))
    is_left = places[:, 0].mean() > plane.width / 2
    middles = _spaced(places[:, 1].tolist(), heights, plane.height)
    for mark, place, middle in zip(marks, places, middles, strict=True):
        text = _caption(mark) if plane.width >= em(ROOM_FOR_NUMBERS) else mark.name
        ink, width = _ink(mark.name, picture), BOLD.width(text) + em(0.6)
        left = em(0.2) if is_left else plane.width - width
        box = QRectF(left, middle - em(LINE) / 2, width, em(LINE))
        end = box.right() if is_left else left, middle
        stroke(painter, np.array([place, end]), pen(ink, 1, 0.5))
        painter.fillRect(box, colour("card", 0.8))
        BOLD.write(painter, text, ink, box.center().x(), middle, "centre")
        sprite(LOOKS[mark.name].marker, ink, "card", em(0.36), ratio).put(painter, *place.tolist())


def _spaced(wanted: list[float], sizes: Floats, room: float) -> list[float]:
    """The middles of labels in a row: in order, near where they are wanted, and apart."""
    if not wanted:
        return []
    packed = sizes.cumsum() - sizes / 2
    shifts = np.subtract(wanted, packed)  # labels are apart wherever these rise
    rising = (np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]) / 2
    return (packed + np.minimum(rising.clip(0), room - sizes.sum())).tolist()

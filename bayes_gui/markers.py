"""A class's marker, the same in every view."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from bayes_gui.theme import colour
from engine.scene import SceneClass


def _star(corners: int, radii: tuple[float, ...], turn: float = 0.0) -> list[tuple[float, float]]:
    """Corners round the origin, the first at the top, at each of the radii in turn."""
    angles = [math.tau * (k + turn) / corners for k in range(corners)]
    lengths = radii * corners
    return [(r * math.sin(a), -r * math.cos(a)) for a, r in zip(angles, lengths, strict=False)]


_SHAPES = {  # of about the area of the unit circle
    "circle": _star(32, (1,)),
    "triangle": _star(3, (1.4,)),
    "square": _star(4, (1.25,), 0.5),
    "diamond": _star(4, (1.3,)),
    "wedge": _star(3, (1.4,), 0.5),
    "star": _star(10, (1.5, 0.7)),
    "cross": _star(12, (0.6, 1.3, 1.3)),
}


@lru_cache(512)
def sprite(
    shape: str, fill: str, edge: str, radius: float, ratio: float, width: float = 1
) -> QPixmap:
    """A square pixmap in device pixels. An empty `fill` or `edge` is left unpainted."""
    half = math.ceil((1.5 * radius + width) * ratio)
    pixmap = QPixmap(2 * half, 2 * half)
    pixmap.fill(Qt.GlobalColor.transparent)
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) * radius for x, y in _SHAPES[shape]]))
    path.closeSubpath()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(ratio, ratio)
        if fill:
            painter.fillPath(path, colour(fill))
        if edge:
            painter.strokePath(path, QPen(colour(edge), width, j=Qt.PenJoinStyle.RoundJoin))
    return pixmap


def class_sprite(each: SceneClass, radius: float, ratio: float, *, hollow: bool = False) -> QPixmap:
    if hollow:
        return sprite(each.marker or "circle", "", each.colour, 0.75 * radius, ratio, 1.2)
    return sprite(each.marker or "circle", each.colour, "card", radius, ratio)


def marker_icon(each: SceneClass) -> QIcon:
    return _icon(each.marker or "circle", each.colour)


@lru_cache(256)
def _icon(shape: str, fill: str) -> QIcon:
    pixmap = sprite(shape, fill, "", 20, 1, 0)
    icon = QIcon(pixmap)
    for mode in QIcon.Mode.Selected, QIcon.Mode.Disabled:  # Qt would tint these
        icon.addPixmap(pixmap, mode)
    return icon

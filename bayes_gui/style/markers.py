"""A class's marker, the same in every view."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QIcon, QPainter, QPainterPath, QPen, QPolygonF

from bayes_gui.style.drawing import Sprite
from bayes_gui.style.theme import cached, colour
from engine.scene.scene import SceneClass


def _star(corners: int, radii: tuple[float, ...], turn: float = 0.0) -> list[tuple[float, float]]:
    """Corners round the origin, the first at the top, at each of the radii in turn."""
    angles = [math.tau * (k + turn) / corners for k in range(corners)]
    lengths = radii * corners
    return [(r * math.sin(a), -r * math.cos(a)) for a, r in zip(angles, lengths, strict=False)]


_SHAPES = {  # of about the area of the unit circle
    "triangle": _star(3, (1.4,)),
    "square": _star(4, (1.25,), 0.5),
    "diamond": _star(4, (1.3,)),
    "wedge": _star(3, (1.4,), 0.5),
    "star": _star(10, (1.5, 0.7)),
    "cross": _star(12, (0.6, 1.3, 1.3)),
}


@cached
def sprite(
    shape: str, fill: str, edge: str, radius: float, ratio: float, width: float = 1
) -> Sprite:
    """An empty `fill` or `edge` is left unpainted."""
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), radius, radius)
    else:
        path.addPolygon(QPolygonF([QPointF(x, y) * radius for x, y in _SHAPES[shape]]))
        path.closeSubpath()
    brush = QBrush(colour(fill)) if fill else QBrush()
    line = QPen(colour(edge), width, j=Qt.PenJoinStyle.RoundJoin) if edge else Qt.PenStyle.NoPen

    def paint(painter: QPainter, x: float, y: float) -> None:
        painter.setBrush(brush)
        painter.setPen(line)
        painter.drawPath(path.translated(x, y))

    return Sprite(math.ceil((1.5 * radius + width) * ratio), ratio, paint)


def class_sprite(each: SceneClass, radius: float, ratio: float, *, hollow: bool = False) -> Sprite:
    if hollow:
        return sprite(each.marker or "circle", "", each.colour, 0.75 * radius, ratio, 1.2)
    return sprite(each.marker or "circle", each.colour, "card", radius, ratio)


def marker_icon(each: SceneClass) -> QIcon:
    return _icon(each.marker or "circle", each.colour)


@cached
def _icon(shape: str, fill: str) -> QIcon:
    pixmap = sprite(shape, fill, "", 20, 1, 0)
    icon = QIcon(pixmap)
    for mode in QIcon.Mode.Selected, QIcon.Mode.Disabled:  # Qt would tint these
        icon.addPixmap(pixmap, mode)
    return icon

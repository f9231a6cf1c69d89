"""Painting NumPy arrays of pixel coordinates, in one call to Qt each."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QPainterPath, QPen, QPixmap
from shiboken6 import wrapInstance

from bayes_gui.style.quick_import import pg
from bayes_gui.style.theme import cached, colour
from engine.core.arrays import Floats
from engine.core.polylines import dashed

FAR = 30_000  # pixels; Qt's rasteriser fails past 32,767

PaintAt = Callable[[QPainter, float, float], None]  # draws a shape round a place

_EXPORTING = ContextVar("exporting", default=False)
is_exporting = _EXPORTING.get


@contextmanager
def exporting() -> Iterator[None]:
    """While a figure is painted, whole shapes take the place of pixmaps and loose segments."""
    token = _EXPORTING.set(True)
    try:
        yield
    finally:
        _EXPORTING.reset(token)


class Sprite(QPixmap):
    """A square pixmap of what `paint` draws, in device pixels. A figure calls `paint` instead."""

    def __init__(self, half: int, ratio: float, paint: PaintAt) -> None:
        super().__init__(2 * half, 2 * half)
        self.paint, self._ratio, self._reach = paint, ratio, half / ratio
        self.fill(Qt.GlobalColor.transparent)
        with smooth_painter(self) as painter:
            painter.translate(half, half)
            painter.scale(ratio, ratio)
            paint(painter, 0, 0)

    def put(self, painter: QPainter, x: float, y: float) -> None:
        """Centre it on a place. For many places there is `stamp`."""
        if is_exporting():
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, x, y)
            painter.restore()
        elif max(abs(x), abs(y)) < FAR:
            left, top = (round(each * self._ratio) / self._ratio - self._reach for each in (x, y))
            box = QRectF(left, top, 2 * self._reach, 2 * self._reach)
            painter.drawPixmap(box, self, QRectF())


@cached
def pen(
    name: str,
    width: float,
    opacity: float = 1.0,
    dashes: tuple[float, ...] = (),
    *,
    square: bool = False,
) -> QPen:
    """A shared pen: copy it to change it. `square` ends close the corners of a staircase."""
    cap = Qt.PenCapStyle.SquareCap if square else Qt.PenCapStyle.FlatCap
    result = QPen(colour(name, opacity), width, c=cap)
    if dashes:
        result.setDashPattern(list(dashes))
    return result


def smooth_painter(device: QPaintDevice) -> QPainter:
    """An antialiasing painter, for use in a `with` statement."""
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def path_of(curves: Floats) -> QPainterPath:
    """A path through points (n, 2), with a gap at each row of NaN."""
    return pg.arrayToQPath(*curves.clip(-FAR, FAR).T, connect="finite")


def stroke(painter: QPainter, curves: Floats, line: QPen) -> None:
    """Draw curves (n, 2). Qt draws loose segments several times faster than a path."""
    if len(curves) < 2:
        return
    if is_exporting():
        painter.strokePath(path_of(np.where(np.abs(curves) < FAR, curves, np.nan)), line)
        return
    if pattern := line.dashPattern():
        size = painter.window().size().toTuple()
        ends = dashed(curves.clip(-FAR, FAR), [each * line.widthF() for each in pattern], size)
        (line := QPen(line)).setStyle(Qt.PenStyle.SolidLine)
    else:
        ends = _within_reach(np.concatenate([curves[:-1], curves[1:]], axis=1))
    if len(ends := np.ascontiguousarray(ends, float)):
        painter.setPen(line)
        painter.drawLines(_in_place(ends, QLineF), len(ends))


def fill(painter: QPainter, outline: Floats, paint: QColor) -> None:
    """Fill a polygon (n, 2). Antialiasing is slow, and a line along the edge makes it needless."""
    outline = _within_reach(outline.clip(1 - FAR, FAR - 1))
    corners = pg.functions.create_qpolygonf(len(outline))
    pg.functions.ndarray_from_qpolygonf(corners)[:] = outline
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(paint)
    painter.drawPolygon(corners)
    painter.restore()


def stamp(painter: QPainter, places: Floats, pixmap: Sprite, ratio: float) -> None:
    """Centre a sprite on each place (n, 2), on whole device pixels so that it stays sharp."""
    places = _within_reach(places) if len(places) else places
    if is_exporting():
        for x, y in places.tolist():
            pixmap.put(painter, x, y)
    elif len(places):
        fields = np.empty((len(places), 10))
        fields[:, :2] = np.rint(places * ratio) / ratio
        fields[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), 1 / ratio, 1 / ratio, 0, 1
        painter.drawPixmapFragments(_in_place(fields, QPainter.PixmapFragment), len(fields), pixmap)


def _within_reach(rows: Floats) -> Floats:
    is_near = abs(rows) < FAR
    return rows if np.count_nonzero(is_near) == rows.size else rows.compress(is_near.all(1), 0)


def _in_place(rows: Floats, structure: type) -> Any:
    """Contiguous float64 rows as a C array of one of Qt's structures, while they live."""
    return wrapInstance(rows.__array_interface__["data"][0], structure)


def blit(painter: QPainter, pixels: NDArray[np.int32], corners: Floats, *, opaque: bool) -> None:
    """Stretch an array of 0xAARRGGBB from a top left to a bottom right corner."""
    if np.abs(corners).max() < FAR:
        layout = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], layout)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # a PDF would use JPEG
        painter.drawImage(QRectF(*corners[0], *(corners[1] - corners[0])), image)

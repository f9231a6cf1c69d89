"""Finding painted text that is cut at an edge, or lies on other text."""

from collections import defaultdict
from itertools import combinations
from unittest.mock import patch

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QAbstractItemView, QWidget

from bayes_gui.widgets.plot import Plot

SLACK = 1.5  # pixels


def painted_faults(window):
    """Paint the window once, and say what is wrong with the text that its own code draws."""
    for widget, texts in painted_texts(window).items():
        scrolls = isinstance(widget.parent(), QAbstractItemView)
        for text, box, room in texts:
            if not scrolls and not room.adjusted(-SLACK, -SLACK, SLACK, SLACK).contains(box):
                yield f"“{text}” is cut"
        for (first, here, _), (second, there, _) in combinations(texts, 2):
            common = here.intersected(there)
            is_halo = first == second and (here.center() - there.center()).manhattanLength() < 6
            if min(common.width(), common.height()) > SLACK and not is_halo:
                yield f"“{first}” lies on “{second}”"


def painted_texts(window):
    """For each widget: every text, the box round its ink, and the room that it has."""
    found, draw = defaultdict(list), QPainter.drawText

    def record(painter, *arguments):
        if isinstance(widget := painter.device(), QWidget) and arguments[-1].strip():
            to_widget, room = painter.worldTransform(), QRectF(widget.rect())
            if painter.hasClipping():
                room &= to_widget.mapRect(painter.clipBoundingRect())
            if room.intersects(box := to_widget.mapRect(_ink(painter, *arguments))):
                if len(arguments) > 2:  # Qt cuts such a text at its rectangle
                    room &= to_widget.mapRect(QRectF(arguments[0]))
                found[widget].append((arguments[-1], box, room))
        return draw(painter, *arguments)

    with patch.object(QPainter, "drawText", record):
        window.grab()
    for plot in window.findChildren(Plot):
        for axis in plot.x_axis, plot.y_axis:
            if plot.isVisible() and (title := axis.label).isVisible() and title.toPlainText():
                found[plot.viewport()].append(_title(title, plot))
    return found


def _ink(painter, place, *rest):
    metrics, text = QFontMetricsF(painter.font()), rest[-1]
    if isinstance(place, QPoint | QPointF):
        return metrics.tightBoundingRect(text).translated(QPointF(place))
    lines = metrics.boundingRect(QRectF(place), int(rest[0]) | Qt.TextFlag.TextDontClip, text)
    return lines.adjusted(0, metrics.ascent() - metrics.capHeight(), 0, -metrics.descent())


def _title(title, plot):
    """An axis's title is an item of the scene, which Qt paints by itself."""
    metrics, margin = QFontMetricsF(title.font()), title.document().documentMargin()
    ink = metrics.tightBoundingRect(text := title.toPlainText())
    box = title.mapRectToScene(ink.translated(margin, margin + metrics.ascent()))
    return text, box, QRectF(plot.rect())

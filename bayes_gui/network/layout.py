"""Where each card and link of a network falls in a widget of some size."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF

from bayes_gui.style.theme import em, font
from engine.core.arrays import Floats
from engine.networks.layout import FOOT, GAP_DOWN, HEAD, ROW, WIDTH, card_height
from engine.networks.network import Network
from engine.networks.node import FARTHEST, Node
from engine.networks.routes import routes

TABLE_ROW, BRIEF_HEIGHT = 1.25, 6.3  # in the network's ems
MOST_ROWS, MOST_COLUMNS = 8, 5  # of a table that is drawn on its card
MARGIN, LEGEND = 1.2, 1.8  # in the window's ems
# Sizes of the network's type against the window's. Below LEGIBLE, cards are brief.
SMALLEST, LEGIBLE, LARGEST_FIT, LARGEST = 0.03, 0.72, 2, 4

Form = Literal["bars", "table", "brief"]
Window = tuple[float, float, float, float]


class Box(NamedTuple):
    """Where a node's card is, and the form in which it is drawn."""

    node: Node
    rect: QRectF
    unit: float  # pixels to an em of this card
    form: Form

    @property
    def port(self) -> QPointF:
        """Where a link is dragged from."""
        return QPointF(self.rect.center().x(), self.rect.bottom())

    def cell(self, row: int, column: int) -> QRectF:
        """A cell of its table. Row 0 has the headings, and the parents' columns come first."""
        width = (WIDTH - 2 * FOOT) / (len(self.node.parents) + len(self.node.states))
        return self._part(FOOT + column * width, HEAD + row * TABLE_ROW, width, TABLE_ROW)

    def state_rect(self, state: int) -> QRectF:
        """What is clicked to observe a state."""
        if self.form == "table":
            return self.cell(0, len(self.node.parents) + state)
        return self._part(FOOT, HEAD + state * ROW, WIDTH - 2 * FOOT, ROW)

    def state_at(self, point: QPointF) -> str | None:
        states = enumerate(self.node.states if self.form != "brief" else ())
        return next((name for k, name in states if self.state_rect(k).contains(point)), None)

    def _part(self, x: float, y: float, width: float, height: float) -> QRectF:
        sides = (self.unit * length for length in (x, y, width, height))
        return QRectF(*sides).translated(self.rect.topLeft())


class NetworkLayout:
    """A network's cards and links in pixels, for painting and for finding what is clicked."""

    def __init__(self, network: Network, size: QSize) -> None:
        self.network, self.size = network, size
        self._forms = [self._form(node) for node in network.nodes]
        self._heights = np.array(list(map(_height, network.nodes, self._forms)))
        # Tables are taller than bars, so the rows of the network move apart to make room.
        usual = card_height(0) + ROW * np.array(network.sizes)
        self._stretch = float(((self._heights + GAP_DOWN) / (usual + GAP_DOWN)).max(initial=1))
        places = np.array([node.at for node in network.nodes], float).reshape(-1, 2)
        self._tops = places * (1, self._stretch)
        self._room = np.maximum(
            (size.width() - 2 * em(MARGIN), size.height() - em(2 * MARGIN + LEGEND)), 1
        )
        self.window = network.view.window or self._fitted()
        self.unit = float(
            np.clip((self._room / self.window[2:]).min(), em() * SMALLEST, em() * LARGEST)
        )
        self._origin = self._room / 2 + em(MARGIN) - self.unit * np.array(self.window[:2])
        self.is_brief = self.unit < em() * LEGIBLE

    @cached_property
    def boxes(self) -> dict[str, Box]:
        """The cards by name, in painting order: the selected one is last, and is never brief."""
        boxes = {}
        widths = self._brief_widths() if self.is_brief else [WIDTH * self.unit] * len(self._forms)
        corners = (self._tops * self.unit + self._origin).tolist()
        for node, (x, y), width, height, form in zip(
            self.network.nodes, corners, widths, self._heights.tolist(), self._forms, strict=True
        ):
            height = self.unit * (BRIEF_HEIGHT if self.is_brief else height)
            rect = QRectF(x - width / 2, y, width, height)
            boxes[node.name] = Box(node, rect, self.unit, "brief" if self.is_brief else form)
        if node_on_top := self.network.selected:
            box = boxes.pop(node_on_top.name)
            boxes[node_on_top.name] = self._opened(box) if self.is_brief else box
        return boxes

    @cached_property
    def links(self) -> dict[tuple[str, str], Floats]:
        """By parent and child, the points along each from edge to edge."""
        network = self.network
        pairs = [(k, child) for child, above in enumerate(network.parents) for k in above]
        rects = np.array([self.boxes[name].rect.getCoords() for name in network.names])
        curves = routes(rects, pairs, 0.25 * self.unit)
        names = ((network.names[parent], network.names[child]) for parent, child in pairs)
        return {name: curve for name, curve in zip(names, curves, strict=True) if len(curve)}

    def box_at(self, point: QPointF) -> Box | None:
        return next((b for b in reversed(self.boxes.values()) if b.rect.contains(point)), None)

    def port_at(self, point: QPointF) -> Box | None:
        under = self.box_at(point)
        for box in [under] if under else self.boxes.values():
            if (box.port - point).manhattanLength() <= 0.8 * box.unit and not box.state_at(point):
                return box
        return None

    def link_at(self, point: QPointF) -> tuple[str, str] | None:
        def distance(link: tuple[str, str]) -> float:
            curve = self.links[link] - (point.x(), point.y())
            starts, steps = curve[:-1], np.diff(curve, axis=0)
            along = -(starts * steps).sum(axis=1) / ((steps**2).sum(axis=1) + 1e-9)
            return float(np.hypot(*(starts + along.clip(0, 1)[:, None] * steps).T).min())

        nearest = min(self.links, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= em(0.5) else None

    def place(self, point: QPointF) -> tuple[float, float]:
        """A pixel's place in the network's own coordinates."""
        x, y = (np.array([point.x(), point.y()]) - self._origin) / self.unit
        return float(x), float(y / self._stretch)

    def panned(self, by: QPointF) -> Window:
        x, y, width, height = self.window
        return _bounded(x - by.x() / self.unit, y - by.y() / self.unit, width, height)

    def zoomed(self, factor: float, about: QPointF) -> Window:
        """The window after a zoom that keeps the point `about` in place."""
        unit = min(max(self.unit * factor, em() * SMALLEST), em() * LARGEST)
        offset = np.array([about.x(), about.y()]) - self._room / 2 - em(MARGIN)
        centre = self.window[:2] + offset * (1 / self.unit - 1 / unit)
        return _bounded(*centre, *(self._room / unit))

    def _fitted(self) -> Window:
        least = self._room / (em() * LARGEST_FIT)
        if not self.network.nodes:
            return _bounded(0, 0, *least)
        x, y = self._tops.T
        low = np.array([x.min() - WIDTH / 2, y.min()])
        high = np.array([x.max() + WIDTH / 2, (y + self._heights).max()])
        return _bounded(*(low + high) / 2, *np.maximum(high - low, least))

    def _form(self, node: Node) -> Form:
        fits = len(node.rows) <= MOST_ROWS and len(node.parents + node.states) <= MOST_COLUMNS
        return "table" if self.network.view.tables and fits else "bars"

    def _brief_widths(self) -> list[float]:
        """Each brief card's width: enough for its name, if neighbours and margins allow."""
        across, down = (abs(each[:, None] - each) for each in self._tops.T)
        beside = (down < BRIEF_HEIGHT) & ~np.eye(len(down), dtype=bool)
        room = np.where(beside, across - 0.7, np.inf).min(axis=1, initial=1.8 * WIDTH)
        x = self._tops[:, 0]
        inside = np.minimum(x - x.min(initial=FARTHEST), x.max(initial=-FARTHEST) - x)
        room = np.minimum(room, 2 * inside + WIDTH + em(1.7 * MARGIN) / self.unit)
        metrics = QFontMetricsF(font(bold=True))
        wanted = [max(em(7), metrics.horizontalAdvance(name) + em()) for name in self.network.names]
        return np.maximum(WIDTH * self.unit, np.minimum(wanted, room * self.unit)).tolist()

    def _opened(self, brief: Box) -> Box:
        """A brief card opened to full size, and moved wholly into view if its centre was."""
        form = self._form(brief.node)
        rect = QRectF(0, 0, em() * WIDTH, em() * _height(brief.node, form))
        rect.moveCenter(brief.rect.center())
        if QRectF(QPointF(), self.size).contains(brief.rect.center()):
            rect.moveLeft(max(2, min(rect.left(), self.size.width() - rect.width() - 2)))
            rect.moveTop(max(2, min(rect.top(), self.size.height() - rect.height() - em(LEGEND))))
        return Box(brief.node, rect, em(), form)


def _height(node: Node, form: Form) -> float:
    if form == "table":
        return HEAD + TABLE_ROW * (len(node.rows) + 1) + FOOT
    return card_height(len(node.states))


def _bounded(x: float, y: float, width: float, height: float) -> Window:
    low, high = (-FARTHEST, -FARTHEST, 1, 1), (FARTHEST, FARTHEST, 1e7, 1e7)
    x, y, width, height = np.clip((x, y, width, height), low, high).tolist()
    return x, y, width, height

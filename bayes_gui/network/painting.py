"""Drawing a network: links, then a card for each node."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from bayes_gui.network.layout import LEGEND, Box, NetworkLayout
from bayes_gui.network.shapes import CENTRE, LEFT, RIGHT, ShapePainter, font_of, ink_on
from bayes_gui.style.drawing import pen
from bayes_gui.style.theme import colour, em
from engine.core.arrays import Floats
from engine.core.palette import COLOURS
from engine.core.wording import number
from engine.networks.analysis import NetworkAnalysis
from engine.networks.layout import HEAD
from engine.networks.node import Node
from engine.networks.wording import brief_probability, probability

FADED, SEEN_THROUGH = 0.5, 0.22
IMPOSSIBLE = "This evidence is impossible. Click an observed state to retract it."
EMPTY = "Double-click to add a node."


class NodeBeliefs(NamedTuple):
    """All that is computed for the picture, by node and state."""

    beliefs: dict[str, dict[str, float]]
    before: dict[str, dict[str, float]]  # empty without evidence
    independent: frozenset[str] = frozenset()
    best: dict[str, str] | None = None
    is_impossible: bool = False


NOTHING = NodeBeliefs({}, {})


def node_beliefs(analysis: NetworkAnalysis) -> NodeBeliefs:
    network, beliefs = analysis.network, analysis.beliefs
    if not beliefs.is_possible:
        return NOTHING._replace(is_impossible=True)
    node = network.selected if network.view.independence else None
    return NodeBeliefs(
        beliefs.all,
        analysis.before.all if network.evidence else {},
        frozenset(beliefs.independent_of(node.name) if node else ()),
        beliefs.most_probable.states if network.view.most_probable else None,
    )


def state_colour(state: int) -> str:
    return COLOURS[state % len(COLOURS)]


class NetworkPainter(ShapePainter):
    def __init__(
        self, painter: QPainter, sheet: NetworkLayout, shown: NodeBeliefs, *, is_figure: bool
    ) -> None:
        super().__init__(painter)
        self.sheet, self.shown = sheet, shown
        self.network = sheet.network
        self._selected = None if is_figure else self.network.view.selected

    def paint(self, without: str | None = None) -> None:
        """Paint the network, without the node that is being dragged and its links."""
        sheet, area = self.sheet, QRectF(QPointF(), self.sheet.size)
        self.painter.fillRect(area, colour("card"))
        # Among many, the selected node's links are drawn over the cards, so as to be followed.
        links = {link: curve for link, curve in sheet.links.items() if without not in link}
        lit = [link for link in links if sheet.is_brief and self._selected in link]
        for curve in links.values():
            self.arrow(curve, "faint" if sheet.is_brief else "muted")
        for name, box in sheet.boxes.items():
            if name != without and box.rect.intersects(area):
                self._card(box)
        self.painter.setOpacity(SEEN_THROUGH)  # else a link seems to leave the card that it passes
        for curve in () if sheet.is_brief else links.values():
            self.arrow(curve, "muted")
        self.painter.setOpacity(1)
        for link in lit:
            self.arrow(sheet.links[link], "accent", 1.6)
        if not sheet.boxes:
            self.text(area, EMPTY, em(1.1), "muted", CENTRE)
        self._legend(area.adjusted(0, area.height() - em(LEGEND), 0, 0))

    def paint_carried(self, name: str) -> None:
        for link, curve in self.sheet.links.items():
            if name in link:
                self.arrow(curve, "accent", 1.3)
        self._card(self.sheet.boxes[name])

    def arrow(self, curve: Floats, ink: str, weight: float = 1) -> None:
        size = max(self.sheet.unit, em(0.6)) * math.sqrt(weight)
        tip, along = QPointF(*curve[-1]), QPointF(*(curve[-1] - curve[-2]))
        along *= 0.8 * size / (math.hypot(along.x(), along.y()) or 1)
        base, side = tip - along, QPointF(along.y(), -along.x()) * 0.42
        self.painter.setPen(pen(ink, 0.12 * size * weight))
        self.painter.drawPolyline(
            [*(QPointF(*at) for at in curve[:-1].tolist()), tip - along * 0.8]
        )
        self.polygon([tip, base + side, base - side], ink)

    def outline(self, rect: QRectF, ink: str, unit: float) -> None:
        self.rounded(rect, 0.4 * unit, None, pen(ink, max(1.5, 0.1 * unit)))

    def port(self, box: Box) -> None:
        self.painter.setPen(pen("accent", max(1.5, 0.1 * box.unit)))
        self.painter.setBrush(colour("card"))
        self.painter.drawEllipse(box.port, 0.36 * box.unit, 0.36 * box.unit)

    def _card(self, box: Box) -> None:
        name, unit, radius = box.node.name, box.unit, 0.55 * box.unit
        is_observed, is_faded = name in self.network.evidence, name in self.shown.independent
        self.rounded(box.rect, radius, "card")
        self.painter.setOpacity(FADED if is_faded else 1)
        head = QRectF(box.rect)
        head.setHeight(box.rect.height() * 0.54 if box.form == "brief" else (HEAD - 0.2) * unit)
        self.rounded(head, radius, "ink" if is_observed else "desk")
        self.rounded(head.adjusted(0, radius, 0, 0), 0, "ink" if is_observed else "desk")
        size = min(em(), 0.76 * head.height()) if box.form == "brief" else 1.08 * unit
        title = head.adjusted(0.4 * unit, 0, -0.4 * unit, 0)
        self.text(title, name, size, "card" if is_observed else "ink", CENTRE, True, 0.72)
        {"bars": self._bars, "table": self._table, "brief": self._stacked}[box.form](box)
        self.painter.setOpacity(1)
        if name == self.network.view.selected and (self._selected or self.shown.independent):
            edge = pen("accent", max(2, 0.17 * unit))
        else:
            dashes = (4, 3) if is_faded else ()
            edge = pen("ink" if is_observed else "faint", max(1, 0.07 * unit), dashes=dashes)
        self.rounded(box.rect, radius, None, edge)

    def _bars(self, box: Box) -> None:
        node, unit = box.node, box.unit
        belief, before = (
            each.get(node.name, {}) for each in (self.shown.beliefs, self.shown.before)
        )
        seen, best = self.network.evidence.get(node.name), self._best(node)
        for k, state in enumerate(node.states):
            track = box.state_rect(k).adjusted(0, 0.08 * unit, 0, -0.08 * unit)
            if not -track.height() < track.top() < self.sheet.size.height():
                continue
            tint, p = state_colour(k), belief.get(state)
            ink = ink_on(tint) if state == seen else "muted" if seen else "ink"
            if state == seen:
                self.rounded(track, 0.2 * unit, tint)
            elif p:
                self._bar(track.adjusted(0, 0, (p - 1) * track.width(), 0), tint, 0.2 * unit)
            if state in before:
                self._tick(track.left() + before[state] * track.width(), track.bottom(), unit)
            words = track.adjusted(0.35 * unit, -0.18 * unit, -0.35 * unit, 0)
            text = "" if p is None else probability(p)
            words.setRight(words.right() - self.text(words, text, unit, ink, RIGHT, True))
            if state == best:
                self._diamond(QPointF(words.left() + 0.3 * unit, words.center().y()), unit)
                words.setLeft(words.left() + 0.9 * unit)
            self.text(words.adjusted(0, 0, -0.3 * unit, 0), state, unit, ink, LEFT, False, 0.8)

    def _bar(self, rect: QRectF, tint: str, foot: float) -> None:
        """A pale bar that text can lie on, with a strip of full colour along its foot."""
        self.painter.fillRect(rect, colour(tint, 0.3))
        self.painter.fillRect(rect.adjusted(0, rect.height() - foot, 0, 0), colour(tint))

    def _stacked(self, box: Box) -> None:
        """One bar for all the states, with the likeliest in words."""
        node, inset = box.node, 0.3 * box.unit
        belief = self.shown.beliefs.get(node.name, {})
        track = box.rect.adjusted(inset, box.rect.height() * 0.54, -inset, -inset)
        left, before = track.left(), 0.0
        for k, state in enumerate(node.states):
            part = QRectF(left, track.top(), belief.get(state, 0) * track.width(), track.height())
            self._bar(part, state_colour(k), inset)
            left = part.right()
        for p in list(self.shown.before.get(node.name, {}).values())[:-1]:
            before += p
            self._tick(track.left() + before * track.width(), track.bottom(), box.unit)
        seen, best = self.network.evidence.get(node.name), self._best(node)
        if state := seen or best or max(belief, key=belief.__getitem__, default=""):
            size, words = min(em(0.9), 0.85 * track.height()), track.adjusted(2, -2, -2, 0)
            text = "" if seen or state not in belief else brief_probability(belief[state])
            words.setRight(words.right() - self.text(words, text, size, "ink", RIGHT, True) - 2)
            if best:
                self._diamond(QPointF(words.left() + 0.3 * size, words.center().y()), size)
                words.setLeft(words.left() + 0.8 * size)
            self.text(words, state, size, "ink", LEFT, False, 0.85)

    def _table(self, box: Box) -> None:
        node, size, first = box.node, 0.82 * box.unit, len(box.node.parents)
        row_in_use, column_in_use = self.network.entry_in_use(node)
        for k, parent in enumerate(node.parents):
            self.text(
                box.cell(0, k).adjusted(2, 0, -2, 0), parent, size, "muted", CENTRE, False, 0.75
            )
        for k, state in enumerate(node.states):
            ink = state_colour(k)
            if k == column_in_use:
                self.rounded(box.state_rect(k), 0.2 * box.unit, ink)
                ink = ink_on(ink)
            self.text(box.state_rect(k), state, size, ink, CENTRE, True, 0.75)
        for row, values in enumerate(node.rows):
            for k, state in enumerate(self.network.setting(node, row)):
                ink = "ink" if row == row_in_use else "muted"
                self.text(box.cell(row + 1, k), state, size, ink, CENTRE, row == row_in_use, 0.75)
            for k, value in enumerate(values):
                cell = box.cell(row + 1, first + k)
                if is_used := (row, k) == (row_in_use, column_in_use):
                    self.rounded(cell, 0.2 * box.unit, "warning_paper", pen("warning", 1.5))
                inside = cell.adjusted(3, 0, -3, 0)
                self.text(inside, number(value), 1.1 * size, "ink", CENTRE, is_used, 0.7)

    def _legend(self, strip: QRectF) -> None:
        shown, size = self.shown, em(0.92)
        if shown.is_impossible:
            self.rounded(strip, 5, "error_paper")
            self.text(strip, IMPOSSIBLE, em(), "error", CENTRE, True, 0.8)
            return
        has_bars = any(box.form != "table" for box in self.sheet.boxes.values())
        keys = (
            (has_bars and shown.before, self._tick_key, "before the evidence"),
            (has_bars and shown.best, self._diamond, "most probable together"),
            (shown.independent, self._faded_key, f"independent of {self.network.view.selected}"),
        )
        strip.setLeft(em(0.4))
        for _, draw, words in (key for key in keys if key[0]):
            width = QFontMetricsF(font_of(size)).horizontalAdvance(words) + em(2.6)
            self.painter.fillRect(
                QRectF(strip.x(), strip.y(), width, strip.height()), colour("card")
            )
            draw(QPointF(strip.left() + em(0.6), strip.center().y()), em())
            self.text(strip.adjusted(em(1.4), 0, 0, 0), words, size, "muted", LEFT)
            strip.setLeft(strip.left() + width)

    def _best(self, node: Node) -> str | None:
        is_hidden = node.name not in self.network.evidence
        return self.shown.best.get(node.name) if self.shown.best and is_hidden else None

    def _tick(self, x: float, bottom: float, unit: float) -> None:
        foot, half = bottom + 0.16 * unit, 0.26 * unit
        corners = QPointF(x, foot - 0.4 * unit), QPointF(x - half, foot), QPointF(x + half, foot)
        self.polygon(list(corners), "ink")

    def _tick_key(self, at: QPointF, unit: float) -> None:
        self._tick(at.x(), at.y() + 0.1 * unit, 1.5 * unit)

    def _faded_key(self, at: QPointF, unit: float) -> None:
        rect = QRectF(at.x() - unit / 2, at.y() - unit / 3, unit, unit / 1.5)
        self.rounded(rect, 2, None, pen("muted", 1, dashes=(3, 2)))

    def _diamond(self, at: QPointF, unit: float) -> None:
        steps = (1, 0), (0, 1), (-1, 0), (0, -1)
        self.polygon([at + QPointF(x, y) * 0.34 * unit for x, y in steps], "bayes")

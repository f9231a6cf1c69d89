"""The network itself, as a widget."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from bayes_gui.network.document import NetworkDocument
from bayes_gui.network.gestures import AddNode, Gesture, Link, Move, gesture_at
from bayes_gui.network.layout import NetworkLayout
from bayes_gui.network.painting import NOTHING, NetworkPainter, NodeBeliefs, node_beliefs
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.keyboard import ARROWS
from bayes_gui.widgets.wheel import pan_or_zoom
from engine.networks import edits
from engine.networks.node import listed

Button, Cursor = Qt.MouseButton, Qt.CursorShape


class Canvas(QWidget):
    renaming = Signal()

    def __init__(self, document: NetworkDocument, *, is_figure: bool = False) -> None:
        super().__init__(accessibleName="Network", mouseTracking=True)
        self.document, self._is_figure = document, is_figure
        self.tool, self._shown, self.is_veiled = "Observe", NOTHING, False
        self._sheet: NetworkLayout | None = None
        self._gesture: Gesture | None = None
        self._still: tuple[object, QPixmap] = None, QPixmap()
        self._mouse: QPointF | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(em(14), em(14))
        document.changed.connect(self._follow)

    @property
    def sheet(self) -> NetworkLayout:
        sheet, network = self._sheet, self.document.scene
        if not sheet or sheet.network is not network or sheet.size != self.size():
            self._sheet = sheet = NetworkLayout(network, self.size())
        return sheet

    @property
    def shown(self) -> NodeBeliefs:
        return NOTHING if self.is_veiled else self._shown

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which shows no selection."""
        self._is_figure = True

    def job(self, phase: Phase) -> Job | None:
        return node_beliefs if phase is Phase.LIVE else None

    def show_result(self, shown: NodeBeliefs | None) -> None:
        if (shown or NOTHING) != self._shown:
            self._shown = shown or NOTHING
            self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = QRectF(self.rect()).center() if about is None else about
        if not self._gesture:
            self.document.look(window=self.sheet.zoomed(factor, about))

    def abandon_drag(self) -> bool:
        gesture, self._gesture = self._gesture, None
        if gesture:
            self.document.cancel()
            self.update()
        return gesture is not None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint = NetworkPainter(painter, self.sheet, self.shown, is_figure=self._is_figure)
            if self._is_figure:
                paint.paint()
                return
            gesture = self._gesture
            carried = gesture.name if isinstance(gesture, Move) and gesture.has_moved else None
            painter.drawPixmap(0, 0, self._picture(carried))
            if carried:
                paint.paint_carried(carried)
            elif self._mouse is not None:
                self._paint_pointed(paint, self._mouse)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture or event.button() == Button.RightButton:
            return
        if event.button() == Button.LeftButton:
            tool = "Link" if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else self.tool
            self._gesture = gesture_at(tool, self.document, self.sheet, event.position())
        else:
            self._gesture = Gesture(self.document, self.sheet, event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point, box = event.position(), self.sheet.box_at(event.position())
        is_plain = self.tool == "Observe" and event.button() == Button.LeftButton
        if is_plain and not box:
            self._gesture = AddNode(self.document, self.sheet, point)
        elif is_plain and box and not box.state_at(point):
            self._gesture = None
            self.renaming.emit()
        elif not self.sheet.is_brief:  # there the first click has put a state under the mouse
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, gesture = event.position(), self._gesture
        was_pointed, self._mouse = self._pointed(), point
        if gesture:
            distance = (point - gesture.start).manhattanLength()
            gesture.has_moved |= distance >= QApplication.startDragDistance() / 2
            if gesture.has_moved:
                gesture.drag(point)
        if gesture or self._pointed() != was_pointed:
            self.update()
        if not gesture:
            self.setCursor(self._cursor(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and not event.buttons():
            gesture, self._gesture = self._gesture, None
            if gesture.has_moved:
                gesture.drop(event.position())
            else:
                gesture.click()
                if isinstance(gesture, AddNode) and self.tool == "Observe":  # by a double click
                    self.renaming.emit()
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move the selected node, or else the view."""
        step, node = ARROWS.get(event.key()), self.document.scene.selected
        if not step or self._gesture:
            super().keyPressEvent(event)
        elif node and node.at:
            to = node.at[0] + step[0], node.at[1] + step[1]
            self.document.look(window=self.sheet.window)
            self.document.amend("Nudge node", edits.move_node, name=node.name, to=to)
        else:
            self._pan(QPoint(*step) * -em(3))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._tip(QPointF(event.pos()))), self)
            return True
        is_taken = pan_or_zoom(event, self._pan, lambda by, at: self.zoom(by, at.position()))
        return is_taken or super().event(event)

    def _pan(self, pixels: QPoint) -> None:
        if not self._gesture:
            self.document.look(window=self.sheet.panned(QPointF(pixels)))

    def _follow(self) -> None:
        """A key may delete or replace the node that is being dragged."""
        if self._gesture and self._gesture.sheet.network.names != self.document.scene.names:
            self._gesture = None
            self.document.end()
        self.update()

    def _picture(self, without: str | None) -> QPixmap:
        """A cached picture of everything but the node that is being dragged, if any."""
        network, ratio = self.document.scene, self.devicePixelRatioF()
        nodes = [node for node in network.nodes if node.name != without]
        subject = nodes, network.evidence, network.view, self.shown, self.size(), ratio
        if subject != self._still[0]:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            with QPainter(picture) as painter:
                NetworkPainter(painter, self.sheet, self.shown, is_figure=False).paint(without)
            self._still = subject, picture
        return self._still[1]

    def _pointed(self) -> tuple[str | None, object]:
        """The node under the mouse with its state, or else the link that would be erased."""
        if (point := self._mouse) is None:
            return None, None
        if box := self.sheet.port_at(point) or self.sheet.box_at(point):
            return box.node.name, box.state_at(point)
        return None, self.sheet.link_at(point) if self.tool == "Erase" else None

    def _paint_pointed(self, paint: NetworkPainter, point: QPointF) -> None:
        gesture, sheet = self._gesture, self.sheet
        box = sheet.port_at(point) or sheet.box_at(point)
        if isinstance(gesture, Link) and gesture.has_moved:
            if box and box.node.name != gesture.name:
                paint.outline(box.rect, "accent", box.unit)
            paint.arrow(np.array([gesture.box.port.toTuple(), point.toTuple()]), "accent", 1.3)
        elif self.tool == "Erase":
            if box:
                paint.outline(box.rect, "error", box.unit)
            elif link := sheet.link_at(point):
                paint.arrow(sheet.links[link], "error", 1.6)
        elif box:
            if state := box.state_at(point):
                paint.outline(box.state_rect(box.node.states.index(state)), "ink", box.unit / 2)
            paint.port(box)

    def _cursor(self, point: QPointF) -> Qt.CursorShape:
        box = self.sheet.box_at(point)
        if self.sheet.port_at(point) or self.tool == ("Link" if box else "Node"):
            return Cursor.CrossCursor
        return Cursor.PointingHandCursor if box else Cursor.ArrowCursor

    def _tip(self, point: QPointF) -> str:
        if not (box := self.sheet.box_at(point)):
            return ""
        name, state = box.node.name, box.state_at(point)
        belief, before = self.shown.beliefs.get(name, {}), self.shown.before.get(name, {})
        if state not in belief:
            return (
                f"{name}: {listed([f'{s} {p:.3g}' for s, p in belief.items()] or box.node.states)}"
            )
        was = f", and {before[state]:.6g} before the evidence" if state in before else ""
        return f"{name} = {state}: {belief[state]:.6g}{was}"

"""The third card: priors, the loss of each action, and whether to allow rejecting."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from bayes_gui.drawing import pen
from bayes_gui.item_models.base import Index, Roles
from bayes_gui.item_models.loss import LossTable
from bayes_gui.panels.priors import PriorsPanel
from bayes_gui.panels.rule import RulePanel
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.theme import em
from bayes_gui.widgets.controls import (
    Card,
    boxed,
    check_box,
    column,
    live_menu,
    menu_button,
    menu_text,
    styled,
)
from bayes_gui.widgets.number_field import Scrub
from bayes_gui.widgets.readout import BareTable
from engine import edits
from engine.analysis import Analysis
from engine.tuning import tuned_priors


class DecisionPanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.more = live_menu("&Actions and tuning", self, self._fill_menu)
        more = menu_button("More", "Add an action, or tune the priors.", self.more)
        self.add_title("3  Decision", None, styled(more, "more"))
        self.document = document
        self.priors, self.loss = PriorsPanel(document), LossView(document)
        tip = "Add the action of declining to answer, at a cost of its own."
        self.reject = check_box("Allow “reject”", tip, self.allow_reject)
        self.rule = RulePanel(document)
        self.losses = boxed(column(self.loss, self.reject, spacing=0.3))
        self.add(self.priors, self.losses, self.rule, None)
        document.watch(lambda scene: scene.reject is not None, self.reject.setChecked)

    def allow_reject(self, allowed: bool) -> None:
        self.document.edit("Change reject", replace, reject=edits.FIRST_COST if allowed else None)

    def tune_priors(self) -> None:
        shown, analysis = self.document.shown, Analysis(self.document.scene)
        if shown and shown.scene.fit_inputs == analysis.scene.fit_inputs:
            analysis.learnt = shown.learnt  # a slow fit is not repeated on this thread
        self.document.edit("Tune priors", tuned_priors, analysis)

    def _fill_menu(self, menu: QMenu) -> None:
        document, scene = self.document, self.document.scene
        menu.addAction("Tune the priors on the validation points", self.tune_priors)
        menu.addSeparator()
        menu.addAction("Add an action", lambda: document.edit("Add action", edits.add_action))
        for action, name in enumerate(map(menu_text, scene.further_actions), len(scene.classes)):
            menu.addAction(
                f"Rename “{name}”", partial(self.loss.edit, self.loss.model().index(action + 1, 0))
            )
            remove = partial(document.edit, "Remove action", edits.remove_action, action)
            menu.addAction(f"Remove “{name}”", remove)


class LossView(BareTable):
    """Click a cell to type, or drag it sideways to scrub."""

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__("Loss", 2.1, 34)
        self.document = document
        self.setModel(model := LossTable(document))
        model.setParent(self)
        model.modelReset.connect(self._share_width)
        self.setItemDelegate(BoxDelegate(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self._pressed = QModelIndex()
        self._scrub: Scrub | None = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        classes, room = self.model().columnCount() - 1, self.viewport().width()
        width = min(em(5.4), max(em(2.3), (room - em(6.6)) // classes))
        self.horizontalHeader().setDefaultSectionSize(width)
        self.setColumnWidth(0, max(em(5), room - width * classes))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        cost = index.data(Roles.UserRole)
        if cost is None and index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)  # the name of an action
        if cost is not None and event.button() == Qt.MouseButton.LeftButton:
            self.setCurrentIndex(index)
            names_no_class = index.row() > len(self.document.scene.classes)
            self._pressed, self._scrub = (
                index,
                Scrub(cost, event.position().x(), 0.01 if names_no_class else 0.1),
            )
            self.document.begin("Change loss")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._scrub and (cost := self._scrub.value_at(event.position().x())) is not None:
            scene, cost = self.document.scene, cost if self._scrub.value < 0 else max(cost, 0)
            if self._pressed.row() > len(scene.loss) and not isinstance(scene.reject, tuple):
                self.document.edit("Change loss", replace, reject=cost)  # one cost stays one
            else:
                self.model().setData(self._pressed, repr(cost))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        scrub, self._scrub = self._scrub, None
        if scrub:
            self.document.end()
            if not scrub.is_active:
                self.edit(self._pressed)


class BoxDelegate(QStyledItemDelegate):
    """Draws an editable cell as a field."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        if index.row() and index.column():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen("accent" if has_focus else "line", 1))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -0.5, -0.5), 5, 5)
        option.state &= ~QStyle.StateFlag.State_HasFocus
        super().paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return QLineEdit(parent, alignment=Qt.AlignmentFlag.AlignCenter)

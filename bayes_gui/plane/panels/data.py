"""The first card: where the points come from, and their classes."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QColorDialog, QHeaderView, QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.class_table import ClassTable
from bayes_gui.plane.panels.ready_menu import ReadyMenu
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.markers import marker_icon
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import button, described, enable, label, live_menu, menu_button
from bayes_gui.widgets.layout import Card, row
from bayes_gui.widgets.readout import BareTable
from engine.core.palette import MARKERS, SAFE_COLOURS
from engine.scene import edits
from engine.scene.sampling import is_edited
from engine.scene.truth_edits import resample

RESAMPLE_TIP = "Draw new points from the true distributions. Hold it to watch the boundary vary."
EDITED_TIP = "These points are not just the seed’s sample of the true distributions."


class DataPanel(Card):
    resampling = Signal()  # just before each sample after the first, while the button is held

    def __init__(self, document: PlaneDocument, load: Callable[[], object], axes: QWidget) -> None:
        self.state = described(label(muted=True), "State of the sample", EDITED_TIP)
        super().__init__("1  Data", None, self.state)
        self.document = document
        self.ready_menu = ReadyMenu(document, self)
        self.ready = menu_button(
            "Ready scenes", "Start from a scene with known distributions.", self.ready_menu
        )

        self.classes = BareTable("Classes", 1.95, 6)
        self.classes.setModel(model := ClassTable(document))
        model.setParent(self)
        self.classes.setSelectionBehavior(BareTable.SelectionBehavior.SelectRows)
        self.classes.setSelectionMode(BareTable.SelectionMode.SingleSelection)
        self.classes.setEditTriggers(
            BareTable.EditTrigger.DoubleClicked | BareTable.EditTrigger.EditKeyPressed
        )
        self.classes.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.classes.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.classes.horizontalHeader().setDefaultSectionSize(em(8))
        self.classes.selectionModel().currentRowChanged.connect(self._choose)
        self.classes.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.classes.customContextMenuRequested.connect(self._pop_up)
        self.class_menu = live_menu("Current class", self, self._fill_class_menu)

        self.add_button = button("+ Class", "Add a class.", self.add_class)
        self.resample_button = button("Resample", RESAMPLE_TIP, self._resample_held)
        self.resample_button.setAutoRepeat(True)
        self.resample_button.setAutoRepeatInterval(150)
        load_button = button("Load…", "Open a table or a scene.", load)
        self.add(
            self.ready,
            self.classes,
            axes,
            row(self.add_button, load_button, self.resample_button, spacing=0.25),
        )
        document.watch(
            lambda scene: (document.current_class, len(scene.classes)), self._show_current
        )
        document.watch(lambda scene: any(scene.truths), self._allow_resampling)

    def job(self, phase: Phase) -> Job | None:
        return (lambda analysis: is_edited(analysis.scene)) if phase is Phase.SETTLED else None

    def show_result(self, edited: bool | None) -> None:
        self.state.setText("sample edited" if edited else "")

    def add_class(self) -> None:
        if self.document.edit("Add class", edits.add_class):
            self.document.choose_class(len(self.document.scene.classes) - 1)

    def resample(self) -> None:
        self.document.edit("Resample", resample)

    def _resample_held(self) -> None:
        """Qt clicks a held button over and over. It is down for all but the last click."""
        is_held, was_held = self.resample_button.isDown(), self.document.gesture is not None
        self.document.begin("Resample")
        if is_held or not was_held:
            self.resample()
        if is_held:
            self.resampling.emit()
        else:
            self.document.end()

    def _choose(self, current: QModelIndex) -> None:
        self.document.choose_class(current.row())

    def _show_current(self, _: object) -> None:
        self.classes.selectRow(self.document.current_class)

    def _allow_resampling(self, has_truth: bool) -> None:
        why_not = "" if has_truth else "No class has a true distribution. Give one under Truth."
        enable(self.resample_button, RESAMPLE_TIP, unless=why_not)

    def _pop_up(self, at: QPoint) -> None:
        self.class_menu.popup(self.classes.viewport().mapToGlobal(at))

    def _fill_class_menu(self, menu: QMenu) -> None:
        document, label = self.document, self.document.current_class
        each = document.scene.classes[label]
        menu.addAction("Rename", lambda: self.classes.edit(self.classes.model().index(label, 0)))
        colours, markers = menu.addMenu("Colour"), menu.addMenu("Marker")
        for name, value in SAFE_COLOURS.items():
            colours.addAction(
                marker_icon(replace(each, colour=value)), name, partial(self._restyle, colour=value)
            )
        colours.addAction("Other…", self._pick_colour)
        for marker in MARKERS:
            icon = marker_icon(replace(each, marker=marker))
            markers.addAction(icon, marker.capitalize(), partial(self._restyle, marker=marker))
        menu.addAction(
            "Remove, with its points",
            lambda: document.edit("Remove class", edits.remove_class, label),
        )

    def _pick_colour(self) -> None:
        dialog = QColorDialog(
            colour(self.document.scene.classes[self.document.current_class].colour), self
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda chosen: self._restyle(colour=chosen.name()))
        dialog.show()

    def _restyle(self, **look: str) -> None:
        self.document.edit("Restyle class", edits.change_class, self.document.current_class, **look)

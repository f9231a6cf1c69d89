"""The first card: the classes, and three ways to begin: draw, type distributions, load a table."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QColorDialog, QHeaderView, QMenu

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.axis_names import AxisNames
from bayes_gui.plane.panels.class_table import ClassTable, NameDelegate
from bayes_gui.plane.panels.ready_menu import ReadyMenu
from bayes_gui.plane.panels.transform import TransformPanel
from bayes_gui.plane.panels.truth import TruthPanel
from bayes_gui.plane.tables.axes import AxesControls
from bayes_gui.plane.tables.features import FeatureChoice
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.markers import marker_icon
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import button, described, enable, label, live_menu
from bayes_gui.widgets.layout import Card, boxed, row
from bayes_gui.widgets.readout import BareTable
from engine.core.palette import MARKERS, SAFE_COLOURS
from engine.scene import edits, typed_problem
from engine.scene.sampling import is_edited
from engine.scene.truth_edits import resample

PAGES = {"draw": "Draw", "distributions": "Distributions", "table": "Table"}
PAGE_TIPS = {
    "draw": "Draw each class's points on the plane.",
    "distributions": "Type each class's true distribution.",
    "table": "Take the points from a file or a spreadsheet.",
}
RESAMPLE_TIP = "Draw new points from the true distributions. Hold it to watch the boundary vary."
EDITED_TIP = "These points are not just the seed’s sample of the true distributions."


class DataPanel(Card):
    resampling = Signal()  # just before each sample after the first, while the button is held
    opened = Signal(str)  # a page
    paste_wanted = Signal()

    def __init__(
        self, document: PlaneDocument, load: Callable[[], object], axes: AxesControls
    ) -> None:
        self.state = described(label(muted=True), "State of the sample", EDITED_TIP)
        self.more = button(
            "More",
            "Name the axes. Standardise, whiten or map the points and truths.",
            lambda: self.show_transform(self.more.isChecked()),
            flat=True,
        )
        self.more.setCheckable(True)
        super().__init__("1  Data", None, self.state, self.more)
        self.document, self.page, self.is_cramped = document, "draw", False
        self.pages = Segmented("Way to begin", PAGES, PAGE_TIPS)
        self.pages.chosen.connect(self._begin)
        self.truth, self.transform = TruthPanel(document), TransformPanel(document)
        self.axis_names = AxisNames(document)
        self.fit_on = FeatureChoice(document, self)
        self.ready_menu = ReadyMenu(document, self)
        self.ready = button(
            "Examples", "Start from a ready scene or data set.", self._show_examples
        )

        self.classes = BareTable("Classes", 1.95, 6)
        self.classes.setModel(model := ClassTable(document))
        model.setParent(self)
        self.classes.setItemDelegateForColumn(0, NameDelegate(self))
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
        self.load_button = button("Open…", "Open a table or a scene.", load)
        self.paste_button = button(
            "Paste",
            "Read the cells that were copied in a spreadsheet.",
            self.paste_wanted.emit,
        )
        self._sources = boxed(row(self.load_button, self.paste_button, axes.preview, spacing=0.25))
        self.add(
            self.pages,
            self._sources,
            self.classes,
            self.truth,
            axes,
            self.fit_on,
            self.axis_names,
            row(self.add_button, self.ready, self.resample_button, spacing=0.25),
            self.transform,
        )
        self.open("draw")
        self.show_transform(False)
        document.watch(lambda scene: scene.from_table, self._follow_table)
        document.watch(
            lambda scene: (document.current_class, len(scene.classes)), self._show_current
        )
        document.watch(lambda scene: any(scene.truths), self._allow_resampling)

    def job(self, phase: Phase) -> Job | None:
        return (lambda analysis: is_edited(analysis.scene)) if phase is Phase.SETTLED else None

    def show_result(self, edited: bool | None) -> None:
        self.state.setText("sample edited" if edited else "")

    def open(self, page: str) -> None:
        """Show one of `PAGES`."""
        is_new, self.page = page != self.page, page
        self.pages.show_value(page)
        self._sources.setVisible(page == "table")
        self.classes.setVisible(page != "distributions")
        self.truth.setVisible(page == "distributions")
        self._show_axis_names()
        if is_new:
            self.opened.emit(page)

    def show_transform(self, shown: bool) -> None:
        self.more.setChecked(shown)
        self.transform.setVisible(shown)
        self._show_axis_names()

    def set_cramped(self, is_cramped: bool) -> None:
        """Without room, the axes' names wait under More."""
        self.is_cramped = is_cramped
        self._show_axis_names()

    def add_class(self) -> None:
        if self.document.edit("Add class", typed_problem.add_class):
            self.document.choose_class(len(self.document.scene.classes) - 1)

    def resample(self) -> None:
        self.document.edit("Resample", resample)

    def _show_axis_names(self) -> None:
        has_place = self.page == "distributions" and not self.is_cramped
        self.axis_names.setVisible(has_place or self.more.isChecked())

    def _begin(self, page: str) -> None:
        if page == "distributions":
            self.document.edit("Begin with distributions", typed_problem.with_distributions)
        self.open(page)

    def _follow_table(self, from_table: bool) -> None:
        if from_table or self.page == "table":
            self.open("table" if from_table else "draw")

    def _show_examples(self) -> None:
        self.ready_menu.popup(self.ready.mapToGlobal(self.ready.rect().bottomLeft()))

    def _rename(self, label: int) -> None:
        if self.truth.isVisible():
            self.truth.editors[label].begin_renaming()
            return
        self.classes.setFocus()  # enters any name that is being typed; Qt opens no second editor
        self.classes.edit(self.classes.model().index(label, 0))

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
        why_not = "" if has_truth else "No class has a true distribution. See Distributions."
        enable(self.resample_button, RESAMPLE_TIP, unless=why_not)

    def _pop_up(self, at: QPoint) -> None:
        self.class_menu.popup(self.classes.viewport().mapToGlobal(at))

    def _fill_class_menu(self, menu: QMenu) -> None:
        document, label = self.document, self.document.current_class
        each = document.scene.classes[label]
        menu.addAction("Rename", lambda: self._rename(label))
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

"""The plane with its panels. Left to right: data, model and decision; the plane; what follows."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from bayes_gui.document import NO_ROWS, Document
from bayes_gui.panels.all_scores import AllScoresPanel
from bayes_gui.panels.card import CardPanel
from bayes_gui.panels.confusion import ConfusionPanel
from bayes_gui.panels.data import DataPanel
from bayes_gui.panels.decision import DecisionPanel
from bayes_gui.panels.fitting import FittingPanel
from bayes_gui.panels.model import ModelPanel
from bayes_gui.panels.points import PointsPanel
from bayes_gui.panels.probe import ProbePanel
from bayes_gui.panels.roc import RocPanel
from bayes_gui.panels.scores import ScoresPanel
from bayes_gui.panels.truth import TruthPanel
from bayes_gui.pipeline import Pipeline
from bayes_gui.plane.selection_bar import SelectionBar
from bayes_gui.plane.toolbar import Toolbar
from bayes_gui.plane.view import PlaneView
from bayes_gui.theme import em
from bayes_gui.widgets.controls import Card, boxed, column, row
from bayes_gui.widgets.drawer import Drawer
from bayes_gui.widgets.notice import Notice

GAP = 0.55


class PlaneWorkspace(QWidget):
    def __init__(self, document: Document, load: Callable[[], object]) -> None:
        super().__init__()
        self.document, self.pipeline = document, Pipeline(document)
        self.plane = PlaneView(document)
        self.toolbar = Toolbar(document, self.plane)
        self.data, self.model, self.decision = (
            DataPanel(document, load),
            ModelPanel(document),
            DecisionPanel(document),
        )
        self.roc, self.scores, self.probe = RocPanel(document), ScoresPanel(), ProbePanel(document)
        self.points, self.truth, self.fitting = (
            PointsPanel(document),
            TruthPanel(document),
            FittingPanel(document),
        )
        self.card, self.all_scores, self.confusion = (
            CardPanel(),
            AllScoresPanel(document),
            ConfusionPanel(),
        )
        self.drawer = Drawer(
            {
                "Points": ("The points as a table, and the names of the axes.", self.points),
                "Truth": ("The true distributions, and the sample drawn from them.", self.truth),
                "Fitting": ("Watch an iterative fit step by step.", self.fitting),
                "Model card": ("The discriminant, and what the model learnt.", self.card),
                "All scores": (
                    "Every score with its interval, and the held-out split.",
                    self.all_scores,
                ),
                "Confusion": ("Which classes are taken for which.", self.confusion),
            }
        )
        self._lay_out()
        self.notice = Notice(self.plane)
        self.selection_bar = SelectionBar(document, self.plane)

        self.pipeline.add(
            self.plane, self.model, self.decision.priors, self.roc, self.scores, self.probe
        )
        self.pipeline.add(self.truth, self.fitting, self.card, self.all_scores, self.confusion)
        self.confusion.adjusted.connect(self.pipeline.refresh)
        self.drawer.toggled.connect(self._show_handles)
        self.data.resampling.connect(self.plane.leave_ghost)
        self.plane.moved_on.connect(self._offer_selection)
        document.picked.connect(self._offer_selection)
        document.refused.connect(self.notice.say_error)
        document.changed.connect(self.notice.hide)
        document.watch(
            lambda scene: (scene.truths, scene.model, scene.axis_names),
            lambda _: self.plane.ghosts.clear(),
        )

    def escape(self) -> None:
        """Abandon the drag, or else put away whatever is in the way."""
        if not self.plane.abandon_drag():
            self.notice.hide()
            self.plane.ghosts.clear()
            self.document.select(NO_ROWS)
            self.plane.redraw()

    def _lay_out(self) -> None:
        causes = column(self.data, self.model, self.decision, spacing=GAP)
        causes.setStretch(2, 1)
        left = QScrollArea(widgetResizable=True)
        left.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        left.setWidget(boxed(causes))
        left.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        left.setFixedWidth(em(20.5))
        consequences = column(self.roc, self.scores, self.probe, spacing=GAP)
        consequences.setStretch(0, 1)
        right = boxed(consequences)
        right.setFixedWidth(em(24.5))
        frame = Card()
        frame.body.setContentsMargins(*[em(0.3)] * 4)
        frame.add(self.plane)
        middle = column(frame, self.drawer, spacing=GAP)
        middle.setStretch(0, 1)
        body = row(left, middle, right, spacing=GAP)
        body.setContentsMargins(em(GAP), em(GAP), em(GAP), 0)
        whole = column(self.toolbar, body, spacing=0)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def _show_handles(self) -> None:
        self.plane.edits_truth = self.drawer.open_title == "Truth"
        if self.plane.edits_truth:
            self.toolbar.use_tool("Move")

    def _offer_selection(self) -> None:
        """Not during a drag, when it would be in the way."""
        if self.plane.is_dragging:
            self.selection_bar.hide()
        else:
            area = self.plane.area
            self.selection_bar.show_at(area.left() + em(0.4), area.bottom() - em(0.4))

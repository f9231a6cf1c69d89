"""The plane with its panels, wired to one document."""

from collections.abc import Collection, Sequence
from functools import partial
from math import comb
from typing import ClassVar

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.anatomy.kernels import KernelsPanel
from bayes_gui.plane.anatomy.marginals import MarginalsPanel
from bayes_gui.plane.anatomy.weights import WeightsPanel
from bayes_gui.plane.arrangement import OF_MANY_FEATURES, Arrangement
from bayes_gui.plane.counts.view import CountsView
from bayes_gui.plane.document import NO_ROWS, PlaneDocument
from bayes_gui.plane.features.matrix import LONGEST_SIDE, MatrixPanel
from bayes_gui.plane.features.ranking import MOST_ROWS_IN_A_FIGURE, RankingPanel
from bayes_gui.plane.fitting.descent import DescentPanel
from bayes_gui.plane.fitting.em import EmPanel
from bayes_gui.plane.fitting.hidden import HiddenPanel
from bayes_gui.plane.learning.panel import LearningPanel
from bayes_gui.plane.line.panel import LinePanel
from bayes_gui.plane.line.regression import RegressionPanel
from bayes_gui.plane.menus import fill_menus
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.plane.panels.all_scores import AllScoresPanel
from bayes_gui.plane.panels.confusion import ConfusionPanel
from bayes_gui.plane.panels.data import DataPanel
from bayes_gui.plane.panels.decision import DecisionPanel
from bayes_gui.plane.panels.fitting import FittingPanel
from bayes_gui.plane.panels.gallery import GalleryPanel
from bayes_gui.plane.panels.model import ModelPanel
from bayes_gui.plane.panels.points import PointsPanel
from bayes_gui.plane.panels.predictive import PredictivePanel
from bayes_gui.plane.panels.probe import ProbePanel
from bayes_gui.plane.panels.ready_menu import preview
from bayes_gui.plane.panels.scores import ScoresPanel
from bayes_gui.plane.people.panel import PeoplePanel
from bayes_gui.plane.roc.panel import RocPanel
from bayes_gui.plane.selection_bar import SelectionBar
from bayes_gui.plane.surface.panel import SurfacePanel
from bayes_gui.plane.sweep.panel import SweepPanel
from bayes_gui.plane.tables.commands import TableCommands
from bayes_gui.plane.toolbar import Toolbar
from bayes_gui.plane.view import PlaneView
from bayes_gui.state.on_screen import OnScreen
from bayes_gui.widgets.controls import button
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.parts import Figure, Part, Size, Tab
from bayes_gui.widgets.task import TaskBar
from bayes_gui.widgets.workspace import Workspace
from engine.analysis.analysis import Analysis
from engine.analysis.scoreboard import is_zero_one
from engine.analysis.sweep_variables import why_no_sweep
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.scene.bands import axis_words, fitted_words, is_counted
from engine.scene.projection import set_axes
from engine.scene.ready_scenes import first_scene
from engine.scene.scene import Scene, SceneClass

ROC_FIGURES = [
    Figure(title, size, least, name=name, settings={"roc_tab": tab})
    for name, tab, title, size, least in (
        ("roc", "roc", "ROC", (32, 34), (20, 20)),
        ("precision-recall", "precision-recall", "Precision and recall", (32, 34), (20, 20)),
        ("ratios", "scores", "Score histograms", (34, 30), (20, 18)),
        ("calibration", "calibration", "Calibration", (32, 34), (20, 20)),
        ("prior", "prior", "Risk against prior", (34, 30), (20, 18)),
    )
]
CURVES_FIGURE = Figure("Curves", (57, 30), (32, 16), is_wide=True, poses=True)
COMPARE_FIGURE = Figure("Compare", (60, 44), (48, 34), is_wide=True, poses=True)


def _probe_size(scene: Scene) -> Size:
    return 27, 8 + 3 * len(scene.actions)


def _card_size(scene: Scene) -> Size:
    losses = 0 if is_zero_one(scene.loss_rows) else 2 * len(scene.actions)
    return 50, 18 + 7 * len(scene.classes) + losses


def _counts_size(scene: Scene) -> Size:
    """Room for two tables side by side."""
    rows = sum(len(words) + 3 for words in fitted_words(scene) if words)
    return 18 + 16 * len(scene.classes), 3 + rows


def _confusion_size(scene: Scene) -> Size:
    return 20 + 5 * len(scene.classes), 3 + 2 * len(scene.actions)


def _ranking_size(scene: Scene) -> Size:
    return 68, 9 + 7 * min(comb(scene.measured, 2), MOST_ROWS_IN_A_FIGURE) // 4


def _matrix_size(scene: Scene) -> Size:
    side = min(scene.measured, LONGEST_SIDE)
    return 9 + 6 * side, 10 + 5 * side


class PlaneWorkspace(Workspace[PlaneDocument]):
    document_type = PlaneDocument
    toolbar: Toolbar
    presented = "priors", "roc", "tools", "colouring", "pin"
    copied_together: ClassVar = {"Plane with ROC": ("plane", "roc")}

    plane = Part(
        lambda s: PlaneView(s.document),
        Figure("Plane", (57, 43), (18, 14), poses=True),
        tab=Tab("Plane", "The points, the regions and the boundary.", controls=lambda s: s.toolbar),
        live=True,
    )
    data = Part(
        lambda s: DataPanel(s.document, s.files.choose_and_open, s.tables.controls), live=True
    )
    resample = Part(lambda s: s.data.resample_button)
    truth = Part(lambda s: s.data.truth)
    transform = Part(lambda s: s.data.transform)
    model = Part(lambda s: ModelPanel(s.document), live=True)
    decision = Part(lambda s: DecisionPanel(s.document))
    priors = Part(lambda s: s.decision.priors, live=True)
    loss = Part(lambda s: s.decision.losses)
    reject = Part(lambda s: s.decision.reject)
    rule = Part(lambda s: s.decision.rule, live=True)
    roc = Part(lambda s: RocPanel(s.document), *ROC_FIGURES, live=True, veiled=True)
    scores = Part(
        lambda s: ScoresPanel(s.document),
        Figure("Scores", (27, 9), (25, 0), is_text=True),
        live=True,
        veiled=True,
    )
    probe = Part(
        lambda s: ProbePanel(s.document),
        Figure("Probe", (27, 15), (25, 0), _probe_size, is_text=True),
        live=True,
        veiled=True,
    )
    tools = Part(lambda s: s.toolbar.tools)
    colouring = Part(lambda s: s.toolbar.colouring)
    pin = Part(lambda s: s.toolbar.pin)
    line = Part(
        lambda s: LinePanel(s.document),
        CURVES_FIGURE,
        CURVES_FIGURE._replace(name="curves"),
        tab=Tab(
            "Curves",
            "Densities, posteriors and risks along one line.",
            controls=lambda s: s.line.header,
            hint="Drag a true curve, its handles or the threshold. Scroll to zoom.",
        ),
        live=True,
        veiled=True,
    )
    regression = Part(
        lambda s: RegressionPanel(s.document),
        Figure("Regression", (57, 26), is_wide=True),
        tab=Tab("Regression", "Predict one coordinate from the other.", "Curves", with_main=True),
        live=True,
        veiled=True,
    )
    surface = Part(
        lambda s: SurfacePanel(s.document, s.pipeline),
        Figure("Surface", (57, 43), (22, 16), poses=True, crop=lambda panel: panel.plot),
        tab=Tab(
            "Surface",
            "The densities, the posterior or the risk, as hills.",
            hint="Drag to turn it. The colour shows the decision.",
        ),
        live=lambda panel: [panel.plot],
        veiled=True,
    )
    gallery = Part(
        lambda s: GalleryPanel(s.document),
        COMPARE_FIGURE._replace(name="compare"),
        COMPARE_FIGURE,
        tab=Tab(
            "Models",
            "Every model on these points.",
            "Compare",
            controls=lambda s: s.gallery.controls,
            hint="Click a model to use it.",
        ),
        live=True,
        veiled=True,
    )
    sweep = Part(
        lambda s: SweepPanel(s.document),
        Figure("Sweep", (57, 30), (34, 18), is_wide=True),
        tab=Tab(
            "Sweep",
            "The error against a setting, the number of points or features, or a prior.",
            "Compare",
            controls=lambda s: s.sweep.controls,
            hint="Drag the blue line to set the value. The ring is the best on held-out points.",
        ),
        live=lambda panel: [panel.strip, panel],
        veiled=True,
    )
    all_scores = Part(
        lambda s: AllScoresPanel(s.document),
        tab=Tab(
            "Scores",
            "Every score with its interval, and the held-out split.",
            "Compare",
            controls=lambda s: s.all_scores.controls,
        ),
        live=True,
        veiled=True,
    )
    confusion = Part(
        lambda s: ConfusionPanel(s.document),
        Figure("Confusion matrix", (36, 9), size_for=_confusion_size, is_wide=True, is_text=True),
        tab=Tab(
            "Confusion",
            "Which classes are taken for which.",
            "Compare",
            controls=lambda s: s.confusion.controls,
        ),
        live=True,
        veiled=True,
    )
    people = Part(
        lambda s: PeoplePanel(s.document),
        Figure("1,000 people", (54, 40), (28, 22)),
        tab=Tab(
            "People",
            "This rule on 1,000 people, with sensitivity, specificity and the predictive values.",
            "Compare",
            controls=lambda s: s.people.controls,
            hint="Change a prior or a loss, and watch the groups.",
        ),
        live=True,
        veiled=True,
    )
    ranking = Part(
        lambda s: RankingPanel(s.document),
        Figure("Ranking of features", (68, 14), (60, 0), _ranking_size, is_wide=True, is_text=True),
        tab=Tab(
            "Features",
            "Single features and pairs, ranked by cross-validated error.",
            "Compare",
            hint="Click a feature or a pair to put it on the plane.",
        ),
        live=True,
        veiled=True,
    )
    fitting = Part(
        lambda s: FittingPanel(s.document),
        Figure("Objective of the fit", (57, 19), is_wide=True),
        tab=Tab(
            "Objective",
            "Watch an iterative fit step by step.",
            "Fitting",
            with_main=True,
            applies=lambda scene: scene.model.objective_name,
        ),
        live=True,
    )
    responsibilities = Part(
        lambda s: EmPanel(s.document),
        Figure("E and M steps", (57, 43), (28, 18)),
        tab=Tab(
            "E and M",
            "The points, tinted by responsibility.",
            "Fitting",
            hint="Step takes an E step and an M step in turn.",
            controls=lambda s: s.responsibilities.controls,
            applies=lambda scene: scene.model.is_fitted_by_em,
        ),
        live=True,
        veiled=True,
    )
    descent = Part(
        lambda s: DescentPanel(s.document),
        Figure("Descent of the loss", (48, 43), (24, 18), poses=True),
        tab=Tab(
            "Descent",
            "The loss over two weights, with the path of the descent.",
            "Fitting",
            with_main=True,
            is_tall=True,
            controls=lambda s: s.descent.controls,
            applies=lambda scene: scene.model.descents(),
        ),
        live=True,
        veiled=True,
    )
    hidden = Part(
        lambda s: HiddenPanel(s.document),
        Figure("Hidden space", (48, 43), (24, 18)),
        tab=Tab(
            "Hidden units",
            "Each hidden unit's line, and the points as the hidden layer sees them.",
            "Fitting",
            with_main=True,
            is_tall=True,
            controls=lambda s: s.hidden.controls,
            applies=lambda scene: scene.model.has_hidden_layer,
        ),
        live=True,
        veiled=True,
    )
    weights = Part(
        lambda s: WeightsPanel(s.document),
        Figure("w and x₀", (57, 16), (44, 13), is_wide=True),
        tab=Tab(
            "w and x₀",
            "The boundary’s direction and place, from the two means.",
            "Fitting",
            with_main=True,
            controls=lambda s: s.weights.controls,
            applies=lambda scene: scene.model.has_means,
            on_request=True,
        ),
        live=True,
        veiled=True,
    )
    marginals = Part(
        lambda s: MarginalsPanel(s.document),
        Figure("Marginals", (57, 16), (44, 13), is_wide=True),
        tab=Tab(
            "Marginals",
            "Each class’s distribution along each axis.",
            "Fitting",
            with_main=True,
            applies=lambda scene: scene.model.is_naive,
            on_request=True,
        ),
        live=True,
        veiled=True,
    )
    kernels = Part(
        lambda s: KernelsPanel(s.document),
        Figure("Kernels", (57, 16), (44, 13), is_wide=True),
        tab=Tab(
            "Kernels",
            "The single kernels, and their sum at the probe.",
            "Fitting",
            with_main=True,
            applies=lambda scene: scene.model.has_kernels,
            on_request=True,
        ),
        live=True,
        veiled=True,
    )
    learning = Part(
        lambda s: LearningPanel(s.document),
        Figure("Prior to posterior", (62, 36), (30, 20), is_wide=True, crop=lambda p: p.sheet),
        tab=Tab(
            "Prior to posterior",
            "Bayesian learning of a mean or a proportion, point by point.",
            "Fitting",
            hint="Drag the prior, or a square to widen it. Play brings the points.",
            on_request=True,
        ),
        live=True,
        veiled=True,
    )
    predictive = Part(
        lambda s: PredictivePanel(s.document, s.plane),
        Figure("Plug-in rule and predictive", (57, 25), (32, 14), is_wide=True, poses=True),
        tab=Tab(
            "Predictive",
            "Boundaries drawn from the posterior, and the predictive beside the plug-in rule.",
            "Fitting",
            with_main=True,
            controls=lambda s: s.predictive.controls,
            applies=lambda scene: scene.model.plug_in,
        ),
        live=True,
        veiled=True,
    )
    points = Part(
        lambda s: PointsPanel(s.document),
        tab=Tab("Points", "The points as a table, and the names of the axes.", "Table"),
    )
    counts = Part(
        lambda s: CountsView(s.document),
        Figure("Count tables", (50, 14), (20, 10), _counts_size, is_wide=True, poses=True),
        tab=Tab(
            "Counts",
            "How often each class has each value of a category.",
            "Table",
            hint="Click a value to set the probe, and again to clear it.",
        ),
        live=True,
    )
    matrix = Part(
        lambda s: MatrixPanel(s.document),
        Figure("Scatter matrix", (57, 48), (26, 22), _matrix_size, is_wide=True, poses=True),
        tab=Tab(
            "Scatter matrix",
            "The training points on every pair of features.",
            "Table",
            hint="Click a pair to put it on the plane, or a histogram for that feature alone.",
        ),
        live=True,
    )
    card = Part(
        lambda s: s.model.fitted,
        Figure("Model card", (50, 24), (48, 0), _card_size, is_wide=True, is_text=True),
        live=True,
        veiled=True,
    )

    def __init__(self, document: PlaneDocument, files: FileAccess, parent: QWidget | None) -> None:
        super().__init__(document, files, parent)
        self.toolbar = Toolbar(document, self.plane)
        self.selection_bar, self.tables = SelectionBar(document, self.plane), TableCommands(self)
        self.build_parts()
        self.pipeline.add(self.tables.controls.options)
        self.tuning_bar = TaskBar(self.decision.tuning, self.stage, len(self.tables.bars))
        self.line.follow(self.plane)
        self.regression.follow(self.plane)
        for each in self.weights, self.marginals, self.kernels:
            each.follow(self.plane)
            self.plane.overlays.append(each)
        self.model.workings_asked.connect(self.show_workings)
        self.arrangement = Arrangement(self)
        self.plane.overlays += [
            self.predictive,
            self.hidden,
            self.line,
            self.regression,
            self.probe,
        ]
        expand = partial(self.toggle_expansion, "roc")
        self.expand_roc = button(
            "Expand", "Give this card the whole window (X).", expand, flat=True
        )
        self.roc.title_row.addWidget(self.expand_roc)
        self.expanded.connect(lambda: self.expand_roc.setVisible(not self.expansion))
        self.expanded.connect(self.arrangement.fit_room)
        self.matrix.plot.chosen.connect(self._show_features)
        self.ranking.chosen.connect(self._show_features)
        self.toolbar.hinted.connect(self.say_hint)
        self.data.resampling.connect(self.plane.leave_ghost)
        self.plane.moved_on.connect(self._place_bars)
        document.picked.connect(self._place_bars)
        document.watch(
            lambda scene: (scene.truths, scene.model, scene.axis_names),
            lambda _: self.plane.ghosts.clear(),
        )
        document.watch(axis_words, lambda _: self._show_hint())
        self._take_first_tool()

    @staticmethod
    def analyse(scene: Scene, memo: Memo, progress: Progress) -> Analysis:
        analysis = Analysis(scene, memo=memo, progress=progress)
        _ = analysis.learnt  # so that the window can read it without computing it
        return analysis

    @staticmethod
    def first_scene() -> Scene:
        return first_scene()

    @staticmethod
    def blank_scene() -> Scene:
        return Scene((SceneClass("class 1"), SceneClass("class 2")))

    @classmethod
    def thumbnail(cls, scene: Scene, size: QSize) -> QPixmap:
        return preview(scene, size)

    @staticmethod
    def usual_parts(scene: Scene, motion: str | None) -> set[str]:
        parts = {"prior": "roc", "fit": "fitting", "sweep": "sweep"}
        return {parts[motion]} if motion in parts else set()

    @classmethod
    def main_figure(cls, scene: Scene) -> str:
        if is_counted(scene):
            return "counts"
        return "line" if scene.layout == "line" else "plane"

    @classmethod
    def for_export(cls, scene: Scene, figures: list[Figure], in_lesson: bool) -> list[Figure]:
        """The figures, with room on the plane for a legend of all the classes."""
        for each in figures:
            if each.part in OF_MANY_FEATURES and scene.measured <= 2:
                raise InputError(f"the view “{each.name}” needs more than two features")
        (width, height), classes = cls.figures()["plane"].least, len(scene.classes)
        least = width + classes, height + classes // 2
        return [each._replace(least=least) if each.name == "plane" else each for each in figures]

    def animations(self) -> dict[str, str]:
        scene = self.document.scene
        return {
            "prior": "",
            "sweep": why_no_sweep(scene),
            "learning": "",
            "fit": "" if scene.model.objective_name else "this fit takes no steps",
            "turn": "the scene has one feature" if scene.layout == "line" else "",
        }

    def on_screen(self) -> OnScreen | None:
        plane = self.plane
        return OnScreen(plane.plane, tuple(plane.ghosts)) if plane.isVisible() else None

    def show_as(self, screen: OnScreen, parts: Collection[str]) -> None:
        self.plane.figure_bounds = screen.viewport.bounds
        if "surface" not in parts:  # whose floor is the scene's own bounds, as in the window
            self.document.look(bounds=screen.viewport.bounds)  # for curves without their plane
        self.plane.ghosts.clear()
        self.plane.ghosts.extend(screen.ghosts)

    def prepare_export(self) -> None:
        super().prepare_export()
        self.plane.overlays.append(ProbeMark(self))
        self.ranking.prepare_export()
        self.sweep.prepare_export()
        self.confusion.prepare_export()

    def sweep_from(self, scene: Scene) -> None:
        self.sweep.marker.hold(scene)

    def hint_for(self, name: str) -> str:
        if name == "line" and any(axis_words(self.document.scene)):
            return "Along a category, click a value’s bars to move the probe there."
        return super().hint_for(name)

    def show_workings(self) -> None:
        self.end_expansion()
        self.stage.open_tab("Fitting")

    def show_only(self, names: Sequence[str] | None) -> None:
        self.arrangement.show_only(names)

    def stage_step(self, names: Sequence[str]) -> None:
        self.arrangement.stage_step(names)

    def veil(self, hidden: bool) -> None:
        super().veil(hidden)
        self.plane.is_veiled = hidden
        self.plane.redraw()

    def fill_menus(self, menus: Menus) -> None:
        fill_menus(menus, self)

    def make_ready(self) -> None:
        super().make_ready()
        self._take_first_tool()
        if self.data.page == "distributions" and not any(self.document.scene.truths):
            self.data.open("draw")
        self.document.choose_class(0)
        self.plane.ghosts.clear()

    def escape(self) -> bool:
        """A drag is abandoned first."""
        if self.plane.abandon_drag() or super().escape():
            return True
        had_any = bool(self.plane.ghosts or len(self.document.selection))
        self.plane.ghosts.clear()
        self.document.select(NO_ROWS)
        self.plane.redraw()
        return had_any

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrangement.fit_room()

    def _show_features(self, columns: tuple[int, ...]) -> None:
        """Put one feature or two on the axes, and bring those into sight."""
        is_split, (x, y, *_) = bool(self.stage.second), (*columns, None)
        self.tables.controls.projecting.cancel()
        self.document.edit("Choose axes", set_axes, x, y)
        scene = self.document.scene
        if scene.axes[: scene.dimensions] == columns:  # the edit may have been refused
            if self.stage.offered[0] not in self.stage.shown and not is_split:
                self.end_expansion()
            self.stage.reveal_main(is_split)

    def _take_first_tool(self) -> None:
        """An empty plane has nothing to move."""
        scene = self.document.scene
        self.toolbar.use_tool("Move" if len(scene.points) or any(scene.truths) else "Spray")

    def _place_bars(self) -> None:
        """They lie over the axis, where they cover no point. A drag hides the selection's."""
        area, brush = self.plane.area, self.toolbar.brush_bar
        brush.adjustSize()
        brush.move(area.left(), area.bottom() + 2)
        if self.plane.is_dragging:
            self.selection_bar.hide()
        else:
            self.selection_bar.show_at(area.right(), area.bottom() + 2)


class ProbeMark(Overlay):
    """The probe's cross, in a figure that shows what is worked out there."""

    def __init__(self, space: PlaneWorkspace) -> None:
        self._space = space

    def isVisible(self) -> bool:
        return self._space.probe.isVisible()

    def paint_over(self, paint: PlanePainter) -> None:
        paint.probe(self._space.document.probe)

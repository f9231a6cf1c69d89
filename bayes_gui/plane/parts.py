"""The plane's views and cards, each with its tab and its figures."""

from collections.abc import Callable
from math import comb
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.fitting.hidden import HiddenPanel
from bayes_gui.plane.line.panel import LinePanel
from bayes_gui.plane.line.regression import RegressionPanel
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
from bayes_gui.plane.panels.scores import ScoresPanel
from bayes_gui.plane.roc.panel import RocPanel
from bayes_gui.plane.surface.panel import SurfacePanel
from bayes_gui.plane.view import PlaneView
from bayes_gui.widgets.parts import Figure, Part, Size, Tab
from bayes_gui.widgets.workspace import Workspace
from engine.analysis.scoreboard import is_zero_one
from engine.scene.bands import fitted_words
from engine.scene.scene import Scene

if TYPE_CHECKING:
    from bayes_gui.plane.anatomy.kernels import KernelsPanel
    from bayes_gui.plane.anatomy.marginals import MarginalsPanel
    from bayes_gui.plane.anatomy.panel import AnatomyPanel
    from bayes_gui.plane.anatomy.weights import WeightsPanel
    from bayes_gui.plane.counts.view import CountsView
    from bayes_gui.plane.features.matrix import MatrixPanel
    from bayes_gui.plane.features.ranking import RankingPanel
    from bayes_gui.plane.fitting.descent import DescentPanel
    from bayes_gui.plane.fitting.em import EmPanel
    from bayes_gui.plane.learning.panel import LearningPanel
    from bayes_gui.plane.people.panel import PeoplePanel
    from bayes_gui.plane.sweep.panel import SweepPanel
    from bayes_gui.plane.workspace import PlaneWorkspace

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
    from bayes_gui.plane.features.ranking import MOST_ROWS_IN_A_FIGURE

    return 68, 9 + 7 * min(comb(scene.measured, 2), MOST_ROWS_IN_A_FIGURE) // 4


def _matrix_size(scene: Scene) -> Size:
    from bayes_gui.plane.features.matrix import LONGEST_SIDE

    side = min(scene.measured, LONGEST_SIDE)
    return 9 + 6 * side, 10 + 5 * side


def _imported(
    name: str, connect: Callable[[Any, Any], object] | None = None
) -> Callable[[Any], Any]:
    """Makes a panel whose module is imported only then. `connect` takes the workspace and it."""

    def make(space: Any) -> Any:
        panel = resolve_name(f"bayes_gui.plane.{name}")(space.document)
        if connect:
            connect(space, panel)
        return panel

    return make


def _draw_on_plane(space: "PlaneWorkspace", panel: "AnatomyPanel[Any]") -> None:
    panel.follow(space.plane)
    space.plane.overlays.insert(0, panel)


def _connect_ranking(space: "PlaneWorkspace", panel: "RankingPanel") -> None:
    panel.chosen.connect(space.show_features)


def _connect_matrix(space: "PlaneWorkspace", panel: "MatrixPanel") -> None:
    panel.plot.chosen.connect(space.show_features)


class PlaneParts(Workspace[PlaneDocument]):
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
    sweep: "Part[SweepPanel]" = Part(
        _imported("sweep.panel:SweepPanel"),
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
        lazy=True,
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
    people: "Part[PeoplePanel]" = Part(
        _imported("people.panel:PeoplePanel"),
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
        lazy=True,
    )
    ranking: "Part[RankingPanel]" = Part(
        _imported("features.ranking:RankingPanel", _connect_ranking),
        Figure("Ranking of features", (68, 14), (60, 0), _ranking_size, is_wide=True, is_text=True),
        tab=Tab(
            "Features",
            "Single features and pairs, ranked by cross-validated error.",
            "Compare",
            hint="Click a feature or a pair to put it on the plane.",
        ),
        live=True,
        veiled=True,
        lazy=True,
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
    responsibilities: "Part[EmPanel]" = Part(
        _imported("fitting.em:EmPanel"),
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
        lazy=True,
    )
    descent: "Part[DescentPanel]" = Part(
        _imported("fitting.descent:DescentPanel"),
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
        lazy=True,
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
    weights: "Part[WeightsPanel]" = Part(
        _imported("anatomy.weights:WeightsPanel", _draw_on_plane),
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
        lazy=True,
    )
    marginals: "Part[MarginalsPanel]" = Part(
        _imported("anatomy.marginals:MarginalsPanel", _draw_on_plane),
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
        lazy=True,
    )
    kernels: "Part[KernelsPanel]" = Part(
        _imported("anatomy.kernels:KernelsPanel", _draw_on_plane),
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
        lazy=True,
    )
    learning: "Part[LearningPanel]" = Part(
        _imported("learning.panel:LearningPanel"),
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
        lazy=True,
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
    counts: "Part[CountsView]" = Part(
        _imported("counts.view:CountsView"),
        Figure("Count tables", (50, 14), (20, 10), _counts_size, is_wide=True, poses=True),
        tab=Tab(
            "Counts",
            "How often each class has each value of a category.",
            "Table",
            hint="Click a value to set the probe, and again to clear it.",
        ),
        live=True,
        lazy=True,
    )
    matrix: "Part[MatrixPanel]" = Part(
        _imported("features.matrix:MatrixPanel", _connect_matrix),
        Figure("Scatter matrix", (57, 48), (26, 22), _matrix_size, is_wide=True, poses=True),
        tab=Tab(
            "Scatter matrix",
            "The training points on every pair of features.",
            "Table",
            hint="Click a pair to put it on the plane, or a histogram for that feature alone.",
        ),
        live=True,
        lazy=True,
    )
    card = Part(
        lambda s: s.model.fitted,
        Figure("Model card", (50, 24), (48, 0), _card_size, is_wide=True, is_text=True),
        live=True,
        veiled=True,
    )

"""The scene: one frozen value that holds everything a plane shows."""

import math
from collections.abc import Sequence
from itertools import chain, count
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from msgspec import Meta, field
from msgspec.structs import force_setattr, replace
from numpy.typing import NDArray

from engine.core import limits
from engine.core.arrays import Floats, Matrix, Vector, as_matrix
from engine.core.errors import InputError
from engine.core.palette import COLOURS, MARKERS, Marker
from engine.core.points import Points
from engine.core.record import Coordinate, Index, Record
from engine.core.reprs import summary
from engine.core.saved import Saved
from engine.decision.criteria import AnyCriterion, MinimumRisk
from engine.densities import Truth, first_marginal
from engine.models import AnyModel, Model
from engine.models.gaussian import GaussianModel
from engine.models.own_estimator import OwnEstimatorModel
from engine.models.text import parse_model
from engine.scene.anatomy_view import AnatomyView
from engine.scene.fitting_view import FittingView
from engine.scene.learning_view import LearningView
from engine.scene.line_view import LineView
from engine.scene.people_view import PeopleView
from engine.scene.predictive_view import PredictiveView
from engine.scene.spread import ONE_FEATURE, spread, with_spread
from engine.scene.surface_view import SurfaceView
from engine.scene.sweep_view import SweepView

Colouring = Literal["posterior", "regions", "risk", "density", "log-odds"]
# What the axes are. Under a projection they are the table's last two columns, which are
# computed from the others. Under "line" the second is the table's last column, which only spreads
# the points of a one-dimensional problem out: no model sees it.
Layout = Literal["features", "pca", "standardised-pca", "fisher", "line"]
Scored = Literal["training", "validation", "test", "true"]
RocTab = Literal["roc", "precision-recall", "scores", "calibration", "prior"]
Interval = tuple[Coordinate, Coordinate]
Bounds = tuple[Interval, Interval]


class SceneClass(Record, frozen=True):
    name: str
    colour: Annotated[str, Meta(pattern=r"^(#[0-9a-fA-F]{6})?\Z")] = ""  # "": the next free one
    marker: Marker | None = None
    truth: Truth | None = None


class View(Record, frozen=True):
    """How the scene is looked at. None of it changes a score.

    Only the prior of Bayesian learning is a step of undo.
    """

    bounds: Bounds | None = None  # the least part of the plane to show; None fits the data
    equal_axes: bool = True
    probe: tuple[Coordinate, Coordinate] | None = None
    probe_others: tuple[Coordinate | None, ...] = ()  # by feature, for those off the plane
    colouring: Colouring = "posterior"
    pale_doubt: bool = True  # pale the posterior colours where no class is sure
    ellipses: bool = True
    mistakes: bool = True
    contours: bool = False
    test_points: bool = True  # and validation points
    bayes_boundary: bool = True
    truth_handles: bool = False
    legend: bool = True
    line_view: bool = True
    roc: Scored = "test"  # training, if there is none
    probe_table: Literal["product", "discriminants", "distances"] = "product"
    roc_tab: RocTab = "roc"
    roc_against: Literal["rest", "all"] | Index = "rest"  # every class's curve, or one other class
    roc_together: bool = False  # the training, test and true curves at once
    confusion_on: Scored = "training"  # or else whichever there is
    confusion_rates: bool = False
    compare_on: Literal["cross_validated", "validation", "test", "true"] | None = None
    roc_hull: bool = False
    roc_family: bool = False  # also the curves of two equal-variance Gaussians, at several d′
    equal_risk_line: bool = True
    matrix_from: tuple[Index, Index] = (0, 0)  # the scatter matrix's first column and row
    line: LineView = field(default_factory=LineView)
    predictive: PredictiveView = field(default_factory=PredictiveView)
    people: PeopleView = field(default_factory=PeopleView)
    anatomy: AnatomyView = field(default_factory=AnatomyView)
    surface: SurfaceView = field(default_factory=SurfaceView)
    sweep: SweepView = field(default_factory=SweepView)
    learning: LearningView = field(default_factory=LearningView)
    fitting: FittingView = field(default_factory=FittingView)

    def __post_init__(self) -> None:
        if self.bounds and not all(low < high for low, high in self.bounds):
            raise InputError("each of the view's bounds must run from low to high")


class AffineMap(Record, frozen=True):
    """A change of coordinates that the points have had, and that later rows must have too."""

    columns: tuple[Index, ...]  # of the table
    names: tuple[str, ...]  # that those features had before
    matrix: Matrix
    shift: Vector

    def __post_init__(self) -> None:
        parts = self.names, self.matrix, self.shift, *self.matrix
        if {len(set(self.columns))} != set(map(len, (self.columns, *parts))):
            raise InputError("a map needs a name, a row of its matrix and a shift for each column")
        limits.check_magnitude([*chain(self.shift, *self.matrix)], "a map's numbers")


class Scene(Saved, frozen=True):
    kind: ClassVar[str] = "plane"

    classes: tuple[SceneClass, ...]
    points: Points = field(default_factory=Points)
    axes: tuple[Index, Index] = (0, 1)  # the two features on the plane
    features: tuple[Index, ...] = ()  # those that the model is fitted on; () for the axes alone
    layout: Layout = "features"
    unobserved: tuple[bool, bool] = (False, False)  # of the axes: to be decided without
    model: AnyModel = field(default_factory=GaussianModel)
    priors: Literal["counted", "equal"] | Vector = "counted"
    further_actions: tuple[str, ...] = ()  # each has a row of the loss, after the classes' own
    loss: Matrix = ()  # loss[action][true class]; () stands for the 0-1 loss
    reject: float | Vector | None = None  # the cost of declining, or one for each true class
    rule: AnyCriterion = field(default_factory=MinimumRisk)
    positive: Index | None = None  # the class that the ROC detects; None takes the second
    seed: Index = 0  # of samples, splits and folds
    fit_seed: Index = 0  # of an iterative fit's first guess
    start: Matrix | None = None  # where an iterative fit begins, if not from that guess
    pause_at: Index | None = None  # the step at which an iterative fit is held
    view: View = field(default_factory=View)
    from_table: bool = False  # if so, its features may be in unlike units
    maps: tuple[AffineMap, ...] = ()  # in the order in which they were applied
    label: str | None = None  # the table's column that gave the classes
    estimator: str | None = None  # the name of a user's own, which a file could not hold

    def __post_init__(self) -> None:
        self._check_classes()
        self._settle_dimensions()
        if not all(each.colour and each.marker for each in self.classes):
            force_setattr(self, "classes", _with_colours_and_markers(self.classes))
        if not self.loss:
            force_setattr(self, "loss", as_matrix(1 - np.eye(len(self.classes))))
        if self.axes[0] == self.axes[1] or max(self.axes) >= len(self.points.features):
            raise InputError("the axes must be two different features")
        width = len(self.points.features)
        if len(set(self.features)) < len(self.features) or not all(
            0 <= each < self.measured for each in self.features
        ):
            raise InputError(f"features must be different columns, from 0 to {self.measured - 1}")
        if self.layout != "features" and not self.measured <= self.axes[1] == width - 1:
            raise InputError(
                f"under the layout “{self.layout}” the second axis is the last feature"
            )
        is_projected = self.layout not in ("features", "line")
        numeric = self.points.categories[: self.measured].count(())
        if is_projected and (self.axes[0] != width - 2 or numeric < 2):
            raise InputError("a projection's axes are the last two features, after its own")
        if self.start and not all(map(math.isfinite, chain(*self.start))):
            raise InputError("start must hold finite numbers")
        if not isinstance(self.model, Model):
            force_setattr(self, "model", OwnEstimatorModel.of(self.model))
        if any(column >= self.measured for each in self.maps for column in each.columns):
            raise InputError("a map's columns must be features of the table")
        self._check_priors()
        self._check_loss()

    def __repr__(self) -> str:
        return summary(
            self,
            classes=self.names,
            features=[
                self.points.features[k] for k in self.fitted[: 1 if self.dimensions == 1 else None]
            ],
            points=len(self.points),
            model=self.model,
            priors=self.priors,
            loss=None if self.loss == as_matrix(1 - np.eye(len(self.classes))) else self.loss,
            reject=self.reject,
            rule=None if self.rule == MinimumRisk() else self.rule,
        )

    def but(self, **fields: object) -> Self:
        """A changed copy. A model may be given as its text, such as "knn,k=3", or as a
        scikit-learn classifier.
        """
        if isinstance(text := fields.get("model"), str):
            fields["model"] = parse_model(text)
        if "model" in fields:  # an earlier model's steps mean nothing to this one
            fields = {"start": None, "pause_at": None, "estimator": None} | fields
        model = fields.get("model")
        if hasattr(model, "get_params") or (isinstance(model, Model) and not model.can_be_saved):
            del fields["model"]  # it has no form in a file, by which the other fields are checked
            return replace(super().but(**fields), model=model)
        return super().but(**fields)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    @property
    def truths(self) -> tuple[Truth | None, ...]:
        return tuple(each.truth for each in self.classes)

    @property
    def axis_names(self) -> tuple[str, ...]:
        return tuple(self.points.features[axis] for axis in self.axes)

    @property
    def dimensions(self) -> int:
        """How many features the axes show: 1 under the layout "line", else 2."""
        return 1 if self.layout == "line" else 2

    @property
    def measured(self) -> int:
        """How many of the table's columns, from the first, are data and not made for the axes."""
        return len(self.points.features) - {"features": 0, "line": 1}.get(self.layout, 2)

    @property
    def fitted(self) -> tuple[int, ...]:
        """The columns that the model is fitted on."""
        return self.columns_with(self.features)

    def columns_with(self, features: Sequence[int]) -> tuple[int, ...]:
        """The axes and then these features. A projection's axes give way to them."""
        if not features or self.model.plane_only or self.layout == "line":
            return self.axes
        first = self.axes if self.layout == "features" else ()
        return (*first, *(k for k in features if k not in first))

    @property
    def actions(self) -> tuple[str, ...]:
        """The classes, the further actions, then reject under a name that no other has."""
        named = (*self.names, *self.further_actions)
        return named if self.reject is None else (*named, unused_name("reject", named))

    @property
    def action_colours(self) -> tuple[str, ...]:
        """The classes' colours, then a free one for each further action. Reject has none."""
        taken = [each.colour for each in self.classes]
        free = sorted(COLOURS, key=taken.count)
        return (*taken, *free[: len(self.further_actions)])

    @property
    def loss_rows(self) -> Matrix:
        """The loss of every action, reject included."""
        if self.reject is None:
            return self.loss
        costs = self.reject
        return (*self.loss, costs if isinstance(costs, tuple) else (costs,) * len(self.classes))

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self.points.values, self.points.labels, self.points.roles

    @property
    def fit_inputs(self) -> object:
        return self.points, self.fitted, self.model, self.fit_seed, self.start, self.pause_at

    def rows_at(self, places: Floats) -> Floats:
        """Table rows for places (n, 2), or (n, 1) on a line. Their other features are missing."""
        if places.shape[1] == self.dimensions == 1:
            places = np.hstack([places, spread(len(places))])
        rows = np.full((len(places), len(self.points.features)), np.nan)
        rows[:, list(self.axes)] = places
        return rows

    def _check_classes(self) -> None:
        size = len(self.classes)
        if not size:
            raise InputError("a scene needs at least one class")
        limits.refuse_past(limits.CLASSES, size, "classes")
        limits.refuse_past(limits.CLASSES, len(self.further_actions), "further actions")
        for names, many in (self.names, "classes"), (self.actions, "actions"):
            if len(set(names)) < len(names):
                raise InputError(f"two {many} are named “{max(names, key=names.count)}”")
            if not all(map(str.strip, names)):
                raise InputError(f"all {many} need a name")
        if self.points.labels.max(initial=0) >= size:
            raise InputError(f"the points' labels must lie between 0 and {size - 1}")
        if self.positive is not None and self.positive >= size:
            raise InputError(f"positive must lie between 0 and {size - 1}")

    def _settle_dimensions(self) -> None:
        """Lay out one feature as a line, and give the truths as many dimensions as the scene."""
        names = {each.truth.dimensions: each.name for each in self.classes if each.truth}
        if max(names, default=0) > 2:
            raise InputError(f"the truth of “{names[max(names)]}” must have 1 or 2 dimensions")
        if len(names) > 1:
            raise InputError(
                f"the truth of “{names[1]}” has 1 dimension and that of “{names[2]}” has 2; "
                "all the classes need the same features"
            )
        points = self.points
        if 1 in names and not len(points) and points.features == Points.features:
            points = ONE_FEATURE
        if len(points.features) == 1:
            force_setattr(self, "points", with_spread(points))
            force_setattr(self, "layout", "line")
            force_setattr(self, "view", replace(self.view, equal_axes=False))
        if 1 in names and self.dimensions == 2:
            raise InputError(
                f"the truth of “{names[1]}” has 1 dimension, but the scene has 2 features"
            )
        if 2 in names and self.dimensions == 1:  # no model sees the second
            classes = (replace(c, truth=c.truth and first_marginal(c.truth)) for c in self.classes)
            force_setattr(self, "classes", tuple(classes))

    def _check_priors(self) -> None:
        if isinstance(self.priors, str):
            if self.priors not in ("counted", "equal"):
                raise InputError("priors must be “counted”, “equal” or a weight for each class")
            return
        if len(self.priors) != len(self.classes):
            raise InputError(
                f"{len(self.classes)} classes need as many priors, not {len(self.priors)}"
            )
        limits.check_magnitude(self.priors, "priors")
        if min(self.priors) < 0:
            raise InputError("priors cannot be negative")
        if max(self.priors) == 0:
            raise InputError("priors cannot all be 0")

    def _check_loss(self) -> None:
        size = len(self.classes)
        rows = size + len(self.further_actions)
        if len(self.loss) != rows or {size} != set(map(len, self.loss)):
            raise InputError(f"loss must be {rows} x {size}: a row for each action")
        if len(self.loss_rows[-1]) != size:
            raise InputError(f"reject must be one cost, or {size}: one for each true class")
        limits.check_magnitude(self.loss_rows, "losses")


def unused_name(wanted: str, taken: tuple[str, ...]) -> str:
    names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _with_colours_and_markers(classes: tuple[SceneClass, ...]) -> tuple[SceneClass, ...]:
    """The classes, each with a colour and a marker: its own, or else the least used one."""
    result = list(classes)
    for index, each in enumerate(classes):
        colours, markers = [c.colour for c in result], [c.marker for c in result]
        result[index] = replace(
            each,
            colour=each.colour or min(COLOURS, key=colours.count),
            marker=each.marker or min(MARKERS, key=markers.count),
        )
    return tuple(result)

"""What a scene's view says of the line view and of regression."""

from typing import Annotated, Literal

from msgspec import Meta, field

from engine.core.errors import InputError
from engine.core.limits import MAGNITUDE
from engine.core.record import Coordinate, Record

Along = Literal["x", "y", "fisher", "drawn"]
Kind = Literal["projection", "slice"]
# "conditional" is each density scaled to unit area along the line. "labels" is the points at 0
# and 1, with their average in a sliding window and a logistic curve. "ratio" is the likelihood
# ratio of two classes, and "log_ratio" the same on a log scale.
Curve = Literal[
    "density",
    "conditional",
    "joint",
    "posterior",
    "discriminant",
    "risk",
    "ratio",
    "log_ratio",
    "labels",
]
Shading = Literal["none", "errors", "outcomes"]

MOST_CURVES = 3


class RegressionView(Record, frozen=True):
    predict: Literal["x", "y"] = "y"  # from the probe's other coordinate
    of: Literal["all"] | Annotated[int, Meta(ge=0)] = "all"  # a class, or all by their priors
    mode: bool = True
    mean: bool = True
    band: bool = True


class LineView(Record, frozen=True):
    """The line always passes through the probe. A place on it is x · (its unit direction)."""

    along: Along = "x"
    angle: Coordinate = 45.0  # of a drawn line, in degrees from the first axis
    kind: Kind = "projection"
    curves: tuple[Curve, ...] = ("joint",)  # stacked from the top, over one axis
    shading: Shading = "errors"
    threshold: Coordinate | None = None  # a projection's own; None takes the least risk
    evidence: bool = False  # p(x), over prior x density
    rug: bool = False
    histogram: bool = False
    moments: bool = False  # each class's mean and variance, and d'
    probe: bool = False  # Bayes' rule worked at the probe's place
    window_centre: Coordinate | None = None  # None: the middle of the points
    window_width: Annotated[float, Meta(gt=0, le=MAGNITUDE)] | None = None
    regression: RegressionView = field(default_factory=RegressionView)

    def __post_init__(self) -> None:
        if not 1 <= len(set(self.curves)) == len(self.curves) <= MOST_CURVES:
            raise InputError(f"the line view stacks from 1 to {MOST_CURVES} different curves")
        if self.window_width is not None and self.window_width <= 0:
            raise InputError("the window's width must be above 0")

    @property
    def direction(self) -> tuple[Along, float]:
        return self.along, self.angle

"""What a scene's view says of Bayesian learning."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from engine.core.record import Coordinate, Record

LEAST_SD, MOST_SD, MOST_CORRELATION, MOST_COUNT = 1e-30, 1e30, 0.99, 1e9

Whole = Annotated[int, Meta(ge=0, le=2**53)]
Deviation = Annotated[float, Meta(ge=LEAST_SD, le=MOST_SD)]
PseudoCount = Annotated[float, Meta(ge=0, le=MOST_COUNT)]

PRIOR_KEYS = "prior_mean", "prior_sd", "prior_correlation", "known_sd", "beta"


class LearningView(Record, frozen=True):
    """The lists have an entry for each feature of the table. None, or no entry, is automatic."""

    of: Literal["mean", "proportion"] = "mean"
    label: Whole = 0  # the class
    seen: Whole | None = None  # how many of the points have arrived; None is all
    along: Literal["both", "x", "y"] = "both"  # the axes of the mean
    prior_mean: tuple[Coordinate | None, ...] = ()
    prior_sd: tuple[Deviation | None, ...] = ()
    prior_correlation: Annotated[float, Meta(ge=-MOST_CORRELATION, le=MOST_CORRELATION)] = 0.0
    known_sd: tuple[Deviation | None, ...] = ()  # of the class's points about their mean
    feature: Whole | None = None  # whose value is counted in the class; None counts the class
    value: Whole = 0  # that feature's word or bin
    beta: tuple[PseudoCount, PseudoCount] | None = None  # None follows the smoothing

    def with_prior_of(self, other: "LearningView") -> "LearningView":
        return replace(self, **{key: getattr(other, key) for key in PRIOR_KEYS})

"""What a rule aims for. All but the first set a threshold on a two-class likelihood ratio."""

from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Meta

from engine.core.record import Coordinate, Record

# The curve on which a threshold is chosen. None takes the truth for the model that is the truth,
# else the validation points if there are any, else the training points, cross-validated.
# Never the test points.
TunedOn = Literal["training", "validation", "true"] | None


class Criterion(Record, frozen=True, tag_field="kind"):
    title: ClassVar[str]


class MinimumRisk(Criterion, frozen=True, tag="minimum-risk"):
    title: ClassVar[str] = "Minimum risk"


class Threshold(Criterion, frozen=True, tag="threshold"):
    title: ClassVar[str] = "Manual threshold"

    log_ratio: Coordinate = 0.0  # say "positive" above this ln p(x | positive) / p(x | negative)


class NeymanPearson(Criterion, frozen=True, tag="neyman-pearson"):
    title: ClassVar[str] = "Neyman–Pearson"

    false_alarms: Annotated[float, Meta(ge=0, le=1)] = 0.05
    on: TunedOn = None


class Minimax(Criterion, frozen=True, tag="minimax"):
    title: ClassVar[str] = "Minimax"

    on: TunedOn = None


AnyCriterion = MinimumRisk | Threshold | NeymanPearson | Minimax
CRITERIA: tuple[type[AnyCriterion], ...] = get_args(AnyCriterion)

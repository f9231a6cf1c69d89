"""What a scene's view says of the draws from the posterior."""

from typing import Annotated

from msgspec import Meta

from engine.core.record import Record

MOST_DRAWS = 50


class PredictiveView(Record, frozen=True):
    draws: Annotated[int, Meta(ge=0, le=MOST_DRAWS)] = 12
    seed: Annotated[int, Meta(ge=0)] = 0

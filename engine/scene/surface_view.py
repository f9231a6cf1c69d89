"""What a scene's view says of the surface."""

import math
from typing import Annotated, Literal

from msgspec import Meta

from engine.core.errors import InputError
from engine.core.record import Coordinate, Record

Height = Literal["density", "joint", "posterior", "risk"]

LEAST_TILT, MOST_TILT = 5.0, 90.0


class SurfaceView(Record, frozen=True):
    """Angles are in degrees. At a turn of 0 and a tilt of 90 the surface looks like the plane."""

    height: Height = "joint"  # a model without a density shows the posterior in place of one
    turn: Coordinate = 25.0  # the plane turns clockwise, as seen from above
    tilt: Annotated[float, Meta(ge=LEAST_TILT, le=MOST_TILT)] = 35.0  # of the eye, over the plane
    top: Annotated[float, Meta(gt=0)] | None = None  # of a density's axis; None fits the hills

    def __post_init__(self) -> None:
        if not LEAST_TILT <= self.tilt <= MOST_TILT:
            raise InputError(f"the tilt must be from {LEAST_TILT:g} to {MOST_TILT:g} degrees")
        if self.top is not None and not 0 < self.top < math.inf:
            raise InputError("the top of the height axis must be a number above 0")

"""What a scene's view says of the pictures of a fit's steps."""

from typing import Annotated

from msgspec import Meta

from engine.core.record import Coordinate, Record
from engine.scene.surface_view import LEAST_TILT, MOST_TILT

Place = Annotated[int, Meta(ge=0, le=2**53)]


class FittingView(Record, frozen=True):
    """A class, weight or unit that the fit lacks gives way to the default."""

    after_e_step: bool = False  # EM has taken the first half of the step after `pause_at`
    em_class: Place | None = None  # the one class whose responsibilities are shown
    weights: tuple[Place, Place] = (0, 1)  # the two over which the loss is drawn
    as_surface: bool = False
    turn: Coordinate = 25.0  # of that surface, in degrees
    tilt: Annotated[float, Meta(ge=LEAST_TILT, le=MOST_TILT)] = 50.0
    units: tuple[Place, Place] | None = None  # on the hidden space's axes; None projects them all

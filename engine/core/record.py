"""The base of every frozen value that a scene file holds."""

from typing import Annotated

from msgspec import Meta, Struct

from engine.core.limits import MAGNITUDE

Index = Annotated[int, Meta(ge=0, le=2**53)]
Coordinate = Annotated[float, Meta(ge=-MAGNITUDE, le=MAGNITUDE)]


class Record(Struct, frozen=True, forbid_unknown_fields=True, repr_omit_defaults=True):
    """Compared by value. An unknown key in a file is refused by name."""

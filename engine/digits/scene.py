"""The state of the digits workspace."""

from typing import ClassVar

from msgspec import field

from engine.record import Record
from engine.saved import Saved


class DigitsView(Record, frozen=True):
    pass


class DigitsScene(Saved, frozen=True):
    kind: ClassVar[str] = "digits"

    view: DigitsView = field(default_factory=DigitsView)

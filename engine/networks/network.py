"""A network: one frozen value that holds everything its workspace shows."""

from typing import ClassVar

from msgspec import field

from engine.record import Record
from engine.saved import Saved


class NetworkView(Record, frozen=True):
    pass


class Network(Saved, frozen=True):
    kind: ClassVar[str] = "network"

    view: NetworkView = field(default_factory=NetworkView)

"""What a scene's view says of the picture of 1,000 people."""

from typing import Literal

from engine.core.record import Record

Grouping = Literal["decision", "class"]


class PeopleView(Record, frozen=True):
    on: Literal["true", "test", "validation", "training"] = "true"  # or the first there is of these
    group_by: Grouping = "decision"

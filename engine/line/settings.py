"""What a scene's view says of the line view and of regression."""

from engine.record import Record


class LineView(Record, frozen=True):
    pass

"""The settings of the views that show what a model is made of."""

from engine.core.record import Index, Record


class AnatomyView(Record, frozen=True):
    pair: tuple[Index, Index] = (0, 1)  # whose w and x0 are shown; w points toward the first

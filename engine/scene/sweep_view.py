"""What a scene's view says of the sweep."""

from engine.core.record import Record


class SweepView(Record, frozen=True):
    vary: str = ""  # a model setting, "points", "features" or "prior"; else the first that applies
    test: bool = False  # the curve of the test points
    bands: bool = True
    excess: bool = True  # the split of the true error above the Bayes error
    models: bool = True  # the row of models over the plot

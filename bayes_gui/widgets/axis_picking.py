"""Which axis of a plot the pointer is on."""

from PySide6.QtCore import QPoint

from bayes_gui.widgets.plot import Axis, Plot


def axis_at(plot: Plot, point: QPoint) -> Axis | None:
    """The axis whose numbers or title lie at a point of the viewport."""
    axes = plot.x_axis, plot.y_axis
    return next((a for a in axes if a.isVisible() and a.geometry().contains(point)), None)

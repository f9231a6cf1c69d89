"""Drawing in a one-feature scene: points on the rug, and a true distribution by hand."""

import numpy as np

from engine.core.arrays import Floats, as_vector
from engine.core.errors import InputError
from engine.densities import Gaussian, Mixture
from engine.scene import edits
from engine.scene.scene import Scene
from engine.scene.truth_edits import set_truth

COMPONENTS = 20  # of a drawn truth
OVERLAP = 0.7  # a component's standard deviation, over the gap to the next: the sum has no ripple
GOLDEN = 0.618034  # steps of this size spread any number of points evenly


def with_point(scene: Scene, place: float, label: int) -> Scene:
    """The scene with one more point. Its second coordinate only keeps it apart from the others."""
    return edits.add_points(scene, np.array([[place, len(scene.points) * GOLDEN % 1]]), label)


def without_points(scene: Scene, low: float, high: float, label: int | None) -> Scene:
    """The scene without the points between two places: those of one class, or else of all."""
    places = scene.points.values[:, scene.axes[0]]
    is_hit = (low <= places) & (places <= high) & (label is None or scene.points.labels == label)
    return edits.remove_points(scene, np.flatnonzero(is_hit))


def with_drawn_truth(scene: Scene, label: int, stroke: Floats) -> Scene:
    """The scene with a truth in the shape of a stroke (n, 2) of places and heights.

    It is a row of Gaussians weighted by the heights, so it is smooth and has unit area.
    """
    places, heights = stroke[np.argsort(stroke[:, 0])].T
    means, gap = np.linspace(places[0], places[-1], COMPONENTS, retstep=True)
    weights = np.interp(means, places, heights).clip(0)
    if not gap > 0 or not weights.any():
        raise InputError("draw the curve from side to side, above the axis")
    variance = np.array([[(OVERLAP * gap) ** 2]])
    components = tuple(Gaussian.of(mean, variance) for mean in means[weights > 0, None])
    shares = as_vector(weights[weights > 0] / weights.sum())
    return set_truth(scene, label, Mixture(shares, components))

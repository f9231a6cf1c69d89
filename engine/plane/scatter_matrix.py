"""The training points on each pair of some features, and each class's histogram of each feature."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Integers
from engine.core.points import Points, Role
from engine.core.progress import Progress
from engine.plane.point_raster import dots
from engine.scene.bands import JITTER
from engine.scene.extent import valid_interval

MOST_MARKERS = 30_000  # in all the cells together; more points are drawn as an image of dots
MARGIN = 0.07  # of a feature's range, at each end of its axis
FEWEST_BINS, MOST_BINS = 6, 40


class FeatureAxis(NamedTuple):
    """One feature, with its values placed between 0 and 1."""

    name: str
    words: tuple[str, ...]  # of its bands, if it is categorical
    low: float
    high: float
    places: Floats  # (n,), NaN for a gap
    edges: Floats  # (bins + 1,) of the histograms, as places
    shares: Floats  # (classes, bins): of each class's points


class ScatterMatrix(NamedTuple):
    columns: range  # the features from left to right
    rows: range  # and from top to bottom
    axes: dict[int, FeatureAxis]
    labels: Integers
    images: dict[tuple[int, int], NDArray[np.int32]]  # by (x, y), if markers would be too many

    def pixels(self, x: int, y: int, width: float, height: float) -> tuple[Floats, Integers]:
        """The places (n, 2) in a cell of the points that have both features, and their labels."""
        across, up = self.axes[x].places, self.axes[y].places
        is_known = ~np.isnan(across + up)
        places = np.array([across[is_known] * width, (1 - up[is_known]) * height])
        return places.T, self.labels[is_known]


def has_markers(points: int, side: int) -> bool:
    """Whether a matrix with so many cells along a side has few enough points for markers."""
    return points * side * (side - 1) <= MOST_MARKERS


def scatter_matrix(
    points: Points,
    columns: range,
    rows: range,
    colours: tuple[str, ...],
    cell: tuple[int, int],
    progress: Progress,
) -> ScatterMatrix:
    """The cells of these features. `cell` is the size of one in pixels."""
    features = tuple({*columns, *rows})
    sample = points.select(Role.TRAINING, features, len(colours))[1]
    axes = {
        feature: _axis(points, feature, values, sample.labels, len(colours))
        for feature, values in zip(features, sample.values.T, strict=True)
    }
    matrix = ScatterMatrix(columns, rows, axes, sample.labels, {})
    if not has_markers(len(sample.labels), len(columns)):
        pairs = [(x, y) for y in rows for x in columns if x != y]
        for index, pair in enumerate(pairs):
            progress(index / len(pairs))
            matrix.images[pair] = dots(*matrix.pixels(*pair, *cell), colours, cell)
    return matrix


def _axis(
    points: Points, feature: int, values: Floats, labels: Integers, classes: int
) -> FeatureAxis:
    words, is_known = points.categories[feature], ~np.isnan(values)
    known, spread = values[is_known], values
    if words:
        low, high, edges = -0.5, len(words) - 0.5, np.arange(len(words) + 1) - 0.5
        spread = values + JITTER * (np.random.default_rng(feature).random(len(values)) - 0.5)
    else:
        edges = _bin_edges(known)
        margin = MARGIN * (edges[-1] - edges[0])
        low, high = valid_interval(edges[0] - margin, edges[-1] + margin)
    bins = len(edges) - 1
    found = (np.searchsorted(edges, known, "right") - 1).clip(0, bins - 1)
    counts = np.bincount(labels[is_known].astype(int) * bins + found, minlength=classes * bins)
    counts = counts.reshape(classes, bins)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    places, edges = ((each - low) / (high - low) for each in (spread, edges))
    return FeatureAxis(points.features[feature], words, low, high, places, edges, shares)


def _bin_edges(values: Floats) -> Floats:
    """About the root of the count of bins. A few whole numbers get a bin each."""
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    if low == high:
        return low + max(0.5, MARGIN * abs(low)) * np.array([-3, -1, 1, 3])
    if high - low < MOST_BINS / 2 and (values == values.round()).all():
        return low - 0.5 + np.arange(high - low + 2)
    return np.linspace(low, high, int(np.clip(np.sqrt(len(values)), FEWEST_BINS, MOST_BINS)) + 1)

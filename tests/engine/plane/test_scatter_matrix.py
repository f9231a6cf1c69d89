import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from engine import Points
from engine.core.progress import unwatched
from engine.plane.scatter_matrix import scatter_matrix

COLOURS = "#ff0000", "#0000ff"


def matrix_of(values, labels, roles, categories=()):
    points = Points(tuple("abc"), values, labels, roles, categories)
    return scatter_matrix(points, range(3), range(3), COLOURS, (40, 30), unwatched)


def test_histograms_bands_gaps_and_a_constant_on_the_training_points():
    random, labels = np.random.default_rng(0), np.arange(200) % 2
    values = np.column_stack([random.normal(labels), random.integers(0, 3, 200), [7.0] * 200])
    values[:10, 0] = np.nan
    matrix = matrix_of(values, labels, 2 * (np.arange(200) >= 150), ((), ("p", "q", "r")))
    numeric, words, constant = map(matrix.axes.get, range(3))
    known = values[10:150, 0]
    counts = np.histogram(known[1::2], numeric.shares.shape[1], (known.min(), known.max()))[0]
    assert_allclose(numeric.shares[1], counts / 70)
    assert_allclose(words.shares[0], np.bincount(values[:150:2, 1].astype(int)) / 75)
    assert_array_equal(np.floor(3 * words.places), values[:150, 1])
    assert_allclose(constant.places, 0.5)
    assert len(matrix.pixels(0, 1, 40, 30)[0]) == 140


def test_very_many_points_become_dots_in_the_right_corners():
    labels = np.arange(20_000) % 2
    values = np.random.default_rng(0).random((20_000, 3)) + np.outer(labels, [5, -5, 0])
    image = matrix_of(values, labels, 0 * labels).images[0, 1] & 0xFFFFFF
    assert (image[4, 5], image[-5, -6], image[4, -6]) == (0xFF0000, 0x0000FF, 0)

import numpy as np
import pytest
from fits import scene_of
from scenes import clouds
from scipy.stats import norm

from engine import Analysis
from engine.line.section import section_of


def section(bandwidth, *points):
    return section_of(Analysis(scene_of(f"parzen,bandwidth={bandwidth}", *points)))


@pytest.mark.parametrize("bandwidth", [1e-7, 1e-4, 2e-3])
def test_many_classes_of_narrow_kernels_are_sampled_at_a_bounded_number_of_places(bandwidth):
    found = section(bandwidth, *clouds(0, 32, 100))
    assert found.tabulation.log_likelihoods.size < 3_000_000
    assert (found.scores is None) == (bandwidth < 1e-3)


def test_narrow_kernels_that_are_few_keep_their_areas():
    """Each point has a twin of the other class two bandwidths away, and no other near it."""
    places = np.column_stack([np.arange(50) * 0.37, np.zeros(50)])
    found = section(1e-4, places, places + np.array([2e-4, 0]))
    assert found.scores.error == pytest.approx(norm.cdf(-1), abs=2e-3)

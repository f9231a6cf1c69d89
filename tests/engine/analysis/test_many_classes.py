"""Integrals over the most classes that a scene may have."""

import tracemalloc

import numpy as np
from fits import scene_of
from pytest import approx
from scipy.stats import norm

from engine import Analysis
from engine.analysis.integration import model_scores


def test_the_scores_of_32_mixtures_need_little_memory():
    random = np.random.default_rng(0)
    clouds = random.normal(size=(32, 100, 2)) + 8 * random.normal(size=(32, 1, 2))
    analysis = Analysis(scene_of("mixture", *clouds))
    tracemalloc.start()
    try:
        scores, peak = model_scores(analysis), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 300e6
    assert scores.error == approx(scores.floor.error, abs=1e-4)


def test_the_error_of_32_gaussians_in_a_row_is_still_precise():
    unit = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    analysis = Analysis(scene_of("gaussian", *(np.add(unit, (2 * k, 0)) for k in range(32))))
    assert model_scores(analysis).error == approx(2 * 31 / 32 * norm.cdf(-1), abs=1e-4)

"""In naive Bayes a gap skips its cell, and never its row."""

import numpy as np
import pytest
from scenes import clouds, drawn
from scipy import stats

from engine import Analysis, Points, scores_on

MARGINALS = "gaussian", "laplace", "histogram", "binary"


def with_gaps(marginal, gaps):
    scene = drawn(*clouds(1, 2, 30)).but(model=f"naive-bayes,marginal={marginal}")
    points = scene.points
    values = np.where(gaps, np.nan, points.values)
    return scene.but(points=Points(points.features, values, points.labels, points.roles))


def some_gaps():
    gaps = np.zeros((60, 2), bool)
    gaps[:20, 1] = gaps[25:40, 0] = True
    return gaps


@pytest.mark.parametrize(
    ("marginal", "law"), [("gaussian", stats.norm), ("laplace", stats.laplace)]
)
def test_each_feature_is_fitted_to_the_values_that_there_are(marginal, law):
    scene, at = with_gaps(marginal, some_gaps()), np.array([0.3, -0.4])
    expected = np.zeros(2)
    for label in 0, 1:
        for column, x in zip(scene.points.values[scene.points.labels == label].T, at, strict=True):
            expected[label] += law.logpdf(x, *law.fit(column[~np.isnan(column)]))
    np.testing.assert_allclose(Analysis(scene).log_likelihoods([at])[:, 0], expected)


@pytest.mark.parametrize("marginal", MARGINALS)
def test_gaps_in_one_feature_change_nothing_about_the_other(marginal):
    gaps = some_gaps() & [False, True]
    holed, whole = Analysis(with_gaps(marginal, gaps)), Analysis(with_gaps(marginal, False))
    at = [[x, np.nan] for x in np.linspace(-3, 3, 7)]
    np.testing.assert_allclose(holed.posterior(at), whole.posterior(at))
    assert scores_on(holed, "training").count == scores_on(holed, "cross_validated").count == 60
    assert not any("left out" in note for note in holed.notes)


@pytest.mark.parametrize("marginal", MARGINALS)
@pytest.mark.parametrize("rows", [30, 60])
def test_a_feature_that_a_class_or_everyone_lacks_is_calm(marginal, rows):
    gaps = (np.arange(60) < rows)[:, None] & [False, True]
    analysis = Analysis(with_gaps(marginal, gaps))
    assert np.isfinite(analysis.posterior([[0, 0], [1, 50]])).all()
    assert scores_on(analysis, "training").error < 0.4
    if rows == 60:
        np.testing.assert_allclose(*analysis.posterior([[1, 50], [1, np.nan]]))

"""The zero line and the margins, against scikit-learn's own scores."""

from itertools import combinations

import numpy as np
import pytest
from scenes import clouds, drawn
from sklearn.svm import SVC

from engine import Analysis
from engine.core.progress import unwatched
from engine.plane.own_lines import own_lines
from engine.plane.viewport import Viewport
from engine.scene.extent import fitted_bounds


def lines_of(scene):
    viewport = Viewport.showing(fitted_bounds(scene), 400, 300, True)
    return own_lines(Analysis(scene).fit, viewport, 4, unwatched)


def vertices(curves):
    return curves[np.isfinite(curves).all(axis=1)]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("classes", [2, 3])
def test_an_svm_s_lines_lie_where_a_pair_s_score_is_0_and_1(kernel, classes):
    scene = drawn(*clouds(0, classes, 30)).but(
        model=f"svm,kernel={kernel},gamma=0.3,standardise=false"
    )
    peer = SVC(kernel=kernel, gamma=0.3, decision_function_shape="ovo")
    peer.fit(np.array(scene.points.values), scene.points.labels)
    lines, pairs = lines_of(scene), len(list(combinations(range(classes), 2)))
    for curves, level in (lines.zero, 0), (lines.margins, 1):
        scores = peer.decision_function(vertices(curves)).reshape(-1, pairs)
        errors = abs(abs(scores) - level).min(axis=1)
        assert np.median(errors) < 0.02 and errors.max() < 0.2  # a corner is cut within its cell
    if classes == 2:
        assert set(peer.decision_function(vertices(lines.margins)).round()) == {-1, 1}
    assert set(lines.support) == set(peer.support_)


def test_priors_do_not_move_a_perceptron_s_line_and_other_models_have_none():
    scene = drawn(*clouds(0, 2, 30))
    assert lines_of(scene) is None and lines_of(scene.but(model="tree")) is None
    scene = scene.but(model="perceptron")
    lines, learnt = lines_of(scene), Analysis(scene).fit.parameters(1)
    np.testing.assert_allclose(vertices(lines.zero) @ learnt["weights"], -learnt["bias"], atol=1e-6)
    np.testing.assert_array_equal(lines_of(scene.but(priors=(9.0, 1.0))).zero, lines.zero)
    assert lines.is_zero and lines.support is None and not len(lines.margins)
    assert not lines_of(drawn(*clouds(0, 3, 30)).but(model="perceptron")).is_zero

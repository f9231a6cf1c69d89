"""Each stage runs again only when its own inputs change."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn

from engine import Analysis, Role
from engine.core.memo import Memo
from engine.models import gaussian
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_plane
from engine.plane.viewport import Viewport
from engine.scene import edits


@pytest.fixture
def analyse():
    memo = Memo()
    return lambda scene: Analysis(scene, memo=memo)


def test_priors_and_losses_keep_the_fit_and_the_curve(analyse):
    scene = drawn(*clouds(0, 2))
    first = analyse(scene)
    fit, curve, logs = first.fit, first.roc(), first.log_likelihoods_of(Role.TRAINING)
    second = analyse(replace(scene, priors=(1, 9), loss=((0, 3), (1, 0)), reject=0.2))
    assert second.fit is fit
    assert second.roc() is curve
    assert second.log_likelihoods_of(Role.TRAINING) is logs


def test_a_pan_keeps_the_scores(analyse):
    scene = drawn(*clouds(0))
    scores = analyse(scene).scores()
    assert analyse(scene.viewed(bounds=((5, 6), (5, 6)), probe=(1, 1))).scores() is scores


def test_moving_a_point_measures_only_its_own_class(analyse, monkeypatch):
    scene, measured, measure = drawn(*clouds(0)), [], gaussian.mean_and_scatter
    _ = analyse(scene).fit
    monkeypatch.setattr(gaussian, "mean_and_scatter", lambda x: measured.append(x) or measure(x))
    _ = analyse(edits.move_points(scene, np.array([450]), np.ones(2))).fit
    assert len(measured) == 1


def test_a_prior_drag_does_not_sample_the_model_again(analyse, monkeypatch):
    scene, viewport = drawn(*clouds(0)), Viewport(-4, 4, -3, 3, 200, 150)
    before = draw_plane(PlaneInputs.of(analyse(scene)), viewport, 4)
    monkeypatch.setattr(type(analyse(scene).fit), "on_grid", None)
    after = draw_plane(PlaneInputs.of(analyse(replace(scene, priors=(8, 1, 1)))), viewport, 4)
    assert (before.image != after.image).any()


@pytest.mark.parametrize("kind", ["gaussian", "knn", "mixture", "neural"])
@pytest.mark.parametrize("shift", [(13, 0), (-9, 21), (0, -3), (900, 0)])
def test_a_pan_samples_only_what_is_new_and_draws_the_same(analyse, monkeypatch, kind, shift):
    scene, viewport = (
        drawn(*clouds(0, count=40), model={"kind": kind}),
        Viewport(-4, 4, -3, 3, 400, 300),
    )
    panned = Viewport.showing(viewport.panned(shift), 400, 300, True)
    assert panned.anchored(4).covers(panned)
    afresh = draw_plane(PlaneInputs.of(Analysis(scene)), panned.anchored(4), 4)
    draw_plane(PlaneInputs.of(analyse(scene)), viewport.anchored(4), 4)
    if shift[0] < 400:
        monkeypatch.setattr(type(analyse(scene).fit), "on_grid", None)
    slid = draw_plane(PlaneInputs.of(analyse(scene)), panned.anchored(4), 4)
    assert np.abs(slid.image.view(np.uint8) - afresh.image.view(np.uint8).astype(int)).max() <= 1
    np.testing.assert_allclose(slid.boundary, afresh.boundary, atol=0.05)

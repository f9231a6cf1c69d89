"""The plug-in rule beside the predictive, and the boundaries drawn from the posterior."""

import numpy as np
import pytest
from fits import scene_of
from pytest import approx
from scenes import clouds

from engine import Analysis, InputError, mean_doubt, plug_in_of, posterior_draws
from engine.files.opening import open_file
from engine.models.text import parse_model
from engine.plane.predictive import drawn_boundaries, panes
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport
from engine.scene.datasets import DATASETS
from engine.scene.edits import move_points
from engine.scene.feature_set import set_features

FEW = clouds(3, 2, 8)
VIEWPORT = Viewport(-5, 5, -4, 4, 400, 320)
KINDS = "gaussian", "logistic"


def test_the_setting_is_under_more_and_brings_the_view(drive):
    driver = drive(scene_of("gaussian", *FEW))
    space = driver.space
    setting = next(each for each in space.model.settings if each.name == "estimate")
    assert not setting.isVisible()
    driver.click(space.model.more)
    assert setting.isVisible()
    driver.document.edit("Change model", setting.changed, "bayes")
    space.stage_step(["predictive"])
    driver.settle()
    panel, before = space.predictive, space.predictive.shown
    assert [pane.name for pane in before.panes] == ["ML", "Predictive"]
    assert before.panes[0].doubt < before.panes[1].doubt
    assert len(before.draws) == 12
    assert panel in space.plane.shown_overlays
    driver.click(panel.again)
    driver.settle()
    assert not np.array_equal(panel.shown.draws[0], before.draws[0], equal_nan=True)
    driver.click(panel.count.buttons[0])
    driver.settle()
    assert not panel.legend_entries()


@pytest.mark.parametrize("kind", KINDS)
def test_each_line_is_a_draws_own_boundary_and_a_small_move_barely_changes_it(kind):
    scene = scene_of(f"{kind},estimate=bayes", *FEW)
    analysis = Analysis(scene)
    nudged = Analysis(move_points(scene, np.array([0]), np.full(2, 1e-3)))
    lines = drawn_boundaries(analysis, VIEWPORT, True)
    for line, draw, moved in zip(lines, *map(posterior_draws, (analysis, nudged)), strict=True):
        line = line[~np.isnan(line[:, 0])]
        assert draw.posterior(line) == approx(0.5, abs=0.05)
        assert moved.posterior(FEW[0]) == approx(draw.posterior(FEW[0]), abs=0.02)
    assert mean_doubt(plug_in_of(analysis)) == mean_doubt(Analysis(scene_of(kind, *FEW)))
    with pytest.raises(InputError, match="estimate=bayes"):
        plug_in_of(plug_in_of(analysis))


@pytest.mark.parametrize("kind", KINDS)
def test_draws_differ_with_categories_more_features_and_a_hidden_one(kind):
    scene = open_file(DATASETS["Penguins"]).scene.but(model=parse_model(f"{kind},estimate=bayes"))
    viewport = Viewport(30, 60, 12, 22, 200, 160)
    for each in set_features(scene, range(scene.measured)), scene.but(unobserved=(False, True)):
        first, second, *_ = drawn_boundaries(Analysis(each), viewport, False)
        assert not np.array_equal(first, second, equal_nan=True)
        assert all(pane.picture for pane in panes(Analysis(each), viewport, 4, PictureColours()))

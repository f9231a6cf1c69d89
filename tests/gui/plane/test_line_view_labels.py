"""The line view's numbers equal the other cards', or it says whose they are."""

from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace
from panels import working
from scenes import clouds, drawn

from bayes_gui.plane.line.text import set_text
from engine import READY, Analysis, with_line
from engine.core.points import Points
from engine.core.wording import percent
from engine.line.frame import draw_line

BOUNDS = (-5, 5), (-5, 5)


@pytest.mark.parametrize("model", ["gaussian", "knn,k=1"])
def test_a_projections_error_never_shows_without_its_label(drive, model):
    driver = drive(READY["Fish"]().but(model=model))
    driver.open_drawer("Curves")
    sketch = driver.space.line.plot.sketch
    for width in range(200, 900, 50):
        assert set_text(sketch, width)[0].left.startswith("Using lightness only")
    caption, _, score = set_text(sketch, 900)[0]
    assert "another model" in caption
    assert "%" in score


def test_a_slice_works_out_the_probes_own_numbers(drive):
    driver = drive(with_line(READY["Fish"](), kind="slice", probe=True))
    driver.open_drawer("Curves")
    space = driver.space
    for name, likelihood, prior, joint, _ in working(space.probe).cells[1:]:
        product = f"{name.text} {likelihood.text} × {prior.text} = {joint.text}"
        assert product in space.line.plot.sketch.details[0]


@pytest.mark.parametrize(("priors", "label"), [("counted", ""), ([1, 3], " at these priors")])
def test_with_one_feature_the_error_is_that_of_the_scores(priors, label):
    first, second = clouds(4, 2, 60, 0.6)
    analysis = Analysis(
        drawn(first, second[:25], layout="line", priors=priors, model={"kind": "logistic"})
    )
    score = draw_line(analysis, BOUNDS, fine=True).sketch.score
    assert score.endswith(f"training error {percent(analysis.scores().error)}{label}")


@pytest.mark.parametrize("along", ["x", "fisher"])
def test_rows_with_a_gap_leave_every_number_finite(drive, along):
    scene = drawn(*clouds(0, 2, 12), model={"kind": "naive-bayes"})
    values = scene.points.values.copy()
    values[[0, 13], [0, 1]] = np.nan
    points = Points(scene.points.features, values, scene.points.labels, scene.points.roles)
    shown = {"rug": True, "histogram": True, "moments": True, "probe": True}
    scene = with_line(
        replace(scene, points=points), along=along, curves=("joint", "labels"), **shown
    )
    driver = drive(scene.viewed(roc_tab="calibration"))
    driver.open_drawer("Curves")
    sketch = driver.space.line.plot.sketch
    assert "nan" not in " ".join([sketch.score, *sketch.details])
    for hidden in (False, False), (True, False):
        driver.document.edit("Hide", replace, unobserved=hidden)
        driver.open_drawer("Regression")
        driver.command("Model", "Parameters")
        texts = [row[0].text for row in driver.space.card.table.cells]
        facts = dict(pairwise(texts))
        assert np.isfinite(float(facts["log-likelihood"].partition(",")[0]))
        assert "nan" not in " ".join(texts)


def test_a_figure_keeps_the_errors_label_and_drops_the_rest_of_the_caption(drive):
    sketch = draw_line(drive(READY["Fish"]()).document.analysis(), BOUNDS, fine=True).sketch
    caption, _, score = set_text(sketch, 2000, is_brief=True)[0]
    assert (caption, score) == ("Using lightness only", sketch.score)

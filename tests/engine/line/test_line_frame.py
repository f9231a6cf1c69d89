"""What the line view draws and says."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn, fish, written
from scipy import stats
from sklearn.linear_model import LogisticRegression

from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.points import make_sample
from engine.line.axis import with_line
from engine.line.frame import draw_line
from engine.line.shapes import HEIGHT
from engine.line.sliding_window import BinaryLabels
from engine.models import MODELS
from engine.scene import edits
from engine.scene.extent import fitted_bounds
from engine.scene.line_view import LineView

WIDE = ((-6.0, 8.0), (-4.0, 4.0))


def sketch(scene, bounds=WIDE, fine=True, **settings):
    return draw_line(Analysis(with_line(scene, **settings)), bounds, fine=fine).sketch


def in_units(found, pane, vertices):
    (left, right), (low, high) = found.span, pane.range
    return vertices * (right - left, high - low) + (left, low)


def area(found, shape):
    x, y = in_units(found, found.panes[0], shape.vertices).T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def test_a_few_vertices_stay_within_a_pixel_of_the_curve():
    found = sketch(fish(priors=[2, 1]), fine=True)
    pane, xs = found.panes[0], np.linspace(-6, 8, 2000)
    for stroke, prior, mean in zip(pane.strokes, (2 / 3, 1 / 3), (0, 2), strict=True):
        stray = np.interp(xs, *in_units(found, pane, stroke.vertices).T) - prior * stats.norm.pdf(
            xs, mean
        )
        assert abs(stray).max() < pane.range[1] / HEIGHT
        assert len(stroke.vertices) < 200


def test_the_shaded_areas_are_the_printed_numbers():
    found = sketch(fish(priors=[2, 1]), threshold=1.0)
    *errors, wedge = found.panes[0].areas
    assert found.score == "boundary at 1.000 · error 15.9% = Bayes 14.5% + excess 1.4%"
    assert sum(area(found, each) for each in errors) == pytest.approx(0.1587, abs=2e-3)
    assert area(found, wedge) == pytest.approx(0.0137, abs=6e-4)


def test_only_the_truth_has_a_bayes_error():
    score = sketch(drawn(*clouds(0, 2)), threshold=0.5).score
    assert "Bayes" not in score
    assert score.endswith("if the fit is right")


def test_four_areas_are_labelled_on_their_own_sides():
    found = sketch(fish(), shading="outcomes", threshold=1.644854)
    is_right = {tag.text: tag.at[0] > found.edges[0] for tag in found.panes[0].tags if tag.is_area}
    assert is_right == {
        "hits 0.639": True,
        "misses 0.361": False,
        "false alarms 0.050": True,
        "correct rejections 0.950": False,
    }


def test_classes_are_named_at_their_peaks_and_errors_inside_their_areas():
    found = sketch(fish(priors=[2, 1]))
    pane = found.panes[0]
    at = {tag.text: in_units(found, pane, np.array(tag.at)) for tag in pane.tags}
    assert list(at) == ["A", "B", "A called B", "B called A"]
    assert (at["A"][0], at["B"][0]) == pytest.approx((0, 2), abs=0.05)
    (x, y), (u, v) = at["A called B"], at["B called A"]
    assert u < 1.3466 < x
    assert 0 < y < 2 / 3 * stats.norm.pdf(x)
    assert 0 < v < 1 / 3 * stats.norm.pdf(u, 2)


@pytest.mark.parametrize(
    ("scene", "thresholds"),
    [
        (fish(priors=[2, 1]), [2]),
        (fish(priors=[2, 1], loss=[[0, 5], [1, 0]]), [0.4]),
        (fish(priors=[1, 1], reject=0.2), [0.25, 4]),
        (with_line(fish(), threshold=1.5), [np.e]),
        (with_line(edits.set_threshold(fish(), -1), kind="slice"), [1 / np.e]),
    ],
)
def test_the_likelihood_ratio_meets_its_threshold_at_the_boundary(scene, thresholds):
    found = sketch(scene, curves=("ratio", "log_ratio"))
    for pane, plain in zip(found.panes, (lambda y: y, lambda y: 10**y), strict=True):
        low, high = pane.range
        levels = low + (high - low) * np.array(pane.levels)
        assert plain(levels) == pytest.approx(thresholds, rel=1e-4)
        curve = pane.strokes[-1].vertices
        assert np.interp(found.edges, *curve.T) == pytest.approx(pane.levels, abs=1e-3)
        x, y = in_units(found, pane, curve[abs(curve[:, 1] - 0.5) < 0.5]).T
        assert plain(y) == pytest.approx(stats.norm.pdf(x, 2) / stats.norm.pdf(x))


def test_three_classes_have_no_likelihood_ratio_and_the_caption_says_so():
    found = sketch(drawn(*clouds(0, 3)), curves=("ratio",))
    assert found.panes[0].curve == "posterior"
    assert found.caption.endswith("a likelihood ratio needs just two classes")


def test_densities_ignore_the_priors_and_discriminants_share_a_crossing():
    even, uneven = (sketch(fish(priors=p), curves=("density",)) for p in ([1, 1], [9, 1]))
    assert np.array_equal(even.panes[0].strokes[1].vertices, uneven.panes[0].strokes[1].vertices)
    found = sketch(fish(priors=[2, 1]), curves=("joint", "posterior", "discriminant"))
    for pane in found.panes:
        first, second = (np.interp(found.edges[0], *each.vertices.T) for each in pane.strokes)
        assert first == pytest.approx(second, abs=1 / HEIGHT)


def test_bayes_rule_is_worked_at_the_probe():
    found = sketch(fish(priors=[2, 1]).viewed(probe=(1.0, 3.0)), probe=True, moments=True)
    assert found.details == (
        "A: mean 0.000, variance 1 · B: mean 2.000, variance 1 · d′ = 2.000",
        "Using x₁ only, at 1.000: A 0.242 × 2/3 = 0.1613 · B 0.242 × 1/3 = 0.0807"
        " · ÷ their sum, 0.242, gives posteriors 0.667, 0.333",
    )


@pytest.mark.parametrize("kind", ["projection", "slice"])
def test_histograms_are_on_the_scale_of_the_curves(kind):
    scene = drawn(*clouds(2, 2, 5000), priors=[3, 1]).viewed(probe=(0.0, 0.0))
    found = sketch(scene, histogram=True, shading="none", kind=kind)
    pane = found.panes[0]
    for bars, curve in zip(pane.areas, pane.strokes[-2:], strict=True):
        x, y = in_units(found, pane, curve.vertices).T
        assert area(found, bars) == pytest.approx(np.trapezoid(y, x), rel=0.05, abs=0.004)


def test_the_window_counts_labels_beside_the_logistic_fit():
    xs, ones = np.arange(6.0), np.array([0, 0, 1, 0, 1, 1])
    labels = BinaryLabels(make_sample(xs[::-1, None], ones[::-1], 2), 1)
    assert labels.average(np.array([0, 2, 4, 9]), 2) == pytest.approx(
        [0, 1 / 3, 2 / 3, np.nan], nan_ok=True
    )
    theirs = LogisticRegression(C=1e9).fit(xs[:, None], ones).predict_proba(xs[:, None])[:, 1]
    assert labels.logistic(xs) == pytest.approx(theirs, abs=0.01)
    scene = drawn(*(np.stack([xs, xs % 2], axis=1)[ones == k] for k in (0, 1)))
    found = sketch(scene, curves=("labels",), window_centre=4.0, window_width=2.0)
    assert found.details[0].startswith("In the window: 2 B of 3 points = 0.667")


def test_a_model_without_density_shows_its_posterior_and_says_so():
    found = sketch(drawn(*clouds(0), model={"kind": "logistic"}))
    assert [(pane.curve, pane.title) for pane in found.panes] == [("posterior", "posterior")]
    assert found.caption == "Using x₁ only; another model, refitted"
    assert "training error" in found.score


def test_one_class_has_no_rule_to_speak_of():
    found = sketch(drawn(*clouds(0, 1)))
    assert (found.caption, found.score, found.owners) == ("Using x₁ only", "", ())


def test_an_edit_that_changes_nothing_here_redraws_nothing():
    memo, scene = Memo(), drawn(*clouds(0))
    first = draw_line(Analysis(scene, memo=memo), WIDE, fine=True)
    assert draw_line(Analysis(scene.viewed(probe=(1.0, 1.0)), memo=memo), WIDE, fine=False) is first


def test_settings_are_read_from_a_file_and_checked():
    def read(**line):
        return written(classes=[{"name": "A"}], view={"line": line}).view.line

    assert read(curves=["risk"], along="fisher") == LineView(along="fisher", curves=("risk",))
    for bad in {"curves": []}, {"curves": ["risk", "risk"]}, {"window_width": 0}, {"along": "z"}:
        with pytest.raises(InputError):
            read(**bad)


def moved(points, scale, shift):
    return [np.array(each) * scale + shift for each in points]


AWKWARD = {
    "two clicks": [[(0, 0)], [(2, 0)]],
    "piles": [[(1, 1)] * 3, [(1, 1)] * 3],
    "one class": [[(0, 0), (1, 2), (2, 1)], np.empty((0, 2))],
    "tiny": moved(clouds(0, 3, 8), 1e-8, 0),
    "far": moved(clouds(0, 2, 8), 1, 1e9),
    "outlier": [[(0, 0), (1, 1)], [(2, 2), (1e90, 3)]],
}
EVERYTHING = {"rug": True, "histogram": True, "moments": True, "probe": True, "evidence": True}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("kind", [kind for kind in MODELS if kind != "truth"])
def test_awkward_scenes_draw_calmly(name, kind):
    scene = drawn(*AWKWARD[name], model={"kind": kind})
    bounds, memo = fitted_bounds(scene), Memo()
    scene = scene.viewed(probe=tuple(np.mean(bounds, axis=1).tolist()))
    no_chance = replace(scene, priors=(0.0, *[1.0] * (len(scene.classes) - 1)))
    for each, view, settings in (
        (scene, bounds, {"curves": ("joint", "risk", "labels"), "along": "fisher"}),
        (
            no_chance,
            ((1e6, 1e6 + 1), (1e6, 1e6 + 1)),
            {"curves": ("density", "discriminant", "log_ratio")},
        ),
        (
            edits.set_threshold(scene, 1),
            bounds,
            {"curves": ("conditional", "discriminant", "ratio"), "kind": "slice", "along": "drawn"},
        ),
    ):
        each = with_line(each, shading="outcomes", **EVERYTHING, **settings)
        found = draw_line(Analysis(each, memo=memo), view, fine=True).sketch
        assert "nan" not in " ".join([found.score, *found.details])
        for pane in found.panes:
            assert pane.range[0] < pane.range[1]
            assert all(np.isfinite(shape.vertices).all() for shape in pane.areas)
            assert all(np.isfinite(s.vertices).all() for s in pane.strokes if s.weight == 1)


@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1e8, 0), (1, 1e9)])
def test_units_and_origin_change_no_picture(scale, shift):
    plain, other = (
        sketch(scene, fitted_bounds(scene), along="fisher")
        for scene in (drawn(*clouds(4, 2)), drawn(*moved(clouds(4, 2), scale, shift)))
    )
    assert other.edges == pytest.approx(plain.edges, abs=1e-5)
    assert other.score.split(" · ")[1] == plain.score.split(" · ")[1]

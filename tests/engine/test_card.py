"""The model card: parameters, the boundary in closed form, and bounds on the error."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy import special, stats

from engine import Analysis
from engine.analysis.integration import bayes_floor
from engine.card import boundary_name, model_card
from engine.core.points import Points
from engine.models import Fit
from engine.scene.edits import set_threshold
from tests.fits import blobs, table_of
from tests.scenes import clouds, drawn, fish, known, normal

TALL_AND_ROUND = normal((0, 0), [[1, 1], [1, 8]]), normal((4, 0), 2 * np.eye(2))
NARROW_AND_WIDE = normal((3, 6), [[0.5, 0], [0, 2]]), normal((3, -2), 2 * np.eye(2))
CONCENTRIC = normal((0, 0)), normal((0, 0), 4 * np.eye(2))
UNEQUAL_WIDTHS = normal((0, 0)), normal((2, 0), np.diag([4, 1]))
CIGARS = [normal((0, 0), [[1, r], [r, 1]]) for r in (0.8, -0.8)]

BOUNDARIES = [
    (fish(), "line", "x₁ = 1"),
    (fish(priors=[9, 1]), "line", "x₁ = 2.099"),
    (fish(priors=[2, 1], loss=[[0, 5], [1, 0]]), "line", "x₁ = 0.5419"),
    (fish(priors=[2, 1], loss=[[1, 10], [4, 2]]), "line", "x₁ = 0.8562"),
    (fish(loss=[[1, 0], [0, 1]]), "line", "x₁ = 1"),
    (fish(reject=0.2), "line", "x₁ = 0.3069 or x₁ = 1.693"),
    (fish(reject=0.5), "line", "x₁ = 1"),
    (fish(loss=[[0, 1], [2, 3]]), "none", None),
    (fish(priors=[1, 0]), "none", None),
    (known(normal((0, 0)), normal((0, 0))), "none", None),
    (known(normal((0, 0)), normal((3, 4))), "line", "x₂ = −0.75 x₁ + 3.125"),
    (known(*NARROW_AND_WIDE), "parabola", "x₂ = 0.1875 x₁² − 1.125 x₁ + 3.514"),
    (known(*TALL_AND_ROUND), "hyperbola", "x₁² − 0.4444 x₁·x₂ − 0.5556 x₂² + 6.222 x₁ = 11.57"),
    (known(*CONCENTRIC), "circle", "x₁² + x₂² = 3.697"),
    (known(*CONCENTRIC, priors=[1, 9]), "none", None),
    (known(normal((0, 0)), normal((0, 0), np.diag([2, 4]))), "ellipse", "x₁² + 1.5 x₂² = 4.159"),
    (known(*CIGARS), "pair of lines", "x₁·x₂ = 0"),
    (known(*UNEQUAL_WIDTHS), "pair of lines", "x₁² + 1.333 x₁ = 3.182"),
    (known(*UNEQUAL_WIDTHS, priors=[1, 9]), "none", None),
]


def card(scene):
    return model_card(Analysis(scene))


def mapped(scene, matrix, shift):
    moved = (replace(c, truth=c.truth.transformed(matrix, shift)) for c in scene.classes)
    return replace(scene, classes=tuple(moved))


@pytest.mark.parametrize(("scene", "name", "equation"), BOUNDARIES)
def test_the_boundary_is_named_and_written_out(scene, name, equation):
    assert (card(scene).boundary, card(scene).equation) == (name, equation)


@pytest.mark.parametrize(("scene", "name"), [each[:2] for each in BOUNDARIES])
def test_the_name_survives_turning_and_any_unit_or_origin(scene, name):
    turn = np.array([[0.6, -0.8], [0.8, 0.6]])
    for unit, origin in (1, 0), (1e-40, 0), (1e40, 1e41), (0.3, 1e5), (7, -1e9):
        shift = np.array([origin, origin / 3])
        assert boundary_name(Analysis(mapped(scene, unit * turn, shift))) == name
        stretched = mapped(scene, np.diag([unit, 1e3]) @ turn, shift * [1, 0])
        assert boundary_name(Analysis(stretched)) == name.replace("circle", "ellipse")


def test_far_from_zero_the_equation_measures_from_the_data():
    scene = mapped(known(*CONCENTRIC), np.eye(2), np.array([1e9, -2000]))
    scene = replace(scene, points=Points(("year", "sea level")))
    assert card(scene).equation == "(year − 1000000000)² + (sea level + 2000)² = 3.697"


def test_a_shared_covariance_gives_a_line_and_other_cases_have_no_closed_form():
    assert card(drawn(*clouds(1, 2), model={"shared": True})).boundary == "line"
    for scene in drawn(*clouds(1, 3)), known(normal((0, 0)), {"kind": "ring", "centre": [0, 0]}):
        assert card(scene).boundary is card(scene).equation is card(scene).bounds is None


@pytest.mark.parametrize(
    ("truths", "chernoff", "beta", "bhattacharyya", "distance"),
    [
        (NARROW_AND_WIDE, 0.00818992, 0.497153, 0.00819100, 4.111572),
        (TALL_AND_ROUND, 0.102652, 0.410901, 0.107538, 1.536760),
        (CONCENTRIC, 0.395651, 0.388014, 0.4, np.log(1.25)),
        ((normal((0, 0)), normal((2, 0))), 0.303265, 0.5, 0.303265, 0.5),
    ],
)
def test_known_bounds(truths, chernoff, beta, bhattacharyya, distance):
    expected = chernoff, beta, bhattacharyya, distance
    assert card(known(*truths)).bounds == approx(expected, rel=5e-6)


@pytest.mark.parametrize("priors", [[9, 1], [1, 30], [1, 0]])
def test_the_bounds_are_in_order_under_any_priors(priors):
    analysis = Analysis(known(*TALL_AND_ROUND, priors=priors))
    bounds = model_card(analysis).bounds
    assert bayes_floor(analysis).error <= bounds.chernoff <= bounds.bhattacharyya
    assert bounds.chernoff <= analysis.priors.min()


def test_a_gaussian_shows_its_eigen_axes_and_entropy():
    rising = card(known(*CIGARS)).classes[0]
    assert rising.eigen_axes.deviations == approx([1.341641, 0.447214], abs=1e-6)
    assert rising.eigen_axes.directions * 2**0.5 == approx(np.array([[1, 1], [1, -1]]))
    assert rising.entropy == approx(2.327051)


def test_a_density_model_reports_the_likelihood_of_its_points_and_skips_an_empty_class():
    first, second = clouds(2, 2, count=40)
    result = card(drawn(first, [], second))
    fitted = [stats.multivariate_normal(c.mean(0), np.cov(c.T, ddof=0)) for c in (first, second)]
    expected = fitted[0].logpdf(first).sum() + fitted[1].logpdf(second).sum()
    assert (result.log_likelihood, result.likelihood_of) == (approx(expected), "points")
    assert [each.name for each in result.classes] == ["A", "C"]
    assert result.classes[1].parameters["mean"] == approx(second.mean(axis=0))
    assert result.parameter_count == 10
    assert card(fish()).log_likelihood is None


def test_a_model_of_the_posterior_reports_the_likelihood_of_its_labels():
    class Logistic(Fit):
        def log_likelihoods(self, points):  # ln(q / t), where q2 = expit(x) and t = (3/4, 1/4)
            return special.log_expit(np.outer([-1, 1], points[:, 0])) - np.log([[0.75], [0.25]])

    analysis = Analysis(
        drawn([[-1, 0], [0, 0], [2, 0]], [[3, 0]], priors=[1, 9]),
        learnt=Logistic(present=np.ones(2, bool)),
    )
    result = model_card(analysis)
    assert result.log_likelihood == approx(special.log_expit([1, 0, -2, 3]).sum())
    assert (result.likelihood_of, result.classes[0].entropy) == ("labels", None)


@pytest.mark.parametrize(
    ("settings", "dimensions", "monte_carlo"),
    [
        ("parzen", 1, False),
        ("parzen", 2, False),
        ("parzen", 3, True),
        ("parzen,bandwidth=0.001", 2, True),
        ("naive-bayes,marginal=histogram,smoothing=0", 3, False),
        ("naive-bayes,marginal=binary", 2, False),
        ("mixture", 2, False),
        ("mixture", 3, True),
    ],
)
def test_an_entropy_from_random_draws_is_marked(settings, dimensions, monte_carlo):
    analysis = table_of(settings, *blobs(0, dimensions, 2, count=60))
    shown, density = model_card(analysis).classes[0], analysis.learnt.densities[0]
    surprise = -density.log_density(density.sample(np.random.default_rng(1), 60_000)).mean()
    assert shown.monte_carlo == monte_carlo
    assert shown.entropy == approx(surprise, abs=0.06 if monte_carlo else 0.015)


@pytest.mark.parametrize(("log_ratio", "equation"), [(1, "x₁ = 1.5"), (-3000, "x₁ = −1499")])
def test_the_equation_follows_a_threshold_that_is_set_by_hand(log_ratio, equation):
    assert card(set_threshold(fish(priors=[9, 1]), log_ratio)).equation == equation


def test_a_line_that_rounding_has_all_but_lost_breaks_no_card():
    model = {"kind": "line"}
    card = model_card(Analysis(drawn([(1.2e14, 0)], [(1.2e14, 1)], model=model)))
    assert card.equation is None

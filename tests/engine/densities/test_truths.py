"""The densities that a class can have as its true distribution."""

import msgspec
import numpy as np
import pytest
from pytest import approx
from scenes import drawn, known, normal
from scipy import stats

from engine.core.errors import InputError
from engine.core.grid import nodes
from engine.densities import TRUTHS, Gaussian, Laplace, Mixture, Ring, UniformSum, truth_like
from engine.files.scene_file import decode_scene, encode_scene
from engine.scene import edits, truth_edits

SHEAR, SHIFT = np.array([[1.1, 0.5], [-0.3, 0.8]]), np.array([0.4, -0.7])
ORIGIN = (0.0, 0.0)
SHAPES = {kind: truth_like(kind, ORIGIN, np.eye(2)) for kind in TRUTHS} | {
    "three uniforms": UniformSum(ORIGIN, terms=3),
    "thirty uniforms": UniformSum(ORIGIN, terms=30),
    "thin ring": Ring(ORIGIN, width=0.04),
    "filled ring": Ring(ORIGIN, width=0.9),
}
POINTS = np.random.default_rng(0).normal(size=(50, 2))


@pytest.fixture(params=SHAPES)
def truth(request):
    return SHAPES[request.param].transformed(SHEAR, SHIFT)


def test_mixture_agrees_with_scipy_whatever_its_weights_sum_to():
    parts = Gaussian.framed(SHIFT, SHEAR), Gaussian.framed(-SHIFT, SHEAR.T), SHAPES["gaussian"]
    first, second, _ = (stats.multivariate_normal(p.mean, p.covariance).pdf(POINTS) for p in parts)
    expected = np.log(0.75 * first + 0.25 * second)
    assert Mixture((3, 1, 0), parts).log_density(POINTS) == approx(expected)


def test_laplace_agrees_with_scipy_in_any_dimension_and_drops_a_factor_to_marginalise():
    location, scales = [1, -2, 0.5], [0.5, 2, 3]
    points = np.random.default_rng(0).normal(size=(20, 3))
    factors, laplace = stats.laplace(location, scales).logpdf(points), Laplace.of(location, scales)
    assert laplace.log_density(points) == approx(factors.sum(axis=1))
    kept = laplace.marginal((2, 0)).log_density(points[:, [2, 0]])
    assert kept == approx(factors[:, [2, 0]].sum(axis=1))


@pytest.mark.parametrize("terms", [1, 2, 5, 12, 30])
def test_uniform_sum_agrees_with_scipy(terms):
    axis = stats.irwinhall(terms, loc=-np.sqrt(3 * terms), scale=np.sqrt(12 / terms))
    density = np.exp(UniformSum(ORIGIN, terms=terms).log_density(POINTS))
    assert density == approx(axis.pdf(POINTS).prod(axis=1), rel=1e-7)


def test_density_integrates_to_one(truth):
    xs = np.linspace(-11, 11, 601)
    assert np.exp(truth.log_density(nodes(xs, xs))).sum() * (22 / 600) ** 2 == approx(1, abs=2e-3)


@pytest.mark.parametrize("feature", [0, 1])
def test_marginal_is_the_integral_over_the_other_feature(truth, feature):
    values, others = np.array([-1.9, -0.6, 0.4, 0.9, 1.55]), np.linspace(-14, 14, 40_001)
    if isinstance(truth, UniformSum) and truth.terms == 1:  # sharp edges need a finer sum
        others = np.linspace(-4, 4, 200_001)
    points = nodes(others, values)[:, :: 1 if feature else -1]
    expected = np.trapezoid(np.exp(truth.log_density(points)).reshape(5, -1), others)
    marginal = truth.marginal((feature,))
    assert np.exp(marginal.log_density(values[:, None])) == approx(expected, abs=2e-5)


def test_turned_laplace_keeps_its_marginal_far_into_the_tail():
    a, b, x = 1.1, 0.5, np.array([0, 3, 40, 400])
    turned = Laplace(ORIGIN).transformed(SHEAR, np.zeros(2))
    expected = -x / a + np.log((a - b * np.exp(x / a - x / b)) / (2 * (a * a - b * b)))
    assert turned.marginal((0,)).log_density(x[:, None]) == approx(expected, abs=1e-3)


def test_samples_follow_the_density(truth):
    sample = truth.sample(np.random.default_rng(1), 20_000)
    xs = np.linspace(-12, 12, 801)
    for feature in 0, 1:
        heights = np.exp(truth.marginal((feature,)).log_density(xs[:, None]))
        cumulative = (heights.cumsum() - heights / 2) * 0.03
        fractions = np.interp(sample[:, feature], xs, cumulative)
        assert stats.kstest(fractions, "uniform").statistic < 0.015
    assert -truth.log_density(sample).mean() == approx(truth.entropy(), abs=0.04)


def test_a_larger_sample_extends_a_smaller_one(truth):
    small, large = (truth.sample(np.random.default_rng(3), size) for size in (7, 90))
    assert large[:7] == approx(small)


def test_an_affine_map_carries_the_density_with_it(truth):
    matrix = np.array([[0, -2.0], [3, 1]])
    before = truth.log_density(POINTS)
    after = truth.transformed(matrix, SHIFT).log_density(POINTS @ matrix.T + SHIFT)
    assert after == approx(before - np.log(6), rel=1e-6)


@pytest.mark.parametrize("kind", TRUTHS)
def test_a_new_truth_has_the_frame_it_was_given(kind):
    axes = np.array([[1.6, -0.3], [1.2, 0.4]]) @ np.diag([1, 2])
    origin, found = truth_like(kind, SHIFT, axes).frame()
    assert origin == approx(SHIFT)
    assert found @ found.T == approx(axes @ axes.T)


def test_handles_are_perpendicular_and_near_one_standard_deviation(truth):
    origin, axes = truth.frame()
    z = np.linalg.solve(axes, (truth.sample(np.random.default_rng(2), 5000) - origin).T)
    assert axes[:, 0] @ axes[:, 1] == approx(0, abs=1e-12)
    assert z.std(axis=1) == approx([1, 1], abs=0.35 if isinstance(truth, Ring) else 0.06)


@pytest.mark.parametrize("reach", [4, 1e3, 1e30])
def test_the_grid_agrees_with_the_plain_path(reach):
    needle = Gaussian.framed(SHIFT, 1e-25 * SHEAR)
    mixtures = SHAPES["mixture"], Mixture((1, 1), (SHAPES["gaussian"], needle))
    xs, ys = np.linspace(-reach, reach, 31), np.linspace(-reach, reach / 2, 17)
    for density in *mixtures, Laplace.of(SHIFT, [1, 2]), Laplace.framed(SHIFT, SHEAR):
        band = density.on_grid(xs, ys)(slice(3, 15))
        exact = density.log_density(nodes(xs, ys[3:15])).reshape(band.shape)
        assert band == approx(exact, rel=1e-9, abs=1e-3 if band.dtype == np.float32 else 1e-9)


def test_outlines_are_closed_contours(truth):
    if isinstance(truth, Mixture):
        truth = Mixture((1,), truth.components[:1])
    assert truth.outlines()
    for vertices, _ in truth.outlines():
        just_inside = vertices + 1e-9 * (truth.frame()[0] - vertices)
        assert vertices[0] == approx(vertices[-1])
        assert np.ptp(truth.log_density(just_inside)) < 0.02


@pytest.mark.parametrize(
    ("density", "nats"),
    [
        (Gaussian((0,), ((1,),)), 1.418939),
        (Gaussian((0,), ((0.01,),)), -0.883647),
        (Laplace.of([0], [0.5**0.5]), 1.346574),
        (UniformSum((0,)), 1.242453),
        (UniformSum(ORIGIN), 2 * 1.242453),
        (UniformSum(ORIGIN, terms=2), 1 + np.log(6)),
        (Gaussian(ORIGIN, ((1, 0.5), (0.5, 1))), 2.694036),
        (Gaussian(ORIGIN, ((1, 0.8), (0.8, 1))), 2.327051),
        (Gaussian(ORIGIN, ((1, 1), (1, 8))), 3.810832),
        (
            Mixture((1, 1), tuple(Gaussian.framed(s * 40 * SHIFT, np.eye(2)) for s in (0, 1))),
            2.837877 + np.log(2),
        ),
    ],
)
def test_entropy(density, nats):
    assert density.entropy() == approx(nats, abs=1e-5)


def test_a_truth_survives_saving(truth):
    from_file = known(msgspec.to_builtins(truth))
    assert decode_scene(encode_scene(from_file)).classes[0].truth == truth


def test_a_hand_written_truth_needs_few_keys():
    lumps = [{"mean": [x, 0], "covariance": [[1, 0], [0, 1]]} for x in (0, 3)]
    scene = known(
        {"kind": "ring", "centre": [0, 0]},
        {"kind": "mixture", "weights": [2, 1], "components": lumps},
    )
    assert scene.classes[0].truth == SHAPES["ring"]
    assert scene.classes[1].truth.parameters()["weights"] == approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ({"mean": [0, 0], "covariance": [[1, 0], [0, 1]]}, "kind"),
        ({"kind": "laplace", "centre": [0, 0], "axes": [[1, 2], [2, 4]]}, "parallel"),
        ({"kind": "laplace", "centre": [0, 0], "axes": [[1, 0], [0, 0]]}, "length"),
        ({"kind": "laplace", "centre": [0, 0], "axes": [[1, 0], [1]]}, "2 x 2"),
        ({"kind": "laplace", "centre": [0, float("nan")]}, "centre"),
        ({"kind": "laplace", "centre": [0, 0, 0]}, "2 dimensions"),
        ({"kind": "ring", "centre": [0, 0], "width": 0}, "width"),
        ({"kind": "uniform-sum", "centre": [0, 0], "terms": 0}, "terms"),
        ({"kind": "mixture", "weights": [], "components": []}, "at least one"),
        ({"kind": "mixture", "weights": [1, 1], "components": [normal((0, 0))]}, "for each"),
        ({"kind": "mixture", "weights": [-1], "components": [normal((0, 0))]}, "negative"),
    ],
)
def test_a_bad_truth_is_refused_with_its_cause(written, cause):
    with pytest.raises(InputError, match=cause):
        known(written)


def test_a_new_truth_lies_on_the_class_s_whole_rows():
    scene = drawn([[0, 0], [2, 1], [1, 5], [4, 9]])
    scene = edits.set_value(scene, 3, 0, np.nan)
    assert truth_edits.set_truth_kind(scene, 0, "gaussian").truths[0].mean == (1, 2)

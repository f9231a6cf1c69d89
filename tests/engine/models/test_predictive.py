"""`estimate=bayes`, against SciPy's Student t and against numerical integration."""

import numpy as np
import pytest
from fits import PROBES, blobs, scene_of, table_of
from pytest import approx
from scenes import clouds
from scipy import integrate, optimize, special, stats

from engine import Analysis
from engine.card import model_card
from engine.core.grid import nodes
from engine.line.axis import Axis
from engine.line.marginal import projected
from engine.models.expected_softmax import log_expected_softmax
from engine.models.logistic import monomials

FEW = [cloud[:size] for cloud, size in zip(clouds(5), (7, 5, 9), strict=True)]
SHAPES = "full", "diagonal", "spherical"


def scatter(points):
    return np.atleast_2d(np.cov(points.T, bias=True)) * len(points)


def predictive(settings, *points):
    return Analysis(scene_of(f"gaussian,estimate=bayes,{settings}".strip(","), *points))


@pytest.mark.parametrize("d", [1, 2, 5])
def test_with_no_prior_it_is_geissers_t_and_a_missing_feature_keeps_its_degrees_of_freedom(d):
    values, labels = blobs(1, d, classes=2, count=24)
    analysis, at = table_of("gaussian,estimate=bayes", values, labels), 3 * values
    gappy = np.where(np.arange(d) == 0, at, np.nan)
    for label in 0, 1:
        own = values[labels == label]
        n, mean = len(own), own.mean(axis=0)
        shape = scatter(own) * (n + 1) / (n * (n - d))
        expected = stats.multivariate_t(mean, shape, df=n - d).logpdf(at)
        assert analysis.log_likelihoods(at)[label] == approx(expected)
        first = stats.t(n - d, mean[0], np.sqrt(shape[0, 0])).logpdf(at[:, 0])
        assert analysis.log_likelihoods(gappy)[label] == approx(first)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_has_its_own_conjugate_form(shape, shared):
    found = predictive(f"covariance={shape},shared={shared}", *FEW).log_likelihoods(PROBES)
    for label, own in enumerate(FEW):
        group, mean = FEW if shared else [own], own.mean(axis=0)
        w, spare = sum(map(scatter, group)) * (1 + 1 / len(own)), sum(len(g) - 1 for g in group)
        if shape == "diagonal":
            expected = stats.t(spare, mean, np.sqrt(w.diagonal() / spare)).logpdf(PROBES).sum(1)
        else:
            dof, w = (spare - 1, w) if shape == "full" else (2 * spare, np.trace(w) * np.eye(2))
            expected = stats.multivariate_t(mean, w / dof, df=dof).logpdf(PROBES)
        assert found[label] == approx(expected)


def test_under_a_prior_it_is_the_integral_of_prior_times_likelihood():
    x, at = np.array([0.5, 4.5, 0.5, 4.5]), np.array([[-3.0], [1], [8]])
    settings = "gaussian,estimate=bayes,prior_strength=1,covariance_prior=3"
    analysis = table_of(settings, np.append(x, x)[:, None], np.repeat([0, 1], 4))
    mu, variance = np.meshgrid(np.linspace(-14, 16, 301), np.geomspace(0.2, 2e3, 200))
    weights = variance * stats.invgamma(5 / 2, scale=3 * 4 / 2).pdf(variance)
    weights *= stats.norm.pdf(mu, 0, np.sqrt(variance / 4))
    weights *= stats.norm.pdf(x[:, None, None], mu, np.sqrt(variance)).prod(axis=0)
    expected = (stats.norm.pdf(at[..., None], mu, np.sqrt(variance)) * weights).sum(axis=(1, 2))
    assert np.exp(analysis.log_likelihoods(at)[0]) == approx(expected / weights.sum(), rel=1e-5)
    assert analysis.learnt.parameters(0)["mean"] == approx([1.25])


@pytest.mark.parametrize(
    "few", [[(0, 1)], [(0, 1), (2, 0), (1, 3)], [(k, 2 * k) for k in range(6)]]
)
def test_too_few_points_or_flat_ones_get_the_weak_prior_and_a_remark(few):
    analysis, own = predictive("", FEW[0], few), np.array(few, float)
    everything, n = np.concatenate([FEW[0], own]), len(own)
    kappa, offset = n + 0.01, own.mean(axis=0) - everything.mean(axis=0)
    psi = (
        np.diag(everything.var(axis=0)) + scatter(own) + np.outer(offset, offset) * n / kappa / 100
    )
    mean, dof = everything.mean(axis=0) + offset * n / kappa, 4 + n - 2 + 1
    expected = stats.multivariate_t(mean, psi * (kappa + 1) / (kappa * dof), df=dof)
    assert analysis.log_likelihoods(PROBES)[1] == approx(expected.logpdf(PROBES))
    assert [note[:2] for note in analysis.notes if "weak prior" in note] == ["B:"]


@pytest.mark.parametrize("settings", [*(f"covariance={s}" for s in SHAPES), "shared=true"])
def test_draws_from_the_posterior_average_to_the_predictive(settings):
    fit, at = predictive(settings, *FEW[:2]).fit, FEW[1][:3] + 0.3
    drawn = [fit.drawn((k,)).log_likelihoods(at)[1] for k in range(1000)]
    assert np.exp(drawn).mean(axis=0) == approx(np.exp(fit.log_likelihoods(at)[1]), rel=0.09)
    whole, first = fit.drawn((3,)).marginal((1,)), fit.marginal((1,)).drawn((3,))
    assert first.densities == whole.densities


@pytest.mark.parametrize("shape", ["full", "diagonal"])
def test_outlines_nodes_and_projections_agree_with_samples(shape):
    density = predictive(f"covariance={shape}", *FEW).fit.densities[1]
    points = density.sample(np.random.default_rng(0), 40_000)
    heights = density.log_density(points)
    for (vertices, _), held in zip(density.outlines(), (0.393, 0.95), strict=True):
        level = density.log_density(vertices)
        assert level == approx(level[0])
        assert np.mean(heights > level[0]) == approx(held, abs=0.01)
    assert density.exact_entropy() == approx(-heights.mean(), abs=0.03)
    line, along = projected(density, Axis((0.6, 0.8))), points @ (0.6, 0.8)
    places = np.linspace(*np.quantile(along, [0.02, 0.7]), 200)
    assert integrate.trapezoid(np.exp(line.log_density(places)), places) == approx(0.68, abs=0.01)


@pytest.mark.parametrize("deviation", [1e-9, 0.3, 2, 7, 80, 1e5])
@pytest.mark.parametrize("z", [0, 0.4, 2, 9])
def test_the_mean_of_a_sigmoid_is_right_even_far_in_its_tail(deviation, z):
    mean = -z * max(deviation, 1)

    def integrand(f):  # P(f + logistic noise > 0), over whichever of the two is the narrower
        if deviation < 5:
            return special.expit(mean + deviation * f) * stats.norm.pdf(f)
        return special.ndtr((mean + f) / deviation) * stats.logistic.pdf(f)

    at = np.linspace(-90, 90, 2001)
    expected = integrate.trapezoid(integrand(at), at)
    found = log_expected_softmax(np.array([[mean, -mean]]), np.full((2, 1, 1), deviation**2))
    assert np.exp(found) == approx(
        np.array([[1 - expected, expected], [expected, 1 - expected]]), 2e-4, 0
    )


def laplace_by_hand(points, labels, degree, penalty):
    """The optimum by a general minimiser, and the inverse of a Hessian summed point by point."""
    classes = labels.max() + 1

    def terms(x):
        z = (x - points.mean(axis=0)) / points.std(axis=0)
        return monomials(np.vstack([z.T, np.ones(len(z))]), degree)

    phi = terms(points)
    free = np.eye(classes)[:, int(classes == 2) :]
    decay = np.tile(np.append(np.full(len(phi) - 1, penalty), 0), free.shape[1])

    def log_q(w):
        return special.log_softmax(free @ w.reshape(-1, len(phi)) @ phi, axis=0)

    def loss(w):
        return decay @ w**2 / 2 - log_q(w)[labels, range(len(labels))].sum()

    best = optimize.minimize(loss, np.zeros(len(decay)), tol=1e-9).x
    pairs = zip(np.exp(log_q(best)).T, phi.T, strict=True)
    parts = (
        np.kron(free.T @ (np.diag(q) - np.outer(q, q)) @ free, np.outer(f, f)) for q, f in pairs
    )
    return best, np.linalg.pinv(sum(parts) + np.diag(decay), 1e-10), free, terms


@pytest.mark.parametrize(
    ("classes", "degree", "penalty", "tolerance"),
    [(2, 1, 0.01, 5e-4), (2, 3, 0.5, 5e-4), (3, 1, 0.01, 4e-3), (3, 2, 0.1, 6e-3), (5, 2, 1, 0.02)],
)
def test_the_laplace_predictive_is_the_integral_over_the_weights(
    classes, degree, penalty, tolerance
):
    labels = np.arange(8 * classes) % classes
    points = np.random.default_rng(2).normal(size=(len(labels), 2))
    points += 1.5 * np.array([np.cos(2 * labels), np.sin(2 * labels)]).T
    best, covariance, free, terms = laplace_by_hand(points, labels, degree, penalty)
    lengths, axes = np.linalg.eigh(covariance)
    settings, at = f"logistic,estimate=bayes,degree={degree},penalty={penalty}", PROBES[:12]
    z = special.ndtri(stats.qmc.Sobol(len(best), seed=0).random(2**15))
    expected = []
    for phi in terms(at).T:  # the scores are linear in the weights, so few directions matter
        to_scores = np.kron(free, phi)
        turn, sizes, _ = np.linalg.svd(to_scores @ axes * np.sqrt(lengths.clip(0)), False)
        scores = to_scores @ best + z[:, : len(sizes)] * sizes @ turn.T
        expected.append(special.softmax(scores, axis=1).mean(axis=0))
    analysis = table_of(settings, points, labels)
    assert analysis.posterior(at) == approx(np.array(expected), abs=tolerance)
    drawn = [analysis.rule.posterior(analysis.fit.drawn((k,)).scores(at)) for k in range(600)]
    assert approx(np.array(expected), abs=0.06) == np.mean(drawn, axis=0).T


def test_for_two_classes_it_doubts_more_than_map_and_keeps_its_boundary():
    plain, bayes = (
        Analysis(scene_of(f"logistic,estimate={e}", *FEW[:2])) for e in ("map", "bayes")
    )
    assert (bayes.decide(PROBES) == plain.decide(PROBES)).all()
    assert (bayes.posterior(PROBES).max(axis=1) < plain.posterior(PROBES).max(axis=1)).all()
    assert "int" in model_card(bayes).formula


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", ["degree=1", "degree=3,penalty=0.1", "degree=2,penalty=10"])
def test_a_fine_grid_is_interpolated_closely(classes, settings):
    analysis = Analysis(scene_of(f"logistic,estimate=bayes,{settings}", *FEW[:classes]))
    xs, ys = np.linspace(-5, 5, 600), np.linspace(4, -4, 450)
    field = analysis.fit.on_grid(xs, ys)(slice(170, 260))[:, ::7, ::7].reshape(classes, -1)
    expected = analysis.posterior(nodes(xs[::7], ys[170:260:7]))
    np.testing.assert_allclose(analysis.rule.posterior(field.astype(float)).T, expected, atol=2e-3)

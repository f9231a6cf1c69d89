import numpy as np
import pytest
from fits import (
    PROBES,
    analysed,
    assert_grid_is_plain,
    assert_quadrics_are_plain,
    assert_units_do_not_matter,
    blobs,
    counted_posterior,
    fitted,
    ripley,
)
from scenes import clouds
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine import InputError, Role
from engine.models.logistic import LogisticModel


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("dimensions", "degree", "penalty"),
    [(1, 1, 0), (2, 1, 0.01), (2, 2, 0), (2, 6, 0.01), (4, 3, 5), (64, 1, 1)],
)
def test_agrees_with_scikit_learn(dimensions, degree, penalty, classes):
    values, labels = blobs(0, dimensions, classes, count=300)
    strength = 1 / penalty if penalty else 1e12
    peer = make_pipeline(
        StandardScaler(),
        PolynomialFeatures(degree, include_bias=False),
        LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-11),
    ).fit(values, labels)
    fit = fitted(LogisticModel(degree, penalty), values, labels)
    expected = peer.predict_proba(values)
    np.testing.assert_allclose(counted_posterior(fit, labels, values), expected, atol=1e-7)
    loss = -np.log(expected[np.arange(300), labels]).sum()
    assert fit.objective[-1] == pytest.approx(loss + penalty / 2 * (peer[-1].coef_ ** 2).sum())
    assert not fit.notes


@pytest.mark.parametrize(("method", "tolerance"), [("newton", 1e-6), ("gradient", 1e-3)])
def test_maximum_likelihood_weights_in_the_datas_units(method, tolerance):
    model = LogisticModel(penalty=0, method=method)
    fit = fitted(model, np.arange(6)[:, None], [0, 0, 1, 0, 1, 1])
    assert fit.parameters(1)["bias"] == pytest.approx(-3.035069, abs=tolerance)
    assert fit.parameters(1)["weights"] == pytest.approx([1.214028], abs=tolerance)
    assert fit.objective[-1] == pytest.approx(2.477987, abs=1e-6)
    assert fit.parameter_count == 2


def test_error_on_ripleys_data(corpus):
    assert ripley(corpus, LogisticModel(penalty=0)).scores(Role.TEST).error == pytest.approx(0.114)


@pytest.mark.parametrize(
    ("here", "there", "priors", "expected"),
    [
        ((8, 2), (2, 8), [0.1, 0.9], (0.307692, 0.692308)),
        ((5, 3, 2), (13, 6, 1), "equal", (0.217391, 0.260870, 0.521739)),
    ],
)
def test_new_priors_reweight_the_posterior_unless_told_not_to(here, there, priors, expected):
    points = [[(0, 0)] * a + [(1, 0)] * b for a, b in zip(here, there, strict=True)]
    for corrected, posterior in (True, expected), (False, np.divide(here, 10)):
        analysis = analysed(LogisticModel(penalty=0, corrected=corrected), *points, priors=priors)
        assert analysis.posterior([(0, 0)])[0] == pytest.approx(posterior, abs=1e-6)


@pytest.mark.parametrize("method", ["newton", "gradient"])
def test_a_paused_fit_is_the_beginning_of_the_whole_one(method):
    values, labels = blobs(1, 2)
    whole = fitted(LogisticModel(method=method), values, labels).objective
    assert whole[0] == pytest.approx(len(labels) * np.log(3))
    assert (np.diff(whole[:4]) < 0).all()
    assert (len(whole) > 20) == (method == "gradient")
    for step in range(4):
        paused = fitted(LogisticModel(method=method), values, labels, pause_at=step)
        assert paused.objective == whole[: step + 1]
        assert not paused.notes


def test_gradient_descent_says_when_it_stops_short():
    analysis = analysed(LogisticModel(4, method="gradient"), *clouds(2, count=30))
    assert analysis.notes == ("stopped after 500 steps, with the loss still falling",)


@pytest.mark.parametrize(
    "points",
    [
        [[(0, 0)], [(2, 0)]],
        [[(0, 0), (1, 1)], [(2, 2), (1e90, 3)]],
        [*clouds(3, 2, 30, spread=0.5), [(20, 20), (21, 19)]],  # only the last class is apart
    ],
)
def test_separable_classes_are_remarked_on_only_without_a_penalty(points):
    analysis = analysed(LogisticModel(penalty=0), *points)
    assert analysis.notes[0].startswith("separable classes")
    assert analysis.posterior(points[-1])[:, -1] == pytest.approx(1)
    penalised = analysed(LogisticModel(), *points)
    assert not penalised.notes
    assert (penalised.decide(points[-1]) == len(points) - 1).all()


def test_a_constant_or_a_repeated_feature_adds_nothing():
    values, labels = blobs(4, 1)
    padded = np.column_stack([values, np.full(len(values), 0.1), 3 * values])
    alone, together = (
        counted_posterior(fitted(LogisticModel(penalty=0), each, labels), labels, each)
        for each in (values, padded)
    )
    np.testing.assert_allclose(together, alone, atol=1e-8)


def test_too_many_terms_are_refused():
    with pytest.raises(InputError, match="weights with degree 6 is past the limit of 2,500"):
        fitted(LogisticModel(6), *blobs(5, 64))


@pytest.mark.parametrize("degree", [1, 2, 6, 10])
def test_fast_paths_agree_with_the_plain_one(degree):
    fit = analysed(LogisticModel(degree), [], *clouds(6, count=50)).fit
    for half_width, centre in (2, 0), (8, 0), (1000, 0), (1, 1e6), (1e99, 0):
        assert_grid_is_plain(fit, half_width, centre)
    if degree <= 2:
        assert_quadrics_are_plain(fit)
    else:
        assert fit.quadrics() is None


def test_quadratic_parameters_give_the_log_odds():
    analysis = analysed(LogisticModel(2), clouds(7)[0] * 3 + 1, clouds(7)[1][:50])
    square, slope, bias = analysis.fit.parameters(1).values()
    log_odds = ((PROBES @ square) * PROBES).sum(axis=1) + PROBES @ slope + bias
    np.testing.assert_allclose(analysis.posterior(PROBES)[:, 1], 1 / (1 + np.exp(-log_odds)))


@pytest.mark.parametrize("degree", [1, 6])
def test_units_do_not_matter(degree):
    assert_units_do_not_matter(LogisticModel(degree), clouds(8, count=60))


@pytest.mark.parametrize("classes", [2, 4])
def test_a_start_shortens_the_way_and_changes_no_weight(classes):
    values, labels = blobs(6, 2, classes)
    model = LogisticModel(degree=2)
    start = fitted(model, values, labels).start
    values[0] += 3
    cold, warm = fitted(model, values, labels), fitted(model, values, labels, start=start)
    np.testing.assert_allclose(warm.weights, cold.weights, atol=1e-7)
    assert len(warm.objective) < len(cold.objective)
    for unsuitable in ((),), start[1:], tuple((1e308, *row[1:]) for row in start[::-1]):
        found = fitted(model, values, labels, start=unsuitable).weights
        np.testing.assert_allclose(found, cold.weights, atol=1e-7)


@pytest.mark.parametrize("classes", [2, 10])
def test_a_step_on_many_points_is_newtons(classes):
    values, labels = blobs(4, 2, classes, count=20_000)
    first, second = (fitted(LogisticModel(), values, labels, pause_at=step) for step in (1, 2))
    inputs = np.column_stack([(values - values.mean(axis=0)) / values.std(axis=0), labels * 0 + 1])
    free = slice(1 if classes == 2 else 0, None)
    q = softmax(inputs @ first.weights.T, axis=1)
    ridge = np.tile([0.01, 0.01, 0], (classes, 1))[free].ravel()
    gradient = ((q - np.eye(classes)[labels]).T @ inputs)[free].ravel()
    spread = (q[:, :, None] * (np.eye(classes) - q[:, None]))[:, free, free]
    hessian = np.einsum("nij,na,nb->iajb", spread, inputs, inputs).reshape(len(ridge), -1)
    step = np.linalg.lstsq(hessian + np.diag(ridge), gradient + ridge * first.weights[free].ravel())
    np.testing.assert_allclose((first.weights - second.weights)[free].ravel(), step[0], atol=1e-6)

from importlib.resources import files

import numpy as np
import pytest
from fits import (
    PROBES,
    analysed,
    assert_grid_is_plain,
    assert_units_do_not_matter,
    blobs,
    checkerboard,
    counted_posterior,
    fitted,
)
from msgspec.structs import replace
from scenes import clouds
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from engine import Analysis
from engine.core.errors import Cancelled
from engine.files.scene_file import decode_scene
from engine.models.neural import NeuralModel, _Loss


def spirals(seed, count):
    random = np.random.default_rng(seed)
    turn = 3.5 * np.pi * np.sqrt(random.uniform(0.02, 1, (2, count)))
    arms = np.stack([turn * np.cos(turn), turn * np.sin(turn)], axis=-1) * [[[1]], [[-1]]]
    return list(arms + random.normal(0, 0.4, arms.shape))


def halves(name):
    if name == "digits":
        values, labels = load_digits(return_X_y=True)
        return values[::2], labels[::2], values[1::2], labels[1::2]
    values = np.stack(clouds(name, count=2200), axis=1).reshape(-1, 2)
    labels = np.arange(len(values)) % 3
    return values[:600], labels[:600], values[600:], labels[600:]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", [10, 11, 12, "digits"])
def test_errs_no_more_than_scikit_learn(name):
    values, labels, probes, answers = halves(name)
    peer = MLPClassifier((16,), "tanh", alpha=0.01, max_iter=300, random_state=0)
    named = counted_posterior(fitted(NeuralModel(), values, labels), labels, probes).argmax(axis=1)
    assert np.mean(named == answers) > peer.fit(values, labels).score(probes, answers) - 0.01


@pytest.mark.parametrize("seed", range(3))
def test_thirty_units_follow_two_spirals(seed):
    labels = np.repeat([0, 1], 200)
    fit = fitted(NeuralModel(30), np.vstack(spirals(seed, 200)), labels, seed=seed)
    assert np.mean(fit.log_likelihoods(np.vstack(spirals(9, 200))).argmax(axis=0) != labels) < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_it_goes_on_past_a_plateau(seed):
    values, labels = checkerboard(np.random.default_rng(seed), 2300)
    fit = fitted(NeuralModel(), values[:300], labels[:300], seed=seed)
    assert np.mean(fit.log_likelihoods(values[300:]).argmax(axis=0) != labels[300:]) < 0.14


def test_a_fit_past_a_plateau_can_be_watched_and_is_resumed_in_a_step_or_two():
    values, labels = checkerboard(np.random.default_rng(0), 200)
    whole = fitted(NeuralModel(), values, labels)
    last = len(whole.objective) - 1
    for step in *range(12), last // 2, last - 1, last + 5:
        paused = fitted(NeuralModel(), values, labels, pause_at=step)
        assert paused.objective == whole.objective[: step + 1]
    warm = fitted(NeuralModel(), values, labels, start=whole.start)
    np.testing.assert_allclose(warm.scores(values), whole.scores(values), atol=1e-6)
    assert len(warm.objective) <= 3 < 30 < last


@pytest.mark.parametrize("wild", [300, -9999, 1e30])
def test_one_wild_cell_costs_next_to_nothing(wild):
    values, labels = blobs(4, 2, count=2300)
    spoilt = values.copy()
    spoilt[0, 1] = wild
    fits = (fitted(NeuralModel(), each[:300], labels[:300]) for each in (values, spoilt))
    named = (counted_posterior(fit, labels[:300], values[300:]).argmax(axis=1) for fit in fits)
    clean, found = (np.mean(each != labels[300:]) for each in named)
    assert found < clean + 0.01


def test_it_does_not_learn_the_noise_in_many_features():
    values, labels = blobs(0, 8, classes=2, count=3500)
    peer = LogisticRegression().fit(values[:500], labels[:500]).score(values[500:], labels[500:])
    fit = fitted(NeuralModel(), values[:500], labels[:500])
    named = counted_posterior(fit, labels[:500], values[500:]).argmax(axis=1)
    assert np.mean(named == labels[500:]) > peer - 0.03


@pytest.mark.parametrize("seed", range(5))
def test_ten_units_follow_the_spirals_of_the_lesson(seed):
    lesson = files("resources") / "lessons" / "19-softmax-quadratic-neural.bayes"
    scene = decode_scene(lesson.read_bytes()).steps[4].scene
    scene = replace(scene, model=replace(scene.model, hidden=10), fit_seed=seed)
    assert Analysis(scene).scores().error < 0.1


def test_four_points_teach_it_exclusive_or():
    analysis = analysed(NeuralModel(), [(0, 0), (1, 1)], [(0, 1), (1, 0)])
    assert analysis.posterior([(0, 0), (1, 1), (0, 1), (1, 0)])[:, 1] == pytest.approx(
        [0, 0, 1, 1], abs=0.1
    )


def test_backpropagation_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    loss = _Loss(random.standard_normal((3, 20)), np.eye(3)[:, np.arange(20) % 3], 4, 0.7)
    weights = random.standard_normal(len(loss.penalties))
    expected = approx_fprime(weights, lambda at: loss.at(at).loss)
    np.testing.assert_allclose(loss.at(weights).gradient_and_step()[0], expected, atol=1e-4)


def test_the_seed_settles_the_fit():
    first, again, other = (fitted(NeuralModel(), *blobs(0, 2), seed=s) for s in (1, 1, 2))
    assert first.start == again.start != other.start


def test_a_paused_fit_is_the_beginning_of_the_whole_one():
    values, labels = blobs(1, 2)
    whole = fitted(NeuralModel(), values, labels).objective
    assert (np.diff(whole) < 0).all()
    for step in range(4):
        assert fitted(NeuralModel(), values, labels, pause_at=step).objective == whole[: step + 1]


def test_a_fit_can_be_cancelled():
    def give_way(fraction):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        fitted(NeuralModel(), *blobs(1, 2), progress=give_way)


@pytest.mark.parametrize("points", [clouds(2), clouds(3, count=10), spirals(4, 100)])
def test_resuming_on_the_same_points_gives_the_same_fit(points):
    cold = analysed(NeuralModel(), *points)
    warm = analysed(NeuralModel(), *points, start=cold.fit.start)
    np.testing.assert_allclose(warm.posterior(PROBES), cold.posterior(PROBES), atol=1e-6)
    assert len(warm.fit.objective) < len(cold.fit.objective)


def test_the_fit_follows_a_dragged_point_without_flicker():
    points, frames = clouds(1), []
    start, origin = analysed(NeuralModel(), *points).fit.start, points[0][0].copy()
    for along in np.linspace(1, -1, 88):
        points[0][0] = along * origin
        frames.append(analysed(NeuralModel(), *points, start=start).posterior(np.vstack(clouds(1))))
    # A jump would stay as large however finely the drag were sampled.
    fine, coarse = (np.abs(np.diff(frames[::stride], axis=0)).max() for stride in (1, 3))
    assert 0 < fine < min(0.6 * coarse, 0.03)


def test_a_start_keeps_its_meaning_when_the_standardisation_changes():
    values, labels = blobs(5, 2, count=400)
    start = fitted(NeuralModel(), values, labels).start
    rows = np.array(start[:-1])
    units = np.tanh(PROBES @ rows[:-1, :2].T + rows[:-1, 2])
    expected = softmax(units @ rows[:-1, 3:] + rows[-1, 3:], axis=1)
    right = values[:, 0] > 4
    held = fitted(NeuralModel(), values[right], labels[right], start=start, pause_at=0)
    np.testing.assert_allclose(counted_posterior(held, labels[right], PROBES), expected)


@pytest.mark.parametrize(
    "start",
    [
        [],
        [[]],
        [[1] * 6] * 5,
        [[1] * 6] * 16 + [[1]],
        [[1e308] * 6] * 17,
        [[0, 0, 0, 90, 0, 0]] * 17,
    ],
)
def test_an_unsuitable_start_is_ignored(start):
    cold = analysed(NeuralModel(), *clouds(6, count=30))
    assert analysed(NeuralModel(), *clouds(6, count=30), start=start).fit.start == cold.fit.start


def test_new_priors_reweight_the_posterior_unless_told_not_to():
    points = clouds(7)[0], clouds(7)[1][:50]
    learnt = analysed(NeuralModel(), *points).posterior(PROBES)
    shifted = softmax(np.log(learnt) + np.log([0.1 / 0.8, 0.9 / 0.2]), axis=1)
    for corrected, expected in (True, shifted), (False, learnt):
        analysis = analysed(NeuralModel(corrected=corrected), *points, priors=[1, 9])
        np.testing.assert_allclose(analysis.posterior(PROBES), expected)


@pytest.mark.parametrize("points", [[[], *clouds(8)], [arm / 3 for arm in spirals(8, 100)]])
def test_the_grid_agrees_with_the_plain_path(points):
    fit = analysed(NeuralModel(24), *points).fit
    for half_width, centre in (0.01, 0), (3, 0), (8, 0), (1, 1e6), (1e99, 0):
        assert_grid_is_plain(fit, half_width, centre, shape=(300, 200))


def test_units_do_not_matter():
    assert_units_do_not_matter(NeuralModel(), clouds(9))


@pytest.mark.parametrize("seed", [0, 4, 6])
def test_the_fit_of_a_few_points_does_not_lurch_as_one_crosses_the_boundary(seed):
    points, frames = clouds(seed, 2, 30), []
    start, origin = analysed(NeuralModel(), *points).fit.start, points[0][0].copy()
    for along in np.linspace(1, -1, 60):
        points[0][0] = along * origin
        analysis = analysed(NeuralModel(), *points, start=start)
        frames.append(analysis.posterior(np.vstack(clouds(seed, 2, 100))))
    assert 0 < np.abs(np.diff(frames, axis=0)).max() < 0.06


def test_many_points_are_fitted_as_well_from_the_curvature_of_some(monkeypatch):
    values, labels = blobs(2, 2, count=8000)
    found = fitted(NeuralModel(), values, labels).objective[-1]
    monkeypatch.setattr("engine.models.neural.CURVATURE_POINTS", 8000)
    assert found < 1.005 * fitted(NeuralModel(), values, labels).objective[-1]

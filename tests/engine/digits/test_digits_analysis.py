import json

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.covariance import ShrunkCovariance
from sklearn.metrics import confusion_matrix
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.points import shuffled_ranks
from engine.decision.rule import Rule
from engine.densities import Gaussian
from engine.digits import edits
from engine.digits.analysis import DigitsAnalysis, commonest_mistake, rows_in_cell
from engine.digits.completion import map_estimate
from engine.digits.data import average_digits
from engine.digits.families import FAMILIES
from engine.digits.scene import DigitsScene
from engine.files.scene_file import decode_scene, encode_scene
from engine.models import DensityFit
from engine.models.gaussian import GaussianModel
from engine.models.knn import KnnModel
from engine.scene.datasets import digits

IMAGES, LABELS = digits()
SHARES = np.bincount(LABELS) / len(LABELS)
MODELS = {name: family.model for name, family in FAMILIES.items()}
FOLDS = shuffled_ranks(LABELS, 0) % 5
MEMO = Memo()


def analysed(scene=None, **fields):
    return DigitsAnalysis(replace(scene or edits.opening_scene(), **fields), memo=MEMO)


def reference_gaussians(rows=slice(None)):
    """scikit-learn's estimate of the default model."""
    images, labels = IMAGES[rows], LABELS[rows]
    fits = [ShrunkCovariance(shrinkage=0.25).fit(images[labels == k]) for k in range(10)]
    return [(fit.location_, fit.covariance_) for fit in fits]


def log_densities(gaussians, points, keep=slice(None)):
    parts = ((mean[keep], covariance[keep][:, keep]) for mean, covariance in gaussians)
    return np.array([multivariate_normal(*part).logpdf(points[..., keep]) for part in parts])


@pytest.mark.parametrize(
    ("model", "accuracy"),
    [
        (GaussianModel(shared=True), 0.951),
        (GaussianModel(shrinkage=0.5), 0.989),
        (MODELS["binary"], 0.888),
        (KnnModel(k=3), 0.988),
    ],
)
def test_accuracies_are_those_known_from_scikit_learn(model, accuracy):
    scores = analysed(model=model).trial().evaluation.scores
    assert scores.right == pytest.approx(accuracy, abs=0.01)


def test_gaussian_naive_bayes_beats_scikit_learn_s_only_by_its_wider_floor():
    theirs, floored = np.empty((2, len(LABELS)), int)
    for fold in range(5):
        images, held = IMAGES[fold != FOLDS], fold == FOLDS
        peer = GaussianNB().fit(images, LABELS[~held])
        theirs[held] = peer.predict(IMAGES[held])
        overall = images.var(axis=0)
        overall[overall == 0] = overall[overall > 0].mean()
        peer.var_ = np.maximum(peer.var_, 0.05**2 * overall)
        floored[held] = peer.predict(IMAGES[held])
    assert np.mean(theirs == LABELS) == pytest.approx(0.851, abs=0.015)
    ours = analysed(model=MODELS["naive"]).trial().evaluation.actions
    assert np.mean(ours == floored) > 0.998


@pytest.mark.parametrize("seed", range(3))
def test_the_default_model_reaches_98_percent(seed):
    assert DigitsAnalysis(DigitsScene(seed=seed)).trial().evaluation.scores.right >= 0.98


def test_parameter_counts():
    counts = {name: analysed().trial(model).parameter_count for name, model in MODELS.items()}
    triangle = 64 * 65 // 2
    assert counts == {
        "gaussian": 10 * (64 + triangle),
        "shared": 640 + triangle,
        "naive": 1280,
        "binary": 640,
        "knn": None,
        "softmax": 9 * 65,
    }


def test_the_confusion_matrix_and_its_cells_match_an_independent_cross_validation():
    said = np.empty(len(LABELS), int)
    for fold in range(5):
        logs = log_densities(reference_gaussians(fold != FOLDS), IMAGES[fold == FOLDS])
        said[fold == FOLDS] = (logs + np.log(SHARES)[:, None]).argmax(axis=0)
    evaluation, expected = analysed().trial().evaluation, confusion_matrix(LABELS, said).T
    assert np.array_equal(evaluation.confusion, expected)
    action, label = commonest_mistake(evaluation)
    assert action != label
    assert expected[action, label] == (expected - np.diag(expected.diagonal())).max()
    rows = np.flatnonzero((said == action) & (label == LABELS))
    assert rows_in_cell(evaluation, action, label) == rows.tolist()


@pytest.mark.parametrize("name", MODELS)
def test_a_digit_from_a_cell_gets_that_cell_s_answer(name):
    scene = DigitsScene(model=MODELS[name], priors="equal")
    evaluation = analysed(scene).trial().evaluation
    rows = np.flatnonzero(evaluation.mistaken & ((FOLDS == 0) | (name == "knn")))[:20]
    assert len(rows)
    for row in rows.tolist():
        probe = analysed(scene, example=row).probe
        assert probe.action == evaluation.actions[row]
        judged = softmax(evaluation.log_likelihoods[:, row])
        assert probe.posterior == pytest.approx(judged, abs=1e-6)


@pytest.mark.parametrize("covered", [(), tuple(range(32)), tuple(range(1, 64))])
def test_covered_pixels_are_marginalised(covered):
    priors = tuple(range(1, 11))
    analysis = analysed(covered=covered, priors=priors)
    logs = log_densities(reference_gaussians(), analysis.pixels, np.setdiff1d(range(64), covered))
    assert analysis.probe.log_likelihoods == pytest.approx(logs)
    assert analysis.probe.posterior == pytest.approx(softmax(logs + np.log(priors)))


def test_naive_bayes_drops_covered_factors_and_neighbours_use_the_other_pixels():
    keep = [k for k in range(24, 64) if IMAGES[:, k].any()]
    covered = tuple(np.setdiff1d(range(64), keep).tolist())
    binary = replace(MODELS["binary"], threshold=7.5)
    for model, peer in (
        (binary, BernoulliNB(binarize=7.5)),
        (KnnModel(k=9), KNeighborsClassifier(9)),
    ):
        analysis = analysed(covered=covered, model=model)
        expected = peer.fit(IMAGES[:, keep], LABELS).predict_proba([analysis.pixels[keep]])[0]
        assert analysis.probe.posterior == pytest.approx(expected)
        assert analysis.estimate is None


@pytest.mark.parametrize("name", ["gaussian", "binary", "knn"])
def test_seeing_nothing_leaves_the_priors(name):
    for scene in DigitsScene(), edits.cover(edits.opening_scene(), set(range(64))):
        assert analysed(scene, model=MODELS[name]).probe.posterior == pytest.approx(SHARES)


def test_the_reject_cost_is_the_doubt_that_is_put_up_with():
    scene = edits.cover(edits.opening_scene(), set(range(8, 64)))
    doubt = 1 - analysed(scene).probe.posterior.max()
    assert analysed(scene, reject=doubt - 0.01).probe.action == 10
    assert analysed(scene, reject=doubt + 0.01).probe.action < 10
    assert analysed(reject=0.001).trial().evaluation.scores.rejected > 0


@pytest.mark.parametrize("hidden", [range(32), range(12, 64), range(64)])
def test_the_estimate_is_the_highest_peak_of_the_conditional_mixture(hidden):
    analysis, hidden = analysed(covered=tuple(hidden)), list(hidden)
    seen = np.setdiff1d(range(64), hidden)
    gaussians, point = reference_gaussians(), analysis.pixels
    means = np.tile(point, (10, 1))
    for row, (mean, covariance) in zip(means, gaussians, strict=True):
        offset = np.linalg.solve(covariance[np.ix_(seen, seen)], (point - mean)[seen])
        row[hidden] = mean[hidden] + covariance[np.ix_(hidden, seen)] @ offset
    points = np.vstack([means, analysis.estimate])
    heights = logsumexp(log_densities(gaussians, points) + np.log(SHARES)[:, None], axis=0)
    assert np.array_equal(analysis.estimate[seen], point[seen])
    assert heights[-1] >= heights[:-1].max() - 1e-9
    assert analysis.estimate == pytest.approx(means[heights[:-1].argmax()], abs=0.05)


def test_the_estimate_can_lie_between_classes_and_away_from_the_likeliest():
    parts = [((0, -0.6), 1, 0.3), ((0, 0.7), 1, 0.3), ((0, 9), 4, 0.4)]
    gaussians = [(np.array(m, float), np.array([[1, 0.3], [0.3, v]])) for m, v, _ in parts]
    priors = np.array([prior for *_, prior in parts])
    fit = DensityFit(densities=tuple(Gaussian.of(*each) for each in gaussians))
    found = map_estimate(fit, Rule(priors, 1 - np.eye(3), np.arange(3)), np.array([1, np.nan]))
    best = minimize(lambda y: -np.exp(log_densities(gaussians, np.array([1, *y]))) @ priors, [0])
    assert found == pytest.approx([1, best.x[0]], abs=1e-3)


def test_samples_follow_the_fitted_densities():
    draws = analysed().samples(3000)
    for label, (mean, covariance) in enumerate(reference_gaussians()):
        assert average_digits()[label] == pytest.approx(mean)
        assert draws[:, label].mean(axis=0) == pytest.approx(mean, abs=0.5)
        assert np.cov(draws[:, label].T) == pytest.approx(covariance, abs=3.5)
    binary = analysed(model=MODELS["binary"]).samples(2000)
    assert set(binary.ravel()) == {0, 16}
    inked = (IMAGES[LABELS == 4, 36] > 8).mean()
    assert binary[:, 4, 36].mean() / 16 == pytest.approx(inked, abs=0.04)
    assert analysed(model=MODELS["knn"]).samples(1) is None
    assert not np.array_equal(analysed().samples(1), analysed(sample_seed=1).samples(1))


def test_drawing_priors_and_reject_refit_nothing(monkeypatch):
    memo, scene = Memo(), edits.opening_scene()
    before = DigitsAnalysis(scene, memo=memo).trial().evaluation.confusion
    monkeypatch.setattr(GaussianModel, "fit", lambda *_: pytest.fail("refitted"))
    scene = replace(edits.begin_stroke(scene, (0.5, 0.5)), priors=(0,) + (1,) * 9, reject=0.3)
    analysis = DigitsAnalysis(scene, memo=memo)
    assert analysis.probe.posterior[0] == 0
    assert before[0].any() and not analysis.trial().evaluation.confusion[0].any()


def test_a_scene_is_saved_whole():
    scene = replace(edits.opening_scene(), covered=(3, 4), model=MODELS["knn"], reject=0.1)
    for each in scene, edits.next_example(scene), edits.show_image(scene, average_digits()[2]):
        each = each.viewed(tab="confusion", cell=(10, 3), log_bars=True)
        assert decode_scene(encode_scene(each)) == each


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"strokes": [[[0, 2]]]}, "between 0 and 1"),
        ({"strokes": [[]]}, "at least one point"),
        ({"strokes": [[[0, 0]] * 5001]}, "limit of 5,000"),
        ({"strokes": [[[0, 0]]], "example": 0}, "only one of"),
        ({"example": 1797}, "between 0 and 1796"),
        ({"image": [0] * 63}, "64 numbers"),
        ({"image": [float("nan")] * 64}, "64 numbers"),
        ({"covered": [64]}, "0 to 63"),
        ({"priors": [1, 2]}, "10 classes"),
        ({"model": {"kind": "logistic", "degree": 2}}, "degree 1"),
        ({"model": {"kind": "truth"}}, "truth"),
        ({"view": {"cell": [11, 0]}}, "cell"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        decode_scene(json.dumps({"format": 1, "kind": "digits", **fields}).encode())

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, learning_curve, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine import (
    DATASETS,
    READY,
    Analysis,
    Gaussian,
    InputError,
    Minimax,
    Points,
    Role,
    Scene,
    SceneClass,
    open_file,
    project,
    resample,
    scores_on,
    split,
    sweep,
    with_value,
)
from engine.analysis.cross_validation import folds_of
from engine.analysis.sweep import sweep_steps
from engine.analysis.sweep_scenes import fresh_sample, kept_rows, training_counts, value_in
from engine.analysis.sweep_variables import default_values, variables
from engine.core.memo import Memo
from engine.models import MODELS
from engine.scene.edits import add_class, add_points
from engine.scene.sampling import resampled

COUNTED = "training", "cross_validated"
IRIS = open_file(DATASETS["Iris"]).scene
CLASSES = SceneClass("a"), SceneClass("b")
Y = np.arange(100) % 2
X = np.random.default_rng(3).normal(size=(100, 2)) * (1 + Y[:, None] / 2) + Y[:, None]
TABLE = Scene(CLASSES, Points(("x", "y"), X, Y, 0 * Y))
FOLDS = PredefinedSplit(folds_of(Y, TABLE.seed))


def drawn(*truths, size=30):
    classes = tuple(SceneClass(f"class {k}", truth=each) for k, each in enumerate(truths))
    return resampled(Scene(classes), [size, size], [size, size], 0)


ROUND = Gaussian((0, 0), ((1, 0), (0, 1)))
APART = drawn(ROUND, Gaussian((2, 0), ((1, 0), (0, 1))))
NESTED = drawn(ROUND, Gaussian((0, 0), ((9, 0), (0, 9))))
LINE = drawn(Gaussian((0,), ((1,),)), Gaussian((2,), ((1,),)))


@pytest.mark.parametrize(
    ("model", "name", "values", "peer", "parameter", "theirs"),
    [
        ("knn", "k", [1, 7, 31], KNeighborsClassifier(), "n_neighbors", [1, 7, 31]),
        (
            "knn,weights=distance,metric=manhattan", "k", [2, 8],
            KNeighborsClassifier(weights="distance", p=1), "n_neighbors", [2, 8],
        ),
        (
            "logistic", "penalty", [0.01, 10, 1000],
            make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)),
            "logisticregression__C", [100, 0.1, 0.001],
        ),
        (
            "gaussian,shared=true", "shrinkage", [0, 0.5, 1],
            LinearDiscriminantAnalysis(solver="lsqr"), "shrinkage", [0, 0.5, 1],
        ),
    ],
)  # fmt: skip
def test_each_fold_agrees_with_validation_curve(model, name, values, peer, parameter, theirs):
    result = sweep(TABLE.but(model=model), name, values)
    expected = validation_curve(peer, X, Y, param_name=parameter, param_range=theirs, cv=FOLDS)
    for source, right in zip(COUNTED, expected, strict=True):
        assert result.samples(source) == pytest.approx(1 - right.T)
    mean, deviation = 1 - expected[1].mean(axis=1), expected[1].std(axis=1, ddof=1)
    assert np.array(result.band("cross_validated")) == pytest.approx(
        np.array([mean - deviation, mean + deviation])
    )
    if name != "k":
        assert result.curve("cross_validated") == pytest.approx(mean)


def test_the_curve_of_knn_leaves_one_out():
    options = {"param_name": "n_neighbors", "param_range": [9], "cv": LeaveOneOut()}
    right = validation_curve(KNeighborsClassifier(), X, Y, **options)[1]
    result = sweep(TABLE.but(model="knn"), "k", [9], bands=False)
    assert result.curve("cross_validated") == pytest.approx(1 - right.mean(axis=1))


def test_points_agree_with_learning_curve():
    sizes = [20, 50, 100]
    order = np.argsort(-sum(kept_rows(TABLE, size).astype(int) for size in sizes), kind="stable")
    folds = [(order[np.isin(order, rest)], held) for rest, held in FOLDS.split()]
    peer = LinearDiscriminantAnalysis(solver="lsqr")
    _, *expected = learning_curve(peer, X, Y, train_sizes=[16, 40, 80], cv=folds)
    result = sweep(TABLE.but(model="gaussian,shared=true"), "points", sizes)
    for source, right in zip(COUNTED, expected, strict=True):
        assert result.samples(source) == pytest.approx(1 - right.T)
    assert result.curve("cross_validated") == pytest.approx(1 - expected[1].mean(axis=1))
    assert result.best is None


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_one_search_gives_the_votes_of_every_k_among_ties(weights):
    scene = TABLE.but(points=Points(("x", "y"), X.round(), Y, 0 * Y), model=f"knn,{weights=!s}")
    ks, analysis = (1, 2, 9, 40, 500), Analysis(scene)
    along = scene.model.log_likelihoods_along("k", ks, analysis.learner.training, X.round(0)[:40])
    for k, found in zip(ks, along, strict=True):
        plain = Analysis(with_value(scene, "k", k)).log_likelihoods(X.round(0)[:40])
        assert found == pytest.approx(plain)


@pytest.mark.parametrize("settings", ["", ",shared=true,standardise=true", ",covariance=diagonal"])
def test_one_fit_gives_the_densities_at_every_shrinkage(settings):
    scene, shares = add_class(IRIS.but(model=f"gaussian{settings}", features=(2, 3))), (0, 0.3, 1)
    training = Analysis(scene).learner.training
    along = scene.model.log_likelihoods_along("shrinkage", shares, training, training.sample.values)
    for share, found in zip(shares, along, strict=True):
        plain = Analysis(with_value(scene, "shrinkage", share)).log_likelihoods_of(Role.TRAINING)
        assert found == pytest.approx(plain)


def test_new_points_get_useless_features_too():
    wide = with_value(APART, "features", 6)
    for scene in resample(wide), add_points(wide, np.zeros((1, 2)), 0):
        assert len(Analysis(scene).rows(Role.TRAINING)) == training_counts(scene).sum()
        assert len(np.unique(scene.points.values[:, -1])) == len(scene.points)


def iris():
    return split(IRIS, test=0.2, validation=0.2)


@pytest.mark.parametrize(
    ("make", "name", "values"),
    [
        (lambda: APART.but(loss=((0, 5), (1, 0)), reject=0.6), "prior", [0.2, 0.7]),
        (lambda: APART.but(model="logistic"), "points", [10, 200]),
        (lambda: LINE.but(model="parzen"), "bandwidth", [None, 2.0]),
        (lambda: TABLE.but(rule=Minimax()), "covariance", ["spherical", "full"]),
        (lambda: project(iris(), "fisher").but(priors=(1, 2, 3)), "shrinkage", [0, 1]),
        (lambda: iris().but(model="naive-bayes"), "features", [1, 3, 9]),
    ],
)
def test_each_value_has_the_scores_of_its_scene(make, name, values):
    scene = make()
    result = sweep(scene, name, values, excess=False)
    assert np.isfinite(result.band("cross_validated")).all()
    for place, value in enumerate(values):
        analysis = Analysis(with_value(scene, name, value))
        assert value_in(analysis.scene, name) == pytest.approx(value)
        for source in (*COUNTED, "validation", "test", "true"):
            scores = scores_on(analysis, source)
            found = [result.curve(source, measure)[place] for measure in ("error", "risk")]
            expected = [scores.error, scores.risk] if scores else [np.nan] * 2
            assert found == pytest.approx(expected, nan_ok=True)


def test_the_best_ignores_the_test_points_and_prefers_validation():
    scene = split(TABLE, test=0.3).but(model="knn")
    labels = np.where(scene.points.roles == Role.TEST, 1 - Y, Y)
    flipped = scene.but(points=Points(("x", "y"), X, labels, scene.points.roles))
    one, other = (sweep(each, "k", bands=False) for each in (scene, flipped))
    assert one.curve("test") == pytest.approx(1 - other.curve("test"))
    assert one.best == other.best
    assert one.curve("cross_validated")[one.values.index(one.best)] == min(one.curve(one.chosen_on))
    assert sweep(split(scene, validation=0.2), "k", [1], bands=False).chosen_on == "validation"


def test_more_data_cannot_bend_a_straight_boundary():
    result = sweep(NESTED, "shared", bands=False)
    estimation, approximation = result.excess()
    radius_squared = 9 / 4 * np.log(9)
    floor = (np.exp(-radius_squared / 2) + 1 - np.exp(-radius_squared / 18)) / 2
    assert result.floor() == pytest.approx(floor, abs=1e-4)
    assert result.floor() + estimation + approximation == pytest.approx(result.curve("true"))
    assert approximation[0] < 0.004 < estimation[0]
    assert approximation[1] > 0.2


@pytest.mark.parametrize("scene", [APART, LINE])
def test_useless_features_raise_the_true_error_and_not_the_floor(scene):
    scene = scene.but(model="gaussian,shared=true")
    result = sweep(scene, "features", [1, 30], bands=False, excess=False)
    assert result.floor() == pytest.approx(norm.cdf(-1), abs=1e-3)
    # A straight rule w'x + b has a Gaussian score under each class.
    wide = Analysis(with_value(scene, "features", 30))
    odds = np.diff(wide.log_likelihoods(np.vstack([np.zeros(30), np.eye(30)])), axis=0)[0]
    b, w, spreads = odds[0], odds[1:] - odds[0], np.ones(30)
    spreads[scene.dimensions :] = (
        Analysis(scene).sample(Role.TRAINING).values.std(axis=0)[: scene.dimensions].mean()
    )
    exact = norm.cdf(np.array([b, -b - 2 * w[0]]) / np.linalg.norm(w * spreads)).mean()
    assert result.curve("true")[1] == pytest.approx(exact, abs=0.01)
    assert exact > result.curve("true")[0] + 0.03


def test_a_marker_that_comes_back_leaves_the_points_as_they_were():
    for name, values in ("points", [8, 500, 60]), ("features", [9, 1, 4, 2]):
        scene = APART
        for value in values:
            scene = with_value(scene, name, value)
        for role in Role.TRAINING, Role.TEST:
            now, then = (Analysis(each).sample(role).values for each in (scene, APART))
            assert np.sort(now, axis=0) == pytest.approx(np.sort(then, axis=0))
        assert (scene.points.features, scene.truths) == (APART.points.features, APART.truths)


def test_new_training_points_repeat_no_held_out_point():
    scene = split(APART, test=0.6, validation=0.2)
    for other in with_value(scene, "points", 300), fresh_sample(scene, 0):
        assert len(np.unique(other.points.values.round(9), axis=0)) == len(other.points)


def test_a_rare_class_keeps_a_point():
    scene = READY["Rare disease"]()
    assert training_counts(with_value(scene, "points", 2)).tolist() == [1, 1]


@pytest.mark.parametrize("kind", MODELS)
def test_default_values_are_valid_and_stay_put(kind):
    scene = APART.but(model=kind)
    for variable in variables(scene):
        values = default_values(scene, variable.name)
        assert 1 < len(set(values)) == len(values) <= 20
        for value in values[0], values[-1]:
            moved = with_value(scene, variable.name, value)
            assert variable.text(value_in(moved, variable.name)) == variable.text(value)
            assert default_values(moved, variable.name) == values


def test_a_cancelled_sweep_resumes_and_a_moved_setting_refits_nothing(monkeypatch):
    scene, memo, fits = TABLE.but(model="parzen"), Memo(), []
    model, fit = type(scene.model), type(scene.model).fit
    monkeypatch.setattr(model, "fit", lambda self, on: fits.append(self.bandwidth) or fit(self, on))

    def stop(done):
        if done > 0.4:
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(KeyboardInterrupt):
        seen.extend(sweep_steps(scene, "bandwidth", [1, 2, 3], memo=memo, progress=stop))
    assert [np.isfinite(each.curve("training")).sum() for each in seen] == [0, 1]
    assert seen[-1].best is None
    fits.clear()
    *_, whole = sweep_steps(scene, "bandwidth", [1, 2, 3], memo=memo)
    assert (set(fits), whole.done) == ({2, 3}, 1)
    fits.clear()
    moved = with_value(scene, "bandwidth", 0.7).viewed(probe=(1, 1))
    *_, again = sweep_steps(moved, "bandwidth", [1, 2, 3], memo=memo)
    assert (fits, again.own) == ([], whole.own)


def test_a_value_that_cannot_be_fitted_leaves_a_gap_with_its_reason():
    result = sweep(TABLE, "points", [50, 101], bands=False)
    assert np.isnan(result.curve("training")).tolist() == [False, True]
    assert "only 100 training points" in result.problems[1]


@pytest.mark.parametrize(
    ("scene", "name", "values", "cause"),
    [
        (TABLE, "k", None, "cannot be varied under gaussian"),
        (TABLE, "shrinkage", [2], "shrinkage"),
        (TABLE, "shrinkage", [], "at least one value"),
        (Scene(CLASSES), "prior", None, "two classes"),
    ],
)
def test_bad_requests_name_their_cause(scene, name, values, cause):
    with pytest.raises(InputError, match=cause):
        sweep(scene, name, values)

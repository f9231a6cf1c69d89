"""Categorical features: counts under naive Bayes, and indicator columns under the other models."""

import numpy as np
import pytest
from fits import EVERY_MODEL, LEARNERS, scene_of, table_of
from msgspec.structs import replace
from pytest import approx
from scipy.special import softmax
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB

from engine import Analysis, load_scene, save_scene
from engine.analysis.cross_validation import folds_of, out_of_fold
from engine.analysis.imputation import mean_imputed
from engine.analysis.integration import bayes_floor, model_scores, true_scores
from engine.card import model_card
from engine.core.errors import InputError
from engine.core.grid import nodes
from engine.core.points import Points

COLOURS = ("blue", "green", "pink", "red")
FEELS = ("hard", "soft")


def analysis_of(settings, values, labels, categories, **fields):
    names = ("colour", "size", "feel", "d", "e", "f")[: len(categories)]
    points = Points(names, np.array(values, float), labels, np.zeros_like(labels), categories)
    scene = scene_of(settings, *[[(0, 0)]] * (max(labels) + 1))
    return Analysis(replace(scene, points=points, **fields), all_features=True)


def fruit(count=60):
    """Colour, size and feel. No fruit is pink."""
    random = np.random.default_rng(0)
    labels = (np.arange(count) % 5 < 2).astype(int)
    sizes = random.normal(4 + labels, 1.5)
    colours = np.array([0, 1, 3])[(random.integers(0, 5, count) // 2 + labels) % 3]
    feels = random.random(count) < 0.3 + 0.4 * labels
    return np.column_stack([colours, sizes, feels]), labels, (COLOURS, (), FEELS)


@pytest.mark.parametrize("seed", range(12))
def test_naive_bayes_agrees_with_scikit_learn_on_random_tables(seed):
    random = np.random.default_rng(seed)
    sizes, smoothing = random.integers(2, 7, random.integers(2, 7)), random.uniform(0.1, 3)
    values, labels = random.integers(0, sizes, (90, len(sizes))), random.integers(0, 3, 90)
    categories = tuple(tuple("abcdef"[:size]) for size in sizes)
    ours = analysis_of(f"naive-bayes,smoothing={smoothing}", values, labels, categories)
    theirs = CategoricalNB(alpha=smoothing).fit(values, labels)
    assert ours.posterior(values) == approx(theirs.predict_proba(values))
    for feature, table in ours.learnt.count_tables().items():
        assert (table.counts == theirs.category_count_[feature]).all()
    assert ours.learnt.parameter_count == 3 * (sizes - 1).sum()


def test_naive_bayes_mixes_words_with_numbers_and_a_gap_skips_only_its_cell():
    values, labels, categories = fruit()
    values[np.random.default_rng(1).random(values.shape) < 0.2] = np.nan
    analysis = analysis_of("naive-bayes,smoothing=0.5", values, labels, categories)
    factors = []
    for colours, sizes, _ in (values[labels == label].T for label in (0, 1)):
        red = (np.sum(colours == 3) + 0.5) / (np.sum(colours >= 0) + 0.5 * 3)
        factors.append([red, norm.pdf(4.2, np.nanmean(sizes), np.nanstd(sizes)), np.nan])
    assert (
        approx(np.log(factors), nan_ok=True)
        == analysis.learnt.log_factors(np.array([3, 4.2, np.nan])).T
    )
    expected = softmax(np.nansum(np.log(factors), axis=1) + np.log(analysis.priors))
    assert analysis.probe(["red", 4.2, "?"]).posterior == approx(expected)
    assert model_card(analysis).classes[1].parameters["P(colour = red)"] == approx(factors[1][0])


def widens_indicators(model):
    return model.kind in ("mixture", "parzen") or (model.kind == "gaussian" and not model.shared)


def birds():
    """Colour and size. The first class has three colours alike, and the second is always green."""
    labels = np.arange(300) % 2
    colours = np.where(labels, 1, np.arange(300) % 3)
    sizes = np.random.default_rng(0).normal(3.5 * labels)
    return np.column_stack([colours, sizes]), labels, (COLOURS, ())


@pytest.mark.parametrize(
    "settings",
    ["gaussian", "gaussian,covariance=diagonal", "gaussian,estimate=bayes", "mixture", "parzen"],
)
def test_a_word_that_is_constant_in_a_class_does_not_drown_the_numbers(settings):
    ours, counted = (analysis_of(each, *birds()) for each in (settings, "naive-bayes"))
    assert ours.scores().error <= counted.scores().error + 0.01
    assert ours.decide([("green", 0.5), ("green", 3), ("blue", 1.75)]).tolist() == [0, 1, 0]
    assert np.exp(ours.log_likelihoods([("green", 3.5)])).max() < 1
    assert not ours.notes


def test_qda_widens_only_the_indicators_that_hardly_vary():
    values, labels, categories = birds()
    fit = analysis_of("gaussian", values, labels, categories).learnt
    colours, sizes = values[labels == 0].T
    plain = np.cov([colours == 1, colours == 2, sizes], bias=True)
    assert fit.parameters(0)["covariance"] == approx(plain)
    widened = np.diag([1 / 12, 1 / 12, values[labels == 1, 1].var()])
    assert fit.parameters(1)["covariance"] == approx(widened)


@pytest.mark.parametrize("settings", LEARNERS)
def test_every_learner_takes_words_and_a_value_that_it_never_saw_is_missing(settings):
    values, labels, categories = fruit()
    analysis = analysis_of(settings, values, labels, categories)
    if not (analysis.scene.model.counts_categories or widens_indicators(analysis.scene.model)):
        colour, size, feel = values.T
        columns = np.column_stack([colour == 1, colour == 3, size, feel])
        by_hand = table_of(settings, columns, labels)
        assert analysis.posterior(values) == approx(by_hand.posterior(columns))
        without = by_hand.posterior([(np.nan, np.nan, 4, 1)])
        assert analysis.posterior([(None, 4, "soft")]) == approx(without)
    rows = [("pink", 4, "soft"), ("mauve", 4, "SOFT"), (2.2, 4, 7), ("?", "4", "soft")]
    assert analysis.posterior(rows) == approx(analysis.posterior([(np.nan, 4, 1)] * 4))
    assert analysis.posterior([("pink", None, None)])[0] == approx(analysis.priors)
    assert np.isfinite(model_card(analysis).log_likelihood)


@pytest.mark.parametrize("settings", EVERY_MODEL)
def test_a_categorical_axis_shows_bands_and_nothing_that_is_continuous(settings):
    values, labels, categories = fruit(30)
    analysis = analysis_of(settings, values[:, :2], labels, categories[:2])
    xs, ys = np.linspace(-1.1, 4.1, 14), np.linspace(8, 0, 5)
    band = analysis.fit.on_grid(xs, ys)
    field = np.concatenate([band(slice(0, 2)), band(slice(2, 5))], axis=1).reshape(2, -1)
    at_codes = analysis.posterior(nodes(xs.round().clip(0, 3), ys))
    assert approx(at_codes) == analysis.rule.posterior(field).T
    card = model_card(analysis)
    assert analysis.fit.quadrics() is card.equation is card.bounds is None
    assert not any(each.eigen_axes for each in card.classes)


@pytest.mark.parametrize("settings", ["naive-bayes", "gaussian", "knn", "logistic"])
def test_an_unobserved_categorical_axis_is_as_if_it_were_no_feature(settings):
    values, labels, categories = fruit()
    blind = analysis_of(settings, values[:, :2], labels, categories[:2], unobserved=(True, False))
    alone = table_of(settings, values[:, 1:2], labels)
    assert blind.posterior(values[:, :2]) == approx(alone.posterior(values[:, 1:2]))


@pytest.mark.parametrize("settings", ["naive-bayes", "gaussian,shared=true", "knn", "logistic"])
def test_cross_validation_learns_nothing_from_a_held_out_value(settings):
    values, labels, categories = fruit(30)
    values[0, 0] = 2  # the only pink one
    analysis = analysis_of(settings, values, labels, categories)
    method, log_likelihoods = out_of_fold(analysis)
    folds = np.arange(30) if method == "leave-one-out" else folds_of(labels, 0)
    held = folds == folds[0]
    rest = analysis_of(settings, values[~held], labels[~held], categories)
    expected = rest.posterior([(None, *values[0, 1:])])[0]
    counts = np.bincount(labels if method == "leave-one-out" else labels[~held])
    assert softmax(log_likelihoods[:, 0] + np.log(counts)) == approx(expected)


def test_a_wide_number_does_not_drown_the_indicators_and_a_rare_word_is_not_blown_up():
    ages = np.arange(100)
    labels = (ages % 3 == 0).astype(int)
    values = np.column_stack([labels, ages])
    mixed = analysis_of("knn", values, labels, (FEELS, ()), from_table=True)
    assert mixed.learnt.units == approx(values.std(axis=0))
    assert mixed.scores().error == 0
    rare = np.column_stack([np.arange(600) % 2, np.arange(600) == 0])
    assert (
        analysis_of("knn", rare, rare[:, 0], (FEELS, FEELS), from_table=True).learnt.units is None
    )


def test_a_continuous_truth_scores_nothing_on_a_categorical_axis():
    values, labels, categories = fruit(30)
    assert true_scores(analysis_of("truth", values[:, :2], labels, ((), ()))) is not None
    banded = analysis_of("truth", values[:, :2], labels, categories[:2])
    assert true_scores(banded) is model_scores(banded) is bayes_floor(banded) is None


def test_the_commonest_word_is_filled_in_and_not_the_mean_code():
    values = [(0, 1), (0, 2), (1, 3), (3, 4), (3, 5), (3, 6)]
    blind = analysis_of(
        "gaussian", values, np.arange(6) % 2, (COLOURS, ()), unobserved=(True, False)
    )
    assert mean_imputed(blind).means == (3, None)


def test_weights_are_named_by_value():
    values, labels, categories = fruit()
    analysis = analysis_of("logistic,penalty=0", values, labels, categories)
    columns = np.column_stack([values[:, 0] == 1, values[:, 0] == 3, values[:, 1:]])
    theirs = LogisticRegression(C=np.inf, tol=1e-10, max_iter=1000).fit(columns, labels)
    names = "colour = green", "colour = red", "size", "feel = soft"
    expected = {f"weight of {n}": w for n, w in zip(names, theirs.coef_[0], strict=True)}
    expected["bias"] = theirs.intercept_[0]
    assert model_card(analysis).classes[1].parameters == approx(expected, abs=1e-4)


@pytest.mark.parametrize("settings", ["naive-bayes", "gaussian", "knn", "logistic", "mixture"])
def test_a_feature_of_one_value_tells_nothing_and_no_points_are_no_fault(settings):
    values, labels, categories = fruit(30)
    values[:, 0] = 1
    analysis = analysis_of(settings, values[:, :2], labels, categories[:2])
    assert analysis.posterior([("green", 4)]) == approx(analysis.posterior([("?", 4)]))
    empty = replace(analysis.scene, points=analysis.scene.points.take(labels < 0))
    assert Analysis(empty).posterior([("green", 4)])[0] == approx([0.5, 0.5])


@pytest.mark.parametrize("count", [30, 7000])
def test_the_words_are_saved(count, tmp_path):
    before = analysis_of("naive-bayes", *fruit(count)).scene
    save_scene(before, tmp_path / "fruit.bayes")
    after = load_scene(tmp_path / "fruit.bayes").points
    assert after.categories == (COLOURS, (), FEELS)
    assert (after.values == before.points.values).all()


@pytest.mark.parametrize(
    ("code", "words", "cause"),
    [(0.5, FEELS, "0 to 1, not 0.5"), (2, FEELS, "not 2"), (0, ("a", "a"), "name of its own")],
)
def test_points_refuse_what_is_no_category(code, words, cause):
    with pytest.raises(InputError, match=cause):
        analysis_of("gaussian", [(code, 1)], np.array([0]), (words, ()))

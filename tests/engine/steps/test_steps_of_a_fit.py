"""The numbers behind the pictures of a fit's steps, against SciPy and scikit-learn."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from engine import (
    READY,
    Analysis,
    InputError,
    Points,
    em_state,
    held_at,
    hidden_space,
    loss_landscape,
    project,
)
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.files.animations import fit_steps
from engine.files.quoting import quoted
from engine.lessons.lesson import Lesson, Step
from engine.lessons.markup import Quote
from engine.scene.fitting_view import FittingView

VIEWS = {"mixture,components=2": em_state, "logistic": loss_landscape, "neural": hidden_space}


def scene_of(model, classes=2, **view):
    scene = drawn(*clouds(3, classes, 40, spread=1)).but(model=model)
    return scene.viewed(fitting=FittingView(**view))


def table(words=()):
    """Three features, of which the last may be a category, and a class with no points."""
    random, labels = np.random.default_rng(0), np.arange(90) % 2 * 2
    values = random.standard_normal((90, 3)) + labels[:, None] / 2
    if words:
        values[:, 2] = random.integers(len(words), size=90)
    points = Points(("x", "y", "z"), values, labels, 0 * labels, categories=((), (), words))
    return drawn(*clouds(0, 3, 2)).but(points=points, features=(0, 1, 2))


def test_an_e_step_moves_only_the_shares_and_an_m_step_only_the_components():
    scene = scene_of("mixture,components=2")
    halves = [held_at(scene, 0), held_at(scene, 0, after_e_step=True), held_at(scene, 1)]
    states = [em_state(Analysis(each)) for each in (*halves, scene)]
    assert [each.half for each in states] == ["start", "E", "M", "end"]
    assert [each.step for each in states[:3]] == [0, 1, 1]
    start, expected, maximised, _ = (each.classes[1] for each in states)
    points, first = scene.points.values[start.rows], start.mixture
    joint = first.shares * np.transpose(
        [multivariate_normal(c.mean, c.covariance).pdf(points) for c in first.components]
    )
    shares = joint / joint.sum(axis=1, keepdims=True)
    assert start.responsibilities is None and expected.mixture == first
    assert expected.responsibilities == pytest.approx(shares)
    assert maximised.responsibilities == pytest.approx(shares)
    means = np.array([each.mean for each in maximised.mixture.components])
    assert means == pytest.approx(shares.T @ points / shares.sum(axis=0)[:, None], abs=1e-5)
    assert maximised.mixture == Analysis(replace(scene, pause_at=1)).learnt.densities[1]


@pytest.mark.parametrize(("classes", "pair"), [(2, (0, 1)), (2, (2, 0)), (3, (1, 5))])
def test_the_loss_is_the_penalised_log_loss_and_the_path_ends_at_its_least(classes, pair):
    scene = scene_of("logistic,penalty=2", classes, weights=pair)
    found, labels = loss_landscape(Analysis(scene)), scene.points.labels
    z = (scene.points.values - scene.points.values.mean(axis=0)) / scene.points.values.std(axis=0)
    peer = LogisticRegression(C=1 / 2, tol=1e-10).fit(z, labels)
    best = np.column_stack([peer.coef_, peer.intercept_]).ravel()
    assert found.weights[-1] == pytest.approx(best, abs=1e-4)
    assert list(found.held.values()) == pytest.approx(np.delete(best, pair), abs=1e-4)

    def loss(weights):
        peer.coef_, peer.intercept_ = weights.reshape(-1, 3)[:, :2], weights[2::3]
        return log_loss(labels, peer.predict_proba(z), normalize=False) + np.sum(peer.coef_**2)

    def loss_at(place):
        (weights := found.weights[-1].copy())[list(pair)] = place
        return loss(weights)

    assert list(map(loss, found.weights)) == pytest.approx(found.objective)
    assert found.losses[7, 30] == pytest.approx(loss_at((found.xs[30], found.ys[7])))
    for level, curves in found.contours.items():
        assert loss_at(curves[0]) == pytest.approx(level, rel=2e-3)


@pytest.mark.parametrize("method", ["newton", "gradient"])
def test_the_path_is_the_held_fits_and_outlasts_a_warm_start(method):
    scene, memo = scene_of(f"logistic,method={method}"), Memo()
    whole = loss_landscape(Analysis(scene, memo=memo))
    held = loss_landscape(analysis := Analysis(held_at(scene, 2), memo=memo))
    assert held.path == pytest.approx(whole.path[:3]) and held.bounds == whole.bounds
    assert held.path[-1] == pytest.approx(analysis.learnt.weights[1, :2])
    bayes = scene.but(model=replace(scene.model, estimate="bayes"))
    assert loss_landscape(Analysis(bayes)).path == pytest.approx(whole.path)
    warm = replace(scene, start=Analysis(scene).learnt.start)
    assert loss_landscape(Analysis(warm, memo=memo)).path == pytest.approx(whole.path)


@pytest.mark.parametrize(("hidden", "classes"), [(1, 2), (2, 4), (6, 2), (6, 3)])
def test_a_unit_is_the_tanh_of_its_line_and_the_regions_are_the_decisions(hidden, classes):
    scene = scene_of(f"neural,hidden={hidden}", classes).but(priors=(3.0, 1, 1, 2)[:classes])
    space, points = hidden_space(analysis := Analysis(scene)), scene.points.values
    lines = space.lines
    assert space.activations == pytest.approx(np.tanh(points @ lines[:, :2].T + lines[:, 2]))
    low, high = np.transpose(space.bounds)
    columns, rows = ((space.places - low) / (high - low) * space.regions.shape[::-1]).astype(int).T
    assert np.mean(space.regions[::-1][rows, columns] == analysis.decide(points)) > 0.97


def test_curved_terms_follow_the_linear_ones_under_their_own_names():
    scene = scene_of("logistic,degree=2,penalty=0")
    found, values = loss_landscape(Analysis(scene)), scene.points.values
    terms = [name.removeprefix("weight of ") for name in found.names]
    assert terms == ["x₁", "x₂", "x₁²", "x₁ · x₂", "x₂²", "bias"]
    x, y = ((values - values.mean(axis=0)) / values.std(axis=0)).T
    log_odds = found.weights[-1] @ [x, y, x * x, x * y, y * y, np.ones_like(x)]
    assert 1 / (1 + np.exp(-log_odds)) == pytest.approx(Analysis(scene).posterior(values)[:, 1])


def test_a_lesson_can_quote_the_steps():
    def quote(scene, name):
        lesson = Lesson("Lesson", (Step(held_at(scene, 2)),))
        text = quoted(Quote(name, 1, "6"), lesson, None, Memo(), unwatched, True)
        return pytest.approx(float(text.replace("−", "-")), abs=1e-6)

    mixture, logistic, neural = map(scene_of, VIEWS)
    fits = [Analysis(held_at(each, 2)).learnt for each in (mixture, logistic, neural)]
    assert quote(mixture, "fit.steps") == 2
    assert quote(mixture, "fit.objective") == Analysis(mixture).learnt.objective[2]
    assert quote(mixture, "em.weight.B.2") == fits[0].densities[1].shares[1]
    shares = em_state(Analysis(held_at(mixture, 2))).classes[0].responsibilities
    assert quote(mixture, "em.shared.A") == np.sum(abs(shares[:, 0] - 0.5) < 0.4)
    assert quote(logistic, "descent.y") == fits[1].weights[1, 1]
    assert quote(neural, "hidden.strongest") == abs(np.subtract(*fits[2].second)[:-1]).argmax() + 1


def test_axes_that_do_not_settle_the_decision_have_no_regions():
    assert hidden_space(Analysis(scene_of("neural,hidden=6", units=(4, 1)))).regions is None
    assert hidden_space(Analysis(scene_of("neural,hidden=6", 5))).regions is None


def test_the_lines_of_a_slice_follow_the_probe():
    scene = table().but(model="neural,hidden=3")
    point = scene.points.values[5]
    space = hidden_space(Analysis(scene.viewed(probe_others=(None, None, point[2]))))
    assert np.tanh(space.lines @ (*point[:2], 1)) == pytest.approx(space.activations[5])


@pytest.mark.parametrize("model", VIEWS)
def test_one_feature_categories_projections_and_an_empty_class(model):
    words = table(("a", "b", "c"))
    scenes = READY["Fish by lightness"](), table(), words, words.but(axes=(2, 0))
    for scene in *scenes, project(table(), "pca"):
        for step in 0, 1:
            found = VIEWS[model](Analysis(held_at(scene.but(model=model), step)))
            if model == "logistic":
                assert len(found.path) == step + 1 and np.isfinite(found.losses).all()
                assert ("weight of z = c" in found.names) == any(scene.points.categories)
            elif model == "neural":
                assert np.isfinite(found.places).all() and found.regions is not None
            elif step:
                totals = [each.responsibilities.sum(axis=1) for each in found.classes.values()]
                assert len(totals) == 2 and np.concatenate(totals) == pytest.approx(1)
    for scene in scene_of("gaussian"), drawn([], []).but(model=model):
        with pytest.raises(InputError):
            VIEWS[model](Analysis(scene))


def test_an_animation_of_em_alternates():
    shots = fit_steps(Analysis(scene_of("mixture,components=2")), 7, in_halves=True)
    halves = [em_state(Analysis(shot.scene)).half for shot in shots]
    assert halves == ["start", "E", "M", "E", "M", "E", "end"]

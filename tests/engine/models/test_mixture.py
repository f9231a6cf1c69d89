import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn
from scipy.linalg import eigvalsh
from sklearn.mixture import GaussianMixture

from engine.analysis.analysis import Analysis
from engine.core.memo import Memo
from engine.core.points import make_sample
from engine.models import Training
from engine.models.em import Em
from engine.models.mixture import MixtureModel

SHAPES = {"full": "full", "diagonal": "diag", "spherical": "spherical"}


def analysed(*points, components=3, covariance="full", memo=None, **fields):
    model = MixtureModel(components, covariance)
    return Analysis(replace(drawn(*points), model=model, **fields), memo=memo)


def fitted(points, model, **fields):
    return model.fit(Training(make_sample(points, np.zeros(len(points), int), 1), ("A",), **fields))


def lumps(seed, count=3, each=100, dimensions=2):
    random = np.random.default_rng(seed)
    shapes = np.eye(dimensions) + random.normal(size=(count, dimensions, dimensions)) / 4
    centres = 4 * random.normal(size=(count, 1, dimensions))
    points = centres + random.normal(size=(count, each, dimensions)) @ shapes
    return random.permutation(np.concatenate(points))


def means(fit, label=0):
    return np.array([each.mean for each in fit.densities[label].components])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dimensions", [1, 2, 6])
def test_likelihood_is_as_high_as_scikit_learns(shape, dimensions):
    gains = []
    for seed in range(6):
        points = lumps(seed, dimensions=dimensions)
        fit = fitted(points, MixtureModel(3, shape))
        peer = GaussianMixture(3, covariance_type=SHAPES[shape], random_state=0).fit(points)
        assert fit.objective[-1] == pytest.approx(fit.log_likelihoods(points).mean())
        assert fit.parameter_count == peer._n_parameters()
        gains.append(fit.objective[-1] - peer.score(points))
    assert np.mean(gains) > -0.005


def test_test_error_is_as_low_as_scikit_learns():
    classes = np.array([lumps(seed, each=1000) for seed in range(3)])
    training, test = classes[:, :200], np.concatenate(classes[:, 200:])
    labels = np.repeat(range(3), 2800)
    peer = [GaussianMixture(3, random_state=0).fit(each).score_samples(test) for each in training]
    error = np.mean(analysed(*training).decide(test) != labels)
    assert error < np.mean(np.argmax(peer, axis=0) != labels) + 0.01


@pytest.mark.parametrize("shape", SHAPES)
def test_a_step_is_scikit_learns_step(shape):
    points, model = lumps(1), MixtureModel(3, shape)
    first, second = (fitted(points, model, pause_at=step) for step in (0, 1))
    precisions = np.linalg.inv([each.covariance for each in first.densities[0].components])
    forms = {"full": precisions, "diagonal": precisions.diagonal(0, 1, 2)}
    peer = GaussianMixture(
        3,
        covariance_type=SHAPES[shape],
        weights_init=first.densities[0].weights,
        means_init=means(first),
        precisions_init=forms.get(shape, precisions[:, 0, 0]),
        reg_covar=0,
        tol=0,
        max_iter=1,
    )
    with pytest.warns(match="converge"):
        peer.fit(points)
    assert second.log_likelihoods(points)[0] == pytest.approx(peer.score_samples(points))


@pytest.mark.parametrize("components", [3, None])
def test_pausing_shows_each_step_of_a_rising_likelihood(components):
    points = lumps(1), lumps(2, each=40)
    whole = analysed(*points, components=components).fit
    assert (np.diff(whole.objective) > 0).all()
    for step in 0, 1, 2:
        fit = analysed(*points, components=components, pause_at=step).fit
        own = np.concatenate([fit.log_likelihoods(each)[k] for k, each in enumerate(points)])
        assert fit.objective == whole.objective[: step + 1]
        assert own.mean() == pytest.approx(whole.objective[step])


def test_the_seed_alone_decides_where_components_begin():
    first, again, other = (analysed(lumps(1), fit_seed=s, pause_at=0).fit.start for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("components", [3, None])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_converged_start_stays_put(components, shape):
    settings = {"components": components, "covariance": shape}
    cold = analysed(*clouds(1), **settings).fit
    warm = analysed(*clouds(1), **settings, start=cold.start, fit_seed=9).fit
    assert warm.objective == pytest.approx(cold.objective[-1:])
    assert np.array(warm.start) == pytest.approx(np.array(cold.start))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda rows: rows[:2],
        lambda rows: ((), (0.0,), *(row[:-1] for row in rows)),
        lambda rows: tuple((*row[:2], -1.0, *row[3:]) for row in rows),
        lambda rows: tuple((*row[:3], 1e308, *row[4:]) for row in rows),
        lambda rows: tuple((*row[:3], 1e5 * row[2], *row[4:]) for row in rows),
        lambda rows: tuple((*row[:5], -1.0, 0.0, 0.0, -1.0) for row in rows),
    ],
    ids=["short", "ragged", "negative weight", "huge", "scattered", "negative variance"],
)
def test_a_start_that_does_not_suit_is_ignored(spoil):
    cold = analysed(lumps(1)).fit
    assert analysed(lumps(1), start=spoil(cold.start)).fit.start == cold.start


def test_a_component_follows_the_lone_point_that_it_holds():
    blob = clouds(1)[0]
    start = analysed([*blob, (30, 0)], components=2).fit.start
    fit = analysed([*blob, (0, 30)], components=2, start=start, pause_at=0).fit
    assert sorted(means(fit), key=np.linalg.norm) == [
        pytest.approx(blob.mean(axis=0), abs=0.05),
        pytest.approx([0, 30]),
    ]


def test_an_edit_refits_only_its_own_class(monkeypatch):
    memo, (first, *others) = Memo(), clouds(1)
    start = analysed(first, *others).fit.start
    _ = analysed(first, *others, start=start, memo=memo).fit
    sizes, run = [], Em.run
    monkeypatch.setattr(
        Em, "run", lambda em, *a, **k: sizes.append(len(em.points)) or run(em, *a, **k)
    )
    _ = analysed(first[1:], *others, start=start, memo=memo).fit
    assert sizes == [199]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_bic_finds_how_many_lumps_lie_in_a_row(count):
    points = np.random.default_rng(0).normal(size=(400, 2))
    points[:, 0] += 8 * (np.arange(400) % count)
    analysis = analysed(points, components=None)
    assert len(means(analysis.fit)) == count
    assert "chosen by BIC" in analysis.notes[0]


@pytest.mark.parametrize("shape", SHAPES)
def test_there_are_never_more_components_than_distinct_points(shape):
    analysis = analysed([(0, 0)] * 5 + [(1, 1), (9, 9)], components=5, covariance=shape)
    weights = sorted(analysis.fit.densities[0].weights)  # floored components share their points
    assert weights == pytest.approx([1 / 7, 1 / 7, 5 / 7], abs=0.05)
    assert analysis.notes == (
        "A: 3 distinct points, so 3 components",
        "A: covariance floored in 3 components",
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_the_first_two_clicks_meet_halfway(shape):
    analysis = analysed([(0, 0)], [(2, 0)], [], covariance=shape)
    assert analysis.posterior([(1, 5)])[0] == pytest.approx([0.5, 0.5, 0])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1e8, 0), (1, 1e9)])
def test_units_and_origin_change_no_posterior(shape, scale, shift):
    points = np.array(clouds(8))
    found = analysed(*points * scale + shift, covariance=shape).posterior(points[0] * scale + shift)
    expected = analysed(*points, covariance=shape).posterior(points[0])
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", [1, 4, 11])
def test_the_fit_follows_a_dragged_point_without_flicker(seed):
    classes = 2 + seed % 2
    points, frames = clouds(seed, classes, 200 // classes), []
    start, origin = analysed(*points).fit.start, points[0][0].copy()
    for along in np.linspace(1, -1, 60):
        points[0][0] = along * origin
        fit = analysed(*points, start=start)
        frames.append(fit.posterior(np.vstack(clouds(seed, classes, 100))))
    assert 0 < np.abs(np.diff(frames, axis=0)).max() < 0.04
    resumed = analysed(*points, start=fit.fit.start)  # as the next gesture begins
    assert resumed.posterior(points[0]) == pytest.approx(fit.posterior(points[0]))


@pytest.mark.parametrize("shape", ["full", "diagonal"])
def test_the_start_does_not_depend_on_a_features_unit(shape):
    for seed in range(4):
        points, model = lumps(seed, count=5), MixtureModel(3, shape)
        plain, scaled = (fitted(points * unit, model, pause_at=0) for unit in (1, [1e4, 1]))
        assert means(scaled) == pytest.approx(means(plain) * [1e4, 1])


def test_standardised_round_components_do_not_depend_on_a_features_unit():
    points, unit = lumps(2), np.array([1e4, 1])
    model = MixtureModel(3, "spherical")
    plain = fitted(points, replace(model, standardise=True))
    automatic, raw = (fitted(points * unit, model, from_table=each) for each in (True, False))
    assert automatic.log_likelihoods(points * unit) == pytest.approx(
        plain.log_likelihoods(points) - np.log(1e4)
    )
    for each in raw.densities[0].components:
        assert each.covariance[0][0] == pytest.approx(each.covariance[1][1])


def test_a_wild_cell_does_not_widen_the_other_components():
    points = np.vstack([lumps(3, count=2), [0, 9999]])
    found = fitted(points, MixtureModel(3)).log_likelihoods(points[:-1]).mean()
    assert found > GaussianMixture(2, random_state=0).fit(points[:-1]).score(points[:-1]) - 0.02


def test_no_component_of_a_few_points_is_much_thinner_than_its_class():
    for seed in range(10):
        points = np.random.default_rng(seed).normal(size=(20, 2)) @ [[9, 9], [0, 1]]
        fit = fitted(points, MixtureModel(3))
        assert fit.objective[-1] == pytest.approx(fit.log_likelihoods(points).mean())
        for each in fit.densities[0].components:
            assert eigvalsh(each.covariance, np.cov(points.T)).min() > 0.25**2


def test_one_component_is_the_plain_gaussian_however_few_the_points():
    points = lumps(0, count=1, each=5)
    (only,) = fitted(points, MixtureModel(1)).densities[0].components
    assert np.array(only.covariance) == pytest.approx(np.cov(points.T, ddof=0))

import numpy as np
import pytest
from fits import (
    PROBES,
    analysed,
    assert_grid_is_plain,
    assert_units_do_not_matter,
    blobs,
    counted_posterior,
    fitted,
    ripley,
)
from scenes import clouds
from scipy.spatial.distance import cdist
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from engine import Role
from engine.core.memo import Memo
from engine.models.fast.neighbour_index import NeighbourIndex
from engine.models.knn import KnnModel

METRICS = ["euclidean", "manhattan", "chebyshev", "mahalanobis"]
WEIGHTS = ["uniform", "distance"]


def lattice(seed, count=300):
    """Whole numbers, so that duplicates and ties abound."""
    random = np.random.default_rng(seed)
    values = random.integers(-4, 5, (count, 2))
    return values, (values[:, 0] + random.integers(-2, 3, count) > 0).astype(int)


@pytest.mark.parametrize("dimensions", [1, 2, 9])
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("metric", METRICS)
def test_agrees_with_scikit_learn(metric, weights, dimensions):
    values, labels = blobs(0, dimensions, count=250)
    values, labels, probes = values[:150], labels[:150], values[150:]
    within = values - np.array([values[labels == k].mean(axis=0) for k in labels])
    extra = {"VI": np.linalg.inv(within.T @ within)} if metric == "mahalanobis" else None
    peer = KNeighborsClassifier(
        7, weights=weights, metric=metric, metric_params=extra, algorithm="brute"
    )
    fit = fitted(KnnModel(7, weights, metric), values, labels)
    expected = peer.fit(values, labels).predict_proba(probes)
    np.testing.assert_allclose(counted_posterior(fit, labels, probes), expected, atol=1e-6)


@pytest.mark.parametrize("k", [1, 4, 30])
@pytest.mark.parametrize("metric", METRICS[:3])
@pytest.mark.parametrize("dimensions", [1, 2])
def test_every_point_tied_with_the_last_neighbour_votes(dimensions, metric, k):
    values, labels = lattice(1)
    values = values[:, :dimensions]
    probes = np.random.default_rng(2).integers(-12, 13, (200, dimensions)) / 2
    distances = cdist(probes, values, metric.replace("manhattan", "cityblock"))
    votes = (distances <= np.sort(distances)[:, k - 1, None]) @ np.eye(2)[labels]
    fit = fitted(KnnModel(k, metric=metric), values / 10, labels)  # tenths do not round alike
    expected = votes / votes.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(counted_posterior(fit, labels, probes / 10), expected)


def test_votes_are_divided_by_class_size_unless_the_correction_is_off():
    many = [(0, 1), (0, 2), (0, 3), *((100, y) for y in range(87))]
    few = [(1, 0), (2, 0), *((-100, y) for y in range(8))]
    for corrected, expected in (True, [0.142857, 0.857143]), (False, [0.6, 0.4]):
        analysis = analysed(KnnModel(corrected=corrected), many, few, priors="equal")
        assert analysis.posterior([(0, 0)])[0] == pytest.approx(expected, abs=1e-6)


def test_one_near_neighbour_outweighs_two_far_ones():
    analysis = analysed(KnnModel(3, "distance"), [(1, 0)], [(0, 2), (-4, 0)])
    assert analysis.posterior([(0, 0)])[0] == pytest.approx([0.571429, 0.428571], abs=1e-6)
    neighbours = analysis.fit.neighbours(np.zeros(2))
    assert neighbours.places.tolist() == [[1, 0], [0, 2], [-4, 0]]
    assert neighbours.labels.tolist() == [0, 1, 1]
    assert neighbours.weights.tolist() == [1, 0.5, 0.25]


@pytest.mark.parametrize("metric", METRICS)
def test_an_exact_match_takes_all_the_weight(metric):
    analysis = analysed(KnnModel(5, "distance", metric), *clouds(0, count=20))
    values, labels, _ = analysis.sample(Role.TRAINING)
    assert (analysis.posterior(values) == np.eye(3)[labels]).all()
    assert analysis.posterior(values[[31]]).tolist() == [[0, 1, 0]]
    assert analysis.fit.neighbours(values[31]).indices.tolist() == [31]


def test_k_is_capped_at_the_number_of_points():
    analysis = analysed(KnnModel(50), [(0, 0), (1, 0)], [], [(5, 5)])
    assert analysis.posterior([(5, 5)])[0] == pytest.approx([2 / 3, 0, 1 / 3])
    assert "only 3 training points, so k = 3" in analysis.notes
    assert np.isfinite(analysis.fit.leave_one_out()[0]).all()


def test_priors_cannot_move_the_boundary_of_one_neighbour():
    even, skewed = (analysed(KnnModel(1), *clouds(0), priors=p) for p in ([1, 1, 1], [999, 1, 9]))
    assert (even.decide(PROBES) == skewed.decide(PROBES)).all()
    assert "no prior or loss moves the boundary" in skewed.notes[0]


@pytest.mark.parametrize("weights", WEIGHTS)
def test_leave_one_out_agrees_with_scikit_learn(weights):
    values, labels = blobs(3, 2, count=40)
    peer = KNeighborsClassifier(4, weights=weights)
    expected = cross_val_predict(peer, values, labels, cv=LeaveOneOut(), method="predict_proba")
    shares = np.exp(fitted(KnnModel(4, weights), values, labels).leave_one_out().T)
    np.testing.assert_allclose(shares * np.bincount(labels) / 40, expected, atol=1e-12)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_a_point_left_out_leaves_its_duplicates_in(weights):
    values, labels = lattice(4, count=120)
    model = KnnModel(2, weights)
    shares = np.exp(fitted(model, values, labels).leave_one_out().T) * np.bincount(labels) / 120
    for row in range(0, 120, 3):
        others, their_labels = np.delete(values, row, axis=0), np.delete(labels, row)
        expected = counted_posterior(
            fitted(model, others, their_labels), their_labels, values[[row]]
        )
        assert shares[row] == pytest.approx(expected[0])


def test_a_heap_of_duplicates_is_searched_as_a_few_points():
    labels = np.arange(30_000) % 3 // 2
    fit = fitted(KnnModel(5), np.arange(60_000).reshape(-1, 2) // 2 % 2, labels)
    assert fit.index.places.shape == (2, 12)
    assert counted_posterior(fit, labels, [(0.1, 0)])[0] == pytest.approx([2 / 3, 1 / 3])


def test_one_neighbour_errs_between_the_bayes_error_and_twice_it():
    random, labels = np.random.default_rng(0), np.arange(20_000) % 2
    training, test = random.standard_normal((2, 20_000, 2)) + np.outer(labels, (2, 0))
    named = fitted(KnnModel(1), training, labels).log_likelihoods(test).argmax(axis=0)
    assert np.mean(named != labels) == pytest.approx(0.2248, abs=0.01)


@pytest.mark.parametrize(("k", "error"), [(1, 0.150), (3, 0.134), (5, 0.130)])
def test_error_on_ripleys_data(corpus, k, error):
    assert ripley(corpus, KnnModel(k)).scores(Role.TEST).error == pytest.approx(error)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("metric", METRICS)
def test_the_grid_is_exact(metric, weights):
    first, second, third = clouds(5, count=120)
    fit = analysed(KnnModel(6, weights, metric), first, [], second, third).fit
    assert_grid_is_plain(fit, shape=(70, 270), tolerance=1e-9)
    for half_width, centre in (0.01, 0), (3000, 0), (1, 1e6), (1e99, 0):
        assert_grid_is_plain(fit, half_width, centre, shape=(30, 21), tolerance=1e-9)
    tied = fitted(KnnModel(6, weights, metric), *lattice(6))
    assert_grid_is_plain(tied, shape=(41, 33), tolerance=1e-9)


@pytest.mark.parametrize("metric", METRICS)
def test_the_grid_stays_exact_from_one_edit_to_the_next(metric):
    (values, labels), memo, random = blobs(7, 2, count=300), Memo(), np.random.default_rng(7)
    for edit in range(16):
        row = random.integers(len(labels))
        if edit % 4 == 0:
            values[row] = random.normal(4, 3, 2)
        elif edit % 4 == 1:
            labels[row] = (labels[row] + 1) % 3
        elif edit % 4 == 2:
            values, labels = np.vstack([values, random.normal(4, 3, 2)]), np.append(labels, 1)
        else:
            values, labels = values[:-2], labels[:-2]
        fit = fitted(KnnModel(3 + edit // 10, metric=metric), values, labels, memo=memo)
        assert_grid_is_plain(fit, 7, 4, shape=(60, 45), tolerance=1e-9)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("k", [1, 4, 25])
@pytest.mark.parametrize("stride", [0.03, 1])
def test_the_grid_stays_exact_as_points_are_nudged_on_and_off_ties(stride, k, weights):
    (values, labels), memo, random = lattice(3), Memo(), np.random.default_rng(k)
    values = values.astype(float)
    for _ in range(12):
        values[:2] += stride * random.integers(-1, 2, (2, 2))
        fit = fitted(KnnModel(k, weights), values, labels, memo=memo)
        assert_grid_is_plain(fit, shape=(81, 65), tolerance=1e-9)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_leaving_one_out_stays_exact_from_one_edit_to_the_next(weights):
    (values, labels), memo, random = blobs(7, 2, count=300), Memo(), np.random.default_rng(7)
    for edit in range(12):
        row = random.integers(len(labels))
        values[row] = values[0] if edit % 2 else values[row] + random.normal(size=2)
        labels[row] = (labels[row] + (edit % 3 == 0)) % 3
        amended = fitted(KnnModel(4, weights), values, labels, memo=memo).leave_one_out()
        afresh = fitted(KnnModel(4, weights), values, labels).leave_one_out()
        assert np.exp(amended) == pytest.approx(np.exp(afresh))


def test_moving_one_point_votes_again_at_only_the_nodes_near_it(monkeypatch):
    (values, labels), memo, asked = blobs(7, 2, count=300), Memo(), []
    axis, vote = np.linspace(-3, 11, 100), NeighbourIndex.vote
    fitted(KnnModel(), values, labels, memo=memo).on_grid(axis, axis)
    monkeypatch.setattr(
        NeighbourIndex, "vote", lambda self, at: asked.append(len(at)) or vote(self, at)
    )
    values[0] += 0.1
    fitted(KnnModel(), values, labels, memo=memo).on_grid(axis, axis)
    assert 0 < sum(asked) < 300


@pytest.mark.parametrize("metric", METRICS)
def test_units_do_not_matter(metric):
    assert_units_do_not_matter(KnnModel(5, "distance", metric), clouds(8, count=40))


def test_without_points_there_are_no_neighbours():
    analysis = analysed(KnnModel(), [], [])
    assert analysis.posterior([(0, 0)]).tolist() == [[0.5, 0.5]]
    assert not len(analysis.fit.neighbours(np.zeros(2)).labels)
    assert analysis.fit.leave_one_out() is None


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "mahalanobis"])
def test_the_grid_of_many_points_is_exact(metric):
    fit = analysed(KnnModel(k=7, metric=metric), *clouds(9, count=1500)).fit
    for shape in (100, 280), (40, 30):
        assert_grid_is_plain(fit, shape=shape, tolerance=1e-12)


@pytest.mark.parametrize("k", [1, 6, 40])
def test_the_grid_of_the_most_classes_is_exact_among_heaps_and_ties(k):
    points = np.random.default_rng(k).integers(-4, 5, (32, 5, 2))
    fit = analysed(KnnModel(k=k), *points).fit
    assert_grid_is_plain(fit, shape=(101, 65), tolerance=1e-12)


def test_leaving_one_out_reports_its_progress():
    told = []
    fitted(KnnModel(), *blobs(0, 30, count=600)).leave_one_out(told.append)
    assert 0.5 < max(told) < 1

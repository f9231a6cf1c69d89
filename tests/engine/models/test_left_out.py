import numpy as np
import pytest
from fits import blobs, counted_posterior, fitted, table_of
from sklearn.neighbors import KNeighborsClassifier

from engine.analysis.splitting import cross_validate
from engine.models.knn import KnnModel


def left_out_shares(model, values, labels):
    ratios = np.exp(fitted(model, values, labels).leave_one_out().T)
    return ratios * np.bincount(labels) / len(labels)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("dimensions", [1, 2, 30])
def test_the_mahalanobis_metric_is_learnt_without_the_point(dimensions, weights):
    values, labels = blobs(5, dimensions, count=40)
    shares = left_out_shares(KnnModel(3, weights, "mahalanobis"), values, labels)
    for row in range(40):
        others, theirs = np.delete(values, row, axis=0), np.delete(labels, row)
        within = others - np.array([others[theirs == k].mean(axis=0) for k in theirs])
        inverse = {"VI": np.linalg.inv(within.T @ within)}
        peer = KNeighborsClassifier(
            3, weights=weights, metric="mahalanobis", metric_params=inverse, algorithm="brute"
        )
        expected = peer.fit(others, theirs).predict_proba(values[[row]])[0]
        assert shares[row] == pytest.approx(expected, abs=1e-6)


AWKWARD = {
    "duplicates": lambda values: values[:, :2].round(),
    "a constant feature": lambda values: np.column_stack([values[:, :3], np.ones(30)]),
    "one point's own feature": lambda values: np.column_stack([values[:, :3], np.eye(30)[4]]),
    "more features than points": lambda values: values,
    "all in one place": lambda values: 0 * values[:, :2],
}


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("case", AWKWARD)
def test_it_is_what_a_fit_without_the_point_says(case, weights):
    values, labels = blobs(6, 35, count=30)
    values, model = AWKWARD[case](values), KnnModel(4, weights, "mahalanobis")
    shares = left_out_shares(model, values, labels)
    for row in range(30):
        others, theirs = np.delete(values, row, axis=0), np.delete(labels, row)
        expected = counted_posterior(fitted(model, others, theirs), theirs, values[[row]])
        assert shares[row] == pytest.approx(expected[0], abs=1e-6)


def test_many_points_with_a_flat_covariance_are_judged_in_folds():
    values, labels = blobs(7, 3, count=300)
    with_sum = np.column_stack([values, values.sum(axis=1)])
    for table, method in (values, "leave-one-out"), (with_sum, "5-fold"):
        assert cross_validate(table_of("knn,metric=mahalanobis", table, labels)).method == method

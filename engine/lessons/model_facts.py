"""What a plane's model has learnt, and what its training points are like."""

import math

import numpy as np

from engine.analysis.boundary import boundary_name
from engine.card import eigen_axes, model_card, training_log_likelihood
from engine.core.arrays import Floats
from engine.core.points import Role
from engine.decision.bounds import ErrorBounds, error_bounds
from engine.densities.histogram import Histogram
from engine.lessons.fact import Fact, known
from engine.lessons.plane_analysis import PlaneAnalysis
from engine.models.covariance import mean_and_scatter


def _per_point(plane: PlaneAnalysis) -> float:
    total = known(training_log_likelihood(plane.analysis))
    return total / len(plane.analysis.rows(Role.TRAINING))


def _bounds(plane: PlaneAnalysis) -> ErrorBounds:
    pair = [known(plane.analysis.negative), plane.analysis.positive]
    first, second = map(plane.gaussian, pair)
    return error_bounds(first, second, plane.analysis.priors[pair])


def _linear_discriminant(plane: PlaneAnalysis, label: int) -> Floats:
    """(w1, w2, w0) of a Gaussian's discriminant, without the quadratic term."""
    gaussian = plane.gaussian(label)
    z = gaussian.whitening @ gaussian.mean
    return np.append(z @ gaussian.whitening, np.log(plane.analysis.priors[label]) - z @ z / 2)


def _log_odds_weights(plane: PlaneAnalysis) -> Floats:
    """(w1, w2, w0) of the positive class's log-odds, if that is linear."""
    analysis = plane.analysis
    forms, positive, negative = known(analysis.fit.quadrics()), analysis.positive, analysis.negative
    form = forms[positive] - forms[known(negative)]
    is_linear = np.abs(form[:2, :2]).max() <= 1e-9 * np.abs(forms[:, :2, :2]).max()
    bias = form[2, 2] + plane.log_ratio(analysis.rule.log_priors, positive)
    return known(np.append(2 * form[2, :2], bias) if is_linear else None)


def _signed_distance(plane: PlaneAnalysis) -> float:
    weights = _log_odds_weights(plane)
    return weights @ (*plane.place, 1) / np.hypot(*weights[:2])


def _correlation(plane: PlaneAnalysis, label: int) -> float:
    (first, shared), (_, second) = plane.gaussian(label).covariance
    return shared / math.sqrt(first) / math.sqrt(second)


def _sample_covariance(plane: PlaneAnalysis, label: int, first: int, second: int) -> float:
    points = plane.points(label)
    return mean_and_scatter(points)[1][first, second] / len(points)


def _sample_within(plane: PlaneAnalysis, label: int, index: int) -> float:
    places = plane.points(label)[:, 0]
    return float(np.mean(abs(places - places.mean()) <= (index + 1) * places.std()))


def _cells(plane: PlaneAnalysis, label: int) -> tuple[int, int]:
    """How many cells of a histogram's whole grid hold a point of the class, and how many exist."""
    density = plane.density(label)
    bins = known(density.bins if isinstance(density, Histogram) else None)
    places = [each.index(at) for each, at in zip(bins, plane.points(label).T, strict=False)]
    return np.unique(places, axis=1).shape[1], math.prod(len(each.cuts) + 1 for each in bins)


FACTS = {
    "parameters": Fact(
        "The model's free parameters.", lambda p: int(known(p.analysis.learnt.parameter_count))
    ),
    "log-likelihood": Fact(
        "The training points' log-likelihood; their labels', for a model with no density.",
        lambda p: training_log_likelihood(p.analysis),
    ),
    "log-likelihood.per-point": Fact("That log-likelihood per point.", _per_point),
    "boundary": Fact("The name of a two-class boundary.", lambda p: boundary_name(p.analysis)),
    "equation": Fact("The boundary's equation.", lambda p: model_card(p.analysis).equation),
    "chernoff": Fact("Chernoff's bound, for two Gaussians.", lambda p: _bounds(p).chernoff),
    "bhattacharyya": Fact("Bhattacharyya's bound.", lambda p: _bounds(p).bhattacharyya),
    "w.AXIS": Fact(
        "A weight of the positive class's log-odds, if that is linear.",
        lambda p, axis: _log_odds_weights(p).item(axis),
    ),
    "w0": Fact("The constant of a linear log-odds.", lambda p: _log_odds_weights(p)[2]),
    "w.length": Fact("The length of w.", lambda p: np.hypot(*_log_odds_weights(p)[:2])),
    "w.distance": Fact("The probe's signed distance from even odds.", _signed_distance),
    "weight.CLASS.AXIS": Fact(
        "A weight of a Gaussian's linear discriminant.",
        lambda p, k, axis: _linear_discriminant(p, k).item(axis),
    ),
    "bias.CLASS": Fact(
        "The constant of its linear discriminant.", lambda p, k: _linear_discriminant(p, k)[2]
    ),
    "linear.CLASS": Fact(
        "Its linear discriminant at the probe, without ln prior.",
        lambda p, k: _linear_discriminant(p, k) @ (*p.place, 1) - np.log(p.analysis.priors[k]),
    ),
    "mean.CLASS.AXIS": Fact("A Gaussian's mean.", lambda p, k, axis: p.gaussian(k).mean[axis]),
    "covariance.CLASS.AXIS.AXIS": Fact(
        "An entry of a Gaussian's covariance.", lambda p, k, i, j: p.gaussian(k).covariance[i][j]
    ),
    "correlation.CLASS": Fact("A Gaussian's correlation.", _correlation),
    "determinant.CLASS": Fact(
        "The determinant of its covariance.", lambda p, k: np.linalg.det(p.gaussian(k).covariance)
    ),
    "eigenvalue.CLASS.AXIS": Fact(
        "An eigenvalue of its covariance: 1 is the larger.",
        lambda p, k, axis: eigen_axes(p.gaussian(k)).deviations.item(axis) ** 2,
    ),
    "entropy.CLASS": Fact(
        "The entropy of the class's density, in nats.",
        lambda p, k: p.integral(p.density(k).exact_entropy(), rough=True),
    ),
    "cells.CLASS": Fact("The cells of a histogram's whole grid.", lambda p, k: _cells(p, k)[1]),
    "cells.CLASS.empty": Fact(
        "The share of cells with no point of the class.", lambda p, k: 1 - np.divide(*_cells(p, k))
    ),
    "count.CLASS": Fact(
        "How many training points the class has.",
        lambda p, k: int(p.analysis.sample(Role.TRAINING).counts[k]),
    ),
    "sample.mean.CLASS.AXIS": Fact(
        "The mean of the class's points.", lambda p, k, axis: p.points(k)[:, axis].mean()
    ),
    "sample.covariance.CLASS.AXIS.AXIS": Fact(
        "The points' covariance, over N.", _sample_covariance
    ),
    "sample.within.CLASS.N": Fact(
        "The points' share within N standard deviations of their mean, on the first axis.",
        _sample_within,
    ),
    "bell.within.N": Fact(
        "A 1-D Gaussian's mass within N standard deviations.",
        lambda _, index: math.erf((index + 1) / math.sqrt(2)),
    ),
    "ellipse.within.N": Fact(
        "A 2-D Gaussian's mass within Mahalanobis distance N.",
        lambda _, index: 1 - math.exp(-((index + 1) ** 2) / 2),
    ),
}

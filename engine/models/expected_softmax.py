"""The softmax of scores that are Gaussian, averaged by fixed quadrature rules."""

from functools import cache
from statistics import NormalDist

import numpy as np

from engine.core.arrays import Floats, log_sum_exp
from engine.core.grid import FLOAT32_REACH
from engine.densities import Gaussian

LINE_NODES = np.linspace(-1, 1, 40)[:, None]
PLANE_NODES, SPACE_NODES = 230, 512  # for three classes, and for more
REACH = 7.0  # standard deviations
WIDEST = 1e3  # beside a larger deviation, the sigmoid is a step


def log_expected_softmax(means: Floats, covariances: Floats, rough: bool = False) -> Floats:
    """ln E softmax(0, f), as (k + 1, n), for scores f of means (k, n) and covariances (n, k, k).

    A `rough` answer, for a picture, is summed in float32 where the scores suit that.
    """
    if len(means) == 1:
        return _log_expected_sigmoid(means[0], np.sqrt(covariances[:, 0, 0]))
    z, weights = _normal_nodes(len(means))
    roots = np.linalg.cholesky(covariances * (1 + 1e-12 * np.eye(len(means))))
    to_scores = np.concatenate([roots.swapaxes(0, 1), means[..., None]], axis=2)
    is_narrow = rough and abs(to_scores).max(initial=0) < FLOAT32_REACH
    dtype, lowest = (np.float32, -70) if is_narrow else (np.float64, -600)
    terms: Floats = np.zeros((len(means) + 1, len(roots), len(weights)), dtype)
    np.matmul(to_scores.astype(dtype), z.astype(dtype), out=terms[1:])
    terms -= terms.max(axis=0)
    np.exp(np.maximum(terms, lowest, out=terms), out=terms)
    return np.log(np.vecdot(terms, weights.astype(dtype) / terms.sum(axis=0)))


def _log_expected_sigmoid(mean: Floats, deviation: Floats) -> Floats:
    """The less likely class's ∫ sigmoid(m + s z) N(z) dz, which keeps its digits far in the tail.

    The trapezoid rule runs over t, with z = peak + width sinh t. So the nodes crowd where the
    integrand peaks, and resolve the sigmoid however much narrower it is than the Gaussian.
    """
    shrink = WIDEST / np.maximum(deviation, WIDEST)
    m, s = -abs(mean) * shrink, np.maximum(deviation * shrink, 1e-100)
    peak, width = np.minimum(s * s, -m) / s, np.minimum(1, 2 / s)
    end = np.arcsinh(REACH / width)
    growth = np.exp(LINE_NODES * end)
    z = peak + width / 2 * (growth - 1 / growth)
    f = m + s * z
    slopes = (growth + 1 / growth) / (1 + np.exp(-np.minimum(abs(f), 50)))
    step = width * end / (len(LINE_NODES) - 1) / np.sqrt(2 * np.pi)
    lesser = log_sum_exp(np.minimum(f, 0) - z * z / 2 + np.log(slopes)) + np.log(step)
    lesser = np.where(m < 0, np.minimum(lesser, -np.log(2)), -np.log(2))
    greater = np.log1p(-np.exp(lesser))
    return np.where(mean > 0, [lesser, greater], [greater, lesser])


@cache
def _normal_nodes(size: int) -> tuple[Floats, Floats]:
    """Nodes (z, 1) as (size + 1, count) and their weights, with a standard normal's moments."""
    if size == 2:
        ((z, weights, _),) = Gaussian.of(np.zeros(2), np.eye(2)).nodes(PLANE_NODES)
    else:
        half = np.vectorize(NormalDist().inv_cdf)(_hammersley(SPACE_NODES // 2, size))
        z, weights = np.concatenate([half, -half]), np.full(SPACE_NODES, 1 / SPACE_NODES)
    z = z - weights @ z
    z = np.linalg.solve(np.linalg.cholesky(z.T * weights @ z), z.T)
    return np.vstack([z, np.ones(len(weights))]), weights


def _hammersley(count: int, size: int) -> Floats:
    """Evenly spread points (count, size) in the half of the unit cube where u₁ < 1/2."""
    primes = [p for p in range(2, 8 * size) if all(p % q for q in range(2, p))][: size - 1]
    random, index = np.random.default_rng(0), np.arange(count)
    columns = [(index + 0.5) / (2 * count)]
    for base in primes:  # scrambled digits, since large bases would otherwise run in step
        digits = (random.permutation(base)[index // base**k % base] / base**k for k in range(8))
        columns.append((np.sum([*digits], axis=0).argsort().argsort() + 0.5) / count)
    return np.array(columns).T

"""Conjugate updates: the posterior has the prior's form, with the points added in.

p(θ | D) ∝ p(D | θ) p(θ). The ML estimate is the peak of the likelihood p(D | θ), and the MAP
estimate that of the posterior. The predictive averages p(x | θ) over the posterior.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.linalg import inv
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, log
from engine.core.errors import InputError
from engine.densities import Gaussian

# The mean μ of a Gaussian whose covariance Σ is known


def mean_posterior(prior: Gaussian, covariance: Floats, points: Floats) -> Gaussian:
    """p(μ | D) = N(μn, Σn), from the prior N(μ0, Σ0) and points (n, d).

    Σn⁻¹ = Σ0⁻¹ + n Σ⁻¹             precisions add
    μn   = μ0 + Σn Σ⁻¹ ∑ (x - μ0)   the mean moves from the prior's towards the points'
    """
    n, mu_0, sigma_0 = len(points), np.array(prior.mean), np.array(prior.covariance)
    sigma_n = inv(inv(sigma_0) + n * inv(covariance))
    mu_n = mu_0 + sigma_n @ inv(covariance) @ (points - mu_0).sum(axis=0)
    return Gaussian.of(mu_n, sigma_n)


def mean_likelihood(covariance: Floats, points: Floats) -> Gaussian:
    """p(D | μ) as a function of μ, scaled to an area of 1: N(the points' mean, Σ / n)."""
    return Gaussian.of(points.mean(axis=0), covariance / len(points))


def mean_predictive(posterior: Gaussian, covariance: Floats) -> Gaussian:
    """p(x | D) = N(μn, Σ + Σn): the class's own spread, plus the doubt about its mean."""
    return Gaussian.of(np.array(posterior.mean), covariance + np.array(posterior.covariance))


# A proportion θ, of which k successes in n trials have been seen


def proportion_posterior(prior: "Beta", k: int, n: int) -> "Beta":
    """p(θ | D) = Beta(a + k, b + n - k): the prior counts as a successes and b failures."""
    return Beta(prior.a + k, prior.b + n - k)


def proportion_likelihood(k: int, n: int) -> "Beta":
    """p(D | θ) = θ^k (1 - θ)^(n - k), scaled to an area of 1. Its peak is at k / n."""
    return Beta(k + 1, n - k + 1)


def smoothing_prior(a: float, values: int) -> "Beta":
    """The prior of one of V values, if each gets a added to its count: Beta(a, a (V - 1)).

    The predictive is then (k + a) / (n + a V), which is naive Bayes' smoothed share.
    """
    return Beta(a, a * (values - 1))


@dataclass(frozen=True)
class Beta:
    """p(θ) ∝ θ^(a - 1) (1 - θ)^(b - 1). Where a or b is 0 it is improper: it has no density."""

    a: float
    b: float

    def __post_init__(self) -> None:
        if not (0 <= self.a < math.inf and 0 <= self.b < math.inf):
            raise InputError("a beta distribution needs two finite numbers from 0 up")

    @property
    def is_proper(self) -> bool:
        return self.a > 0 and self.b > 0

    @property
    def mean(self) -> float | None:
        """a / (a + b). A posterior's mean is the predictive: the chance of a success next."""
        return self.a / (self.a + self.b) if self.a + self.b else None

    @property
    def variance(self) -> float | None:
        mean = self.mean
        return None if mean is None else mean * (1 - mean) / (self.a + self.b + 1)

    @property
    def mode(self) -> float | None:
        """(a - 1) / (a + b - 2), or the end to which it rises. None if it has no single peak."""
        a, b = self.a, self.b
        if a == b == 1 or max(a, b) < 1:
            return None
        return (a - 1) / (a + b - 2) if min(a, b) >= 1 else float(a > b)

    def density(self, theta: ArrayLike) -> Floats:
        if not self.is_proper:
            raise InputError(f"Beta({self.a:g}, {self.b:g}) is improper, and has no density")
        a, b, theta = self.a, self.b, np.asarray(theta, float)
        log_density = np.full(theta.shape, math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b))
        for power, base in (a - 1, theta), (b - 1, 1 - theta):
            if power:  # 0 to the power of 0 is 1
                log_density += power * log(base)
        return np.exp(log_density)

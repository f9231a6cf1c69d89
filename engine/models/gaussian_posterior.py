"""The posterior over Gaussians' means and covariances, and the predictive that averages over it.

After n points of scatter W, a normal-inverse-Wishart prior (m₀, κ₀, Ψ₀) becomes

    κ = κ₀ + n,   m = (κ₀ m₀ + n x̄) / κ,   Ψ = Ψ₀ + W + (κ₀ n / κ)(x̄ - m₀)(x̄ - m₀)'

and the predictive is Student's t about m, of shape Ψ (κ + 1) / (κ dof). A diagonal covariance has
a scaled inverse chi-square for each variance, and a round one has one for all the features.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.progress import Progress, unwatched
from engine.densities import Density, Gaussian
from engine.densities.student import IndependentT, StudentT
from engine.models.covariance import Shape, is_singular, shaped
from engine.models.model import DensityFit, Features

LEAST_DOF = 2  # with fewer, the predictive has no mean
WEAK_MEAN, WEAK_COVARIANCE = 0.01, 1.0  # what the weak prior is worth, in points


class Group(NamedTuple):
    """The classes that share a covariance."""

    labels: list[int]
    counts: Integers  # (classes,)
    means: Floats  # (classes, d)
    scatter: Floats  # (d, d), summed over the classes


class Prior(NamedTuple):
    mean: Floats
    mean_points: float  # κ₀: the mean is N(m₀, Σ / κ₀)
    variances: Floats  # the diagonal of the covariance that it expects
    covariance_points: float


class Posterior(NamedTuple):
    """Of one group."""

    labels: list[int]
    means: Floats  # m, (classes, d)
    points: Floats  # κ, (classes,)
    scale: Floats  # Ψ
    dof: float  # the predictive's degrees of freedom
    shape: Shape

    def predictives(self) -> dict[int, Density]:
        kind = IndependentT if self.shape == "diagonal" else StudentT
        return {
            label: kind(Gaussian.of(m, self.scale / self.dof * (1 + 1 / kappa)), self.dof)
            for label, m, kappa in zip(self.labels, self.means, self.points, strict=True)
        }

    def drawn(self, seed: tuple[int, ...]) -> dict[int, Density]:
        """One covariance Σ from the posterior, and then each mean from N(m, Σ / κ)."""
        random, size = np.random.default_rng([*seed, self.labels[0]]), len(self.scale)
        z, below = random.standard_normal(self.means.shape), random.standard_normal((size, size))
        if self.shape == "full":  # Bartlett's decomposition of a Wishart matrix
            squares = random.chisquare(self.dof + np.arange(size)[::-1])
            bartlett = np.tril(below, -1) + np.diag(np.sqrt(squares))
        else:
            squares = random.chisquare(self.dof, size if self.shape == "diagonal" else 1)
            bartlett = np.eye(size) * np.sqrt(squares)
        root = np.linalg.cholesky(self.scale) @ np.linalg.inv(bartlett).T
        means = self.means + z @ root.T / np.sqrt(self.points)[:, None]
        pairs = zip(self.labels, means, strict=True)
        return {label: Gaussian.of(mean, root @ root.T) for label, mean in pairs}


def reference_posterior(group: Group, shape: Shape, units: Floats) -> Posterior | None:
    """With no prior information: Geisser's. None if the points are too few or lie flat."""
    size, spare = len(group.scatter), int((group.counts - 1).sum())
    dof = {"full": spare - size + 1, "diagonal": spare, "spherical": spare * size}[shape]
    scale = _pooled(group.scatter, shape, units)
    if dof < LEAST_DOF or is_singular(scale):
        return None
    return Posterior(group.labels, group.means, group.counts * 1.0, scale, float(dof), shape)


def conjugate_posterior(group: Group, prior: Prior, shape: Shape, units: Floats) -> Posterior:
    kappas, offsets = prior.mean_points + group.counts, group.means - prior.mean
    pulls = prior.mean_points / kappas
    scatter = prior.covariance_points * np.diag(prior.variances) + group.scatter
    scatter += offsets.T * (pulls * group.counts) @ offsets
    points = prior.covariance_points + int(group.counts.sum())
    dof = LEAST_DOF + points * (len(scatter) if shape == "spherical" else 1)
    # A prior's mean that is very far away would drown the other directions in rounding error.
    scale = _pooled(scatter + 1e-13 * np.diag(scatter.diagonal()), shape, units)
    means = group.means - pulls[:, None] * offsets
    return Posterior(group.labels, means, kappas, scale, float(dof), shape)


def _pooled(scatter: Floats, shape: Shape, units: Floats) -> Floats:
    """Ψ. Every feature adds its squares to a round covariance's one variance."""
    scale = np.outer(units, units)
    return shaped(scatter / scale, shape) * scale * (len(units) if shape == "spherical" else 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class PredictiveFit(DensityFit):
    formula: ClassVar[str] = (
        r"g_i(x) = \ln \int p(x \mid \mu, \Sigma) \, p(\mu, \Sigma \mid D) \, d\mu \, d\Sigma"
        r" + \ln P(\omega_i)"
    )

    posteriors: tuple[Posterior, ...]
    kept: Features  # those of the posteriors' features that have not been integrated out

    def marginal(self, keep: Features, progress: Progress = unwatched) -> "PredictiveFit":
        return PredictiveFit(
            densities=super().marginal(keep).densities,
            posteriors=self.posteriors,
            kept=tuple(self.kept[k] for k in keep),
        )

    def drawn(self, seed: tuple[int, ...]) -> DensityFit:
        found = {k: d for each in self.posteriors for k, d in each.drawn(seed).items()}
        whole = DensityFit(densities=tuple(map(found.get, range(len(self.densities)))))
        is_whole = self.kept == tuple(range(len(self.posteriors[0].scale)))
        return whole if is_whole else whole.marginal(self.kept)

"""One Gaussian for each class.

The two functions are the whole method. The model adds its settings, and gets the same densities
sooner from `densities.Gaussian`, which factors each covariance once.
"""

from dataclasses import dataclass
from itertools import cycle
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import Floats, as_vector
from engine.core.record import Coordinate
from engine.core.wording import counted
from engine.densities import Density, Gaussian
from engine.models.covariance import (
    ShapeSetting,
    feature_variances,
    floored,
    free_parameters,
    indicator_shortfall,
    is_singular,
    mean_and_scatter,
    reference_variances,
    shaped,
)
from engine.models.fast.shrinkage_path import shrinkage_path
from engine.models.gaussian_posterior import (
    WEAK_COVARIANCE,
    WEAK_MEAN,
    Group,
    PredictiveFit,
    Prior,
    conjugate_posterior,
    reference_posterior,
)
from engine.models.model import DensityFit, Model, Training
from engine.models.standardising import StandardiseSetting, standard_units


def log_density(x: Floats, mu: Floats, sigma: Floats) -> Floats:
    """ln N(x; μ, Σ) = -½ (x - μ)' Σ⁻¹ (x - μ) - ½ ln |Σ| - (d/2) ln 2π, for points x (n, d)."""
    squared_mahalanobis = np.vecdot((x - mu) @ np.linalg.inv(sigma), x - mu)
    return -(squared_mahalanobis + np.linalg.slogdet(sigma)[1] + len(mu) * np.log(2 * np.pi)) / 2


def maximum_likelihood(x: Floats) -> tuple[Floats, Floats]:
    """μ = (1/n) sum of x, and Σ = (1/n) sum of (x - μ)(x - μ)', for one class's points (n, d)."""
    mu = x.mean(axis=0)
    return mu, (x - mu).T @ (x - mu) / len(x)


class GaussianModel(Model, frozen=True, tag="gaussian"):
    title: ClassVar[str] = "Gaussian"
    has_means: ClassVar[bool] = True

    covariance: ShapeSetting = "full"
    shared: Annotated[
        bool,
        Meta(
            title="Same for all classes",
            description="Pool one covariance over the classes. Boundaries are then straight.",
        ),
    ] = False
    estimate: Annotated[
        Literal["ml", "unbiased", "bayes"],
        Meta(
            title="Estimate",
            description="ML divides the scatter by N, and Unbiased by N − 1. Both plug in one "
            "estimate. The predictive averages over every mean and covariance that the points "
            "allow.",
            extra={
                "labels": {"ml": "ML", "unbiased": "Unbiased", "bayes": "Predictive"},
                "rare": True,
            },
        ),
    ] = "ml"
    shrinkage: Annotated[
        float,
        Meta(
            ge=0,
            le=1,
            title="Shrinkage",
            description="How far to pull each covariance toward a round one of the same size.",
            extra={"rare": True},
        ),
    ] = 0.0
    prior_strength: Annotated[
        float,
        Meta(
            ge=0,
            le=1e12,
            title="Mean prior",
            description="The precision (1 / variance) of a round Gaussian prior on each mean. "
            "Above 0, a plug-in rule's means are MAP estimates.",
            extra={"rare": True},
        ),
    ] = 0.0
    prior_mean: Annotated[
        tuple[Coordinate, Coordinate],
        Meta(title="Centred on", description="The prior's own mean.", extra={"rare": True}),
    ] = (0.0, 0.0)
    standardise: StandardiseSetting = None
    covariance_prior: Annotated[
        float,
        Meta(
            ge=0,
            le=1e6,
            title="Covariance prior",
            description="How many points the prior on each covariance is worth. It expects the "
            "variances of all the points together, and no correlation.",
            extra={"rare": True},
        ),
    ] = 0.0

    @classmethod
    def variants(cls) -> tuple[Self, ...]:
        return cls(shared=True), cls()

    @property
    def name(self) -> str:
        return f"{self.title} ({'LDA' if self.shared else 'QDA'})"

    @property
    def formula(self) -> str:
        if self.shared:
            return (
                r"g_i(x) = \mu_i^\top \Sigma^{-1} x - \tfrac{1}{2} \mu_i^\top \Sigma^{-1} \mu_i"
                r" + \ln P(\omega_i)"
            )
        return (
            r"g_i(x) = -\tfrac{1}{2} (x - \mu_i)^\top \Sigma_i^{-1} (x - \mu_i)"
            r" - \tfrac{1}{2} \ln |\Sigma_i| + \ln P(\omega_i)"
        )

    @property
    def plug_in(self) -> Self | None:
        return replace(self, estimate="ml", shrinkage=0.0) if self.estimate == "bayes" else None

    @property
    def estimate_name(self) -> str:
        if self.estimate == "bayes":
            return "Predictive"
        return "MAP" if self.prior_strength else "ML" if self.estimate == "ml" else "Unbiased"

    def uses(self, setting: str) -> bool:
        if setting == "covariance_prior":
            return self.estimate == "bayes"
        if setting == "shrinkage":
            return self.covariance != "spherical" and self.estimate != "bayes"
        if setting == "standardise":  # only what is round depends on the units
            return self.covariance == "spherical" or (self.uses("shrinkage") and self.shrinkage > 0)
        return setting != "prior_mean" or self.prior_strength > 0

    def log_likelihoods_along(
        self, setting: str, values: tuple[Any, ...], training: Training, points: Floats
    ) -> Floats | None:
        if setting != "shrinkage" or not self.uses(setting) or self.prior_strength:
            return None
        inputs = replace(self, shrinkage=0.0), self.standardise, values, training, points
        return training.memo("every shrinkage", shrinkage_path, *inputs)

    def transformed(self, matrix: Floats, shift: Floats) -> Self:
        if not self.prior_strength:
            return self
        mean = (matrix @ self.prior_mean + shift).clip(-limits.MAGNITUDE, limits.MAGNITUDE)
        return replace(self, prior_mean=as_vector(mean))

    def fit(self, training: Training) -> DensityFit:
        sample = training.sample
        densities: list[Gaussian | None] = [None] * sample.classes
        labels = sample.counts.nonzero()[0].tolist()
        if not labels:
            return DensityFit(densities=tuple(densities), parameter_count=0)
        limits.check_covariances(len(labels), sample.values.shape[1])
        counts = sample.counts[labels]
        moments = [
            training.memo(("moments", k), mean_and_scatter, sample.of_class(k)) for k in labels
        ]
        means, scatters = map(np.array, zip(*moments, strict=True))

        groups, sums = [[k] for k in labels], scatters
        divisors = counts - (self.estimate == "unbiased")
        if self.shared:
            groups, sums, divisors = [labels], scatters.sum(axis=0)[None], divisors.sum()[None]
        elif any(training.indicators):
            sizes = np.maximum(divisors, 1)[:, None, None]
            sums = sums + sizes * indicator_shortfall(
                sums / sizes, self.covariance, training.indicators
            )
        # Covariances are shaped and floored in standard units, and then carried back.
        units = standard_units(self.uses("standardise") and self.standardise, training)
        count = means.size + len(groups) * free_parameters(self.covariance, means.shape[1])
        if self.estimate == "bayes":
            places = [np.searchsorted(labels, group) for group in groups]
            parts = zip(groups, places, sums, strict=True)
            pooled = [Group(group, counts[at], means[at], scatter) for group, at, scatter in parts]
            return self._predictive(pooled, training, units, count)
        scale = np.ones((1, 1)) if units is None else np.outer(units, units)
        full = sums / np.maximum(divisors, 1)[:, None, None] / scale
        covariances = shaped(full, self.covariance)
        if self.shrinkage:
            spherical = shaped(full, "spherical")
            covariances = (1 - self.shrinkage) * covariances + self.shrinkage * spherical
        notes, mean_covariances = [], {}
        for flat in is_singular(covariances).nonzero()[0]:
            variances = training.memo("variances", feature_variances, sample.values)
            variances = variances / scale.diagonal()
            covariances[flat] = floored(covariances[flat], self.covariance, variances)
            names = " and ".join(training.names[k] for k in groups[flat])
            points = counted(sample.counts[groups[flat]].sum(), "point")
            notes.append(f"{names}: {points}, covariance floored")
        covariances *= scale
        for k, mean, covariance in zip(labels, means, cycle(covariances)):
            if self.prior_strength:
                error = covariance / sample.counts[k]
                mean, mean_covariances[k] = self._mean_posterior(mean, error)
            # An unchanged class keeps its density object, with its cached factors.
            densities[k] = training.memo(("density", k), Gaussian.of, mean, covariance)

        return GaussianFit(
            densities=tuple(densities),
            parameter_count=count,
            notes=tuple(notes),
            covariance_floored=bool(notes),
            units=units,
            mean_covariances=mean_covariances,
        )

    def _predictive(
        self, groups: list[Group], training: Training, units: Floats | None, count: int
    ) -> PredictiveFit:
        size = len(groups[0].scatter)
        unit = np.ones(size) if units is None else units
        has_prior = self.prior_strength or self.covariance_prior
        posteriors, notes = [], []
        densities: dict[int, Density] = {}
        for group in groups:
            posterior = None if has_prior else reference_posterior(group, self.covariance, unit)
            if not posterior:
                prior = self._prior(group, training)
                posterior = conjugate_posterior(group, prior, self.covariance, unit)
                if not has_prior:
                    names = " and ".join(training.names[k] for k in group.labels)
                    notes.append(
                        f"{names}: {counted(group.counts.sum(), 'point')}, weak prior used"
                    )
            posteriors.append(posterior)
            densities |= posterior.predictives()
        return PredictiveFit(
            densities=tuple(map(densities.get, range(training.sample.classes))),
            parameter_count=count,
            notes=tuple(notes),
            units=units,
            posteriors=tuple(posteriors),
            kept=tuple(range(size)),
        )

    def _prior(self, group: Group, training: Training) -> Prior:
        """The normal-inverse-Wishart prior, which is weak in whatever is not set."""
        values = training.sample.values
        variances = reference_variances(training.memo("variances", feature_variances, values))
        mean, mean_points = values.mean(axis=0), WEAK_MEAN
        if self.prior_strength:  # N(m0, Σ / κ0) has the precision s if κ0 = s times the variance
            variance = group.scatter.diagonal().mean() / group.counts.sum() or variances.mean()
            mean, mean_points = self._prior_centre(len(mean)), self.prior_strength * variance
        return Prior(mean, mean_points, variances, self.covariance_prior or WEAK_COVARIANCE)

    def _prior_centre(self, size: int) -> Floats:
        """Features past the plane's two have a prior mean of 0."""
        return np.append(self.prior_mean, np.zeros(size))[:size]

    def _mean_posterior(self, mean: Floats, error: Floats) -> tuple[Floats, Floats]:
        """The true mean's posterior, from a prior N(m0, I/s) and a sample mean of covariance E.

        With A = I + s E, its mean is m0 + inv(A)(mean - m0) and its covariance inv(A) E.
        """
        centre = self._prior_centre(len(mean))
        pull = np.eye(len(mean)) + self.prior_strength * error
        return centre + np.linalg.solve(pull, mean - centre), np.linalg.solve(pull, error)


@dataclass(frozen=True, eq=False, kw_only=True)
class GaussianFit(DensityFit):
    mean_covariances: dict[int, Floats]  # under a prior: each mean's posterior covariance

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        named = super().parameters(label)
        if (of_mean := self.mean_covariances.get(label)) is not None:
            named["posterior covariance of the mean"] = of_mean
            named["predictive covariance"] = of_mean + np.array(named["covariance"])
        return named

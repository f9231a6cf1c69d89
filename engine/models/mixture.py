"""A mixture of Gaussians for each class, fitted by EM."""

from dataclasses import replace
from functools import partial
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from msgspec import Meta

from engine.arrays import Floats, Matrix, as_matrix, as_vector
from engine.densities import Gaussian
from engine.densities.mixture import Mixture
from engine.models.class_fields import FieldKeepingFit
from engine.models.covariance import (
    FLOOR,
    Shape,
    ShapeSetting,
    feature_variances,
    free_parameters,
    reference_variances,
)
from engine.models.em import THINNEST, Components, Em, Run
from engine.models.model import DensityFit, Model, Training, part_of
from engine.wording import counted

MOST_COMPONENTS = 20
MOST_STEPS = 200
PATIENCE = 2  # the search by BIC ends when this many sizes in a row fail to beat the best
NO_SPREAD = 1e-280  # a fraction of a smaller variance could underflow

ComponentCount = Annotated[int, Meta(ge=1, le=MOST_COMPONENTS)]


class ClassFit(NamedTuple):
    density: Mixture
    objective: Floats  # the summed log-likelihood, at the start and after each step
    start: Matrix
    remarks: list[str]


class MixtureModel(Model, frozen=True, tag="mixture"):
    """A row of the fit's `start` is one component: class, mixture's size, weight, mean, covariance.

    It holds every size that BIC tried, so that all of them go on from where they were.
    """

    title: ClassVar[str] = "Gaussian mixture"
    objective_name: ClassVar[str] = "Log-likelihood per point"

    components: Annotated[
        ComponentCount | None,
        Meta(
            title="Components",
            description="How many Gaussians make up each class. Automatic: chosen by BIC.",
        ),
    ] = 3
    covariance: ShapeSetting = "full"

    @property
    def formula(self) -> str:
        return (
            r"g_i(x) = \ln \sum_k w_{ik} \, \mathcal{N}(x; \mu_{ik}, \Sigma_{ik})"
            r" + \ln P(\omega_i)"
        )

    def fit(self, training: Training) -> DensityFit:
        sample = training.sample
        labels = np.flatnonzero(sample.counts).tolist()
        if not labels:
            return DensityFit(densities=(None,) * sample.classes, parameter_count=0)
        variances = feature_variances(sample.values)
        fits: dict[int, ClassFit] = {}
        for index, label in enumerate(labels):
            points = sample.of_class(label)
            fits[label] = training.memo(
                ("mixture", label),
                partial(_fit_class, _part_of(training, index, len(labels))),
                self,
                points,
                _units(feature_variances(points), variances, self.covariance),
                tuple(row[1:] for row in training.start or () if row and row[0] == label),
                training.seed,
                training.pause_at,
            )

        steps = np.arange(max(len(each.objective) for each in fits.values()))
        total = sum(each.objective.take(steps, mode="clip") for each in fits.values())
        return FieldKeepingFit(
            memo=training.memo,
            densities=tuple(fits[k].density if k in fits else None for k in range(sample.classes)),
            parameter_count=sum(
                self.free_parameters(len(each.density.weights), len(variances))
                for each in fits.values()
            ),
            notes=tuple(
                f"{training.names[k]}: {remark}" for k in labels for remark in fits[k].remarks
            ),
            objective=as_vector(total / sample.counts.sum()),
            start=tuple((float(k), *row) for k in labels for row in fits[k].start),
        )

    def free_parameters(self, size: int, dimensions: int) -> int:
        """Of one class: a weight, a mean and a covariance each, with the weights summing to 1."""
        return size * (1 + dimensions + free_parameters(self.covariance, dimensions)) - 1


def _fit_class(
    training: Training,
    model: MixtureModel,
    points: Floats,
    units: Floats,
    start: Matrix,
    seed: int,
    pause_at: int | None,
) -> ClassFit:
    """`training` serves only to count steps; the result depends on the other inputs alone."""
    count, dimensions = points.shape
    scaling = Scaling(points[0] + (points - points[0]).mean(axis=0), units)
    em = Em((points - scaling.origin) / units, model.covariance)
    most = _distinct(points, model.components or MOST_COMPONENTS)

    def run(size: int, watched: Training) -> Run:
        earlier = scaling.read(start, size, model.covariance)
        if first := earlier and em.resumed(earlier):
            return em.run(first, watched.steps(MOST_STEPS), gradual=True)
        first = em.seeded(size, units, np.random.default_rng([seed, size]))
        return em.run(first, watched.steps(MOST_STEPS))

    def bic(size: int) -> float:
        penalty = model.free_parameters(size, dimensions) * np.log(count)
        return penalty - 2 * count * runs[size].objective[-1]

    runs: dict[int, Run] = {}
    remarks = []
    if model.components:
        best = most
        runs[best] = run(best, training)
        if best < model.components:
            remarks.append(f"{counted(best, 'distinct point')}, so {counted(best, 'component')}")
    else:
        for size in range(1, most + 1):
            runs[size] = run(size, replace(_part_of(training, size - 1, most), pause_at=None))
            best = min(runs, key=bic)
            if size == best + PATIENCE:
                break
        if pause_at is not None:  # watch the winner alone, from its beginning
            runs[best] = run(best, _part_of(training, most, most))
        remarks.append(f"{counted(best, 'component')}, chosen by BIC")

    last, objective = runs[best].last, runs[best].objective
    if last.floored:
        remarks.append(f"covariance floored in {counted(last.floored, 'component')}")
    if len(objective) > MOST_STEPS:
        remarks.append(f"EM stopped after {MOST_STEPS} steps, still improving")
    return ClassFit(
        scaling.mixture(last),
        count * (np.array(objective) - np.log(units).sum()),
        tuple(row for each in runs.values() for row in scaling.written(each.resume)),
        remarks,
    )


class Scaling(NamedTuple):
    """EM works on (x - origin) / units. This carries components to the data's units and back."""

    origin: Floats
    units: Floats

    def _moments(self, components: Components) -> tuple[Floats, Floats]:
        means = self.origin + components.means * self.units
        return means, components.covariances * np.outer(self.units, self.units)

    def mixture(self, components: Components) -> Mixture:
        gaussians = tuple(map(Gaussian.of, *self._moments(components)))
        return Mixture(as_vector(components.weights), gaussians)

    def written(self, components: Components) -> Matrix:
        """A row for each component: how many there are, its weight, mean and covariance."""
        means, covariances = self._moments(components)
        size = len(means)
        columns = np.full(size, size), components.weights, means, covariances.reshape(size, -1)
        return as_matrix(np.column_stack(columns))

    def read(self, start: Matrix, size: int, shape: Shape) -> Components | None:
        """The written mixture of this size, unless it is absent or malformed."""
        d = len(self.units)
        rows = [row[1:] for row in start if row and row[0] == size]
        if len(rows) != size or any(len(row) != 1 + d + d * d for row in rows):
            return None
        table = np.array(rows, dtype=float)
        with np.errstate(over="ignore"):
            weights, means = table[:, 0], (table[:, 1 : 1 + d] - self.origin) / self.units
            covariances = table[:, 1 + d :].reshape(size, d, d) / np.outer(self.units, self.units)
        sane = all(np.abs(each).max() < 1e50 for each in (weights, means, covariances))
        if not (sane and weights.min() > 1e-200):
            return None
        return Components.of(weights, means, covariances, shape)


def _units(own: Floats, overall: Floats, shape: Shape) -> Floats:
    """The length of 1 along each feature, from the class's variances and the whole sample's.

    It is the class's own spread, so that other classes leave its fit alone. Where it has none,
    the length makes EM's floor that of a single Gaussian.
    """
    if shape != "spherical" and own.min() > NO_SPREAD:
        return np.sqrt(own)
    fallback = FLOOR / THINNEST * reference_variances(np.where(overall > NO_SPREAD, overall, 0))
    if shape == "spherical":
        own, fallback = np.full_like(own, own.mean()), np.full_like(own, fallback.mean())
    return np.sqrt(np.where(own > NO_SPREAD, own, fallback))


def _distinct(points: Floats, enough: int) -> int:
    """How many different points there are, counting no further than is needed."""
    seen = set()
    for point in points:
        seen.add(tuple(point.tolist()))
        if len(seen) == enough:
            break
    return len(seen)


def _part_of(training: Training, index: int, parts: int) -> Training:
    """The same training, whose progress fills only one of several equal parts."""
    return replace(training, progress=part_of(training.progress, index, parts))

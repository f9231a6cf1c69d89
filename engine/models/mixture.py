"""A mixture of Gaussians for each class, fitted by expectation-maximisation (EM).

EM repeats `e_step` and `m_step`. The model takes the same steps sooner, in `fast/em_steps.py`;
`em.py` says where they start and when they stop.
"""

from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from msgspec import Meta

from engine.core import limits
from engine.core.arrays import Floats, Matrix, as_vector, log_sum_exp
from engine.core.progress import Progress, part_of
from engine.core.wording import counted
from engine.densities.mixture import Mixture
from engine.models import gaussian
from engine.models.covariance import ShapeSetting, feature_variances, free_parameters
from engine.models.em import Em
from engine.models.em_scaling import Scaling, class_units, robust_variances
from engine.models.fast.class_fields import CachingDensityFit
from engine.models.model import DensityFit, Model, Training, steps
from engine.models.standardising import StandardiseSetting, standard_units

MOST_COMPONENTS = 20
MOST_STEPS = 200
PATIENCE = 2  # the search by BIC ends when this many sizes in a row fail to beat the best
CHOICE = 0  # in a start's row, in place of a size

ComponentCount = Annotated[int, Meta(ge=1, le=MOST_COMPONENTS)]


def e_step(x: Floats, w: Floats, mu: Floats, sigma: Floats) -> tuple[Floats, Floats]:
    """The responsibilities r_kn = w_k N(x_n; μ_k, Σ_k) / p(x_n), and the mixture's ln p(x_n)."""
    log_joint = np.array(
        [np.log(w[k]) + gaussian.log_density(x, mu[k], sigma[k]) for k in range(len(w))]
    )
    log_p = log_sum_exp(log_joint)
    return np.exp(log_joint - log_p), log_p


def m_step(x: Floats, r: Floats) -> tuple[Floats, Floats, Floats]:
    """Each component's weight w, mean μ and covariance Σ, counting point n r_kn times."""
    n = r.sum(axis=1)
    mu = r @ x / n[:, None]
    sigma = np.array([r[k] * (x - mu[k]).T @ (x - mu[k]) / n[k] for k in range(len(n))])
    return n / len(x), mu, sigma


class ClassFit(NamedTuple):
    density: Mixture
    objective: Floats  # the summed log-likelihood, at the start and after each step
    start: Matrix
    remarks: list[str]


class MixtureModel(Model, frozen=True, tag="mixture"):
    """A row of the fit's `start` is one component: class, mixture's size, weight, mean, covariance.

    It holds every size that BIC tried, so that all of them go on from where they were. A
    further row then holds the class, CHOICE, the size that was chosen and the number of points.
    """

    title: ClassVar[str] = "Gaussian mixture"
    objective_name: ClassVar[str] = "Log-likelihood per point"
    is_fitted_by_em: ClassVar[bool] = True
    formula = (
        r"g_i(x) = \ln \sum_k w_{ik} \, \mathcal{N}(x; \mu_{ik}, \Sigma_{ik})"
        r" + \ln P(\omega_i)"
    )

    components: Annotated[
        ComponentCount | None,
        Meta(
            title="Components",
            description="How many Gaussians make up each class. Automatic: chosen by BIC.",
        ),
    ] = 3
    covariance: ShapeSetting = "full"
    standardise: StandardiseSetting = None

    def uses(self, setting: str) -> bool:
        return setting != "standardise" or self.covariance == "spherical"

    def fit(self, training: Training) -> DensityFit:
        sample = training.sample
        labels = np.flatnonzero(sample.counts).tolist()
        if not labels:
            return DensityFit(densities=(None,) * sample.classes, parameter_count=0)
        limits.check_covariances(len(labels) * (self.components or 1), sample.values.shape[1])
        variances = feature_variances(sample.values)
        units = standard_units(self.uses("standardise") and self.standardise, training, robust=True)
        fits: dict[int, ClassFit] = {}
        for index, label in enumerate(labels):
            points = sample.of_class(label)
            own = training.memo(("class variances", label), robust_variances, points)
            fits[label] = training.memo(
                ("mixture", label),
                _fit_class,
                self,
                points,
                class_units(own, variances, self.covariance, units),
                training.indicators,
                tuple(row[1:] for row in training.start or () if row and row[0] == label),
                training.seed,
                training.pause_at,
                progress=part_of(training.progress, index, len(labels)),
            )

        taken = np.arange(max(len(each.objective) for each in fits.values()))
        total = sum(each.objective.take(taken, mode="clip") for each in fits.values())
        sizes = (len(each.density.weights) for each in fits.values())
        return CachingDensityFit(
            memo=training.memo,
            units=units,
            densities=tuple(fits[k].density if k in fits else None for k in range(sample.classes)),
            parameter_count=sum(self.free_parameters(size, len(variances)) for size in sizes),
            notes=tuple(f"{training.names[k]}: {text}" for k in labels for text in fits[k].remarks),
            objective=as_vector(total / sample.counts.sum()),
            start=tuple((float(k), *row) for k in labels for row in fits[k].start),
        )

    def free_parameters(self, size: int, dimensions: int) -> int:
        """Of one class: a weight, a mean and a covariance each, with the weights summing to 1."""
        return size * (1 + dimensions + free_parameters(self.covariance, dimensions)) - 1


def _fit_class(
    model: MixtureModel,
    points: Floats,
    units: Floats,
    indicators: tuple[bool, ...],
    start: Matrix,
    seed: int,
    pause_at: int | None,
    progress: Progress,
) -> ClassFit:
    """One class's mixture, of the size that is asked for or else of least BIC."""
    count, dimensions = points.shape
    most = _distinct(points, model.components or MOST_COMPONENTS)

    def run(size: int, pause_at: int | None, progress: Progress) -> ClassFit:
        scaling = Scaling.of(points, units, model.covariance, size, indicators)
        em = Em(scaling(points), model.covariance, scaling.floor)
        earlier = scaling.from_rows(start, size, em)
        resumed = earlier and em.warm_start(earlier)
        first = resumed or em.cold_start(size, scaling.root, np.random.default_rng([seed, size]))
        result, remarks = em.run(first, steps(MOST_STEPS, pause_at, progress), bool(resumed)), []
        flat = np.count_nonzero(result.last.variances < 1.001 * em.floor, axis=1)
        if floored := np.count_nonzero(flat > sum(indicators)):  # an indicator is often flat
            remarks.append(f"covariance floored in {counted(int(floored), 'component')}")
        if len(result.objective) > MOST_STEPS:
            remarks.append(f"EM stopped after {MOST_STEPS} steps, still improving")
        objective = count * (np.array(result.objective) - scaling.log_volume)
        resume = earlier if earlier and result.resume is resumed else result.resume
        density, rows = scaling.mixture(result.last), scaling.rows(resume)
        return ClassFit(density, objective, rows, remarks)

    def bic(size: int) -> float:
        log_likelihood = fits[size].objective[-1]
        return model.free_parameters(size, dimensions) * np.log(count) - 2 * log_likelihood

    fits: dict[int, ClassFit] = {}
    remarks, choice = [], []
    if model.components:
        best = most
        fits[best] = run(best, pause_at, progress)
        if best < model.components:
            remarks.append(f"{counted(best, 'distinct point')}, so {counted(best, 'component')}")
    else:
        for size in range(1, most + 1):
            fits[size] = run(size, None, part_of(progress, size - 1, most))
            best = min(fits, key=bic)
            if size == best + PATIENCE:
                break
        preferred, best = best, _held_size(start, count, most) or best
        if best not in fits:
            fits[best] = run(best, None, part_of(progress, most, most))
        padding = [0] * (len(fits[best].start[0]) - 3)
        choice.append(as_vector(np.array([CHOICE, best, count, *padding], float)))
        if pause_at is not None:  # watch the winner alone, from its beginning
            fits[best] = run(best, pause_at, part_of(progress, most, most))
        since = "" if best == preferred else f" before the points moved; it now prefers {preferred}"
        remarks.append(f"{counted(best, 'component')}, chosen by BIC{since}")
    starts = (*(row for each in fits.values() for row in each.start), *choice)
    return fits[best]._replace(start=starts, remarks=remarks + fits[best].remarks)


def _held_size(start: Matrix, count: int, most: int) -> int | None:
    """The size that BIC chose, if the points have only moved since: another would be a jump."""
    heads = [row[:3] for row in start]
    return next((size for size in range(1, most + 1) if (CHOICE, size, count) in heads), None)


def _distinct(points: Floats, enough: int) -> int:
    """How many different points there are, counting no further than is needed."""
    seen = set()
    for point in points:
        seen.add(tuple(point.tolist()))
        if len(seen) == enough:
            break
    return len(seen)

"""The interface of every model. Other code asks these classes, and never which model it has."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike, NDArray

from engine.core.arrays import Floats, Mask, Matrix, Vector
from engine.core.categories import Categories
from engine.core.grid import Bands, pointwise, stacked
from engine.core.memo import Memo, StageInputs
from engine.core.points import Sample
from engine.core.progress import Progress, in_batches, unwatched
from engine.core.record import Record
from engine.core.wording import counted
from engine.densities import Density, Gaussian, Mixture
from engine.densities.fast.gaussian_batch import GaussianBatch
from engine.densities.kernel_sum import KernelSum
from engine.models.count_tables import CountTable
from engine.models.nearness import Nearness
from engine.models.own_score import OwnScore
from engine.models.workings import HiddenLayer, WeightPath

Features = tuple[int, ...]
Learnt = Literal["densities", "the posterior", "the boundary", "nothing"]


@dataclass(frozen=True, eq=False)
class Training(StageInputs):
    """All that a fit may depend on. Priors and losses are absent, so they never refit anything."""

    sample: Sample  # any class may be empty; a row has gaps only for a model that `skips_gaps`
    names: tuple[str, ...]
    truths: tuple[Density | None, ...] = ()  # given only to a model that `reads_truth`
    seed: int = 0
    start: Matrix | None = None  # an earlier `Fit.start`; ignored if its shape no longer suits
    pause_at: int | None = None  # the step at which an iterative fit is being watched
    memo: Memo = field(default_factory=Memo, compare=False)
    progress: Progress = field(default=unwatched, compare=False)
    from_table: bool = False  # if so, the features may be in unlike units
    is_one_dimensional: bool = False  # the problem has one feature, as against one that is observed
    categories: Categories = ()  # of the sample's features; () if all are numeric
    features: tuple[str, ...] = ()  # their names, which are needed only beside `categories`
    indicators: tuple[bool, ...] = ()  # which features are indicator columns; () if none can be

    def narrowed(self, keep: Features) -> Self:
        """The same points, on only some of their features."""
        return replace(
            self,
            sample=self.sample._replace(values=self.sample.values[:, list(keep)]),
            categories=self.categories and tuple(self.categories[k] for k in keep),
            features=self.features and tuple(self.features[k] for k in keep),
            indicators=self.indicators and tuple(self.indicators[k] for k in keep),
        )


def steps(most: int, pause_at: int | None, progress: Progress) -> Iterator[int]:
    """The steps that an iterative fit may take. Each is a chance to cancel it."""
    for step in range(most)[:pause_at]:
        progress(step / most)
        yield step


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """A fitted model. Its one duty is `log_likelihoods`; all else is derived from those."""

    formula: ClassVar[str] = ""  # the discriminant, where it is not the model's own

    present: Mask  # (classes,): False for a class that is left out
    parameter_count: int | None = None  # None for a model that keeps its points instead
    notes: tuple[str, ...] = ()  # remarks for the user; code never reads their words
    covariance_floored: bool = False  # whether a singular covariance had to be widened
    units: Floats | None = None  # (d,): what each feature is divided by, if it is standardised
    objective: tuple[float, ...] = ()  # of an iterative fit: at its start and after each step
    start: Matrix | None = None  # of an iterative fit: the parameters from which it can go on

    @property
    def has_density(self) -> bool:
        """Whether the likelihoods are densities or probabilities of x, and not just ratios."""
        return False

    @property
    def size_in_words(self) -> str:
        """How much was learnt, such as "11 parameters"."""
        count = self.parameter_count
        return "Stores its points" if count is None else counted(count, "parameter")

    def log_likelihoods(self, points: Floats) -> Floats:
        """ln p(x | class) for points (n, d), as (classes, n), and -inf for an absent class.

        A model of the posterior gives it up to a term that is common to the classes.
        """
        raise NotImplementedError

    def evaluate(self, points: Floats, progress: Progress) -> Floats:
        """`log_likelihoods` as a job that can be cancelled, and may reuse the last frame's work."""
        return in_batches(self.log_likelihoods, points, progress)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        """`log_likelihoods` on an evenly spaced 2-D grid, as (classes, rows, len(xs))."""
        return pointwise(self.log_likelihoods, xs, ys)

    def marginal(self, keep: Features, progress: Progress = unwatched) -> "Fit | None":
        """The fit on only some features, or None if the model must be fitted to them afresh."""
        return None

    def drawn(self, seed: tuple[int, ...]) -> "Fit":
        """Of a predictive: the fit whose parameters are one draw from their posterior."""
        return self

    def count_tables(self) -> dict[int, CountTable]:
        """If the model counts each value in each class: a table for each categorical feature."""
        return {}

    def log_factors(self, point: Floats) -> Floats | None:
        """For a model with count tables: ln p(x_j | class) at a point (d,), as (d, classes).

        A feature that is missing, or whose value was never seen, has a row of NaN. The other rows
        sum to the log-likelihoods.
        """
        return None

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        """What was learnt about a class that is present, by name, in the data's own units."""
        return {} if self.units is None else {"standardised by": self.units}

    def nearness(self, point: Floats) -> Nearness | None:
        """The neighbours or means that decide a point (2,), if the model goes by distance."""
        return None

    def own_score(self) -> OwnScore | None:
        """The score and any support vectors, if the posterior is a sigmoid of a score."""
        return None

    def numeric(self, points: Floats) -> tuple["Fit", Floats]:
        """The fit that takes numbers alone, and the points as it takes them."""
        return self, points

    def numeric_names(self, features: tuple[str, ...]) -> tuple[str, ...]:
        """The names of that fit's columns."""
        return features

    def mixture(self, label: int) -> Mixture | None:
        """A class's density, if it is a mixture of Gaussians."""
        return None

    def gaussians(self) -> dict[int, Gaussian]:
        """By class, if the log-likelihoods are those of Gaussians up to a common term."""
        return {}

    def kernel_sums(self) -> dict[int, KernelSum]:
        """By class, if its density is a kernel on each point."""
        return {}

    def weight_path(self, points: Floats) -> WeightPath | None:
        return None

    def hidden_layer(self) -> HiddenLayer | None:
        return None

    def quadrics(self) -> Floats | None:
        """If each log-likelihood is h'Qh with h = (x, y, 1): the symmetric Qs, (classes, 3, 3)."""
        return None

    def curvature_bound(self, units: Floats) -> float:
        """A bound on the square terms of any log-likelihood, with x and y in these units."""
        if (quadrics := self.quadrics()) is None:
            return np.inf
        return abs(quadrics[:, :2, :2] * np.outer(units, units)).max()

    def leave_one_out(self, progress: Progress = unwatched) -> Floats | None:
        """Each training point's log-likelihoods without itself, where that needs no refitting."""
        return None

    def without_evidence(self, count: int) -> Floats:
        """The log-likelihoods (classes, count) of points of which nothing is known."""
        return np.where(self.present[:, None], np.zeros(count), -np.inf)

    def for_every_class(self, values: NDArray[Any], absent: float) -> Floats:
        """Values (present classes, ...) with a filler in the place of each other class."""
        if self.present.all():
            return values
        result = np.full((len(self.present), *values.shape[1:]), absent, values.dtype)
        result[self.present] = values
        return result


@dataclass(frozen=True, eq=False, kw_only=True)
class DensityFit(Fit):
    """A fit that has a density of numeric features for each class that is present."""

    densities: tuple[Density | None, ...]
    present: Mask = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "present", np.array([d is not None for d in self.densities]))

    @property
    def has_density(self) -> bool:
        return True

    def log_likelihoods(self, points: Floats) -> Floats:
        if self._batch:
            return self.for_every_class(self._batch.log_densities(points), -np.inf)
        result = np.full((len(self.densities), len(points)), -np.inf)
        for label, density in self._listed:
            result[label] = density.log_density(points)
        return result

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        if not self._listed:
            return super().on_grid(xs, ys)
        if self._batch:
            together = self._batch.on_grid(xs, ys)
            return lambda rows: self.for_every_class(together(rows), -np.inf)
        bands = [self._class_on_grid(label, density, xs, ys) for label, density in self._listed]
        return lambda rows: self.for_every_class(stacked([band(rows) for band in bands]), -np.inf)

    def _class_on_grid(self, label: int, density: Density, xs: Floats, ys: Floats) -> Bands:
        return density.on_grid(xs, ys)

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        return dict(self._listed)[label].parameters() | super().parameters(label)

    def mixture(self, label: int) -> Mixture | None:
        density = self.densities[label]
        return density if isinstance(density, Mixture) else None

    def gaussians(self) -> dict[int, Gaussian]:
        found = {k: each for k, each in self._listed if isinstance(each, Gaussian)}
        return found if len(found) == len(self._listed) else {}

    def kernel_sums(self) -> dict[int, KernelSum]:
        return {k: each for k, each in self._listed if isinstance(each, KernelSum)}

    def quadrics(self) -> Floats | None:
        if not self._listed:
            return np.zeros((len(self.densities), 3, 3))
        return self.for_every_class(self._batch.quadrics(), 0) if self._batch else None

    def marginal(self, keep: Features, progress: Progress = unwatched) -> "DensityFit":
        return DensityFit(densities=tuple(d and d.marginal(keep) for d in self.densities))

    @cached_property
    def _listed(self) -> list[tuple[int, Density]]:
        return [(label, density) for label, density in enumerate(self.densities) if density]

    @cached_property
    def _batch(self) -> GaussianBatch | None:
        """The densities, if all are Gaussians on a plane."""
        planar = [d for d in self.densities if isinstance(d, Gaussian) and d.dimensions == 2]
        is_uniform = 0 < len(planar) == len(self._listed)
        return GaussianBatch.joined([each.as_batch for each in planar]) if is_uniform else None


class Model(Record, frozen=True, tag_field="kind"):
    """A model's settings. The panel, the scene file and `--model` all follow from the fields.

    Annotate each with `Meta(title=, description=)`, which become its label and its tooltip. In
    `extra`, "labels" maps a choice to its caption, "rare" folds the setting away, and "hidden"
    gives it no control.
    """

    title: ClassVar[str]
    abbreviation: ClassVar[str] = ""  # for where a long title has no room
    learns: ClassVar[Learnt] = "densities"  # its group in the menus
    has_density: ClassVar[bool] = True
    reads_truth: ClassVar[bool] = False
    can_be_saved: ClassVar[bool] = True  # else it is a user's code, and a file holds only its name
    skips_gaps: ClassVar[bool] = False  # it learns from the rest of a row with a missing value
    is_naive: ClassVar[bool] = False  # its likelihood is a product, with a factor for each feature
    counts_categories: ClassVar[bool] = False  # else it is given them as indicator columns
    objective_name: ClassVar[str] = ""  # what an iterative fit improves; empty for other models
    is_fitted_by_em: ClassVar[bool] = False
    has_hidden_layer: ClassVar[bool] = False
    has_means: ClassVar[bool] = False  # it describes each class by one mean and a spread
    has_kernels: ClassVar[bool] = False
    plane_only: ClassVar[bool] = False  # it is defined on the two axes, and cannot take more
    is_convex: ClassVar[bool] = False  # its fit has one optimum, so any start gives the same answer
    fits_slowly: ClassVar[bool] = False  # a fit from no start is too slow for a frame
    scored_by_leave_one_out: ClassVar[bool] = False  # since a training point votes for itself
    draft_step: ClassVar[int] = 4  # pixels between the plane's samples during a drag

    @classmethod
    def variants(cls) -> tuple[Self, ...]:
        """The settings that the textbook treats as models of their own, each under its `name`."""
        return (cls(),)

    @property
    def name(self) -> str:
        """The title, or the textbook's name for these settings."""
        return self.title

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def formula(self) -> str:
        """The discriminant g_i(x), in LaTeX."""
        return r"g_i(x) = \ln p(x \mid \omega_i) + \ln P(\omega_i)"

    @property
    def as_reported(self) -> object:
        """Its kind and settings, in a form that JSON can hold."""
        return self

    @property
    def shows_workings(self) -> bool:
        """Whether its steps or its parts can be drawn."""
        return bool(self.objective_name) or self.has_means or self.is_naive or self.has_kernels

    @property
    def uses_priors(self) -> bool:
        """Whether it decides by the scene's priors, and not by the training proportions."""
        return True

    @property
    def line(self) -> Vector | None:
        """(w0, w1, w2), if the model is a line that the user drags. See `with_line`."""
        return None

    def descents(self) -> dict[str, Self]:
        """If its fit has a `weight_path`: the model under each method of descent, by name."""
        return {}

    @property
    def plug_in(self) -> Self | None:
        """If the model decides by the predictive: the same model with one estimate plugged in."""
        return None

    @property
    def estimate_name(self) -> str:
        """ML, MAP or Predictive, for a model that offers the choice."""
        return ""

    def with_line(self, weights: Vector) -> Self:
        raise NotImplementedError

    def transformed(self, matrix: Floats, shift: Floats) -> Self:
        """The model for a plane in which each x has become matrix x + shift."""
        return self

    def fit(self, training: Training) -> Fit:
        raise NotImplementedError

    def log_likelihoods_along(
        self, setting: str, values: tuple[Any, ...], training: Training, points: Floats
    ) -> Floats | None:
        """Log-likelihoods (values, classes, n) at each value of a setting, if one fit gives all."""
        return None

    def uses(self, setting: str) -> bool:
        """Whether a setting has any effect, given the others."""
        return True

    def uses_on(self, setting: str, categories: Categories) -> bool:
        """Whether a setting has any effect on features with these categories."""
        return self.uses(setting)


class PosteriorModel(Model, frozen=True, kw_only=True):
    """A model that learns the posterior q under the training proportions t, and has no density.

    Its fit gives ln(q / t) as the log-likelihood, so that other priors p yield q p / t.
    """

    learns: ClassVar[Learnt] = "the posterior"
    has_density: ClassVar[bool] = False

    corrected: Annotated[
        bool,
        Meta(
            title="Correct for the priors",
            description="Off: decide as if classes were as common as in the training points.",
            extra={"rare": True},
        ),
    ] = True

    @property
    def uses_priors(self) -> bool:
        return self.corrected

"""Edits of the true distributions, and of the samples drawn from them."""

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.points import Role
from engine.densities import Gaussian, Truth, truth_like
from engine.models import DensityFit, Fit
from engine.models.covariance import feature_variances, floored, mean_and_scatter
from engine.scene.bands import why_not_numeric
from engine.scene.edits import change_class
from engine.scene.extent import fitted_bounds
from engine.scene.sampling import is_edited, resampled
from engine.scene.scene import Scene

FIRST_SIZE = 100


def sample_sizes(scene: Scene) -> tuple[list[int], list[int]]:
    """For each class, how many points it has to learn from, and how many to be tested on."""
    labels, is_test = scene.points.labels, scene.points.roles == Role.TEST.value
    training, test = (
        np.bincount(labels[rows], minlength=len(scene.classes)).tolist()
        for rows in (~is_test, is_test)
    )
    return training, test


def resample(scene: Scene, seed: int | None = None) -> Scene:
    """A new sample of the same sizes, by default from the next seed."""
    if not any(scene.truths):
        raise InputError("no class has a true distribution to sample from")
    training, test = sample_sizes(scene)
    training = [size or FIRST_SIZE for size in training]
    return resampled(scene, training, test, scene.seed + 1 if seed is None else seed)


def resize_sample(scene: Scene, label: int, role: Role, size: int) -> Scene:
    training, test = sample_sizes(scene)
    (test if role is Role.TEST else training)[label] = size
    return resampled(scene, training, test, scene.seed)


def set_truth(scene: Scene, label: int, truth: Truth | None) -> Scene:
    """Set a truth. A sample that came from the truths follows; any other points stay."""
    if truth:
        refuse_categories(scene)
    changed = change_class(scene, label, truth=truth)
    if not truth or not scene.truths[label] or is_edited(scene):
        return changed
    return resampled(changed, *sample_sizes(scene), scene.seed)


def set_truth_kind(scene: Scene, label: int, kind: str | None) -> Scene:
    """A truth of another kind, where the class's truth or else its points are."""
    return set_truth(scene, label, truth_like(kind, *_place_of(scene, label)) if kind else None)


def adopt_fit(scene: Scene, fit: Fit) -> Scene:
    """Take the fitted densities as the truths. The points stay."""
    refuse_categories(scene)
    densities = fit.densities if isinstance(fit, DensityFit) else ()
    if not any(densities) or not all(isinstance(each, Truth | None) for each in densities):
        raise InputError("only a Gaussian, Laplace or mixture fit can become the truth")
    pairs = zip(scene.classes, densities, strict=True)
    return replace(scene, classes=tuple(replace(c, truth=d or c.truth) for c, d in pairs))


def refuse_categories(scene: Scene) -> None:
    if reason := why_not_numeric(scene, "a true distribution"):
        raise InputError(reason)


def _place_of(scene: Scene, label: int) -> tuple[Floats, Floats]:
    if truth := scene.truths[label]:
        return truth.frame()
    axes = scene.axes[: scene.dimensions]
    sample = scene.points.select(Role.TRAINING, axes, len(scene.classes))[1].complete()
    if sample.counts[label] < 2:
        bounds = np.array(scene.view.bounds or fitted_bounds(scene))[: scene.dimensions]
        return bounds.mean(axis=1), np.diag(np.ptp(bounds, axis=1) / 12)
    mean, scatter = mean_and_scatter(sample.of_class(label))
    covariance = floored(scatter / sample.counts[label], "full", feature_variances(sample.values))
    return Gaussian.of(mean, covariance).frame()

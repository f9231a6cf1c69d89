"""Affine maps of the plane, applied to the points and the true distributions together."""

import dataclasses
from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from engine.analysis.analysis import Analysis
from engine.analysis.moments import ClassMoments, class_moments
from engine.core import limits
from engine.core.arrays import Floats, as_matrix, as_vector
from engine.core.errors import InputError
from engine.core.wording import counted
from engine.models.covariance import is_singular
from engine.scene.bands import why_not_numeric
from engine.scene.projection import PROJECTIONS
from engine.scene.scene import AffineMap, Scene, unused_name

# Whose covariance becomes the identity: that pooled within the classes, that of all points
# together, or one class's.
Whitened = Literal["pooled", "all"] | int

FLATTEST = 1e-10  # of a determinant, against the two products that make it


def why_not_mapped(scene: Scene) -> str:
    """The reason why the plane cannot be mapped; empty if it can."""
    if scene.layout in PROJECTIONS:
        return "these axes are computed from the table; put two of its features on the plane first"
    return why_not_numeric(scene, "a transform")


def mapped(scene: Scene, matrix: ArrayLike, shift: ArrayLike = (0, 0)) -> Scene:
    """Each point x becomes matrix x + shift. The probe and a hand-set line go with it.

    An axis that changes gets a prime on its name, since it no longer measures the same thing.
    """
    matrix, shift = np.asarray(matrix, float), np.asarray(shift, float)
    _check(scene, matrix, shift)
    is_changed = (matrix != np.eye(2)).any(axis=1) | (shift != 0)
    if not is_changed.any():
        return scene
    features = list(scene.points.features)
    for axis in np.compress(is_changed, scene.axes):
        features[axis] = unused_name(f"{features[axis]}′", tuple(features))
    values = _mapped_values(scene.points.values, scene.axes, matrix, shift)
    size = scene.dimensions
    classes = (
        replace(c, truth=c.truth and c.truth.transformed(matrix[:size, :size], shift[:size]))
        for c in scene.classes
    )
    result = replace(
        scene,
        points=dataclasses.replace(scene.points, features=tuple(features), values=values),
        classes=tuple(classes),
        model=scene.model.transformed(matrix, shift),
        start=None,
        maps=(*scene.maps, _remembered(scene, matrix, shift)),
    )
    line = replace(scene.view.line, threshold=None, window_centre=None, window_width=None)
    probe = scene.view.probe and _mapped_place(scene.view.probe, matrix, shift)
    return result.viewed(bounds=None, probe=probe, line=line)


def standardised(scene: Scene) -> Scene:
    """The scene with each axis at mean 0 and variance 1 over the training points."""
    moments = _moments(scene)
    variances = moments.total.diagonal()[: scene.dimensions]
    for name, variance in zip(scene.axis_names, variances, strict=False):
        if not variance > 0:
            raise InputError(f"“{name}” does not vary, so it cannot be standardised")
    return _centred(scene, np.diag(variances**-0.5), moments.mean)


def whitened(scene: Scene, whose: Whitened = "pooled") -> Scene:
    """The scene after ZCA whitening, which of all whitenings turns the plane least."""
    moments, size = _moments(scene), scene.dimensions
    mean, covariance = moments.mean, moments.pooled if whose == "pooled" else moments.total
    if isinstance(whose, int):
        if whose not in moments.labels:
            raise InputError(f"“{scene.names[whose]}” has no training points to whiten by")
        index = moments.labels.tolist().index(whose)
        mean, covariance = moments.means[index], moments.covariances[index]
    if is_singular(covariance := covariance[:size, :size]):
        raise InputError("the points lie on a line, or are too few, so they cannot be whitened")
    # With covariance = L L', any turn of inv(L) whitens. The polar factor's makes it symmetric.
    whitening = np.linalg.inv(np.linalg.cholesky(covariance))
    left, _, right = np.linalg.svd(whitening)
    return _centred(scene, (left @ right).T @ whitening, mean)


def _moments(scene: Scene) -> ClassMoments:
    if reason := why_not_mapped(scene):
        raise InputError(reason)
    if not (moments := class_moments(Analysis(scene))):
        raise InputError("there are no training points or true distributions to measure")
    return moments


def _centred(scene: Scene, scaling: Floats, mean: Floats) -> Scene:
    """The scene under x -> scaling (x - mean). `scaling` is 1 x 1 for a one-feature table."""
    size, matrix = len(scaling), np.eye(2)
    matrix[:size, :size] = scaling
    result = mapped(scene, matrix, -matrix[:, :size] @ mean[:size])
    return result.viewed(equal_axes=True) if size == 2 else result


def _check(scene: Scene, matrix: Floats, shift: Floats) -> None:
    if reason := why_not_mapped(scene):
        raise InputError(reason)
    if matrix.shape != (2, 2) or shift.shape != (2,):
        raise InputError("a map needs a 2 x 2 matrix and a shift of 2 numbers")
    limits.check_magnitude(np.append(matrix, shift), "a map's numbers")
    along, against = matrix[0, 0] * matrix[1, 1], matrix[0, 1] * matrix[1, 0]
    if abs(along - against) <= FLATTEST * (abs(along) + abs(against)):
        raise InputError("this matrix has determinant 0: it would flatten the plane onto a line")
    if scene.layout == "line" and (matrix[0, 1] or matrix[1, 0]):
        raise InputError("this scene has one feature, so the matrix must be diagonal")


def _remembered(scene: Scene, matrix: Floats, shift: Floats) -> AffineMap:
    size = scene.dimensions
    parts = scene.axes[:size], scene.axis_names[:size]
    return AffineMap(*parts, as_matrix(matrix[:size, :size]), as_vector(shift[:size]))


def original_names(scene: Scene) -> tuple[str, ...]:
    """The measured features, as they were named before any map."""
    names = dict(enumerate(scene.points.features[: scene.measured]))
    for each in reversed(scene.maps):
        names.update(zip(each.columns, each.names, strict=True))
    return tuple(names.values())


def through_maps(scene: Scene, values: Floats) -> Floats:
    """Rows in the original units, after every map that the scene's own points have had."""
    for each in scene.maps:
        values = _mapped_values(values, each.columns, np.array(each.matrix), np.array(each.shift))
    return values


def _mapped_values(values: Floats, axes: tuple[int, ...], matrix: Floats, shift: Floats) -> Floats:
    """The mapped rows. A missing value spoils no coordinate that does not depend on it."""
    places, values = values[:, axes], values.copy()
    for axis, row, offset in zip(axes, matrix, shift, strict=True):
        values[:, axis] = places[:, row != 0] @ row[row != 0] + offset
    lost = np.isnan(values[:, axes]).sum(axis=1) > np.isnan(places).sum(axis=1)
    if lost.any():
        raise InputError(
            f"{counted(int(lost.sum()), 'row')} with one coordinate missing would lose the other; "
            "remove them, or standardise instead"
        )
    return values


def _mapped_place(place: tuple[float, float], matrix: Floats, shift: Floats) -> tuple[float, ...]:
    return as_vector((matrix @ place + shift).clip(-limits.MAGNITUDE, limits.MAGNITUDE))

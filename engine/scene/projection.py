"""What the plane shows of a table with many features: two of them, one, or a projection."""

from contextlib import suppress
from dataclasses import replace as with_fields
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, Integers, Mask
from engine.core.errors import InputError
from engine.core.points import Points, Role, rows_by_pattern
from engine.scene.scene import Layout, Scene, unused_name
from engine.scene.spread import spread, with_spread

PROJECTIONS: dict[Layout, str] = {
    "pca": "PCA",
    "standardised-pca": "standardised PCA",
    "fisher": "Fisher",
}
PCA = "pca", "standardised-pca"
LEAST_VARIANCE = 1e-9  # within the classes, as a share of the whole
RIDGE = 0.1  # times features / rows: added to the diagonal of a correlation matrix
BACK_PROJECTION_ROWS = 2000  # any rows are exact; more only shorten the step


def set_axes(scene: Scene, x: int, y: int | None) -> Scene:
    """Put two measured features on the plane. Without `y` the problem is one-dimensional."""
    if y is None:
        axes, is_there = (x, scene.measured), scene.layout == "line"
        points = scene.points if is_there else with_spread(measured_points(scene))
        return _rearranged(scene, points, axes, "line")
    return _rearranged(scene, measured_points(scene), (x, y), "features")


def project(scene: Scene, layout: Layout) -> Scene:
    """Put a projection of all the numeric features on the plane. Categories are left out."""
    if layout not in PROJECTIONS:
        raise InputError(f"there is no projection “{layout}”; there are {', '.join(PROJECTIONS)}")
    points = measured_points(scene)
    if len(numeric_columns(points)) < 2:
        why = " that are numbers: it leaves categories out" * any(points.categories)
        raise InputError(f"a projection needs at least two features{why}")
    if layout == "fisher" and len(np.unique(points.labels[_fitted_rows(points)])) < 2:
        raise InputError("Fisher's projection needs training points of at least two classes")
    axes = scene.measured, scene.measured + 1
    return _rearranged(scene, _with_columns(points, *_projection(points, layout)), axes, layout)


def variance_explained(points: Points, layout: Layout) -> tuple[float, float] | None:
    """The share of the training points' variance along each axis of a scene under PCA."""
    if layout not in PCA:
        return None
    values = _numeric_values(points)[_fitted_rows(points)]
    if len(values) < 2:
        return None
    variances = values.var(axis=0) * (np.ptp(values, axis=0) > 0)
    total = variances[:-2].sum() if layout == "pca" else np.count_nonzero(variances[:-2])
    return (float(variances[-2] / total), float(variances[-1] / total)) if total else None


def what_is_seen(scene: Scene) -> str:
    """`PCA`, `length and width`, or `length`."""
    names = scene.axis_names[: scene.dimensions]
    return PROJECTIONS.get(scene.layout) or " and ".join(names)


def seen_as(scene: Scene, seen: str) -> Scene:
    """The scene on the axes that `what_is_seen` gave this name, if it can have them."""
    features = {name: k for k, name in enumerate(scene.points.features[: scene.measured])}
    with suppress(InputError):
        for layout, title in PROJECTIONS.items():
            if seen == title:
                return project(scene, layout)
        for name, x in features.items():
            rest = seen.removeprefix(f"{name} and ")
            if seen == name or (rest != seen and rest in features):
                return set_axes(scene, x, None if seen == name else features[rest])
    return scene


def refitted(scene: Scene) -> Scene:
    """The scene with its computed axes brought up to date, and the picture not mirrored."""
    if scene.layout == "features":
        return scene
    points, old = measured_points(scene), scene.points.values[:, scene.measured :]
    if scene.layout == "line":
        made = np.where(np.isnan(old), spread(len(points)), old)
    else:
        made = _projection(points, scene.layout)[1]
        made *= np.where(np.nansum(made * old, axis=0) < 0, -1, 1)
    return _with_values(scene, np.hstack([points.values, made]))


def placed(scene: Scene, values: Floats) -> Floats:
    """The places (n, 2) of new rows on the scene's projection as it stands, with no refit.

    Edits keep the points on the map that first placed them, so a regression finds it again. Where
    they are too few to tell all of it, a fresh fit supplies the rest.
    """
    points = measured_points(scene)
    known, shown = _numeric_values(points), scene.points.values[:, scene.measured :]
    fresh, rows = _fitted(points, scene.layout), _complete(known) & _complete(shown)
    mean, centre = known[rows].mean(axis=0), shown[rows].mean(axis=0)
    offsets, targets = known[rows] - mean, shown[rows] - centre
    is_mirrored = np.sum(offsets @ fresh.directions * targets, axis=0) < 0
    directions, scale = fresh.directions * np.where(is_mirrored, -1, 1), _deviations(offsets)
    misses = targets - offsets @ directions
    directions += np.linalg.lstsq(offsets / scale, misses, rcond=1e-8)[0] / scale[:, None]
    places = fresh._replace(directions=directions).places(values[:, numeric_columns(points)])
    return places + centre + (fresh.mean - mean) @ directions


def refreshed(before: Scene, after: Scene) -> Scene:
    """`after`, with its projection and its measured values in agreement again.

    `before` is the scene at the start of the edit or gesture. Points that were moved or drawn on
    the plane get measured values to match; any other change of the table refits the projection.
    """
    old, new, width = before.points, after.points, after.measured
    is_same_plane = (before.layout, old.features) == (after.layout, new.features)
    if after.layout not in PROJECTIONS or not is_same_plane or new is old:
        return after
    is_drawn = np.isnan(new.values[:, :width]).all(axis=1) & _complete(new.values[:, width:])
    if is_drawn.any():
        return _back_projected(before, after, is_drawn, None)
    if len(new) < len(old):
        return after if len(before.classes) == len(after.classes) else refitted_if_able(after)
    kept = slice(len(old))
    if not (
        np.array_equal(old.roles, new.roles[kept]) and np.array_equal(old.labels, new.labels[kept])
    ):
        return refitted_if_able(after)
    if len(new) > len(old):
        is_placed = _complete(_numeric_values(new)[len(old) :]).all()
        return after if is_placed else refitted_if_able(after)
    is_changed = (old.values != new.values) & ~(np.isnan(old.values) & np.isnan(new.values))
    is_moved = is_changed[:, width:].any(axis=1)
    if not is_moved.any():
        return refitted_if_able(after) if is_changed.any() else after
    is_moved &= _complete(old.values[:, width:]) & _complete(new.values[:, width:])
    if is_moved.sum() > len(old) / 2 and _is_fitted(after):
        return after  # the edit was itself a refit
    return _back_projected(before, after, is_moved, old.values[is_moved])


def measured_points(scene: Scene) -> Points:
    points, width = scene.points, scene.measured
    if width == len(points.features):
        return points
    return with_fields(points, features=points.features[:width], values=points.values[:, :width])


def numeric_columns(points: Points) -> list[int]:
    return [column for column, words in enumerate(points.categories) if not words]


def principal_directions(centred: Floats) -> Floats:
    """(d, 2): the eigenvectors of the covariance with the largest eigenvalues."""
    return np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]


def standardised_directions(centred: Floats) -> Floats:
    """(d, 2): the principal directions of the features, each divided by its deviation."""
    scale = _deviations(centred)
    return principal_directions(centred / scale) / scale[:, None]


def _deviations(centred: Floats) -> Floats:
    """Each feature's standard deviation. A constant one has infinity, and so gets no weight."""
    return np.where(np.ptp(centred, axis=0) == 0, np.inf, centred.std(axis=0))


def fisher_directions(centred: Floats, labels: Integers) -> Floats:
    """(d, 2): the w that maximise w'Bw / w'Ww, with B between the classes and W within them.

    Each has unit variance within the classes. Two classes give only one such direction, so the
    second is the one that, uncorrelated with it, tells most about the features.
    """
    scale = _deviations(centred)
    scaled, classes = centred / scale, np.unique(labels)
    total = scaled.T @ scaled / len(scaled)
    means = np.array([scaled[labels == label].mean(axis=0) for label in classes])
    between = means.T * (np.bincount(labels)[classes] / len(labels)) @ means
    variances, axes = np.linalg.eigh(total - between)
    whiten = axes / np.sqrt(variances.clip(LEAST_VARIANCE))
    directions = whiten @ np.linalg.eigh(whiten.T @ between @ whiten)[1][:, ::-1]
    best, rest = np.hsplit(directions, [min(len(classes) - 1, 2)])
    if best.shape[1] < 2:
        best = np.hstack([best, rest @ np.linalg.svd(total @ rest)[2].T])
    return best[:, :2] / scale[:, None]


class Projection(NamedTuple):
    """A linear map onto the plane, with what it needs to place a row that has gaps."""

    directions: Floats  # (d, 2)
    mean: Floats  # (d,)
    centred: Floats  # (n, d): the rows that it was fitted on

    @classmethod
    def fitted(cls, layout: Layout, values: Floats, labels: Integers) -> "Projection":
        """The projection of the complete rows (n, d), or if under two of all, with means put in."""
        if (is_whole := _complete(values)).sum() > 1:
            values, labels = values[is_whole], labels[is_whole]
        mean = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
        centred = np.nan_to_num(values - mean)
        if layout == "fisher":
            directions = fisher_directions(centred, labels)
        elif layout == "pca":
            directions = principal_directions(centred)
        else:
            directions = standardised_directions(centred)
        largest = directions[np.abs(directions).argmax(axis=0), [0, 1]]
        return cls(directions * np.where(largest < 0, -1, 1), mean, centred)

    def places(self, values: Floats) -> Floats:
        """(n, 2). A row with gaps is put where it is expected to lie, given the values it has."""
        offsets, gaps = values - self.mean, np.isnan(values)
        if (has_gap := gaps.any(axis=1)).any():
            offsets[has_gap] = _regression_imputed(offsets[has_gap], self.centred)
        places = offsets @ self.directions
        places[gaps.all(axis=1)] = np.nan
        return places


def _regression_imputed(offsets: Floats, centred: Floats) -> Floats:
    """Rows with each gap filled by its regression on the rest of the row, learnt from `centred`.

    With P the inverse covariance, E[missing | observed] = -inv(P_mm) P_mo observed. A ridge keeps
    P steady where the rows are few for their features.
    """
    size, width = centred.shape
    scale = centred.std(axis=0)
    scale[scale == 0] = 1
    scaled = centred / scale
    precision = np.linalg.inv((scaled.T @ scaled + RIDGE * width * np.eye(width)) / size)
    gaps, filled = np.isnan(offsets), np.nan_to_num(offsets) / scale
    pulls = filled @ precision
    for rows in rows_by_pattern(gaps):
        missing = np.flatnonzero(gaps[rows[0]])
        block, cells = precision[np.ix_(missing, missing)], np.ix_(rows, missing)
        filled[cells] = -np.linalg.solve(block, pulls[cells].T).T
    return filled * scale


def _fitted(points: Points, layout: Layout) -> Projection:
    rows = _fitted_rows(points)
    if rows.sum() < 2:
        raise InputError("a projection needs two training points with no value missing")
    return Projection.fitted(layout, _numeric_values(points)[rows], points.labels[rows])


def _projection(points: Points, layout: Layout) -> tuple[tuple[str, ...], Floats]:
    """The names of the two coordinates, and every row's."""
    labels, names = points.labels[_fitted_rows(points)], ("PC 1", "PC 2")
    if layout == "standardised-pca":
        names = "standardised PC 1", "standardised PC 2"
    elif layout == "fisher":
        names = "Fisher 1", "Fisher 2" if len(np.unique(labels)) > 2 else "main remaining direction"
    return names, _fitted(points, layout).places(_numeric_values(points))


def _back_projected(before: Scene, after: Scene, rows: Mask, origins: Floats | None) -> Scene:
    """Give rows the measured values nearest to `origins`, or the mean, that project to their place.

    With z = W'x, the step of least Mahalanobis length for dz is S W (W'S W)^-1 dz, which is the
    regression of x on z. So the table itself tells it, whatever W was.
    """
    known, columns = _numeric_values(before.points), numeric_columns(before.points)
    width = len(columns) - 2
    known = known[np.flatnonzero(_complete(known))[:: len(known) // BACK_PROJECTION_ROWS + 1]]
    if len(known) < 2:
        return after
    mean = known.mean(axis=0)
    slopes = np.linalg.lstsq(known[:, width:] - mean[width:], (known - mean)[:, :width])[0]
    start = mean[None] if origins is None else origins[:, columns]
    values = after.points.values.copy()
    steps = values[rows, after.measured :] - start[:, width:]
    values[np.flatnonzero(rows)[:, None], columns[:width]] = start[:, :width] + steps @ slopes
    return _with_values(after, values)


def refitted_if_able(scene: Scene) -> Scene:
    """The scene `refitted`, or as it is if it has too few training points."""
    return refitted(scene) if _fitted_rows(measured_points(scene)).sum() > 1 else scene


def _is_fitted(scene: Scene) -> bool:
    fresh = refitted_if_able(scene)
    ours, theirs = (np.nan_to_num(each.points.columns(scene.axes)) for each in (scene, fresh))
    return fresh is not scene and np.abs(ours - theirs).max() <= 1e-6 * np.abs(theirs).max()


def _rearranged(scene: Scene, points: Points, axes: tuple[int, int], layout: Layout) -> Scene:
    if (axes, layout) == (scene.axes, scene.layout) and np.array_equal(
        points.values, scene.points.values, equal_nan=True
    ):
        return scene
    if any(scene.truths):
        raise InputError("the true distributions belong to the scene's axes, which cannot change")
    return replace(
        scene, points=points, axes=axes, layout=layout, unobserved=(False, False), start=None
    ).viewed(bounds=None, probe=None)


def _with_columns(points: Points, names: tuple[str, ...], values: Floats) -> Points:
    features = (*points.features, *(unused_name(name, points.features) for name in names))
    return with_fields(points, features=features, values=np.hstack([points.values, values]))


def _with_values(scene: Scene, values: Floats) -> Scene:
    values.flags.writeable = False
    return replace(scene, points=with_fields(scene.points, values=values))


def _fitted_rows(points: Points) -> Mask:
    return (points.roles == Role.TRAINING.value) & _complete(_numeric_values(points))


def _numeric_values(points: Points) -> Floats:
    return points.values[:, numeric_columns(points)] if any(points.categories) else points.values


def _complete(values: Floats) -> Mask:
    return np.logical_not(np.isnan(values).any(axis=1))

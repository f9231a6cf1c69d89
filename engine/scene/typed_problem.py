"""Edits for a problem that begins with its distributions, and has a classifier at once."""

import re
from typing import Any

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.wording import parse_number
from engine.densities import TRUTHS, Gaussian, Mixture, Truth, first_marginal
from engine.models import AnyModel
from engine.models.truth import TruthModel
from engine.scene import edits, one_feature, truth_edits
from engine.scene.extent import fitted_bounds
from engine.scene.sampling import is_edited, resampled
from engine.scene.scene import Bounds, Scene

SPACING = 2.5  # from a new class to the nearest other, in standard deviations
WELL_FILLED, ZOOMED_OUT = 0.75, 0.5  # the share of the view that a scene takes


def with_distributions(scene: Scene) -> Scene:
    """An empty scene with a Gaussian for each class, under the Bayes rule. Any other as it is."""
    if len(scene.points) or any(scene.truths):
        return scene
    for label in range(len(scene.classes)):
        scene = edits.change_class(scene, label, truth=_beside_the_others(scene))
    return _refitted(edits.set_model(scene, TruthModel()))


def set_kind(scene: Scene, label: int, kind: str | None) -> Scene:
    """A truth of this kind. In an empty scene the other classes get a truth too."""
    return truth_edits.set_truth_kind(with_distributions(scene) if kind else scene, label, kind)


def set_dimensions(scene: Scene, dimensions: int) -> Scene:
    """The problem with one feature or two. The first stays; a new second one tells nothing."""
    if dimensions == scene.dimensions:
        return scene
    sizes = truth_edits.sample_sizes(scene)
    if is_edited(scene) or not all(scene.truths[k] for k in np.unique(scene.points.labels)):
        raise InputError("the features cannot change under points that were drawn or loaded")
    classes = tuple(replace(each, truth=None) for each in scene.classes)
    changed = one_feature.set_dimensions(
        replace(edits.clear_points(scene), classes=classes), dimensions
    )
    if scene.axis_names[0] not in changed.axis_names:
        changed = edits.rename_feature(changed, 0, scene.axis_names[0])
    convert = first_marginal if dimensions == 1 else _with_second_feature
    classes = tuple(replace(c, truth=c.truth and convert(c.truth)) for c in scene.classes)
    return _refitted(resampled(replace(changed, classes=classes), *sizes, scene.seed))


def add_class(scene: Scene) -> Scene:
    """Add a class. If all the others have a truth it gets one, and a sample of their mean size."""
    added, label = edits.add_class(scene), len(scene.classes)
    if not all(scene.truths):
        return added
    added = edits.change_class(added, label, truth=_beside_the_others(scene))
    training, test = ([0] * label + [sum(n) // label] for n in truth_edits.sample_sizes(scene))
    drawn, points = resampled(added, training, test, scene.seed).points, added.points
    for role in Role.TRAINING, Role.TEST:
        points = points.extended(drawn.values[drawn.roles == role.value], label, role)
    return _refitted(replace(added, points=points))


def use_model(scene: Scene, model: AnyModel) -> Scene:
    """Change the model. One that must learn, where there are only truths, is given a sample."""
    scene = edits.set_model(scene, model)
    if model.reads_truth or model.line or len(scene.points) or not any(scene.truths):
        return scene
    return truth_edits.resample(scene, scene.seed)


def is_fitted_to_sample(scene: Scene) -> bool:
    """Whether the model learns from points, though every class's distribution is known."""
    return all(scene.truths) and not (scene.model.reads_truth or scene.model.line)


def in_view(scene: Scene, label: int, earlier: Scene) -> Scene:
    """The scene, with its view fitted anew if this class's truth has left it, or left it empty.

    It has left when its centre is out of sight, or it reaches past both the view and where it
    reached `earlier`. So a view that was zoomed in on purpose outlasts an edit that takes no more
    room. One that was zoomed out on purpose stays too.
    """
    truth, before, bounds = scene.truths[label], earlier.truths[label], scene.view.bounds
    if not truth or not before or not bounds:
        return scene
    filled, was_filled = _share_of(scene, bounds), _share_of(earlier, bounds)
    if was_filled >= ZOOMED_OUT and filled < min(was_filled, WELL_FILLED):
        return _refitted(scene)
    low, high = np.array(bounds)[: scene.dimensions].T
    centre, now, then = truth.frame()[0], _reach(truth), _reach(before)
    is_centre_seen = ((low < centre) & (centre < high)).all()
    is_held = (np.minimum(low, then[0]) <= now[0]) & (now[1] <= np.maximum(high, then[1]))
    return scene if is_centre_seen and is_held.all() else _refitted(scene)


def _share_of(scene: Scene, view: Bounds) -> float:
    """How much of a view the scene takes, along the axis that it fills best."""
    shares = np.diff(fitted_bounds(scene)) / np.diff(view)
    return float(shares[: scene.dimensions].max())


def _reach(truth: Truth) -> Floats:
    """The low and the high corner of the box round a truth, as it is drawn."""
    if truth.dimensions == 1:
        return np.array(truth.span())[:, None]
    vertices = np.concatenate([line.vertices for line in truth.outlines()])
    return np.array([np.nanmin(vertices, axis=0), np.nanmax(vertices, axis=0)])


def parse_array(text: str, size: int) -> list[float]:
    """The numbers of a vector or matrix, row by row: `2 1; 1 3` or `[[2, 1], [1, 3]]`."""
    # A comma between digits is a decimal comma, if that gives the right count.
    for separator in r",?[\s;&\[\]()]+,?", r"[\s;&\[\](),]+":
        words = [word for word in re.split(separator, text) if word]
        if len(words) == size:
            return [parse_number(word) for word in words]
    raise InputError(f"“{text.strip()}” is neither one number nor all {size}, row by row")


def _with_second_feature(truth: Truth) -> Truth:
    """A truth of the same kind, place and width. A drawn curve becomes a Gaussian."""
    if isinstance(truth, Mixture):
        parts: Any = tuple(map(_with_second_feature, truth.components))
        return Mixture(truth.weights, parts)
    mean, width = one_feature.mean_and_width(truth)
    kind = type(truth) if type(truth) in TRUTHS.values() else Gaussian
    return kind.framed(np.array([mean, 0.0]), np.diag([width, 1.0]))


def _refitted(scene: Scene) -> Scene:
    """With every truth in view, and the probe too."""
    bounds, probe = fitted_bounds(scene), scene.view.probe
    if not probe or not all(a < x < b for x, (a, b) in zip(probe, bounds, strict=True)):
        # Off the middle, where two like classes would tie.
        x, y = (_short(low + 0.45 * (high - low), high - low) for low, high in bounds)
        probe = x, y
    return scene.viewed(bounds=bounds, probe=probe)


def _short(value: float, scale: float) -> float:
    """The value rounded to the second digit of the scale, so that it can be read and retyped."""
    return round(float(value), 1 - int(np.floor(np.log10(scale))))


def _beside_the_others(scene: Scene) -> Gaussian:
    """A Gaussian as wide as the truths, clear of each and otherwise near their middle."""
    frames = [truth.frame() for truth in scene.truths if truth]
    if not frames:
        return Gaussian.of(np.zeros(scene.dimensions), np.eye(scene.dimensions))
    centres = np.array([centre for centre, _ in frames])
    variances = np.mean([(axes**2).sum(axis=1) for _, axes in frames], axis=0)
    step = SPACING * np.sqrt(variances)
    places = np.concatenate(
        [centre + sign * np.diag(step) for sign in (1, -1) for centre in centres]
    )
    clearance = np.linalg.norm((places[:, None] - centres) / step, axis=2).min(axis=1)
    remoteness = np.linalg.norm((places - centres.mean(axis=0)) / step, axis=1)
    best = np.lexsort((remoteness.round(6), -clearance.round(6)))[0]
    mean = list(map(_short, places[best], step))
    return Gaussian.of(np.array(mean), np.diag([_short(v, v) for v in variances]))

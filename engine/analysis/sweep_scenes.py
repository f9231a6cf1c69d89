"""The scenes of a sweep: one for each value, and each again on other training points."""

import numpy as np
from msgspec.structs import asdict, replace

from engine.core import limits
from engine.core.arrays import Integers, Mask
from engine.core.errors import InputError
from engine.core.points import Points, Role, shuffled_ranks
from engine.models.settings import checked_model
from engine.scene.edits import set_model, set_prior
from engine.scene.feature_set import set_features
from engine.scene.projection import PROJECTIONS, measured_points, refitted_if_able
from engine.scene.sampling import draws
from engine.scene.scene import Scene, View
from engine.scene.useless_features import useless_count, with_useless

Value = float | int | bool | str | tuple[float, ...] | None

POINTS, FEATURES, PRIOR = "points", "features", "prior"


def with_value(scene: Scene, name: str, value: object) -> Scene:
    """The scene at one value of a model setting, or of "points", "features" or "prior"."""
    if name == POINTS:
        return with_points(scene, whole_number(name, value))
    if name == FEATURES:
        return with_features(scene, whole_number(name, value))
    if name == PRIOR:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"a prior is a number from 0 to 1, not “{value}”")
        return set_prior(scene, prior_weights(scene), prior_class(scene), value)
    settings = asdict(scene.model)
    if name not in settings:
        known = ", ".join([*settings, POINTS, FEATURES, PRIOR])
        raise InputError(f"“{name}” cannot be varied under {scene.model.kind}; these can: {known}")
    return set_model(scene, checked_model(type(scene.model), settings | {name: value}))


def value_in(scene: Scene, name: str) -> Value:
    """The value that the scene has now. None stands for an automatic setting."""
    if name == POINTS:
        return int(training_counts(scene).sum())
    if name == FEATURES:
        return 1 if scene.layout == "line" else len(scene.fitted) - sum(scene.unobserved)
    if name == PRIOR:
        weights = prior_weights(scene)
        return weights[prior_class(scene)] / sum(weights)
    return getattr(scene.model, name)


def starting_point(scene: Scene, name: str, first: Value) -> Scene:
    """The same scene whatever its view and its present value, so that results can be reused."""
    if name not in (POINTS, FEATURES):
        scene = with_value(scene, name, 0.5 if name == PRIOR else first)
        scene = scene if name == PRIOR else scene.but(start=None, pause_at=None)
    return scene.but(view=View())


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or value < 1 or value % 1:
        raise InputError(f"{name} must be a whole number of 1 or more, not “{value}”")
    return int(value)


def training_counts(scene: Scene) -> Integers:
    points = scene.points
    labels = points.labels[points.roles == Role.TRAINING.value]
    return np.bincount(labels, minlength=len(scene.classes))


def occurring(scene: Scene) -> Mask:
    """The classes that the model can have."""
    has_truth = np.array([bool(truth) for truth in scene.truths])
    return has_truth if scene.model.reads_truth else training_counts(scene) > 0


def prior_class(scene: Scene) -> int:
    """The class whose prior is swept: the one that the ROC detects."""
    labels = np.flatnonzero(occurring(scene)).tolist() or [0]
    return scene.positive if scene.positive in labels else labels[:2][-1]


def prior_weights(scene: Scene) -> list[float]:
    named = {"counted": training_counts(scene), "equal": np.ones(len(scene.classes))}
    weights = named[scene.priors] if isinstance(scene.priors, str) else np.array(scene.priors)
    options = occurring(scene) * weights, occurring(scene), named["equal"]
    return next(each for each in options if each.any()).astype(float).tolist()


def can_draw(scene: Scene) -> bool:
    """Whether the truths can give more training points, with every feature that is fitted."""
    counts, points = training_counts(scene), scene.points
    real = len(points.features) - useless_count(points)
    return (
        bool(counts.any())
        and all(scene.truths[label] for label in np.flatnonzero(counts))
        and all(column in scene.axes or column >= real for column in scene.fitted)
        and not any(points.categories[axis] for axis in scene.axes)
        and scene.layout not in PROJECTIONS
    )


def with_points(scene: Scene, size: int) -> Scene:
    """The scene with so many training points, in the same proportions. Held-out points stay."""
    counts = training_counts(scene)
    if size == counts.sum():
        return scene
    if size > counts.sum() and not can_draw(scene):
        raise InputError(
            f"there are only {counts.sum():,} training points, and no truth to draw more from"
        )
    limits.check_table_size(size, len(scene.points.features))
    points = scene.points.take(kept_rows(scene, size))
    points = _with_draws(scene, points, (shared_out(size, counts) - counts).clip(0), scene.seed)
    return _on_points(scene, points)


def shared_out(size: int, counts: Integers) -> Integers:
    """`size` in the proportions of `counts`, with no class lost while there are points enough."""
    ranks = [np.arange(size * count // counts.sum() + len(counts)) for count in counts]
    # Sainte-Laguë's method, under which a larger size takes no point from any class.
    turns = [
        np.where(r, r + 0.5, 0) / c if c else r[:0] for r, c in zip(ranks, counts, strict=True)
    ]
    labels = np.repeat(np.arange(len(counts)), list(map(len, turns)))
    first = np.concatenate(turns).argsort(kind="stable")[:size]
    return np.bincount(labels[first], minlength=len(counts))


def kept_rows(scene: Scene, size: int) -> Mask:
    """The rows that stay if only so many are for training. A larger size keeps these and more."""
    is_kept = scene.points.roles != Role.TRAINING.value
    labels = scene.points.labels[~is_kept]
    if can_draw(scene):  # in the order of the draws, so that the same ones can come back
        ranks = np.empty(len(labels), int)
        ranks[labels.argsort(kind="stable")] = np.arange(len(labels))
        ranks -= np.searchsorted(np.sort(labels), labels)
    else:
        ranks = shuffled_ranks(labels, scene.seed)
    is_kept[~is_kept] = ranks < shared_out(size, training_counts(scene))[labels]
    return is_kept


def _with_draws(scene: Scene, points: Points, sizes: Integers, seed: int) -> Points:
    """The points, and for each class so many training points from its truth that they lack."""
    for label in np.flatnonzero(sizes).tolist():
        truth, held = scene.truths[label], points.values[points.labels == label, scene.axes[0]]
        assert truth
        drawn = draws(truth, label, Role.TRAINING, sizes[label] + len(held), seed)
        # The last digits of a draw differ with the sample's size.
        new, old = (np.round(x / (np.ptp(drawn) or 1), 11) for x in (drawn[:, 0], held))
        is_new = ~np.isin(new, old)
        points = points.extended(scene.rows_at(drawn[is_new][: sizes[label]]), label, Role.TRAINING)
    return with_useless(points, useless_count(points), seed) if sizes.any() else points


def _on_points(scene: Scene, points: Points) -> Scene:
    changed = replace(scene, points=points, start=None)
    return refitted_if_able(changed) if scene.layout in PROJECTIONS else changed


def fresh_sample(scene: Scene, repeat: int) -> Scene:
    """The scene with new training points from its truths. Held-out points stay."""
    seed = int(np.random.default_rng([scene.seed, repeat]).integers(2**53))
    held = scene.points.take(scene.points.roles != Role.TRAINING.value)
    points = _with_draws(scene, held, training_counts(scene), seed)
    return replace(scene, points=points, start=None, seed=seed)


def without_rows(scene: Scene, rows: Integers, size: int | None = None) -> Scene:
    """The scene without some rows, after it has been cut down to `size` training points."""
    is_kept = kept_rows(scene, size) if size else np.ones(len(scene.points), bool)
    is_kept[rows] = False
    return _on_points(scene, scene.points.take(is_kept))


def real_features(scene: Scene) -> list[int]:
    """The features in the order in which a sweep adds them: those in use, then the others."""
    real = scene.measured - useless_count(measured_points(scene))
    others = () if any(scene.truths) else range(real)  # a truth knows only its axes
    return [column for column in dict.fromkeys([*scene.fitted, *others]) if column < real]


def with_features(scene: Scene, count: int) -> Scene:
    """The scene fitted on so many features. Useless ones follow when the real ones run out."""
    if scene.model.plane_only and count > scene.dimensions:
        raise InputError("this model belongs to the axes, so it cannot take more features")
    if count == 1 and scene.layout == "line":
        return scene
    order, table = real_features(scene), measured_points(scene)
    first_useless = len(table.features) - useless_count(table)
    is_on_plane = scene.layout == "features" and max(scene.axes) < first_useless
    useless = max(0, (count if is_on_plane else max(count, 2)) - len(order))
    points = with_useless(table, useless, scene.seed)
    chosen = [*order, *range(first_useless, first_useless + useless)][: max(count, 2)]
    classes = scene.classes
    if not is_on_plane:  # the axes change, and a truth belongs to them
        classes = tuple(replace(each, truth=None) for each in classes)
    flat = replace(
        scene, classes=classes, points=points, layout="features", axes=(chosen[0], chosen[1]),
        features=(), unobserved=(False, count == 1), start=None,
        view=scene.view if is_on_plane else replace(scene.view, bounds=None, probe=None),
    )  # fmt: skip
    return set_features(flat, chosen)

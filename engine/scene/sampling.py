"""Drawing a scene's points from its classes' true distributions."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from engine.core import limits
from engine.core.arrays import Floats, Mask
from engine.core.errors import InputError
from engine.core.points import Points, Role
from engine.densities import Density
from engine.scene.scene import Scene
from engine.scene.useless_features import with_useless_filled


def resampled(scene: Scene, training: Sequence[int], test: Sequence[int], seed: int) -> Scene:
    """Fresh points, so many for each class. A class with no truth keeps the points that it has."""
    if {len(training), len(test)} != {len(scene.classes)} or min(*training, *test) < 0:
        raise InputError("each class needs a training size and a test size of 0 or more")
    if not 0 <= seed <= 2**53:
        raise InputError("the seed must lie between 0 and 2^53")
    kept = scene.points.take(~_has_truth(scene))
    wanted = [
        (truth, label, role, sizes[label])
        for role, sizes in ((Role.TRAINING, training), (Role.TEST, test))
        for label, truth in _truths(scene)
    ]
    limits.check_table_size(len(kept) + sum(size for *_, size in wanted), len(kept.features))
    blocks = [(kept.values, kept.labels, kept.roles)]
    for truth, label, role, size in wanted:
        values = scene.rows_at(draws(truth, label, role, size, seed))
        blocks.append((values, np.full(size, label), np.full(size, role.value)))
    values, labels, roles = map(np.concatenate, zip(*blocks, strict=True))
    points = Points(kept.features, values, labels, roles, kept.categories)
    return replace(scene, points=with_useless_filled(points, seed), seed=seed)


def is_edited(scene: Scene) -> bool:
    """Whether the classes with a truth have other points than their counts and the seed give."""
    points = scene.points
    places = points.columns(scene.axes[: scene.dimensions])
    for label, truth in _truths(scene):
        for role in Role:
            held = places[(points.labels == label) & (points.roles == role.value)]
            if len(held):
                drawn = draws(truth, label, role, len(held), scene.seed)
                # The last digits of a draw differ between machines, and with the sample's size.
                margin = 1e-9 * np.ptp(drawn, axis=0) + 1e-14 * np.abs(drawn)
                if not (np.abs(held - drawn) <= margin).all():
                    return True
    return False


def draws(truth: Density, label: int, role: Role, size: int, seed: int) -> Floats:
    """Points from a truth. Each class and role has a stream, which a larger sample extends."""
    return truth.sample(np.random.default_rng([seed, label, role.value]), size)


def _truths(scene: Scene) -> list[tuple[int, Density]]:
    return [(label, each.truth) for label, each in enumerate(scene.classes) if each.truth]


def _has_truth(scene: Scene) -> Mask:
    """For each row of the table, whether its class has a truth."""
    return np.isin(scene.points.labels, [label for label, _ in _truths(scene)])

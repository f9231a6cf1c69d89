"""Scenes to start from. Every class has a truth, so every score is known."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Matrix
from engine.core.points import Points
from engine.densities import Gaussian, Mixture, Ring, Truth
from engine.densities.lattice import polar
from engine.scene.sampling import resampled
from engine.scene.scene import Scene, SceneClass, View

TEST_POINTS_PER_TRAINING_POINT = 3
FIRST_TITLE = "Two fish"


def first_scene() -> Scene:
    """The scene that the app opens on: counted priors, the 0-1 loss and one gentle curve."""
    return _sampled(
        {
            "sea bass": _normal((5.2, 5.7), (1.1, 1.1), 0.4),
            "salmon": _normal((7.7, 4.8), (1.05, 0.8), -0.1),
        },
        sizes=(120, 80),
        features=("lightness", "width"),
        view=View(probe=(6.4, 4.8), mistakes=False, bayes_boundary=False, line_view=False),
    )


def fish() -> Scene:
    return _sampled(
        {
            "sea bass": _normal((5.5, 5.7), (0.9, 1), 0.55),
            "salmon": _normal((8.3, 4.8), (1.3, 0.7), -0.55),
        },
        sizes=(120, 80),
        features=("lightness", "width"),
        priors=(2.0, 1.0),
        loss=((0.0, 5.0), (1.0, 0.0)),
        view=View(probe=(6.25, 4.35)),
    )


def two_round_classes() -> Scene:
    truths = {"sea bass": _normal((0, 0)), "salmon": _normal((2, 0))}
    return _sampled(truths, features=("lightness", "width"))


def tall_beside_round() -> Scene:
    """The Bayes boundary is a hyperbola, whose second branch lies far to the left."""
    tall, round_one = _gaussian((0, 0), ((1, 1), (1, 8))), _gaussian((4, 0), ((2, 0), (0, 2)))
    return _sampled({"tall": tall, "round": round_one})


def narrow_above_wide() -> Scene:
    """The Bayes boundary is a parabola: Duda, Hart and Stork's example."""
    narrow, wide = _gaussian((3, 6), ((0.5, 0), (0, 2))), _gaussian((3, -2), ((2, 0), (0, 2)))
    return _sampled({"narrow": narrow, "wide": wide})


def three_classes() -> Scene:
    truths = {
        "apple": _normal((7.6, 7), (0.7, 0.6), 0.6),
        "pear": _normal((6.6, 8.8), (0.6, 0.9), 0.4),
        "lemon": _normal((5.7, 7.2), (0.5, 0.8), -0.2),
    }
    return _sampled(truths, features=("width", "height"))


def five_classes() -> Scene:
    """Vowels, loosely as the two lowest resonances of the voice tell them apart."""
    truths = {
        "a": _normal((7.2, 11), (1, 0.9), 0.4),
        "e": _normal((5.2, 13.2), (0.9, 0.7), -0.4),
        "i": _normal((3.2, 14.4), (0.6, 0.7), -0.2),
        "o": _normal((5.1, 8.8), (0.8, 0.9), 0.6),
        "u": _normal((3.4, 8.6), (0.6, 1.3), 0.1),
    }
    return _sampled(truths, sizes=(60,) * 5, features=("first formant", "second formant"))


def crossed_cigars() -> Scene:
    rising, falling = (_normal((0, 0), correlation=each) for each in (0.8, -0.8))
    return _sampled({"rising": rising, "falling": falling})


def xor() -> Scene:
    same, opposite = (_even([_normal((2, 2 * s)), _normal((-2, -2 * s))]) for s in (1, -1))
    return _sampled({"same signs": same, "opposite signs": opposite})


def disc_in_a_ring() -> Scene:
    ring = Ring((0.0, 0.0), ((3.0, 0.0), (0.0, 3.0)), width=0.15)
    return _sampled({"disc": _normal((0, 0)), "ring": ring}, sizes=(120, 120))


def moons() -> Scene:
    arc = polar(np.full(7, 2.0), np.linspace(0, 0.5, 7)) - [1, 0.5]
    return _sampled({"upper": _along(arc, 0.42), "lower": _along(-arc, 0.42)}, sizes=(120, 120))


def spirals() -> Scene:
    turns = np.sqrt(np.linspace(0.15**2, 1.5**2, 17))  # about evenly spaced along the arm
    arm = polar(3.2 * turns, turns)
    truths = {"first arm": _along(arm, 0.3), "second arm": _along(-arm, 0.3)}
    return _sampled(truths, sizes=(200, 200))


def rare_disease() -> Scene:
    """Patients are over-represented in the study, so the counted priors would mislead."""
    return _sampled(
        {"healthy": _normal((4, 5), (1, 1), 0.3), "ill": _normal((6.4, 6.8), (1.2, 1.1), 0.3)},
        sizes=(150, 50),
        features=("first blood test", "second blood test"),
        priors=(0.99, 0.01),
    )


def fish_by_lightness() -> Scene:
    """One feature. The wider class wins again far out on the other side."""
    truths = {"sea bass": _gaussian((5.5,), ((0.81,),)), "salmon": _gaussian((8.3,), ((1.69,),))}
    view = View(equal_axes=False, probe=(6.8, 0.5))
    return _sampled(truths, sizes=(120, 80), features=("lightness",), view=view)


READY: dict[str, Callable[[], Scene]] = {  # in the order of the menu; the app opens on the first
    FIRST_TITLE: first_scene,
    "Fish": fish,
    "Two round classes": two_round_classes,
    "Tall beside round": tall_beside_round,
    "Narrow above wide": narrow_above_wide,
    "Three classes": three_classes,
    "Five classes": five_classes,
    "Crossed cigars": crossed_cigars,
    "XOR": xor,
    "Disc in a ring": disc_in_a_ring,
    "Moons": moons,
    "Spirals": spirals,
    "Rare disease": rare_disease,
    "Fish by lightness": fish_by_lightness,
}


def _sampled(
    truths: Mapping[str, Truth],
    sizes: Sequence[int] = (),
    features: tuple[str, ...] = Points.features,
    **settings: Any,
) -> Scene:
    classes = tuple(SceneClass(name, truth=truth) for name, truth in truths.items())
    sizes = sizes or [100] * len(classes)
    test = [TEST_POINTS_PER_TRAINING_POINT * size for size in sizes]
    points = Points(features, np.empty((0, len(features))))
    scene = Scene(classes, points, **settings).viewed(test_points=False)
    return resampled(scene, sizes, test, seed=0)


def _gaussian(mean: ArrayLike, covariance: Floats | Matrix) -> Gaussian:
    return Gaussian.of(np.array(mean), np.round(covariance, 6))  # short enough to read and retype


def _normal(
    mean: ArrayLike, deviations: tuple[float, float] = (1, 1), correlation: float = 0
) -> Gaussian:
    return _gaussian(mean, np.outer(deviations, deviations) * [[1, correlation], [correlation, 1]])


def _even(components: Sequence[Gaussian]) -> Mixture:
    return Mixture((1.0,) * len(components), tuple(components))


def _along(path: Floats, thickness: float) -> Mixture:
    """A curved band: a Gaussian for each segment of a path, stretched along it."""
    middles, steps = (path[1:] + path[:-1]) / 2, path[1:] - path[:-1]
    return _even(
        [
            _gaussian(
                middle.round(3), (np.outer(step, step) / 6 + thickness**2 * np.eye(2)).round(3)
            )
            for middle, step in zip(middles, steps, strict=True)
        ]
    )

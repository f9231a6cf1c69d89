"""Probability densities. A true distribution and a fitted one are the same type."""

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from engine.densities.density import Density, Outline
from engine.densities.gaussian import Gaussian
from engine.densities.laplace import Laplace
from engine.densities.mixture import Mixture
from engine.densities.ring import Ring
from engine.densities.uniform_sum import UniformSum

# The densities that a scene file can hold. Each has a `title`, a `frame` for its handles, and can
# be `transformed` by any invertible affine map.
Truth = Gaussian | Mixture | Laplace | UniformSum | Ring

TRUTHS: dict[str, type[Truth]] = {each.__struct_config__.tag: each for each in get_args(Truth)}


def truth_like(kind: str, origin: ArrayLike, axes: ArrayLike) -> Truth:
    """A truth of this kind whose frame is the given one."""
    return TRUTHS[kind].framed(np.asarray(origin, dtype=float), np.asarray(axes, dtype=float))


__all__ = [
    "TRUTHS",
    "Density",
    "Gaussian",
    "Laplace",
    "Mixture",
    "Outline",
    "Ring",
    "Truth",
    "UniformSum",
    "truth_like",
]

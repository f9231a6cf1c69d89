"""Probability densities. A true distribution and a fitted one are the same type."""

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from engine.core.errors import InputError
from engine.core.wording import counted
from engine.densities.density import Density, Outline
from engine.densities.gaussian import Gaussian
from engine.densities.laplace import Laplace
from engine.densities.mixture import Mixture
from engine.densities.piecewise_linear import PiecewiseLinear
from engine.densities.ring import Ring
from engine.densities.uniform_sum import UniformSum

# The densities that a scene file can hold. Each has a `title`, a `frame` for its handles, and can
# be `transformed` by any invertible affine map.
Truth = Gaussian | Mixture | Laplace | UniformSum | Ring | PiecewiseLinear


def truth_kinds(dimensions: int) -> dict[str, type[Truth]]:
    """The truths that a problem with one feature, or with two, can have, by their `kind`."""
    unfit = Ring if dimensions == 1 else PiecewiseLinear
    return {each.__struct_config__.tag: each for each in get_args(Truth) if each is not unfit}


TRUTHS = truth_kinds(2)


def truth_like(kind: str, origin: ArrayLike, axes: ArrayLike) -> Truth:
    """A truth of this kind whose frame is the given one."""
    origin, axes = np.asarray(origin, dtype=float), np.asarray(axes, dtype=float)
    if kind not in (kinds := truth_kinds(len(origin))):
        features = counted(len(origin), "feature")
        raise InputError(
            f"with {features} there is no truth “{kind}”; there are {', '.join(kinds)}"
        )
    return kinds[kind].framed(origin, axes)


def first_marginal(truth: Truth) -> Truth:
    """The truth of the first feature alone. One with no closed form is traced as a curve."""
    marginal = truth.marginal((0,))
    return marginal if isinstance(marginal, Truth) else PiecewiseLinear.traced(marginal)


__all__ = [
    "TRUTHS",
    "Density",
    "Gaussian",
    "Laplace",
    "Mixture",
    "Outline",
    "PiecewiseLinear",
    "Ring",
    "Truth",
    "UniformSum",
    "first_marginal",
    "truth_kinds",
    "truth_like",
]

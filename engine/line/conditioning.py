"""The conditional distribution of some features of a Gaussian, given the others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Integers
from engine.densities import Gaussian


class Conditional(NamedTuple):
    """hidden | seen ~ N(centre + gain (seen - its mean), root root')."""

    seen: Gaussian  # the marginal of the seen features, in the order in which they were named
    hidden: Integers  # the other features, in rising order
    centre: Floats  # (hidden,)
    gain: Floats  # (hidden, seen): S_hs inv(S_ss), the slopes of the regression
    root: Floats  # (hidden, hidden): a square root of S_hh - S_hs inv(S_ss) S_sh

    @property
    def covariance(self) -> Floats:
        return self.root @ self.root.T

    def means(self, values: ArrayLike) -> Floats:
        """E[hidden | seen], for seen values (n, seen) or (seen,)."""
        return self.centre + (np.asarray(values) - self.seen.mean) @ self.gain.T

    def at(self, values: ArrayLike) -> Gaussian:
        return Gaussian.framed(self.means(values), self.root)


def conditional(gaussian: Gaussian, seen: Sequence[int]) -> Conditional:
    """The distribution of the other features, given the one or more that are `seen`.

    With the seen features first, the covariance's triangular root is [[A, 0], [B, C]]. Then the
    gain is B inv(A) and what remains is C C', with no subtraction to turn a variance negative.
    """
    size = len(seen)
    hidden = np.array([k for k in range(gaussian.dimensions) if k not in set(seen)], int)
    root = np.linalg.qr(gaussian.root[[*seen, *hidden]].T).R.T
    gain = np.linalg.solve(root[:size, :size].T, root[size:, :size].T).T
    centre = np.take(gaussian.mean, hidden)
    return Conditional(gaussian.marginal(tuple(seen)), hidden, centre, gain, root[size:, size:])

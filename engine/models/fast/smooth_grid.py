"""A smooth function on a fine grid, interpolated from its values at a few Chebyshev nodes.

It stands for evaluating every node. A frame is 3 times quicker for the network, and 1.2 to 1.6
times for logistic regression and the nearest mean.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from engine.core.arrays import Floats
from engine.core.grid import Bands, nodes, pointwise, product

LARGEST = 1e9  # where values are larger than this, their rounding would spoil the small ones


def interpolated(
    function: Callable[[Floats], Floats], xs: Floats, ys: Floats, degrees: tuple[int, int]
) -> Bands:
    """A function from points (n, 2) to (classes, n), as a polynomial of these degrees in x and y.

    The whole grid is then one matrix product. It is exact if the function is such a polynomial.
    """
    if degrees[0] >= len(xs) or degrees[1] >= len(ys) or xs[0] == xs[-1] or ys[0] == ys[-1]:
        return pointwise(function, xs, ys)
    node_us, analyse_x, basis_x = _chebyshev(len(xs), degrees[0])
    node_vs, analyse_y, basis_y = _chebyshev(len(ys), degrees[1])
    places = nodes(_along(xs, node_us), _along(ys, node_vs))
    values = function(places).reshape(-1, len(node_vs), len(node_us))
    if np.abs(values).max(initial=0) > LARGEST:
        return pointwise(function, xs, ys)
    return product(basis_y.T @ (analyse_y @ values @ analyse_x.T), basis_x)


def _along(axis: Floats, us: Floats) -> Floats:
    """The places at which u runs from -1 at one end to 1 at the other."""
    return (axis[0] + axis[-1]) / 2 + (axis[-1] - axis[0]) / 2 * us


@lru_cache(maxsize=16)
def _chebyshev(count: int, degree: int) -> tuple[Floats, Floats, Floats]:
    """The nodes, the map from values there to coefficients, and each polynomial at even steps."""
    at_nodes = np.cos(np.pi * (np.arange(degree + 1) + 0.5) / (degree + 1))
    u = np.concatenate([at_nodes, np.linspace(-1, 1, count)])
    basis, twice = np.ones((degree + 1, len(u))), 2 * u
    basis[1:2] = u
    for k in range(2, degree + 1):
        basis[k] = twice * basis[k - 1] - basis[k - 2]
    analyse = basis[:, : degree + 1] * (2 / (degree + 1))  # the rows are orthogonal at the nodes
    analyse[0] /= 2
    return at_nodes, analyse, np.ascontiguousarray(basis[:, degree + 1 :])

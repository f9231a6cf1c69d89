"""A smooth function on a fine grid, interpolated from its values at a few Chebyshev nodes."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.grid import Bands, nodes, pointwise, product

LARGEST = 1e9  # where values are larger than this, their rounding would spoil the small ones


def interpolated(
    function: Callable[[Floats], Floats], xs: Floats, ys: Floats, degrees: tuple[int, int]
) -> Bands:
    """A function from points (n, 2) to (classes, n), as a polynomial of these degrees in x and y.

    The whole grid is then one matrix product. It is exact if the function is such a polynomial.
    """
    if degrees[0] >= len(xs) or degrees[1] >= len(ys) or xs[0] == xs[-1] or ys[0] == ys[-1]:
        return pointwise(function, xs, ys)
    node_xs, analyse_x, basis_x = _chebyshev(xs, degrees[0])
    node_ys, analyse_y, basis_y = _chebyshev(ys, degrees[1])
    values = function(nodes(node_xs, node_ys)).reshape(-1, len(node_ys), len(node_xs))
    if np.abs(values).max(initial=0) > LARGEST:
        return pointwise(function, xs, ys)
    return product(basis_y.T @ (analyse_y @ values @ analyse_x.T), basis_x)


def _chebyshev(axis: Floats, degree: int) -> tuple[Floats, Floats, Floats]:
    """The nodes, the map from values there to coefficients, and each polynomial along the axis."""
    middle, half = (axis[0] + axis[-1]) / 2, (axis[-1] - axis[0]) / 2
    at_nodes = np.cos(np.pi * (np.arange(degree + 1) + 0.5) / (degree + 1))
    u = np.concatenate([at_nodes, (axis - middle) / half])
    basis, twice = np.ones((degree + 1, len(u))), 2 * u
    basis[1:2] = u
    for k in range(2, degree + 1):
        basis[k] = twice * basis[k - 1] - basis[k - 2]
    analyse = basis[:, : degree + 1] * (2 / (degree + 1))  # the rows are orthogonal at the nodes
    analyse[0] /= 2
    return middle + half * at_nodes, analyse, np.ascontiguousarray(basis[:, degree + 1 :])

"""A true distribution as numbers that can be typed one at a time."""

from collections.abc import Mapping
from functools import reduce
from operator import getitem
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from engine.core.errors import InputError, plain
from engine.densities import Mixture, PiecewiseLinear, Truth

Path = tuple[str | int, ...]  # the keys that lead to a number in the truth's JSON


def numbers_of(
    truth: Truth, component: int = 0, at: Path = ()
) -> list[tuple[str, dict[Path, float]]]:
    """Named rows of numbers. A matrix takes several rows; a mixture shows one component."""
    if isinstance(truth, PiecewiseLinear):
        return []  # it is drawn, not typed
    if isinstance(truth, Mixture):
        weight: dict[Path, float] = {("weights", component): truth.weights[component]}
        return [
            ("weight", weight),
            *numbers_of(truth.components[component], 0, ("components", component)),
        ]
    rows: list[tuple[str, dict[Path, float]]] = []
    for name, value in asdict(truth).items():
        array = np.asarray(value)
        cells: list[Path] = [(*at, name, *index) for index in np.ndindex(array.shape)]
        width = array.shape[-1] if array.ndim else 1
        pairs = list(zip(cells, array.ravel().tolist(), strict=True))
        rows += [(name, dict(pairs[k : k + width])) for k in range(0, len(pairs), width)]
    return rows


def cells_of(path: Path) -> set[Path]:
    """The cells that a number fills: its own, and in a covariance its mirror image."""
    return {path, (*path[:-2], *path[:-3:-1]) if "covariance" in path else path}


def array_of(path: Path) -> Path:
    """The path of the vector or matrix that holds a number, or its own if it stands alone."""
    return array_of(path[:-1]) if isinstance(path[-1], int) else path


def with_numbers(truth: Truth, numbers: Mapping[Path, float]) -> Truth:
    """The truth with all these numbers at once. An invalid result is refused."""
    fields: Any = msgspec.json.decode(msgspec.json.encode(truth))
    for path, value in numbers.items():
        reduce(getitem, path[:-1], fields)[path[-1]] = value
    try:
        return msgspec.convert(fields, type(truth), strict=False)
    except msgspec.ValidationError as error:
        raise InputError(plain(error)) from None


def with_component(mixture: Mixture, index: int) -> Mixture:
    """One more, like the given one and beside it."""
    model = mixture.components[index]
    added = model.transformed(np.eye(model.dimensions), 3 * model.frame()[1][:, 0])
    return Mixture((*mixture.weights, mixture.weights[index]), (*mixture.components, added))


def without_component(mixture: Mixture, index: int) -> Mixture:
    kept = [k for k in range(len(mixture.weights)) if k != index]
    return Mixture(
        tuple(mixture.weights[k] for k in kept), tuple(mixture.components[k] for k in kept)
    )

"""A true distribution as numbers that can be typed one at a time."""

from functools import reduce
from operator import getitem
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict

from engine.densities import Mixture, Truth
from engine.errors import InputError, plain

Path = tuple[str | int, ...]  # the keys that lead to a number in the truth's JSON


def numbers_of(
    truth: Truth, component: int = 0, at: Path = ()
) -> list[tuple[str, dict[Path, float]]]:
    """Named rows of numbers. A matrix takes several rows; a mixture shows one component."""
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


def with_number(truth: Truth, path: Path, value: float) -> Truth:
    """A covariance stays symmetric. An invalid result is refused."""
    fields: Any = msgspec.json.decode(msgspec.json.encode(truth))
    mirrored = (*path[:-2], *path[:-3:-1]) if "covariance" in path else path
    for each in path, mirrored:
        reduce(getitem, each[:-1], fields)[each[-1]] = value
    try:
        return msgspec.convert(fields, type(truth), strict=False)
    except msgspec.ValidationError as error:
        raise InputError(plain(error)) from None


def with_component(mixture: Mixture, index: int) -> Mixture:
    """One more, like the given one and beside it."""
    model = mixture.components[index]
    added = model.transformed(np.eye(2), 3 * model.frame()[1][:, 0])
    return Mixture((*mixture.weights, mixture.weights[index]), (*mixture.components, added))


def without_component(mixture: Mixture, index: int) -> Mixture:
    kept = [k for k in range(len(mixture.weights)) if k != index]
    return Mixture(
        tuple(mixture.weights[k] for k in kept), tuple(mixture.components[k] for k in kept)
    )

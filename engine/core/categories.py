"""Categorical features. Each value is a word, held as its code: its place among the words."""

from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.core.wording import parse_number

Words = tuple[str, ...]
# For each feature, the words that its values 0, 1, 2... stand for, or () if it is numeric.
Categories = tuple[Words, ...]

UNKNOWN = "?"


def nearest_codes(values: Floats, words: Sized) -> Floats:
    """The code nearest to each coordinate on a categorical axis. A gap stays NaN."""
    return np.floor(values + 0.5).clip(0, len(words) - 1)


def tally(codes: Floats, words: Words) -> Integers:
    """How often each word occurs. Gaps are skipped."""
    return np.bincount(codes[~np.isnan(codes)].astype(int), minlength=len(words))


def smoothed_shares(counts: Integers, a: float) -> Floats:
    """P(value) = (count + a) / (N + a V), for each row of counts of V values."""
    smoothed = counts + a
    smoothed[~smoothed.any(axis=1)] = 1  # nothing was counted, so no value is favoured
    return smoothed / smoothed.sum(axis=1, keepdims=True)


def typical_values(values: Floats, categories: Categories) -> Floats:
    """Each feature's mean over points (n, d), or its commonest code if it is categorical."""
    typical = np.nansum(values, axis=0) / (~np.isnan(values)).sum(axis=0).clip(1)
    for feature, words in enumerate(categories[: len(typical)]):
        if words:
            typical[feature] = tally(values[:, feature], words).argmax()
    return typical


def word_at(value: float, words: Words) -> str:
    """The word that a coordinate stands for."""
    return UNKNOWN if np.isnan(value) else words[int(nearest_codes(np.array(value), words))]


def coordinate(value: Any, words: Words) -> float:
    """A number, a code or a word as a coordinate. NaN for None, “?” and a word not listed.

    Capitals matter only where two words differ in nothing else.
    """
    if words and isinstance(value, bool | np.bool_):
        value = str(value)
    if not isinstance(value, str):
        return np.nan if value is None else float(value)
    if value in words:
        return words.index(value)
    text, folded = value.strip().casefold(), [word.casefold() for word in words]
    if text in folded:
        return folded.index(text)
    return np.nan if words or text == UNKNOWN else parse_number(value)


def as_points(rows: ArrayLike, categories: Categories) -> Floats:
    """Rows of numbers, codes and words as an array. The caller checks its shape."""
    try:
        numbers = np.asarray(rows)
    except ValueError:
        raise InputError("the points differ in length") from None
    if numbers.dtype.kind in "fiu":
        return numbers.astype(float, copy=False)
    cells = np.array(rows, object)
    points = np.full(cells.shape, np.nan)
    for column, words in zip(
        range(cells.shape[1] if cells.ndim == 2 else 0), categories, strict=False
    ):
        points[:, column] = [coordinate(cell, words) for cell in cells[:, column]]
    return points


def check_codes(feature: str, values: Floats, words: Words) -> None:
    """Refuse words that cannot be told apart, and a value that is not the code of any."""
    if len(set(words)) < len(words) or not all(map(str.strip, words)):
        raise InputError(f"each category of “{feature}” needs a name of its own")
    if len(stray := values[(values != nearest_codes(values, words)) & ~np.isnan(values)]):
        raise InputError(
            f"“{feature}” is categorical, so its values are whole numbers from 0 to "
            f"{len(words) - 1}, not {stray[0]:g}"
        )

"""The table of a scene's points, and the samples that are drawn from it."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from engine.core import limits
from engine.core.arrays import Floats, Integers, Mask, read_only
from engine.core.categories import Categories as Categories
from engine.core.categories import check_codes
from engine.core.errors import InputError
from engine.core.reprs import summary


class Role(IntEnum):
    TRAINING = 0
    VALIDATION = 1
    TEST = 2

    def __str__(self) -> str:
        return self.name.lower()


class Sample(NamedTuple):
    """The rows of one role, on the features in use."""

    values: Floats  # (n, d), column-major so that each feature is contiguous
    labels: Integers  # (n,)
    counts: Integers  # (classes,)

    def of_class(self, label: int) -> Floats:
        return self.values.T.compress(self.labels == label, axis=1).T

    def where(self, keep: Mask) -> "Sample":
        return make_sample(self.values.T.compress(keep, axis=1).T, self.labels[keep], self.classes)

    def complete(self) -> "Sample":
        """The rows that have no gap."""
        gaps = np.isnan(self.values)
        return self.where(gaps.sum(axis=1) == 0) if gaps.any() else self

    @property
    def classes(self) -> int:
        return len(self.counts)


def make_sample(values: Floats, labels: Integers, classes: int) -> Sample:
    return Sample(values, labels, np.bincount(labels, minlength=classes))


@dataclass(frozen=True, eq=False)
class Points:
    """Named features, with a class and a role for each row. NaN is a missing value."""

    features: tuple[str, ...] = ("x₁", "x₂")
    values: Floats = field(default_factory=lambda: np.empty((0, 2)))
    labels: Integers = field(default_factory=lambda: np.empty(0, int))
    roles: Integers = field(default_factory=lambda: np.empty(0, int))
    categories: Categories = ()  # any features past its end are numeric
    kept_serials: Integers | None = field(default=None, repr=False)  # see `serials`

    def __post_init__(self) -> None:
        rows, width = len(self.labels), len(self.features)
        categories = (*map(tuple, self.categories), *[()] * width)[:width]
        object.__setattr__(self, "categories", categories)
        limits.check_table_size(rows, width)
        if np.shape(self.values) != (rows, width) or len(self.roles) != rows:
            raise InputError("each point needs one value for each feature, a class and a role")
        if len(set(self.features)) < len(self.features) or not all(map(str.strip, self.features)):
            raise InputError("each feature needs a name of its own")
        for name, end in ("labels", limits.CLASSES), ("roles", len(Role)):
            codes = np.asarray(getattr(self, name))
            if rows and not 0 <= codes.min() <= codes.max() < end:
                raise InputError(f"{name} must lie between 0 and {end - 1}")
            object.__setattr__(self, name, read_only(getattr(self, name), np.int8))
        object.__setattr__(self, "values", read_only(self.values, float))
        limits.check_magnitude(self.values, "a point's coordinates", gaps=True)
        for column, words in enumerate(categories):
            if words:
                check_codes(self.features[column], self.values[:, column], words)

    def __repr__(self) -> str:
        counts = {role.name.lower(): (self.roles == role).sum() or None for role in Role}
        return summary(self, "features", **counts)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def serials(self) -> Integers:
        """A number for each row, which fixes its jitter in a band and outlasts other rows."""
        if self.kept_serials is None:
            return np.arange(len(self))
        kept = self.kept_serials[: len(self)]
        return np.append(kept, kept.max(initial=-1) + 1 + np.arange(len(self) - len(kept)))

    def columns(self, columns: tuple[int, ...]) -> Floats:
        """(n, len(columns)), column-major."""
        return np.array([self.values[:, column] for column in columns]).T

    def take(self, rows: Mask | Integers) -> Self:
        return replace(
            self,
            values=self.values[rows],
            labels=self.labels[rows],
            roles=self.roles[rows],
            kept_serials=self.serials[rows] if any(self.categories) else None,
        )

    def extended(self, values: Floats, labels: Integers | int, roles: Integers | int) -> Self:
        count = len(values)
        return replace(
            self,
            values=np.concatenate([self.values, values]),
            labels=np.concatenate([self.labels, np.broadcast_to(labels, count)]),
            roles=np.concatenate([self.roles, np.broadcast_to(roles, count)]),
        )

    def select(
        self, role: Role, columns: tuple[int, ...], classes: int, least_known: int = 0
    ) -> tuple[Integers, Sample]:
        """The row numbers and the sample of a role's rows that have at least so many values."""
        rows = (self.roles == role.value).nonzero()[0]
        chosen = slice(None) if len(rows) == len(self) else rows
        values = np.array([self.values[chosen, column] for column in columns])
        sample = make_sample(values.T, self.labels[chosen], classes)
        if least_known and (gaps := np.isnan(values)).any():
            is_kept = len(columns) - gaps.sum(axis=0) >= least_known
            return rows[is_kept], sample.where(is_kept)
        return rows, sample


def shuffled_ranks(labels: Integers, seed: int) -> Integers:
    """Each point's place, from 0, in a shuffle of its own class."""
    ranks = np.empty(len(labels), int)
    for label, count in enumerate(np.bincount(labels)):
        ranks[labels == label] = np.random.default_rng([seed, label]).permutation(count)
    return ranks


def rows_by_pattern(marks: Mask) -> list[Integers]:
    """The row numbers of (n, d) marks, in groups whose rows are alike."""
    packed = np.ascontiguousarray(np.packbits(marks, axis=1))
    codes = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
    return np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])

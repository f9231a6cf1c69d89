"""Remarks on the values of categorical features that no training point has."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from engine.core.arrays import Mask
from engine.core.categories import UNKNOWN, coordinate, tally, word_at
from engine.core.points import Role

if TYPE_CHECKING:
    from engine.analysis.analysis import Analysis

MOST_WORDS = 3  # that a remark names


def unseen_in_held_out(analysis: "Analysis") -> list[str]:
    """A remark for each feature in which a test or validation point has such a value."""
    notes = []
    for feature, seen in _seen(analysis).items():
        words = analysis.categories[feature]
        held_out = (analysis.sample(role).values for role in (Role.VALIDATION, Role.TEST))
        counts = sum(tally(values[:, feature], words) for values in held_out)
        if unseen := [words[code] for code in np.flatnonzero(counts * ~seen)]:
            notes.append(_remark(analysis.feature_names[feature], unseen))
    return notes


def unseen_at(analysis: "Analysis", point: Sequence[float | str | None]) -> list[str]:
    """A remark for each such value of a point. A word that the table lacks is one too."""
    notes = []
    for feature, seen in _seen(analysis).items():
        words, value = analysis.categories[feature], point[feature]
        code, name = coordinate(value, words), analysis.feature_names[feature]
        if not np.isnan(code):
            word = word_at(code, words)
            notes += [] if seen[words.index(word)] else [_remark(name, [word])]
        elif isinstance(value, str) and value.strip() != UNKNOWN:
            notes.append(_remark(name, [value.strip()]))
    return notes


def _seen(analysis: "Analysis") -> dict[int, Mask]:
    """For each categorical feature that is observed, which of its values the model knows."""
    values, learns_nothing = analysis.sample(Role.TRAINING).values, analysis.scene.model.plane_only
    return {
        feature: (tally(values[:, feature], words) > 0) | learns_nothing
        for feature, words in enumerate(analysis.categories)
        if words and feature in analysis.observed
    }


def _remark(feature: str, words: list[str]) -> str:
    listed = ", ".join(f"“{word}”" for word in words[:MOST_WORDS])
    more = f" and {len(words) - MOST_WORDS:,} more" if len(words) > MOST_WORDS else ""
    return f"{feature}: {listed}{more} not seen in training, so treated as missing"

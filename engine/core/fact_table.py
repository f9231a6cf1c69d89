"""The numbers that a lesson can quote from one kind of scene, looked up by name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.core.errors import InputError
from engine.core.saved import Saved


class FactTable(NamedTuple):
    # By a dotted pattern such as "prior.CLASS": a description, and a function that takes the
    # subject and then an index for each placeholder.
    facts: Mapping[str, tuple[str, Callable[..., Any]]]
    # The words that each placeholder stands for, given the scene and the indices before it.
    placeholders: Mapping[str, Callable[[Any, list[int]], Sequence[str]]]
    # The scene and the subject, given an analysis and whether integrals are to be precise.
    read: Callable[[Any, bool], tuple[Saved, object]]

    def value(self, name: str, analysis: object, precise: bool) -> Any:
        """The named number, or None if the scene has no such number."""
        scene, subject = self.read(analysis, precise)
        for pattern, (_, compute) in self.facts.items():
            if (indices := self._indices(pattern.split("."), name.split("."), scene)) is not None:
                try:
                    with np.errstate(all="ignore"):  # what is not finite is printed as such
                        return compute(subject, *indices)
                except InputError:
                    return None
        return None

    def _indices(self, pattern: list[str], words: list[str], scene: Saved) -> list[int] | None:
        """The index for each placeholder, if the words fit. A number from 1 may replace a word."""
        pairs, placeholders = list(zip(pattern, words, strict=False)), self.placeholders
        if len(pattern) != len(words) or any(p != w for p, w in pairs if p not in placeholders):
            return None
        indices: list[int] = []
        for part, word in pairs:
            if part in placeholders:
                options = placeholders[part](scene, indices)
                by_word = {str(k + 1): k for k in range(len(options))}
                by_word |= {option: k for k, option in enumerate(options)}
                if word not in by_word:
                    return None
                indices.append(by_word[word])
        return indices

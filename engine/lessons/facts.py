"""The numbers that a lesson's text can quote: a look-up by name in fixed tables."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.core.saved import Saved
from engine.digits.analysis import DigitsAnalysis
from engine.digits.families import FAMILIES
from engine.digits.scene import DigitsScene
from engine.lessons import digits_facts, model_facts, network_facts, probe_facts, score_facts
from engine.lessons.fact import UNKNOWN, Fact, Value, printed
from engine.lessons.lesson import Lesson
from engine.lessons.markup import Quote
from engine.lessons.subject import Plane
from engine.networks.analysis import NetworkAnalysis
from engine.networks.network import Network
from engine.scene.scene import Scene

TABLES: dict[str, Mapping[str, Fact]] = {  # by the kind of scene
    Scene.kind: score_facts.FACTS | probe_facts.FACTS | model_facts.FACTS,
    Network.kind: network_facts.FACTS,
    DigitsScene.kind: digits_facts.FACTS,
}
NAMES_BY_KIND = {
    kind: {name: fact.about for name, fact in table.items()} for kind, table in TABLES.items()
}
# Where kinds share a name, the plane's description stands.
NAMES = {
    name: NAMES_BY_KIND[Scene.kind].get(name, about)
    for names in NAMES_BY_KIND.values()
    for name, about in names.items()
}

PLACEHOLDERS = {
    "CLASS": "A class's name, or its number from 1.",
    "ACTION": "An action's name, or its number from 1.",
    "AXIS": "x or y; 1 or 2.",
    "N": "A whole number from 1 to 9.",
    "SET": "training, validation, test, cross (cross-validated), true (the true distributions), "
    "model (if the model were right) or line (the line view's rule).",
    "NODE": "A node's name, or its number from 1.",
    "STATE": "A state of the node before it, or its number from 1.",
    "DIGIT": "0 to 9.",
    "FAMILY": f"One of {', '.join(FAMILIES)}.",
}
# What each placeholder can stand for, given the scene and the indices before it in the name.
_OPTIONS: dict[str, Callable[[Any, list[int]], Sequence[str]]] = {
    "CLASS": lambda scene, _: scene.names,
    "ACTION": lambda scene, _: scene.actions,
    "AXIS": lambda *_: ("x", "y"),
    "N": lambda *_: tuple("123456789"),
    "SET": lambda *_: tuple(score_facts.SETS),
    "NODE": lambda network, _: network.names,
    "STATE": lambda network, before: network.nodes[before[-1]].states,
    "DIGIT": lambda *_: tuple("0123456789"),
    "FAMILY": lambda *_: tuple(FAMILIES),
}


def quoted(
    quote: Quote, lesson: Lesson, live: object, memo: Memo, progress: Progress, precise: bool
) -> str:
    """`live` is the analysis that the workspace's worker has made of the scene on screen.

    A quote that names no number gives "?". Only `progress` can raise anything.
    """
    if quote.step is None:
        return printed(_value(quote.name, live, precise), quote.style)
    if not 1 <= quote.step <= len(lesson.steps):
        return UNKNOWN
    scene = lesson.steps[quote.step - 1].scene
    values = memo(("quoted from step", quote.step), _no_values, scene)
    if quote.name not in values:
        written = _analysed(scene, memo.child(("quoted steps", scene.kind)), progress)
        values[quote.name] = _value(quote.name, written, True)
    return printed(values[quote.name], quote.style)


def _no_values(_: Saved) -> dict[str, Value]:
    """An empty store for a scene's quoted numbers, which the memo keeps while the scene stays."""
    return {}


def _analysed(scene: Saved, memo: Memo, progress: Progress) -> object:
    if isinstance(scene, Scene):
        return Analysis(scene, memo=memo, progress=progress)
    if isinstance(scene, DigitsScene):
        return DigitsAnalysis(scene, memo=memo, progress=progress)
    assert isinstance(scene, Network)
    try:
        return NetworkAnalysis(scene, memo)
    except InputError:  # too dense to solve
        return None


def _value(name: str, analysis: object, precise: bool) -> Value:
    scene: Saved
    subject: object
    if isinstance(analysis, Analysis):
        scene, subject = analysis.scene, Plane(analysis, precise)
    elif isinstance(analysis, NetworkAnalysis):
        scene, subject = analysis.network, analysis.beliefs
    elif isinstance(analysis, DigitsAnalysis):
        scene, subject = analysis.scene, analysis
    else:
        return None
    words = name.split(".")
    for pattern, fact in TABLES[scene.kind].items():
        if (indices := _matched(pattern.split("."), words, scene)) is not None:
            try:
                with np.errstate(all="ignore"):  # what is not finite is printed as such
                    return fact.value(subject, *indices)
            except InputError:
                return None
    return None


def _matched(pattern: list[str], words: list[str], scene: Saved) -> list[int] | None:
    """The index for each placeholder, if the words fit the pattern."""
    pairs = list(zip(pattern, words, strict=False))
    if len(pattern) != len(words) or any(p != w for p, w in pairs if p not in _OPTIONS):
        return None
    indices: list[int] = []
    for part, word in pairs:
        if part in _OPTIONS:
            options = _OPTIONS[part](scene, indices)
            by_word = {str(k + 1): k for k in range(len(options))}
            by_word |= {option: k for k, option in enumerate(options)}
            if word not in by_word:
                return None
            indices.append(by_word[word])
    return indices

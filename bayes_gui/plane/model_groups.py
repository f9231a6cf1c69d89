"""The models as menus list them: under headings that say what each learns."""

from collections.abc import Callable, Iterable
from typing import get_args

from engine.models.model import Learnt, Model


def by_what_is_learnt(
    models: Iterable[Model], entry: Callable[[Model], tuple[str, str]]
) -> dict[str, dict[str, str]]:
    """Under each heading, the value and the caption of each model's entry."""
    groups: dict[str, dict[str, str]] = {learnt: {} for learnt in get_args(Learnt)}
    for model in models:
        groups[model.learns].update([entry(model)])
    return {f"Learns {learnt}": entries for learnt, entries in groups.items() if entries}

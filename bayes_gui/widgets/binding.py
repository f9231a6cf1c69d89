"""Tying a number field to an edit."""

from collections.abc import Callable

from bayes_gui.state.document import Document, State
from bayes_gui.widgets.number_field import NumberField


def bound(
    document: Document[State], field: NumberField, name: str, change: Callable[[State, str], State]
) -> NumberField:
    """The field, wired so that each entry is an edit and a whole drag is one step of undo."""
    field.entered.connect(lambda text: document.edit(name, change, text))
    field.scrub_began.connect(lambda: document.begin(name))
    field.scrub_ended.connect(document.end)
    return field

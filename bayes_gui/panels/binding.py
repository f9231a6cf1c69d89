"""Tying a number field to an edit."""

from collections.abc import Callable

from bayes_gui.document import Document
from bayes_gui.widgets.number_field import NumberField
from engine.scene import Scene


def bound(
    document: Document, field: NumberField, name: str, change: Callable[[Scene, str], Scene]
) -> NumberField:
    """Each entry is an edit, and a whole scrub is one step of undo."""
    field.entered.connect(lambda text: document.edit(name, change, text))
    field.scrub_began.connect(lambda: document.begin(name))
    field.scrub_ended.connect(document.end)
    return field

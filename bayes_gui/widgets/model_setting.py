"""The controls for a model's settings, which follow from the fields of its record."""

import math
from collections.abc import Callable
from typing import Any

from msgspec import inspect
from msgspec.structs import asdict
from PySide6.QtWidgets import QLayout, QWidget

from bayes_gui.state.document import Document
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import check_box, label
from bayes_gui.widgets.layout import row
from bayes_gui.widgets.number_field import NumberField
from engine.core.wording import parse_number
from engine.models import AnyModel
from engine.models.settings import checked_model

SEGMENT_LETTERS = 18  # choices with more letters than this in all go into a list

SetModel = Callable[[Any, Any], Any]  # an edit, from a scene and a model to a scene


def settings_of(kind: type[AnyModel], document: Document[Any], edit: SetModel) -> list["Setting"]:
    """A control for each field of a model."""
    record = inspect.type_info(kind)
    assert isinstance(record, inspect.StructType)
    shown = (f for f in record.fields if not (getattr(f.type, "extra", None) or {}).get("hidden"))
    return [Setting(document, field, edit) for field in shown]


class Setting(QWidget):
    """The control for one field of a model."""

    def __init__(self, document: Document[Any], field: inspect.Field, edit: SetModel) -> None:
        super().__init__()
        assert isinstance(field.type, inspect.Metadata)
        about, extra = field.type.extra_json_schema or {}, field.type.extra or {}
        self.document, self.name, self.default = document, field.name, field.default
        self.title, self.tip = about["title"], about["description"]
        self.is_rare, self._edit = bool(extra.get("rare")), edit
        self.show_value: Callable[[Any], None]
        kind = field.type.type
        if isinstance(_without_none(kind), inspect.BoolType):
            self.setLayout(self._switch())
        elif isinstance(kind, inspect.LiteralType):
            captions = extra.get("labels") or {v: str(v).capitalize() for v in kind.values}
            self.setLayout(self._choice(captions))
        else:
            self.setLayout(self._numbers(kind))

    def _switch(self) -> QLayout:
        box = check_box(self.title, self.tip, self._set)
        self.show_value = lambda value: box.setChecked(bool(value))
        return row(box)

    def _choice(self, captions: dict[Any, str]) -> QLayout:
        is_short = sum(map(len, captions.values())) <= SEGMENT_LETTERS
        control = (
            Segmented(self.title, captions, self.tip)
            if is_short
            else Choice(self.title, self.tip, captions)
        )
        control.chosen.connect(self._set)
        self.show_value = control.show_value
        layout = row(label(self.title, muted=True), *([None] if is_short else []), control)
        layout.setSpacing(0 if is_short else layout.spacing())
        layout.setStretch(1, 1)
        return layout

    def _numbers(self, kind: inspect.Type) -> QLayout:
        kinds = kind.item_types if isinstance(kind, inspect.TupleType) else (kind,)
        fields = [
            self._field(each, k if kinds[0] is not kind else None) for k, each in enumerate(kinds)
        ]

        def show(value: Any) -> None:
            values = value if isinstance(value, tuple) else [value]
            for field, each in zip(fields, values, strict=True):
                field.show_value(each)

        self.show_value = show
        return row(label(self.title, muted=True), None, *fields, spacing=0.2)

    def _field(self, kind: Any, position: int | None) -> NumberField:
        is_optional = isinstance(kind, inspect.UnionType)
        kind = _without_none(kind)
        kind = kind.type if isinstance(kind, inspect.Metadata) else kind
        step = 1 if isinstance(kind, inspect.IntType) else 0.01
        low = kind.ge if kind.ge is not None else -math.inf if kind.gt is None else kind.gt + step
        field = NumberField(self.title, self.tip, step=step, low=low, high=kind.le or math.inf)
        field.setPlaceholderText("auto" if is_optional else "")

        def change(scene: Any, text: str) -> Any:
            is_auto = is_optional and text.strip().lower() in ("", "auto")
            value: Any = None if is_auto else parse_number(text)
            if position is not None:
                old = getattr(scene.model, self.name)
                value = (*old[:position], value, *old[position + 1 :])
            return self.changed(scene, value)

        return bound(self.document, field, "Change model", change)

    def _set(self, value: object) -> None:
        self.document.edit("Change model", self.changed, value)

    def changed(self, scene: Any, value: object) -> Any:
        """The scene with this setting of its model at a new value."""
        fields = asdict(scene.model) | {self.name: value}
        return self._edit(scene, checked_model(type(scene.model), fields))


def _without_none(kind: inspect.Type) -> inspect.Type:
    return kind.types[0] if isinstance(kind, inspect.UnionType) else kind

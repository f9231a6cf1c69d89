"""The second card: the model, with controls that follow from its record of settings."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import inspect
from msgspec.structs import asdict
from PySide6.QtWidgets import QLayout, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.document import Document
from bayes_gui.state.worker import Job, Stage
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import button, check_box, label
from bayes_gui.widgets.layout import Card, boxed, column, replace_contents, row
from bayes_gui.widgets.number_field import NumberField
from engine.analysis.analysis import Analysis
from engine.card import boundary_name
from engine.core.wording import counted, fixed, parse_number
from engine.models import MODELS
from engine.models.line import LineModel
from engine.models.settings import checked_model
from engine.models.standardising import StandardisedFit
from engine.plane.handles import line_through
from engine.scene import edits
from engine.scene.scene import Scene

SEGMENT_LETTERS = 18  # choices with more letters than this in all go into a list


class ModelPanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        self.more = button("More", "Show the rarer settings.", self._show_settings, flat=True)
        self.more.setCheckable(True)
        super().__init__("2  Model", None, self.more)
        self.document = document
        titles = {kind: model.title for kind, model in MODELS.items()}
        self.kind = Choice("Model", "How each class is described.", titles)
        self.kind.chosen.connect(self.choose)
        self.settings: list[Setting] = []
        self.summary = label(muted=True)
        self.summary.setFixedHeight(self.summary.sizeHint().height())
        self.summary.setMinimumWidth(1)
        self._form = column()
        self._is_standardised = False  # as the last frame's fit found, for the automatic setting
        self.add(self.kind, self._form, self.summary)
        document.watch(lambda scene: scene.model.kind, self._build)
        document.watch(
            lambda scene: (scene.model, scene.from_table), lambda _: self._show_settings()
        )

    def choose(self, kind: str) -> None:
        if kind != self.document.scene.model.kind:
            self.document.edit("Change model", _with_kind, kind)

    def job(self, stage: Stage) -> Job | None:
        return _outcome if stage is Stage.LIVE else None

    def show_result(self, outcome: tuple[str, bool] | None) -> None:
        summary, is_standardised = outcome or ("", False)
        self.summary.setText(summary)
        if is_standardised != self._is_standardised:
            self._is_standardised = is_standardised
            self._show_settings()

    def _build(self, kind: str) -> None:
        self.kind.show_value(kind)
        record = inspect.type_info(MODELS[kind])
        assert isinstance(record, inspect.StructType)
        self.settings = [Setting(self.document, field) for field in record.fields]
        self.settings.sort(key=lambda setting: setting.is_rare)
        replace_contents(self._form, boxed(column(*self.settings)))

    def _show_settings(self) -> None:
        """A rare setting that is not at its default stays in sight. A table shows Standardise."""
        model, from_table = self.document.scene.model, self.document.scene.from_table
        self.more.setVisible(any(each.is_rare and model.uses(each.name) for each in self.settings))
        for setting in self.settings:
            value = getattr(model, setting.name)
            is_rare = setting.is_rare and not (setting.name == "standardise" and from_table)
            is_folded = is_rare and not self.more.isChecked() and value == setting.default
            setting.setVisible(model.uses(setting.name) and not is_folded)
            is_automatic = setting.name == "standardise" and value is None
            setting.show_value(self._is_standardised if is_automatic else value)


class Setting(QWidget):
    """The control for one field of a model."""

    def __init__(self, document: Document[Any], field: inspect.Field) -> None:
        super().__init__()
        assert isinstance(field.type, inspect.Metadata)
        about, extra = field.type.extra_json_schema or {}, field.type.extra or {}
        self.document, self.name, self.default = document, field.name, field.default
        self.title, self.tip = about["title"], about["description"]
        self.is_rare = bool(extra.get("rare"))
        self.show_value: Callable[[Any], None]
        kind = field.type.type
        if isinstance(_without_none(kind), inspect.BoolType):
            self.setLayout(self._switch())
        elif isinstance(kind, inspect.LiteralType):
            self.setLayout(
                self._choice(extra.get("labels") or {v: str(v).capitalize() for v in kind.values})
            )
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
        layout.setStretch(1, 1)
        return layout

    def _numbers(self, kind: inspect.Type) -> QLayout:
        kinds = kind.item_types if isinstance(kind, inspect.TupleType) else (kind,)
        fields = [
            self._field(each, k if kinds[0] is not kind else None) for k, each in enumerate(kinds)
        ]

        def show(value: Any) -> None:
            for field, each in zip(
                fields, value if isinstance(value, tuple) else [value], strict=True
            ):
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

        def change(scene: Scene, text: str) -> Scene:
            value: Any = (
                None if is_optional and text.strip().lower() in ("", "auto") else parse_number(text)
            )
            if position is not None:
                old = getattr(scene.model, self.name)
                value = (*old[:position], value, *old[position + 1 :])
            return self._changed(scene, value)

        return bound(self.document, field, "Change model", change)

    def _set(self, value: object) -> None:
        self.document.edit("Change model", self._changed, value)

    def _changed(self, scene: Scene, value: object) -> Scene:
        fields = asdict(scene.model) | {self.name: value}
        return edits.set_model(scene, checked_model(type(scene.model), fields))


def _without_none(kind: inspect.Type) -> inspect.Type:
    return kind.types[0] if isinstance(kind, inspect.UnionType) else kind


def _with_kind(scene: Scene, kind: str) -> Scene:
    model = MODELS[kind]()
    if isinstance(model, LineModel) and (bounds := scene.view.bounds):
        return line_through(scene, np.mean(bounds, axis=1), bounds[0][1] - bounds[0][0])
    return edits.set_model(scene, model)


def _outcome(analysis: Analysis) -> tuple[str, bool]:
    """The summary, and whether the features are standardised."""
    fit = analysis.learnt
    return _summary(analysis), isinstance(fit, StandardisedFit) and fit.units is not None


def _summary(analysis: Analysis) -> str:
    fit, shape = analysis.learnt, boundary_name(analysis)
    if isinstance(analysis.scene.model, LineModel) and fit.objective:
        return f"Log-likelihood {fixed(-fit.objective[-1], 2)}"
    size = (
        "Keeps its points"
        if fit.parameter_count is None
        else counted(fit.parameter_count, "parameter")
    )
    return f"{size} · boundary: {shape}" if shape else size

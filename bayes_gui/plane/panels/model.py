"""The second card: the model, with controls that follow from its record of settings."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.model_groups import by_what_is_learnt
from bayes_gui.plane.panels.card import ParametersPanel
from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.controls import button, described, label, menu_text, tooltip
from bayes_gui.widgets.grouped_choice import GroupedChoice
from bayes_gui.widgets.layout import Card, boxed, column, replace_contents, row
from bayes_gui.widgets.model_setting import Setting, settings_of
from engine.analysis.analysis import Analysis
from engine.card import boundary_name
from engine.core.categories import Categories
from engine.core.wording import fixed
from engine.models import MODELS, AnyModel
from engine.plane.gallery import named_models
from engine.plane.handles import line_through
from engine.scene.edits import set_model
from engine.scene.feature_set import fitted_on
from engine.scene.scene import Scene
from engine.scene.typed_problem import use_model

FEATURES_TIP = "Choose them with Fit on, in the Data card."
WORKINGS_TIP = "Open the Fitting tab, which draws what this model is made of."


class ModelPanel(Card):
    workings_asked = Signal()

    def __init__(self, document: PlaneDocument) -> None:
        self.more = button("More", "Show the rarer settings.", self._show_settings, flat=True)
        self.more.setCheckable(True)
        tip = "Show what was learnt, and the boundary's equation."
        self.parameters = button(
            "Parameters", tip, lambda: self.show_parameters(self.parameters.isChecked()), flat=True
        )
        self.parameters.setCheckable(True)
        self.unfold = button(
            "Show the model", "Show the model's settings.", lambda: self.fold(False), flat=True
        )
        self._buttons = boxed(row(self.parameters, self.more))
        super().__init__("2  Model", None, self._buttons, self.unfold)
        self.document = document
        names = by_what_is_learnt(named_models().values(), lambda each: (each.name, each.name))
        self.kind = GroupedChoice("Model", "How each class is described.", names)
        self.kind.chosen.connect(self._choose_named)
        self.settings: list[Setting] = []
        tip = "How many numbers were learnt, and the shape of the boundary."
        self.summary = described(label(muted=True), "Summary of the fit", tip)
        self.summary.setFixedHeight(self.summary.sizeHint().height())
        self.summary.setMinimumWidth(1)
        self.features = described(
            label(muted=True, wrap=True, shrinks=True), "Fitted features", FEATURES_TIP
        )
        self._form = column()
        self._is_standardised = False  # as the last frame's fit found, for the automatic setting
        self.workings = button("Show how it works", WORKINGS_TIP, self.workings_asked.emit)
        self.fitted = ParametersPanel()
        parts = self.kind, self._form, self.workings, self.summary, self.features, self.fitted
        self._contents = boxed(column(*parts, None, spacing=0.33))
        self.body.addWidget(self._contents)
        self.unfold.hide()
        self.show_parameters(document.shows_parameters)
        document.watch(fitted_on, self._show_features)
        document.watch(lambda scene: type(scene.model), self._build)
        document.watch(lambda scene: scene.model.name, self._show_name)
        document.watch(lambda scene: menu_text(f"{scene.model.name}…"), self.unfold.setText)
        document.watch(
            lambda scene: (scene.model, scene.from_table, _categories(scene)),
            lambda _: self._show_settings(),
        )

    def choose(self, kind: str) -> None:
        if kind != self.document.scene.model.kind:
            self.document.edit("Change model", _with_model, MODELS[kind]())

    def show_parameters(self, shown: bool) -> None:
        self.document.shows_parameters = shown
        self.parameters.setChecked(shown)
        self.fitted.setVisible(shown)
        if shown:
            self.fold(False)

    def fold(self, is_folded: bool) -> None:
        """Folded, the card is one line: the model's name, which unfolds it."""
        self.unfold.setVisible(is_folded)
        for part in self._buttons, self._contents:
            part.setVisible(not is_folded)

    def job(self, phase: Phase) -> Job | None:
        return _outcome if phase is Phase.LIVE else None

    def show_result(self, outcome: tuple[str, bool] | None) -> None:
        summary, is_standardised = outcome or ("", False)
        self.summary.setText(summary)
        if is_standardised != self._is_standardised:
            self._is_standardised = is_standardised
            self._show_settings()

    def _show_features(self, text: str) -> None:
        self.features.setText(text)
        self.features.setToolTip(tooltip(f"{text}. {FEATURES_TIP}"))
        self.features.setVisible(bool(text))

    def _choose_named(self, name: str) -> None:
        if name != self.document.scene.model.name:
            self.document.edit("Change model", _with_model, named_models()[name])

    def _show_name(self, name: str) -> None:
        self.kind.setPlaceholderText(name)  # a user's own estimator is not in the list
        self.kind.show_value(name)

    def _build(self, kind: type[AnyModel]) -> None:
        self.settings = settings_of(kind, self.document, set_model)
        self.settings.sort(key=lambda setting: setting.is_rare)
        replace_contents(self._form, boxed(column(*self.settings)))

    def _show_settings(self) -> None:
        """A rare setting that is not at its default stays in sight. A table shows Standardise."""
        model, from_table = self.document.scene.model, self.document.scene.from_table
        uses = partial(model.uses_on, categories=_categories(self.document.scene))
        has_rare = any(each.is_rare and uses(each.name) for each in self.settings)
        self.more.setVisible(has_rare or model.shows_workings)
        self.workings.setVisible(self.more.isChecked() and model.shows_workings)
        for setting in self.settings:
            value = getattr(model, setting.name)
            is_rare = setting.is_rare and not (setting.name == "standardise" and from_table)
            is_folded = is_rare and not self.more.isChecked() and value == setting.default
            setting.setVisible(uses(setting.name) and not is_folded)
            is_automatic = setting.name == "standardise" and value is None
            setting.show_value(self._is_standardised if is_automatic else value)


def _categories(scene: Scene) -> Categories:
    return tuple(scene.points.categories[column] for column in scene.fitted)


def _with_model(scene: Scene, model: AnyModel) -> Scene:
    scene = use_model(scene, model)
    if scene.model.line and (bounds := scene.view.bounds):
        return line_through(scene, np.mean(bounds, axis=1), bounds[0][1] - bounds[0][0])
    return scene


def _outcome(analysis: Analysis) -> tuple[str, bool]:
    """The summary, and whether the features are standardised."""
    return _summary(analysis), analysis.learnt.units is not None


def _summary(analysis: Analysis) -> str:
    fit, shape = analysis.learnt, boundary_name(analysis)
    if analysis.scene.model.line and fit.objective:
        return f"Log-likelihood {fixed(-fit.objective[-1], 2)}"
    return f"{fit.size_in_words} · {shape}" if shape else fit.size_in_words

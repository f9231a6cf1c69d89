"""The priors: how they are chosen, and a slider for each class."""

import re
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLabel, QWidget

from bayes_gui.state.document import Document
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.markers import marker_icon
from bayes_gui.style.theme import em
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Segmented, Slider
from bayes_gui.widgets.controls import described, enable, label
from bayes_gui.widgets.layout import boxed, column, replace_contents, row
from bayes_gui.widgets.number_field import NumberField
from engine.core.arrays import Vector, as_vector
from engine.core.wording import fraction, parse_number
from engine.scene import edits
from engine.scene.scene import Scene, SceneClass

STEPS = 1000
MODES = {"counted": "Count", "equal": "Equal", "set": "Set"}
TIPS = {
    "counted": "Each class's share of the training points.",
    "equal": "The same for every class.",
    "set": "Your own. Drawing points leaves them as they are.",
}


class PriorsPanel(QWidget):
    def __init__(self, document: Document[Any]) -> None:
        super().__init__()
        self.document = document
        self.mode = Segmented("Priors", MODES, TIPS)
        self.mode.chosen.connect(self.choose_mode)
        self.sliders: list[Slider] = []
        self.fields: list[NumberField] = []
        self._derived: Vector = ()  # the counted or equal priors of the last frame
        self._held: Vector = ()  # the priors when the slider that is down was pressed
        self._rows = column()
        self.setLayout(column(row(label("Priors", muted=True), None, self.mode), self._rows))
        document.watch(
            lambda scene: tuple(replace(c, truth=None) for c in scene.classes), self._build
        )
        document.watch(lambda scene: scene.priors, lambda _: self._show())

    @property
    def priors(self) -> Vector:
        scene = self.document.scene
        weights = scene.priors if isinstance(scene.priors, tuple) else self._derived
        weights = weights if len(weights) == len(scene.classes) else (1.0,) * len(scene.classes)
        return tuple(weight / sum(weights) for weight in weights)

    def present_mode(self) -> str:
        chosen = self.document.scene.priors
        return chosen if isinstance(chosen, str) else "set"

    def choose_mode(self, mode: str) -> None:
        self.document.edit("Change priors", replace, priors=self.priors if mode == "set" else mode)

    def job(self, phase: Phase) -> Job | None:
        return (lambda analysis: as_vector(analysis.priors)) if phase is Phase.LIVE else None

    def show_result(self, priors: Vector | None) -> None:
        if priors and priors != self._derived:
            self._derived = priors
            if isinstance(self.document.scene.priors, str):
                self._show()

    def badge(self, each: SceneClass) -> QWidget:
        """What stands before a class's slider."""
        marker = described(QLabel(), each.name)
        marker.setPixmap(marker_icon(each).pixmap(em(1.1), em(1.1)))
        return marker

    def _build(self, classes: tuple[SceneClass, ...]) -> None:
        self.sliders, self.fields, rows = [], [], []
        for index, each in enumerate(classes):
            name = f"Prior of {each.name}"
            slider = Slider(name, name, 0, STEPS, each.colour)
            slider.sliderPressed.connect(self._press)
            slider.valueChanged.connect(partial(self._slide, index))
            slider.sliderReleased.connect(self._release)
            slider.setSingleStep(STEPS // 100)
            slider.setPageStep(STEPS // 10)
            field = NumberField(name, name, step=0.01, low=0, high=1)
            bound(self.document, field, "Change priors", partial(self._typed, index))
            why_not = "" if len(classes) > 1 else "The only class has prior 1."
            enable(slider, name, unless=why_not)
            enable(field, f"{name}. Weights such as 2:1 set them all.", unless=why_not)
            self.sliders.append(slider)
            self.fields.append(field)
            rows.append(row(self.badge(each), slider, field))
        replace_contents(self._rows, boxed(column(*rows, spacing=0.2)))
        self._show()

    def _show(self) -> None:
        self.mode.show_value(self.present_mode())
        for slider, field, prior in zip(self.sliders, self.fields, self.priors, strict=True):
            field.show_value(prior, fraction(prior))
            with QSignalBlocker(slider):
                slider.setValue(round(prior * STEPS))

    def _press(self) -> None:
        self._held = self.priors
        self.document.begin("Change priors")

    def _slide(self, label: int, position: int) -> None:
        """From the priors at the press, so that a trip to 1 and back keeps the others' ratios."""
        self.document.edit(
            "Change priors", edits.set_prior, self._held or self.priors, label, position / STEPS
        )

    def _release(self) -> None:
        self._held = ()
        self.document.end()

    def _typed(self, label: int, scene: Scene, text: str) -> Scene:
        weights = re.split(r"\s*[:;]\s*|,\s+", text.strip())
        if len(weights) > 1:
            return replace(scene, priors=tuple(map(parse_number, weights)))
        return edits.set_prior(scene, self.priors, label, parse_number(text), keep_earlier=True)

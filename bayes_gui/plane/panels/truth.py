"""Every class's true distribution, and the sample that is drawn from them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.truth_editor import TruthEditor
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import button, enable, label
from bayes_gui.widgets.layout import boxed, column, replace_contents, row
from bayes_gui.widgets.number_field import NumberField
from engine.core.points import Role
from engine.core.wording import parse_whole
from engine.scene import truth_edits, typed_problem
from engine.scene.scene import Scene

NO_TRUTH = "This class has no truth to sample."


class TruthPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.editors: list[TruthEditor] = []
        self._editors = column()
        self.features = Segmented("Features", {1: "One", 2: "Two"}, "How many features there are.")
        self.features.chosen.connect(self._set_dimensions)
        self.which = Choice("Class", "The class whose sample sizes are shown.")
        self.which.chosen.connect(document.choose_class)
        self.sizes = {
            role: self._whole(f"{role!s} points", partial(self._resized, role))
            for role in (Role.TRAINING, Role.TEST)
        }
        self.seed = self._whole("seed", truth_edits.resample)
        self.adopt_button = button(
            "Use the fit as the truth",
            "Take each class's fitted density as its truth.",
            self.adopt_fit,
        )
        numbers = [
            row(label(field.accessibleName().capitalize(), muted=True), None, field)
            for field in (*self.sizes.values(), self.seed)
        ]
        self._sample = boxed(column(self.which, *numbers, self.adopt_button, spacing=0.2))
        self._sample.hide()
        self.sample_button = button(
            "Sample",
            "Show the sample's sizes and seed.",
            lambda: self._sample.setVisible(self.sample_button.isChecked()),
            flat=True,
        )
        self.sample_button.setCheckable(True)
        top = row(label("Features", muted=True), self.features, None, self.sample_button)
        self.setLayout(column(top, self._sample, self._editors))
        document.watch(
            lambda s: (s.classes, s.seed, s.points.labels, s.points.roles, document.current_class),
            lambda _: self._show(),
        )
        document.watch(lambda scene: scene.dimensions, lambda _: self._show())

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def adopt_fit(self) -> None:
        analysis = self.document.analysis()
        self.document.edit(
            "Use the fit as the truth", lambda scene: truth_edits.adopt_fit(scene, analysis.learnt)
        )

    def _set_dimensions(self, dimensions: int) -> None:
        self.document.edit("Change the features", typed_problem.set_dimensions, dimensions)
        self._show()

    def _whole(self, name: str, change: Callable[[Scene, int], Scene]) -> NumberField:
        field = NumberField(name, f"The sample's {name}.", step=1, low=0)
        return bound(
            self.document, field, "Resample", lambda scene, text: change(scene, parse_whole(text))
        )

    def _resized(self, role: Role, scene: Scene, size: int) -> Scene:
        return truth_edits.resize_sample(scene, self.document.current_class, role, size)

    def _show(self) -> None:
        if not self.isVisible():
            return
        scene, current = self.document.scene, self.document.current_class
        if len(self.editors) != len(scene.classes):
            self.editors = [TruthEditor(self.document, k) for k in range(len(scene.classes))]
            replace_contents(self._editors, boxed(column(*self.editors, spacing=0.25)))
        for editor in self.editors:
            editor.refresh()
        self.features.show_value(scene.dimensions)
        self.which.offer({k: f"Sample of {name}" for k, name in enumerate(scene.names)})
        self.which.show_value(current)
        sizes = [each[current] for each in truth_edits.sample_sizes(scene)]
        for field, value in zip(
            (*self.sizes.values(), self.seed), (*sizes, scene.seed), strict=True
        ):
            field.show_value(value, str(value))
            enable(field, field.accessibleName(), unless="" if scene.truths[current] else NO_TRUTH)

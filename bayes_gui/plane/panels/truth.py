"""The current class's true distribution, as numbers, and the sample that is drawn from it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button, enable, label, styled
from bayes_gui.widgets.layout import boxed, column, replace_contents, row
from bayes_gui.widgets.number_field import NumberField
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.wording import parse_number, parse_whole
from engine.densities import TRUTHS, Mixture, Truth
from engine.scene import truth_edits
from engine.scene.scene import Scene
from engine.scene.truth_numbers import (
    Path,
    array_of,
    cells_of,
    numbers_of,
    with_component,
    with_numbers,
    without_component,
)

HINT = "Drag the square to move it, and the circles to stretch and turn it."
NO_TRUTH = "This class has no truth to sample."


class TruthPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.which = Choice("Class", "The class whose truth is shown.")
        self.which.chosen.connect(document.choose_class)
        kinds = {None: "No truth"} | {kind: each.title for kind, each in TRUTHS.items()}
        self.kind = Choice("True distribution", "What the class's points really come from.", kinds)
        self.kind.chosen.connect(self._set_kind)
        self.adopt_button = button(
            "Use the fit as the truth",
            "Take each class's fitted density as its truth.",
            self.adopt_fit,
        )

        self.component = Choice("Component", "The component whose numbers are shown.")
        self.component.chosen.connect(lambda _: self._show())
        more = button("+", "Add a component.", partial(self._change_mixture, with_component))
        fewer = button(
            "−", "Remove this component.", partial(self._change_mixture, without_component)
        )
        self._components = boxed(row(self.component, more, fewer))
        self.fields: dict[Path, NumberField] = {}
        self._form = column()
        self._waiting: dict[Path, float] = {}  # typed, but not yet part of a valid truth
        self._waiting_in: tuple[int, Truth | None] = 0, None  # the class, and its truth
        self._reason = ""

        self.sizes = {
            role: self._whole(f"{role!s} points", partial(self._resized, role))
            for role in (Role.TRAINING, Role.TEST)
        }
        self.seed = self._whole("seed", truth_edits.resample)
        self.state = label(HINT, muted=True, wrap=True)
        self.problem = styled(label(wrap=True), "problem")
        sample = [
            row(label(f.accessibleName().capitalize(), muted=True), None, f)
            for f in (*self.sizes.values(), self.seed)
        ]
        self.setLayout(
            row(
                column(self.which, self.kind, self._components, None, self.adopt_button),
                column(self._form, None),
                None,
                column(*sample, self.state, self.problem, None),
                spacing=1.2,
            )
        )
        document.watch(
            lambda s: (s.classes, s.seed, s.points.labels, s.points.roles, document.current_class),
            lambda _: self._show(),
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._waiting = {}
            self._show()
        super().keyPressEvent(event)

    def adopt_fit(self) -> None:
        analysis = self.document.analysis()
        self.document.edit(
            "Use the fit as the truth", lambda scene: truth_edits.adopt_fit(scene, analysis.learnt)
        )

    def _whole(self, name: str, change: Callable[[Scene, int], Scene]) -> NumberField:
        field = NumberField(name, f"The sample's {name}.", step=1, low=0)
        return bound(
            self.document, field, "Resample", lambda scene, text: change(scene, parse_whole(text))
        )

    def _resized(self, role: Role, scene: Scene, size: int) -> Scene:
        return truth_edits.resize_sample(scene, self.document.current_class, role, size)

    def _set_kind(self, kind: str | None) -> None:
        self.document.edit(
            "Change truth", truth_edits.set_truth_kind, self.document.current_class, kind
        )

    def _change_mixture(self, change: Callable[[Mixture, int], Mixture]) -> None:
        label, index = self.document.current_class, self.component.currentIndex()
        if isinstance(truth := self.document.scene.truths[label], Mixture):
            self.document.edit(
                "Change truth",
                lambda scene: truth_edits.set_truth(scene, label, change(truth, index)),
            )

    def _typed(self, path: Path, scene: Scene, text: str) -> Scene:
        """A matrix may be invalid until its last cell is typed, so earlier cells wait for that."""
        label, array = self.document.current_class, array_of(path)
        if not (truth := scene.truths[label]):
            return scene
        waiting = {cell: v for cell, v in self._waiting.items() if array_of(cell) == array}
        numbers = waiting | dict.fromkeys(cells_of(path), parse_number(text))
        try:
            changed = with_numbers(truth, numbers)
        except InputError as error:
            if array == path or self.fields[path].is_scrubbed:
                raise
            self._waiting, self._reason = self._waiting | numbers, str(error)
            if self.fields[path].hasFocus():  # Enter was pressed, and not Tab
                raise
            return scene
        scene = truth_edits.set_truth(scene, label, changed)
        self._waiting = {cell: v for cell, v in self._waiting.items() if cell not in numbers}
        self._waiting_in = label, changed
        return scene

    def _show(self) -> None:
        if not self.isVisible():
            return
        scene, current = self.document.scene, self.document.current_class
        truth = scene.truths[current]
        if self._waiting_in != (current, truth):
            self._waiting, self._waiting_in = {}, (current, truth)
        self.which.offer(dict(enumerate(scene.names)))
        self.which.show_value(current)
        self.kind.show_value(truth and truth.__struct_config__.tag)
        count = len(truth.components) if isinstance(truth, Mixture) else 0
        index = max(0, min(self.component.currentIndex(), count - 1))
        self.component.offer({k: f"Component {k + 1}" for k in range(count)})
        self.component.show_value(index)
        self._components.setVisible(bool(count))
        self.state.setVisible(truth is not None and not self._waiting)
        self.problem.setVisible(bool(self._waiting))
        self.problem.setText(f"Not applied yet: {self._reason}. Type the rest, or press Esc.")

        lines = numbers_of(truth, index) if truth else []
        values = {path: value for _, line in lines for path, value in line.items()}
        if list(values) != list(self.fields):
            self._build(lines)
        for path, value in values.items():
            self.fields[path].show_value(self._waiting.get(path, value))
            self.fields[path].mark(path in self._waiting)
        sizes = [each[current] for each in truth_edits.sample_sizes(scene)]
        for field, value in zip(
            (*self.sizes.values(), self.seed), (*sizes, scene.seed), strict=True
        ):
            field.show_value(value, str(value))
            enable(field, field.accessibleName(), unless="" if truth else NO_TRUTH)

    def _build(self, lines: list[tuple[str, dict[Path, float]]]) -> None:
        grid, self.fields = QGridLayout(), {}
        grid.setContentsMargins(0, 0, 0, 0)
        for index, (name, line) in enumerate(lines):
            if not index or name != lines[index - 1][0]:
                grid.addWidget(label(name.capitalize(), muted=True), index, 0)
            for position, (path, value) in enumerate(line.items()):
                field = NumberField(
                    name.capitalize(), f"The {name}.", step=1 if isinstance(value, int) else 0.01
                )
                self.fields[path] = bound(
                    self.document, field, "Change truth", partial(self._typed, path)
                )
                field.entered.connect(lambda _: self._show())
                grid.addWidget(field, index, position + 1)
        replace_contents(self._form, boxed(grid))

"""One class's true distribution, as numbers."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QLineEdit, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.style.markers import marker_icon
from bayes_gui.style.theme import em, font
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button, described, label, styled
from bayes_gui.widgets.layout import boxed, column, replace_contents, row
from bayes_gui.widgets.number_field import NumberField
from engine.core.errors import InputError
from engine.core.wording import parse_number
from engine.densities import Mixture, Truth, truth_kinds
from engine.scene import edits, truth_edits, typed_problem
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

FIELDS_ACROSS = 3
SYMBOLS = {"Mean": "μ", "Covariance": "Σ", "Variance": "σ²"}  # beside, which saves a line
WHOLE = "Any cell also takes all its numbers at once, as in “2 1; 1 3”."


class TruthEditor(QWidget):
    def __init__(self, document: PlaneDocument, index: int) -> None:
        super().__init__()
        self.document, self._label = document, index
        self._marker = QLabel()
        self.name = described(QLineEdit(), "Class name")
        self.name.setFont(font(bold=True))
        self.name.setTextMargins(em(0.3), 0, 0, 0)
        self.name.editingFinished.connect(self._rename)
        self.kind = Choice("True distribution", "What the class's points really come from.")
        self.kind.setMinimumContentsLength(7)
        self.kind.chosen.connect(self._set_kind)
        self.component = Choice("Component", "The component whose numbers are shown.")
        self.component.chosen.connect(lambda _: self.refresh())
        more = button("+", "Add a component.", partial(self._change_mixture, with_component))
        fewer = button(
            "−", "Remove this component.", partial(self._change_mixture, without_component)
        )
        components = row(self.component, more, fewer)
        components.setStretch(0, 1)
        self._components = boxed(components)
        self.fields: dict[Path, NumberField] = {}
        self._form = column()
        self._waiting: dict[Path, float] = {}  # typed, but not yet part of a valid truth
        self._waiting_in: Truth | None = None
        self._reason = ""
        self.problem = styled(label(wrap=True), "problem")
        parts = row(self._marker, self.name, self.kind), self._components, self._form, self.problem
        self.setLayout(column(*parts, spacing=0.15))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # Esc is the window's key, unless there is a half-typed name to drop.
            event.setAccepted(event.key() == Qt.Key.Key_Escape and self.name.isModified())
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._waiting = {}
            self.name.setModified(False)
            self.refresh()
        super().keyPressEvent(event)

    def refresh(self) -> None:
        each = self.document.scene.classes[self._label]
        if self._waiting_in != (truth := each.truth):
            self._waiting, self._waiting_in = {}, truth
        self._marker.setPixmap(marker_icon(each).pixmap(em(1.1), em(1.1)))
        described(self.name, "Class name", f"{each.name}. Type to rename it.")
        if self.name.text() != each.name and not self.name.isModified():
            self.name.setText(each.name)
            self.name.setCursorPosition(0)
        kinds = truth_kinds(self.document.scene.dimensions)
        self.kind.offer({None: "None"} | {kind: each.title for kind, each in kinds.items()})
        self.kind.show_value(truth and truth.__struct_config__.tag)
        count = len(truth.components) if isinstance(truth, Mixture) else 0
        index = max(0, min(self.component.currentIndex(), count - 1))
        self.component.offer({k: f"Component {k + 1}" for k in range(count)})
        self.component.show_value(index)
        self._components.setVisible(bool(count))
        self.problem.setVisible(bool(self._waiting))
        self.problem.setText(f"Not applied yet: {self._reason}. Type the rest, or press Esc.")

        lines = numbers_of(truth, index) if truth else []
        values = {path: value for _, line in lines for path, value in line.items()}
        if list(values) != list(self.fields):
            self._build(lines)
        for path, value in values.items():
            self.fields[path].show_value(self._waiting.get(path, value))
            self.fields[path].mark(path in self._waiting)

    def begin_renaming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            name = self.name.text().strip()
            self.document.edit("Rename class", edits.change_class, self._label, name=name)
            self.refresh()  # a name that is refused gives way to the old one

    def _set_kind(self, kind: str | None) -> None:
        self.document.edit("Change truth", typed_problem.set_kind, self._label, kind)
        self.refresh()

    def _change_mixture(self, change: Callable[[Mixture, int], Mixture]) -> None:
        label, index = self._label, self.component.currentIndex()
        if isinstance(truth := self.document.scene.truths[label], Mixture):
            self.document.edit(
                "Change truth",
                lambda scene: truth_edits.set_truth(scene, label, change(truth, index)),
            )

    def _numbers(self, path: Path, text: str) -> tuple[dict[Path, float], bool]:
        """The numbers that a text gives, and whether they are a whole vector or matrix."""
        cells = [cell for cell in self.fields if array_of(cell) == array_of(path)]
        try:
            return dict.fromkeys(cells_of(path), parse_number(text)), array_of(path) == path
        except InputError:
            if len(cells) == 1:
                raise
        return dict(zip(cells, typed_problem.parse_array(text, len(cells)), strict=True)), True

    def _typed(self, path: Path, scene: Scene, text: str) -> Scene:
        """A matrix may be invalid until its last cell is typed, so earlier cells wait for that."""
        if not (truth := scene.truths[self._label]):
            return scene
        field, (typed, is_whole) = self.fields[path], self._numbers(path, text)
        numbers = {c: v for c, v in self._waiting.items() if array_of(c) == array_of(path)} | typed
        try:
            changed = with_numbers(truth, numbers)
        except InputError as error:
            if is_whole or field.is_scrubbed:
                raise
            self._waiting, self._reason = self._waiting | numbers, str(error)
            if field.hasFocus():  # Enter was pressed, and not Tab
                raise
            return scene
        edited = truth_edits.set_truth(scene, self._label, changed)
        self._waiting = {cell: v for cell, v in self._waiting.items() if cell not in numbers}
        self._waiting_in = changed
        return edited if field.is_scrubbed else typed_problem.in_view(edited, self._label, scene)

    def _build(self, lines: list[tuple[str, dict[Path, float]]]) -> None:
        """Arrays stand side by side, each with its name or symbol. A vector is a column."""
        self.fields = {}
        rows: list[list[QLayout]] = [[]]
        used = 0
        weight_last = sorted(lines, key=lambda line: line[0] == "weight")
        for name, group in groupby(weight_last, key=lambda line: line[0]):
            array = [line for _, line in group]
            width = len(array[0]) if len(array) > 1 else 1
            if used + width > FIELDS_ACROSS:
                rows.append([])
                used = 0
            used += width
            rows[-1].append(self._grid(name, {p: v for a in array for p, v in a.items()}, width))
        self.fields = {path: self.fields[path] for _, line in lines for path in line}
        form = column(*(row(*grids, None, spacing=1.2) for grids in rows), spacing=0.15)
        replace_contents(self._form, boxed(form))

    def _grid(self, name: str, values: dict[Path, float], width: int) -> QLayout:
        grid = QGridLayout()
        grid.setSpacing(2)
        title = "Variance" if (name, len(values)) == ("covariance", 1) else name.capitalize()
        if symbol := SYMBOLS.get(title):
            grid.addWidget(described(label(symbol, muted=True), title), 1, 0, -1, 1)
        else:
            grid.addWidget(label(title, muted=True), 0, 1, 1, width)
        tip = f"The {title.lower()}. {WHOLE * (len(values) > 1)}".strip()
        for index, (path, value) in enumerate(values.items()):
            field = NumberField(title, tip, step=1 if isinstance(value, int) else 0.01)
            self.fields[path] = bound(
                self.document, field, "Change truth", partial(self._typed, path)
            )
            field.entered.connect(lambda _: self.refresh())
            grid.addWidget(field, 1 + index // width, 1 + index % width)
        return column(grid, None)

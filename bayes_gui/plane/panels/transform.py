"""Linear maps of the points and truths."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.style.theme import em, font
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button, enable, label
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.menus import entry
from bayes_gui.widgets.number_field import NumberField
from engine.analysis import transforms
from engine.core.errors import InputError
from engine.core.wording import number, parse_number

STANDARDISE = "Give each axis mean 0 and variance 1 over the training points."
WHITEN = "Make a covariance the identity, so that its ellipse becomes a circle."
APPLY = "Replace each point x by this matrix times x, plus the shift."
WHOSE: dict[transforms.Whitened, str] = {
    "pooled": "pooled classes",
    "all": "all points",
}
HALF = 0.5**0.5
EXAMPLES = {
    "No change": ((1, 0), (0, 1)),
    "Turn by 45°": ((HALF, -HALF), (HALF, HALF)),
    "Shear": ((1, 1), (0, 1)),
    "Stretch the first axis": ((2, 0), (0, 1)),
    "Mirror": ((-1, 0), (0, 1)),
    "Swap the axes": ((0, 1), (1, 0)),
}


class TransformPanel(QWidget):
    """The map is a draft until it is applied, so it is no part of the scene."""

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document, self._draft = document, np.eye(2, 3)  # the matrix, then the shift
        self.whose = Choice("Whiten by", "Whose covariance becomes the identity.")
        self.examples = Choice("Examples", "Fill in the matrix.", {name: name for name in EXAMPLES})
        self.examples.setPlaceholderText("Examples")
        self.examples.chosen.connect(self._take_example)
        self.buttons = {
            STANDARDISE: button("Standardise", STANDARDISE, self.standardise),
            WHITEN: button("Whiten", WHITEN, lambda: self.whiten(self._chosen)),
            APPLY: button("Map", APPLY, self.apply),
        }
        self.fields = {(r, c): self._field(r, c) for r in range(2) for c in range(3)}
        self.determinant, self.remark = label(muted=True), label(muted=True, wrap=True)
        self._lay_out()
        self._show_draft()
        document.watch(lambda scene: scene.names, self._offer_classes)
        document.watch(lambda scene: scene.dimensions, self._show_dimensions)
        document.watch(transforms.why_not_mapped, self._show_reason)

    def standardise(self) -> None:
        self.document.edit("Standardise", transforms.standardised)

    def whiten(self, whose: transforms.Whitened) -> None:
        self.document.edit("Whiten", transforms.whitened, whose)

    def apply(self) -> None:
        for field in self.fields.values():
            field.clearFocus()  # which enters whatever is still being typed
        self.document.edit(
            "Map the plane", transforms.mapped, self._draft[:, :2], self._draft[:, 2]
        )

    def fill_menu(self, menu: QMenu) -> None:
        entry(menu, "&Standardise", self.standardise)
        for whose, name in WHOSE.items():
            entry(menu, f"Whiten by {name}", partial(self.whiten, whose))
        entry(menu, "Whiten by the current class", lambda: self.whiten(self.document.current_class))
        entry(menu, "&Map by the typed matrix", self.apply)

    @property
    def _chosen(self) -> transforms.Whitened:
        return self.whose.values[self.whose.currentIndex()]

    def _field(self, r: int, c: int) -> NumberField:
        def enter(text: str) -> None:
            try:
                self._draft[r, c] = parse_number(text)
            except InputError as error:
                self.document.refused.emit(str(error))
            self._show_draft()

        field = NumberField(f"Matrix row {r + 1}, column {c + 1}" if c < 2 else f"Shift {r + 1}")
        field.entered.connect(enter)
        return field

    def _take_example(self, name: str) -> None:
        self._draft = np.column_stack([EXAMPLES[name], (0.0, 0.0)])
        self._show_draft()

    def _show_draft(self) -> None:
        for cell, field in self.fields.items():
            field.show_value(self._draft[cell])
        self.examples.show_value(None)
        self.determinant.setText(f"det {number(np.linalg.det(self._draft[:, :2]))}")

    def _show_dimensions(self, dimensions: int) -> None:
        """One feature has only a scale and a shift."""
        self._take_example("No change")
        for each in (
            self.examples,
            self.determinant,
            *(f for (r, c), f in self.fields.items() if 1 in (r, c)),
        ):
            each.setVisible(dimensions == 2)

    def _offer_classes(self, names: tuple[str, ...]) -> None:
        self.whose.offer({**WHOSE, **dict(enumerate(names))})

    def _show_reason(self, reason: str) -> None:
        reason = reason and f"{reason[0].upper()}{reason[1:]}."
        for tip, each in self.buttons.items():
            enable(each, tip, unless=reason)
        self.remark.setText(
            reason
            or "Points and true distributions move together, as one step of undo. "
            "No invertible map changes the Bayes error."
        )

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setSpacing(em(0.15))
        for (r, c), field in self.fields.items():
            grid.addWidget(field, r, (1, 2, 4)[c])
        grid.addWidget(label("x′ ="), 0, 0, 2, 1)
        grid.addWidget(label("x +"), 0, 3, 2, 1)
        standardise, whiten, apply = self.buttons.values()
        whitening, mapping = row(whiten, label("by"), self.whose), row(apply, self.examples)
        whitening.setStretchFactor(self.whose, 1)
        mapping.setStretchFactor(self.examples, 1)
        mapping.addWidget(self.determinant)
        title = label("Transform", face=font(bold=True))
        self.setLayout(column(row(title, None, standardise), whitening, grid, mapping, self.remark))

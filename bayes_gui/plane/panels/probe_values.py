"""The probe's value of each fitted feature, where two number fields will not do."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.style.theme import SMALL_TYPE, em, font
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import described, enable, label
from bayes_gui.widgets.layout import column
from bayes_gui.widgets.number_field import NumberField
from engine.core.arrays import Floats
from engine.scene.bands import axis_words
from engine.scene.feature_set import probe_value
from engine.scene.projection import PROJECTIONS
from engine.scene.scene import Scene

ACROSS, PAGE = 2, 4  # fields in a row, and in sight
SCALE_ROWS = 1000  # tell how fast a field is scrubbed
EXPECTED = "The value that is expected at the probe’s place on the projection."


class ValueField(QWidget):
    """A feature's name, over a number field or a menu of its words."""

    def __init__(self, document: PlaneDocument, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self.feature = document, 0
        self.name = label(muted=True, shrinks=True, face=font(SMALL_TYPE))
        self.number, self.words = NumberField("Probe value"), Choice("Probe value", "")
        self.number.setMaximumWidth(em(40))
        self.number.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setLayout(column(self.name, self.number, self.words, spacing=0.05))
        self.number.entered.connect(lambda text: document.type_probe_value(self.feature, text))
        self.words.chosen.connect(lambda code: document.set_probe_value(self.feature, code))

    def show_feature(self, feature: int) -> None:
        scene, self.feature = self._document.scene, feature
        name, words = scene.points.features[feature], scene.points.categories[feature]
        self.name.setText(name)
        described(self.name, name)
        self.words.offer({None: "?"} | dict(enumerate(words)) if words else {})
        self.number.setModified(False)  # half-typed text was meant for another feature
        span = np.ptp(_known(scene.points.values[:SCALE_ROWS, feature]))
        self.number.step = 10 ** math.floor(math.log10(span or 1) - 1.5)
        for control, is_used in (self.number, not words), (self.words, bool(words)):
            control.setAccessibleName(f"Probe {name}")
            control.setVisible(is_used)
            tip = f"The probe’s {name}; ? if it is not known."
            enable(control, tip, unless=EXPECTED * (scene.layout in PROJECTIONS))

    def show_value(self, value: float | None) -> None:
        self.number.show_value(value, "?" if value is None else None)
        self.words.show_value(value)


class ProbeValues(QWidget):
    """Many features are shown a page at a time, so that the card keeps its size."""

    def __init__(self, document: PlaneDocument, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.pages = Choice("Features in sight", "Show other features of the probe.")
        self.pages.chosen.connect(lambda _: self._show_page())
        self.fields: list[ValueField] = []  # made when first wanted
        self._grid = QGridLayout()
        self._grid.setSpacing(em(0.3))
        for place in range(ACROSS):
            self._grid.setColumnStretch(place, 1)
        self.setLayout(column(self.pages, self._grid, spacing=0.2))
        self._expected: dict[int, float] = {}
        document.watch(
            lambda s: (listed_features(s), s.points.features, s.points.categories, s.layout),
            lambda _: self._show_pages(),
        )
        document.watch(
            lambda s: (s.view.probe, s.view.probe_others, s.unobserved, s.axes),
            lambda _: self._show_values(),
        )

    def show_point(self, point: dict[int, float]) -> None:
        """Take the probe's point by column, which on a projection only the worker knows."""
        self._expected = point
        self._show_values()

    def _show_pages(self) -> None:
        count, page = len(listed_features(self._document.scene)), max(self.pages.currentIndex(), 0)
        starts = range(0, count, PAGE)
        self.pages.offer({start: _caption(start, count) for start in starts})
        self.pages.setCurrentIndex(page if page < len(starts) else 0)
        self.pages.setVisible(count > PAGE)
        self.setVisible(count > 0)
        self._show_page()

    def _show_page(self) -> None:
        features = listed_features(self._document.scene)[
            max(self.pages.currentIndex(), 0) * PAGE :
        ][:PAGE]
        for place in range(len(self.fields), len(features)):
            self.fields.append(ValueField(self._document, self))
            self._grid.addWidget(self.fields[-1], *divmod(place, ACROSS))
        for place, field in enumerate(self.fields):
            field.setVisible(place < len(features))
        for field, feature in zip(self.fields, features, strict=False):
            field.show_feature(feature)
        self._show_values()

    def _show_values(self) -> None:
        scene = self._document.scene
        for field in self.fields:
            if field.isHidden():
                continue
            if scene.layout in PROJECTIONS:
                field.show_value(self._expected.get(field.feature))
            else:
                field.show_value(probe_value(scene, field.feature))


def listed_features(scene: Scene) -> tuple[int, ...]:
    """The fitted features, but for numeric axes, whose fields are beside the card's title."""
    if any(axis_words(scene)):
        return scene.fitted[: 1 if scene.layout == "line" else None]
    return tuple(k for k in scene.fitted if k not in scene.axes)


def _caption(start: int, count: int) -> str:
    first, last = start + 1, min(start + PAGE, count)
    return f"{first} to {last} of {count}" if first < last else f"{first} of {count}"


def _known(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    return known if len(known) else np.zeros(1)

"""The choice of the features that the model is fitted on."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.widgets.controls import enable, label, menu_button, menu_text
from bayes_gui.widgets.layout import row
from engine.scene.feature_set import set_features
from engine.scene.scene import Scene

TIP = "Choose the features that the model is fitted on. Those on the axes always are."
ONE_AXIS = "With no feature on the vertical axis, the model is fitted on x alone."
PLANE_ONLY = "This model is defined on the two axes alone."


class FeatureMenu(QMenu):
    """It stays open while features are ticked."""

    def __init__(self, document: PlaneDocument, parent: QWidget) -> None:
        super().__init__("&Fit on", parent)
        self._document = document
        self.setStyleSheet("QMenu { menu-scrollable: 1 }")
        self.aboutToShow.connect(self._fill)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        action = self.actionAt(event.position().toPoint())
        if action and action.isCheckable() and action.isEnabled():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)

    def _fill(self) -> None:
        scene = self._document.scene
        self.clear()
        self.addAction("The axes only", partial(self._choose, ()))
        self.addAction("All features", partial(self._choose, range(scene.measured)))
        self.addSeparator()
        fitted = set(scene.fitted)
        for column, name in enumerate(scene.points.features[: scene.measured]):
            action = self.addAction(menu_text(name), partial(self._toggle, column))
            action.setCheckable(True)
            action.setChecked(column in fitted)
            action.setEnabled(column not in scene.axes)
        for action in self.actions() if _why_fixed(scene) else ():
            action.setEnabled(False)

    def _toggle(self, column: int) -> None:
        scene = self._document.scene
        self._choose(sorted({k for k in scene.fitted if k < scene.measured} ^ {column}))

    def _choose(self, features: Iterable[int]) -> None:
        self._document.edit("Choose features", set_features, features)


class FeatureChoice(QWidget):
    def __init__(self, document: PlaneDocument, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.button = menu_button("Fit on", TIP, FeatureMenu(document, self))
        self.setLayout(line := row(label("Fit on", muted=True), self.button))
        line.setStretchFactor(self.button, 1)
        document.watch(lambda s: (s.fitted, s.measured, _why_fixed(s)), lambda _: self._show())

    def _show(self) -> None:
        scene = self._document.scene
        count, text = len(scene.fitted), "the axes only"
        if scene.fitted != scene.axes:
            share = "all" if count == scene.measured else f"{count:,} of"
            text = f"{share} {scene.measured:,} features"
        self.button.setText(text)
        enable(self.button, TIP, unless=_why_fixed(scene))
        self.setVisible(scene.measured > 2 or scene.fitted != scene.axes)


def _why_fixed(scene: Scene) -> str:
    return ONE_AXIS if scene.layout == "line" else PLANE_ONLY if scene.model.plane_only else ""

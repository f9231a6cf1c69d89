"""The names of the axes, to type."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.style.theme import em
from bayes_gui.widgets.axis_picking import axis_at
from bayes_gui.widgets.controls import described, label
from bayes_gui.widgets.layout import row
from bayes_gui.widgets.plot import Plot
from engine.scene import edits


class AxisNames(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self._document = document
        self._plots: dict[QObject, tuple[Plot, int]] = {}  # by their viewports
        self.fields = [
            described(QLineEdit(), f"Name of the {side} axis")
            for side in ("horizontal", "vertical")
        ]
        for axis, field in enumerate(self.fields):
            field.setTextMargins(em(0.3), 0, 0, 0)
            field.editingFinished.connect(partial(self._rename, axis))
        self.setLayout(row(label("Axes", muted=True), *self.fields))
        document.watch(lambda scene: scene.dimensions == 1, self.fields[1].setHidden)
        document.watch(lambda scene: scene.axis_names, lambda _: self._show())

    def follow(self, plot: Plot, dimensions: int) -> None:
        """With this many features, a double click on an axis of the plot begins to rename it."""
        self._plots[plot.viewport()] = plot, dimensions
        plot.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.MouseButtonDblClick or not isinstance(event, QMouseEvent):
            return False
        plot, dimensions = self._plots[watched]
        picked = axis_at(plot, event.position().toPoint())
        axis = int(picked is plot.y_axis)
        if picked is None or not axis < dimensions == self._document.scene.dimensions:
            return False
        self.show()
        if self.isVisible():  # and not in a card that a lesson has put away
            self.fields[axis].setFocus()
            self.fields[axis].selectAll()
        return True

    def _rename(self, axis: int) -> None:
        feature = self._document.scene.axes[axis]
        self._document.edit("Rename axis", edits.rename_feature, feature, self.fields[axis].text())
        self._show()

    def _show(self) -> None:
        for field, name in zip(self.fields, self._document.scene.axis_names, strict=True):
            field.setText(name)
            field.setCursorPosition(0)

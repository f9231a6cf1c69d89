"""A line that says what a view shows of a model with more features than the axes."""

from PySide6.QtWidgets import QLabel, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.widgets.controls import label
from engine.scene.feature_set import slice_remark


def slice_label(document: PlaneDocument, parent: QWidget) -> QLabel:
    def show(remark: str) -> None:
        result.setText(remark[:1].upper() + remark[1:])
        result.setVisible(bool(remark))

    result = label(muted=True, wrap=True, shrinks=True)
    result.setParent(parent)
    document.watch(lambda scene: slice_remark(scene, "scores"), show)
    return result

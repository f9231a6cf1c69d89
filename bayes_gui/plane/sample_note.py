"""While distributions are typed one expects them to decide, so the stage says when they do not."""

from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.widgets.controls import button, label
from bayes_gui.widgets.layout import row
from engine.models.truth import TruthModel
from engine.scene.typed_problem import use_model

TIP = "Make True distributions the model. That is the Bayes rule, which needs no sample."


class SampleNote(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.use_truth = button(
            "Decide by the distributions",
            TIP,
            lambda: document.edit("Change model", use_model, TruthModel()),
        )
        words = label("The model is fitted to a sample of these distributions.", shrinks=True)
        self.setLayout(row(words, self.use_truth, None))

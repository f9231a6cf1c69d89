"""The lower card: what the model has learnt, or where it goes wrong."""

from PySide6.QtWidgets import QStackedWidget

from bayes_gui.digits.classes import ClassGrid
from bayes_gui.digits.confusion import ConfusionPanel
from bayes_gui.state.document import Document
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import button, styled
from bayes_gui.widgets.layout import Card, boxed, row
from engine.digits import edits
from engine.digits.scene import DigitsScene, Tab

TABS: dict[Tab, str] = {"classes": "Averages and samples", "confusion": "Confusion matrix"}
TIPS = {
    "classes": "Each class's average digit, and digits drawn from its fitted density.",
    "confusion": "Which digits are taken for which, by fits that never saw them.",
}


class TabsCard(Card):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__()
        self.setAccessibleName("Classes and mistakes")
        self.document = document
        self.sheet, self.confusion = ClassGrid(document), ConfusionPanel(document)
        self.tabs = Segmented("Shown", TABS, TIPS)
        for tab in self.tabs.buttons.values():
            styled(tab, "tab")
        self.tabs.chosen.connect(lambda tab: document.look(tab=tab))
        self.again = button("Resample", "Draw other digits (R).", self.resample)
        self.folds = button(
            "New folds", "Share the images out among the folds anew.", self.reshuffle
        )
        self._pages = QStackedWidget()
        for page in self.sheet, self.confusion:
            self._pages.addWidget(boxed(row(page)))  # so that a lesson may hide what is inside
        self.add(row(self.tabs, None, self.again, self.folds), self._pages)
        document.watch(lambda scene: scene.view.tab, self._show)

    def resample(self) -> None:
        self.document.edit("Resample", edits.resample)

    def reshuffle(self) -> None:
        self.document.edit("New folds", edits.reshuffle)

    def _show(self, tab: Tab) -> None:
        self.tabs.show_value(tab)
        self._pages.setCurrentIndex(list(TABS).index(tab))
        self.again.setVisible(tab == "classes")
        self.folds.setVisible(tab == "confusion")

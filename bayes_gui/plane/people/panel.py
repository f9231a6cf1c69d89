"""The picture of 1,000 people, with the choice of its scores, its grouping and its class."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.people.picture import PeoplePicture
from bayes_gui.plane.people.words import Counted, count_people
from bayes_gui.plane.roc.panel import detect
from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.analysis.sources import TITLES

GROUPINGS = {"decision": "By decision", "class": "By class"}
TIPS = {
    "decision": "Group the people by what the rule says, to see the predictive values.",
    "class": "Group the people by what they really are, to see sensitivity and specificity.",
}


class PeoplePanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self._negative: int | None = None
        self.source = Choice("Rates from", "The true distributions, or the points to score on.")
        self.source.chosen.connect(lambda source: self._look(on=source))
        self.grouping = Segmented("Grouping", GROUPINGS, TIPS)
        self.grouping.chosen.connect(lambda grouping: self._look(group_by=grouping))
        self.positive = Choice("Positive class", "The class that is detected, here and in the ROC.")
        self.positive.chosen.connect(lambda chosen: detect(document, chosen, self._negative))
        for choice in self.source, self.positive:
            choice.setMinimumContentsLength(6)
        source = boxed(row(label("Score on", muted=True), self.source))
        positive = boxed(row(label("Detecting", muted=True), self.positive))
        self.controls = boxed(WrappingRow(source, positive, self.grouping))
        self.picture = PeoplePicture()
        self.setLayout(column(self.picture))

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.SETTLED:
            return None
        return partial(count_people, precise=phase is Phase.EXTRA)

    def show_result(self, counted: Counted | None) -> None:
        self.picture.show_census(counted.census if counted else "")
        if counted:
            self._negative = counted.negative
            self.source.offer({each: TITLES[each] for each in counted.sources})
            self.source.show_value(counted.source)
            self.positive.offer({k: counted.scene.names[k] for k in counted.detectable})
            self.positive.show_value(counted.positive)
            self.grouping.show_value(counted.scene.view.people.group_by)

    def _look(self, **settings: object) -> None:
        self.document.look(people=replace(self.document.scene.view.people, **settings))

"""The third card: the ten priors, and the cost of rejecting."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from bayes_gui.state.document import Document
from bayes_gui.style.theme import colour, font
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.controls import check_box, enable, label
from bayes_gui.widgets.layout import Card, boxed, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.priors import PriorsPanel
from engine.core.wording import parse_number
from engine.digits.scene import DigitsScene
from engine.scene.edits import FIRST_COST
from engine.scene.scene import SceneClass

COST_TIP = "The cost of declining to answer, where a wrong answer costs 1."


class DigitPriors(PriorsPanel):
    def badge(self, each: SceneClass) -> QWidget:
        digit = label(each.name, face=font(1.15, bold=True))
        digit.setStyleSheet(f"color: {colour(each.colour).name()}")
        return digit


class DecisionPanel(Card):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__("3  Decision")
        self.document = document
        self.priors = DigitPriors(document)
        self.reject = check_box("Allow “reject”", "", self.allow_reject)
        self.cost = NumberField("Reject cost", COST_TIP, step=0.01, low=0, high=1)
        bound(document, self.cost, "Change reject", _with_cost)
        self.rejecting = boxed(row(self.reject, None, label("Cost", muted=True), self.cost))
        self.add(self.priors, self.rejecting, None)
        document.watch(lambda scene: scene.reject, self._show)

    def allow_reject(self, allowed: bool) -> None:
        self.document.edit("Change reject", replace, reject=FIRST_COST if allowed else None)

    def _show(self, cost: float | None) -> None:
        self.reject.setChecked(cost is not None)
        self.cost.show_value(cost)
        enable(self.cost, COST_TIP, unless="Allow “reject” first." if cost is None else "")


def _with_cost(scene: DigitsScene, text: str) -> DigitsScene:
    return replace(scene, reject=parse_number(text))

"""The cards on the right: the evidence, the selected node's belief, and the explanations."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from bayes_gui.network import readings
from bayes_gui.network.document import NetworkDocument
from bayes_gui.network.editors import NO_NODE
from bayes_gui.network.item_models import NodeLossTable
from bayes_gui.network.number_grid import NumberGrid
from bayes_gui.network.readings import Summary
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style import theme
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import button, check_box, enable, label
from bayes_gui.widgets.layout import Card, boxed, column
from bayes_gui.widgets.readout import Readout
from bayes_gui.widgets.verdict import Verdict
from engine.networks.analysis import NetworkAnalysis
from engine.networks.network import Page

PAGES: dict[Page, str] = {
    "independence": "Test every other node against the selected one, given the evidence.",
    "joint": "Multiply one entry from each table.",
    "decide": "Give the selected node a loss, and see the risk of each action.",
}


class SummaryView(QWidget):
    """A table of numbers, a remark and a verdict, of which it shows those that it is given."""

    def __init__(
        self,
        name: str,
        read: Callable[[NetworkAnalysis], Summary],
        widths: Sequence[float] = (0,),
        most_rows: int | None = 6,
        *,
        muted: bool = True,
    ) -> None:
        """With no `most_rows`, the table takes what height there is."""
        super().__init__(accessibleName=name)
        self._read = read
        self.table = Readout(name, widths, row_height=1.55, most_rows=most_rows or 99)
        self.remark = label(muted=muted, wrap=True, shrinks=True)
        self.subject = label(muted=True, shrinks=True)
        self.verdict = Verdict()
        self.verdict.setAccessibleName(f"{name}: verdict")
        self.subject.setParent(self)  # until a card puts it beside its title
        self.subject.hide()
        self.remark.setIndent(3)  # as a cell's text is
        self.setLayout(stack := column(self.table, self.remark, self.verdict, spacing=0.3))
        if most_rows is None:
            self.table.fill_height()
            stack.setStretchFactor(self.table, 1)
            stack.addStretch(0)
        self.show_result(None)

    def job(self, phase: Phase) -> Job | None:
        return self._read if phase is Phase.LIVE else None

    def show_result(self, reading: Summary | None) -> None:
        cells, remark, subject, verdict = reading or Summary([])
        self.table.show_cells(cells)
        self.table.setVisible(bool(cells))
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))
        self.subject.setText(subject)
        self.verdict.show_text(*verdict or ("", "faint"))
        self.verdict.setVisible(bool(verdict))


class EvidencePanel(Card):
    def __init__(self, document: NetworkDocument) -> None:
        tip = "Retract every observation (C)."
        self.clear = button("Clear", tip, document.clear_evidence, flat=True)
        super().__init__("Evidence", None, self.clear)
        widths = 0, 4.5 if theme.look.is_presenting else 7.5
        self.seen = SummaryView("Evidence", readings.evidence, widths, muted=False)
        self.best = SummaryView("Most probable together", readings.most_probable, widths)
        self.add(self.seen, self.best)
        self.body.addStretch()
        document.watch(
            lambda scene: bool(scene.evidence),
            lambda some: enable(self.clear, tip, unless="" if some else "Nothing is observed."),
        )


class BeliefPanel(Card):
    def __init__(self) -> None:
        self.view = SummaryView("Belief", readings.belief, (0, 4.5), most_rows=7)
        super().__init__("Belief", self.view.subject)
        self.view.subject.show()
        self.add(self.view)
        self.body.addStretch()


class ExplainPanel(Card):
    def __init__(self, document: NetworkDocument) -> None:
        super().__init__()
        self.document = document
        self.setAccessibleName("Explain")
        self.tabs = Segmented("Explain", {page: page.capitalize() for page in PAGES}, PAGES)
        self.tabs.chosen.connect(lambda page: document.look(page=page))
        self.independence = SummaryView("Independence", readings.independence, (0, 8), None)
        self.joint = SummaryView(
            "Joint", readings.joint, (0, 7.3 if theme.look.is_presenting else 7.9), None
        )
        self.risks = SummaryView("Risks", readings.decision, (7.9, 0))
        self.loss = NumberGrid("Loss", NodeLossTable(document), 6, 0.1, math.inf)
        self.reject = check_box("Allow “reject”", "", lambda _: self.toggle_reject())
        self.pages: dict[Page, QWidget] = {
            "independence": self.independence,
            "joint": self.joint,
            "decide": boxed(column(self.loss, self.reject, self.risks, None)),
        }
        self.add(self.tabs)
        for page in self.pages.values():
            self.body.addWidget(page, 1)
        document.watch(lambda scene: scene.view.page, self._turn_to)
        document.watch(
            lambda s: s.selected.reject is not None if s.selected else None, self._show_reject
        )

    def toggle_reject(self) -> None:
        if node := self.document.scene.selected:
            self.document.toggle_reject(node.name)

    def _turn_to(self, page: Page) -> None:
        self.tabs.show_value(page)
        for name, widget in self.pages.items():
            widget.setVisible(name == page)

    def _show_reject(self, allowed: bool | None) -> None:
        tip = "Add the action of declining to answer, at a cost of its own."
        enable(self.reject, tip, unless=NO_NODE if allowed is None else "")
        self.reject.setChecked(bool(allowed))
        self.loss.setVisible(allowed is not None)

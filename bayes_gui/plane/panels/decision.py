"""The third card: priors, the loss of each action, and whether to allow rejecting."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.rule import RulePanel
from bayes_gui.state.work import same_work
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.short_names import cut_apart
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import check_box, live_menu, menu_button, menu_text, styled
from bayes_gui.widgets.item_model import Index
from bayes_gui.widgets.layout import Card, boxed, column
from bayes_gui.widgets.loss_table import LossTable, action_phrase
from bayes_gui.widgets.priors import PriorsPanel
from bayes_gui.widgets.scrub_table import ScrubTable
from bayes_gui.widgets.task import Task
from engine.analysis.analysis import Analysis
from engine.analysis.tuning import tuned_priors, validation_loss
from engine.core.progress import Progress
from engine.core.wording import number
from engine.scene import edits
from engine.scene.scene import Scene

CELL_MARGINS = 8  # pixels that Qt keeps clear of text


class DecisionPanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.more = live_menu("&Actions and tuning", self, self._fill_menu)
        more = menu_button("More", "Add an action, or tune the priors.", self.more)
        self.add_title("3  Decision", None, styled(more, "more"))
        self.document = document
        self.tuning = Task(self, must_wait=document.is_engaged)
        self.tuning.failed.connect(document.refused)
        self.tuning.end_with_application()
        self.priors, self.loss = PriorsPanel(document), LossView(document)
        self.reject = check_box("Allow “reject”", "", self.allow_reject)
        self.rule = RulePanel(document)
        self.losses = boxed(column(self.loss, self.reject, spacing=0.3))
        self.add(self.priors, self.losses, self.rule, None)
        document.watch(lambda scene: scene.reject is not None, self.reject.setChecked)

    def allow_reject(self, allowed: bool) -> None:
        self.document.edit("Change reject", replace, reject=edits.FIRST_COST if allowed else None)

    def tune_priors(self) -> None:
        scene = self.document.scene
        self.tuning.start("Tuning the priors", partial(_tuned, scene), partial(self._take, scene))

    def _take(self, before: Scene, result: tuple[Scene, str, str]) -> None:
        tuned, old, new = result
        if not same_work(before, self.document.scene):
            self.document.remarked.emit(
                "The scene changed meanwhile, so the priors were not tuned."
            )
        elif self.document.edit("Tune priors", replace, priors=tuned.priors, rule=tuned.rule):
            self.document.remarked.emit(
                f"The mean loss on the validation points went from {old} to {new}.\n"
                "Errors “at these priors” are weighted by the tuned ones."
            )

    def _fill_menu(self, menu: QMenu) -> None:
        document, scene = self.document, self.document.scene
        menu.addAction("Tune the priors on the validation points", self.tune_priors)
        menu.addSeparator()
        menu.addAction("Add an action", lambda: document.edit("Add action", edits.add_action))
        for action, name in enumerate(map(menu_text, scene.further_actions), len(scene.classes)):
            menu.addAction(
                f"Rename “{name}”", partial(self.loss.edit, self.loss.model().index(action + 1, 0))
            )
            remove = partial(document.edit, "Remove action", edits.remove_action, action)
            menu.addAction(f"Remove “{name}”", remove)


def _tuned(scene: Scene, progress: Progress) -> tuple[Scene, str, str]:
    """The scene with tuned priors, and the mean validation loss before and after."""
    before = Analysis(scene, progress=progress)
    after = Analysis(tuned_priors(scene, before), memo=before.memo, progress=progress)
    return after.scene, number(validation_loss(before)), number(validation_loss(after))


class LossView(ScrubTable):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__("Loss", model := LossTable(document), "Change loss", 2.1, 34)
        model.modelReset.connect(self._share_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def caption(self, index: Index, text: str) -> str:
        scene, room = self.document.scene, self.columnWidth(index.column()) - CELL_MARGINS
        if bool(index.row()) == bool(index.column()):
            return text
        if index.column():
            return cut_apart(TextStyle(0.92, True), text, scene.names, room)
        phrases = (action_phrase(scene, action) for action in range(len(scene.actions)))
        return cut_apart(TextStyle(), text, phrases, room)

    def _share_width(self) -> None:
        classes, room = self.model().columnCount() - 1, self.viewport().width()
        width = min(em(5.4), max(em(2.3), (room - em(7)) // classes))
        self.horizontalHeader().setDefaultSectionSize(width)
        self.setColumnWidth(0, max(em(5), room - width * classes))

    def step_at(self, index: Index) -> float:
        names_no_class = index.row() > len(self.document.scene.classes)
        return 0.01 if names_no_class else 0.1

    def scrub_to(self, index: Index, value: float) -> None:
        scene = self.document.scene
        if index.row() > len(scene.loss) and not isinstance(scene.reject, tuple):
            self.document.edit("Change loss", replace, reject=value)  # one cost stays one
        else:
            super().scrub_to(index, value)

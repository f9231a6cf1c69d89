"""The digits with its panels. Left to right: data, model and decision; the digit; what follows."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.digits.decision import DecisionPanel
from bayes_gui.digits.menus import fill_menus
from bayes_gui.digits.model import ModelPanel
from bayes_gui.digits.pad import Pad
from bayes_gui.digits.pixels import Estimate, SeenPixels
from bayes_gui.digits.posterior import PosteriorPanel
from bayes_gui.digits.scores import ScoresPanel
from bayes_gui.digits.tabs import TabsCard
from bayes_gui.digits.toolbar import Toolbar
from bayes_gui.state.document import Document
from bayes_gui.state.worker import Phase
from bayes_gui.style import theme
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, described, label
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.layout import Card, boxed, column, row, side_width
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.parts import Figure, Part, Tab
from bayes_gui.widgets.stage import Selection
from bayes_gui.widgets.workspace import GAP, SideColumn, Workspace
from engine.digits.analysis import DigitsAnalysis
from engine.digits.edits import opening_scene
from engine.digits.scene import IMAGES, DigitsScene

HINT = (
    "Draw on the pad; a right click clears it. Brush over the pixels to hide them from the model."
)
CREDIT = (
    "Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak. "
    "Each of the 8 × 8 pixels is a feature, from 0 to 16."
)


class DigitCard(QWidget):
    """The digit as it is drawn, as it is seen, and as it is completed."""

    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__()
        self.setAccessibleName("The digit")
        self.pad, self.seen, self.estimate = Pad(document), SeenPixels(document), Estimate()
        for image in self.pad, self.seen:  # where the right button clears and uncovers
            image.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setFocusProxy(self.pad)
        self.setLayout(row(self.pad, self.seen, self.estimate, spacing=1))

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which gives no hints."""
        self.pad.title, self.pad.is_posed, self.seen.is_posed = "The digit", True, True


class DigitsWorkspace(Workspace[Document[DigitsScene]]):
    toolbar: Toolbar
    presented = ("posterior", "tabs")

    digit = Part(
        lambda s: DigitCard(s.document),
        Figure("Digit", (58, 24), poses=True),
        tab=Tab("Digit", "The digit as it is drawn and seen.", controls=lambda s: s.toolbar),
    )
    data = Part(lambda s: Card("1  Data", s.about, None, s.project))
    model = Part(lambda s: ModelPanel(s.document), live=True)
    decision = Part(lambda s: DecisionPanel(s.document))
    priors = Part(lambda s: s.decision.priors, live=True)
    reject = Part(lambda s: s.decision.rejecting)
    pad = Part(lambda s: s.digit.pad)
    pixels = Part(lambda s: s.digit.seen, live=True)
    estimate = Part(lambda s: s.digit.estimate, live=True, veiled=True)
    brush = Part(lambda s: s.toolbar.covering)
    posterior = Part(
        lambda s: PosteriorPanel(s.document),
        Figure("Posterior", (25, 24), crop=lambda panel: panel.bars),
        live=True,
        veiled=True,
    )
    tabs = Part(
        lambda s: TabsCard(s.document),
        tab=Tab("Classes", "What the model has learnt, and where it goes wrong."),
    )
    classes = Part(
        lambda s: s.tabs.sheet, Figure("Averages and samples", (58, 28), is_wide=True), live=True
    )
    confusion = Part(
        lambda s: s.tabs.confusion,
        Figure("Confusion matrix", (58, 28), is_wide=True),
        live=True,
        veiled=True,
    )
    scores = Part(lambda s: ScoresPanel(s.model.choose), live=True, veiled=True)

    def __init__(
        self, document: Document[DigitsScene], files: FileAccess, parent: QWidget | None
    ) -> None:
        super().__init__(document, files, parent)
        self.toolbar = Toolbar(document)
        self.about = described(label(f"{IMAGES:,} digits", muted=True), "Data", CREDIT)
        tip = "Open these digits on the plane, projected to two dimensions."
        self.project = button("Project", tip, self.show_on_plane, flat=True)
        self.build_parts()
        self._lay_out()
        self.stage_step(())
        self.say_hint(HINT)

    @staticmethod
    def first_scene() -> DigitsScene:
        return opening_scene()

    @staticmethod
    def blank_scene() -> DigitsScene:
        return DigitsScene()

    @staticmethod
    def figure_of(scene: DigitsScene) -> QWidget:
        document, analysis = Document(scene), DigitsAnalysis(scene)
        digit, posterior = DigitCard(document), PosteriorPanel(document)
        digit.pose(1)
        posterior.scale.hide()
        posterior.setFixedWidth(em(24.5))
        figure = boxed(layout := row(digit, posterior, spacing=GAP))
        layout.setContentsMargins(*[em(GAP)] * 4)
        document.setParent(figure)  # or its watchers would keep it for ever
        figure.resize(em(84), em(25))
        figure.show()
        for view in digit.seen, digit.estimate, posterior:
            job = view.job(Phase.LIVE)
            view.show_result(job(analysis) if job else None)
        return figure

    @staticmethod
    def usual_parts(scene: DigitsScene, motion: str | None) -> set[str]:
        return {"posterior"}

    def fill_menus(self, menus: Menus) -> None:
        fill_menus(menus, self)

    def stage_step(self, names: Sequence[str]) -> None:
        has_classes = bool({"tabs", "classes", "confusion"}.intersection(names))
        has_digit = bool({"digit", "pad", "pixels", "estimate", "brush"}.intersection(names))
        if not names or (has_classes and has_digit):
            self.stage.select(Selection("digit", "tabs"))
        else:
            self.stage.select(Selection("tabs" if has_classes else "digit"))

    def show_only(self, names: Sequence[str] | None) -> None:
        """On a projector the brush's controls take the row of the pad's."""
        super().show_only(names)
        cast(QWidget, self.toolbar.clear.parent()).setVisible(
            not (theme.look.is_presenting and "brush" in (names or ()))
        )

    def escape(self) -> bool:
        """Abandon the drag, if there is one."""
        was_dragging = self.document.gesture is not None
        self.document.cancel()
        return was_dragging or super().escape()

    def show_on_plane(self) -> None:
        self.files.open_dataset("Digits")

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()  # or the list of models would take the keys

    def _lay_out(self) -> None:
        causes = column(self.data, self.model, self.decision, spacing=GAP)
        causes.setStretch(2, 1)
        left = SideColumn(causes)
        left.setFixedWidth(side_width(20.5))
        consequences = column(self.posterior, self.scores, spacing=GAP)
        consequences.setStretch(0, 1)
        right = boxed(consequences)
        right.setFixedWidth(side_width(24.5))
        self.set_columns(left, self.stage, right)

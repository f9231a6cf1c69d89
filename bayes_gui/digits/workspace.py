"""The digits with its panels. Left to right: data, model and decision; the digit; what follows."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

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
from bayes_gui.state.worker import Stage
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, described, label
from bayes_gui.widgets.layout import Card, boxed, column, row
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.notice import Notice
from bayes_gui.widgets.workspace import GAP, Workspace
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.digits.analysis import DigitsAnalysis
from engine.digits.edits import opening_scene
from engine.digits.scene import IMAGES, DigitsScene

if TYPE_CHECKING:
    from bayes_gui.window.files import Files
    from bayes_gui.window.main_window import MainWindow

HINT = (
    "Draw on the pad; a right click clears it. Brush over the pixels to hide them from the model."
)
CREDIT = (
    "Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak. "
    "Each of the 8 × 8 pixels is a feature, from 0 to 16."
)


class DigitCard(Card):
    """The digit as it is drawn, as it is seen, and as it is completed."""

    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__()
        self.setAccessibleName("The digit")
        self.pad, self.seen, self.estimate = Pad(document), SeenPixels(document), Estimate()
        self.add(row(self.pad, self.seen, self.estimate, spacing=1))

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which gives no hints."""
        self.pad.title, self.pad.is_posed, self.seen.is_posed = "The digit", True, True


class DigitsWorkspace(Workspace[Document[DigitsScene]]):
    toolbar: Toolbar
    presented = ("posterior", "tabs")

    def __init__(self, document: Document[DigitsScene], files: "Files") -> None:
        super().__init__(document, files, _analysed)
        self.digit, self.tabs = DigitCard(document), TabsCard(document)
        self.toolbar, self.notice = Toolbar(document), Notice(self.digit)
        about = described(label(f"{IMAGES:,} digits", muted=True), "Data", CREDIT)
        tip = "Open these digits on the plane, projected to two dimensions."
        self.project = button("Project", tip, self.show_on_plane, flat=True)
        self.data = Card("1  Data", about, None, self.project)
        self.model, self.decision = ModelPanel(document), DecisionPanel(document)
        self.posterior, self.scores = PosteriorPanel(document), ScoresPanel(self.model.choose)
        self._lay_out()
        self.parts = {
            "data": self.data,
            "model": self.model,
            "decision": self.decision,
            "priors": self.decision.priors,
            "reject": self.decision.rejecting,
            "digit": self.digit,
            "pad": self.digit.pad,
            "pixels": self.digit.seen,
            "estimate": self.digit.estimate,
            "brush": self.toolbar.covering,
            "tabs": self.tabs,
            "classes": self.tabs.sheet,
            "confusion": self.tabs.confusion,
            "posterior": self.posterior,
            "scores": self.scores,
        }
        self.answers = [self.posterior, self.scores, self.digit.estimate, self.tabs.confusion]
        self.figures = {
            "Digit": self.digit,
            "Posterior": self.posterior.bars,
            "Averages and samples": self.tabs.sheet,
            "Confusion matrix": self.tabs.confusion,
        }
        self.setFocusProxy(self.digit.pad)
        self.pipeline.add(self.digit.seen, self.digit.estimate, self.posterior, self.model)
        self.pipeline.add(self.decision.priors, self.tabs.sheet, self.tabs.confusion, self.scores)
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
            job = view.job(Stage.LIVE)
            view.show_result(job(analysis) if job else None)
        return figure

    def fill_menus(self, menus: Menus) -> None:
        fill_menus(menus, self)

    def escape(self) -> bool:
        """Abandon the drag, if there is one."""
        was_dragging = self.document.gesture is not None
        self.document.cancel()
        return was_dragging or super().escape()

    def show_on_plane(self) -> None:
        window = cast("MainWindow", self.window())
        window.bring("plane")
        window.plane.tables.open_dataset("Digits")

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()  # or the list of models would take the keys

    def _lay_out(self) -> None:
        causes = column(self.data, self.model, self.decision, spacing=GAP)
        causes.setStretch(2, 1)
        left = QScrollArea(widgetResizable=True)
        left.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        left.setWidget(boxed(causes))
        left.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        left.setFixedWidth(em(20.5))
        middle = column(self.digit, self.tabs, spacing=GAP)
        middle.setStretch(0, 9)
        middle.setStretch(1, 11)
        consequences = column(self.posterior, self.scores, spacing=GAP)
        consequences.setStretch(0, 1)
        right = boxed(consequences)
        right.setFixedWidth(em(24.5))
        body = row(left, middle, right, spacing=GAP)
        body.setContentsMargins(em(GAP), em(GAP), em(GAP), 0)
        self.setLayout(body)


def _analysed(scene: DigitsScene, memo: Memo, progress: Progress) -> DigitsAnalysis:
    return DigitsAnalysis(scene, memo=memo, progress=progress)

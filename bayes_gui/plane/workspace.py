"""The plane with its panels, wired to one document."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.arrangement import Arrangement, part_name
from bayes_gui.plane.document import NO_ROWS, PlaneDocument
from bayes_gui.plane.line.panel import LinePanel
from bayes_gui.plane.line.regression import RegressionPanel
from bayes_gui.plane.menus import fill_menus
from bayes_gui.plane.panels.all_scores import AllScoresPanel
from bayes_gui.plane.panels.card import CardPanel
from bayes_gui.plane.panels.confusion import ConfusionPanel
from bayes_gui.plane.panels.data import DataPanel
from bayes_gui.plane.panels.decision import DecisionPanel
from bayes_gui.plane.panels.fitting import FittingPanel
from bayes_gui.plane.panels.gallery import GalleryPanel
from bayes_gui.plane.panels.model import ModelPanel
from bayes_gui.plane.panels.points import PointsPanel
from bayes_gui.plane.panels.probe import ProbePanel
from bayes_gui.plane.panels.ready_menu import preview
from bayes_gui.plane.panels.scores import ScoresPanel
from bayes_gui.plane.panels.transform import TransformPanel
from bayes_gui.plane.panels.truth import TruthPanel
from bayes_gui.plane.roc.panel import RocPanel
from bayes_gui.plane.selection_bar import SelectionBar
from bayes_gui.plane.tables.commands import Tables
from bayes_gui.plane.toolbar import Toolbar
from bayes_gui.plane.view import PlaneView
from bayes_gui.style.theme import em
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.notice import Notice
from bayes_gui.widgets.task import TaskBar
from bayes_gui.widgets.workspace import Workspace
from engine.analysis.analysis import Analysis
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.scene.ready_scenes import READY
from engine.scene.scene import Scene, SceneClass

if TYPE_CHECKING:
    from bayes_gui.window.files import Files


class PlaneWorkspace(Workspace[PlaneDocument]):
    document_type = PlaneDocument
    toolbar: Toolbar
    presented = "model", "priors", "loss", "roc", "scores", "probe", "tools", "colouring", "pin"

    def __init__(self, document: PlaneDocument, files: "Files") -> None:
        super().__init__(document, files, _analysed)
        self.plane = PlaneView(document)
        self.toolbar, self.notice = Toolbar(document, self.plane), Notice(self.plane)
        self.selection_bar, self.tables = SelectionBar(document, self.plane), Tables(self)
        self.data = DataPanel(document, files.choose_and_open, self.tables.controls)
        self.model, self.decision = ModelPanel(document), DecisionPanel(document)
        self.tuning_bar = TaskBar(self.decision.tuning, self.plane, len(self.tables.bars))
        self.roc, self.scores = RocPanel(document), ScoresPanel(document)
        self.probe = ProbePanel(document)
        self.line, self.regression = LinePanel(document), RegressionPanel(document)
        self.points, self.truth = PointsPanel(document), TruthPanel(document)
        self.fitting, self.card = FittingPanel(document), CardPanel()
        self.all_scores, self.confusion = AllScoresPanel(document), ConfusionPanel(document)
        self.transform, self.gallery = TransformPanel(document), GalleryPanel(document)
        self.line.follow(self.plane)
        self.regression.follow(self.plane)
        self.arrangement = Arrangement(self, self._pages())
        self.drawer = self.arrangement.drawer
        self._name_parts()
        self.plane.overlays += [self.line, self.regression, self.probe]
        self.plane.bars += [self.toolbar.brush_bar, self.selection_bar]
        self.setFocusProxy(self.plane)

        self.pipeline.add(self.plane, self.model, self.decision.priors, self.roc, self.scores)
        self.pipeline.add(self.data, self.probe, self.line, self.regression, self.fitting)
        self.pipeline.add(
            self.card, self.all_scores, self.confusion, self.gallery, self.decision.rule
        )
        self.toolbar.hinted.connect(self.say_hint)
        self.data.resampling.connect(self.plane.leave_ghost)
        self.plane.moved_on.connect(self._place_bars)
        document.picked.connect(self._place_bars)
        document.watch(
            lambda scene: (scene.truths, scene.model, scene.axis_names),
            lambda _: self.plane.ghosts.clear(),
        )
        self._take_first_tool()

    @staticmethod
    def first_scene() -> Scene:
        return READY["Fish"]()

    @staticmethod
    def blank_scene() -> Scene:
        return Scene((SceneClass("class 1"), SceneClass("class 2")))

    @classmethod
    def thumbnail(cls, scene: Scene, size: QSize) -> QPixmap:
        return preview(scene, size)

    def show_only(self, names: Sequence[str] | None) -> None:
        self.arrangement.show_only(names)

    def veil(self, hidden: bool) -> None:
        super().veil(hidden)
        self.plane.is_veiled = hidden
        self.plane.redraw()

    def fill_menus(self, menus: Menus) -> None:
        fill_menus(menus, self)

    def make_ready(self) -> None:
        super().make_ready()
        self._take_first_tool()
        self.document.choose_class(0)
        self.plane.ghosts.clear()

    def escape(self) -> bool:
        """A drag is abandoned first."""
        if self.plane.abandon_drag() or super().escape():
            return True
        had_any = bool(self.plane.ghosts or len(self.document.selection))
        self.plane.ghosts.clear()
        self.document.select(NO_ROWS)
        self.plane.redraw()
        return had_any

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrangement.fit_room()

    def _pages(self) -> dict[str, tuple[str, QWidget]]:
        return {
            "Points": ("The points as a table, and the names of the axes.", self.points),
            "Truth": ("The true distributions, and the sample drawn from them.", self.truth),
            "Fitting": ("Watch an iterative fit step by step.", self.fitting),
            "Card": ("The model card: the discriminant, and what was learnt.", self.card),
            "Scores": ("Every score with its interval, and the held-out split.", self.all_scores),
            "Confusion": ("Which classes are taken for which.", self.confusion),
            "Regression": ("Predict one coordinate from the other.", self.regression),
            "Transform": ("Standardise, whiten or map the points and truths.", self.transform),
            "Gallery": ("Every model on these points.", self.gallery),
        }

    def _name_parts(self) -> None:
        decision, toolbar, pages = self.decision, self.toolbar, self.drawer.pages
        self.parts = {
            "plane": self.plane,
            "data": self.data,
            "resample": self.data.resample_button,
            "model": self.model,
            "decision": decision,
            "priors": decision.priors,
            "loss": decision.losses,
            "reject": decision.reject,
            "rule": decision.rule,
            "roc": self.roc,
            "scores": self.scores,
            "probe": self.probe,
            "tools": toolbar.tools,
            "colouring": toolbar.colouring,
            "pin": toolbar.pin,
            "line": self.line,
            **{part_name(title): page for title, page in pages.items()},
        }
        self.figures = {"Plane": self.plane, "ROC": self.roc, "Line view": self.line}
        self.figures |= {"Scores": self.scores, "Probe": self.probe}
        self.figures |= {
            title: pages[title]
            for title in ("Fitting", "Card", "Confusion", "Regression", "Gallery")
        }
        self.answers = self.roc, self.scores, self.probe, self.line, self.card, self.all_scores
        self.answers += self.confusion, self.gallery, self.regression

    def _take_first_tool(self) -> None:
        """An empty plane has nothing to move."""
        scene = self.document.scene
        self.toolbar.use_tool("Move" if len(scene.points) or any(scene.truths) else "Spray")

    def _place_bars(self) -> None:
        """The selection's is put away during a drag, when it would be in the way."""
        area, brush = self.plane.area, self.toolbar.brush_bar
        brush.adjustSize()
        brush.move(area.right() - brush.width() - em(0.4), area.top() + em(0.4))
        if self.plane.is_dragging:
            self.selection_bar.hide()
        else:
            top = brush.geometry().bottom() if brush.isVisible() else area.top()
            self.selection_bar.show_at(area.right() - em(0.4), top + em(0.4))


def _analysed(scene: Scene, memo: Memo, progress: Progress) -> Analysis:
    analysis = Analysis(scene, memo=memo, progress=progress)
    _ = analysis.learnt  # so that the window can read it without computing it
    return analysis

"""The plane with its panels, wired to one document."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.arrangement import OF_MANY_FEATURES, Arrangement
from bayes_gui.plane.document import NO_ROWS, PlaneDocument
from bayes_gui.plane.menus import fill_menus
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.plane.panels.ready_menu import preview
from bayes_gui.plane.parts import PlaneParts
from bayes_gui.plane.selection_bar import SelectionBar
from bayes_gui.plane.tables.commands import TableCommands
from bayes_gui.plane.toolbar import Toolbar
from bayes_gui.state.on_screen import OnScreen
from bayes_gui.widgets.controls import button
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.parts import Figure
from bayes_gui.widgets.task import TaskBar
from engine.analysis.analysis import Analysis
from engine.analysis.sweep_variables import why_no_sweep
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.scene.bands import axis_words, is_counted
from engine.scene.projection import set_axes
from engine.scene.ready_scenes import first_scene
from engine.scene.scene import Scene, SceneClass


class PlaneWorkspace(PlaneParts):
    document_type = PlaneDocument
    toolbar: Toolbar
    presented = "priors", "roc", "tools", "colouring", "pin"
    copied_together: ClassVar = {"Plane with ROC": ("plane", "roc")}

    def __init__(self, document: PlaneDocument, files: FileAccess, parent: QWidget | None) -> None:
        super().__init__(document, files, parent)
        self.toolbar = Toolbar(document, self.plane)
        self.selection_bar, self.tables = SelectionBar(document, self.plane), TableCommands(self)
        self.build_parts()
        self.pipeline.add(self.tables.controls.options)
        self.tuning_bar = TaskBar(self.decision.tuning, self.stage, len(self.tables.bars))
        self.line.follow(self.plane)
        self.regression.follow(self.plane)
        self.model.workings_asked.connect(self.show_workings)
        self.arrangement = Arrangement(self)
        self.plane.overlays += [
            self.predictive,
            self.hidden,
            self.line,
            self.regression,
            self.probe,
        ]
        expand = partial(self.toggle_expansion, "roc")
        self.expand_roc = button(
            "Expand", "Give this card the whole window (X).", expand, flat=True
        )
        self.roc.title_row.addWidget(self.expand_roc)
        self.expanded.connect(lambda: self.expand_roc.setVisible(not self.expansion))
        self.expanded.connect(self.arrangement.fit_room)
        self.toolbar.hinted.connect(self.say_hint)
        self.data.resampling.connect(self.plane.leave_ghost)
        self.plane.moved_on.connect(self._place_bars)
        document.picked.connect(self._place_bars)
        document.watch(
            lambda scene: (scene.truths, scene.model, scene.axis_names),
            lambda _: self.plane.ghosts.clear(),
        )
        document.watch(axis_words, lambda _: self._show_hint())
        self._take_first_tool()

    @staticmethod
    def analyse(scene: Scene, memo: Memo, progress: Progress) -> Analysis:
        analysis = Analysis(scene, memo=memo, progress=progress)
        _ = analysis.learnt  # so that the window can read it without computing it
        return analysis

    @staticmethod
    def first_scene() -> Scene:
        return first_scene()

    @staticmethod
    def blank_scene() -> Scene:
        return Scene((SceneClass("class 1"), SceneClass("class 2")))

    @classmethod
    def thumbnail(cls, scene: Scene, size: QSize) -> QPixmap:
        return preview(scene, size)

    @staticmethod
    def usual_parts(scene: Scene, motion: str | None) -> set[str]:
        parts = {"prior": "roc", "fit": "fitting", "sweep": "sweep"}
        return {parts[motion]} if motion in parts else set()

    @classmethod
    def main_figure(cls, scene: Scene) -> str:
        if is_counted(scene):
            return "counts"
        return "line" if scene.layout == "line" else "plane"

    @classmethod
    def for_export(cls, scene: Scene, figures: list[Figure], in_lesson: bool) -> list[Figure]:
        """The figures, with room on the plane for a legend of all the classes."""
        for each in figures:
            if each.part in OF_MANY_FEATURES and scene.measured <= 2:
                raise InputError(f"the view “{each.name}” needs more than two features")
        (width, height), classes = cls.figures()["plane"].least, len(scene.classes)
        least = width + classes, height + classes // 2
        return [each._replace(least=least) if each.name == "plane" else each for each in figures]

    def animations(self) -> dict[str, str]:
        scene = self.document.scene
        return {
            "prior": "",
            "sweep": why_no_sweep(scene),
            "learning": "",
            "fit": "" if scene.model.objective_name else "this fit takes no steps",
            "turn": "the scene has one feature" if scene.layout == "line" else "",
        }

    def on_screen(self) -> OnScreen | None:
        plane = self.plane
        return OnScreen(plane.plane, tuple(plane.ghosts)) if plane.isVisible() else None

    def show_as(self, screen: OnScreen, parts: Collection[str]) -> None:
        self.plane.figure_bounds = screen.viewport.bounds
        if "surface" not in parts:  # whose floor is the scene's own bounds, as in the window
            self.document.look(bounds=screen.viewport.bounds)  # for curves without their plane
        self.plane.ghosts.clear()
        self.plane.ghosts.extend(screen.ghosts)

    def prepare_export(self) -> None:
        super().prepare_export()
        self.plane.overlays.append(ProbeMark(self))
        self.ranking.prepare_export()
        self.sweep.prepare_export()
        self.confusion.prepare_export()

    def sweep_from(self, scene: Scene) -> None:
        self.sweep.marker.hold(scene)

    def hint_for(self, name: str) -> str:
        if name == "line" and any(axis_words(self.document.scene)):
            return "Along a category, click a value’s bars to move the probe there."
        return super().hint_for(name)

    def show_workings(self) -> None:
        self.end_expansion()
        self.stage.open_tab("Fitting")

    def show_features(self, columns: tuple[int, ...]) -> None:
        """Put one feature or two on the axes, and bring those into sight."""
        is_split, (x, y, *_) = bool(self.stage.second), (*columns, None)
        self.tables.controls.projecting.cancel()
        self.document.edit("Choose axes", set_axes, x, y)
        scene = self.document.scene
        if scene.axes[: scene.dimensions] == columns:  # the edit may have been refused
            if self.stage.offered[0] not in self.stage.shown and not is_split:
                self.end_expansion()
            self.stage.reveal_main(is_split)

    def show_only(self, names: Sequence[str] | None) -> None:
        self.arrangement.show_only(names)

    def stage_step(self, names: Sequence[str]) -> None:
        self.arrangement.stage_step(names)

    def veil(self, hidden: bool) -> None:
        super().veil(hidden)
        self.plane.is_veiled = hidden
        self.plane.redraw()

    def fill_menus(self, menus: Menus) -> None:
        fill_menus(menus, self)

    def make_ready(self) -> None:
        super().make_ready()
        self._take_first_tool()
        if self.data.page == "distributions" and not any(self.document.scene.truths):
            self.data.open("draw")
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

    def _take_first_tool(self) -> None:
        """An empty plane has nothing to move."""
        scene = self.document.scene
        self.toolbar.use_tool("Move" if len(scene.points) or any(scene.truths) else "Spray")

    def _place_bars(self) -> None:
        """They lie over the axis, where they cover no point. A drag hides the selection's."""
        area, brush = self.plane.area, self.toolbar.brush_bar
        brush.adjustSize()
        brush.move(area.left(), area.bottom() + 2)
        if self.plane.is_dragging:
            self.selection_bar.hide()
        else:
            self.selection_bar.show_at(area.right(), area.bottom() + 2)


class ProbeMark(Overlay):
    """The probe's cross, in a figure that shows what is worked out there."""

    def __init__(self, space: PlaneWorkspace) -> None:
        self._space = space

    def isVisible(self) -> bool:
        return self._space.probe.isVisible()

    def paint_over(self, paint: PlanePainter) -> None:
        paint.probe(self._space.document.probe)

"""Exporting from the window, which stays live meanwhile."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from bayes_gui.exports import making
from bayes_gui.exports.layout import usual_views
from bayes_gui.exports.request import ANIMATION, STILLS, ExportRequest, Motion, usual_request
from bayes_gui.widgets.parts import Figure
from bayes_gui.widgets.task import TaskBar
from bayes_gui.window.exporting.dialog import ExportDialog
from bayes_gui.window.exporting.export_task import ExportTask

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow


class Exporter(QObject):
    """A child of the window, so that it outlives the workspaces' widgets."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window

    @property
    def runs(self) -> list[ExportTask]:
        return list(self.findChildren(ExportTask))

    def request(self, views: tuple[str, ...] = (), motion: Motion | None = None) -> ExportRequest:
        """A request for what is in front."""
        document, lesson = self._window.document, self._window.session.lesson
        if motion == "lesson" and lesson:
            return ExportRequest(lesson, motion=motion)
        usual = usual_request(document.scene, motion)
        screen = self._window.workspace.on_screen()
        return usual._replace(views=views or usual.views, pinned=document.pinned, on_screen=screen)

    def offered_figures(self) -> dict[str, Figure]:
        return self._window.workspace.offered_figures()

    def views_in_front(self, request: ExportRequest) -> tuple[str, ...]:
        """The usual views of a request, with those on the stage in place of the main one."""
        space = self._window.workspace
        figures, (main, *others) = space.figures(), usual_views(request, request.scene)
        names = {figure.part: figure.name for figure in reversed(figures.values())}
        staged = [names[part] for part in space.stage.shown if part in names] or [main]
        parts = {figures[name].part for name in staged}
        return *staged, *(name for name in others if figures[name].part not in parts)

    def ask(self, motion: Motion | None) -> None:
        for earlier in self._window.findChildren(ExportDialog):
            earlier.reject()
        ExportDialog(self, motion, self._window).show()

    def copy(self, request: ExportRequest) -> None:
        self._start("Drawing the figure", making.image(request), self._put_on_clipboard)

    def save(self, request: ExportRequest) -> bool:
        """Whether the user chose a file, which is then written in the background."""
        title, formats = ("animation", ANIMATION) if request.motion else ("figure", STILLS)
        if path := self._window.files.choose_target(f"Export the {title}", formats):
            self._write(making.exported(request, path.suffix.lower()), path)
        return path is not None

    def save_numbers(self) -> None:
        path = self._window.files.choose_target("Export the numbers", {".json": "JSON"})
        if path:
            self._write(making.numbers(self._window.document.scene), path)

    def _write(self, steps: making.Steps[bytes], path: Path) -> None:
        done = f"Wrote “{path.name}”."
        self._start(f"Writing {path.name}", making.written(steps, path), lambda _: self._say(done))

    def _start(self, title: str, steps: making.Steps[Any], finish: Callable[[Any], object]) -> None:
        bar = TaskBar(
            run := ExportTask(self, title, steps, finish), self._window, len(self.runs) - 1
        )
        run.failed.connect(self._complain)
        run.destroyed.connect(bar.deleteLater)

    def _put_on_clipboard(self, image: QImage) -> None:
        QApplication.clipboard().setImage(image)
        self._say(f"Copied the figure, {image.width()} × {image.height()} pixels.")

    def _say(self, text: str) -> None:
        self._window.workspace.notice.say_remark(text)

    def _complain(self, cause: str) -> None:
        self._window.files.complain(f"Not exported: {cause}")

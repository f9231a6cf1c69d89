"""Choosing a figure's views and size, beside a preview. It blocks nothing."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from bayes_gui.exports import making
from bayes_gui.exports.request import SHORTEST_SIDE, ExportRequest, Motion
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button, check_box, label, styled
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.window.exporting.export_task import ExportTask
from bayes_gui.workspaces import workspace_type
from engine.core.errors import InputError
from engine.core.wording import parse_number, parse_whole
from engine.lessons.lesson import Lesson
from engine.scene.scene import Scene

if TYPE_CHECKING:
    from bayes_gui.window.exporting.exporter import Exporter

TITLES = {
    None: "Export a figure",
    "prior": "Export a prior sweep",
    "sweep": "Export the sweep with the plane",
    "fit": "Export the steps of the fit",
    "turn": "Export the turning surface",
    "learning": "Export the arrival of the points",
    "lesson": "Export the lesson",
}
FIELDS = {  # tooltip, and the step of a drag
    "Width": ("In pixels. A larger figure is the same one, sharper.", 10),
    "Height": ("In pixels.", 10),
    "Text scale": ("Of text, lines and markers: 1.5 suits a slide.", 0.05),
    "Frames": ("How many, at most.", 1),
}
PREVIEW_EMS = 40, 27
PREVIEW_AFTER_MS = 80


class ExportDialog(QDialog):
    def __init__(self, exporter: "Exporter", motion: Motion | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(TITLES[motion])
        self._exporter, self.request = exporter, exporter.request(motion=motion)
        self._previewing: ExportTask | None = None
        scene = self.request.scene
        self._figures = {} if isinstance(scene, Lesson) else workspace_type(scene.kind).figures()
        self.boxes = {
            name: check_box(view.title, f"Include: {view.title}.", partial(self._include, name))
            for name, view in self._figures.items()
        }
        self.fields = {
            name: NumberField(name, tip, step=step, low=0)
            for name, (tip, step) in FIELDS.items()
            if name != "Frames" or motion not in (None, "lesson")
        }
        for name, field in self.fields.items():
            field.entered.connect(partial(self._enter, name))
        self.swept = Choice("Class", "The class whose prior goes from 0.02 to 0.98 and back.")
        self.swept.setMinimumWidth(em(9))
        self.swept.chosen.connect(lambda name: self._change(swept=name))
        self.preview, self.problem = label(), styled(label(wrap=True), "error")
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*map(em, PREVIEW_EMS))
        self.save = button("Save…", "Choose a file, and so its format.", self._save)
        self.copy = button("Copy", "Put it on the clipboard.", self._copy)
        self._soon = QTimer(self, singleShot=True, interval=PREVIEW_AFTER_MS)
        self._soon.timeout.connect(self._draw_preview)
        self._lay_out()
        self._offer_views()
        usual = () if isinstance(scene, Lesson) else exporter.views_in_front(self.request)
        self._change(views=self.request.views or usual)

    def changeEvent(self, event: QEvent) -> None:
        """Back from the window, it takes up whatever was changed there."""
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            now = self._exporter.request(motion=self.request.motion)
            if now.scene.kind == self.request.scene.kind:
                swept = self.request.swept if now.scene is self.request.scene else None
                offered = self._offer_views()
                views = tuple(name for name in self.request.views if name in offered)
                views = views or (self._exporter.views_in_front(now) if self.boxes else ())
                self._change(
                    scene=now.scene,
                    pinned=now.pinned,
                    on_screen=now.on_screen,
                    views=views,
                    swept=swept,
                )

    def done(self, result: int) -> None:
        self._soon.stop()
        self._stop_preview()
        super().done(result)
        self.deleteLater()

    def _offer_views(self) -> Collection[str]:
        offered = self._exporter.offered_figures()
        for name, box in self.boxes.items():
            box.setVisible(name in offered)
        return offered

    def _lay_out(self) -> None:
        form = QFormLayout()
        for name, field in self.fields.items():
            form.addRow(label(name, muted=True), field)
        form.addRow(label("Class", muted=True), self.swept)

        buttons = [self.save, self.copy, button("Close", "Export nothing.", self.reject)]
        for each in buttons:
            each.setAutoDefault(False)
        settings = column(column(*self.boxes.values(), spacing=0.25), form, None, spacing=1)
        sides = row(settings, self.preview, spacing=1.2)
        self.setLayout(whole := column(sides, self.problem, row(None, *buttons), spacing=0.7))
        whole.setContentsMargins(*[em()] * 4)
        self.copy.setVisible(self.request.motion is None)
        form.setRowVisible(self.swept, self.request.motion == "prior")

    def _include(self, name: str, wanted: bool) -> None:
        """One view stays, and one of the ROC card's plots takes the place of another."""
        known = self._figures
        kept = {each for each in self.request.views if known[each].part != known[name].part}
        views = tuple(each for each in known if each in kept or (each == name and wanted))
        self._change(views=views or self.request.views)

    def _enter(self, name: str, text: str) -> None:
        def entered() -> ExportRequest:
            width, height = making.page_for(self.request).size
            if name == "Text scale":
                return self.request._replace(text_scale=parse_number(text))
            if name == "Frames":
                return self.request._replace(frames=parse_whole(text))
            side = parse_whole(text)
            return self.request._replace(size=(side, height) if name == "Width" else (width, side))

        self._try(entered)

    def _change(self, **settings: object) -> None:
        self._try(lambda: self.request._replace(**settings))  # type: ignore[arg-type]

    def _try(self, changed: Callable[[], ExportRequest]) -> None:
        try:
            page = making.page_for(request := changed())
        except InputError as error:
            self._complain(str(error))
            return
        self.request = request
        self.problem.hide()
        for name, box in self.boxes.items():
            box.setChecked(name in request.views)
        values = *page.size, request.text_scale, request.frames
        for field, value in zip(self.fields.values(), values, strict=False):
            field.show_value(value)
        if isinstance(request.scene, Scene):
            self.swept.offer({None: "As the ROC"} | {n: n for n in request.scene.names})
            self.swept.show_value(request.swept)
        self._soon.start()

    def _draw_preview(self) -> None:
        self._stop_preview()
        room = self.preview.size() * self.devicePixelRatioF()
        size = QSize(*making.page_for(self.request).size).scaled(
            room, Qt.AspectRatioMode.KeepAspectRatio
        )
        sides = max(size.width(), SHORTEST_SIDE), max(size.height(), SHORTEST_SIDE)
        steps = making.image(self.request._replace(size=sides, motion=None))
        self._previewing = run = ExportTask(self._exporter, "Preview", steps, self._show_preview)
        run.failed.connect(self._complain)
        self.destroyed.connect(run.cancel)

    def _show_preview(self, image: QImage) -> None:
        self._previewing = None
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))

    def _stop_preview(self) -> None:
        if self._previewing and self._previewing.is_busy:
            self._previewing.cancel()

    def _complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()

    def _save(self) -> None:
        if self._has_entries() and self._exporter.save(self.request):
            self.accept()

    def _copy(self) -> None:
        if self._has_entries():
            self._exporter.copy(self.request)
            self.accept()

    def _has_entries(self) -> bool:
        """Take in what is being typed. False if that is refused."""
        self.problem.hide()
        for field in self.fields.values():
            field.clearFocus()
        return self.problem.isHidden()

"""The lessons that come with the app, each with a picture of its first scene."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import tooltip
from bayes_gui.workspaces import workspace_type
from engine.files.scene_file import load
from engine.lessons.lesson import Lesson
from engine.lessons.library import shipped_lessons


class LessonBrowser(QListWidget):
    """Its tiles arrive one at a time, so that it opens at once."""

    def __init__(self, choose: Callable[[Lesson], object]) -> None:
        super().__init__()
        self.setAccessibleName("Lessons")
        self.setWordWrap(True)
        self.setObjectName("browser")
        self.setViewMode(self.ViewMode.IconMode)
        self.setMovement(self.Movement.Static)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setIconSize(QSize(em(12.4), em(7.4)))
        self.setGridSize(QSize(em(13.7), em(12.2)))
        self.lessons: list[Lesson] = []
        self._choose, self._waiting = choose, shipped_lessons()
        self.itemClicked.connect(self._chosen)
        self.itemActivated.connect(self._chosen)
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._add_next)
        self._timer.start()

    @property
    def is_complete(self) -> bool:
        return not self._waiting

    def _chosen(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self._choose(self.lessons[self.row(item)])

    def _add_next(self) -> None:
        if self._waiting:
            self._add(self._waiting.pop(0))
        else:
            self._timer.stop()

    def _add(self, path: Path) -> None:
        lesson = load(path)
        assert isinstance(lesson, Lesson)
        scene, size = lesson.steps[0].scene, self.iconSize() * self.devicePixelRatioF()
        picture = workspace_type(scene.kind).thumbnail(scene, size)
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)
        self.lessons.append(lesson)
        item = QListWidgetItem(icon, f"{len(self.lessons)}. {lesson.title}", self)
        item.setToolTip(tooltip(lesson.summary))
        item.setSizeHint(self.gridSize() - QSize(em(0.4), em(0.4)))
        item.setTextAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)

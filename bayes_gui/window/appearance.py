"""The theme, the zoom and presenter mode. All but the last are remembered."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QPointF, QSettings, QSize, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from bayes_gui.style import theme

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow

ZOOMS = (80, 90, 100, 115, 130, 150, 175, 200)  # percent
FIRST_SIZE = QSize(1760, 1000)
LESSON_LINES = 30  # the height of the screen, in sizes of a presented lesson's type
LEAST_ROOM = QSize(56, 38)  # in ems: the zoom stops where the screen would hold less


class Appearance:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        name, zoom = (str(QSettings().value(key)) for key in ("theme", "zoom"))
        self.theme = name if name in theme.THEMES else "light"
        self.zoom = next((each for each in ZOOMS if str(each) == zoom), 100)
        self.is_presenting = self.has_halo = False
        self._state_before = Qt.WindowState.WindowNoState

    @property
    def look(self) -> theme.Look:
        screen = self._window.screen()
        room = screen.size() if self.is_presenting else screen.availableSize()
        usual = theme.type_size(room, presenting=self.is_presenting)
        most = min(room.width() // LEAST_ROOM.width(), room.height() // LEAST_ROOM.height())
        look = theme.Look(self.theme, min(round(usual * self.zoom / 100), max(usual, most)))
        if self.is_presenting:
            scale = math.ceil(room.height() / LESSON_LINES) / usual
            return look._replace(lesson_scale=max(look.lesson_scale, scale), is_presenting=True)
        return look

    def show_window(self) -> None:
        """Where it was last time. Qt brings it back if that screen has gone."""
        window, geometry = self._window, QSettings().value("geometry")
        if isinstance(geometry, QByteArray) and window.restoreGeometry(geometry):
            window.show()
        else:
            window.resize(window.screen().availableSize().boundedTo(FIRST_SIZE))
            window.show() if window.size() == FIRST_SIZE else window.showMaximized()

    def remember_window(self) -> None:
        if not self.is_presenting:
            QSettings().setValue("geometry", self._window.saveGeometry())

    def choose_theme(self, name: str) -> None:
        self.theme = name
        QSettings().setValue("theme", name)
        self._window.restyle()

    def step_zoom(self, by: int) -> None:
        """With 0, back to the usual size."""
        place = min(max(ZOOMS.index(self.zoom) + by, 0), len(ZOOMS) - 1)
        self.zoom = ZOOMS[place] if by else 100
        QSettings().setValue("zoom", self.zoom)
        self._window.restyle()

    def toggle_presenting(self) -> None:
        window = self._window
        self.remember_window()
        self.is_presenting = not self.is_presenting
        if self.is_presenting:
            self._state_before = window.windowState()
        if self.has_halo != self.is_presenting:
            self.toggle_halo()
        window.restyle()
        window.setWindowState(
            Qt.WindowState.WindowFullScreen if self.is_presenting else self._state_before
        )

    def toggle_halo(self) -> None:
        self.has_halo = not self.has_halo
        if self.has_halo:
            QApplication.setOverrideCursor(_halo(self._window.devicePixelRatioF()))
        else:
            QApplication.restoreOverrideCursor()


def _halo(ratio: float, size: int = 64) -> QCursor:
    """Drawn as the cursor itself, it costs no repainting."""
    pixmap, middle = QPixmap(QSize(size, size) * ratio), QPointF(size / 2, size / 2)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for edge, fill, radius in ("#d99a00", "#55ffd60a", size / 2 - 2), ("white", "black", 4):
            painter.setPen(QPen(QColor(edge), 2))
            painter.setBrush(QColor(fill))
            painter.drawEllipse(middle, radius, radius)
    return QCursor(pixmap)

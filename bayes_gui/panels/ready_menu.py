"""The menu of ready scenes, each with a thumbnail that the engine draws."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QGridLayout, QMenu, QToolButton, QWidget, QWidgetAction

from bayes_gui.drawing import blit, pen, stamp, stroke
from bayes_gui.markers import sprite
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.theme import em
from bayes_gui.widgets.controls import described
from engine.analysis import Analysis
from engine.integration import truth_analysis
from engine.plane.picture import draw_plane
from engine.plane.viewport import Viewport, fitted_bounds
from engine.points import Role
from engine.ready_scenes import READY
from engine.scene import Scene

COLUMNS = 4


class ReadyMenu(QMenu):
    """Choosing a scene is an edit like any other, so Undo brings the user's own work back."""

    def __init__(self, document: PlaneDocument, parent: QWidget) -> None:
        super().__init__("Ready scenes", parent)
        self.document = document
        self.aboutToShow.connect(self._fill)

    def choose(self, title: str) -> None:
        while popup := QApplication.activePopupWidget():
            popup.close()
        self.document.edit(f"Load {title}", lambda _: READY[title]())

    def _fill(self) -> None:
        if self.actions():
            return
        sheet, size = QWidget(), QSize(em(11), em(7))
        grid = QGridLayout(sheet)
        for index, (title, make) in enumerate(READY.items()):
            tile = described(QToolButton(autoRaise=True), title)
            tile.setText(title)
            tile.setIconSize(size)
            tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tile.setIcon(QIcon(thumbnail(make(), size * self.devicePixelRatioF())))
            tile.clicked.connect(lambda _=False, title=title: self.choose(title))
            grid.addWidget(tile, *divmod(index, COLUMNS))
        action = QWidgetAction(self)
        action.setDefaultWidget(sheet)
        self.addAction(action)


def thumbnail(scene: Scene, size: QSize) -> QPixmap:
    """The training points on the Bayes rule's colours."""
    analysis = Analysis(scene)
    viewport = Viewport.showing(fitted_bounds(scene), size.width(), size.height(), True)
    picture = draw_plane(truth_analysis(analysis) or analysis, viewport, 2)
    pixmap, sample = QPixmap(size), analysis.sample(Role.TRAINING)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        if picture:
            blit(painter, picture.image, picture.corners, opaque=True)
            stroke(painter, picture.boundary, pen("ink", size.height() / 80))
        for label, each in enumerate(scene.classes):
            dot = sprite("circle", each.colour, "", size.height() / 80, 1)
            stamp(painter, viewport.to_pixels(sample.of_class(label)), dot, 1)
    return pixmap

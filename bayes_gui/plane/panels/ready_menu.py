"""The menu of ready scenes, each with a thumbnail that the engine draws."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QGridLayout, QMenu, QToolButton, QWidget, QWidgetAction

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.tile import thumbnail
from bayes_gui.style.theme import em, paper
from bayes_gui.widgets.controls import described
from bayes_gui.widgets.menus import entry
from engine.analysis.analysis import Analysis
from engine.analysis.integration import truth_analysis
from engine.plane.gallery import posterior_curves
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_plane
from engine.plane.viewport import Viewport
from engine.scene.datasets import DATASETS
from engine.scene.extent import fitted_bounds
from engine.scene.ready_scenes import READY
from engine.scene.scene import Scene

COLUMNS = 5


class ReadyMenu(QMenu):
    """Choosing a scene is an edit like any other, so Undo brings the user's own work back."""

    dataset_chosen = Signal(str)

    def __init__(self, document: PlaneDocument, parent: QWidget) -> None:
        super().__init__("Examples", parent)
        self.document = document
        self.aboutToShow.connect(self._fill)

    def choose(self, title: str) -> None:
        while popup := QApplication.activePopupWidget():
            popup.close()
        self.document.load(f"Load {title}", READY[title](), title)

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
            tile.setIcon(QIcon(preview(make(), size * self.devicePixelRatioF())))
            tile.clicked.connect(lambda _=False, title=title: self.choose(title))
            grid.addWidget(tile, *divmod(index, COLUMNS))
        action = QWidgetAction(self)
        action.setDefaultWidget(sheet)
        self.addAction(action)
        self.addSeparator()
        for title in DATASETS:
            entry(self, title, partial(self.dataset_chosen.emit, title))


def preview(scene: Scene, size: QSize) -> QPixmap:
    """The training points on the Bayes rule's colours."""
    analysis = Analysis(scene)
    viewport = Viewport.showing(
        scene.view.bounds or fitted_bounds(scene),
        size.width(),
        size.height(),
        scene.view.equal_axes,
    )
    shown = truth_analysis(analysis) or analysis
    picture = draw_plane(PlaneInputs.of(shown), viewport, 2, paper())
    return thumbnail(scene, viewport, picture, posterior_curves(shown, viewport))

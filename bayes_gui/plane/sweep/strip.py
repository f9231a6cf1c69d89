"""A row of models over the sweep. The present one follows the marker."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.tile import TileButton
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import paper
from bayes_gui.widgets.layout import row
from engine.analysis.analysis import Analysis
from engine.analysis.shown_sweep import held_out_source
from engine.plane.gallery import (
    Tile,
    named_models,
    posterior_curves,
    tile_model,
    tiles,
    without_model,
)
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_plane
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Scene
from engine.scene.typed_problem import use_model

USUAL = "Gaussian (LDA)", "Gaussian (QDA)", "Nearest neighbours", "Parzen windows"


class ModelStrip(QWidget):
    _finished = Signal(object, object)  # on the worker: a scene, and one tile of it

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.buttons = {name: TileButton(name) for name in named_models()}
        self.setLayout(row(*self.buttons.values(), spacing=0.2))
        for name, each in self.buttons.items():
            each.clicked.connect(lambda _=False, name=name: self._pick(name))
        self._finished.connect(self._show_tile, Qt.ConnectionType.QueuedConnection)
        document.watch(lambda scene: scene.model.name, lambda _: self._offer())

    def job(self, phase: Phase) -> Job | None:
        """During a gesture the present model has a picture at once, and its score at a pause."""
        frame = self.buttons[USUAL[0]].frame.size() * self.devicePixelRatioF()
        size = max(frame.width(), 8), max(frame.height(), 8)
        if phase is Phase.LIVE:
            self._show_states()
            return partial(_draft, size=size, colours=paper()) if self.document.gesture else None
        return partial(self._fill, size=size, colours=paper()) if phase is Phase.EXTRA else None

    def show_result(self, draft: tuple[Scene, Tile] | None) -> None:
        """A scored tile has come ahead of its frame."""
        if draft:
            self._show_tile(*draft)

    def _fill(self, analysis: Analysis, size: tuple[int, int], colours: PictureColours) -> None:
        scene = analysis.scene
        scored = analysis.beside("strip", scene.viewed(compare_on=held_out_source(scene)))
        for tile in tiles(scored, size, colours, _offered(scene)):
            self._finished.emit(scene, tile)

    def _show_tile(self, scene: Scene, tile: Tile) -> None:
        self.buttons[tile.model.name].show_tile(scene, tile)
        self._show_states()

    def _pick(self, name: str) -> None:
        self.document.edit("Change model", use_model, tile_model(self.document.scene, name))

    def _offer(self) -> None:
        offered = _offered(self.document.scene)
        for name, each in self.buttons.items():
            each.setVisible(name in offered)

    def _show_states(self) -> None:
        scene, now = self.document.scene, without_model(self.document.scene)
        for name, each in self.buttons.items():
            is_chosen = name == scene.model.name
            is_moving = is_chosen and self.document.gesture is not None
            each.show_state(each.without_model != now and not is_moving, is_chosen, 0)


def _offered(scene: Scene) -> tuple[str, ...]:
    """The present model takes the last place, unless it has one."""
    return USUAL if scene.model.name in USUAL else (*USUAL[:-1], scene.model.name)


def _draft(
    analysis: Analysis, size: tuple[int, int], colours: PictureColours
) -> tuple[Scene, Tile]:
    scene = analysis.scene
    viewport = Viewport.showing(fitted_bounds(scene), *size, scene.view.equal_axes)
    picture = draw_plane(PlaneInputs.of(analysis), viewport, 2, colours)
    return scene, Tile(scene.model, picture, posteriors=posterior_curves(analysis, viewport))

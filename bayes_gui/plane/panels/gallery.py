"""Every model on the present data, ranked on held-out scores."""

from functools import partial, reduce

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.hold_out import hold_out_button, lacks_test_points
from bayes_gui.plane.panels.tile import TileButton
from bayes_gui.plane.panels.tile_grid import TileGrid
from bayes_gui.plane.slice_label import slice_label
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import paper
from bayes_gui.widgets.choices import Picker
from bayes_gui.widgets.controls import button, enable, label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.analysis.analysis import Analysis
from engine.analysis.scoreboard import is_zero_one, risk_text
from engine.analysis.sources import MEANINGS, TITLES, floor_of
from engine.core.points import Role
from engine.core.wording import percent
from engine.plane.gallery import Tile, named_models, ranks, tile_model, tiles, without_model
from engine.plane.shading import PictureColours
from engine.scene.scene import Scene
from engine.scene.truth_edits import resample
from engine.scene.typed_problem import use_model

SOURCES = {
    "cross_validated": "Cross-validation",
    "validation": "Validation",
    "test": "Test",
    "true": "Truth",
}
NO_TRUTH = "Not every class has a true distribution. Give them under Distributions."


class GalleryPanel(QWidget):
    _finished = Signal(object, object)  # on the worker: a scene, and one tile of it

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.source = Picker("Score on", SOURCES, MEANINGS)
        self.source.chosen.connect(lambda source: document.look(compare_on=source))
        self.hold_out = hold_out_button(document)
        self.draw_sample = button(
            "Draw a sample",
            "Draw points from the true distributions, for the models to learn from.",
            lambda: document.edit("Resample", resample),
        )
        source = boxed(row(label("Score on", muted=True), self.source))
        self.controls = boxed(WrappingRow(source, self.hold_out, self.draw_sample))
        self.buttons = {
            name: TileButton(name, model.abbreviation) for name, model in named_models().items()
        }
        for name, each in self.buttons.items():
            each.clicked.connect(lambda _=False, name=name: self.pick(name))
        self._posed_ratio = 0.0
        self._least_risk: float | None = None  # on the true distributions
        self.caption = label(muted=True, wrap=True)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid = TileGrid(document, list(self.buttons.values()))
        body = column(self._grid, self.caption, slice_label(document, self), spacing=0.3)
        body.setStretch(0, 1)
        self.setLayout(body)
        self._finished.connect(self._show_tile, Qt.ConnectionType.QueuedConnection)
        document.watch(
            lambda s: (s.points.roles, tuple(map(bool, s.truths)), s.view.compare_on),
            lambda _: self._show_sources(),
        )

    def pick(self, name: str) -> None:
        self.document.edit("Change model", use_model, tile_model(self.document.scene, name))

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which has this many pixels to each of ours."""
        self._posed_ratio = ratio

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.LIVE:
            self._show_states()
        if phase is not Phase.EXTRA:
            return None
        ratio = self._posed_ratio or self.devicePixelRatioF()
        sizes = (each.frame.size() for each in self.buttons.values())
        size = reduce(QSize.expandedTo, sizes) * ratio  # the same in any order of the tiles
        return partial(
            self._fill, size=(max(size.width(), 8), max(size.height(), 8)), paper=paper()
        )

    def show_result(self, least_risk: float | None) -> None:
        """Each tile has come ahead of its frame."""
        self._least_risk = least_risk
        self._show_states()

    def _fill(
        self, analysis: Analysis, size: tuple[int, int], paper: PictureColours
    ) -> float | None:
        for tile in tiles(analysis, size, paper):
            self._finished.emit(analysis.scene, tile)
        floor = floor_of(analysis)
        return floor.risk if floor else None

    def _show_sources(self) -> None:
        """What can be scored on, and the action that supplies what is missing."""
        scene = self.document.scene
        has = {role: bool((scene.points.roles == role.value).any()) for role in Role}
        wanted, buttons = scene.view.compare_on, self.source.buttons
        buttons["validation"].setVisible(has[Role.VALIDATION] or wanted == "validation")
        enable(buttons["true"], MEANINGS["true"], unless="" if all(scene.truths) else NO_TRUTH)
        self.hold_out.setVisible(wanted == "test" and lacks_test_points(scene))
        self.draw_sample.setVisible(any(scene.truths) and not has[Role.TRAINING])
        if wanted:
            self.source.show_value(wanted)

    def _show_tile(self, scene: Scene, tile: Tile) -> None:
        self.buttons[tile.model.name].show_tile(scene, tile)
        self._show_states()

    def _show_states(self) -> None:
        scene, now = self.document.scene, without_model(self.document.scene)
        fresh = {
            name: each.tile
            for name, each in self.buttons.items()
            if each.tile
            and each.without_model == now
            and (name != scene.model.name or each.tile.model == scene.model)
        }
        is_complete = len(fresh) == len(self.buttons)
        ranked = ranks(fresh.values()) if is_complete else {}
        for name, each in self.buttons.items():
            is_chosen = name == scene.model.name and not self._posed_ratio
            each.show_state(name not in fresh, is_chosen, ranked.get(name, 0))
        if is_complete:
            self._grid.sort()
        if scored := [tile for tile in fresh.values() if tile.scores]:
            self.source.show_value(scored[0].scores[0][0])
            self.caption.setText(_caption(scored, scene, self._least_risk))
        elif is_complete:
            self.caption.setText("Nothing to score on yet.")


def _caption(scored: list[Tile], scene: Scene, least_risk: float | None) -> str:
    """What the tiles' figures are."""
    source, leads = scored[0].scores[0][0], [tile.scores[0][1] for tile in scored]
    if source == "training":
        return "On the training points, which flatter. Score on held-out ones to rank the models."
    is_error = is_zero_one(scene.loss_rows)
    caption = f"{TITLES[source]} {'error' if is_error else 'risk'}"
    if any(each.error is not None and each.is_weighted for each in leads):
        caption += " at these priors"
    if source == "true":
        return f"{caption}."
    caption += " (95% interval)." if is_error else "."
    if least_risk is None:
        return caption
    least = f"error, {percent(least_risk)}" if is_error else f"risk, {risk_text(least_risk)}"
    return f"{caption} By chance a sample can score below the least true {least}."

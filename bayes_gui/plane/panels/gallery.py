"""Every model on the present data."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import blit, pen, smooth_painter, stamp, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import colour, em, font, paper
from bayes_gui.widgets.controls import described, label, tooltip
from bayes_gui.widgets.layout import column
from engine.analysis.analysis import Analysis
from engine.analysis.scoreboard import Figures, in_words, is_zero_one, risk_text, wrong_of
from engine.analysis.sources import TITLES
from engine.core.points import Role
from engine.core.wording import percent
from engine.models import MODELS
from engine.plane.gallery import Tile, tile_model, tiles, winners, without_model
from engine.plane.picture import Picture
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport
from engine.scene import edits
from engine.scene.scene import Scene

COLUMNS = 5
MOST_DOTS = 2_000
SCALES = (0.9, 0.82, 0.76, 0.7, 0.64)  # of the type; only a title may have the first
TEXT_LINE, EDGE = 1.05, 0.25  # in ems


class GalleryPanel(QWidget):
    _finished = Signal(object, object)  # on the worker: a scene, and one tile of it

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.buttons = {kind: TileButton(model.title) for kind, model in MODELS.items()}
        self._invitation, self._posed_ratio = "Click a model to use it.", 0.0
        self.caption = label(self._invitation, muted=True, shrinks=True)
        grid = QGridLayout()
        grid.setSpacing(em(0.2))
        for index, (kind, each) in enumerate(self.buttons.items()):
            each.clicked.connect(lambda _=False, kind=kind: self.pick(kind))
            grid.addWidget(each, *divmod(index, COLUMNS))
        body = column(self.caption, grid, spacing=0.15)
        body.setStretch(1, 1)
        self.setLayout(body)
        self._finished.connect(self._show_tile, Qt.ConnectionType.QueuedConnection)

    def pick(self, kind: str) -> None:
        self.document.edit("Change model", edits.set_model, tile_model(self.document.scene, kind))

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which has this many pixels to each of ours."""
        self._invitation, self._posed_ratio = "", ratio

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.LIVE:
            self._show_states()
        if phase is not Phase.EXTRA:
            return None
        ratio = self._posed_ratio or self.devicePixelRatioF()
        size = next(iter(self.buttons.values())).frame.size() * ratio
        return partial(
            self._fill, size=(max(size.width(), 8), max(size.height(), 8)), paper=paper()
        )

    def show_result(self, result: None) -> None:
        """Each tile has come ahead of its frame."""

    def _fill(self, analysis: Analysis, size: tuple[int, int], paper: PictureColours) -> None:
        for tile in tiles(analysis, size, paper):
            self._finished.emit(analysis.scene, tile)

    def _show_tile(self, scene: Scene, tile: Tile) -> None:
        self.buttons[tile.model.kind].show_tile(scene, tile)
        self._show_states()

    def _show_states(self) -> None:
        scene, now = self.document.scene, without_model(self.document.scene)
        fresh = {
            kind: each.tile
            for kind, each in self.buttons.items()
            if each.tile
            and each.without_model == now
            and (kind != scene.model.kind or each.tile.model == scene.model)
        }
        best = winners(fresh.values()) if len(fresh) == len(self.buttons) else []
        for kind, each in self.buttons.items():
            each.show_state(kind not in fresh, kind == scene.model.kind, kind in best)
        if scored := [tile for tile in fresh.values() if tile.scores]:
            self.caption.setText(f"{_caption(scored, scene)} {self._invitation}")


class TileButton(QAbstractButton):
    def __init__(self, title: str) -> None:
        super().__init__()
        described(self, title, f"Use this model: {title}.")
        self.setText(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.tile: Tile | None = None
        self.without_model: Scene | None = None
        self.is_stale, self.is_chosen, self.is_best = True, False, False
        self.lines = "", ""  # of scores, under the title
        self._picture = QPixmap()

    @property
    def frame(self) -> QRect:
        """Of the picture."""
        edge = em(EDGE)
        return self.rect().adjusted(edge, edge, -edge, -edge - 3 * em(TEXT_LINE))

    def show_tile(self, scene: Scene, tile: Tile) -> None:
        self.without_model = without_model(scene)
        if tile is self.tile:
            return
        self.tile, picture = tile, tile.picture
        self._picture = thumbnail(scene, picture.viewport, picture) if picture else QPixmap()
        self.setEnabled(not tile.why_not)
        loss = scene.loss_rows
        self.lines = _lines(tile.scores[0][1], scene) if tile.scores else (tile.why_no_score, "")
        lines = [f"{TITLES[on]}: {in_words(figures, loss)}." for on, figures in tile.scores]
        why = tile.why_not or tile.why_no_score
        words = f"{self.text()}: {why}." if why else " ".join([f"{self.text()}.", *lines])
        self.setToolTip(tooltip(words))
        self.setAccessibleDescription(words)
        self.update()

    def show_state(self, stale: bool, chosen: bool, best: bool) -> None:
        if (stale, chosen, best) != (self.is_stale, self.is_chosen, self.is_best):
            self.is_stale, self.is_chosen, self.is_best = stale, chosen, best
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, centre = self.frame, Qt.AlignmentFlag.AlignCenter
        with smooth_painter(self) as painter:
            if self.is_chosen or self.hasFocus() or (self.underMouse() and self.isEnabled()):
                painter.setPen(pen("accent" if self.is_chosen else "faint", 1.5))
                painter.setBrush(colour("chosen" if self.is_chosen else "card"))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
            painter.setOpacity(0.35 if self.is_stale else 1)
            painter.setFont(font(0.9))
            if self._picture.isNull():
                painter.fillRect(frame, colour("desk"))
                painter.setPen(colour("muted"))
                why_not = self.tile.why_not if self.tile else "…"
                painter.drawText(frame, centre | Qt.TextFlag.TextWordWrap, why_not)
            else:
                painter.drawPixmap(frame, self._picture)
            room = self.width() - em(0.5)
            for index, text in enumerate((self.text(), *self.lines)):
                ink = "ink" if self.is_best or not index else "muted"
                ink = ink if self.isEnabled() else "faint"
                # The type shrinks a little before any digit is cut.
                faces = [TextStyle(scale, self.is_best) for scale in SCALES[bool(index) :]]
                face = next((each for each in faces if each.width(text) <= room), faces[-1])
                middle = frame.bottom() + 1 + (index + 0.5) * em(TEXT_LINE)
                face.write(painter, face.cut(text, room), ink, self.width() / 2, middle, "centre")


def _lines(figures: Figures, scene: Scene) -> tuple[str, str]:
    """A tile's two lines: the count and share of errors, then any weighted error and interval."""
    first = percent(figures.error or 0)
    second, interval = [], figures.interval or figures.plain_interval
    if figures.plain_error is not None:
        first = f"{wrong_of(figures)}, {percent(figures.plain_error)}"
    if figures.error is not None and figures.is_weighted:
        second.append(percent(figures.error))
    if interval:
        decimals = 0 if interval[1] >= 0.1 else 1
        second.append("({}–{}%)".format(*(f"{100 * end:.{decimals}f}" for end in interval)))
    if not is_zero_one(scene.loss_rows):
        risk = risk_text(figures.plain_risk if figures.risk is None else figures.risk)
        second.append(f"· {risk}" if second else risk)
    return first, " ".join(second)


def _caption(scored: list[Tile], scene: Scene) -> str:
    """What the tiles' figures are."""
    source, leads = scored[0].scores[0][0], [tile.scores[0][1] for tile in scored]
    if source == "training":
        return "Training error, which flatters. Hold points out under Scores to rank the models."
    caption = f"{TITLES[source]} error"
    if any(each.error is not None and each.is_weighted for each in leads):
        caption += ", then at these priors"
    if source != "true":
        caption += " (95% interval)"
    return caption + ("." if is_zero_one(scene.loss_rows) else " · risk.")


def thumbnail(scene: Scene, viewport: Viewport, picture: Picture | None) -> QPixmap:
    """The training points on a picture of the plane."""
    pixmap, width = QPixmap(QSize(viewport.width, viewport.height)), max(1, viewport.height / 80)
    points = scene.points.take(np.arange(0, len(scene.points), len(scene.points) // MOST_DOTS + 1))
    sample = points.select(Role.TRAINING, scene.axes, len(scene.classes))[1].complete()
    with QPainter(pixmap) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        if picture:
            blit(painter, picture.image, picture.corners, opaque=True)
        for index, each in enumerate(scene.classes):
            dot = sprite("circle", each.colour, "", 0.8 * width, 1)
            stamp(painter, viewport.to_pixels(sample.of_class(index)), dot, 1)
        if picture:
            stroke(painter, picture.boundary, pen("ink", width))
    return pixmap

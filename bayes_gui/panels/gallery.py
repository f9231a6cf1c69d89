"""Every model on the present data."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from bayes_gui.drawing import blit, pen, stamp, stroke
from bayes_gui.markers import sprite
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.theme import colour, em, font, paper
from bayes_gui.widgets.controls import described, label, tooltip
from bayes_gui.widgets.layout import column
from bayes_gui.worker import Job, Stage
from engine import edits
from engine.analysis import Analysis
from engine.gallery import Tile, contest, entrant, tiles
from engine.models import MODELS
from engine.plane.picture import Picture
from engine.plane.shading import Paper
from engine.plane.viewport import Viewport
from engine.points import Role
from engine.scene import Scene
from engine.sources import TITLES
from engine.wording import fixed, percent

COLUMNS = 5
MOST_DOTS = 2_000
TEXT_LINE, EDGE = 1.15, 0.25  # in ems


class GalleryPanel(QWidget):
    _finished = Signal(object, object)  # on the worker: a scene, and one tile of it

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.buttons = {kind: TileButton(model.title) for kind, model in MODELS.items()}
        self._invitation, self._posed_ratio = "Click a model to use it.", 0.0
        self.caption = label(self._invitation, muted=True)
        self.caption.setMinimumWidth(1)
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
        self.document.edit("Change model", edits.set_model, entrant(self.document.scene, kind))

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which has this many pixels to each of ours."""
        self._invitation, self._posed_ratio = "", ratio

    def job(self, stage: Stage) -> Job | None:
        if stage is Stage.LIVE:
            self._show_states()
        if stage is not Stage.EXTRA:
            return None
        ratio = self._posed_ratio or self.devicePixelRatioF()
        size = next(iter(self.buttons.values())).frame.size() * ratio
        return partial(
            self._fill, size=(max(size.width(), 8), max(size.height(), 8)), paper=paper()
        )

    def show_result(self, result: None) -> None:
        """Each tile has come ahead of its frame."""

    def _fill(self, analysis: Analysis, size: tuple[int, int], paper: Paper) -> None:
        for tile in tiles(analysis, size, paper):
            self._finished.emit(analysis.scene, tile)

    def _show_tile(self, scene: Scene, tile: Tile) -> None:
        self.buttons[tile.model.kind].show_tile(scene, tile)
        self._show_states()

    def _show_states(self) -> None:
        scene, now = self.document.scene, contest(self.document.scene)
        fresh = {
            kind: each.tile
            for kind, each in self.buttons.items()
            if each.tile
            and each.contest == now
            and (kind != scene.model.kind or each.tile.model == scene.model)
        }
        leads = {kind: tile.scores[0] for kind, tile in fresh.items() if tile.scores}
        risks = {kind: scores.risk for kind, (_, scores) in leads.items() if kind != "truth"}
        least = min(risks.values(), default=None) if len(fresh) == len(self.buttons) else None
        for kind, each in self.buttons.items():
            is_best = least is not None and risks.get(kind) == least
            each.show_state(kind not in fresh, kind == scene.model.kind, is_best)
        if leads:
            source = next(iter(leads.values()))[0]
            warning = ", which flatter a flexible model" if source == "training" else ""
            self.caption.setText(f"{TITLES[source]} error and risk{warning}. {self._invitation}")


class TileButton(QAbstractButton):
    def __init__(self, title: str) -> None:
        super().__init__()
        described(self, title, f"Use this model: {title}.")
        self.setText(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.tile: Tile | None = None
        self.contest: Scene | None = None
        self.is_stale, self.is_chosen, self.is_best = True, False, False
        self._picture = QPixmap()

    @property
    def frame(self) -> QRect:
        """Of the picture."""
        edge = em(EDGE)
        return self.rect().adjusted(edge, edge, -edge, -edge - 2 * em(TEXT_LINE))

    @property
    def score(self) -> str:
        if not self.tile or not self.tile.scores:
            return self.tile.why_no_score if self.tile else ""
        scores = self.tile.scores[0][1]
        return f"{percent(scores.error)} · {fixed(scores.risk)}"

    def show_tile(self, scene: Scene, tile: Tile) -> None:
        self.contest = contest(scene)
        if tile is self.tile:
            return
        self.tile, picture = tile, tile.picture
        self._picture = thumbnail(scene, picture.viewport, picture) if picture else QPixmap()
        self.setEnabled(not tile.why_not)
        lines = [
            f"{TITLES[on]}: error {percent(s.error)}, risk {fixed(s.risk)}."
            for on, s in tile.scores
        ]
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
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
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
            line = QRect(0, frame.bottom() + 1, self.width(), em(TEXT_LINE))
            painter.setPen(colour("ink" if self.isEnabled() else "faint"))
            title, score = (
                painter.fontMetrics().elidedText(
                    text, Qt.TextElideMode.ElideRight, line.width() - em(0.3)
                )
                for text in (self.text(), self.score)
            )
            painter.drawText(line, centre, title)
            painter.setFont(font(0.9, bold=self.is_best))
            painter.setPen(colour("ink" if self.is_best else "muted"))
            painter.drawText(line.translated(0, line.height()), centre, score)


def thumbnail(scene: Scene, viewport: Viewport, picture: Picture | None) -> QPixmap:
    """The training points on a picture of the plane."""
    pixmap, width = QPixmap(QSize(viewport.width, viewport.height)), max(1, viewport.height / 80)
    points = scene.points.take(np.arange(0, len(scene.points), len(scene.points) // MOST_DOTS + 1))
    sample = points.select(Role.TRAINING, scene.axes, len(scene.classes))[1]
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

"""One model's tile in the gallery: its picture, its name and its score."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from bayes_gui.style.drawing import blit, pen, smooth_painter, stamp, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.controls import described, tooltip
from engine.analysis.scoreboard import Figures, in_words, is_zero_one, risk_text
from engine.analysis.sources import TITLES
from engine.core.arrays import Floats
from engine.core.points import Role, make_sample
from engine.core.wording import percent
from engine.plane.gallery import Tile, without_model
from engine.plane.picture import Picture
from engine.plane.viewport import Viewport
from engine.scene.bands import shown_places
from engine.scene.scene import Scene

MOST_DOTS = 2_000
RUG = 0.15  # the share of the height that the points of one feature take
SHRINKING = 1, 0.92, 0.84, 0.76, 0.68  # of the type, before any digit is cut
TEXT_LINE, EDGE = 1.4, 0.4  # in ems


class TileButton(QAbstractButton):
    def __init__(self, title: str, abbreviation: str = "") -> None:
        super().__init__()
        self._abbreviation = abbreviation
        described(self, title, f"Use this model: {title}.")
        self.setText(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.tile: Tile | None = None
        self.without_model: Scene | None = None
        self.is_stale, self.is_chosen, self.rank = True, False, 0
        self.lines = "", ""  # the score and its detail, under the title
        self._picture = QPixmap()

    @property
    def frame(self) -> QRect:
        """Of the picture."""
        edge = em(EDGE)
        return self.rect().adjusted(edge, edge, -edge, -edge - 2 * em(TEXT_LINE))

    def show_tile(self, scene: Scene, tile: Tile) -> None:
        self.without_model = without_model(scene)
        if tile is self.tile:
            return
        self.tile, picture = tile, tile.picture
        self._picture = (
            thumbnail(scene, picture.viewport, picture, tile.posteriors) if picture else QPixmap()
        )
        self.setEnabled(not tile.why_not)
        loss = scene.loss_rows
        self.lines = _lines(tile.scores[0][1], scene) if tile.scores else ("", tile.why_no_score)
        lines = [f"{TITLES[on]}: {in_words(figures, loss)}." for on, figures in tile.scores]
        why = tile.why_not or tile.why_no_score
        words = f"{self.text()}: {why}." if why else " ".join([f"{self.text()}.", *lines])
        self.setToolTip(tooltip(words))
        self.setAccessibleDescription(words)
        self.update()

    def show_state(self, stale: bool, chosen: bool, rank: int) -> None:
        if (stale, chosen, rank) != (self.is_stale, self.is_chosen, self.rank):
            self.is_stale, self.is_chosen, self.rank = stale, chosen, rank
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, centre = self.frame, Qt.AlignmentFlag.AlignCenter
        with smooth_painter(self) as painter:
            if self.is_chosen or self.hasFocus() or (self.underMouse() and self.isEnabled()):
                painter.setPen(pen("accent" if self.is_chosen or self.hasFocus() else "faint", 1.5))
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
            self._paint_text(painter, frame)
            if self.rank:
                self._paint_rank(painter, frame)

    def _paint_rank(self, painter: QPainter, frame: QRect) -> None:
        """In the picture's corner, so that the name keeps its whole line."""
        face, text = TextStyle(0.9, bold=True), str(self.rank)
        badge = QRectF(frame.x(), frame.y(), face.width(text) + em(0.7), em(1.25))
        painter.fillRect(badge, colour("ink" if self.rank == 1 else "card"))
        face.write(
            painter, text, "card" if self.rank == 1 else "ink", *badge.center().toTuple(), "centre"
        )

    def _paint_text(self, painter: QPainter, frame: QRect) -> None:
        """The name, and under it the score with its detail."""
        (score, detail), ink = self.lines, "ink" if self.isEnabled() else "faint"
        has_room = TextStyle(0.92 * SHRINKING[1], bold=True).width(self.text()) <= frame.width()
        title = self.text() if has_room else self._abbreviation or self.text()
        lines = (
            [(title, 0.92, ink, True)],
            [(score and f"{score} ", 1.1, ink, True), (detail, 0.88, "muted", False)],
        )
        for index, pieces in enumerate(lines):
            for share in SHRINKING:
                faces = [TextStyle(scale * share, bold) for _, scale, _, bold in pieces]
                widths = [face.width(piece[0]) for face, piece in zip(faces, pieces, strict=True)]
                if sum(widths) <= frame.width():
                    break
            x, middle = float(frame.x()), frame.bottom() + 2 + (index + 0.5) * em(TEXT_LINE)
            for face, width, (text, _, tint, _) in zip(faces, widths, pieces, strict=True):
                face.write(painter, face.cut(text, frame.right() + 1 - x), tint, x, middle)
                x += width


def _lines(figures: Figures, scene: Scene) -> tuple[str, str]:
    """The score that ranks a tile, and beside it the error's interval or the error itself."""
    is_plain = figures.error is None
    error = percent((figures.plain_error if is_plain else figures.error) or 0)
    if not is_zero_one(scene.loss_rows):
        return risk_text(figures.plain_risk if is_plain else figures.risk), f"error {error}"
    if not (interval := figures.plain_interval if is_plain else figures.interval):
        return error, ""
    decimals = 0 if interval[1] >= 0.1 else 1
    return error, "({}–{}%)".format(*(f"{100 * end:.{decimals}f}" for end in interval))


def thumbnail(
    scene: Scene, viewport: Viewport, picture: Picture | None, posteriors: Floats | None
) -> QPixmap:
    """The training points on a picture of the plane, or with one feature under the posteriors."""
    pixmap, width = (
        QPixmap(QSize(viewport.width, viewport.height)),
        max(1, min(viewport.height / 80, 3)),
    )
    rows = np.arange(0, len(scene.points), len(scene.points) // MOST_DOTS + 1)
    rows = rows[scene.points.roles[rows] == Role.TRAINING.value]
    places, labels = shown_places(scene.points, scene.axes, rows), scene.points.labels[rows]
    sample = make_sample(places, labels, len(scene.classes)).complete()
    with QPainter(pixmap) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        if picture:
            blit(painter, picture.image, picture.corners, opaque=True)
        for index, each in enumerate(scene.classes):
            dot = sprite("circle", each.colour, "", 0.8 * width, 1)
            places = viewport.to_pixels(sample.of_class(index))
            if posteriors is not None:
                places[:, 1] = viewport.height * (1 - RUG * (index + 0.5) / len(scene.classes))
                heights = viewport.height * (0.05 + (0.9 - RUG) * (1 - posteriors[:, index]))
                curve = np.column_stack([np.arange(viewport.width), heights])
                stroke(painter, curve, pen(each.colour, width))
            stamp(painter, places, dot, 1)
        if picture:
            stroke(painter, picture.boundary, pen("ink", width))
    return pixmap

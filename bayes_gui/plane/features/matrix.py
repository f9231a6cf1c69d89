"""The scatter matrix. It scrolls where a table has more features than there is room for."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.features.matrix_painting import BOTTOM, LEFT, TOP, Grid, outline, paint_matrix
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import is_exporting, smooth_painter
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import label, tooltip
from bayes_gui.widgets.keyboard import ARROWS, ENTER
from bayes_gui.widgets.layout import column
from engine.analysis.analysis import Analysis
from engine.plane.scatter_matrix import ScatterMatrix, has_markers, scatter_matrix
from engine.scene.scene import SceneClass

LEAST_CELL = 6, 5  # its width and height, in ems
LONGEST_SIDE = 13  # in cells


class Shown(NamedTuple):
    matrix: ScatterMatrix
    classes: tuple[SceneClass, ...]


class MatrixPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document, self.plot = document, MatrixPlot(document)
        self.caption = label(muted=True, shrinks=True)
        self.setLayout(body := column(self.plot, self.caption, spacing=0.2))
        body.setStretch(0, 1)
        self.setFocusProxy(self.plot)
        self._posed_ratio = 0.0

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which has this many pixels to each of ours."""
        self._posed_ratio = ratio

    def job(self, phase: Phase) -> Job | None:
        """An image of dots is too slow to follow a drag."""
        scene, (columns, rows) = self.document.scene, self.plot.features
        if phase is not (
            Phase.LIVE if has_markers(len(scene.points), len(rows)) else Phase.SETTLED
        ):
            return None
        cell = Grid(self.plot.viewport().size(), len(rows)).cell(0, 0).size()
        cell *= self._posed_ratio or self.devicePixelRatioF()
        colours = tuple(colour(each.colour).name() for each in scene.classes)
        return partial(_shown, columns, rows, colours, (cell.width(), cell.height()))

    def show_result(self, shown: Shown | None) -> None:
        self.plot.show_matrix(shown)
        caption, width = "Training points.", self.document.scene.measured
        if shown and len(shown.matrix.rows) < width:
            across, down = (f"{part.start + 1}–{part.stop}" for part in shown.matrix[:2])
            caption += f" Features {across} across and {down} down, of {width}."
        self.caption.setText(caption)


def _shown(
    columns: range, rows: range, colours: tuple[str, ...], cell: tuple[int, int], analysis: Analysis
) -> Shown:
    inputs = analysis.scene.points, columns, rows, colours, cell
    matrix = analysis.memo("scatter matrix", scatter_matrix, *inputs, progress=analysis.progress)
    return Shown(matrix, analysis.scene.classes)


class MatrixPlot(QAbstractScrollArea):
    chosen = Signal(object)  # the columns of one feature, or of two

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.setAccessibleName("Scatter matrix")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCornerWidget(QWidget())  # Qt's own has a frame
        self.viewport().setMouseTracking(True)
        self.document = document
        self.shown: Shown | None = None
        self._picture = QPixmap()
        self._current: tuple[int, int] | None = None  # the pair that the pointer or the keys mark
        self._bars = self.horizontalScrollBar(), self.verticalScrollBar()
        for bar in self._bars:
            bar.actionTriggered.connect(self._follow_bars)
        document.watch(lambda s: (s.measured, s.view.matrix_from), lambda _: self._show_bars())
        document.watch(lambda s: (s.axes, s.layout), lambda _: self.viewport().update())

    @property
    def features(self) -> tuple[range, range]:
        """Those that it has room for, across and down."""
        scene = self.document.scene
        across = (self.width() - em(LEFT)) // em(LEAST_CELL[0])
        down = (self.height() - em(TOP + BOTTOM)) // em(LEAST_CELL[1])
        side = min(max(min(across, down), 3), LONGEST_SIDE, scene.measured)
        left, top = (min(first, scene.measured - side) for first in scene.view.matrix_from)
        return range(left, left + side), range(top, top + side)

    def show_matrix(self, shown: Shown | None) -> None:
        was = self.shown
        if not (was and shown and was.matrix is shown.matrix and was.classes == shown.classes):
            self.shown, self._picture = shown, QPixmap()
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._picture = QPixmap()
        self._show_bars()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("card"))
            if not self.shown:
                return
            if is_exporting():
                paint_matrix(painter, *self.shown, self.viewport().size(), 1)
                return
            painter.drawPixmap(0, 0, self._painted(self.shown))
            self._mark(painter, self._on_plane, "accent")
            if self.hasFocus() or self.underMouse():
                self._mark(painter, self._current, "ink")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._pair_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (pair := self._pair_at(event)):
            self._choose(pair)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last, (columns, rows) = self.document.scene.measured - 1, self.features
        x, y = self._current or (columns[0], rows[0])
        if event.key() in ARROWS:
            right, down = ARROWS[event.key()] if self._current else (0, 0)
            x, y = (min(max(each, 0), last) for each in (x + right, y + down))
            self._point_at((x, y))
            self.document.look(matrix_from=(_start_to_show(x, columns), _start_to_show(y, rows)))
        elif event.key() in ENTER and self._current and max(x, y) <= last:
            self._choose((x, y))
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.viewport().update()

    @property
    def _on_plane(self) -> tuple[int, int]:
        scene = self.document.scene
        return scene.axes[0], scene.axes[scene.dimensions - 1]

    def _choose(self, pair: tuple[int, int]) -> None:
        self.chosen.emit(tuple(dict.fromkeys(pair)))

    def _pair_at(self, event: QMouseEvent) -> tuple[int, int] | None:
        if not self.shown:
            return None
        columns, rows = self.shown.matrix[:2]
        cell = Grid(self.viewport().size(), len(rows)).cell_at(event.position())
        pair = cell and (columns[cell[0]], rows[cell[1]])
        return pair if pair and max(pair) < self.document.scene.measured else None

    def _point_at(self, pair: tuple[int, int] | None) -> None:
        if pair != self._current:
            self._current, names = pair, self.document.scene.points.features
            words = " and ".join(names[feature] for feature in dict.fromkeys(pair or ()))
            self.viewport().setToolTip(tooltip(words))
            self.setAccessibleDescription(words)
            self.viewport().update()

    def _painted(self, shown: Shown) -> QPixmap:
        """Kept, so that following the pointer paints no point again."""
        size, ratio = self.viewport().size(), self.devicePixelRatioF()
        if self._picture.size() != size * ratio:
            self._picture = QPixmap(size * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(colour("card"))
            with smooth_painter(self._picture) as painter:
                paint_matrix(painter, *shown, size, ratio)
        return self._picture

    def _mark(self, painter: QPainter, pair: tuple[int, int] | None, ink: str) -> None:
        assert self.shown
        columns, rows = self.shown.matrix[:2]
        if pair and pair[0] in columns and pair[1] in rows:
            grid = Grid(self.viewport().size(), len(rows))
            outline(painter, grid.cell(columns.index(pair[0]), rows.index(pair[1])), ink, 2)

    def _show_bars(self) -> None:
        for bar, features in zip(self._bars, self.features, strict=True):
            bar.setRange(0, self.document.scene.measured - len(features))
            bar.setPageStep(len(features))
            bar.setValue(features.start)

    def _follow_bars(self) -> None:
        self.document.look(matrix_from=tuple(bar.sliderPosition() for bar in self._bars))


def _start_to_show(feature: int, shown: range) -> int:
    """The nearest first feature with which this one is in sight."""
    return min(max(shown.start, feature - len(shown) + 1), feature)

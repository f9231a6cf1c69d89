"""The Counts view: it marks the probe's values in the count tables, and a click sets one."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from bayes_gui.plane.counts.sheet import Sheet
from bayes_gui.plane.counts.words import Counts, count_tables, explanation, rows_of, working
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import smooth_painter
from bayes_gui.style.lettering import TextStyle, paint_prompt
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.keyboard import ARROWS
from bayes_gui.widgets.readout import wrapped
from engine.scene.feature_set import probe_value
from engine.scene.scene import Scene

HELP = "Left and Right choose a feature. Up and Down choose the probe's value of it."
LINE = 1.5  # ems, of the explanation
SMALLEST_IN_FIGURE = 0.05


class CountsView(QAbstractScrollArea):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.setAccessibleName("Count tables")
        self.setAccessibleDescription(HELP)
        self.document = document
        self.sheet: Sheet | None = None
        self._result: Counts | str = ""
        self._lines: list[str] = []
        self._is_figure = False
        self._held: int | None = None  # the column that the keys work on
        self.setFrameShape(self.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        document.watch(
            lambda s: (s.view.probe, s.view.probe_others, s.unobserved),
            lambda _: self.viewport().update(),
        )

    def pose(self, ratio: float) -> None:
        """In a figure nothing scrolls, and the type shrinks instead."""
        self._is_figure = True
        self._lay_out()

    def job(self, phase: Phase) -> Job | None:
        return partial(count_tables, is_figure=self._is_figure) if phase is Phase.LIVE else None

    def show_result(self, result: Counts | str | None) -> None:
        self._result = result or ""
        self._lay_out()

    def text_tables(self) -> list[list[list[str]]]:
        counts = self._result
        return (
            [] if isinstance(counts, str) else [rows_of(counts, t) for t in counts.tables.values()]
        )

    def place_of(self, column: int, code: int) -> QPoint:
        """The middle of a value's row, in the viewport."""
        assert self.sheet
        return (self.sheet.frame(column, code).center() * self.sheet.scale + self._origin).toPoint()

    @property
    def _origin(self) -> QPointF:
        """Of the sheet, in the viewport."""
        scrolled = QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        return QPointF(0, self._top) - scrolled

    @property
    def _top(self) -> int:
        return len(self._lines) * em(LINE) + em(0.3)

    def _lay_out(self) -> None:
        """As if there were no scroll bars, so that one which appears changes nothing."""
        width, height = self.maximumViewportSize().toTuple()
        self.sheet, self._lines, wide, tall = None, [], 0.0, 0.0
        if isinstance(counts := self._result, Counts):
            self._lines = wrapped(explanation(counts), TextStyle().width, width - em(1.2))
            least = SMALLEST_IN_FIGURE if self._is_figure else 1
            self.sheet = sheet = Sheet(counts, width, max(height - self._top, 1), least)
            wide, tall = sheet.size[0] * sheet.scale, sheet.size[1] * sheet.scale + self._top
        bars = (self.horizontalScrollBar(), wide, width), (self.verticalScrollBar(), tall, height)
        for bar, length, room in bars:
            beyond = round(length) - room
            bar.setRange(0, beyond + em() if beyond > 0 else 0)
            bar.setPageStep(room)
            bar.setSingleStep(em(2))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, origin, scene = QRectF(self.viewport().rect()), self._origin, self.document.scene
        with smooth_painter(self.viewport()) as painter:
            painter.fillRect(area, colour("card"))
            if not (sheet := self._current_sheet):
                paint_prompt(painter, area, self._result if isinstance(self._result, str) else "")
                return
            for index, line in enumerate(self._lines):
                middle = origin.y() - self._top + em(0.3) + (index + 0.5) * em(LINE)
                TextStyle().write(painter, line, "muted", area.center().x(), middle, "centre")
            painter.translate(origin)
            painter.scale(sheet.scale, sheet.scale)
            seen = QRectF(-origin / sheet.scale, area.size() / sheet.scale)
            marked = {column: probe_code(scene, column) for column in sheet.counts.tables}
            sheet.paint(painter, seen, marked, self._held if self.hasFocus() else None)

    @property
    def _current_sheet(self) -> Sheet | None:
        """None while the sheet is still that of a table with other columns."""
        categories = self.document.scene.points.categories
        is_current = self.sheet and self.sheet.counts.scene.points.categories == categories
        return self.sheet if is_current else None

    def _cell_at(self, event: QMouseEvent) -> tuple[int, int, int | None] | None:
        sheet = self._current_sheet
        return sheet.cell_at((event.position() - self._origin) / sheet.scale) if sheet else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event)):
            (column, code, _), self._held = cell, None
            is_marked = code == probe_code(self.document.scene, column)
            self.document.set_probe_value(column, None if is_marked else code)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell, tip, shapes = self._cell_at(event), "", Qt.CursorShape
        if self.sheet and cell and (label := cell[2]) is not None:
            counts = self.sheet.counts
            tip = working(counts.tables[cell[0]], label, cell[1], counts.scene.names[label])
        self.viewport().setToolTip(tooltip(tip))
        self.viewport().setCursor(shapes.PointingHandCursor if cell else shapes.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (sheet := self._current_sheet) or event.key() not in ARROWS:
            super().keyPressEvent(event)
            return
        (across, down), columns = ARROWS[event.key()], list(sheet.counts.tables)
        index = columns.index(self._held) + across if self._held in columns else 0
        self._held = column = columns[index % len(columns)]
        codes = [None, *range(len(sheet.counts.tables[column].words))]
        code = codes[(codes.index(probe_code(self.document.scene, column)) + down) % len(codes)]
        place = self.place_of(column, -1 if code is None else code)
        if not self.viewport().rect().contains(place):
            away = place - self.viewport().rect().center()
            for bar, by in (
                (self.horizontalScrollBar(), away.x()),
                (self.verticalScrollBar(), away.y()),
            ):
                bar.setValue(bar.value() + by)
        if down:
            self.document.set_probe_value(column, code)
        self.viewport().update()


def probe_code(scene: Scene, column: int) -> int | None:
    """The probe's value of a categorical feature. None if it is unknown."""
    value = probe_value(scene, column)
    if column in scene.axes:
        axis = scene.axes.index(column)
        value = scene.view.probe[axis] if scene.view.probe and not scene.unobserved[axis] else None
    return None if value is None else round(value)

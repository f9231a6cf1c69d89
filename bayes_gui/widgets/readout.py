"""A table of live numbers. Its cells are plain text, and only changed ones are touched."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QAbstractItemModel, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from bayes_gui.style import theme
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import marker_icon, sprite
from bayes_gui.style.short_names import cut_apart
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.controls import set_opaque, tooltip
from engine.scene.scene import SceneClass

MARGIN = 3  # pixels, on each side of a cell
TALLEST_PRESENTED_ROW = 1.65  # ems
LABEL_ROOM = 5.5  # ems
SMALLER = 0.9, 0.85, 0.8, 0.75  # scales of type for a number that has no room


class Cell(NamedTuple):
    text: str
    ink: str = "ink"
    scale: float = 1.0
    bold: bool = False
    tip: str = ""
    marker: SceneClass | None = None
    left: bool = False
    whole: bool = False  # never cut short: its type shrinks, and then its column widens
    fill: tuple[str, float] | None = None  # a colour and its opacity; the text is then centred


def heading(text: str, tip: str = "", *, left: bool = False) -> Cell:
    return Cell(text, "muted", 0.92, tip=tip, left=left)


def number_cell(text: str, *, bold: bool = False) -> Cell:
    return Cell(text, scale=0.95, bold=bold, whole=True)


def number_heading(text: str, tip: str = "") -> Cell:
    return heading(text, tip)._replace(whole=True)


def wrapped(pieces: Iterable[str], width: Callable[[str], float], room: float) -> list[str]:
    """Lines that fit the room, broken only between pieces."""
    lines: list[str] = []
    for piece in pieces:
        if lines and width(joined := f"{lines[-1]} {piece}") <= room:
            lines[-1] = joined
        else:
            lines.append(piece)
    return lines


def class_cell(each: SceneClass) -> Cell:
    return Cell(each.name, tip=each.name, marker=replace(each, truth=None), left=True)


class BareTable(QTableView):
    """A table without grid or headers, as tall as its rows up to a limit."""

    def __init__(self, name: str, row_height: float, most_rows: int) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._most_rows = most_rows
        for header in self.horizontalHeader(), self.verticalHeader():
            header.hide()
            header.setMinimumSectionSize(1)
        if theme.look.is_presenting:
            row_height = min(row_height, TALLEST_PRESENTED_ROW)
        self.verticalHeader().setDefaultSectionSize(em(row_height))
        self.setIconSize(QSize(em(1.1), em(1.1)))
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)

    def setModel(self, model: QAbstractItemModel | None) -> None:
        super().setModel(model)
        for signal in (model.modelReset, model.rowsInserted, model.rowsRemoved) if model else ():
            signal.connect(self.updateGeometry)

    def hold_height(self, afresh: bool) -> None:
        """Keep the greatest height so far, so that what lies below stays where it is."""
        self.setMinimumHeight(max(0 if afresh else self.minimumHeight(), self.sizeHint().height()))

    def fill_height(self) -> None:
        """From now on take whatever height the card has, and scroll within that."""

        def follow() -> None:
            full = self.sizeHint().height()
            self.setMinimumHeight(min(full, em(8)))
            self.setMaximumHeight(full)

        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        model, bar = self.model(), self.horizontalScrollBar()
        for signal in model.modelReset, model.rowsInserted, model.rowsRemoved, bar.rangeChanged:
            signal.connect(follow)
        follow()

    def sizeHint(self) -> QSize:
        rows, bar = min(self.model().rowCount(), self._most_rows), self.horizontalScrollBar()
        height = rows * self.verticalHeader().defaultSectionSize()
        return QSize(em(10), height + (bar.sizeHint().height() if bar.maximum() else 0))

    def minimumSizeHint(self) -> QSize:
        return QSize(em(5), self.verticalHeader().defaultSectionSize())


class Readout(BareTable):
    """A read-only table. `widths` are in ems: 0 stretches, and the last one is repeated."""

    def __init__(
        self, name: str, widths: Sequence[float], *, row_height: float = 1.7, most_rows: int = 99
    ) -> None:
        super().__init__(name, row_height, most_rows)
        self.widths = widths
        self._pixels: list[int] = []  # the columns' present widths
        self._items = QStandardItemModel(self)
        self.cells: list[list[Cell]] = []
        self._given = self.cells  # before any type was shrunk
        self._is_filling = self._is_outdated = False
        self.setModel(self._items)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        set_opaque(self.viewport())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the cells directly: a delegate would lay each out as a paragraph, which is slow."""
        exposed, across, down = event.region(), self.horizontalHeader(), self.verticalHeader()
        box = exposed.boundingRect()
        columns = _sections(across, box.left(), box.right())
        rows = _sections(down, box.top(), box.bottom())
        with QPainter(self.viewport()) as painter:
            painter.fillRect(box, colour("card"))
            for (r, top, height), (c, left, width) in product(rows, columns):
                cell, frame = self.cells[r][c], QRect(left, top, width, height)
                if cell.text and exposed.intersects(frame):
                    alike = (line[c] for line in self.cells) if r else self.cells[0]
                    self._paint_cell(painter, cell, frame, alike if not (r and c) else ())

    def _paint_cell(
        self, painter: QPainter, cell: Cell, frame: QRect, alike: Iterable[Cell]
    ) -> None:
        """`alike` are the labels from which a label must be told apart."""
        x, room, middle = frame.x() + MARGIN, frame.width() - 2 * MARGIN, QRectF(frame).center().y()
        if cell.fill:
            painter.fillRect(frame.adjusted(1, 1, -1, -1), colour(*cell.fill))
        if each := cell.marker:
            size, ratio = self.iconSize().width(), self.devicePixelRatioF()
            marker = sprite(each.marker or "circle", each.colour, "", size / 3, ratio, 0)
            marker.put(painter, x + size / 2, middle)
            x, room = x + size + 2 * MARGIN, room - size - 2 * MARGIN
        cell = _fitted(cell, frame.width())  # only now is a stretching column's width known
        face = TextStyle(cell.scale, cell.bold)
        text = cut_apart(face, cell.text, (each.text for each in alike), room)
        if cell.left:
            face.write(painter, text, cell.ink, x, middle)
        elif cell.fill:
            face.write(painter, text, cell.ink, x + room / 2, middle, "centre")
        else:
            face.write(painter, text, cell.ink, x + room, middle, "right")

    def show_cells(self, cells: list[list[Cell]]) -> None:
        """Show rows of equal length, updating only the cells that differ."""
        self._given, self._is_outdated = cells, self._is_filling
        if self._is_filling:  # a new row or column brought a scroll bar, and so a resize
            return
        self._is_filling = True
        try:
            self._fill(cells)
            if self._is_outdated:
                self._fill(self._given)
        finally:
            self._is_filling = False

    def _fill(self, cells: list[list[Cell]]) -> None:
        least = self._least_widths(len(cells[0]) if cells else 0)
        cells = [list(map(_fitted, row, least)) for row in cells]
        pixels = list(map(_column_width, zip(*cells, strict=True), least))
        shown, self.cells = self.cells, cells
        if len(shown) != len(cells) or len(pixels) != len(self._pixels):
            shown = []
            self._items.setRowCount(len(cells))
            self._items.setColumnCount(len(pixels))
        if pixels != self._pixels:
            self._size_columns(pixels)
        for r, row in enumerate(cells):
            for c, cell in enumerate(row):
                if not shown or cell[1:] != shown[r][c][1:]:
                    self._items.setItemData(index := self._items.index(r, c), _roles(cell))
                    self.update(index)  # its ink is no role
                elif cell.text != shown[r][c].text:
                    self._items.setData(self._items.index(r, c), cell.text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if theme.look.is_presenting:
            self.show_cells(self._given)

    def _least_widths(self, count: int) -> list[int]:
        """A projector's card may be narrow. Numbers then give up their slack to the labels."""
        least = [em(self.widths[min(c, len(self.widths) - 1)]) for c in range(count)]
        room = self.viewport().width() - em(LABEL_ROOM)
        if theme.look.is_presenting and self.widths[0] == 0 < room < sum(least):
            return [width * room // sum(least) for width in least]
        return least

    def _size_columns(self, pixels: list[int]) -> None:
        self._pixels = pixels
        for index, width in enumerate(pixels):
            mode = QHeaderView.ResizeMode.Fixed if width else QHeaderView.ResizeMode.Stretch
            self.horizontalHeader().setSectionResizeMode(index, mode)
            self.setColumnWidth(index, width)


def _needed(cell: Cell) -> float:
    return TextStyle(cell.scale, cell.bold).width(cell.text) + 2 * MARGIN


def _fitted(cell: Cell, width: int) -> Cell:
    """The cell in smaller type, if it must be whole and has no room."""
    if not cell.whole or not width or _needed(cell) <= width:
        return cell
    smaller = [cell._replace(scale=scale) for scale in SMALLER]
    fitting = (each for each in smaller if _needed(each) <= width)
    return next(fitting, smaller[-1])


def _column_width(column: Sequence[Cell], least: int) -> int:
    tight = (cell for cell in column if cell.whole and cell.scale == SMALLER[-1])
    return max([least, *(math.ceil(_needed(cell)) for cell in tight)])


def _sections(header: QHeaderView, low: int, high: int) -> list[tuple[int, int, int]]:
    """The index, start and size of each row or column between two pixels."""
    first, last = header.logicalIndexAt(low), header.logicalIndexAt(high)
    numbers = range(first, last + 1 or header.count()) if first >= 0 else ()
    return [(k, header.sectionViewportPosition(k), header.sectionSize(k)) for k in numbers]


def _roles(cell: Cell) -> dict[int, object]:
    """A cell's data for tooltips, screen readers and measuring. A QStandardItem would leak."""
    role = Qt.ItemDataRole
    return {
        role.DisplayRole: cell.text,
        role.FontRole: font(cell.scale, bold=cell.bold),
        role.ToolTipRole: tooltip(cell.tip),
        role.DecorationRole: marker_icon(cell.marker) if cell.marker else None,
    }

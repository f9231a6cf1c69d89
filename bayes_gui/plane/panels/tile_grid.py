"""The models' tiles in order of rank. Once ranked, they move only while nobody aims at one."""

import math

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.tile import TileButton
from bayes_gui.style.theme import em

TILE_SHAPE = 1.05  # the width to the height, text included
LOWEST_TILE = 6  # ems; any lower has no room for its picture


class TileGrid(QWidget):
    def __init__(self, document: PlaneDocument, tiles: list[TileButton]) -> None:
        super().__init__()
        self._document, self._tiles = document, tiles
        self._wanted, self._placed, self._columns = tiles, tiles, 0
        self._is_new = True  # nobody has yet read a ranking of this data here
        self._grid = QGridLayout(self)
        self._grid.setSpacing(em(0.2))
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._place(tiles, 4)
        document.filed.connect(self._catch_up)  # a gesture has ended
        document.replaced.connect(self._begin_anew)

    def sort(self) -> None:
        """Best first, then those with no rank, and last those with no score."""
        self._wanted = sorted(
            self._tiles, key=lambda tile: (tile.rank or math.inf, not tile.lines[0])
        )
        if self._is_new:
            self._is_new = False
            self._place(self._wanted, self._columns)
        self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._begin_anew()

    def leaveEvent(self, event: QEvent) -> None:
        self._catch_up()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Take the columns that make the tiles largest, if possible with names at full size."""
        longest = max(tile.fontMetrics().horizontalAdvance(tile.text()) for tile in self._tiles)

        def merit(columns: int) -> tuple[bool, float]:
            width = self.width() / columns
            height = self.height() / math.ceil(len(self._tiles) / columns)
            is_legible = width >= longest + self._grid.spacing() and height >= em(LOWEST_TILE)
            return is_legible, min(width, TILE_SHAPE * height)

        self._place(self._placed, max(range(2, len(self._tiles) + 1), key=merit))

    def _begin_anew(self) -> None:
        self._is_new = True

    def _catch_up(self) -> None:
        if not (self.underMouse() or self._document.gesture):
            self._place(self._wanted, self._columns)

    def _place(self, tiles: list[TileButton], columns: int) -> None:
        if (tiles, columns) != (self._placed, self._columns):
            self._placed, self._columns = tiles, columns
            for index, tile in enumerate(tiles):
                self._grid.removeWidget(tile)
                self._grid.addWidget(tile, *divmod(index, columns))
            self._grid.activate()  # now, even while hidden: the pictures take the tiles' size

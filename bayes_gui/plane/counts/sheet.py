"""The count tables side by side, in the largest type that has room."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bayes_gui.plane.counts.words import Counts, probability_text
from bayes_gui.style.drawing import pen
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.short_names import cut_apart
from bayes_gui.style.theme import colour, em
from engine.models.count_tables import CountTable

PAD, LONGEST_NAME = 0.4, 12  # in ems, at a scale of 1
SPACINGS = (1.7, 1.1), (1.45, 0.7), (1.25, 0.4)  # a row, and between tables; the first that fits
LARGEST_SCALE = 2.0
MOST_ACROSS = 8
BOLD = TextStyle(bold=True)


class Sheet:
    """Where everything is. Its lengths are pixels at a scale of 1, and `scale` magnifies them."""

    def __init__(self, counts: Counts, width: int, height: int, least_scale: float) -> None:
        self.counts, tables = counts, counts.tables.values()
        words = [word for table in tables for word in (table.name, "total", *table.words)]
        names = [counts.scene.names[label] for label in counts.labels]
        most = max(table.counts.sum(axis=1).max() for table in tables)
        self.count_width = BOLD.width(f"{most:,}") + 2 * em(PAD)
        self.word_width = _room_for(words)
        self.class_width = max(_room_for(names), self.count_width + _room_for(["0.000"]) + em(PAD))
        self.table_width = self.word_width + len(names) * self.class_width

        def scale_for(across: int) -> float:
            wide, tall = self._pitch * across, self._tops(across)[-1]
            return min(width / wide, height / tall, LARGEST_SCALE)

        for spacing in SPACINGS:
            self._row, self._gap = map(em, spacing)
            across = max(range(1, min(len(tables), MOST_ACROSS) + 1), key=scale_for)
            if scale_for(across) >= least_scale:
                break
        self.scale = max(scale_for(across), least_scale)
        if self.scale > scale_for(across):  # it scrolls
            across = max(1, int(width / self.scale // self._pitch))
        tops = self._tops(across)
        self.size = self._pitch * min(across, len(tables)), tops[-1]
        left = (max(width / self.scale - self.size[0], 0) + self._gap) / 2
        self.corners = {
            column: QPointF(left + k % across * self._pitch, self._gap / 2 + tops[k // across])
            for k, column in enumerate(counts.tables)
        }

    @property
    def _pitch(self) -> float:
        return self.table_width + self._gap

    def _tops(self, across: int) -> list[int]:
        """Of each row of tables, and then the foot of the last."""
        sizes = [len(table.words) + 2 for table in self.counts.tables.values()]
        rows = (max(sizes[k : k + across]) for k in range(0, len(sizes), across))
        return list(accumulate((size * self._row + self._gap for size in rows), initial=0))

    def frame(self, column: int, code: int) -> QRectF:
        """Of a value's row. The headings are at -1, and the totals after the last value."""
        corner = self.corners[column]
        return QRectF(corner.x(), corner.y() + (code + 1) * self._row, self.table_width, self._row)

    def cell_at(self, at: QPointF) -> tuple[int, int, int | None] | None:
        """The column, the value and, unless it is on the word, the class at a place."""
        for column, corner in self.corners.items():
            x, code = at.x() - corner.x(), int((at.y() - corner.y()) // self._row) - 1
            if 0 <= x < self.table_width and 0 <= code < len(self.counts.tables[column].words):
                index = int((x - self.word_width) // self.class_width)
                return column, code, self.counts.labels[index] if index >= 0 else None
        return None

    def paint(
        self, painter: QPainter, seen: QRectF, marked: Mapping[int, int | None], held: int | None
    ) -> None:
        """Paint what is `seen`. `marked` are the probe's values, and the keys work on `held`."""
        for column, table in self.counts.tables.items():
            for code in range(-1, len(table.words) + 1):
                if not (frame := self.frame(column, code)).intersects(seen):
                    continue
                if code < 0:
                    self._paint_headings(painter, frame, table, is_held=column == held)
                elif code == len(table.words):
                    self._paint_totals(painter, frame, table)
                else:
                    self._paint_value(painter, frame, table, code, code == marked[column])

    def _cells(self, frame: QRectF) -> Iterator[tuple[int, str, QRectF]]:
        """Each class of a row, with its colour and its cell."""
        for index, label in enumerate(self.counts.labels):
            left = frame.x() + self.word_width + index * self.class_width
            cell = QRectF(left, frame.y(), self.class_width, frame.height())
            yield label, self.counts.scene.classes[label].colour, cell.adjusted(1, 1, -1, -1)

    def _paint_headings(
        self, painter: QPainter, frame: QRectF, table: CountTable, is_held: bool
    ) -> None:
        middle, names = frame.center().y(), self.counts.scene.names
        if is_held:
            painter.fillRect(frame, colour("chosen"))
        features = (each.name for each in self.counts.tables.values())
        title = cut_apart(BOLD, table.name, features, em(LONGEST_NAME))
        BOLD.write(painter, title, "ink", frame.x() + em(PAD), middle)
        for label, ink, cell in self._cells(frame):
            name = cut_apart(BOLD, names[label], names, em(LONGEST_NAME))
            BOLD.write(painter, name, ink, cell.center().x(), middle, "centre")

    def _paint_value(
        self, painter: QPainter, frame: QRectF, table: CountTable, code: int, is_marked: bool
    ) -> None:
        """A bar behind each cell is as long as its probability."""
        face, middle = TextStyle(bold=is_marked), frame.center().y()
        word = cut_apart(face, table.words[code], table.words, em(LONGEST_NAME))
        face.write(painter, word, "ink", frame.x() + em(PAD), middle)
        for label, ink, cell in self._cells(frame):
            share = table.probabilities[label, code] if table.seen[code] else 0
            painter.fillRect(cell, colour(ink, 0.08))
            painter.fillRect(cell.adjusted(0, 0, (share - 1) * cell.width(), 0), colour(ink, 0.26))
            self._write_count(painter, cell, table.counts[label, code], face, "ink")
            text = probability_text(table, label, code)
            face.write(painter, text, "ink", cell.right() - em(PAD), middle, "right")
        if is_marked:
            painter.setPen(pen("ink", em(0.13)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(frame, 3, 3)

    def _paint_totals(self, painter: QPainter, frame: QRectF, table: CountTable) -> None:
        TextStyle().write(painter, "total", "muted", frame.x() + em(PAD), frame.center().y())
        for label, _, cell in self._cells(frame):
            self._write_count(painter, cell, table.counts[label].sum(), TextStyle(), "muted")

    def _write_count(
        self, painter: QPainter, cell: QRectF, count: int, face: TextStyle, ink: str
    ) -> None:
        right = cell.x() + self.count_width - em(PAD)
        face.write(painter, f"{count:,}", ink, right, cell.center().y(), "right")


def _room_for(texts: Sequence[str]) -> float:
    return min(max(map(BOLD.width, set(texts))) + 1, em(LONGEST_NAME)) + 2 * em(PAD)

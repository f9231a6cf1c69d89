"""A row that goes on in a further line where it has no room."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

from bayes_gui.style.theme import em

ACROSS, DOWN = 1.0, 0.25  # the gaps, in ems


class WrappingRow(QLayout):
    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        widths = [item.sizeHint().width() for item in self._items if not item.isEmpty()]
        width = sum(widths) + em(ACROSS) * len(widths[1:])
        return QSize(width, self.heightForWidth(width))

    def minimumSize(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def setGeometry(self, room: QRect) -> None:
        super().setGeometry(room)
        for item, place in self._places(room.width()):
            item.setGeometry(place.translated(room.topLeft()))

    def _places(self, room: int) -> list[tuple[QLayoutItem, QRect]]:
        places, left, top, bottom = [], 0, 0, 0
        for item in (each for each in self._items if not each.isEmpty()):
            width, height = min(item.sizeHint().width(), room), item.sizeHint().height()
            if item.hasHeightForWidth():
                height = item.heightForWidth(width)
            if left + width > room:
                left, top = 0, bottom + em(DOWN)
            places.append((item, QRect(left, top, width, height)))
            left, bottom = left + width + em(ACROSS), max(bottom, top + height)
        return places

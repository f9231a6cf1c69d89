"""Controls that choose one of several values, or a number along a track."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from bayes_gui.style.lettering import elided
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import button, described, set_opaque
from bayes_gui.widgets.definitions import Definitions
from bayes_gui.widgets.layout import row


class Segmented(QWidget):
    """A row of buttons of which one is chosen. In a QButtonGroup, Tab would reach only one."""

    chosen = Signal(object)

    def __init__(
        self, name: str, captions: Mapping[Any, str], tips: Mapping[Any, str] | str
    ) -> None:
        super().__init__(accessibleName=name)
        self.buttons: dict[Any, QPushButton] = {}
        for value, caption in captions.items():
            tip = tips if isinstance(tips, str) else tips[value]
            self.buttons[value] = button(caption, tip, partial(self._choose, value))
            self.buttons[value].setCheckable(True)
        self.setLayout(row(*self.buttons.values(), spacing=0.2))

    def show_value(self, value: object) -> None:
        for each, control in self.buttons.items():
            control.setChecked(each == value)

    def _choose(self, value: object) -> None:
        self.show_value(value)
        self.chosen.emit(value)


class Choice(QComboBox):
    """A drop-down list of values. `chosen` comes only from the user."""

    chosen = Signal(object)

    def __init__(self, name: str, tip: str, captions: Mapping[Any, str] | None = None) -> None:
        super().__init__(maxVisibleItems=16)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        described(self, name, tip)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.values: list[Any] = []
        self._has_opened = False
        self.offer(captions or {})
        self.activated.connect(lambda index: self.chosen.emit(self.values[index]))

    def offer(self, captions: Mapping[Any, str]) -> None:
        shown = [self.itemText(index) for index in range(self.count())]
        if (self.values, shown) != (list(captions), list(captions.values())):
            self.values = list(captions)
            self.clear()
            self.addItems(list(captions.values()))

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        if not self._has_opened:  # only now, since this builds the whole list
            self._has_opened = True
            self.setItemDelegate(QStyledItemDelegate(self))
            Definitions(self.view().viewport())
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + em(1.5), em(30)))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long caption off with no sign of it."""
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        caption = self.placeholderText() if self.currentIndex() < 0 else option.currentText
        option.currentText = elided(self.fontMetrics(), caption, room)
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class Picker(QWidget):
    """Buttons where there is room for them, and a drop-down list where there is not."""

    chosen = Signal(object)

    def __init__(self, name: str, captions: Mapping[Any, str], tips: Mapping[Any, str]) -> None:
        super().__init__(accessibleName=name)
        self._wide, self._narrow = Segmented(name, captions, tips), Choice(name, name, captions)
        self.buttons = self._wide.buttons
        for control in self._wide, self._narrow:
            control.setParent(self)
            control.chosen.connect(self.chosen)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return self._wide.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(8), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        has_room = self.width() >= self.sizeHint().width()
        self._wide.resize(self.size())
        self._narrow.resize(min(self.width(), em(10)), self.height())
        self._wide.setVisible(has_room)
        self._narrow.setVisible(not has_room)

    def show_value(self, value: object) -> None:
        self._wide.show_value(value)
        self._narrow.show_value(value)


class Slider(QSlider):
    """Jumps to a click and follows the mouse from there, in its own colour."""

    def __init__(self, name: str, tip: str, low: int, high: int, tint: str = "ink") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tint = tint
        set_opaque(self)

    def sizeHint(self) -> QSize:
        return QSize(em(6), em(1.6))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along = (event.position().x() - em(0.8)) / max(1, self.width() - em(1.6))
            self.setSliderPosition(
                round(self.minimum() + along * (self.maximum() - self.minimum()))
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        along = (self.sliderPosition() - self.minimum()) / (self.maximum() - self.minimum())
        left, right, middle, thick = em(0.8), self.width() - em(0.8), self.height() // 2, em(0.18)
        knob = round(left + (right - left) * along)
        tint = self.tint if self.isEnabled() else "faint"
        ratio, edge = self.devicePixelRatioF(), 3 if self.hasFocus() else 2
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("card"))
            for start, stop, cap, ink in (knob, right, right, "line"), (left, knob, left, tint):
                painter.fillRect(start, middle - thick, stop - start, 2 * thick, colour(ink))
                sprite("circle", ink, "", thick, ratio, 0).put(painter, cap, middle)
            sprite("circle", "card", tint, em(0.58), ratio, edge).put(painter, knob, middle)

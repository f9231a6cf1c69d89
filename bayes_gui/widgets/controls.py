"""Small controls and layout helpers, with the app's manners built in."""

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.theme import colour, em, font

Control = TypeVar("Control", bound=QWidget)
Part = QWidget | QLayout | None  # None is a stretch


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML. This keeps it text, and lets it wrap."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    """Menus and buttons read & as the mark of a shortcut."""
    return text.replace("&", "&&")


def described(control: Control, name: str, tip: str = "") -> Control:
    control.setAccessibleName(name)
    control.setToolTip(tooltip(tip or name))
    return control


def styled(control: Control, style: str) -> Control:
    """Under a name that the style sheet knows."""
    control.setObjectName(style)
    return control


def label(text: str = "", *, muted: bool = False, wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    return styled(result, "muted") if muted else result


def button(text: str, tip: str, act: Callable[[], object], *, flat: bool = False) -> QPushButton:
    result = described(QPushButton(text, flat=flat), text, tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: act())
    return result


def menu_button(text: str, tip: str, menu: QMenu) -> QPushButton:
    result = described(styled(QPushButton(text), "menu"), text, tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setMenu(menu)
    indent = QPixmap(1, 1)  # Qt ignores the padding of a button that has a menu
    indent.fill(Qt.GlobalColor.transparent)
    result.setIcon(indent)
    result.setIconSize(QSize(em(0.3), 1))
    return result


def live_menu(title: str, parent: QWidget, fill: Callable[[QMenu], object]) -> QMenu:
    """A menu that is filled afresh each time it opens."""

    def refill() -> None:
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        fill(menu)

    menu = QMenu(title, parent)
    menu.aboutToShow.connect(refill)
    return menu


def check_box(text: str, tip: str, act: Callable[[bool], object]) -> QCheckBox:
    result = described(QCheckBox(text), text, tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: act(result.isChecked()))
    return result


def enable(control: QWidget, tip: str, *, unless: str = "") -> None:
    """A control that cannot act says why."""
    control.setEnabled(not unless)
    control.setToolTip(tooltip(unless or tip))


def is_put_away(widget: QWidget) -> bool:
    """Hidden on purpose, rather than merely not shown yet."""
    return widget.isHidden() and widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)


def row(*parts: Part, spacing: float = 0.4) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: float = 0.4) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def boxed(layout: QLayout) -> QWidget:
    """A layout as one widget, which can be hidden."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: float) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(em(spacing))
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def replace_contents(layout: QLayout, widget: QWidget) -> None:
    """Make a widget the only thing in a layout."""
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    layout.addWidget(widget)


class Card(QFrame):
    """A white panel, with a title and perhaps something beside it."""

    def __init__(self, title: str = "", *beside: Part) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = column(spacing=0.3)
        self.body.setContentsMargins(em(0.85), em(0.45), em(0.85), em(0.6))
        self.setLayout(self.body)
        if title:
            self.add_title(title, *beside)

    def add_title(self, title: str, *beside: Part) -> None:
        self.setAccessibleName(title)
        heading = label(title)
        heading.setFont(font(1.08, bold=True))
        heading.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.body.addLayout(row(heading, *(beside or [None])))

    def add(self, *parts: Part, spacing: float = 0.33) -> None:
        self.body.addLayout(column(*parts, spacing=spacing))


class Segmented(QWidget):
    """A row of buttons of which one is chosen."""

    chosen = Signal(object)

    def __init__(
        self, name: str, captions: Mapping[Any, str], tips: Mapping[Any, str] | str
    ) -> None:
        super().__init__(accessibleName=name)
        group = QButtonGroup(self)
        self.buttons: dict[Any, QPushButton] = {}
        for value, caption in captions.items():
            tip = tips if isinstance(tips, str) else tips[value]
            self.buttons[value] = button(caption, tip, partial(self.chosen.emit, value))
            self.buttons[value].setCheckable(True)
            group.addButton(self.buttons[value])
        self.setLayout(row(*self.buttons.values(), spacing=0.2))

    def show_value(self, value: object) -> None:
        self.buttons[value].setChecked(True)


class Choice(QComboBox):
    """A drop-down list of values. `chosen` comes only from the user."""

    chosen = Signal(object)

    def __init__(self, name: str, tip: str, captions: Mapping[Any, str] | None = None) -> None:
        super().__init__(maxVisibleItems=16)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        described(self, name, tip)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.values: list[Any] = []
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
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + em(1.5), em(30)))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long caption off with no sign of it."""
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )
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
        start, end = (QPointF(x, self.height() / 2) for x in (em(0.8), self.width() - em(0.8)))
        knob, tint = (
            start + (end - start) * along,
            colour(self.tint if self.isEnabled() else "faint"),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for to, shade in (end, colour("line")), (knob, tint):
                painter.setPen(QPen(shade, em(0.36), c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(start, to)
            painter.setPen(QPen(tint, 3 if self.hasFocus() else 2))
            painter.setBrush(colour("card"))
            painter.drawEllipse(knob, em(0.58), em(0.58))

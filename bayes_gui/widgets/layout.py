"""Rows, columns and cards."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from bayes_gui.style import theme
from bayes_gui.style.theme import em, font
from bayes_gui.widgets.controls import label

Part = QWidget | QLayout | None  # None is a stretch

PRESENTED_SIDE = 18.3  # ems: beside so wide a column, a 4:3 screen has 45% left for the plot


def side_width(usual: float) -> int:
    """The width in pixels of a column of cards, given its usual width in ems."""
    return em(min(usual, PRESENTED_SIDE) if theme.look.is_presenting else usual)


def is_explicitly_hidden(widget: QWidget) -> bool:
    """Whether it was hidden on purpose, rather than merely not shown yet."""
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
        for field in old.findChildren(QLineEdit):
            field.setModified(False)  # half-typed text was meant for a scene that has gone
        old.hide()
        old.deleteLater()
    layout.addWidget(widget)


class Card(QFrame):
    """A white panel, with a title and perhaps something beside it."""

    def __init__(self, title: str = "", *beside: Part) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = column(spacing=0.3)
        side, top, foot = (0.3, 0.25, 0.3) if theme.look.is_presenting else (0.85, 0.45, 0.6)
        self.body.setContentsMargins(em(side), em(top), em(side), em(foot))
        self.setLayout(self.body)
        if title:
            self.add_title(title, *beside)

    def add_title(self, title: str, *beside: Part) -> None:
        self.setAccessibleName(title)
        heading = label(title, face=font(1.08, bold=True))
        heading.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.title_row = row(heading, *(beside or [None]))
        self.title_bar = boxed(self.title_row)
        self.title_bar.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.body.addWidget(self.title_bar)

    def drop_frame(self) -> None:
        """Leave all the room to the contents."""
        self.setProperty("bare", True)
        self.style().polish(self)
        self.setFrameShape(self.Shape.NoFrame)
        self.body.setContentsMargins(0, 0, 0, 0)

    def add(self, *parts: Part, spacing: float = 0.33) -> None:
        self.body.addLayout(column(*parts, spacing=spacing))

"""On hover, the glossary's definition of each term that the words under the pointer name.

No control has to ask for this. A widget that paints its words offers them by `words_at(point)`.
"""

import html

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QHelpEvent, QHoverEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QToolTip,
    QWidget,
)

from bayes_gui.widgets.axis_picking import axis_at
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.plot import Plot
from engine.core.glossary import terms_in

MOST_TERMS = 3


class Definitions(QObject):
    """It filters the window and the widget under the pointer, so that others cost nothing."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        window.setAttribute(Qt.WidgetAttribute.WA_Hover)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, QWidget):
            return False
        kind, is_window = event.type(), watched is self.parent()
        if is_window and isinstance(event, QHoverEvent) and not event.buttons():
            if hovered := watched.childAt(event.position().toPoint()):
                hovered.installEventFilter(self)
        elif kind == QEvent.Type.Leave and not is_window:
            watched.removeEventFilter(self)
        elif kind == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            return _show(watched, event)
        return False


def _show(widget: QWidget, event: QHelpEvent) -> bool:
    """Show the widget's own tip with the definitions. Returns False if it names no term."""
    words, tip = _words_and_tip(widget, event.pos())
    terms = terms_in(words)[:MOST_TERMS]
    if terms:
        lines = [f"<b>{html.escape(t.name)}</b>: {html.escape(t.definition)}" for t in terms]
        is_repeat = isinstance(widget, QAbstractButton | QLabel) and tip == tooltip(words)
        if tip and not is_repeat:
            lines.append(tip.removeprefix("<qt>").removesuffix("</qt>"))
        text = "".join(f"<p>{line}</p>" for line in lines)
        near = QRect(event.pos(), event.pos()).adjusted(-20, -10, 20, 10)
        QToolTip.showText(event.globalPos(), f"<qt>{text}</qt>", widget, near)
    return bool(terms)


def _words_and_tip(widget: QWidget, point: QPoint) -> tuple[str, str]:
    view = widget.parentWidget()
    is_viewport = isinstance(view, QAbstractScrollArea) and view.viewport() is widget
    owner = view if view and is_viewport else widget
    if isinstance(owner, Plot) and (axis := axis_at(owner, point)):
        return axis.label.toPlainText(), ""
    if words_at := getattr(owner, "words_at", None):
        return words_at(point), ""
    if is_viewport and isinstance(owner, QAbstractItemView) and not isinstance(owner, QHeaderView):
        index = owner.indexAt(point)
        return str(index.data() or ""), index.data(Qt.ItemDataRole.ToolTipRole) or ""
    words = ""
    if isinstance(widget, QLabel | QAbstractButton):
        words = widget.text()
    elif isinstance(widget, QComboBox):
        words = widget.currentText()
    elif isinstance(widget, QLineEdit | QAbstractSlider):
        words = widget.accessibleName()
    return words, widget.toolTip()

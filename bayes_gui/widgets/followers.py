"""Widgets that keep to another's place: a ring that points it out, and a cover that hides it."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from bayes_gui.style.drawing import pen, smooth_painter
from bayes_gui.style.theme import colour, em, font

_MOVES = frozenset({QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide})


class Ring(QWidget):
    """A ring round a control that lies anywhere within `parent`."""

    def __init__(self, target: QWidget, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.target, self._parent = target, parent
        ancestor: QWidget | None = target
        while ancestor and ancestor is not parent:
            ancestor.installEventFilter(self)
            ancestor = ancestor.parentWidget()
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES:
            self._follow()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setPen(pen("accent", em(0.2)))
            inset = em(0.2) / 2 + 0.5
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), 7, 7
            )

    def _follow(self) -> None:
        gap, width = em(0.35), em(0.2) + 3
        box = QRect(
            self._parent.mapFromGlobal(self.target.mapToGlobal(QPoint())), self.target.size()
        )
        self.setGeometry(box.adjusted(-gap, -gap, gap, gap))
        # Only the edge is ours, so that what lies within repaints without this.
        self.setMask(
            QRegion(self.rect()) - QRegion(self.rect().adjusted(width, width, -width, -width))
        )
        self.setVisible(self.target.isVisibleTo(self._parent))
        self.raise_()


class Cover(QWidget):
    def __init__(self, target: QWidget) -> None:
        super().__init__(target, accessibleName="Hidden until revealed")
        self._target = target
        target.installEventFilter(self)
        self.resize(target.size())
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._target.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setPen(pen("line", 1))
            painter.setBrush(colour("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(colour("faint"))
            painter.setFont(font(3, bold=True))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "?")
            painter.setFont(font(0.85))
            foot = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(
                self.rect().adjusted(0, 0, 0, -em(0.5)), foot, "The full stop key reveals"
            )

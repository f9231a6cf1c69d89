"""The one number field of the app. Qt's spin box misreads a comma or a point by locale."""

import math

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import described, styled
from engine.core.wording import number

MOST_LETTERS = 6


def _fitting(value: float) -> str:
    texts = [number(value, digits) for digits in (4, 3, 2)]
    return next((text for text in texts if len(text) <= MOST_LETTERS), texts[-1])


class Scrub:
    """Turns a sideways drag into round numbers."""

    def __init__(self, value: float, x: float, step: float) -> None:
        self.value, self._x = value, x
        self._step = max(step, 10 ** math.floor(math.log10(abs(value) or step) - 1))
        self.is_active = False

    def value_at(self, x: float) -> float | None:
        """The value with the mouse at x, or None while it has moved no more than a click does."""
        self.is_active |= abs(x - self._x) >= QApplication.startDragDistance() / 2
        steps = round(self.value / self._step + (x - self._x) / 4)
        return float(f"{steps * self._step:.12g}") if self.is_active else None


class NumberField(QLineEdit):
    """Typed, or scrubbed by dragging. It hands on text, so a rounded display is never read back."""

    entered = Signal(str)
    scrub_began = Signal()
    scrub_ended = Signal()

    def __init__(
        self,
        name: str,
        tip: str = "",
        *,
        step: float = 0.1,
        low: float = -math.inf,
        high: float = math.inf,
    ) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        described(self, name, f"{tip or name} Type a number, or drag sideways.")
        self.setFixedWidth(em(4.4))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.step, self._low, self._high = step, low, high
        self._value, self._text = 0.0, ""
        self._scrub: Scrub | None = None
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float | None, text: str | None = None) -> None:
        self._value = value or 0.0
        self._text = text if text is not None else "" if value is None else _fitting(value)
        if not self.isModified() and self._text != self.text():
            self.setText(self._text)
            if self.hasFocus():
                self.selectAll()
            elif len(self._text) > MOST_LETTERS:
                self.setCursorPosition(0)

    @property
    def is_scrubbed(self) -> bool:
        return self._scrub is not None

    def mark(self, is_waiting: bool) -> None:
        """Style the field as holding a number that is not yet applied, or as usual."""
        if self.objectName() != (name := "waiting" if is_waiting else ""):
            self.style().polish(styled(self, name))
            self.update()

    def _finish(self) -> None:
        if self.isModified():
            typed = self.text()
            self.setText(self._text)  # stays if the entry is refused
            self.entered.emit(typed)

    def event(self, event: QEvent) -> bool:
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride and not self._scrub:
            event.accept()  # or the window's shortcut would take it, and the text would stay
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._text)
            self.clearFocus()
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.selectAll()  # it keeps the focus, so a correction is no run of shortcuts

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_editing = self.hasFocus() and (self.isModified() or self.selectedText() != self.text())
        if is_editing or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self._scrub = Scrub(self._value, event.position().x(), self.step)
            self.scrub_began.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._scrub:
            super().mouseMoveEvent(event)
        elif (value := self._scrub.value_at(event.position().x())) is not None:
            self.entered.emit(repr(min(max(value, self._low), self._high)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        scrub, self._scrub = self._scrub, None
        if not scrub:
            super().mouseReleaseEvent(event)
            return
        self.scrub_ended.emit()
        if scrub.is_active:
            self.clearFocus()
        elif self.hasFocus():
            self.setCursorPosition(self.cursorPositionAt(event.position().toPoint()))
        else:
            self.setFocus()
            self.selectAll()

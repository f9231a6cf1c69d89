"""Works the real window as a user does: events enter at the window and Qt routes them."""

import time
from types import SimpleNamespace

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window):
        self.window = window
        window.show()
        window.activateWindow()
        assert QTest.qWaitForWindowExposed(window)
        self.settle()

    @property
    def space(self):
        return self.window.workspace

    @property
    def document(self):
        return self.window.document

    @property
    def plane(self):
        return self.space.plane.viewport()

    @property
    def scene(self):
        return self.document.scene

    @property
    def is_busy(self):
        """With a file, a projection or tuning."""
        window = self.window
        if window.kind == "network" and self.space.filling.task.is_busy:
            return True
        return window.files.reading.is_busy or (
            window.kind == "plane"
            and (self.space.tables.is_busy or self.space.decision.tuning.is_busy)
        )

    def until(self, condition, seconds=60):
        deadline, heartbeat = time.monotonic() + seconds, QTimer(interval=20)
        heartbeat.start()
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        """Wait for the last frame, without the pause that tells the window that edits are over."""

        def is_settled():
            pipeline = self.space.pipeline
            if pipeline._settling.isActive():
                QApplication.processEvents()  # a new layout may ask for another live frame
            if pipeline._settling.isActive() and not pipeline._soon.isActive():
                pipeline._settling.stop()
                pipeline._settling.timeout.emit()
            return not self.is_busy and pipeline.is_settled

        self.until(is_settled)

    def open(self, path):
        self.window.files.open(path)
        self.until(lambda: not self.is_busy)

    def present(self, *size):
        """Enter presenter mode, on a screen of this size."""
        self.window.screen = lambda: SimpleNamespace(size=lambda: QSize(*size))
        self.window.appearance.is_presenting = True
        self.window.restyle()
        self.window.resize(*size)
        self.settle()

    def close(self):
        if window := vars(self).pop("window", None):
            window.stop()
            window.hide()
            window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def pixel(self, place):
        """Where a place on the plane is, within `self.plane`."""
        view = self.space.plane
        return view.area.topLeft() + QPoint(
            *view.plane.to_pixels(place).round().astype(int).tolist()
        )

    def press(self, widget, at, button=LEFT, keys=NO_KEYS):
        QTest.mousePress(self.window.windowHandle(), button, keys, widget.mapTo(self.window, at))

    def move(self, widget, to):
        QTest.mouseMove(self.window.windowHandle(), widget.mapTo(self.window, to))

    def release(self, widget, at, button=LEFT, keys=NO_KEYS):
        QTest.mouseRelease(self.window.windowHandle(), button, keys, widget.mapTo(self.window, at))

    def drag(self, widget, *path, button=LEFT, keys=NO_KEYS):
        self.press(widget, path[0], button, keys)
        for point in path[1:]:
            self.move(widget, point)
        self.release(widget, path[-1], button, keys)

    def click(self, widget, at=None, **how):
        QApplication.processEvents()  # so that it has its place in the layout
        assert widget.isVisible()
        self.drag(widget, widget.rect().center() if at is None else at, **how)

    def trace(self, *places, **how):
        """Drag through places on the plane."""
        self.drag(self.plane, *map(self.pixel, places), **how)

    def wheel(self, place, angle, pixels=(0, 0), device=None):
        at = QPointF(self.pixel(place))
        how = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        source = Qt.MouseEventSource.MouseEventNotSynthesized
        device = device or QPointingDevice.primaryPointingDevice()
        event = QWheelEvent(at, at, QPoint(*pixels), QPoint(0, angle), *how, False, source, device)
        QApplication.sendEvent(self.plane, event)

    def keys(self, shortcut):
        QTest.keySequence(self.window.windowHandle(), shortcut)

    def type(self, text):
        """Replace the text of the field that has the focus, and press Enter."""
        field = QApplication.focusWidget()
        field.selectAll()
        if text.isascii():
            QTest.keyClicks(field, text)
        else:
            field.insert(text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        QApplication.processEvents()

    def enter(self, field, text):
        self.click(field)
        self.type(text)

    def choose(self, choice, caption):
        """Pick from a drop-down list."""
        self.click(choice)
        view = choice.view()
        index = view.model().index(choice.findText(caption), 0)
        assert index.isValid()
        view.setCurrentIndex(index)
        QTest.keyClick(view, Qt.Key.Key_Return)

    def command(self, *path):
        """Trigger a menu entry, given the starts of its captions from the menu bar down."""
        actions = [
            menu.menuAction() for menu in self.window.document_set.menus[self.window.kind].all
        ]
        for caption in path:
            action = next(a for a in actions if a.text().replace("&", "").startswith(caption))
            if menu := action.menu():
                menu.aboutToShow.emit()
                actions = menu.actions()
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def colour_at(self, place):
        """Of the plane as it is painted."""
        return self.plane.grab().toImage().pixelColor(self.pixel(place)).getRgb()[:3]

    def open_tab(self, title):
        """Click a tab of the stage, or the tab that holds this view and then its switch."""
        stage = self.space.stage
        name = next((n for n, page in stage.pages.items() if page.tab.title == title), None)
        place = stage.pages[name].tab.place if name else title
        self.click(stage.tabs[place])
        if name and name != stage.first:
            self.click(stage.switches[place].buttons[name])
        self.settle()

    def open_drawer(self, title):
        """Split the stage, with this view under the first, or open it in its card."""
        stage, data = self.space.stage, self.space.data
        if title == "Truth":
            self.click(data.pages.buttons["distributions"])
        elif title == "Transform":
            self.click(data.more)
        elif title == "Parameters":
            self.click(self.space.model.parameters)
        else:
            if not stage.second:
                self.click(stage.split)
            self.choose(stage.choice, title)
        self.settle()

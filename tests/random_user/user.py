"""The random user: what it does, and how often."""

from collections import deque
from random import Random

from driver import LEFT, NO_KEYS
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QMenu,
    QMessageBox,
)
from shiboken6 import isValid

from bayes_gui.widgets.number_field import NumberField
from engine.scene.ready_scenes import READY
from random_user import entries
from random_user.controls import FIELDS, Curiosity, controls_in, is_canvas, name_of
from random_user.folder import Folder
from random_user.hands import Mouse, drop, press_keys, scroll_to, write

Button, Held = Qt.MouseButton, Qt.KeyboardModifier
BUTTONS = *[LEFT] * 14, Button.RightButton, Button.MiddleButton
HELD = *[NO_KEYS] * 12, Held.ShiftModifier, Held.ControlModifier, Held.AltModifier
SIZES = (1280, 720), (1024, 768), (1400, 900), (700, 400), (1920, 1080)
# These take a second or so, and what they leave needs time to be explored.
SELDOM = "theme", "er text", "Usual text", "Present", "Browse", "Lessons", "licences", "Quit"
SELDOM += "Export", "Copy to the clipboard", "Figure as"
TURNS = "F6", "F6", "F7", "F8", "Ctrl+E", "Ctrl+T", "Ctrl+S", "Ctrl+N", "PgDown", "PgUp"


class User:
    def __init__(self, driver, folder, seed, ledger):
        self.driver, self.window, self._seed = driver, driver.window, seed
        self.random, self.curiosity = Random(seed), Curiosity()
        self.folder = Folder(folder, self)
        self.diary, self.count = deque(maxlen=40), 0
        self.diary_file = folder.with_name("diary.txt")
        self.answer = None  # to the next question, where it is not left to chance
        self.ledger = ledger
        self._answering = QTimer(interval=5)  # a question has an event loop of its own
        self._answering.timeout.connect(self._answer_question)
        self._answering.start()

    def note(self, text):
        self.diary.append(line := f"{self.count}: {text}")
        with self.diary_file.open("a", encoding="utf-8") as file:  # which outlives a crash
            print(line, file=file)

    def act(self):
        """Each action has its own seed, so that one difference does not upset all that follow."""
        self.count += 1
        self.random = Random(f"{self._seed} {self.count}")
        habits = {
            self.use_control: 60,
            self.use_menu: 14,
            self.use_shortcut: 8,
            self.press_key: 12,
            self.wait: 0.5,
            self.resize: 0.2,
            self.drop_file: 0.3,
            self.open_lesson: 0.2,
            self.copy_cells: 0.5,
            self.change_work: 2,
        }
        self.random.choices(list(habits), list(habits.values()))[0]()
        self._use_popups()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.start_again()

    def start_again(self):
        """Whether it had quit."""
        if self.window.isVisible():
            return False
        self.note("start again")
        self.window.show()
        self.window.restyle()
        self.ledger.check_settled()
        return True

    def use_control(self):
        random, dialogs = self.random, self.dialogs()
        top = random.choice(dialogs) if dialogs and random.random() < 0.6 else self.window
        if top is not self.window and random.random() < 0.2:
            self.note(f"close “{top.windowTitle()}”")
            top.close()
            return
        self.activate(top)
        if not isValid(top) or not (controls := controls_in(top)):
            return
        control = self.curiosity.pick(random, controls, name_of, _appeal)
        self.note(f"use {name_of(control)}")
        scroll_to(control)
        surface = control.viewport() if isinstance(control, QAbstractScrollArea) else control
        if isinstance(control, QAbstractButton | QComboBox) and random.random() < 0.95:
            Mouse(control).click(QPoint(min(10, control.width() // 2), control.height() // 2))
        elif isinstance(control, FIELDS) and random.random() < 0.7:
            Mouse(surface).click(surface.rect().center())
        else:
            self._handle(surface)
        self._fill_in()

    def use_menu(self):
        self.activate(self.window)
        bar, menus = self.window.menuBar(), self.window.document_set.menus[self.window.kind].all
        menu = self.curiosity.pick(self.random, menus, QMenu.title, lambda m: len(m.actions()))
        if bar.isVisible():
            Mouse(bar).click(bar.actionGeometry(menu.menuAction()).center())
        else:
            menu.popup(self.window.geometry().center())

    def use_shortcut(self):
        menus = self.window.document_set.menus[self.window.kind].all
        actions = [action for menu in menus for action in _entries(menu) if action.shortcuts()]
        action = self.curiosity.pick(
            self.random, actions, lambda each: each.shortcut().toString(), _appeal_of_entry
        )
        self.press(action.shortcut().toString())

    def press_key(self):
        self.press(self.random.choice(entries.KEYS))

    def press(self, keys):
        self.note(f"press {keys}")
        press_keys(QApplication.activeWindow() or self.window, keys)

    def wait(self):
        self.note("wait")
        self.driver.settle()

    def resize(self):
        self.note(f"resize to {(size := self.random.choice(SIZES))}")
        self.window.resize(*size)

    def drop_file(self):
        paths = self.folder.some_files()
        self.note(f"drop {', '.join(path.name for path in paths)}")
        drop(self.window, *paths)

    def open_lesson(self):
        """At any of its steps. The browser takes too long to reach them all that way."""
        path = self.curiosity.pick(self.random, self.folder.lessons, lambda each: each.name)
        self.note(f"drop {path.name}")
        drop(self.window, path)
        self.driver.until(lambda: not self.driver.is_busy)
        for _ in range(self.random.randrange(8)):
            self.press("PgDown")

    def change_work(self):
        """The turns at which work could be lost, more often than the menus would bring them."""
        self.activate(self.window)
        if self.window.kind == "plane" and self.random.random() < 0.3:
            self.note(f"choose the ready scene {(title := self.random.choice(list(READY)))}")
            self.window.plane.data.ready_menu.choose(title)
        else:
            self.press(self.random.choice(TURNS))

    def copy_cells(self):
        QApplication.clipboard().setText(text := entries.cells(self.random))
        self.note(f"copy {text[:60]!r}")
        self.press("Ctrl+V")

    def dialogs(self):
        tops = QApplication.topLevelWidgets()
        shown = [each for each in tops if isinstance(each, QDialog) and each.isVisible()]
        return sorted(shown, key=QDialog.windowTitle)

    def activate(self, top):
        if QApplication.activeWindow() is not top:
            top.activateWindow()
            QApplication.processEvents()

    def _handle(self, surface):
        random, width, height = self.random, surface.width(), surface.height()
        button, held = random.choice(BUTTONS), random.choice(HELD)
        at = QPoint(*(int(size * random.triangular()) for size in (width, height)))
        [how] = random.choices(["drag", "click", "double click", "wheel", "menu"], [8, 5, 3, 2, 1])
        self.note(f"{how} at {at.toTuple()} with {button.name} and {held.name}")
        mouse = Mouse(surface, button, held)
        mouse.move(at)
        if how == "drag":
            self._drag(mouse, at, random.choice([8, 60, 60, max(width, height)]))
        elif how == "click":
            mouse.click(at)
        elif how == "double click":
            mouse.double_click(at)
        elif how == "wheel":
            mouse.turn_wheel(at, random.choice([-1, 1, -3, 3, -40, 40]))
        else:
            mouse.ask_for_menu(at)

    def _drag(self, mouse, at, reach):
        random = self.random
        mouse.press(at)
        try:
            for _ in range(random.randint(1, 3)):
                at = at + QPoint(random.randint(-reach, reach), random.randint(-reach, reach))
                mouse.move(at)
                if random.random() < 0.12:
                    random.choice([self.press_key, self.use_shortcut])()
        finally:
            mouse.release(at)

    def _fill_in(self):
        field = QApplication.focusWidget()
        if isinstance(field, FIELDS) and not QApplication.activePopupWidget():
            text = entries.entry(self.random, is_number=isinstance(field, NumberField))
            self.note(f"type {text!r} in {name_of(field)}")
            write(text)
            if keys := self.random.choice([*["Return"] * 7, "Tab", "Esc", None]):
                self.press(keys)

    def _use_popups(self):
        for _ in range(5):
            if not (popup := QApplication.activePopupWidget()):
                return
            if isinstance(popup, QMenu):
                self._choose_entry(popup)
            elif view := popup.findChild(QAbstractItemView):
                self._choose_row(view, name_of(popup.parentWidget() or popup))
        while popup := QApplication.activePopupWidget():
            popup.close()

    def _choose_entry(self, menu):
        actions = [each for each in menu.actions() if each.isEnabled() and each.text()]
        if not actions or self.random.random() < 0.03:
            menu.close()
            return
        action = self.curiosity.pick(
            self.random, actions, lambda each: f"{menu.title()} > {each.text()}", _appeal_of_entry
        )
        self.note(f"choose {menu.title()} > {action.text()}")
        menu.setActiveAction(action)  # which opens a submenu without the usual delay
        if QApplication.activePopupWidget() is menu:
            Mouse(menu).click(menu.actionGeometry(action).center())

    def _choose_row(self, view, name):
        rows = [view.model().index(row, 0) for row in range(view.model().rowCount())]
        if rows:
            row = self.curiosity.pick(self.random, rows, lambda each: f"{name} > {each.data()}")
            self.note(f"choose {row.data()}")
            view.setCurrentIndex(row)
        press_keys(view.window(), "Return")

    def _answer_question(self):
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            discard = box.button(QMessageBox.StandardButton.Discard)
            button = self.random.choice([*box.buttons(), *filter(None, [discard])])
            button = (self.answer and box.button(self.answer)) or button
            self.note(f"answer {button.text()} to {box.text()}")
            self.ledger.note_answer(box.text(), button.text())
            button.click()


def _entries(menu):
    for action in menu.actions():
        yield from _entries(submenu) if (submenu := action.menu()) else [action]


def _appeal(control):
    if is_canvas(type(control)):
        return 2 + control.width() * control.height() / 30_000
    return _seldom(name_of(control)) * (3 if isinstance(control, QAbstractItemView) else 1)


def _appeal_of_entry(action):
    return _seldom(action.text().replace("&", "")) * (3 if action.menu() else 1)


def _seldom(caption):
    return 0.02 if any(word in caption for word in SELDOM) else 1

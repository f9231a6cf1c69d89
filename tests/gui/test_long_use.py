"""What only shows after long use, or when one thing interrupts another."""

import gc
import weakref

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QStandardItem
from PySide6.QtWidgets import QFileDialog

from bayes_gui.widgets.readout import Cell, Readout


def test_rebuilding_the_widgets_frees_the_old_caches(drive):
    driver = drive()
    analysis = weakref.ref(driver.document.shown)
    driver.window.restyle()
    driver.settle()
    gc.collect()
    assert analysis() is None


def test_a_workspace_may_be_asked_for_while_the_old_widgets_are_put_away(drive):
    driver = drive()
    window = driver.window

    class Asker(QObject):
        def eventFilter(self, watched, event):
            return event.type() == QEvent.Type.Hide and window.workspace is None

    window.shell.installEventFilter(Asker(window))
    window.restyle()
    driver.settle()
    assert window.shell.isAncestorOf(window.workspace)


def test_a_readout_keeps_nothing_of_its_earlier_cells(qapp):
    def items():
        return sum(isinstance(each, QStandardItem) for each in gc.get_objects())

    table, before = Readout("Numbers", (0,)), items()
    for k in range(20):
        table.show_cells([[Cell(str(k), bold=k % 4 < 2)]])
    assert table.model().index(0, 0).data() == "19"
    assert items() <= before


def test_no_dialog_opens_in_the_middle_of_a_drag(drive, monkeypatch):
    driver, asked = drive(), []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: asked.append(1) or ("", ""))
    middle = driver.plane.rect().center()
    driver.press(driver.plane, middle)
    driver.keys("Ctrl+O")
    driver.release(driver.plane, middle)
    assert not asked
    driver.keys("Ctrl+O")
    assert asked

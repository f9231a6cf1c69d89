"""What only shows after long use, or when one thing interrupts another."""

import gc
import weakref

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QStandardItem
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit
from scenes import clouds, drawn

from bayes_gui.widgets.readout import Cell, Readout
from engine import open_file
from engine.lessons.library import shipped_lessons
from engine.scene.datasets import DATASETS
from engine.scene.edits import add_class


def test_rebuilding_the_widgets_frees_the_old_caches(drive):
    driver = drive()
    analysis = weakref.ref(driver.document.shown)
    driver.window.restyle()
    driver.settle()
    gc.collect()
    assert analysis() is None


def test_a_window_that_is_deleted_leaves_nothing_in_memory(drive):
    driver = drive()
    driver.open(shipped_lessons()[0])
    documents = [weakref.ref(each) for each in driver.window.documents]
    driver.close()
    gc.collect()
    assert len(documents) == 3 and not any(each() for each in documents)


def test_a_readout_may_be_given_other_cells_while_it_takes_its_columns(qapp):
    table, narrow = Readout("Numbers", (0,)), [[Cell("brief")]]
    table.show_cells([[Cell("a"), Cell("b")]])
    table.model().columnsInserted.connect(lambda: table.show_cells(narrow))
    table.show_cells([[Cell("a"), Cell("b"), Cell("c")]])
    assert (table.cells, table.model().columnCount()) == (narrow, 1)
    assert table.model().index(0, 0).data() == "brief"
    table.deleteLater()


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


def test_the_progress_bar_moves_nothing_as_it_comes(drive):
    stage = drive().space.stage
    stage.progress.setFixedHeight(30)
    stage.hint.hide()  # as when presenting
    QApplication.processEvents()
    without = stage.sizeHint()
    stage.progress.show()
    QApplication.processEvents()
    assert stage.sizeHint() == without


def test_no_dialog_opens_in_the_middle_of_a_drag(drive, monkeypatch):
    driver, asked = drive(), []
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: asked.append(1) or ([], ""))
    middle = driver.plane.rect().center()
    driver.press(driver.plane, middle)
    driver.keys("Ctrl+O")
    driver.release(driver.plane, middle)
    assert not asked
    driver.keys("Ctrl+O")
    assert asked


def test_a_projection_waits_while_a_question_is_open(drive):
    driver = drive(open_file(DATASETS["Iris"]).scene)
    driver.click(driver.space.data.pages.buttons["table"])
    (question := QDialog(driver.window)).open()
    task = driver.space.tables.controls.projecting
    driver.space.tables.controls.views.buttons["pca"].click()
    driver.until(lambda: task._running[0].done())
    QTest.qWait(100)
    assert driver.scene.layout == "features"
    question.close()
    driver.until(lambda: driver.scene.layout == "pca")


def pressed_loss(driver):
    """Where the mouse is held down, within the window."""
    view = driver.space.decision.loss
    cell = view.visualRect(view.model().index(1, 2)).center()
    driver.press(driver.window, at := view.viewport().mapTo(driver.window, cell))
    return at


def test_f2_during_a_press_opens_the_cell_once(drive, qtlog):
    driver = drive()
    at = pressed_loss(driver)
    driver.keys("F2")
    driver.release(driver.window, at)
    assert len(driver.space.decision.loss.findChildren(QLineEdit)) == 1
    assert not [each.message for each in qtlog.records if "edit" in each.message]
    driver.type("7")
    assert driver.scene.loss_rows[0][1] == 7
    assert [step.name for step in driver.document.history.past] == ["Change loss"]


@pytest.mark.parametrize("keys", ["F5", "Ctrl+0"])
def test_a_rebuild_in_the_middle_of_a_drag_abandons_it(drive, keys):
    driver = drive()
    loss, at = driver.scene.loss_rows, pressed_loss(driver)
    driver.move(driver.window, at + QPoint(30, 0))
    assert driver.scene.loss_rows != loss
    for step in range(2):
        driver.keys(keys)
        gc.collect()
        driver.move(driver.window, at + QPoint(40 + step, 0))
        driver.settle()
    driver.release(driver.window, at)
    assert (driver.scene.loss_rows, driver.document.gesture) == (loss, None)
    assert driver.space.decision.loss.isVisible()


def half_typed(driver, label):
    driver.click(field := driver.space.decision.priors.fields[label])
    QTest.keyClicks(field, "0.9")
    return field


def test_escape_abandons_what_is_being_typed(drive):
    driver = drive()
    field = half_typed(driver, 0)
    driver.keys("Esc")
    assert field.text() != "0.9"
    driver.window.files.finish_typing()
    assert not driver.document.is_modified


def test_half_typed_text_does_not_reach_the_next_scene(drive):
    driver = drive(drawn(*clouds(0, 3, 5)))
    half_typed(driver, 2)
    driver.document.reset(drawn(*clouds(0, 2, 5)))
    assert not driver.document.is_modified


def test_no_question_is_asked_when_a_drag_in_a_lesson_is_interrupted(drive):
    driver = drive()
    driver.document.edit("Add class", add_class)
    driver.open(shipped_lessons()[0])
    driver.document.begin("Drag")
    driver.window.files.new()  # a question would wait here for ever
    assert driver.document.is_modified

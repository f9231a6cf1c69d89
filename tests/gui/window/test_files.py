import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox
from scenes import clouds, drawn

from bayes_gui.state.history import OVERHEAD, History
from bayes_gui.window import files
from engine import load_scene, save_scene
from engine.scene import edits

Button = QMessageBox.StandardButton


def answering(*answers):
    """Deal with the next dialogs in turn: a button to click, or a path to give."""

    def answer():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answers[0]))
            dialog.accept()
        elif dialog:
            dialog.button(answers[0]).click()
        if rest := answers[bool(dialog) :]:
            answering(*rest)

    QTimer.singleShot(20, answer)


@pytest.fixture
def edited(drive):
    driver = drive(drawn(*clouds(0, 2, 10)))
    driver.keys("S")
    driver.trace((0, 0), (1, 0), (1, 1))
    return driver


def test_saving_right_after_a_stroke_keeps_the_stroke(edited, tmp_path):
    assert edited.window.isWindowModified()
    answering(tmp_path / "week 1.5")
    edited.keys("Ctrl+S")
    path = tmp_path / "week 1.5.bayes"
    assert len(load_scene(path).points) == len(edited.scene.points) > 20
    assert not edited.window.isWindowModified()
    assert edited.window.files.recent == [str(path)]


def test_unsaved_work_is_dropped_only_on_request(edited):
    work = edited.scene
    answering(Button.Cancel)
    edited.command("File", "New")
    assert edited.scene is work
    edited.window.bring("digits")
    answering(Button.Cancel)
    assert not edited.window.close()
    edited.window.bring("plane")
    assert (edited.scene, len(edited.document.history.past)) == (work, 1)
    answering(Button.Discard)
    edited.command("File", "New")
    assert not len(edited.scene.points)


def test_a_ready_scene_is_not_saved_over_the_open_file_and_undo_returns_to_it(edited, tmp_path):
    edited.window.files.save_to(path := tmp_path / "mine.bayes")
    edited.space.data.ready_menu.choose("XOR")
    assert (edited.document.path, edited.document.is_modified) == (None, False)
    edited.keys("Ctrl+Z")
    assert (edited.document.path, edited.document.is_modified) == (path, False)
    edited.keys("P")
    edited.trace((0, 0))
    edited.space.data.ready_menu.choose("XOR")
    assert [work.title for work in edited.window.unsaved] == ["mine.bayes"]


def test_a_failed_save_keeps_the_work_open(edited, tmp_path):
    edited.document.work.path = tmp_path / "gone" / "a.bayes"
    work = edited.scene
    answering(Button.Save)
    edited.command("File", "New")
    assert edited.scene is work
    assert "Not saved" in edited.space.notice.text()


def test_a_bad_file_leaves_the_scene_and_names_the_cause(edited, tmp_path):
    (tmp_path / "bad.bayes").write_text('{"format": 1, "classes": [{"nmae": "a"}]}')
    work = edited.scene
    edited.open(tmp_path / "bad.bayes")
    assert edited.scene is work
    assert "bad.bayes: classes[0]: unknown key `nmae`" in edited.space.notice.text()


@pytest.fixture
def slowly_read(edited, tmp_path, monkeypatch):
    """The saved scene is opened again, and its reading is held up until the event is set."""
    may_end = threading.Event()
    edited.window.files.save_to(path := tmp_path / "slow.bayes")
    held = load_scene(path)
    monkeypatch.setattr(files, "load", lambda _: may_end.wait() and held)
    edited.window.files.open(path)
    yield may_end
    may_end.set()


def test_the_window_works_while_a_file_is_read_and_can_cancel_it(edited, slowly_read):
    bar, count = edited.window.shell.reading_bar, len(edited.scene.points)
    edited.until(bar.isVisible)
    edited.trace((0, 0), (1, 0))
    edited.click(bar.cancel)
    slowly_read.set()
    edited.settle()
    assert len(edited.scene.points) > count
    assert not bar.isVisible()


@pytest.mark.parametrize("keys", ["Ctrl+S", "Ctrl+N"])
def test_a_late_reading_does_not_undo_what_came_after_it(edited, slowly_read, keys):
    if keys == "Ctrl+S":
        edited.trace((0, 0), (1, 0))
    edited.keys(keys)
    scene = edited.scene
    slowly_read.set()
    edited.settle()
    assert edited.scene is scene


def test_a_dropped_file_opens_and_becomes_recent(drive, tmp_path):
    driver, data = drive(), QMimeData()
    save_scene(drawn([[1, 2]], [[3, 4]], [[5, 6]]), tmp_path / "three.bayes")
    data.setUrls([QUrl.fromLocalFile(tmp_path / "three.bayes")])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in QDragEnterEvent(QPointF(600, 300), *how), QDropEvent(QPointF(600, 300), *how):
        QApplication.sendEvent(driver.window.windowHandle(), event)
    driver.until(lambda: driver.scene.names == ("A", "B", "C"))
    driver.keys("Ctrl+N")
    driver.command("File", "Open recent", str(tmp_path))
    assert len(driver.scene.points) == 3


def test_undo_forgets_the_oldest_steps_past_its_budget_and_counts_shared_arrays_once():
    scene = drawn(*clouds(0, 2, 50_000))
    size = sum(array.nbytes for array in scene.arrays)
    history = History(size + 10 * OVERHEAD)
    for cost in range(12):
        history.record(str(cost), edits.set_loss(scene, 0, 1, cost))
    assert [step.name for step in history.past] == [str(cost) for cost in range(2, 12)]


def test_an_export_starts_in_the_folder_of_the_last(drive, tmp_path, monkeypatch):
    driver, suggested = drive(), []

    def choose(_parent, _title, suggestion, _filters):
        suggested.append(suggestion)
        return str(tmp_path / "points.csv"), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    for _ in range(2):
        driver.command("File", "Export points")
    assert [each.startswith(str(tmp_path)) for each in suggested] == [False, True]


def test_work_in_another_workspace_is_offered_its_own_name(edited, monkeypatch):
    suggested = []
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *a: suggested.append(a[2]) or ("", "")
    )
    edited.document.work.title = "fish.csv"
    edited.window.bring("network")
    answering(Button.Save)
    assert not edited.window.close()
    assert [Path(each).name for each in suggested] == ["fish"]


def test_the_first_hint_hides_nothing_that_was_said_of_a_file(drive, tmp_path):
    driver = drive()
    driver.window.greet()
    assert "F1" in driver.space.notice.text()
    driver.open(tmp_path / "absent.csv")
    driver.window.greet()
    assert "absent.csv" in driver.space.notice.text()

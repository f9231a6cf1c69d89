import json
import os
import threading
from contextlib import ExitStack

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QPushButton
from running_app import keep_data_in
from scenes import clouds, drawn

from bayes_gui.window.safety import autosave, copies
from bayes_gui.window.safety.bar import Bar
from bayes_gui.window.safety.copies import Origin, claim_abandoned, new_copy
from bayes_gui.window.safety.guard import guarded
from bayes_gui.window.safety.offer import Offer, offer_again
from bayes_gui.workspaces import workspace_type
from engine.files.scene_file import encode_scene
from engine.lessons.lesson import Lesson, Step
from engine.scene.edits import add_points


@pytest.fixture
def data(tmp_path, monkeypatch):
    keep_data_in(tmp_path / "data", monkeypatch.setattr)
    monkeypatch.setattr(autosave, "PAUSE", 0.01)
    return tmp_path / "data"


@pytest.fixture
def start(drive, data):
    def start():
        driver = drive(drawn(*clouds(0)))
        stack.enter_context(guarded(driver.window))
        driver.settle()
        return driver

    with ExitStack() as stack:
        yield start
    assert not (data / "log.txt").exists()


def on_disk(data):
    found = []
    for file in data.glob("recovery/*/work.bayes"):
        try:
            found.append(file.read_bytes())
        except OSError:  # deleted or replaced at this moment
            found.append(None)
    return found


def add_point(driver, x=1.0):
    driver.document.edit("Add", add_points, np.array([[x, 0.0]]), 0)
    return encode_scene(driver.scene)


def left_behind(scene, title="old.bayes", age=0):
    copy = new_copy(Origin(scene.kind, title))
    copy.write(scene)
    os.utime(copy.file, (1e9 - age, 1e9 - age))
    copy.release()


def press(driver, caption):
    buttons = driver.window.findChild(Offer).findChildren(QPushButton)
    driver.click(next(each for each in buttons if each.text() == caption))


def test_a_copy_exists_exactly_while_there_is_unsaved_work(start, data, tmp_path):
    driver = start()
    for finish in driver.document.undo, lambda: driver.window.files.save_to(tmp_path / "a.bayes"):
        edited = add_point(driver)
        driver.until(lambda: on_disk(data) == [edited])  # noqa: B023
        finish()
        driver.until(lambda: not list(data.glob("recovery/*")))


def test_an_unfinished_drag_is_copied_even_after_a_change_of_theme(start, data):
    driver = start()
    for theme in "dark", "light":
        driver.window.appearance.choose_theme(theme)
        driver.settle()
        driver.document.begin("Drag")
        edited = add_point(driver, len(theme))
        driver.until(lambda: on_disk(data) == [edited])  # noqa: B023


def test_a_slow_disk_holds_up_no_edit_and_only_the_latest_is_written(start, data, monkeypatch):
    has_begun, may_finish, threads, save = (
        threading.Event(),
        threading.Event(),
        [],
        copies.save_scene,
    )

    def slow_save(scene, file):
        threads.append(threading.current_thread())
        has_begun.set()
        assert may_finish.wait(60)
        save(scene, file)

    monkeypatch.setattr(copies, "save_scene", slow_save)
    driver = start()
    add_point(driver)
    assert has_begun.wait(60)
    last = [add_point(driver, x) for x in range(20)][-1]
    may_finish.set()
    driver.until(lambda: on_disk(data) == [last])
    assert len(threads) == 2
    assert threading.main_thread() not in threads


@pytest.mark.parametrize("kind", ["plane", "digits", "network", "lesson"])
def test_recovered_work_of_each_kind_is_unsaved_and_keeps_its_copy(qapp, start, data, kind):
    is_lesson = kind == "lesson"
    scene = (
        Lesson("Mine", (Step(drawn(*clouds(1))),))
        if is_lesson
        else workspace_type(kind).first_scene()
    )
    left_behind(scene)
    driver = start()
    press(driver, "Recover")
    document = driver.window.work[kind]
    assert (document.title, document.is_modified) == ("old.bayes", True)
    assert json.loads(encode_scene(document.scene)) == json.loads(
        encode_scene(document.completed(scene))
    )
    assert not driver.window.findChild(Offer).isVisible()
    driver.settle()
    driver.until(lambda: len(on_disk(data)) == 1)  # a second may be written before it is adopted
    assert claim_abandoned() == []


def test_copies_are_offered_newest_first_and_later_loses_none(qapp, start, data):
    left_behind(drawn(*clouds(1)), "older", age=100)
    left_behind(drawn(*clouds(2)), "<b>newer")
    driver = start()
    offer = driver.window.findChild(Offer)
    assert "“<b>newer”" in offer.message.text()
    assert "1 more" in offer.message.text()
    press(driver, "Later")
    assert not offer.isVisible()
    offer_again(driver.window)
    press(driver, "Discard")
    assert "“older”" in offer.message.text()
    assert on_disk(data) == [encode_scene(drawn(*clouds(1)))]
    press(driver, "Discard")
    offer_again(driver.window)
    assert driver.space.notice.text() == "No unsaved work was left behind."


def test_recovery_asks_before_it_replaces_other_unsaved_work(qapp, start, monkeypatch):
    left_behind(drawn(*clouds(1)))
    driver = start()
    edited = add_point(driver)
    monkeypatch.setattr(driver.window.files, "ask", lambda *_: QMessageBox.StandardButton.Cancel)
    press(driver, "Recover")
    assert encode_scene(driver.scene) == edited
    assert driver.window.findChild(Offer).isVisible()


def test_an_old_lock_holds_while_its_window_runs_and_a_damaged_one_does_not(qapp, data):
    living, dead = new_copy(Origin(title="living")), new_copy(Origin(title="dead"))
    for copy in living, dead:
        copy.write(drawn(*clouds(0)))
    dead.release()
    dead.folder.with_suffix(".lock").write_bytes(b"\xff\0")
    for lock in data.glob("recovery/*.lock"):
        os.utime(lock, (1e9, 1e9))
    assert [copy.origin.title for _, copy in claim_abandoned()] == ["dead"]


def test_the_user_is_told_for_as_long_as_no_copy_can_be_written(start, data):
    data.write_text("a file, where the folder should be")
    driver = start()
    warning = driver.window.findChild(Bar, "No recovery copy")
    add_point(driver)
    driver.until(warning.isVisible)
    assert "would not survive a crash" in warning.message.text()
    assert str(data) in warning.message.text()
    data.unlink()
    edited = add_point(driver, 2.0)
    driver.until(lambda: on_disk(data) == [edited] and not warning.isVisible())


def test_a_double_click_discards_one_copy_only(data, start):
    for age in range(2):
        left_behind(drawn(*clouds(age)), age=age)
    window = start().window
    discard = next(b for b in window.findChildren(QPushButton) if b.text() == "Discard")
    at = discard.mapTo(window, discard.rect().center())
    QTest.mouseDClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
    assert len(on_disk(data)) == 1

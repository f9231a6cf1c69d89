"""Faults are planted in the running window, which must say so and go on."""

import threading

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from running_app import RunningApp, keep_data_in
from scenes import clouds, drawn

from bayes_gui.window.safety import log
from bayes_gui.window.safety.guard import guarded
from engine.scene.edits import add_class


@pytest.fixture
def driver(drive, tmp_path, monkeypatch):
    keep_data_in(tmp_path, monkeypatch.setattr)
    driver = drive(drawn(*clouds(0)))
    with guarded(driver.window):
        yield driver


def fail(*_):
    raise RuntimeError("planted <b>fault")


def wait_for_notice(driver):
    notice = driver.space.notice
    driver.until(lambda: notice.isVisible() and "RuntimeError: planted <b>fault" in notice.text())


def logged():
    return log.log_file().read_text(encoding="utf-8")


def assert_editing_and_undo_work(driver):
    before = driver.scene.names
    driver.document.edit("Add class", add_class)
    driver.settle()
    assert driver.document.shown.scene.names != before
    driver.keys("Ctrl+Z")
    assert driver.scene.names == before


def test_a_fault_in_a_slot_is_shown_each_time_and_logged_once(driver):
    for _ in range(2):
        QTimer.singleShot(0, fail)
        wait_for_notice(driver)
        assert_editing_and_undo_work(driver)
    assert logged().count("RuntimeError: planted") == 1
    assert "test_crash_handling.py" in logged()


def test_a_fault_on_the_worker_leaves_it_working(driver, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(driver.space.plane, "job", lambda _: fail)
        driver.space.pipeline.refresh()
        wait_for_notice(driver)
    assert "worker.py" in logged()
    assert_editing_and_undo_work(driver)


def test_a_fault_on_any_other_thread_is_shown(driver):
    threading.Thread(target=fail).start()
    wait_for_notice(driver)
    assert "planted" in logged()


def test_a_drag_that_meets_a_fault_is_still_one_step_of_undo(driver):
    before, plane = driver.scene.points, driver.plane
    place = before.values[0]
    driver.press(plane, driver.pixel(place))
    driver.move(plane, driver.pixel(place + 0.3))
    QTimer.singleShot(0, fail)
    wait_for_notice(driver)
    for shift in 0.5, 0.7:
        driver.move(plane, driver.pixel(place + shift))
    driver.release(plane, driver.pixel(place + 0.7))
    assert driver.scene.points is not before
    driver.keys("Ctrl+Z")
    assert driver.scene.points is before


def test_a_gesture_that_a_fault_leaves_open_does_not_block_undo(driver, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(driver.document, "completed", fail)
        QTimer.singleShot(0, lambda: driver.document.edit("Add class", add_class))
        wait_for_notice(driver)
    assert_editing_and_undo_work(driver)


def test_a_repaint_that_always_fails_does_not_loop(driver, monkeypatch):
    paints, rounds = [], iter(range(40))

    def paint(_):
        paints.append(1)
        raise RuntimeError(f"planted <b>fault {len(paints)}")

    with monkeypatch.context() as patch:
        patch.setattr(driver.space.plane, "paint_area", paint)
        driver.space.plane.redraw()
        # As in the app, the faults arise within Qt's own loop.
        timer, loop = QTimer(interval=2), QEventLoop()
        timer.timeout.connect(lambda: next(rounds, None) is None and loop.exit())
        timer.start()
        loop.exec()
        timer.stop()
    wait_for_notice(driver)
    assert len(paints) <= 4
    assert_editing_and_undo_work(driver)


@pytest.mark.parametrize(
    "planted",
    [
        "import bayes_gui.widgets.plot as plot; plot.number = None",
        "window.workspace.decision.loss.model()._shape = ()",
        "window.bring('network'); import bayes_gui.network.canvas as c; c.QPainter = None",
    ],
    ids=["painting within a scene", "a model within a resize", "a class that is imported later"],
)
def test_a_fault_in_a_method_that_qt_calls_does_not_crash_the_process(tmp_path, planted):
    app = RunningApp(tmp_path)
    app.do(planted)
    app.do("window.resize(1300, 650); window.repaint(); window.grab()")
    app.until("window.workspace.notice.text().startswith('Something went wrong')")
    assert app.ask("window.isVisible()")
    app.kill()


def test_a_log_that_cannot_be_written_hides_no_fault(driver):
    log.log_file().mkdir()
    log.start_log()
    QTimer.singleShot(0, fail)
    wait_for_notice(driver)
    assert "Open the log" not in driver.space.notice.text()


def test_a_long_log_makes_way_for_a_new_one(driver, monkeypatch):
    monkeypatch.setattr(log.faulthandler, "enable", lambda file: file.close())
    log.log_file().write_text("x" * (log.MOST_BYTES + 1))
    log.start_log()
    assert logged() == ""
    assert log.log_file().with_name("log.old.txt").stat().st_size > log.MOST_BYTES

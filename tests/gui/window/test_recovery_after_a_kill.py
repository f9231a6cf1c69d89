"""Real processes, really killed."""

import pytest
from running_app import RunningApp, wait_for
from scenes import clouds, drawn

from engine.files.scene_file import load, save_scene

LAST_X = "float(window.document.scene.points.values[-1, 0])"


@pytest.fixture
def start(tmp_path):
    apps = []
    yield lambda *arguments: apps.append(RunningApp(tmp_path, *arguments)) or apps[-1]
    for app in apps:
        app.kill()


def copies(home):
    return sorted(home.glob("data/recovery/*/work.bayes"))


def last_points(home):
    return sorted(load(file).points.values[-1, 0] for file in copies(home))


def test_work_comes_back_after_a_kill_and_is_saved_to_its_own_file(start, tmp_path):
    file = tmp_path / "week 3 é.bayes"
    save_scene(drawn(*clouds(0)), file)
    first = start(file)
    first.do("add_point(1.5); add_point(2.5); import time; time.sleep(600)")  # and it hangs
    wait_for(lambda: last_points(tmp_path) == [2.5])
    first.kill()

    second = start()
    assert "“week 3 é.bayes”" in second.ask("offer.isVisible() and offer.message.text()")
    second.do("offer.recover()")
    assert second.ask(f"{LAST_X}, window.isWindowModified()") == (2.5, True)
    second.do("window.files.save(); window.close()")
    assert second.status() == 0
    assert load(file).points.values[-2:, 0].tolist() == [1.5, 2.5]
    assert list(tmp_path.glob("data/recovery/*")) == []


def test_two_windows_keep_their_own_copies_and_only_a_dead_ones_is_offered(start, tmp_path):
    first, second = start(), start()
    first.do("add_point(1.0)")
    second.do("add_point(2.0)")
    wait_for(lambda: last_points(tmp_path) == [1.0, 2.0])
    assert not second.ask("offer.look()")
    first.kill()
    assert second.ask("offer.look() and 'more' not in offer.message.text()")
    second.do("window.files.ask = lambda _, buttons: type(buttons).Discard; window.close()")
    assert second.status() == 0
    assert last_points(tmp_path) == [1.0]  # offered, but neither taken nor declined


def test_a_kill_in_the_middle_of_a_save_leaves_the_file_whole_and_the_work_on_offer(
    start, tmp_path
):
    file = tmp_path / "scene.bayes"
    save_scene(drawn(*clouds(0)), file)
    before, first = file.read_bytes(), start(file)
    first.do("add_point(7.0)")
    wait_for(lambda: last_points(tmp_path) == [7.0])
    first.do("import os, time; os.fsync = lambda _: time.sleep(600); window.files.save()")
    wait_for(lambda: list(tmp_path.glob("*.saving")))
    first.kill()
    assert file.read_bytes() == before
    second = start()
    second.do("offer.recover()")
    assert second.ask(LAST_X) == 7.0


def test_a_log_out_that_asks_nothing_keeps_the_very_last_edit(start, tmp_path):
    app = start()
    app.do("add_point(1.0)")
    app.do("add_point(3.0); app.exit()")
    assert app.status() == 0
    assert last_points(tmp_path) == [3.0]


@pytest.mark.parametrize(
    "settings",
    [
        bytes(range(256)) * 20,
        b"[General]\ngeometry=@ByteArray(\\x1\\xd9\\xd0\\xcb)\nzoom=@Size(1 2)\n"
        b"theme=@Variant(\\0\\0\\0\\x7f\\xff)\nrecent=@Rect(1 2 3 4)\n",
    ],
    ids=["noise", "wrong types"],
)
def test_corrupt_settings_and_recovery_files_do_not_block_the_start(start, tmp_path, settings):
    (tmp_path / "Bayes Explorer").mkdir()
    (tmp_path / "Bayes Explorer" / "Bayes Explorer.ini").write_bytes(settings)
    (copy := tmp_path / "data" / "recovery" / "old").mkdir(parents=True)
    for file in copy / "work.bayes", copy / "origin.json", copy.with_name("stray"):
        file.write_bytes(settings)
    app = start()
    app.until("window.workspace.pipeline.is_settled")
    assert app.ask("window.files.recent") == []
    assert "cannot be recovered" in app.ask("offer.recover() or window.workspace.notice.text()")
    app.do("window.close()")
    assert app.status() == 0
    assert (tmp_path / "data" / "damaged-old.bayes").read_bytes() == settings
    assert (tmp_path / "data" / "log.txt").read_text() == ""


def test_a_fault_in_the_real_event_loop_is_logged_and_the_app_ends_well(start, tmp_path):
    app = start()
    app.do("window.plane.plane.paint_area = lambda _: [][0]; window.plane.plane.redraw()")
    app.until("'IndexError' in window.workspace.notice.text()")
    app.do(
        "del window.plane.plane.paint_area; window.document.begin('Drag'); add_point(4.0); 1 / 0"
    )
    app.until("window.document.history.past")
    app.do("window.document.undo(); window.close()")
    assert app.status() == 0
    log = (tmp_path / "data" / "log.txt").read_text(encoding="utf-8")
    assert "IndexError" in log
    assert "ZeroDivisionError" in log


def test_a_crash_of_the_interpreter_is_logged(start, tmp_path):
    app = start()
    app.do(f"import os; os.chdir({str(tmp_path)!r}); os.abort()")  # any core file goes there
    assert app.status() != 0
    assert "Fatal Python error" in (tmp_path / "data" / "log.txt").read_text()

"""Exporting from the window, and the window's numbers beside those of `report`."""

import json
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from command_line import ROOT, reported, run, saved
from msgspec.structs import replace
from panels import row_of, working
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog
from scenes import drawn, fish, known

from bayes_gui.exports import making
from bayes_gui.exports.figure_widget import FigureWidget
from bayes_gui.widgets.task import TaskBar
from bayes_gui.window.exporting.dialog import ExportDialog
from bayes_gui.window.exporting.export_task import ExportTask
from engine.decision.criteria import Minimax
from engine.lessons.lesson import Lesson, Step
from engine.models import MODELS
from engine.scene.ready_scenes import READY


@pytest.fixture
def target(tmp_path, monkeypatch):
    """Answers the next request for a file's name."""

    def choose(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        return tmp_path / name

    return choose


def action(driver, words):
    found = next(
        each
        for each in driver.space.findChildren(QAction)
        if each.text().replace("&", "").startswith(words)
    )
    found.parent().aboutToShow.emit()
    return found


def dialog_of(driver, words):
    action(driver, words).trigger()
    return driver.window.findChild(ExportDialog)


def click(button):
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=button.rect().center() / 2)


def enter(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def finish(driver):
    def is_over():
        driver.until(lambda: True)  # which carries out deletions
        return not driver.window.findChildren(ExportTask)

    driver.until(is_over)
    driver.until(lambda: True)
    assert not [each for each in QApplication.topLevelWidgets() if isinstance(each, FigureWidget)]


def test_a_key_copies_the_plane_and_leaves_the_window_as_it_was(drive):
    driver = drive(fish())
    before, layers = driver.scene, driver.space.plane.layers
    QApplication.clipboard().clear()
    driver.keys("Ctrl+Shift+C")
    finish(driver)
    image = QApplication.clipboard().image()
    QApplication.clipboard().clear()
    left, right = (image.pixelColor(image.width() * k // 5, 100) for k in (1, 4))
    assert left.blue() > left.red() and right.red() > right.blue()
    assert "Copied" in driver.space.notice.text()
    assert driver.scene is before and driver.space.plane.layers is layers


def test_the_dialog_saves_the_chosen_views_as_render_would(drive, target, tmp_path):
    driver, out = drive(READY["Fish"]()), target("window.png")
    driver.open_tab("Table")  # or the plane would have the window's bounds
    dialog = dialog_of(driver, "Figure as")
    assert not dialog.isModal()
    for name in "ratios", "roc":
        click(dialog.boxes[name])
    assert not dialog.boxes["ratios"].isChecked()
    enter(dialog.fields["Width"], "900")
    enter(dialog.fields["Height"], "5")
    assert "at least" in dialog.problem.text()
    enter(dialog.fields["Height"], "450")
    driver.until(lambda: not dialog.preview.pixmap().isNull())
    click(dialog.save)
    finish(driver)
    file, other = saved(driver.scene, tmp_path / "a.bayes"), tmp_path / "render.png"
    run("render", file, "-o", other, "--view", "plane,roc", "--size", "900x450")
    with Image.open(out) as first, Image.open(other) as second:
        assert first.size == (900, 450)
        assert np.array_equal(first, second)


def test_a_figure_has_the_points_that_the_window_shows_beyond_the_bounds(drive):
    scene = drawn([[4, 4], [5, 6], [4, 5]], [[6, 4], [6, 6], [13.5, 5]])
    driver = drive(scene.viewed(bounds=((0, 10), (0, 10))), size=(1366, 768))
    driver.click(driver.space.stage.expand)
    driver.settle()
    window = driver.space.plane.plane
    assert window.right > 13.5
    seen, draw = [], making.formats.as_image
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            making.formats,
            "as_image",
            lambda figure, size: seen.append(figure.space.plane.plane) or draw(figure, size),
        )
        driver.keys("Ctrl+Shift+C")
        finish(driver)
    QApplication.clipboard().clear()
    for (low, high), (least, most) in zip(seen[0].bounds, window.bounds, strict=True):
        assert low <= least + 1e-9 and high >= most - 1e-9
        assert high - low < 1.15 * (most - least)


def test_one_feature_is_offered_only_the_views_that_it_has(drive):
    driver = drive(fish())
    assert action(driver, "Plane with ROC").isVisible()
    bells = [{"kind": "gaussian", "mean": [mean], "covariance": [[1]]} for mean in (0, 2)]
    driver.window.files.take(known(*bells))
    driver.settle()
    entries = action(driver, "Plane with ROC").parent().actions()
    offered = {each.text(): each.shortcut().toString() for each in entries if each.isVisible()}
    dialog = dialog_of(driver, "Figure as")
    assert [box.text() for box in dialog.boxes.values() if box.isVisible()] == list(offered)
    assert dialog.request.views == ("line",)
    dialog.reject()
    finish(driver)
    assert offered["Curves"] == "Ctrl+Shift+C" and "Compare" in offered
    assert not {"Plane", "Surface", "Regression", "Gallery"} & set(offered)


def test_the_pinned_rule_is_in_the_figure(drive, target):
    driver, out = drive(fish()), target("pinned.svg")
    driver.document.toggle_pin()
    click(dialog_of(driver, "Figure as").save)
    finish(driver)
    assert "Pinned" in out.read_text(encoding="utf-8")


def test_the_window_works_during_an_animation_which_can_be_cancelled(drive, target, monkeypatch):
    driver, out = drive(fish()), target("sweep.gif")
    started, release, encode = threading.Event(), threading.Event(), making.as_gif

    def held(*arguments, **options):
        started.set()
        release.wait(60)
        return encode(*arguments, **options)

    monkeypatch.setattr(making, "as_gif", held)
    dialog = dialog_of(driver, "Prior sweep")
    enter(dialog.fields["Frames"], "2")
    click(dialog.save)
    (bar,) = driver.window.findChildren(TaskBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    driver.until(lambda: started.is_set() and bar.isVisible())
    assert bar.bar.value() > 0
    driver.document.edit("Change priors", replace, priors=(9, 1))
    driver.settle()
    assert driver.document.shown.priors[0] == 0.9
    driver.click(bar.cancel)
    release.set()
    finish(driver)
    assert not out.exists()


def test_the_open_lesson_is_animated(drive, target):
    driver, out = drive(), target("lesson.gif")
    assert "none is open" in action(driver, "Lesson as").text()
    assert not action(driver, "Steps of the fit").isEnabled()
    driver.window.session.open(Lesson("Two", (Step(fish()), Step(fish(priors=[5, 1])))))
    driver.settle()
    click(dialog_of(driver, "Lesson as").save)
    finish(driver)
    with Image.open(out) as animation:
        assert animation.n_frames == 2


def test_a_failed_write_is_told_and_an_open_scene_is_never_replaced(drive, target):
    driver = drive(fish())
    target("absent/numbers.json")
    action(driver, "Parameters and scores").trigger()
    finish(driver)
    assert "Not exported" in driver.space.notice.text()
    driver.window.files.save_to(scene_file := target("scene.json"))
    before = scene_file.read_bytes()
    action(driver, "Parameters and scores").trigger()
    finish(driver)
    assert scene_file.read_bytes() == before


@pytest.mark.parametrize(
    "changes",
    [{}, {"model": MODELS["mixture"](), "rule": Minimax()}, {"unobserved": (False, True)}],
)
def test_report_gives_the_windows_numbers_after_a_drag(drive, target, tmp_path, changes):
    driver, out = drive(replace(READY["Fish"](), **changes)), target("numbers.json")
    before = driver.scene.points
    driver.trace(before.values[0], (7, 6), (9, 7))
    driver.settle()
    assert driver.scene.points is not before
    driver.window.files.save_to(file := tmp_path / "homework.bayes")
    numbers = reported(file, "--at", "{},{}".format(*driver.document.probe))

    space, sources = driver.space, [numbers[key] for key in ("training", "test", "true", "bayes")]
    titles = "Training", "Test", "True", "Bayes rule"
    assert [row_of(space.scores.table, title)[-2:] for title in titles] == [
        [f"{each.get('rule_error', each['error']):.1%}", f"{each['risk']:.3f}"] for each in sources
    ]
    assert space.roc.reading.curve.auc == numbers["test"]["auc"]
    posteriors = [float(row[-1].text) for row in working(space.probe).cells[1:3]]
    assert posteriors == pytest.approx(numbers["at"][0]["posterior"], abs=5e-4)

    action(driver, "Parameters and scores").trigger()
    finish(driver)
    exported = {"file": str(file), **json.loads(out.read_bytes())}
    assert exported == reported(file, "--all-scores", "--parameters")


def test_a_change_of_theme_ends_an_export_and_says_so(drive, target):
    driver, out = drive(fish()), target("sweep.gif")
    click(dialog_of(driver, "Prior sweep").save)
    driver.window.appearance.choose_theme("dark")
    finish(driver)
    said = driver.space.notice.text()
    driver.window.appearance.choose_theme("light")
    assert "theme" in said
    assert not out.exists()


QUIT_MEANWHILE = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from bayes_gui.window.app import application
from bayes_gui.exports import making
from bayes_gui.window.exporting.exporter import Exporter
from bayes_gui.window.main_window import MainWindow

app, draw = application(), making.formats.as_image
window = MainWindow()
window.show()
window.files.choose_target = lambda *_: Path(sys.argv[1])
making.formats.as_image = lambda *given: QTimer.singleShot(0, window.close) or draw(*given)
exporter = Exporter(window)
exporter.save(exporter.request(motion="prior"))
sys.exit(app.exec())
"""


def test_quitting_during_an_export_leaves_no_file_and_no_complaint(tmp_path):
    home = {name: str(tmp_path) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    command = [sys.executable, "-c", QUIT_MEANWHILE, out := tmp_path / "sweep.gif"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | home, capture_output=True, timeout=60)
    assert done.returncode == 0
    assert b"Error" not in done.stderr
    assert not out.exists()

import threading

import numpy as np
import openpyxl
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from bayes_gui.plane.tables import axes
from engine import Role
from engine.files import table_preview as preview
from engine.files.opening import open_file
from engine.scene import edits
from engine.scene.projection import project

FISH = "length,width,mass,kind\n1.5,2,30,cod\n2.5,3,NA,cod\n,4,50,eel\n7.5,1,65,eel\n8,3.5,70,eel\n"
UNCLEAR = "sex,site,x,y,z\nf,u,1.5,2,1.5\nm,u,2.5,3.5,2\nf,v,4,1,7\nm,w,5,2,0.5\n"


@pytest.fixture
def driver(drive):
    return drive()


@pytest.fixture
def tables(driver):
    return driver.space.tables


@pytest.fixture
def opened(driver, tmp_path):
    def open_(content, name="fish.csv"):
        (path := tmp_path / name).write_bytes(content.encode() if type(content) is str else content)
        driver.window.files.open(path)
        driver.settle()
        return path

    return open_


def trigger(driver, *captions):
    actions = driver.window.menuBar().actions()
    for caption in captions:
        action = next(a for a in actions if a.text().replace("&", "") == caption)
        if menu := action.menu():
            menu.aboutToShow.emit()
            actions = menu.actions()
    action.trigger()


def tick(qtbot, view, column, row=0):
    box = view.visualRect(view.model().index(row, column))
    at = QPoint(box.left() + 10, box.center().y())
    qtbot.mouseClick(view.viewport(), LEFT, pos=at)


def pick(driver, choice, caption):
    choice.activated.emit(next(k for k in range(choice.count()) if caption in choice.itemText(k)))
    driver.settle()


def test_a_clear_table_opens_with_no_question_and_says_how(driver, tables, opened):
    assert not tables.controls.isVisible()
    opened(FISH)
    assert (driver.scene.names, driver.document.title) == (("cod", "eel"), "fish.csv")
    assert tables.preview is None
    assert driver.space.notice.text() == (
        "5 rows: “width” against “length”, with classes from “kind”. Other features: “mass”. "
        "Not drawn: 1 row with a missing value."
    )
    driver.click(tables.controls.preview)
    assert tables.preview.isVisible()
    assert not tables.preview.isModal()
    assert tables.preview.label.currentText() == "kind"
    assert not tables.preview.fields["sheet"].isEnabled()


def test_an_unclear_table_shows_the_preview_whose_changes_act_at_once(
    driver, tables, opened, qtbot
):
    opened(UNCLEAR)
    assert tables.preview.isVisible()
    assert "'site' could be" in tables.preview.notes.text()
    pick(driver, tables.preview.label, "site")
    assert driver.scene.names == ("u", "v", "w")
    tick(qtbot, tables.preview.view, 2)
    driver.settle()
    assert driver.scene.axis_names == ("y", "z")
    pick(driver, tables.preview.fields["header"], "(none)")
    assert driver.scene.axis_names == ("column 3", "column 4")
    for _ in range(3):
        driver.document.undo()
    assert (driver.scene.names, driver.scene.axis_names) == (("f", "m"), ("x", "y"))


def test_the_preview_makes_a_column_categorical_or_numeric(driver, tables, opened, qtbot):
    rows = (f"{k},{k}.5,{k * k}.5,{k % 3 + 1},{'uv'[k % 2]},{'pq'[k // 4]}\n" for k in range(8))
    opened("id,x,y,deck,site,class\n" + "".join(rows))
    assert "left out: 'id' (an identifier)" in driver.space.notice.text()
    driver.click(tables.controls.preview)
    for words in ("1", "2", "3"), ():
        tick(qtbot, tables.preview.view, 3, row=1)
        driver.settle()
        assert driver.scene.points.categories == ((), (), words, ("u", "v"))
    driver.document.undo()
    assert tables.loader.attempt.request.categorical == {"deck": True}
    tick(qtbot, tables.preview.view, 4)
    driver.settle()
    assert driver.scene.points.features == ("x", "y", "deck")
    assert "'site' (not chosen)" in tables.preview.notes.text()


def test_sheet_and_encoding_can_be_changed(driver, tables, opened, tmp_path, monkeypatch):
    monkeypatch.setattr(driver.window.files, "ask", lambda *_: QMessageBox.StandardButton.Discard)
    book = openpyxl.Workbook()
    for sheet, name in (book.active, "cod"), (book.create_sheet("second"), "eel"):
        for row in ["x", "y", "class"], [1.5, 2, name], [3, 4, name]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    opened((tmp_path / "book.xlsx").read_bytes(), "book.xlsx")
    pick(driver, tables.preview.fields["sheet"], "second")
    assert driver.scene.names == ("eel",)
    opened("1.5,2,я\n3,4,ж\n".encode("koi8-r"))
    pick(driver, tables.preview.fields["encoding"], "KOI8-R")
    assert driver.scene.names == ("я", "ж")


def test_a_broken_file_leaves_the_scene_and_its_reading(driver, tables, opened):
    opened(UNCLEAR)
    pick(driver, tables.preview.label, "site")
    scene = driver.scene
    opened(FISH + "1,2\n", "broken.csv")
    assert driver.space.notice.text() == "broken.csv: line 7: expected 4 cells, found 2"
    pick(driver, tables.preview.fields["encoding"], "UTF-16")
    assert tables.preview.error.isVisible()
    assert driver.scene is scene
    tables.preview.reject()
    assert (tables.loader.attempt.label, tables.loader.attempt.error) == ("site", "")


def test_a_refused_table_can_be_mended_in_the_preview(driver, tables, opened, qtbot):
    scene = driver.scene
    opened(FISH.replace("2.5", "2.5x"))
    assert driver.scene is scene
    assert "line 3: '2.5x'" in tables.preview.error.text()
    tick(qtbot, tables.preview.view, 0)
    driver.settle()
    assert (driver.scene.axis_names, driver.document.title) == (("width", "mass"), "fish.csv")
    assert tables.preview.isVisible()


def test_a_slow_reading_shows_progress_and_can_be_cancelled(driver, tables, tmp_path, monkeypatch):
    ended = threading.Event()

    def endless(path, form, progress):
        try:
            while not ended.wait(0.005):
                progress(0.4)
        finally:
            ended.set()

    monkeypatch.setattr(preview, "read_files", endless)
    scene, bar = driver.scene, tables.bars[0]
    driver.window.files.open(tmp_path / "large.csv")
    driver.until(lambda: bar.isVisible() and bar.bar.value() == 40)
    driver.click(bar.cancel)
    assert ended.wait(30)
    assert (driver.scene is scene, bar.isVisible(), tables.is_busy) == (True, False, False)


def test_pasted_cells_and_data_sets_can_be_undone(driver):
    names = driver.scene.names
    QApplication.clipboard().setText(FISH.replace(",", "\t"))
    driver.keys("Ctrl+V")
    driver.settle()
    assert driver.scene.names == ("cod", "eel")
    trigger(driver, "Data", "Data sets", "Digits")
    driver.settle()
    assert (driver.scene.layout, driver.scene.measured) == ("pca", 64)
    driver.document.undo()
    driver.document.undo()
    assert driver.scene.names == names


def test_axes_and_projections(driver, tables):
    tables.open_dataset("Iris")
    driver.settle()
    controls = tables.controls
    driver.choose(controls.axes[0], "petal length (cm)")
    assert driver.scene.axes == (2, 1)
    (left, right), _ = driver.scene.view.bounds
    assert left < 1 < 6.9 < right
    driver.choose(controls.axes[1], "petal length (cm)")
    assert driver.scene.axes == (1, 2)
    driver.choose(controls.axes[1], "(none)")
    driver.settle()
    assert (driver.scene.layout, driver.scene.axes[0]) == ("line", 1)
    driver.click(controls.views.buttons["fisher"])
    driver.settle()
    assert driver.scene.axis_names == ("Fisher 1", "Fisher 2")
    trigger(driver, "Data", "Axes", "Vertical", "petal width (cm)")
    assert (driver.scene.layout, driver.scene.axes) == ("features", (0, 3))
    driver.document.undo()
    assert controls.views.buttons["fisher"].isChecked()


@pytest.fixture
def slow_pca(driver, tables, monkeypatch):
    """Asked for on the iris, and held up until the event is set."""
    may_end = threading.Event()
    monkeypatch.setattr(axes, "project", lambda *given: may_end.wait() and project(*given))
    tables.open_dataset("Iris")
    driver.settle()
    driver.click(tables.controls.views.buttons["pca"])
    yield may_end
    may_end.set()


def test_an_edit_made_while_a_projection_is_fitted_is_kept(driver, tables, slow_pca):
    driver.until(tables.bars[2].isVisible)
    driver.enter(driver.space.decision.priors.fields[0], "0.5")
    slow_pca.set()
    driver.settle()
    assert (driver.scene.layout, driver.scene.priors[0]) == ("pca", 0.5)


def test_a_late_projection_leaves_other_data_alone(driver, tables, slow_pca):
    driver.keys("Ctrl+Z")
    scene = driver.scene
    slow_pca.set()
    driver.settle()
    assert driver.scene is scene
    assert tables.controls.views.buttons["features"].isChecked()


def test_edits_keep_a_projection_honest(driver, tables):
    tables.open_dataset("Iris")
    driver.settle()
    driver.click(tables.controls.views.buttons["pca"])
    driver.settle()
    before = driver.scene.points.values
    place = before[before[:, 4].argmax(), 4:]
    driver.trace(place, place - 0.2, place - 0.4)
    step = driver.scene.points.values - before
    assert np.linalg.norm(step[:, :4]) == pytest.approx(np.linalg.norm(step[:, 4:]))
    assert step.any(axis=1).sum() == 1
    driver.document.edit("Hold out", edits.set_role, np.arange(40), Role.TEST)
    assert driver.scene.points.values[40:, 4:].mean(axis=0) == pytest.approx([0, 0], abs=1e-9)


def test_test_points_and_export(driver, opened, tmp_path, monkeypatch):
    opened(FISH)
    (test := tmp_path / "more.csv").write_text("kind,width,length\neel,?,7\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(test), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (given[2], ""))
    trigger(driver, "File", "Open test points…")
    driver.settle()
    assert driver.space.notice.text().startswith("1 test point from “more.csv”")
    trigger(driver, "File", "Export points…")
    driver.settle()
    back = open_file(tmp_path / "fish decisions.csv").scene
    for ours, theirs in zip(back.arrays, driver.scene.arrays, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    assert back.points.roles.tolist() == [0] * 5 + [Role.TEST]


def test_reading_again_keeps_the_users_settings(driver, tables, opened, qtbot):
    opened(FISH)
    driver.document.edit("Set loss", edits.set_loss, 0, 1, 5.0)
    driver.choose(tables.controls.axes[0], "mass")
    driver.click(tables.controls.preview)
    tick(qtbot, tables.preview.view, 0)
    driver.settle()
    assert driver.scene.points.features == ("width", "mass")
    assert (driver.scene.axis_names, driver.scene.loss[0][1]) == (("mass", "width"), 5)


def test_a_table_that_arrives_during_a_drag_waits_for_its_end(driver, tables):
    driver.document.begin("Drag")
    tables.open_dataset("Iris")
    driver.until(tables.bars[0].isVisible)
    assert "setosa" not in driver.scene.names
    driver.document.end()
    driver.settle()
    assert "setosa" in driver.scene.names


def test_the_reading_outlives_the_widgets(driver, opened):
    opened(UNCLEAR)
    driver.window.restyle()
    driver.settle()
    driver.click(driver.space.tables.controls.preview)
    assert driver.space.tables.preview.label.currentText() == "sex"
    opened(FISH)
    assert driver.space.tables.preview.label.currentText() == "kind"
    driver.window.files.new()
    assert not driver.space.tables.preview.isVisible()

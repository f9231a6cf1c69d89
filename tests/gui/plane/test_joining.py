import numpy as np
from driver import LEFT, NO_KEYS
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from engine import Role

COD, EEL = np.random.default_rng(0).normal(size=(2, 6, 2))


def drop(driver, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in QDragEnterEvent, QDropEvent:
        event = kind(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS)
        QApplication.sendEvent(driver.window.windowHandle(), event)
    QApplication.processEvents()
    driver.settle()


def choose(driver, field, caption):
    driver.choose(driver.space.tables.preview.fields[field], caption)
    driver.settle()


def test_several_files_are_joined_and_the_preview_offers_the_other_ways(
    drive, tmp_path, monkeypatch
):
    driver = drive()
    cod, eel, kinds = (tmp_path / name for name in ("cod.txt", "eel.txt", "kinds.txt"))
    np.savetxt(cod, COD)
    np.savetxt(eel, EEL[:4])
    kinds.write_text("young\nold\n" * 3)

    drop(driver, cod, eel)
    preview = driver.space.tables.preview
    assert (driver.scene.names, driver.document.title) == (("cod", "eel"), "cod and eel")
    assert preview.isVisible()
    assert "each file is a class" in preview.notes.text()
    choose(driver, "joining", "Training with test")
    assert driver.scene.points.roles.tolist() == [Role.TRAINING] * 6 + [Role.TEST] * 4
    choose(driver, "joining", "Features with labels")
    assert "4 labels for 6 rows" in preview.error.text()
    assert len(driver.scene.points) == 10
    choose(driver, "joining", "The first file alone")
    assert len(driver.scene.points) == 6
    preview.reject()

    driver.document.work.saved = driver.scene  # so that nothing is asked
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(kinds), str(cod)], ""))
    driver.command("File", "Open…")
    driver.settle()
    assert driver.scene.names == ("young", "old")
    assert preview.fields["joining"].currentText() == "Features with labels"

    scene = driver.scene
    (tmp_path / "a.bayes").write_text('{"format": 1}')
    drop(driver, cod, tmp_path / "a.bayes")
    assert "Only tables can be joined" in driver.space.notice.text()
    assert driver.scene is scene


def test_a_layout_is_said_and_can_be_declined(drive, tmp_path):
    driver = drive()
    np.savez(tmp_path / "fish.npz", cod=COD, eel=EEL[:4])
    drop(driver, tmp_path / "fish.npz")
    assert "each matrix is a class: 'cod', 'eel'" in driver.space.notice.text()
    driver.space.tables.show_preview()
    choose(driver, "sheet", "eel")
    assert len(driver.scene.points) == 4
    choose(driver, "joining", "One class each")
    assert driver.scene.names == ("cod", "eel")
    choose(driver, "joining", "Not joined")
    assert len(driver.scene.points) == 6
    choose(driver, "transposed", "One in each column")
    assert len(driver.scene.points) == 2

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog
from pytest import approx

from bayes_gui.window.questions import Button
from engine import Analysis, Beliefs, Points, Scene, SceneClass
from engine.networks import edits
from engine.networks.network import Network
from engine.networks.node import Node

RAIN = Network((Node("Rain"), Node("Wet", parents=("Rain",))))


def choose(driver, text):
    menus = driver.window.document_set.menus[driver.window.kind].all
    [action] = [a for menu in menus for a in menu.actions() if text in a.text().replace("&", "")]
    action.trigger()
    driver.until(lambda: not driver.is_busy)


def test_filling_the_tables_from_a_file(drive, tmp_path, monkeypatch):
    (path := tmp_path / "days.csv").write_text("rain,wet\nyes,yes\nno,no\nno,no\nno,<b>damp\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    driver = drive(RAIN)
    before = driver.scene

    def asked():
        choose(driver, "Fill the tables from data")
        return QApplication.activeModalWidget()

    def press(button):
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        driver.until(lambda: not driver.is_busy)

    dialog = asked()
    assert "'<b>damp'" in dialog.notes.toPlainText()
    press(dialog.cancel)
    assert driver.scene == before

    dialog = asked()
    for typed in "-1", "0.5":
        assert dialog.isVisible()
        dialog.field.selectAll()
        QTest.keyClicks(dialog.field, typed)
        QTest.keyClick(dialog.field, Qt.Key.Key_Return)
    driver.until(lambda: not driver.is_busy)
    assert driver.scene.node("Rain").rows[0] == approx((0.3, 0.7))
    assert "counted 4 rows for 2 of 2 tables" in driver.space.notice.text()
    driver.document.undo()
    assert driver.scene == before

    dialog = asked()
    driver.document.edit("Remove link", edits.unlink, "Rain", "Wet")
    edited = driver.scene
    press(dialog.fill)
    assert driver.scene == edited
    assert "the network changed" in driver.space.notice.text()

    path.write_text("a,b\n1,2\n3,4\n")
    assert asked() is None
    assert "days.csv: no column is named as a node" in driver.space.notice.text()
    assert driver.scene == edited


def test_naive_bayes_opens_as_a_network_and_asks_about_unsaved_work(drive, monkeypatch):
    values, labels = np.array([[0, 0], [0, 1], [1, 1], [1, 1], [1, 0.0]]), np.array([0, 0, 0, 1, 1])
    points = Points(("sky", "air"), values, labels, np.zeros(5, int), (("blue", "grey"),) * 2)
    scene = Scene((SceneClass("out"), SceneClass("in")), points).viewed(probe=(1, 0))
    driver, answers = drive(scene.but(model="knn")), [Button.Cancel, Button.Discard]
    monkeypatch.setattr(driver.window.files, "ask", lambda *_: answers.pop(0))
    choose(driver, "Open as a network")
    assert "only naive Bayes" in driver.space.notice.text()
    driver.space.model.choose("naive-bayes")
    plane = driver.scene
    driver.window.bring("network").document.add_node()
    unsaved = driver.scene
    for is_kept in True, False:
        driver.window.bring("plane")
        assert driver.scene == plane
        choose(driver, "Open as a network")
        assert (driver.scene == unsaved) == is_kept
    assert driver.scene.evidence == {"sky": "grey", "air": "blue"}
    expected = Analysis(plane).posterior([[1, 0]])[0]
    assert list(Beliefs(driver.scene)["Class"].values()) == approx(expected)

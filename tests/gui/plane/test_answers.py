import csv

import pytest
from driver import LEFT
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from engine import predict

FISH = "length,width,kind\n" + "".join(
    f"{k % 3 + 4 * (k > 5)},{k % 4 / 2},{'<b>eel' if k > 5 else 'cod'}\n" for k in range(12)
)
ROWS = "tag,width,length\n007,1,0.5\n=1+1,,5.5\n009,0.5,2.9\n"


def test_rows_are_classified_follow_the_scene_and_are_saved(drive, qtbot, tmp_path, monkeypatch):
    driver, rows, target = drive(), tmp_path / "new.csv", tmp_path / "answers.csv"
    (tmp_path / "fish.csv").write_text(FISH)
    rows.write_text(ROWS)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(rows), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    driver.open(tmp_path / "fish.csv")
    before = driver.scene

    driver.command("File", "Classify rows…")
    driver.settle()
    answers = driver.space.tables.answers
    model = answers.view.model()

    def shown(column):
        return [model.index(row, column).data() for row in range(model.rowCount())]

    assert answers.isVisible()
    assert shown(0) == ["cod", "<b>eel", "cod"]
    assert shown(3) == ["007", "=1+1", "009"]
    assert model.headerData(0, Qt.Orientation.Horizontal) == "Predicted kind"
    assert model.headerData(0, Qt.Orientation.Vertical) == "line 2"
    assert driver.scene.points is before.points

    driver.document.edit("Set priors", lambda scene: scene.but(priors=(1, 99)))
    assert not answers.save_button.isEnabled()
    driver.until(answers.save_button.isEnabled)
    assert shown(0) == ["cod", "<b>eel", "<b>eel"]

    for _ in range(2):  # the second time it replaces its own file, and asks nothing
        qtbot.mouseClick(answers.save_button, LEFT)
        driver.settle()
    heading, *saved = csv.reader(target.read_text(encoding="utf-8-sig").splitlines())
    assert heading == ["tag", "width", "length", "P(cod | x)", "P(<b>eel | x)", "action"]
    assert [row[:2] for row in saved] == [["007", "1"], ["'=1+1", ""], ["009", "0.5"]]
    expected = predict(driver.scene, rows).posterior[:, 0]
    assert [float(row[3]) for row in saved] == pytest.approx(expected)

    driver.space.tables.open_dataset("Iris")
    driver.until(answers.error.isVisible)
    assert "new.csv: no column" in answers.error.text()
    assert (model.rowCount(), answers.save_button.isEnabled()) == (0, False)
    qtbot.mouseClick(answers.close_button, LEFT)
    assert not answers.isVisible()

import re
import tomllib
from pathlib import Path

from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu, QPlainTextEdit
from running_app import keep_data_in

from bayes_gui.version import VERSION
from bayes_gui.window.safety.log import log, log_file


def opened(driver, caption):
    menus = driver.window.findChildren(QMenu)
    next(a for m in menus for a in m.actions() if a.text().replace("&", "") == caption).trigger()
    assert QApplication.activeModalWidget() is None
    [dialog] = [each for each in driver.window.findChildren(QDialog) if each.isVisible()]
    return dialog


def test_about_gives_the_version(drive):
    labels = opened(drive(), "About Bayes Explorer").findChildren(QLabel)
    assert f"Bayes Explorer {VERSION}" in [each.text() for each in labels]


def test_the_licences_name_every_dependency_and_hold_the_lgpl(drive):
    text = opened(drive(), "Third-party licences").findChild(QPlainTextEdit).toPlainText()
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    for requirement in project["dependencies"]:
        assert (
            re.match(r"[\w-]+", requirement)[0].removesuffix("-Essentials").lower() in text.lower()
        )
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "GNU GENERAL PUBLIC LICENSE" in text


def test_help_opens_the_log_as_it_is_now(drive, tmp_path, monkeypatch):
    keep_data_in(tmp_path, monkeypatch.setattr)
    driver = drive()
    assert "No error" in opened(driver, "Open the log").findChild(QPlainTextEdit).toPlainText()
    log("<b>planted")
    dialog = opened(driver, "Open the log")
    assert "<b>planted" in dialog.findChild(QPlainTextEdit).toPlainText()
    assert str(log_file()) in [each.text() for each in dialog.findChildren(QLabel)]

import re
import subprocess
import sys
from pathlib import Path

import pytest
from gui.conftest import drive, qapp  # noqa: F401
from PySide6.QtCore import QTimer, qWarning
from PySide6.QtWidgets import QLabel
from random_user.checks import check_screen, watching
from random_user.ledger import Ledger
from running_app import keep_data_in

from bayes_gui.state.document import Document
from bayes_gui.window.safety import autosave


def test_a_random_user_finds_no_fault():
    """In a process of its own, since it changes the theme and the clipboard, and might crash."""
    command = [sys.executable, Path(__file__).parent / "random_user", "--actions=300", "--seed=2"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "300 actions, 0 faults" in done.stdout
    assert int(re.search(r"(\d+) edits", done.stdout)[1]) > 10


def test_the_checks_notice_what_they_are_for(drive):  # noqa: F811
    driver, faults = drive(), []
    with watching(faults.append):
        qWarning("a warning")
        QTimer.singleShot(0, lambda: 1 / 0)
        driver.until(lambda: len(faults) == 2)
    assert "a warning" in faults[0]
    assert "ZeroDivisionError" in faults[1]

    check_screen(driver.window)
    driver.space.stage.hint.setText("risk -inf%")
    with pytest.raises(AssertionError, match="shows “risk -inf%”"):
        check_screen(driver.window)
    driver.space.stage.hint.setText("infinite, in a banana")
    (stray := QLabel()).show()
    with pytest.raises(AssertionError, match="stray window"):
        check_screen(driver.window)
    stray.deleteLater()


@pytest.mark.parametrize("is_broken", [False, True])
def test_the_ledger_notices_work_that_is_lost(drive, tmp_path, monkeypatch, is_broken):  # noqa: F811
    keep_data_in(tmp_path, monkeypatch.setattr)
    if is_broken:  # documents that forget what lies behind a ready scene
        monkeypatch.setattr(Document, "_turn_to", lambda self, work: setattr(self, "work", work))
    with Ledger() as ledger:
        ledger.window = (driver := drive()).window
        ledger.callback(autosave.Autosave(driver.window).stop, keep=False)
        driver.command("Data", "Add class")
        assert ledger.check_recoverable() == 1
        driver.space.data.ready_menu.choose("XOR")
        if is_broken:
            driver.until(lambda: not list(tmp_path.glob("recovery/*")))
            ledger.patience = 0
            with pytest.raises(AssertionError, match="“Untitled” has no recovery copy"):
                ledger.check_recoverable()
            return
        assert ledger.check_recoverable() == 1
        driver.command("Data", "Add class")
        ledger.note_answer("Save the changes to the plane “XOR”?", "Discard")
        with pytest.raises(AssertionError, match=r"lost: plane “Untitled” was not asked about"):
            ledger.check_settled()

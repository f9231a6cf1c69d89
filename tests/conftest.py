import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public tables, which are not part of the project."""
    folder = os.environ.get("BAYES_EXPLORER_CORPUS")
    if not folder:
        pytest.skip("BAYES_EXPLORER_CORPUS is not set")
    return Path(folder) / "tables"


@pytest.fixture(autouse=True)
def no_widget_left():
    """A test deletes every widget that it makes, and the look is put back after it."""
    before, theme = _windows(), sys.modules.get("bayes_gui.style.theme")
    look = theme and theme.look
    yield
    if _windows() - before:
        gc.collect()  # the window turns the automatic collector off
    left = _windows() - before
    names = [f"{type(each).__name__} {each.accessibleName()!r}" for each in left]
    for each in left:
        each.deleteLater()
    if theme and theme.look != look:
        theme.use(look)
    assert not names, f"widgets were left behind: {', '.join(names)}"


def _windows():
    """The widgets that have no parent, once every pending deletion is done."""
    if not QApplication.instance():
        return set()
    for _ in range(2):  # one deletion may ask for another
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return {each for each in QApplication.topLevelWidgets() if not each.parent()}

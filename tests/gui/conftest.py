import gc
import sys

import pytest
from driver import Driver
from PySide6.QtCore import QSettings

from bayes_gui.window.app import application
from bayes_gui.window.main_window import MainWindow
from engine.digits.families import FAMILIES
from engine.models.logistic import LogisticModel
from engine.scene.ready_scenes import READY


@pytest.fixture(scope="session")
def qapp():
    gc.disable()  # as the application does: it could destroy a Qt object on the worker's thread
    return application()


@pytest.fixture(scope="module", autouse=True)
def imports_frozen():
    """So that the collection after each test skips what the imports have made."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def drive(qapp, tmp_path, monkeypatch):
    """Opens the real window on a scene. An exception in any slot or on a worker fails the test."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    # The digits' workspace cross-validates all six models. A stiff softmax takes few steps.
    stiff = FAMILIES["softmax"]._replace(model=LogisticModel(penalty=1e6))
    monkeypatch.setitem(FAMILIES, "softmax", stiff)
    drivers, errors = [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(error))

    def start(scene=None, size=(1400, 900)):
        window = MainWindow(scene or READY["Fish"]())
        window.resize(*size)
        drivers.append(Driver(window))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
    gc.collect()
    if errors:
        raise errors[0]

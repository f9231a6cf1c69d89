"""What the window of `show` asks as it closes, and what it gives back."""

import numpy as np
import pytest
from driver import Driver
from running_app import keep_data_in

from bayes_gui.notebook.window import PythonWindow
from bayes_gui.window.questions import Button
from engine import READY, load_scene
from engine.lessons.lesson import Lesson, Step
from engine.scene import edits


@pytest.fixture
def start(drive, tmp_path, monkeypatch):
    keep_data_in(tmp_path / "data", monkeypatch.setattr)
    drivers = []

    def start(scene):
        drivers.append(Driver(window := PythonWindow(scene)))
        asked = []
        monkeypatch.setattr(
            window.files, "ask", lambda text, _: asked.append(text) or Button.Cancel
        )
        window.document.edit("Add", edits.add_points, np.zeros((1, 2)), 0)
        return window, asked

    yield start
    for driver in drivers:
        driver.close()


def test_only_work_that_would_be_lost_is_asked_about(start, tmp_path):
    window, asked = start(scene := READY["Fish"]())
    (tmp_path / "data").write_text("in the way of the copy")
    assert not window.close()
    assert "From Python" in asked.pop()
    (tmp_path / "data").unlink()

    network = window.bring("network").document
    network.work.saved = None
    assert not window.close()
    assert "network" in asked[0] and "From Python" not in asked.pop()
    assert len(window.unsaved) == 2

    network.work.saved = network.scene
    assert window.close()
    assert not asked
    assert len(window.returned.scene.points) == len(scene.points) + 1
    assert len(load_scene(window.files.recent[0]).points) == len(scene.points) + 1
    assert not window.files.folder.is_relative_to(tmp_path / "data")


def test_a_lesson_comes_back_with_its_changes(start):
    scene = READY["Fish"]()
    window, asked = start(Lesson(title="Fish", steps=(Step(scene=scene),)))
    assert window.close() and not asked
    assert len(window.returned.scene.step.scene.points) == len(scene.points) + 1

"""Nothing is cut short on the smallest screens."""

import pytest
from clipping import clipped
from scenes import written

from bayes_gui.style import theme
from engine import load
from engine.lessons.library import shipped_lessons


@pytest.mark.parametrize("kind", ["plane", "digits", "network"])
def test_each_workspace_fits_1280_by_720(drive, kind):
    driver = drive(size=(1280, 700))  # less a title bar
    driver.window.bring(kind)
    driver.settle()
    assert (driver.window.size().toTuple(), list(clipped(driver.window))) == ((1280, 700), [])


def test_a_name_that_is_too_long_is_noticed(drive):
    driver = drive(written(classes=[{"name": "long " * 20}]))
    assert "long " * 20 in clipped(driver.window)


def test_every_step_of_every_lesson_fits_a_1024_by_768_projector(drive, monkeypatch):
    size = theme.type_size(theme.QSize(1024, 768), presenting=True)
    monkeypatch.setattr(theme, "type_size", lambda *_, **__: size)
    driver, found = drive(), []
    window, session = driver.window, driver.window.session
    window.appearance.is_presenting = True
    window.restyle()
    window.resize(1024, 768)
    for path in shipped_lessons():
        window.files.take(lesson := load(path))
        for step in lesson.steps:
            driver.settle()
            found += [(lesson.title, step.title, text) for text in clipped(window)]
            assert window.size().toTuple() == (1024, 768)
            assert "?" not in window.shell.lesson_bar.answer.plain_text
            session.turn(1)
    assert found == []

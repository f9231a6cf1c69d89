"""The plot has its share of the screen, and nothing is cut short on the smallest screens."""

import re
from types import SimpleNamespace

import pytest
from clipping import clipped, overlapping
from PySide6.QtCore import QSize
from scenes import clouds, fish, written

from bayes_gui.style import theme
from engine import load
from engine.lessons.lesson import Lesson, Step
from engine.lessons.library import shipped_lessons
from engine.scene.ready_scenes import first_scene


def present(driver, *size):
    window = driver.window
    window.screen = lambda: SimpleNamespace(size=lambda: QSize(*size))
    window.appearance.is_presenting = True
    window.restyle()
    window.resize(*size)
    driver.settle()


def share(widget):
    window = widget.window()
    return widget.width() * widget.height() / (window.width() * window.height())


def with_long_names(count):
    classes = [
        {"name": f"Atlantic salmon {k + 1}", "points": cloud.tolist()}
        for k, cloud in enumerate(clouds(0, count, 12, 3))
    ]
    return written(classes=classes)


def faults_in_each_view(driver):
    """Ten classes cannot fit, so a column may scroll and a table may shorten a class's name."""
    size, found = driver.window.size(), set()
    for name in driver.space.stage.offered:
        driver.space.stage.open(name)
        driver.settle()
        assert driver.window.size() == size
        found |= {text for text in clipped(driver.window) if not re.search("tall|salmon", text)}
        found |= set(overlapping(driver.window))
    return found


def test_the_plane_has_two_fifths_of_the_first_screen_and_four_when_expanded(drive):
    driver = drive(first_scene(), size=(1366, 768))
    area = driver.space.plane.area  # without its axes
    assert area.width() * area.height() >= 0.4 * 1366 * 768
    driver.click(driver.space.stage.expand)
    driver.settle()
    assert share(driver.space.plane) >= 0.8
    driver.keys("X")
    assert driver.space.data.isVisible()


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1920, 1080)])
@pytest.mark.parametrize("view", ["plane", "line"])
def test_a_presented_step_has_a_large_plot_and_large_type(drive, size, view):
    present(driver := drive(), *size)
    text = "Scale each curve by its prior, and name the class whose curve is higher. " * 2
    step = Step(fish(), text=text, question="Which way does it move?", panels=("priors", view))
    driver.window.files.take(Lesson("Lesson", (step,)))
    driver.settle()
    assert share(driver.space.parts[view]) >= 0.45
    assert theme.em(theme.look.lesson_scale) >= size[1] / 30
    if size[0] > 1.5 * size[1]:  # a narrower screen has no room for cards in type so large
        assert driver.space.priors.fields[0].font().pixelSize() >= size[1] / 36


@pytest.mark.parametrize(("count", "colours"), list(zip((2, 5, 10), theme.THEMES, strict=True)))
def test_every_view_is_legible_with_long_names(drive, count, colours):
    driver = drive(with_long_names(count), size=(1280, 720))
    driver.window.appearance.choose_theme(colours)
    assert faults_in_each_view(driver) == set()
    present(driver, 1024, 768)
    assert faults_in_each_view(driver) == set()


@pytest.mark.parametrize("kind", ["plane", "digits", "network"])
def test_each_workspace_fits_1280_by_720(drive, kind):
    driver = drive(size=(1280, 700))  # less a title bar
    driver.window.bring(kind)
    driver.settle()
    assert (driver.window.size().toTuple(), list(clipped(driver.window))) == ((1280, 700), [])


def test_the_first_scene_fits_a_wide_projector(drive):
    present(driver := drive(first_scene()), 1366, 768)
    assert driver.space.roc.isVisible() and list(clipped(driver.window)) == []


def test_a_name_that_is_too_long_is_noticed(drive):
    driver = drive(written(classes=[{"name": "long " * 20}]))
    assert "long " * 20 in clipped(driver.window)


def test_labels_that_overlap_are_noticed(drive):
    stage = drive().space.stage
    stage.copy.move(stage.split.pos())
    assert list(overlapping(stage)) == [("Split", "Copy")]


def test_every_step_of_every_lesson_fits_a_1024_by_768_projector(drive):
    present(driver := drive(), 1024, 768)
    window, session, found = driver.window, driver.window.session, []
    for path in shipped_lessons():
        window.files.take(lesson := load(path))
        for step in lesson.steps:
            driver.settle()
            found += [(lesson.title, step.title, text) for text in clipped(window)]
            assert window.size().toTuple() == (1024, 768)
            assert "?" not in window.shell.lesson_bar.answer.plain_text
            session.turn(1)
    assert found == []

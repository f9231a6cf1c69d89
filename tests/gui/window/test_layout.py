"""The plot has its share of the screen, and nothing is cut short on the smallest screens."""

import re

import pytest
from clipping import clipped, overlapping
from msgspec.structs import replace
from painted_text import painted_faults, painted_texts
from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QWidget
from scenes import clouds, fish, written

from bayes_gui.style import theme
from bayes_gui.style.lettering import TextStyle
from engine import load
from engine.lessons.lesson import Lesson, Step
from engine.lessons.library import shipped_lessons
from engine.scene.ready_scenes import first_scene

pytestmark = pytest.mark.exhaustive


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
        QApplication.processEvents()
        assert driver.window.size() == size
        found |= {text for text in clipped(driver.window) if not re.search("tall|salmon", text)}
        found |= {*overlapping(driver.window), *painted_faults(driver.window)}
    return found


def test_the_plane_has_two_fifths_of_the_first_screen_and_four_when_expanded(drive):
    driver = drive(first_scene(), size=(1366, 768))
    area = driver.space.plane.area  # without its axes
    assert area.width() * area.height() >= 0.4 * 1366 * 768
    driver.click(driver.space.stage.expand)
    driver.settle()
    area = driver.space.plane.area
    assert area.width() * area.height() >= 0.8 * 1366 * 768
    driver.keys("X")
    assert driver.space.data.isVisible()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_a_presented_step_has_a_large_plot_and_large_type(drive, size):
    (driver := drive()).present(*size)
    text = "Scale each curve by its prior, and name the class whose curve is higher. " * 2
    step = Step(fish(), text=text, question="Which way does it move?", panels=("priors",))
    driver.window.files.take(Lesson("Lesson", (step,)))
    driver.settle()
    assert share(driver.space.plane) >= 0.45
    assert theme.em(theme.look.lesson_scale) >= size[1] / 30
    for font in driver.space.priors.fields[0].font(), theme.font(theme.SMALL_TYPE):
        assert font.pixelSize() >= size[1] / 36
    driver.space.toggle_expansion("plane")
    driver.settle()
    assert share(driver.space.plane) >= 0.9  # with its axes, whose type is large


@pytest.mark.parametrize(("count", "colours"), list(zip((2, 5, 10), theme.THEMES, strict=True)))
def test_every_view_is_legible_with_long_names(drive, count, colours):
    driver = drive(with_long_names(count), size=(1280, 720))
    driver.window.appearance.choose_theme(colours)
    assert faults_in_each_view(driver) == set()
    driver.present(1024, 768)
    assert faults_in_each_view(driver) == set()


@pytest.mark.parametrize("kind", ["plane", "digits", "network"])
def test_each_workspace_fits_1280_by_720(drive, kind):
    driver = drive(size=(1280, 700))  # less a title bar
    driver.window.bring(kind)
    driver.settle()
    assert (driver.window.size().toTuple(), list(clipped(driver.window))) == ((1280, 700), [])


def test_distributions_fit_1280_by_720_and_the_model_unfolds(drive):
    driver = drive(size=(1280, 700))
    model = driver.space.model
    driver.open_drawer("Truth")
    assert list(clipped(driver.window)) == [] and not model.kind.isVisible()
    assert model.unfold.text() == "Gaussian (QDA)…"
    driver.click(driver.space.data.pages.buttons["draw"])
    assert model.kind.isVisible()
    driver.open_drawer("Truth")
    driver.click(model.unfold)
    assert model.kind.isVisible() and not model.unfold.isVisible()


@pytest.mark.parametrize("kind", ["digits", "network"])
def test_every_view_of_the_other_workspaces_is_legible(drive, kind):
    driver = drive(size=(1280, 720))
    driver.window.bring(kind)
    assert faults_in_each_view(driver) == set()
    driver.present(1024, 768)
    assert faults_in_each_view(driver) == set()


def test_a_theme_moves_no_text(drive):
    """So what is legible in one theme is legible in all."""
    driver, places = drive(with_long_names(5), size=(1280, 720)), []
    for name in theme.THEMES:
        driver.window.appearance.choose_theme(name)
        driver.settle()
        QApplication.processEvents()
        texts = painted_texts(driver.window).values()
        places.append(sorted((text, box.getRect()) for each in texts for text, box, _ in each))
    assert len(places[0]) > 30 and places[0] == places[1] == places[2]


def test_the_first_scene_fits_a_wide_projector(drive):
    (driver := drive(first_scene())).present(1366, 768)
    assert driver.space.roc.isVisible() and list(clipped(driver.window)) == []


def test_a_name_that_is_too_long_is_noticed(drive):
    driver = drive(written(classes=[{"name": "long " * 20}]))
    assert "long " * 20 in clipped(driver.window)


def test_labels_that_overlap_are_noticed(drive):
    stage = drive().space.stage
    stage.copy.parentWidget().move(stage.split.parentWidget().pos())
    assert list(overlapping(stage)) == [("Split", "Copy")]


@pytest.mark.parametrize(
    ("text", "place", "fault"),
    [("wide", (-8, 40), "“wide” is cut"), ("over", (64, 42), "“under” lies on “over”")],
)
def test_painted_text_that_is_cut_or_covered_is_noticed(qapp, text, place, fault):
    class Painted(QWidget):
        def paintEvent(self, event):
            with QPainter(self) as painter:
                TextStyle().write(painter, "under", "ink", 60, 40)
                TextStyle().write(painter, text, "ink", *place)

    widget = Painted(size=QSize(200, 100))
    assert list(painted_faults(widget)) == [fault]
    widget.deleteLater()


def test_scores_keep_their_type_with_set_priors_and_a_loss_and_the_risk_is_bold(drive):
    scene = replace(first_scene(), priors=(0.9, 0.1), loss=((0.0, 5.0), (1.0, 0.0)))
    cells = drive(scene, size=(1280, 720)).space.scores.table.cells
    assert min(cell.scale for row in cells for cell in row) >= theme.SMALL_TYPE
    bold = {c for row in cells[2:] for c, cell in enumerate(row) if cell.bold}
    assert [cells[1][c].text for c in bold] == ["Risk"]


def test_a_presented_answer_takes_the_place_of_the_text(drive):
    (driver := drive()).present(1024, 768)
    driver.window.files.take(Lesson("Lesson", (Step(fish(), text="T", question="Q", answer="A"),)))
    bar = driver.window.shell.lesson_bar
    for is_revealed in True, False:
        driver.click(bar.reveal)
        shown = [each.isVisible() for each in (bar.text, bar.question, bar.answer)]
        assert shown == [not is_revealed, True, is_revealed]


def faults_of_step(driver, size):
    for _ in range(3):  # each layout asks the one round it
        QApplication.processEvents()
    yield from clipped(driver.window)
    stage = driver.space.stage
    if len(stage.shown) == 1 and (part := share(stage.pages[stage.shown[0]].view)) < 0.45:
        yield f"the plot has {part:.1%}"
    if driver.window.size().toTuple() != size:
        yield "the window grew"


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_every_step_fits_a_projector_and_a_lone_view_has_45_percent_of_it(drive, size):
    """Only each step's first frame is waited for: the later ones move nothing."""
    (driver := drive()).present(*size)
    window, session, found = driver.window, driver.window.session, []
    for path in shipped_lessons():
        window.files.take(lesson := load(path))
        bar = window.shell.lesson_bar
        for step in lesson.steps:
            driver.until(lambda bar=bar: bar.shown and bar.shown.step is session.lesson.step)
            faults = [*faults_of_step(driver, size)]
            if step.answer:
                session.reveal()
                faults += faults_of_step(driver, size)
            assert "?" not in bar.answer.plain_text
            found += [(path.name, step.title, fault) for fault in faults]
            session.turn(1)
    assert not found, "\n".join(map(str, found))

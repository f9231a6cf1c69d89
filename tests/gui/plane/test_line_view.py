"""The line view in the real window."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from scenes import clouds, drawn, fish

from bayes_gui.style.theme import colour
from engine.decision.criteria import MinimumRisk
from engine.line.axis import with_line

BOUNDS = ((-4.0, 6.0), (-3.0, 3.0))


def start(drive, scene=None, **settings):
    scene = (scene or fish(priors=[2, 1])).viewed(bounds=BOUNDS, probe=(-2.0, 0.0))
    driver = drive(with_line(scene, **settings))
    driver.open_drawer("Curves")
    return driver, driver.space.line


def pixel(line, place, height=0.5):
    (low, high), area = line.plot.sketch.span, line.plot.area
    x = (place - low) / (high - low) * area.width()
    frame = line.plot.frames()[0]
    return area.topLeft() + QPoint(round(x), round(frame.bottom() - height * frame.height()))


def drag(driver, *places):
    line = driver.space.line
    driver.drag(line.plot.viewport(), *(pixel(line, place) for place in places))
    driver.settle()


def trigger(menu, text):
    next(action for action in menu.actions() if action.text() == text).trigger()


def test_it_opens_calm_with_errors_shaded_in_the_colour_of_the_class_that_is_missed(drive):
    driver, line = start(drive)
    assert line.plot.sketch.score == "boundary at 1.347 · error 14.5%"
    assert not line.handles()
    image = line.plot.viewport().grab().toImage()
    missed, alarmed, right = (image.pixelColor(pixel(line, x, 0.08)) for x in (1.1, 1.6, -0.5))
    assert missed.red() > missed.blue() + 30
    assert alarmed.blue() > alarmed.red() + 30
    assert right == colour("card")
    assert line.plot.sketch.span == driver.space.plane.plane.bounds[0]


def test_a_projections_threshold_is_its_own(drive):
    driver, line = start(drive)
    drag(driver, 1.347, 0.5)
    assert line.settings.threshold == pytest.approx(0.5, abs=0.03)
    assert driver.scene.rule == MinimumRisk()
    driver.document.undo()
    assert line.settings.threshold is None
    driver.document.redo()
    assert line.settings.threshold == pytest.approx(0.5, abs=0.03)
    driver.enter(line.threshold, "1")
    driver.settle()
    assert line.plot.sketch.score.endswith("error 15.9% = Bayes 14.5% + excess 1.4%")
    trigger(line.menu, "Return the threshold to the least risk")
    assert line.settings.threshold is None


def test_a_slices_threshold_is_the_planes_and_one_step_of_undo(drive):
    driver, line = start(drive)
    driver.choose(line.kind, "sliced along")
    driver.settle()
    drag(driver, 1.347, 2, 2.5)
    assert driver.scene.rule.log_ratio == pytest.approx(2 * 2.5 - 2, abs=0.06)
    layers = driver.space.plane.layers
    xs = layers.picture.viewport.to_plane(layers.picture.boundary)[0, 0]
    assert xs == pytest.approx(2.5, abs=0.04)
    driver.document.undo()
    assert (driver.scene.rule, driver.document.history.past) == (MinimumRisk(), [])


def test_escape_abandons_a_threshold_drag(drive):
    driver, line = start(drive, kind="slice")
    driver.press(line.plot.viewport(), pixel(line, 1.347))
    driver.move(line.plot.viewport(), pixel(line, 3))
    assert driver.scene.rule != MinimumRisk()
    driver.keys("Esc")
    driver.move(line.plot.viewport(), pixel(line, 4))
    driver.release(line.plot.viewport(), pixel(line, 4))
    assert (driver.scene.rule, driver.document.history.past) == (MinimumRisk(), [])


def test_the_probe_slides_along_the_line(drive):
    driver, line = start(drive, probe=True)
    drag(driver, -2, -1)
    assert driver.scene.view.probe == pytest.approx((-1, 0), abs=0.03)
    driver.document.look(probe=(-1.3, 2.0))
    driver.settle()
    drag(driver, -1.3, 0)
    assert driver.scene.view.probe == pytest.approx((0, 2), abs=0.03)
    assert line.settings.threshold is None


def test_a_handle_on_the_plane_turns_the_line(drive):
    driver, line = start(drive, moments=True)
    driver.choose(line.along, "Fisher's line")
    driver.settle()
    assert line.plot.sketch.details[0].endswith("d′ = 2.000")
    driver.trace(line.handles()[0].place, (0, 2))
    driver.settle()
    assert (line.settings.along, line.settings.angle) == ("drawn", pytest.approx(45, abs=1.5))
    driver.enter(line.angle, "60")
    driver.settle()
    assert line.plot.sketch.details[0].endswith("d′ = 1.000")
    assert not driver.document.is_modified


def test_the_window_is_dragged_resized_and_typed(drive):
    scene = drawn([(0, 0), (1, 1), (3, 0)], [(2, 1), (4, 0), (5, 1)])
    driver, line = start(drive, scene, curves=("labels",), window_centre=0.0, window_width=1.0)
    drag(driver, 0, 4)
    drag(driver, 4.5, 5.4)
    assert (line.settings.window_centre, line.settings.window_width) == pytest.approx(
        (4, 2.8), abs=0.1
    )
    assert "2 B of 3 points = 0.667" in line.plot.sketch.details[0]
    driver.enter(line.breadth, "1/2")
    driver.enter(line.breadth, "-1")
    assert line.settings.window_width == 0.5
    assert driver.space.notice.isVisible()


def test_curves_stack_from_the_menu_and_share_the_height(drive):
    driver, line = start(drive)
    height = line.plot.frames()[0].height()
    for text in "Posterior", "Density":
        trigger(line.menu, text)
    driver.settle()
    assert [pane.curve for pane in line.plot.sketch.panes] == ["density", "joint", "posterior"]
    assert line.plot.frames()[0].height() < height / 3
    driver.choose(line.curve, "conditional risk")
    trigger(line.menu, "Conditional risk")
    driver.settle()
    assert (line.settings.curves, line.plot.frames()[0].height()) == (("risk",), height)


def test_the_scale_holds_still_during_a_gesture(drive):
    driver, line = start(drive)
    before = line.plot.ranges["joint"]
    driver.document.begin("Change prior")
    driver.document.edit("Change prior", replace, priors=(1.0, 1.0))
    driver.settle()
    assert line.plot.ranges["joint"] == before
    driver.document.end()
    driver.until(lambda: line.plot.ranges["joint"][1] < 0.8 * before[1])


def test_three_classes_have_no_threshold_and_no_class_has_a_prompt(drive):
    driver, line = start(drive, drawn(*clouds(0, 3, 10)))
    assert not line.threshold.isEnabled()
    assert "two classes" in line.threshold.toolTip()
    drag(driver, 0, 1)
    assert line.settings.threshold is None
    driver.document.edit("New", lambda _: driver.space.blank_scene())
    driver.settle()
    assert line.plot.sketch is None
    assert "Nothing to show" in line.plot.prompt

"""The classes' names, the legend and the remarks cover no data and move nothing."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF
from scenes import clouds, drawn

from bayes_gui.plane.class_names import name_sizes
from bayes_gui.style.theme import colour
from engine import Analysis
from engine.scene import edits
from engine.scene.ready_scenes import READY

VIEW = {"bounds": [[-6, 6], [-5, 5]], "probe": [5, -4]}
CLOUDS = [[-3, 0], [-2, 1], [-2, -1], [-4, 1]], [[3, 0], [2, 1], [2, -1], [4, 2]]


def name_boxes(driver):
    view, sizes = driver.space.plane, name_sizes(driver.scene, 1)
    return {
        label: QRectF(*(view.plane.to_pixels(place) - np.divide(sizes[label], 2)), *sizes[label])
        for label, place in view.names.of(driver.scene).places.items()
    }


def legend(driver):
    return [entry.text for entry in driver.space.plane.margins.legend.entries]


@pytest.mark.parametrize("classes", [2, 5, 10])
def test_each_class_is_named_in_its_own_region_on_no_point_or_else_in_the_legend(drive, classes):
    scene = drawn(*clouds(0, classes, 40))
    for label in range(classes):
        scene = edits.change_class(scene, label, name=f"cultivar {label}")
    driver = drive(scene)
    view, boxes = driver.space.plane, name_boxes(driver)
    pixels = view.plane.to_pixels(scene.points.values)
    assert len(boxes) >= 2
    for label, box in boxes.items():
        assert QRectF(0, 0, *view.area.size().toTuple()).contains(box)
        assert not any(box.contains(*each) for each in pixels)
        assert sum(box.intersects(other) for other in boxes.values()) == 1
        middle = view.plane.to_plane([box.center().toTuple()])
        analysis = Analysis(scene)
        assert analysis.rule.decide(analysis.fit.log_likelihoods(middle)).actions[0] == label
    assert {scene.names[k] for k in range(classes) if k not in boxes} <= set(legend(driver))


def test_names_hold_still_during_a_drag_and_then_make_way(drive):
    driver = drive(drawn(*CLOUDS, view=VIEW))
    before = name_boxes(driver)
    onto = driver.space.plane.area.topLeft() + before[0].center().toPoint()
    driver.press(driver.plane, driver.pixel((-4, 1)))
    driver.move(driver.plane, onto)
    driver.settle()
    assert name_boxes(driver) == before
    driver.release(driver.plane, onto)
    driver.settle()
    assert not name_boxes(driver)[0].contains(before[0].center())


def test_a_remark_and_the_legend_lie_outside_the_area_and_leave_it_where_it_is(drive):
    driver = drive(drawn(*CLOUDS, view=VIEW))
    view = driver.space.plane
    area, margins = view.area, view.margins
    assert legend(driver) == [driver.scene.model.name]
    assert not margins.remarks.notes
    driver.document.edit("Delete", edits.remove_points, np.arange(2))
    driver.settle()
    assert margins.remarks.notes == Analysis(driver.scene).notes != ()
    assert view.area == area
    for words in margins.remarks, margins.legend:
        assert words.height() and view.rect().contains(words.geometry())
        assert not words.geometry().intersects(area)


def test_the_boundary_lies_on_top_of_a_crowd_of_mistakes(drive):
    cloud, gap = np.random.default_rng(0).normal(size=(600, 2)), np.array([0.2, 0])
    scene = drawn((cloud - gap).tolist(), (cloud + gap).tolist(), view=VIEW)
    driver = drive(scene)
    image, middle = driver.plane.grab().toImage(), driver.pixel((cloud[:, 0].mean(), 0))

    def darkest(at, xs):
        return min(image.pixelColor(at + QPoint(x, 0)).value() for x in xs)

    for y in range(-30, 30):
        at = middle + QPoint(0, y)
        assert darkest(at, range(-2, 3)) < colour("ink").value() + 30
        assert darkest(at, range(5, 40)) > 120


def test_a_probe_on_a_handle_is_dragged_by_its_arm(drive):
    scene = READY["Fish"]()
    mean = scene.truths[0].mean
    driver = drive(scene.viewed(truth_handles=True, probe=mean, line_view=False))
    arm = driver.pixel(mean) + QPoint(0, 14)
    assert driver.plane.grab().toImage().pixelColor(arm) == colour("ink")
    driver.drag(driver.plane, arm, arm + QPoint(0, 30))
    assert driver.scene.truths == scene.truths
    assert driver.scene.view.probe[1] < mean[1]

"""Reshaping a one-feature problem on its curves."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QPainterPath
from scenes import clouds, drawn, fish, written
from scipy import stats

from bayes_gui.widgets.choices import Slider
from engine.decision.criteria import MinimumRisk
from engine.line.axis import with_line
from engine.scene.edits import remove_class
from engine.scene.one_feature import set_dimensions


def gaussian(mean, variance=1):
    return {"kind": "gaussian", "mean": [mean], "covariance": [[variance]]}


def one_feature(second=None, model="truth", **line):
    classes = [{"name": "A", "truth": gaussian(0)}, {"name": "B", "truth": second or gaussian(2)}]
    view = {"bounds": [[-4, 8]], "probe": [-3], "line": line}
    return written(classes=classes, priors=[2, 1], model={"kind": model}, view=view)


class Curves:
    def __init__(self, drive, scene):
        self.driver = driver = drive(scene)
        driver.open_tab("Curves")
        self.panel, self.plot = driver.space.line, driver.space.line.plot
        self.document = driver.document

    def pixel(self, place, value):
        (low, high), (pane, frame) = self.plot.span, self.plot.panes()[0]
        bottom, top = self.plot.ranges[pane.curve]
        y = frame.bottom() - frame.height() * (value - bottom) / (top - bottom)
        x = (place - low) / (high - low) * frame.width()
        return self.plot.area.topLeft() + QPoint(round(x), round(y))

    def drag(self, *path):
        self.driver.drag(self.plot.viewport(), *(self.pixel(*each) for each in path))
        self.driver.settle()

    def use(self, tool):
        self.driver.click(self.panel.tools.buttons[tool])

    @property
    def steps(self):
        return [each.name for each in self.document.history.past]


def joint_b(z):
    return stats.norm.pdf(z) / 3


@pytest.mark.parametrize("scene", [one_feature(), fish(priors=[2, 1])], ids=["one", "two"])
def test_a_drag_on_a_curve_moves_it_and_sets_no_threshold(drive, scene):
    curves = Curves(drive, scene)
    curves.drag((2.5, joint_b(0.5)), (3, 0.1), (3.5, 0.1))
    after = curves.document.scene
    assert after.truths[1].mean[0] == pytest.approx(3, abs=0.04)
    assert (after.rule, after.view.line.threshold) == (MinimumRisk(), None)
    assert curves.steps == ["Move truth"]
    curves.document.undo()
    assert curves.document.scene.truths == scene.truths


def test_a_drag_on_a_fitted_curve_changes_nothing(drive):
    curves = Curves(drive, drawn(*clouds(0, 2)))
    before, pane = curves.document.scene, curves.plot.sketch.panes[0]
    x, y = pane.tags[0].at
    place = curves.plot.place_at(curves.plot.x_of(x))
    curves.drag((place, y * pane.range[1]), (place + 0.3, 0.01))
    assert curves.document.scene == before


def test_a_handle_narrows_a_curve_under_a_steady_scale(drive):
    curves = Curves(drive, one_feature())
    driver, plot, before = curves.driver, curves.plot, dict(curves.plot.ranges)
    to = curves.pixel(2.25, joint_b(1))
    driver.press(plot.viewport(), curves.pixel(3, joint_b(1)))
    driver.move(plot.viewport(), to)
    driver.settle()
    assert plot.ranges == before
    driver.release(plot.viewport(), to)
    truth = curves.document.scene.truths[1]
    assert (truth.mean[0], truth.covariance[0][0] ** 0.5) == pytest.approx((2, 0.25), abs=0.03)
    assert curves.steps == ["Reshape truth"]
    driver.until(lambda: plot.ranges["joint"][1] > joint_b(0) / 0.3)


def test_one_component_of_a_mixture_moves_alone(drive):
    mixture = {"kind": "mixture", "weights": [1, 1], "components": [gaussian(3), gaussian(6)]}
    curves = Curves(drive, one_feature(mixture))
    curves.drag((6, (joint_b(0) + joint_b(3)) / 2), (7, 0.1))
    means = [each.mean[0] for each in curves.document.scene.truths[1].components]
    assert means == pytest.approx([3, 7], abs=0.03)


def three_bells():
    bells = [gaussian(3), gaussian(5, 0.25), gaussian(7)]
    return one_feature({"kind": "mixture", "weights": [2, 1, 1], "components": bells})


def test_a_components_weight_follows_its_handle_as_one_step(drive):
    curves = Curves(drive, scene := three_bells())
    half_peak = stats.norm(5, 0.5).pdf(5) / 3 / 2
    curves.drag((5, 0.25 * half_peak), (5.3, 0.5 * half_peak), (5.5, 0.7 * half_peak))
    truth = curves.document.scene.truths[1]
    assert truth.weights == pytest.approx((0.2, 0.7, 0.1), abs=0.01)
    assert truth.components == scene.truths[1].components
    assert curves.steps == ["Change weight"]
    curves.drag((5, 0.7 * half_peak), (5, -0.02))
    assert curves.document.scene.truths[1].weights == pytest.approx((0.66, 0.01, 0.33))


def test_a_components_weight_moves_by_arrows(drive):
    curves = Curves(drive, three_bells())
    curves.plot.setFocus()
    for key in "Up", "Shift+Right", "Shift+Right", "Left":
        curves.driver.keys(key)
        curves.driver.settle()
    assert curves.document.scene.truths[1].weights[2] == pytest.approx(0.44)
    assert curves.steps == ["Change weight"]


def test_no_scale_moves_until_a_slider_is_let_go(drive):
    curves = Curves(drive, one_feature(curves=["joint", "discriminant", "ratio"]))
    driver, plot = curves.driver, curves.plot
    before = dict(plot.ranges), plot.frames(), plot.span
    slider = next(s for s in driver.space.priors.findChildren(Slider) if s.isVisible())
    end = QPoint(round(0.93 * slider.width()), slider.height() // 2)
    driver.press(slider, slider.rect().center())
    driver.move(slider, end)
    driver.settle()
    assert plot.sketch.panes[0].range[1] > 1.2 * before[0]["joint"][1]
    assert (plot.ranges, plot.frames(), plot.span) == before
    driver.release(slider, end)
    driver.until(lambda: plot.ranges == {pane.curve: pane.range for pane in plot.sketch.panes})


def test_the_probe_moves_by_click_and_arrows_and_so_do_the_handles(drive):
    curves = Curves(drive, one_feature())
    driver = curves.driver
    driver.click(curves.plot.viewport(), curves.pixel(5, 0.2))
    driver.settle()
    curves.plot.setFocus()
    driver.keys("Shift+Right")
    driver.settle()
    assert driver.scene.view.probe[0] == pytest.approx(5.6, abs=0.03)
    assert not curves.steps
    for key in "Down", "Down", "Shift+Left", "Shift+Left":
        driver.keys(key)
        driver.settle()
    assert driver.scene.truths[0].mean[0] == pytest.approx(-1.2)
    assert curves.steps == ["Move truth"]


def test_the_ratios_threshold_drags_up_and_down(drive):
    curves = Curves(drive, one_feature(curves=["log_ratio"]))
    curves.drag((6, np.log10(2)), (6, 2))
    assert curves.document.scene.rule.log_ratio == pytest.approx(np.log(100), abs=0.08)
    assert curves.panel.plot.drawn.boundary == pytest.approx(1 + np.log(10), abs=0.04)


def test_points_are_added_and_erased_on_the_rug(drive):
    curves = Curves(drive, one_feature(model="gaussian"))
    driver, plot = curves.driver, curves.plot

    def on_rug(place, row):
        rug = plot.rug_frame
        at = QPointF((place + 4) / 12 * rug.width(), rug.top() + (row + 0.5) / 2 * rug.height())
        return plot.area.topLeft() + at.toPoint()

    curves.use("Add points")
    for label, places in enumerate([(-1, 0, 1), (1, 3, 4)]):
        curves.document.choose_class(label)
        driver.drag(plot.viewport(), *(on_rug(each, label) for each in places))
        driver.settle()
    assert driver.scene.points.values[:, 0] == pytest.approx([-1, 0, 1, 1, 3, 4], abs=0.03)
    assert {"A", "true A"} < {tag.text for tag in plot.sketch.panes[0].tags}
    curves.use("Erase")
    driver.drag(plot.viewport(), on_rug(0.5, 1), on_rug(2, 1))
    assert driver.scene.points.labels.tolist() == [0, 0, 0, 1, 1]
    assert curves.steps == ["Add points", "Add points", "Erase"]


def test_a_truth_is_drawn_freehand(drive):
    curves = Curves(drive, one_feature())
    curves.document.choose_class(1)
    curves.use("Draw")
    curves.drag((-3.5, 0), (2, 0), (4, 1 / 6), (6, 0), (7.5, 0))
    truth = curves.document.scene.truths[1]
    density = np.exp(truth.log_density(np.array([[1.0], [3], [4]])))
    assert density == pytest.approx([0, 0.25, 0.5], abs=0.02)
    assert curves.steps == ["Draw truth"]
    assert curves.plot.sketch.score.startswith("boundary at 2.")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_names_stay_inside_the_plot_and_clear_of_each_other(drive, size):
    scene = with_line(drawn(*clouds(0, 5, 30)), curves=("joint", "posterior"))
    driver = drive(scene, size)
    driver.open_tab("Curves")
    plot = driver.space.line.plot
    for pane, frame in plot.panes():
        labels = plot.labels(pane, frame)
        assert {each.text for each in labels} >= set(scene.names)
        for k, each in enumerate(labels):
            assert frame.contains(each.box) or each.box.bottom() == frame.top()
            assert not any(each.box.intersects(other.box) for other in labels[:k])


@pytest.mark.parametrize("shown", [["joint"], ["density", "joint", "posterior"], ["risk", "ratio"]])
def test_in_half_a_stage_no_name_lies_on_a_curve_or_the_probe(drive, shown):
    classes = [{"name": "sea bass", "truth": gaussian(0)}, {"name": "salmon", "truth": gaussian(2)}]
    view = {"bounds": [[-3, 5]], "probe": [-1], "line": {"curves": shown}}
    driver = drive(written(classes=classes, model={"kind": "truth"}, view=view), (1280, 720))
    driver.open_tab("Curves")
    driver.space.stage.open_second("points")
    driver.settle()
    plot, names = driver.space.line.plot, set()
    for pane, frame in plot.panes():
        probe = QRectF(plot.x_of(plot.sketch.probe), frame.top(), 1, frame.height())
        for label in plot.labels(pane, frame):
            names.add(" ".join(label.text.split()))
            assert len(shown) > 1 or not label.box.intersects(probe)
            for shape in pane.strokes if frame.contains(label.box) else ():
                for start, end in pairwise(plot.pixels(pane, frame, shape.vertices)):
                    segment = QPainterPath(QPointF(*start))
                    segment.lineTo(*end)
                    assert not segment.intersects(label.box), label.text
    assert names >= {"say salmon"} if "risk" in shown else names >= {"salmon", "sea bass"}
    assert len(shown) > 1 or {"salmon called sea bass", "sea bass called salmon"} < names


def test_curves_that_lag_behind_a_removed_class_still_paint_and_drag(drive):
    curves = Curves(drive, one_feature())
    knob = curves.plot.marks()[-1]
    curves.document.edit("Remove class", remove_class, 1)
    assert not curves.plot.grab().isNull()
    assert knob.move(curves.document.scene, QPointF()) is curves.document.scene


def test_a_curve_drawn_in_an_empty_scene_appears(drive):
    curves = Curves(drive, set_dimensions(written(classes=[{"name": "A"}, {"name": "B"}]), 1))
    curves.use("Draw")
    middle = curves.plot.area.center()
    path = (middle + QPoint(x, y) for x, y in [(-100, 100), (0, -100), (100, 100)])
    curves.driver.drag(curves.plot.viewport(), *path)
    curves.driver.settle()
    (name,) = curves.plot.sketch.panes[0].tags
    assert (name.text, name.at[0]) == ("A", pytest.approx(0.5, abs=0.01))

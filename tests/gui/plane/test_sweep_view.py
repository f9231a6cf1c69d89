import io

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QPoint
from scenes import normal, written
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from bayes_gui.exports.making import exported, finished
from bayes_gui.exports.request import ExportRequest
from bayes_gui.plane.sweep.names import name_places
from bayes_gui.plane.sweep.scale import Scale
from bayes_gui.state.worker import Phase
from engine import Analysis
from engine.analysis import sweep_scores
from engine.analysis.sweep_scenes import value_in
from engine.core.memo import Memo
from engine.core.wording import percent
from engine.files.report import report
from engine.files.report_sweep import varied_reports
from engine.lessons.facts import PLANE


def small(model="knn,k=3", **sweep):
    truths = {"a": normal((0, 0)), "b": normal((1.5, 1))}
    classes = [{"name": n, "truth": truth, "sample": [12, 5]} for n, truth in truths.items()]
    return written(classes=classes, view={"sweep": sweep}).but(model=model)


def without_truths(scene):
    return scene.but(classes=tuple(replace(each, truth=None) for each in scene.classes))


def left_out_error(scene, k):
    rows = scene.points.roles == 0
    points = scene.points.values[rows], scene.points.labels[rows]
    return 1 - cross_val_score(KNeighborsClassifier(k), *points, cv=LeaveOneOut()).mean()


def at(plot, index):
    x = plot.area.left() + round(plot.along.places[index] * (plot.area.width() - 1))
    return QPoint(x, plot.area.center().y())


@pytest.fixture
def fits(monkeypatch):
    """Makes sweeps small, and lists the scenes that they analyse."""
    for name, value in {
        "sweep.REPEATS": 2,
        "sweep_variables.VALUES": 4,
        "sweep_variables.MOST_DRAWN": 60,
        "sweep_scores.MANY_POINTS": 200,
        "integration.COARSE_NODES": 800,
        "integration.PRECISE_NODES": 1500,
    }.items():
        monkeypatch.setattr(f"engine.analysis.{name}", value)
    scenes = []

    def counted(scene, **how):
        scenes.append(scene)
        return Analysis(scene, **how)

    monkeypatch.setattr(sweep_scores, "Analysis", counted)
    return scenes


def opened(drive, scene):
    driver = drive(scene, (1280, 720))
    driver.space.stage.open("sweep")
    driver.settle()
    return driver, driver.space.sweep, driver.space.sweep.plot


def test_the_marker_sets_the_value_over_curves_that_stay_still(drive, fits):
    driver = drive(small(), (1280, 720))
    panel, plot, history = driver.space.sweep, driver.space.sweep.plot, driver.document.history
    assert not fits
    driver.space.stage.open("sweep")
    driver.settle()
    values, heights = plot.sweep.values, {each.name: each.heights for each in plot.curves}
    errors = [left_out_error(driver.scene, k) for k in values]
    assert heights["cross-validated"] == pytest.approx(errors)
    assert {"training", "true", "Bayes error"} < set(heights) and "test" not in heights
    assert "more data would remove" in panel.caption.text()
    switch = driver.space.stage.switches["Compare"]
    assert abs(switch.geometry().center().y() - panel.controls.geometry().center().y()) < 3

    fits.clear()
    axes, view = (plot.bounds, plot.area), plot.viewport()
    driver.press(view, at(plot, 0))
    for index in 0, -2, -1:
        driver.move(view, at(plot, index))
        driver.settle()
        assert driver.scene.model.k == values[index] and not plot.is_stale
        assert (plot.bounds, plot.area) == axes
    driver.release(view, at(plot, -1))
    driver.settle()
    assert len(history.past) == 1
    for _ in range(2):
        driver.keys("Left")
    assert (driver.scene.model.k, len(history.past)) == (values[-3], 2)
    driver.click(panel.best)
    driver.settle()
    assert errors[values.index(driver.scene.model.k)] == min(errors)
    assert len(fits) <= len(values)  # only the precise true errors where the marker has rested

    panel.switches["test"].trigger()
    assert "test" in [each.name for each in plot.curves]
    driver.click(panel.strip.buttons["Gaussian (LDA)"])
    assert not panel.best.isEnabled()
    driver.settle()
    assert plot.sweep.variable.name != "k" and not plot.is_stale


def test_the_others_come_first_and_only_the_quoted_true_error_is_precise(drive, fits, monkeypatch):
    monkeypatch.setattr("engine.analysis.integration.COARSE_NODES", 60)  # so that the digits differ
    driver = drive(scene := small(bands=False, excess=False), (1280, 720))
    panel, plot, frames = driver.space.sweep, driver.space.sweep.plot, []
    driver.space.pipeline.shown.connect(frames.append)
    driver.space.stage.open("sweep")
    driver.settle()
    others, last = (frame.request for frame in frames[-2:])
    assert others.phase is Phase.EXTRA and others.jobs and panel not in others.jobs
    assert list(last.jobs) == [panel]
    assert len(fits) == len(plot.sweep.values) + 1

    reports = varied_reports(scene, "k", report, Memo())
    exact = [percent(each["true"]["error"]) for each in reports]
    assert exact != list(map(percent, plot.sweep.curve("true")))
    for index, text in enumerate(exact):
        driver.click(plot.viewport(), at(plot, index))
        driver.settle()
        assert f"true {text}" in panel.caption.text()
    panel.show_result(panel.found._replace(precise=None))
    assert "true ≈" in panel.caption.text()


def test_dragging_the_points_down_and_back_loses_none(drive, fits):
    scene = small("gaussian", vary="points", bands=False, excess=False)
    moved = scene.points.values + 0.01  # which no truth would draw again
    points = type(scene.points)(scene.points.features, moved, *scene.arrays[1:])
    driver, panel, plot = opened(drive, scene.but(points=points))
    fits.clear()
    driver.click(plot.viewport(), at(plot, 0))
    assert value_in(driver.scene, "points") == plot.sweep.values[0] < 24
    driver.click(plot.viewport(), at(plot, -1))
    driver.settle()
    assert value_in(driver.scene, "points") == 60 and len(fits) <= 2 and not panel.best.isEnabled()
    assert np.isin(moved[:, 0], driver.scene.points.values[:, 0]).all()

    driver.document.load("Open", without_truths(scene))
    driver.settle()
    driver.click(plot.viewport(), at(plot, 0))
    assert value_in(driver.scene, "points") == 24 and driver.space.notice.isVisible()
    driver.document.load("New", driver.space.blank_scene())
    driver.settle()
    assert "at least two classes" in plot.prompt


def test_the_gif_moves_the_marker_over_one_sweep(qapp, fits):
    scene = small("gaussian", vary="points", bands=False, excess=False)
    assert b"cross-validated" in finished(exported(ExportRequest(scene, ("sweep",)), ".svg"))
    once = len(fits)
    request = ExportRequest(scene, size=(400, 500), motion="sweep", frames=3)
    assert Image.open(io.BytesIO(finished(exported(request, ".gif")))).n_frames == 4
    assert 2 * once <= len(fits) <= 2 * once + 3  # and a precise true error for each frame


def test_a_lesson_quotes_the_best_value_and_the_split(fits):
    analysis = Analysis(small())
    best, error, *parts, true, least = (
        PLANE.value(name, analysis, True)
        for name in (
            *("sweep.best", "sweep.best-error", "estimation-error", "approximation-error"),
            *("true.error", "bayes.error"),
        )
    )
    assert error == pytest.approx(left_out_error(analysis.scene, int(best)))
    assert sum(each.value for each in parts) == pytest.approx(true.value - least.value)


def test_a_scale_places_and_steps_through_values():
    scale = Scale([1, 10, 100], is_log=True)
    assert [scale.place_of(x) for x in (0, 10**0.5, 1e9)] == pytest.approx([0, 0.25, 1])
    steps = (5, 1), (5, -1), (100, 1), (1, -1), (None, 1)
    assert [scale.next_value(*each) for each in steps] == [10, 1, 100, 1, 100]


def test_the_names_of_curves_that_coincide_do_not():
    curve = np.array([(0.0, 100), (400, 100)])
    first, second = name_places([curve, curve], [80, 80], 16, (400, 200))
    assert (abs(first - second) >= (80, 16)).any()
    assert all(8 <= abs(y - 100) < 16 for _, y in (first, second))

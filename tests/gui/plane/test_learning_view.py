"""The view of Bayesian learning, worked with the mouse and the keys."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from bayes_gui.cli.main import main
from engine import READY, save_scene


def pixel_of(plot, place):
    return (QPointF(plot.area.topLeft()) + QPointF(*plot.pixels(place))).toPoint()


def test_the_prior_is_dragged_typed_and_nudged_and_the_points_arrive(drive):
    driver = drive(READY["Fish"](), (1280, 720))
    stage, panel = driver.space.stage, driver.space.learning
    plot, fields = panel.plot, panel.prior.fields
    assert not stage.tabs["Fitting"].isVisible()
    driver.command("Model", "From prior to posterior")
    driver.settle()
    assert stage.tabs["Fitting"].isVisible()
    assert [mark.name for mark in plot.picture.marks] == ["MAP", "True mean"]
    driver.click(panel.step_button)
    driver.settle()
    assert plot.picture.marks[1].place == pytest.approx(panel.learnt.points[0])

    bounds, centre = plot.bounds, plot.picture.handles[0].place
    target = np.add(centre, (1, -0.5))
    driver.press(plot.viewport(), pixel_of(plot, centre))
    driver.move(plot.viewport(), pixel_of(plot, target))
    driver.settle()
    assert plot.bounds == bounds
    driver.release(plot.viewport(), pixel_of(plot, target))
    assert np.allclose(panel.learnt.prior.mean, target, atol=0.06)

    end = plot.picture.handles[1].place
    driver.drag(plot.viewport(), pixel_of(plot, end), pixel_of(plot, np.add(end, (1, 0.5))))
    driver.settle()
    assert np.allclose(plot.picture.handles[1].place, np.add(end, (1, 0.5)), atol=0.08)

    driver.choose(panel.choices["along"], driver.scene.axis_names[0])
    driver.settle()
    for key, text in {"prior_mean": "0", "prior_sd": "1", "known_sd": "2"}.items():
        driver.enter(fields[key][0], text)
    driver.enter(fields["prior_sd"][0], "-1")
    assert driver.space.notice.isVisible()
    driver.enter(panel.count, "3")
    driver.click(panel.step_button)
    driver.settle()
    assert panel.learnt.posterior.covariance[0] == pytest.approx([0.5])

    plot.setFocus()
    for keys in "Left", "Shift+Right":
        driver.keys(keys)
        driver.settle()
    assert panel.learnt.prior.mean[0] < 0 and panel.learnt.prior.covariance[0][0] > 1

    driver.click(panel.kinds.buttons["proportion"])
    driver.settle()
    driver.enter(fields["beta"][0], "5")
    driver.settle()
    assert plot.picture.curves["Prior"].numbers == "Beta(5, 1)"
    driver.click(panel.prior.reset)
    driver.enter(panel.count, str(panel.learnt.total - 1))
    driver.click(panel.play)
    driver.until(lambda: panel.play.text() == "Play")
    driver.settle()
    assert (panel.learnt.n, panel.learnt.prior.a) == (panel.learnt.total, 1)
    assert len(driver.document.history.past) == 8  # two drags, four numbers, the keys and Reset


def test_a_prior_is_work_and_the_points_seen_are_not(drive):
    driver = drive(READY["Fish"](), (1280, 720))
    document, panel, plot = driver.document, driver.space.learning, driver.space.learning.plot
    driver.command("Model", "From prior to posterior")
    driver.settle()
    assert not document.is_modified
    automatic, centre = panel.learnt.prior, plot.picture.handles[0].place
    driver.drag(plot.viewport(), *(pixel_of(plot, np.add(centre, by)) for by in (0, 0.3, 0.6)))
    driver.click(panel.step_button)
    driver.settle()
    dragged = panel.learnt.prior
    assert dragged != automatic and document.is_modified and len(document.history.past) == 1
    driver.keys("Ctrl+Z")
    driver.settle()
    assert (panel.learnt.prior, panel.learnt.n, document.is_modified) == (automatic, 1, False)
    document.redo()
    driver.settle()
    assert panel.learnt.prior == dragged and document.is_modified


def test_the_arrival_exports_as_a_gif(qapp, tmp_path):
    save_scene(READY["Fish"](), scene := tmp_path / "fish.bayes")
    options = "--view", "learning", "--frames", "3", "--size", "400x260"
    assert main(["render", str(scene), "-o", str(tmp_path / "mean.gif"), *options]) == 0
    with Image.open(tmp_path / "mean.gif") as gif:
        assert gif.n_frames == 3

"""The pictures of a fit's steps, in the window and as animations."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from scenes import clouds, drawn

from bayes_gui.cli.main import main
from engine import save_scene

OF_STEPS = {"responsibilities", "descent", "hidden"}


def scene_of(model):
    return drawn(*clouds(1, 2, 40)).but(model=model)


def test_step_alternates_between_e_and_m_and_play_finishes(drive):
    driver = drive(scene_of("mixture,components=2"))
    panel = driver.space.responsibilities
    assert OF_STEPS.intersection(driver.space.stage.offered) == {"responsibilities"}
    driver.open_tab("E and M")
    seen = []
    for name in "Restart", "Step", "Step", "Step":
        driver.click(panel.buttons[name])
        driver.settle()
        inks = {ink for _, ink, _ in panel.plot.drawing.marks}
        seen.append((driver.scene.pause_at, panel.state.text()[:8], inks))
    assert [each[:2] for each in seen] == [
        (0, "The firs"),
        (0, "E step 1"),
        (1, "M step 1"),
        (1, "E step 2"),
    ]
    assert {"faint"} == seen[0][2] != seen[1][2] == seen[2][2]
    driver.command("Model", "Watch the fit", "Step")
    driver.choose(panel.shown_class, "B")
    driver.settle()
    assert panel.state.text().startswith("M step 2")
    assert {shape for shape, *_ in panel.plot.drawing.marks} == {"triangle"}
    panel._timer.setInterval(1)
    driver.click(panel.buttons["Play"])
    driver.until(lambda: panel.state.text().startswith("Finished"))
    driver.until(lambda: panel.buttons["Play"].text() == "Play")


def test_the_path_follows_the_steps_the_method_and_the_weights(drive):
    driver = drive(scene_of("logistic"))
    panel = driver.space.descent
    driver.open_tab("Descent")
    driver.choose(panel.method, "Gradient descent")
    for name in "Restart", "Step", "Step":
        driver.click(panel.buttons[name])
    driver.settle()
    assert len(panel.contours.landscape.path) == 3 and "bias (" in panel.remark.text()
    assert panel.state.text().startswith("Gradient descent, step 2 of")
    driver.choose(panel.axes[1], "bias")
    driver.click(panel.as_surface, QPoint(5, panel.as_surface.height() // 2))
    driver.settle()
    assert "weight of x₂ (" in panel.remark.text() and panel.surface.isVisible()
    before = panel.surface.surface.stops
    driver.drag(panel.surface, QPoint(100, 50), QPoint(160, 70))
    driver.settle()
    assert np.isfinite(before).all() and not np.allclose(panel.surface.surface.stops, before)


def test_the_hidden_units_draw_on_the_plane_and_can_be_chosen(drive):
    driver = drive(scene_of("neural,hidden=3"))
    panel = driver.space.hidden
    driver.open_tab("Hidden units")
    with_lines = driver.plane.grab().toImage()
    driver.choose(panel.axes[1], "Unit 3")
    driver.settle()
    space = panel.plot.space
    assert space.places == pytest.approx(space.activations[:, [0, 2]])
    assert driver.plane.grab().toImage() != with_lines
    driver.keys("Ctrl+1")
    assert panel not in driver.space.plane.shown_overlays


@pytest.mark.parametrize(
    ("model", "view"),
    [("mixture", "responsibilities"), ("logistic", "descent"), ("neural,hidden=3", "hidden")],
)
def test_a_gif_of_the_view_plays_the_fit(qapp, tmp_path, model, view):
    save_scene(scene_of(model), file := tmp_path / "scene.bayes")
    options = "--view", view, "--frames", "3", "--size", "400x300"
    assert main(["render", str(file), "-o", str(tmp_path / "fit.gif"), *options]) == 0
    with Image.open(tmp_path / "fit.gif") as gif:
        pictures = set()
        for frame in range(gif.n_frames):
            gif.seek(frame)
            pictures.add(gif.convert("RGB").crop((0, 80, 400, 260)).tobytes())
    assert len(pictures) == 3

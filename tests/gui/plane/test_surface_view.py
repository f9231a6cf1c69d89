"""The Surface view in the real window, and its exports."""

import numpy as np
import pytest
from command_line import assert_refused, run, saved
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog
from scenes import drawn, known, normal, written

from bayes_gui.plane.surface.words import NO_DENSITY
from bayes_gui.window.exporting.dialog import ExportDialog
from engine.scene.surface_view import SurfaceView

BLUE_PEAK, ORANGE_PEAK = (-2, 1), (2, -1)


def hills(**fields):
    return known(normal(BLUE_PEAK, 0.6 * np.eye(2)), normal(ORANGE_PEAK), **fields)


@pytest.fixture
def surface(drive):
    """Opens a scene on the Surface tab, and gives the driver and the plot."""

    def opened(scene):
        driver = drive(scene)
        driver.click(driver.space.stage.tabs["Surface"])
        driver.settle()
        return driver, driver.space.surface.plot

    return opened


def pixel(plot, point):
    return QPoint(*plot.layers.frame.locate([point])[0].round().astype(int).tolist())


def colour_at(plot, at):
    return plot.grab().toImage().pixelColor(at).getRgb()[:3]


def test_each_hill_is_painted_in_its_colour(surface):
    _, plot = surface(hills())
    below = QPoint(0, 25)
    blue, orange = (colour_at(plot, pixel(plot, at) + below) for at in (BLUE_PEAK, ORANGE_PEAK))
    assert blue[2] > blue[0] + 60
    assert orange[0] > orange[2] + 60
    assert plot.layers.frame.raster.step == 1 / plot.devicePixelRatioF()


def test_a_drag_turns_and_tilts_it_with_no_step_of_undo(surface):
    driver, plot = surface(hills())
    front, start = (0.5, plot.layers.frame.ground.bottom + 0.01), QPoint(40, 40)
    before, steps = pixel(plot, front), []
    driver.space.pipeline.shown.connect(lambda _: steps.append(plot.layers.frame.raster.step))
    driver.drag(plot, start, start + QPoint(20, 10), start + QPoint(50, 25))
    driver.settle()
    assert driver.scene.view.surface == SurfaceView(turn=5, tilt=45)
    assert pixel(plot, front).x() > before.x()  # the near side follows the mouse
    assert steps[0] >= 2 > steps[-1]
    assert not driver.document.history.past and not driver.document.is_modified
    driver.drag(plot, start, start + QPoint(0, 300))
    assert driver.scene.view.surface.tilt == 90


def test_the_keys_turn_it_and_home_turns_it_back(surface):
    driver, plot = surface(hills())
    driver.click(plot, QPoint(40, 40))
    for key in "Left", "Left", "Right", "Up":
        driver.keys(key)
    assert driver.scene.view.surface == SurfaceView(turn=30, tilt=30)
    driver.keys("Home")
    assert driver.scene.view.surface == SurfaceView()


def test_the_angles_are_typed_and_follow_a_drag(surface):
    driver, plot = surface(hills())
    panel, refusals = driver.space.surface, []
    driver.document.refused.connect(refusals.append)
    for field, text in (
        (panel.turn, "-90"),
        (panel.tilt, "60"),
        (panel.tilt, "120"),
        (panel.turn, "x"),
    ):
        driver.click(field)
        field.selectAll()
        QTest.keyClicks(field, text + "\r")
    assert driver.scene.view.surface == SurfaceView(turn=270, tilt=60)
    assert len(refusals) == 2 and "from 5 to 90" in refusals[0]
    driver.drag(plot, QPoint(40, 40), QPoint(90, 65))
    driver.until(lambda: (panel.turn.text(), panel.tilt.text()) == ("250", "70"))


def test_a_turn_asks_no_other_view_unless_one_still_waits_for_an_edit(surface):
    driver, plot = surface(hills())
    requests = []
    driver.space.pipeline.shown.connect(lambda frame: requests.append(frame.request))
    plot.change(turn=40)
    driver.settle()
    assert list(requests[0].jobs) == [plot]
    driver.document.look(probe=(1.0, 1.0))
    plot.change(turn=50)
    driver.settle()
    live = next(each for each in requests if each.scene is driver.scene)
    assert len(live.jobs) > 1


def test_the_pinned_and_the_bayes_boundary_lie_on_the_hills_and_are_named(surface):
    bells = normal(BLUE_PEAK), normal(ORANGE_PEAK)
    scene = drawn([(-3, 0), (-2, 2), (-1, 1)], [(0, -2), (1, 0), (3, -1)])
    classes = [
        replace(c, truth=t) for c, t in zip(scene.classes, known(*bells).truths, strict=True)
    ]
    scene = replace(scene, classes=tuple(classes))
    driver, plot = surface(scene.viewed(bayes_boundary=False, surface=SurfaceView(tilt=90)))
    before = plot.layers.frame.boundary
    assert not plot.legend.isVisible()
    driver.document.toggle_pin()
    driver.document.edit("Loss", lambda scene: scene.but(loss=[[0, 50], [1, 0]]))
    driver.document.look(bayes_boundary=True)
    driver.settle()
    frame = plot.layers.frame
    for extreme in np.nanmin, np.nanmax:
        np.testing.assert_allclose(extreme(frame.rivals["pinned"], 0), extreme(before, 0), atol=4)
    bayes = frame.rivals["bayes"]
    points = [frame.pick(tuple(at)) for at in bayes[~np.isnan(bayes[:, 0])]]
    xs, ys = np.array([point for point in points if point is not None]).T
    np.testing.assert_allclose(-4 * xs + 2 * ys, np.log(50), atol=0.2)  # the log likelihood ratio
    names = ["Decision boundary", "Equal prior × density", "Pinned rule", "Bayes rule"]
    assert plot.legend.isVisible() and [entry.text for entry in plot.legend.entries] == names


def test_the_probe_is_dragged_over_the_hills(surface):
    driver, plot = surface(hills().viewed(probe=(0.0, -2.5)))
    driver.drag(plot, pixel(plot, (0, -2.5)), pixel(plot, (2, -2)))
    driver.settle()
    assert driver.scene.view.probe == pytest.approx((2, -2), abs=0.05)
    assert driver.scene.view.surface == SurfaceView()
    assert max(colour_at(plot, pixel(plot, driver.scene.view.probe))) < 70


def test_a_point_behind_a_hill_is_hidden_until_it_is_turned(surface):
    ring = [(np.cos(a), np.sin(a)) for a in np.arange(8) * np.pi / 4]
    view = SurfaceView(turn=0, tilt=10)
    driver, plot = surface(drawn(ring).viewed(surface=view, bounds=((-3, 3), (-3, 3))))
    north, south = 2, 6
    assert south in plot.layers.rows and north not in plot.layers.rows
    plot.change(turn=180)
    driver.settle()
    assert north in plot.layers.rows and south not in plot.layers.rows


def test_the_height_axis_stands_still_until_a_prior_is_let_go(surface):
    driver, plot = surface(hills(priors=[0.5, 0.5]))
    slider, before = driver.space.decision.priors.sliders[0], plot.layers.frame
    to = slider.rect().center() + QPoint(slider.width() // 4, 0)
    driver.press(slider, slider.rect().center())
    driver.move(slider, to)
    driver.settle()
    during = plot.layers.frame
    assert (during.scale, during.raster.camera) == (before.scale, before.raster.camera)
    assert during.raster.levels.max() > 1.3 * before.raster.levels.max()
    driver.release(slider, to)
    driver.settle()
    assert plot.layers.frame.scale.high > 1.3 * before.scale.high


def test_a_model_without_a_density_offers_the_rest_and_says_why(surface):
    driver, plot = surface(drawn([(0, 0), (1, 2), (2, 1)], [(3, 3), (4, 5), (5, 3)]))
    panel, buttons = driver.space.surface, driver.space.surface.heights.buttons
    driver.click(buttons["density"])
    driver.document.edit("Model", lambda scene: scene.but(model="logistic"))
    driver.settle()
    assert [name for name in buttons if buttons[name].isEnabled()] == ["posterior", "risk"]
    assert buttons["posterior"].isChecked() and panel.why_not.text() == NO_DENSITY
    assert plot.layers.frame.scale.height == "posterior"
    driver.document.undo()
    driver.settle()
    assert (plot.layers.frame.scale.height, panel.why_not.text()) == ("density", "")


def test_the_export_menu_writes_a_turning_gif(surface, tmp_path, monkeypatch):
    driver, _ = surface(written(classes=[{"name": "a", "truth": normal((0, 0))}]))
    path = tmp_path / "turn.gif"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    (entry,) = (a for a in driver.space.findChildren(QAction) if "Turning surface" in a.text())
    assert entry.isEnabled() and entry.isVisible()
    entry.trigger()
    dialog = driver.window.findChild(ExportDialog)
    assert dialog.request.views == ("surface",)
    for name, text in ("Frames", "3"), ("Width", "200"), ("Height", "150"):
        dialog.fields[name].entered.emit(text)
    dialog.save.click()
    driver.until(path.exists)
    with Image.open(path) as gif:
        assert (gif.n_frames, gif.size) == (3, (200, 150))


def test_the_export_dialog_starts_from_the_view_on_the_stage(surface):
    driver, _ = surface(hills())
    (entry,) = (a for a in driver.space.findChildren(QAction) if "Prior sweep" in a.text())
    entry.trigger()
    assert driver.window.findChild(ExportDialog).request.views == ("surface", "roc")


def test_render_writes_it_in_every_format(qapp, tmp_path):
    scene = saved(hills(), tmp_path / "hills.bayes")
    for name in "a.png", "a.svg", "a.pdf":
        options = "--view", "surface", "--size", "400x300"
        assert run("render", scene, "-o", tmp_path / name, *options).status == 0
    drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(f">{words}<" in drawing for words in ("A", "B", "x₁", "x₂", "prior × density"))
    assert "Height" not in drawing
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "a.png") as image:
        assert blue_is_left(image)

    options = "--animate", "turn", "--frames", "2", "--size", "300x200"
    assert run("render", scene, "-o", tmp_path / "a.gif", *options).status == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert blue_is_left(gif)
        gif.seek(1)
        assert not blue_is_left(gif)
    refused = run("render", scene, "-o", tmp_path / "b.gif", *options, "--view", "plane")
    assert_refused(refused, "only the surface turns")


def test_a_figure_of_a_surface_needs_two_features(qapp, tmp_path):
    scene = saved(known(normal([0], [[1]]), normal([2], [[1]])), tmp_path / "line.bayes")
    ran = run("render", scene, "-o", tmp_path / "a.png", "--view", "surface")
    assert_refused(ran, "needs two features")
    assert not (tmp_path / "a.png").exists()


def blue_is_left(image):
    red, _, blue = np.asarray(image.convert("RGB"), int).T
    return np.nonzero(blue > red + 80)[0].mean() < np.nonzero(red > blue + 80)[0].mean()

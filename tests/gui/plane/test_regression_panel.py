import pytest
from scenes import known, normal

from bayes_gui.style.theme import colour


def test_guesses_follow_the_probe_and_the_curve_is_on_the_plane(drive):
    scene = known(normal((0, 0), [[1, 1], [1, 8]]), normal((4, 0)))
    driver = drive(scene.viewed(bounds=((-6.0, 8.0), (-6.0, 6.0)), probe=(2.0, 4.0), legend=False))
    panel = driver.space.regression
    assert panel.prediction is None
    driver.open_drawer("Regression")
    driver.choose(panel.source, "Under A alone")
    driver.click(panel.boxes["mode"])
    driver.settle()
    assert {row[0].text: float(row[1].text) for row in panel.table.cells[1:]} == {
        "MAP": 2,
        "Mean": 2,
        "Median": 2,
        "Variance": 7,
    }
    assert driver.plane.grab().toImage().pixelColor(driver.pixel((-5, -5))).blue() == pytest.approx(
        colour("accent").blue(), abs=12
    )
    driver.trace((2, 4), (-1, 4))
    driver.settle()
    assert panel.prediction.mean.value == pytest.approx(-1, abs=0.1)
    driver.choose(panel.target, "Predict x₁ from x₂")
    driver.settle()
    assert panel.prediction.variance == pytest.approx(0.875)
    assert not driver.document.is_modified


def test_an_empty_scene_says_why_nothing_is_predicted(drive):
    driver = drive()
    driver.document.edit("New", lambda _: driver.space.blank_scene())
    driver.open_drawer("Regression")
    assert driver.space.regression.plot.prompt == "There is no fitted class to predict with."


def test_without_the_plane_it_has_its_own_plot_to_drag_on(drive):
    scene = known(normal((0, 0), [[1, 1], [1, 8]]))
    driver = drive(scene.viewed(bounds=((-6.0, 8.0), (-6.0, 6.0)), probe=(2.0, 4.0)))
    panel = driver.space.regression
    driver.open_drawer("Regression")
    assert not panel.curves.isVisible()
    driver.space.toggle_expansion("regression", alone=True)
    driver.settle()
    assert panel.curves.isVisible()
    driver.click(panel.curves.viewport(), panel.curves.area.center())
    driver.settle()
    assert panel.prediction.mean.value == pytest.approx(1, abs=0.15)
    driver.enter(panel.given, "-3")
    driver.settle()
    assert panel.prediction.mean.value == pytest.approx(-3)

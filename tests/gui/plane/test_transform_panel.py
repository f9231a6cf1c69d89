import numpy as np
import pytest
from scenes import clouds, drawn

from bayes_gui.plane.panels.transform import APPLY, WHITEN
from engine import READY


@pytest.fixture
def driver(drive):
    driver = drive(drawn(*(cloud * (30, 2) + 500 for cloud in clouds(0, 2, 20))))
    driver.open_drawer("Transform")
    return driver


def test_whitening_is_one_step_and_the_view_follows_there_and_back(driver):
    panel, before = driver.space.transform, driver.scene
    driver.choose(panel.whose, "all points")
    driver.click(panel.buttons[WHITEN])
    values = driver.scene.points.values
    assert np.cov(values.T, bias=True) == pytest.approx(np.eye(2))
    (left, right), _ = driver.scene.view.bounds
    assert -5 < left < values[:, 0].min() < values[:, 0].max() < right < 5
    driver.document.undo()
    assert driver.scene == before


def test_a_typed_matrix_is_applied_and_a_flat_one_refused(driver):
    panel, values = driver.space.transform, driver.scene.points.values
    driver.enter(panel.fields[0, 1], "1/3")
    driver.enter(panel.fields[1, 2], "-2,5")
    driver.click(panel.buttons[APPLY])
    assert driver.scene.points.values == pytest.approx(values @ [[1, 0], [1 / 3, 1]] + (0, -2.5))
    before = driver.scene
    driver.enter(panel.fields[1, 0], "3")
    driver.click(panel.buttons[APPLY])
    assert driver.scene is before
    assert driver.space.notice.isVisible()
    driver.choose(panel.examples, "Swap the axes")
    driver.click(panel.buttons[APPLY])
    assert np.array_equal(driver.scene.points.values, before.points.values[:, ::-1])


def test_one_feature_has_a_scale_and_a_shift(drive):
    driver = drive(READY["Fish by lightness"]())
    driver.open_drawer("Transform")
    panel = driver.space.transform
    scale, shift = (field for field in panel.fields.values() if field.isVisible())
    driver.enter(scale, "2")
    driver.enter(shift, "-1")
    driver.click(panel.buttons[APPLY])
    assert driver.scene.truths[0].mean == pytest.approx((2 * 5.5 - 1,))

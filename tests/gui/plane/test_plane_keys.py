"""The plane and the network from the keyboard, the wheel and the trackpad."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication
from scenes import drawn

from engine.networks.examples import NETWORKS
from engine.scene.ready_scenes import READY

VIEW = {"bounds": [[-6, 6], [-5, 5]], "probe": [4.5, 2]}
CLOUDS = [[-3, 0], [-2, 1], [-2, -1], [-4, 1]], [[3, 0], [2, 1], [2, -1], [4, 2]]


@pytest.fixture
def pad(qapp):
    kinds = QInputDevice.DeviceType.TouchPad, QPointingDevice.PointerType.Finger
    return QPointingDevice("pad", 7, *kinds, QInputDevice.Capability.Position, 2, 1)


def press(driver, *keys):
    for key in keys:
        driver.keys(key)


def tab_round(driver, key="Tab"):
    """The widgets that Tab visits before it comes back."""
    start, visited = QApplication.focusWidget(), []
    for _ in range(200):
        driver.keys(key)
        visited.append(QApplication.focusWidget())
        if visited[-1] is start:
            return visited
    raise AssertionError(f"Tab is trapped in {visited[-1]}")


def test_tab_leaves_the_plane_and_comes_back_and_arrows_move_the_probe(drive):
    driver = drive(drawn(*CLOUDS, view=VIEW))
    driver.space.plane.setFocus()
    driver.keys("Tab")
    assert not driver.space.plane.hasFocus()
    driver.keys("Shift+Tab")
    assert driver.space.plane.hasFocus()
    press(driver, "Left", "Shift+Up")
    x, y = driver.scene.view.probe
    assert y - 2 > 3 * (4.5 - x) > 0
    assert not driver.document.history.past


def test_a_run_of_arrows_on_some_points_is_one_step_of_undo(drive):
    driver = drive(drawn(*CLOUDS, view=VIEW))
    before = driver.scene.points.values
    driver.space.plane.setFocus()
    press(driver, "Return", "Right", "Right", "Down")
    shift = driver.scene.points.values - before
    assert shift[7, 0] == pytest.approx(-2 * shift[7, 1]) and shift[7, 0] > 0
    assert not shift[:7].any()
    press(driver, "Shift+Return", "Up", "Up")
    assert driver.document.selection.tolist() == [4, 7]
    assert len(driver.document.history.past) == 2
    press(driver, "Ctrl+Z", "Ctrl+Z")
    np.testing.assert_array_equal(driver.scene.points.values, before)


def test_enter_draws_a_point_at_the_probe(drive):
    driver = drive(drawn(*CLOUDS, view=VIEW))
    driver.space.plane.setFocus()
    press(driver, "P", "Return")
    assert driver.scene.points.values[8].tolist() == [4.5, 2]


def test_space_takes_a_handle_for_the_arrows(drive):
    driver = drive(READY["Fish"]().viewed(truth_handles=True))
    before = driver.scene
    driver.space.plane.setFocus()
    press(driver, "Space", "Right", "Right")
    shift = np.subtract(driver.scene.truths[0].mean, before.truths[0].mean)
    assert shift[0] > 0 and shift[1] == pytest.approx(0)
    assert driver.scene.view.probe == before.view.probe
    assert len(driver.document.history.past) == 1


def test_a_notch_zooms_even_if_the_mouse_is_called_a_touchpad(drive, pad):
    driver = drive(drawn(*CLOUDS, view=VIEW))
    width = driver.space.plane.plane.pixel[0]
    driver.wheel((0, 0), 120, device=pad)
    assert driver.space.plane.plane.pixel[0] == pytest.approx(width / 1.2)


def test_the_network_pans_with_two_fingers_and_zooms_by_a_pinch(drive, pad):
    canvas = drive(NETWORKS["Fish"]).space.canvas

    def card():
        return canvas.sheet.boxes["Lightness"].rect

    before, at = card(), QPointF(50, 50)
    how = Qt.NoButton, Qt.NoModifier, Qt.ScrollUpdate, False, Qt.MouseEventNotSynthesized, pad
    QApplication.sendEvent(canvas, QWheelEvent(at, at, QPoint(25, 10), QPoint(0, 40), *how))
    assert card().getRect() == pytest.approx(before.translated(25, 10).getRect())
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, pad, 2, at, at, at, 0.1, QPointF())
    QApplication.sendEvent(canvas, pinch)
    assert card().width() == pytest.approx(1.1 * before.width())


@pytest.mark.parametrize("key", ["Tab", "Shift+Tab"])
def test_tab_visits_the_fields_of_a_network_and_comes_back(drive, key):
    driver = drive(NETWORKS["Fish"].viewed(selected="Lightness"))
    space = driver.space
    space.canvas.setFocus()
    assert {space.node.name, space.node.states, space.table.grid} <= set(tab_round(driver, key))

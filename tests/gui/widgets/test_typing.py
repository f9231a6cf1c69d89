"""What is typed is what is stored, and none of it is taken for a shortcut."""

import pytest
from panels import loss_cell
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView
from scenes import clouds, drawn, fish

from engine import Network, Node
from engine.networks.examples import NETWORKS
from engine.scene import truth_edits

KEYS = {
    "\t": Qt.Key.Key_Tab,
    "\n": Qt.Key.Key_Return,
    "\b": Qt.Key.Key_Backspace,
    "\x1b": Qt.Key.Key_Escape,
}


def press(driver, text):
    """Through the window, so that its shortcuts get their chance."""
    for letter in text:
        QTest.keyClick(driver.window.windowHandle(), KEYS.get(letter, letter))
        QApplication.processEvents()


def truth_fields(drive, kind="gaussian"):
    driver = drive(truth_edits.set_truth_kind(fish(), 0, kind))
    driver.click(driver.space.data.pages.buttons["distributions"])
    return driver, driver.space.data.truth.editors[0].fields


def shortcuts_set_off(driver):
    fired = []
    for action in driver.window.findChildren(QAction):
        action.triggered.connect(lambda _=False, action=action: fired.append(action.text()))
    return fired


@pytest.mark.parametrize(
    "matrix", [((2, 2.5), (2.5, 4)), ((0.01, -0.02), (-0.02, 0.09)), ((9, 0), (0, 0.25))]
)
def test_a_covariance_is_typed_cell_by_cell_over_any_other(drive, matrix):
    driver, fields = truth_fields(drive)
    for (a, b), (c, d) in ((5, 4), (4, 5)), matrix, ((1, 1.5), (1.5, 3)):
        driver.click(fields["covariance", 0, 0])
        press(driver, f"{a}\t{b}\t{c}\t{d}\t")
        assert driver.scene.truths[0].covariance == ((a, b), (c, d))
        assert not driver.space.notice.isVisible()
        assert not driver.space.data.truth.editors[0].problem.isVisible()


def test_axes_are_swapped_by_way_of_parallel_ones(drive):
    driver, fields = truth_fields(drive, "laplace")
    driver.click(fields["axes", 0, 0])
    press(driver, "0\t2\t3\t0\n")
    assert driver.scene.truths[0].axes == ((0, 2), (3, 0))


def test_weights_are_swapped_by_way_of_zeros(drive):
    driver, _ = truth_fields(drive, "mixture")
    panel = driver.space.data.truth.editors[0]
    for component, weight in (1, 0), (0, 0), (1, 3):
        driver.choose(panel.component, f"Component {component + 1}")
        driver.enter(panel.fields["weights", component], str(weight))
    assert driver.scene.truths[0].weights == (0, 3)


@pytest.mark.parametrize("ending", ["escape", "undo"])
def test_an_unfinished_matrix_says_so_and_goes_nowhere_else(drive, ending):
    driver, fields = truth_fields(drive)
    driver.click(fields["covariance", 0, 1])
    press(driver, "8\t")
    driver.enter(fields["mean", 0], "-4")
    assert (driver.scene.truths[0].mean[0], driver.scene.truths[0].covariance[0][1]) == (-4, 0)
    assert fields["covariance", 1, 0].text() == "8"
    assert driver.space.data.truth.editors[0].problem.isVisible()
    assert "positive definite" in driver.space.data.truth.editors[0].problem.text()
    assert not driver.space.data.truth.editors[1].problem.isVisible()
    driver.keys("Esc" if ending == "escape" else "Ctrl+Z")
    assert fields["covariance", 1, 0].text() == "0"
    assert not driver.space.data.truth.editors[0].problem.isVisible()


def test_priors_and_losses_are_typed_in_order(drive):
    driver = drive(drawn(*clouds(0, 3, 5), priors=(0.05, 0.05, 0.9)))
    driver.click(driver.space.decision.priors.fields[0])
    press(driver, ".7\t\t.25\t\t.05\n")  # a slider lies between each two
    assert driver.scene.priors == pytest.approx((0.7, 0.25, 0.05), abs=1e-15)
    driver.click(*loss_cell(driver, 0, 0))
    press(driver, "3\t0\t0\t-1\t.5\t2\t0\t0\t7\n")
    assert driver.scene.loss == ((3, 0, 0), (-1, 0.5, 2), (0, 0, 7))


def test_a_networks_rows_are_typed_in_order(drive):
    cause = Node("C", ("a", "b"), table=((0.5, 0.5),))
    effect = Node("E", ("x", "y", "z"), ("C",), ((0, 0, 1), (0.9, 0.1, 0)))
    driver = drive(Network((cause, effect)).viewed(selected="E"))
    grid = driver.space.table.grid
    driver.click(grid.viewport(), grid.visualRect(grid.model().index(0, 1)).center())
    press(driver, ".6\t.3\t.1\t0\t.25\t.75\n")
    assert driver.scene.node("E").rows == ((0.6, 0.3, 0.1), (0, 0.25, 0.75))


def test_the_rounded_loss_that_a_cell_shows_can_be_typed(drive):
    driver = drive(fish(loss=((0, 0.718281), (1, 0))))
    shown = driver.space.decision.loss.model().index(1, 2).data()
    driver.click(*loss_cell(driver, 0, 1))
    press(driver, f"{shown}\n")
    assert driver.scene.loss[0][1] == float(shown) != 0.718281


def test_a_number_is_corrected_straight_after_enter(drive):
    driver = drive(fish())
    fired = shortcuts_set_off(driver)
    driver.click(*loss_cell(driver, 1, 0))
    press(driver, "3\n.25\n")
    driver.click(driver.space.decision.priors.fields[0])
    press(driver, ".3\n")
    driver.settle()
    press(driver, ".2\n")
    assert (driver.scene.loss[1][0], driver.scene.priors[0], fired) == (0.25, 0.2, [])
    driver.keys("Ctrl+Z")
    assert driver.scene.priors[0] == 0.3


def test_a_field_is_dragged_straight_after_enter(drive):
    driver = drive(fish())
    driver.enter(field := driver.space.decision.priors.fields[0], "0.3")
    driver.drag(field, QPoint(10, 8), QPoint(30, 8), QPoint(50, 8))
    assert driver.scene.priors[0] == pytest.approx(0.4)


@pytest.mark.parametrize("place", ["plane", "Points", "Truth", "Transform", "digits", "network"])
def test_no_field_or_table_lets_a_shortcut_through_until_escape(drive, place):
    driver = drive(NETWORKS["Burglar alarm"].viewed(selected="Alarm"))
    driver.window.bring(place if place.islower() else "plane")
    driver.settle()
    area = driver.space
    if not place.islower():
        driver.open_drawer(place)
        area = driver.space.parts[place.lower()]
    tables = [each for each in area.findChildren(QTableView) if each.editTriggers()]
    fields = [w for w in (*tables, *area.findChildren(QLineEdit)) if w.isVisible()]
    if place == "digits":
        driver.click(driver.space.decision.reject, QPoint(6, 6))
        fields = [driver.space.decision.cost]
    fired, before = shortcuts_set_off(driver), driver.scene
    assert fields
    for field in filter(lambda each: each.isEnabled(), fields):
        # Backspace deletes the chosen points, and in the list of classes a digit picks one.
        own = {"Points": "\b", "Classes": "1"}.get(field.accessibleName(), "")
        for letter in ".1wAe-\b".replace(own, ""):
            field.setFocus()
            press(driver, letter)
            assert not fired, f"{letter!r} in {field.accessibleName()}"
            if isinstance(field, QLineEdit):
                field.undo()
            elif not field.hasFocus():
                press(driver, "\x1b")
        press(driver, "\x1b")
        fired.clear()
        press(driver, "..")
        assert fired == ["&Hide regions and numbers"] * 2
        fired.clear()
    assert driver.scene.but(view=before.view) == before

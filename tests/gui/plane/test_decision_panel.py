"""Priors, losses and thresholds, from their card and from the ROC."""

import numpy as np
import pytest
from panels import VIEW, boundary_xs, loss_cell, on_chart, row_of
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox
from scenes import clouds, drawn, fish

from engine import Analysis, Role
from engine.analysis.tuning import tuned_priors
from engine.decision.criteria import Threshold
from engine.scene.edits import set_role


def test_typed_priors_and_losses_give_the_textbook_numbers(drive):
    driver = drive(fish(view=VIEW))
    driver.enter(driver.space.decision.priors.fields[0], "2/3")
    assert boundary_xs(driver) == pytest.approx((1.346574,) * 2, abs=0.01)
    driver.click(*loss_cell(driver, 0, 1))
    driver.type("5")
    assert boundary_xs(driver) == pytest.approx((0.541855,) * 2, abs=0.01)
    for title in "True", "Bayes rule":
        assert row_of(driver.space.scores.table, title) == ["22.0%", "0.317"]
    assert driver.space.roc.reading.points[0] == pytest.approx((0.293959, 0.9276), abs=2e-4)
    assert driver.space.probe.verdict.text == "Say B, though A is likelier"
    assert "0.4\n= 0.2 (losses) × 2 (priors)" in driver.space.decision.rule.words.text()


def test_a_slider_and_a_scrubbed_loss_act_during_the_drag_as_one_step_each(drive):
    driver = drive(fish(view=VIEW))
    slider = driver.space.decision.priors.sliders[0]
    for widget, start in (slider, slider.rect().center()), loss_cell(driver, 1, 0):
        before = boundary_xs(driver)[0]
        driver.press(widget, start)
        for shift in 10, 20, 30:
            driver.move(widget, start + QPoint(shift, 0))
        assert boundary_xs(driver)[0] > before + 0.1
        driver.release(widget, start + QPoint(30, 0))
    assert [step.name for step in driver.document.history.past] == ["Change priors", "Change loss"]


def test_a_bad_entry_is_refused_in_place_and_changes_nothing(drive):
    driver = drive(fish(view=VIEW))
    start, field = driver.scene, driver.space.decision.priors.fields[0]
    for text, cause in ("-0.1", "between 0 and 1"), ("0:0", "all be 0"), ("half", "not a number"):
        driver.enter(field, text)
        assert cause in driver.space.notice.text()
        assert (driver.scene, field.text()) == (start, "0.5")
    driver.open_drawer("Truth")
    driver.enter(list(driver.space.truth.editors[0].fields.values())[3], "7")
    assert "positive definite" in driver.space.notice.text()
    assert driver.scene.truths == start.truths


def test_reject_opens_a_hatched_band(drive):
    driver = drive(fish(view=VIEW))
    driver.click(driver.space.decision.reject, QPoint(6, 6))
    assert boundary_xs(driver) == pytest.approx((0.306853, 1.693147), abs=0.01)
    assert len(driver.space.plane.layers.picture.rejected)
    assert driver.space.probe.verdict.text.startswith("Reject")
    assert len(driver.space.roc.reading.points) == 2


def test_a_further_action_is_added_and_named(drive):
    driver = drive(fish(view=VIEW))
    driver.command("Model", "Actions and tuning", "Add an action")
    driver.click(*loss_cell(driver, 2, -1))
    driver.type("ask again")
    driver.settle()
    assert driver.space.probe.verdict.text.startswith("Ask again")
    red, green, blue = driver.colour_at((1, 2))
    assert green >= max(red, blue)


def test_dragging_the_operating_point_moves_the_boundary_and_not_the_priors(drive):
    driver = drive(fish(view=VIEW))
    widget, start = on_chart(driver, (0.16, 0.84))
    driver.drag(widget, start, on_chart(driver, (0.05, 0.63876))[1])
    assert isinstance(driver.scene.rule, Threshold)
    assert driver.scene.priors == "counted"
    assert boundary_xs(driver) == pytest.approx((1.644854,) * 2, abs=0.03)
    driver.command("View", "ROC", "Detecting", "A")
    assert boundary_xs(driver) == pytest.approx((1.644854,) * 2, abs=0.03)


def choose_plot(driver, caption):
    menu = driver.space.roc.options
    menu.aboutToShow.emit()
    plots = next(each for each in menu.actions() if each.text() == "Plot").menu()
    next(each for each in plots.actions() if each.text() == caption).trigger()


def test_the_histogram_sets_the_threshold_and_the_risk_plot_the_prior(drive):
    driver = drive(fish(view=VIEW))
    choose_plot(driver, "Ratios")
    driver.settle()
    driver.click(*on_chart(driver, (2, 0.02)))
    assert boundary_xs(driver) == pytest.approx((2, 2), abs=0.06)
    choose_plot(driver, "Prior")
    driver.settle()
    driver.click(*on_chart(driver, (0.8, 0.1)))
    assert driver.scene.priors == pytest.approx((0.2, 0.8), abs=0.01)


def test_neyman_pearson_is_chosen_and_typed(drive):
    driver = drive(fish(view=VIEW))
    driver.choose(driver.space.decision.rule.kind, "Neyman–Pearson")
    driver.enter(driver.space.decision.rule.alarms, "1%")
    assert boundary_xs(driver) == pytest.approx((2.326348,) * 2, abs=0.01)


def test_a_table_announces_only_the_cell_that_changed(drive):
    driver, changed = drive(fish()), []
    table = driver.space.decision.loss.model()
    table.dataChanged.connect(lambda first, last: changed.append((first.row(), last.column())))
    table.headerDataChanged.connect(lambda: changed.append("headings"))
    table.setData(table.index(2, 1), "7")
    assert (changed, table.index(2, 1).data()) == ([(2, 1)], "7")


def test_tuning_sets_the_priors_and_gives_way_to_an_edit(drive):
    scene = drawn(*clouds(3, 2, spread=0.8))
    driver = drive(scene)
    driver.command("Model", "Actions and tuning", "Tune the priors")
    assert "needs validation points" in driver.space.notice.text()

    driver.document.reset(scene := set_role(scene, np.arange(0, 400, 3), Role.VALIDATION))
    driver.space.decision.tune_priors()
    driver.click(driver.space.decision.priors.mode.buttons["equal"])
    driver.settle()
    assert driver.scene.priors == "equal"

    driver.command("Model", "Actions and tuning", "Tune the priors")
    assert driver.scene.priors == tuned_priors(scene, Analysis(scene)).priors
    assert "mean loss on the validation points" in driver.space.notice.text()


def test_a_key_opens_no_list_during_a_drag(drive):
    driver = drive()
    slider = driver.space.decision.priors.sliders[0]
    driver.space.model.findChild(QComboBox).setFocus()
    driver.press(slider, slider.rect().center())
    QTest.keyClick(driver.window.windowHandle(), Qt.Key.Key_Space)
    assert QApplication.activePopupWidget() is None
    driver.release(slider, slider.rect().center())
    assert driver.document.gesture is None

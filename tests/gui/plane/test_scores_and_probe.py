"""The numbers beside the plane."""

import numpy as np
import pytest
from panels import VIEW, loss_cell, row_of, score_of, working
from PySide6.QtCore import QPoint
from scenes import clouds, drawn, fish, known, normal, written

from bayes_gui.widgets.readout import Cell


def test_a_question_mark_in_the_probe_marginalises_everywhere(drive):
    truths = normal((-3, 0)), normal((0, 0)), normal((3, 2))
    driver = drive(known(*truths, view={"probe": [0, 2]}))
    driver.enter(driver.space.probe.place[0], "?")
    driver.settle()
    assert row_of(working(driver.space.probe), "C")[-1] == "0.787"
    assert driver.space.probe.filled_in.text() == "Filling in the mean says B (0.915)"
    assert "not observed" in driver.space.plane.x_axis.label.toPlainText()
    assert float(score_of(driver.space.scores.table, "filled in", "Error")[:-1]) > 40
    assert len(driver.space.plane.layers.rivals["filled in"])


def test_the_probe_counts_votes_and_measures_distances(drive):
    pile = drawn(
        [[0, 0]] * 7 + [[9, 9]], [[0, 0]] * 3, model={"kind": "knn"}, view={"probe": [0, 0]}
    )
    driver = drive(pile)
    assert row_of(working(driver.space.probe), "A") == ["7", "0.700"]
    assert driver.space.plane.layers.piles[0].counts == ((0, 7), (1, 3))
    driver = drive(known(normal((0, 0), [[1, 0.8], [0.8, 1]]), view={"probe": [1, -1]}))
    driver.command("View", "Probe", "Distances")
    assert row_of(working(driver.space.probe), "A")[:2] == ["3.162", "1.414"]


def test_a_pin_keeps_the_rule_and_shows_what_it_would_cost_now(drive):
    driver = drive(fish(priors=[2, 1], view=VIEW))
    driver.click(driver.space.toolbar.pin)
    driver.click(*loss_cell(driver, 0, 1))
    driver.type("5")
    driver.settle()
    table = driver.space.scores.table
    risks = [score_of(table, title, "Risk") for title in ("True", "pinned, then", "pinned, now")]
    assert risks == ["0.317", "0.145", "0.487"]
    assert np.nanmean(driver.space.plane.layers.rivals["pinned"][:, 0]) == pytest.approx(
        1.346574, abs=0.01
    )


def test_a_pin_is_repriced_when_reject_arrives_and_dropped_with_its_classes(drive):
    driver = drive(fish(view=VIEW))
    driver.keys("K")
    driver.click(driver.space.decision.reject, QPoint(6, 6))
    driver.click(*loss_cell(driver, 0, 1))
    driver.type("3")
    driver.settle()
    table = driver.space.scores.table
    assert score_of(table, "pinned, now", "Risk") == "0.317"  # (1 + 3) / 2 x 0.1587
    driver.click(driver.space.data.add_button)
    assert driver.document.pinned is None


def test_knn_leads_with_each_point_left_out(drive):
    table = drive(drawn(*clouds(0, 2, 50, 0.5), model={"kind": "knn", "k": 1})).space.scores.table
    assert [row[0].text for row in table.cells[1:]] == ["Left out", "Training"]
    assert row_of(table, "Training") == ["0 of 100", "0.0%"]
    assert float(score_of(table, "Left out", "Error")[:-1]) > 10


def test_nothing_is_counted_where_there_are_only_true_distributions(drive):
    classes = [{"name": name, "truth": normal((x, 0))} for x, name in enumerate("ab")]
    driver = drive(written(classes=classes, model={"kind": "truth"}).viewed(confusion_on="true"))
    driver.open_drawer("Confusion")
    counts, rates = driver.space.confusion.unit.buttons.values()
    assert not counts.isEnabled()
    assert rates.isChecked()
    assert row_of(driver.space.scores.table, "Scores") == ["Error"]


def test_a_readout_paints_each_cell_in_its_own_place_and_ink(drive):
    table = drive(fish()).space.scores.table
    table.widths = 4.5, 0
    table.show_cells([[Cell("W", "#ff0000", left=True), Cell("")], [Cell(""), Cell("W" * 99)]])
    image = table.viewport().grab().toImage()

    def inks(row, column):
        box = table.visualRect(table.model().index(row, column))
        xs, ys = range(box.left(), box.right()), range(box.top(), box.bottom())
        return {image.pixelColor(x, y).name() for x in xs for y in ys}

    assert "#ff0000" in inks(0, 0) - inks(1, 1)
    assert len(inks(1, 1)) > 1
    assert inks(0, 1) == inks(1, 0) == {"#ffffff"}  # the long text is cut short


def test_the_probe_scrolls_to_the_class_that_it_names(drive):
    scene = drawn(*(np.add(clouds(1)[0][:9] / 9, (k, 0)) for k in range(10)), reject=0.99)
    driver = drive(scene.viewed(probe=tuple(scene.points.values[72:81].mean(axis=0).tolist())))
    probe, name = driver.space.probe, scene.names[8]
    assert probe.verdict.text == f"Say {name}"
    for table, title in (probe.bayes, name), (probe.risks, f"“{name}”"):
        row = [line[0].text for line in table.cells].index(title)
        assert table.viewport().rect().contains(table.visualRect(table.model().index(row, 0)))

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from bayes_gui.exports.making import exported, finished
from bayes_gui.exports.request import ExportRequest
from bayes_gui.plane.features.matrix_painting import Grid
from bayes_gui.plane.panels.all_scores import AllScoresPanel
from engine import (
    DATASETS,
    READY,
    Analysis,
    InputError,
    Points,
    Scene,
    SceneClass,
    open_file,
    rank_features,
    scores_on,
    set_features,
)
from engine.core.wording import percent


def iris():
    return open_file(DATASETS["Iris"]).scene


def wide():
    """The classes lie apart on the first feature alone."""
    labels = np.arange(30) % 2
    values = np.random.default_rng(0).random((30, 20))
    values[:, 0] += 4 * labels
    points = Points(tuple(f"<b>f{k}" for k in range(20)), values, labels, 0 * labels)
    return Scene((SceneClass("a", "#ff0000"), SceneClass("b", "#0000ff")), points)


def cell(plot, column, row):
    return Grid(plot.viewport().size(), len(plot.features[0])).cell(column, row)


def click_row(driver, table, row):
    driver.click(table.viewport(), table.visualRect(table.model().index(row, 1)).center())
    driver.settle()


def test_the_matrix_paints_scrolls_and_puts_features_on_the_plane(drive):
    driver = drive(wide())
    stage, plot = driver.space.stage, driver.space.matrix.plot
    assert plot.shown is None and not driver.space.ranking.scores
    driver.open_tab("Scatter matrix")
    image, box = plot.viewport().grab().toImage(), cell(plot, 0, 1)
    columns = {"#ff0000": [], "#0000ff": []}
    for x in range(box.left(), box.right()):
        for y in range(box.top(), box.bottom()):
            columns.get(image.pixelColor(x, y).name(), []).append(x)
    assert max(columns["#ff0000"]) < box.center().x() < min(columns["#0000ff"])

    driver.click(plot.viewport(), cell(plot, 2, 1).center())
    assert (driver.scene.axes, stage.shown) == ((2, 1), ("plane",))
    driver.open_tab("Scatter matrix")
    plot.setFocus()
    for _ in range(25):
        driver.keys("Right")
    driver.settle()
    assert "–20 across and 1–" in driver.space.matrix.caption.text()
    assert plot.horizontalScrollBar().value() == plot.horizontalScrollBar().maximum() > 0
    driver.keys("Return")
    assert driver.scene.axes == (19, 1)

    driver.open_tab("Scatter matrix")
    plot.horizontalScrollBar().triggerAction(
        plot.horizontalScrollBar().SliderAction.SliderToMinimum
    )
    driver.settle()
    driver.click(plot.viewport(), cell(plot, 2, 2).center())
    assert (driver.scene.layout, driver.scene.axes[0], stage.shown) == ("line", 2, ("line",))
    driver.document.undo()
    assert driver.scene.axes == (19, 1)

    driver.open_tab("Features")
    assert "Only 120 of the 190 pairs" in driver.space.ranking.caption.text()


def test_the_ranking_fills_greys_copies_and_is_chosen_from(drive):
    driver = drive(iris())
    space, panel = driver.space, driver.space.ranking
    driver.open_tab("Features")
    singles, pairs = rank_features(driver.scene)
    assert (panel.singles.listed, panel.pairs.listed) == (singles, pairs)
    assert "optimistic" in panel.caption.text() and "Scored" not in panel.caption.text()
    driver.click(space.stage.copy)
    best = f"1\t{' and '.join(pairs[0].names)}\t{pairs[0].wrong} of 150\t{percent(pairs[0].error)}"
    assert best in QApplication.clipboard().text()

    driver.document.edit("Change prior", Scene.but, priors=(1.0, 1.0, 30.0))
    assert panel.pairs.cells[1][1].ink == "faint" and "Scored 0 of 10" in panel.caption.text()
    driver.settle()
    assert panel.pairs.listed != pairs and "at these priors" in panel.title.text()
    table, last = panel.pairs, panel.pairs.listed[-1]
    table.show_scores(panel.pairs.listed[::-1], set(), True)
    driver.move(table.viewport(), table.visualRect(table.model().index(1, 1)).center())
    driver.document.undo()
    driver.settle()
    assert table.listed[0].columns == last.columns != pairs[0].columns  # under the pointer
    driver.move(panel.caption, panel.caption.rect().center())
    assert table.listed == pairs

    space.stage_step(["ranking"])
    space.stage.show_tabs(False)
    driver.settle()
    click_row(driver, panel.pairs, 2)
    assert (driver.scene.axes, space.stage.shown) == (pairs[1].columns, ("ranking", "plane"))
    driver.keys("Down")
    driver.keys("Return")
    assert driver.scene.axes == pairs[2].columns
    click_row(driver, panel.singles, 1)
    assert (driver.scene.axes[:1], space.stage.shown) == (singles[0].columns, ("ranking", "line"))


def test_all_the_features_and_the_fitted_ones_are_scored_and_gaps_are_explained(drive):
    scene = iris()
    values = scene.points.values.copy()
    values[:3, 0] = np.nan
    scene = scene.but(points=replace(scene.points, values=values), axes=(2, 3))
    driver = drive(set_features(scene, (0, 2, 3)))
    driver.open_tab("Features")
    every, fitted = ([cell.text for cell in row] for row in driver.space.ranking.sets.cells)
    assert every[0] == "All 4 features" and fitted[0].startswith("Fitted now: petal length")
    for row, analysis in (
        (every, Analysis(scene, all_features=True)),
        (fitted, Analysis(driver.scene)),
    ):
        error = scores_on(analysis, "cross_validated").error
        assert row[1:] == [f"{round(147 * error)} of 147", percent(error)]
    driver.open_tab("Scores")
    gaps = driver.window.findChild(AllScoresPanel).gaps
    assert gaps.isVisible() and "3 training rows with a missing value" in gaps.text()
    driver.document.edit("Fit on", set_features, ())
    driver.settle()
    assert not gaps.isVisible()


def test_pca_standardises_and_two_features_are_offered_neither_view(drive):
    driver = drive(iris())
    controls, stage = driver.space.tables.controls, driver.space.stage
    driver.space.data.open("table")
    driver.click(controls.views.buttons["pca"])
    driver.settle()
    assert "PC 1 92.5%, PC 2 5.3%" in controls.options.variance.text()
    for control in controls.options.standardise, controls.views.buttons["pca"]:
        driver.click(control, QPoint(8, control.height() // 2))
        driver.settle()
        assert "PC 1 73.0%, PC 2 22.9%" in controls.options.variance.text()
    driver.document.edit("Replace", lambda _: READY["Fish"]())
    driver.open_tab("Models")
    assert not {"matrix", "ranking"} & {*stage.offered, *driver.space.offered_figures()}
    assert not stage.switches["Compare"].buttons["ranking"].isVisible()


@pytest.mark.parametrize(("view", "words"), [("matrix", b"virginica"), ("ranking", b"of 150")])
def test_each_is_a_figure(qapp, view, words):
    assert words in finished(exported(ExportRequest(iris(), (view,)), ".svg"))
    with pytest.raises(InputError, match="more than two features"):
        finished(exported(ExportRequest(READY["Fish"](), (view,)), ".svg"))

"""Categorical features in the window: bands, bars and count tables."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bayes_gui.cli.main import main
from bayes_gui.plane.counts.words import working
from engine import DATASETS, Analysis, InputError, open_file
from engine.analysis import transforms
from engine.core.points import Points
from engine.files.scene_file import decode_scene, encode_scene
from engine.line.bars import draw_bars
from engine.line.prediction import predict
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_plane
from engine.plane.viewport import Viewport
from engine.scene import edits, truth_edits
from engine.scene.bands import shown_places
from engine.scene.extent import fitted_bounds
from engine.scene.feature_set import fit_exactly
from engine.scene.scene import Scene, SceneClass, View

PLANTS = DATASETS["Houseplants"]
SIZES = "large", "medium", "small"


def mixed(model="naive-bayes"):
    """A size across, and a weight up. Class a is mostly large, and b mostly small."""
    sizes = [0, 0, 0, 0, 1, 2, 2, 2, 2, 1, 1, 0]
    values = np.column_stack([sizes, [1, 3, 5, 7, 2, 6, 2, 4, 8, 4, 6, 9]])
    points = Points(("size", "weight"), values, np.repeat([0, 1], 6), np.zeros(12, int), (SIZES,))
    classes, view = (SceneClass("a"), SceneClass("b")), View(equal_axes=False)
    return Scene(classes, points, view=view).but(model=model)


@pytest.mark.parametrize("model", ["naive-bayes", "gaussian", "logistic", "knn,k=3"])
def test_every_pixel_of_a_band_has_the_decision_of_its_value(model):
    analysis = Analysis(scene := mixed(model))
    viewport = Viewport.showing(fitted_bounds(scene), 60, 40, False)
    assert (viewport.left, viewport.right) == (-0.5, 2.5)
    actions = draw_plane(PlaneInputs.of(analysis), viewport).actions[1:-1, 1:-1]
    ys = viewport.grid(1)[1][1:-1]
    for code in range(3):
        expected = analysis.decide(np.column_stack([np.full(40, code), ys]))
        assert (actions[:, 20 * code : 20 * code + 20] == expected[:, None]).all()


def test_jitter_stays_in_the_band_and_outlasts_other_points():
    scene = mixed()
    before = shown_places(scene.points, scene.axes)
    assert len(set(before[:, 0])) == 12
    assert (before.round() == scene.points.values).all()
    edited = edits.add_points(edits.remove_points(scene, np.array([1])), np.array([[7.3, 2.5]]), 0)
    assert (shown_places(edited.points, scene.axes)[:-1] == np.delete(before, 1, axis=0)).all()
    assert edited.points.values[-1].tolist() == [2, 2.5]


@pytest.mark.parametrize(
    "act",
    [
        transforms.standardised,
        transforms.whitened,
        lambda scene: transforms.mapped(scene, [[2, 0], [0, 1]]),
        lambda scene: truth_edits.set_truth_kind(scene, 0, "gaussian"),
        lambda scene: truth_edits.adopt_fit(scene, Analysis(scene).learnt),
        lambda scene: predict(Analysis(scene), fitted_bounds(scene)),
    ],
)
def test_what_needs_numbers_names_the_category(act):
    with pytest.raises(InputError, match="“size” is a category"):
        act(mixed())


def test_bars_are_prior_times_smoothed_share():
    drawing = draw_bars(Analysis(fit_exactly(mixed(), [0])))
    (pane,) = drawing.panes
    heights = [bar.vertices[1::4, 1] * pane.range[1] for bar in pane.areas]
    assert drawing.words == SIZES
    assert heights == pytest.approx(0.5 * (np.array([[4, 1, 1], [1, 2, 3]]) + 1) / 9)
    assert drawing.edges.tolist() == [1 / 3]


def test_a_value_that_training_never_saw_has_no_bars():
    scene = mixed()
    scene = edits.remove_points(scene, np.flatnonzero(scene.points.values[:, 0] == 1))
    for bar in draw_bars(Analysis(scene)).panes[0].areas:
        assert (bar.vertices[1::4, 1] > 0).tolist() == [True, False, True]


def test_the_mouse_the_keys_and_the_table_keep_to_the_bands(drive):
    driver = drive(mixed())
    space, document = driver.space, driver.document
    assert (space.plane.x_axis.words, space.plane.y_axis.words) == (SIZES, ())
    assert driver.colour_at((0.1, 0.6)) == driver.colour_at((0.45, 0.6))

    shown = shown_places(driver.scene.points, (0, 1))[0]
    assert abs(shown[0]) > 0.3  # far from where it would be picked without its jitter
    driver.trace(shown, (0.6, shown[1]))
    assert driver.scene.points.values[0] == pytest.approx([1, 1])
    driver.keys("Right")
    driver.keys("Right")
    assert driver.scene.points.values[0, 0] == 2
    driver.keys("Esc")
    driver.keys("B")
    driver.trace((1.7, 3))
    assert document.probe[0] == 2
    driver.keys("Left")
    assert document.probe[0] == 1
    driver.keys("S")
    driver.trace((0.1, 5), (0.2, 5))
    assert set(driver.scene.points.values[12:, 0]) == {0}

    driver.open_tab("Points")
    table = space.points.table
    index = table.model().index(0, 2)
    assert index.data() == "small"
    for word, code in ("medium", 1), ("?", np.nan):
        table.edit(index)
        driver.choose(table.indexWidget(index), word)
        np.testing.assert_equal(driver.scene.points.values[0, 0], code)
        assert index.data() == word
        table.reset()

    driver.open_tab("Surface")
    assert "“size” is a category" in space.surface.plot._prompt
    driver.open_tab("Curves")
    plot = space.line.plot
    assert plot.x_axis.words == SIZES
    driver.click(plot.viewport(), plot.area.topRight() + QPoint(-20, 60))
    assert document.probe[0] == 2
    driver.keys("Left")
    assert document.probe[0] == 1
    driver.choose(space.line.along, "weight")
    driver.settle()
    assert "“size” is a category" in plot.prompt


def test_a_table_of_words_opens_on_its_counts_and_a_click_sets_the_probe(drive):
    driver = drive()
    space, view = driver.space, driver.space.counts
    assert "counts" in space.stage.withheld
    space.tables.open_dataset("Houseplants")
    driver.settle()
    assert space.stage.shown == ("counts",)
    assert sorted(driver.scene.fitted) == [0, 1, 2, 3]

    with PLANTS.open() as file:
        rows = list(csv.DictReader(file))
    totals = Counter(row["outcome"] for row in rows)
    space.copy("counts")
    tables = QApplication.clipboard().text().split("\n\n")
    assert len(tables) == 4
    for (name, *classes), *values, _ in ([r.split("\t") for r in t.split("\n")] for t in tables):
        counts = Counter((row[name], row["outcome"]) for row in rows)
        for word, *cells in values:
            shares = [(counts[word, c] + 1) / (totals[c] + len(values)) for c in classes[:2]]
            expected = [counts[word, c] for c in classes[:2]] + shares
            assert list(map(float, cells)) == pytest.approx(expected, abs=5e-4)
    light = view.sheet.counts.tables[0]
    assert working(light, 0, 1, "a") == "P(light = dark | a) = (0 + 1) / (12 + 1 × 3) = 0.067"

    on_axis = driver.scene.axes[0]
    off = next(k for k in range(4) if k not in driver.scene.axes)
    driver.click(view.viewport(), view.place_of(on_axis, 0))
    driver.click(view.viewport(), view.place_of(off, 1))
    assert (driver.document.probe[0], driver.scene.view.probe_others[off]) == (0, 1)
    driver.click(view.viewport(), view.place_of(off, 1))
    assert driver.scene.view.probe_others[off] is None
    for key in [Qt.Key.Key_Right] * (off + 1) + [Qt.Key.Key_Down]:
        QTest.keyClick(view, key)
    assert driver.scene.view.probe_others[off] == 0

    driver.document.edit("Model", lambda scene: scene.but(model="logistic"))
    driver.settle()
    assert view.sheet is None
    driver.keys("Ctrl+Z")
    driver.keys("Ctrl+Z")
    assert space.stage.shown == ("plane",)


def test_a_lesson_shows_the_counts_in_the_steps_that_name_them(drive):
    scene = json.loads(encode_scene(open_file(PLANTS).scene))
    scene.pop("format")
    steps = [
        {"text": "Look.", "scene": scene, "panels": ["plane"]},
        {"text": "Count.", "scene": scene, "panels": ["counts", "probe"]},
    ]
    lesson = {"format": 1, "kind": "lesson", "title": "Words", "steps": steps}
    driver = drive()
    driver.window.session.open(decode_scene(json.dumps(lesson).encode()))
    driver.settle()
    assert driver.space.stage.shown == ("plane",)
    driver.window.session.turn(1)
    driver.settle()
    assert driver.space.stage.shown == ("counts",)
    assert len(driver.space.counts.sheet.counts.tables) == 4


def test_figures_carry_the_words_or_say_why_not(qapp, tmp_path, capsys):
    assert open_file(PLANTS).scene.model.kind == "naive-bayes"
    out = tmp_path / "figure.svg"
    for view in "counts", "plane", "curves":
        options = ["--x", "light", "--y", "pot", "--view", view, "-o", str(out)]
        assert main(["render", str(PLANTS), *options]) == 0
        assert all(f">{word}<" in out.read_text() for word in ("bright", "dark", "dim"))
    for table, view, reason in (
        (PLANTS, "surface", "a category"),
        (DATASETS["Iris"], "counts", "no count"),
    ):
        assert main(["render", str(table), "--view", view, "-o", str(out)]) != 0
        assert reason in capsys.readouterr().err

"""Fitting other features than the axes, and the probe's value of each."""

import math
from fractions import Fraction

import numpy as np
import pytest
from panels import score_of
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.naive_bayes import GaussianNB

from bayes_gui.plane.panels.probe_working import probe_tables
from engine import (
    DATASETS,
    Analysis,
    Points,
    Scene,
    SceneClass,
    load_scene,
    open_file,
    project,
    save_scene,
    set_features,
)

IRIS = open_file(DATASETS["Iris"]).scene.but(model="naive-bayes")


def texts(cells):
    return [[cell.text for cell in row] for row in cells]


def boats():
    """Made up: the sky, the wind and the tide on four days afloat and three ashore."""
    words = ("clear", "grey", "stormy"), ("calm", "gusty"), ("high", "low", "neap")
    values = [(0, 0, 0), (0, 1, 0), (1, 0, 1), (0, 0, 0), (2, 1, 1), (1, 1, 1), (1, 1, 0)]
    labels = np.array([0, 0, 0, 0, 1, 1, 1])
    points = Points(("sky", "wind", "tide"), np.array(values, float), labels, 0 * labels, words)
    scene = Scene((SceneClass("afloat"), SceneClass("ashore")), points, from_table=True)
    return set_features(scene.but(model="naive-bayes"), range(3))


def test_ticked_features_are_fitted_named_saved_and_undone(drive, tmp_path):
    driver = drive(IRIS)
    space, menu = driver.space, driver.space.data.fit_on.button.menu()
    menu.popup(driver.window.geometry().center())
    for action in menu.actions()[-2:]:  # it stays open between the two
        assert QApplication.activePopupWidget() is menu
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    menu.close()
    driver.window.activateWindow()
    driver.settle()
    values, labels = IRIS.points.values, IRIS.points.labels
    reference = GaussianNB(var_smoothing=0).fit(values, labels)
    wrong = np.flatnonzero(reference.predict(values) != labels)
    assert score_of(space.scores.table, "Training", "Wrong") == f"{len(wrong)} of 150"
    assert space.plane.layers.mistaken.tolist() == wrong.tolist()
    assert space.model.features.text() == "Fitted on all 4 features"
    assert space.plane.layers.notes[0].startswith("regions use x and y only")

    for field, text in zip(space.probe.values.fields, ("5", "1.6"), strict=True):
        driver.enter(field.number, text)
    driver.settle()
    expected = reference.predict_proba([[*driver.document.probe, 5, 1.6]])[0]
    shown = [float(text) for text in texts(space.probe.bayes.cells)[-1][1:]]
    assert shown == pytest.approx(expected, abs=5e-4)
    assert "petal width (cm) = 1.6" in space.plane.layers.notes[0]

    save_scene(driver.scene, tmp_path / "iris.bayes")
    saved = load_scene(tmp_path / "iris.bayes")
    assert (saved.fitted, saved.view.probe_others) == ((0, 1, 2, 3), (None, None, 5, 1.6))
    driver.command("Edit", "Undo")
    assert space.data.fit_on.button.text() == "3 of 4 features"
    driver.command("Data", "Axes", "Fit on", "The axes only")
    assert not space.probe.values.isVisible()
    assert space.plane.layers.notes == ()


def test_two_features_leave_no_choice(drive):
    space = drive().space
    parts = space.data.fit_on, space.model.features, space.probe.values, space.probe.factors
    assert not any(each.isVisible() for each in parts)


def test_words_are_chosen_from_menus_and_multiplied_as_counts(drive):
    driver = drive(boats())
    probe = driver.space.probe
    sky, wind, tide = (field.words for field in probe.values.fields)
    for menu, word in (sky, "clear"), (wind, "?"), (tide, "low"):
        driver.choose(menu, word)
    driver.settle()
    assert texts(probe.factors.cells)[1:] == [
        ["sky = clear", "4/7", "1/6"],
        ["× tide = low", "2/6", "3/5"],
    ]
    assert texts(probe.bayes.cells)[-1] == ["posterior", "0.717", "0.283"]  # 16/147 against 3/70
    driver.choose(tide, "neap")
    driver.settle()
    assert len(probe.factors.cells) == 2
    assert "never seen" in " ".join(row[0] for row in texts(probe.notes.cells))


def test_every_view_shows_a_slice_and_the_probe_turns_pages(drive):
    wine = set_features(open_file(DATASETS["Wine"]).scene, range(13))
    driver = drive(wine)
    values = driver.space.probe.values
    driver.choose(values.pages, "9 to 11 of 11")
    driver.enter(values.fields[2].number, "700")
    assert driver.scene.view.probe_others == (*[None] * 12, 700)
    for title in "Curves", "Surface", "Plane":
        driver.open_tab(title)
    driver.document.edit("Project", project, "pca")
    driver.settle()
    assert not values.fields[0].number.isEnabled()
    assert driver.space.plane.layers.picture


@pytest.mark.parametrize("seed", range(12))
def test_the_factors_shown_multiply_to_the_likelihood_shown(seed):
    point = (IRIS.points.values[12 * seed] + np.random.default_rng(seed).normal(0, 0.2, 4)).tolist()
    scene = set_features(IRIS, range(4)).viewed(probe=tuple(point[:2]), probe_others=tuple(point))
    table = probe_tables(Analysis(scene)).bayes
    _, *columns = zip(*texts([*table.factors[1:], table.cells[0]]), strict=True)
    for *factors, likelihood in columns:
        digits, _, power = likelihood.partition("e")
        unit = Fraction(10) ** (int(power or 0) - len(digits.partition(".")[2]))
        assert len(factors) == 4
        assert abs(math.prod(map(Fraction, factors)) - Fraction(likelihood)) < unit


def test_under_counts_every_likelihood_is_a_decimal_and_counted_priors_are_fractions():
    scene = boats().but(model="naive-bayes,smoothing=0").viewed(probe=(1, 1))
    likelihoods, priors, joints, _ = texts(probe_tables(Analysis(scene)).bayes.cells)
    assert likelihoods[1:] == ["0.0625", "0.6667"]  # 1/4 × 1/4, and 2/3 × 3/3
    assert priors[1:] == ["4/7", "3/7"]
    assert list(map(float, joints[1:])) == pytest.approx([1 / 28, 2 / 7], abs=5e-4)
    chosen = probe_tables(Analysis(scene.but(priors=(1, 3)))).bayes
    assert texts(chosen.cells)[1][1:] == ["0.25", "0.75"]

"""Counting people, and precision against recall, in the window."""

from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scenes import clouds, drawn, fish, known, normal
from scipy.stats import norm

from bayes_gui.plane.people import picture
from bayes_gui.plane.people.figures import Grid
from bayes_gui.plane.people.words import count_people
from engine import READY, Analysis, Points, Threshold
from engine.scene import edits
from engine.scene.people_view import PeopleView


def test_the_people_follow_the_prior_the_loss_and_their_controls(drive, monkeypatch):
    driver = drive(fish(priors=[0.99, 0.01]).but(rule=Threshold(0.0)), size=(1280, 720))
    driver.open_tab("People")
    panel, stamped = driver.space.people, []

    def said():
        driver.settle()
        return panel.picture.accessibleDescription()

    assert "distributions, in whole people. Say B: 165 = 8 B + 157 A. Say A: 835" in said()  # Φ(±1)
    assert "Positive predictive value: 5.1% ≈ 8 of 165" in said()
    monkeypatch.setattr(picture, "stamp", lambda _, places, *rest: stamped.append(places))
    panel.picture.grab()
    assert [len(run) for run in stamped] == [8, 157, 2, 833]
    places = np.concatenate(stamped)
    assert len(np.unique(places, axis=0)) == 1000
    assert (places < panel.picture.size().toTuple()).all()
    foot = QPoint(5, panel.picture.height() - 5)
    assert panel.picture.words_at(foot) == "Negative predictive value"

    driver.click(panel.grouping.buttons["class"])
    assert "Really B: 10 = 8 called B + 2 called A" in said()
    driver.choose(panel.positive, "A")
    assert "Sensitivity: 84.1% = 833 of 990" in said()
    driver.document.edit("Edit", lambda _: fish(reject=0.2))
    assert "Reject: 334 = 167 B + 167 A" in said()  # 500 (Φ(1 + ln 2) − Φ(1 − ln 2))
    driver.document.edit("Edit", lambda _: fish(priors=[0.8, 0.2]))
    assert "Sensitivity: 62.1% ≈ 124 of 200" in said()  # Φ(1 − ln 2)
    driver.document.edit("Edit", edits.set_loss, 0, 1, 4.0)
    assert "Sensitivity: 84.1% ≈ 168 of 200" in said()  # Φ(1)


@pytest.mark.parametrize("size", [(330, 300), (1200, 600)])
def test_the_exact_share_is_painted_beside_its_counts_at_any_size(qapp, monkeypatch, size):
    scene, written = fish(priors=[0.997, 0.003]).but(rule=Threshold(0.0)), []
    monkeypatch.setattr(picture.TextStyle, "write", lambda _, __, text, *at: written.append(text))
    view = picture.PeoplePicture()
    view.resize(*size)
    view.show_census(count_people(Analysis(scene), True).census)
    view.grab()
    share, counts = written[written.index("Sensitivity") + 1 :][:2]
    assert share == f"{norm.cdf(1):.1%}" and counts.startswith("≈ 3 of")
    assert "100.0%" not in written[:-3]


def test_the_dot_drags_the_threshold_along_the_precision_curve(drive):
    driver = drive(fish(priors=[0.9, 0.1]).viewed(roc_tab="precision-recall"))
    chart, before = driver.space.roc.chart, driver.scene

    def pixel(x):
        right, wrong = 0.1 * norm.sf(x - 2), 0.9 * norm.sf(x)
        place = chart.pixels((norm.sf(x - 2), right / (right + wrong)))
        return chart.area.topLeft() + QPoint(*place.round().astype(int).tolist())

    driver.drag(chart.viewport(), pixel(2), pixel(1), pixel(1.5))
    driver.settle()
    assert driver.scene.rule.log_ratio == pytest.approx(2 * 1.5 - 2, abs=0.08)
    assert chart.content.present.points[0][0] == pytest.approx(norm.sf(-0.5), abs=0.02)
    driver.keys("Ctrl+Z")
    assert driver.scene.rule == before.rule
    driver.document.edit("Edit", lambda scene: scene.but(priors=(1.0, 0.0)))
    driver.settle()
    assert chart.prompt == "Precision needs a prior above 0 for B."


def on_three_features():
    scene = READY["Fish"]()
    points = scene.points
    values = np.column_stack([points.values, np.sin(np.arange(len(points)))])
    return scene.but(points=Points(tuple("xyz"), values, points.labels, points.roles)).but(
        features=(0, 1, 2)
    )


@pytest.mark.parametrize(
    ("scene", "basis"),
    [
        (lambda: drawn(*clouds(0)), "training points"),
        (lambda: drawn(*clouds(0), test=clouds(1)), "test points"),
        (lambda: drawn(*clouds(0, 2), np.empty((0, 2))), "training points"),
        (lambda: known(*(normal((k, k % 2)) for k in range(8)), reject=0.5), "true distributions"),
        (on_three_features, "test points"),
    ],
)
def test_the_census_names_its_scores_and_adds_up_both_ways(scene, basis):
    for grouping in "decision", "class":
        view = PeopleView(group_by=grouping)
        census = count_people(Analysis(scene().viewed(people=view)), False).census
        assert basis in census.basis
        totals = Counter()
        for group in census.groups:
            totals.update({term.name: term.people for term in group.terms})
        assert totals == Counter({term.name: term.people for term in census.everyone.terms})
        assert totals.total() == 1000


def test_one_class_is_too_few():
    census = count_people(Analysis(drawn(clouds(0)[0], np.empty((0, 2)))), False).census
    assert census == "Counting people needs two classes."


def test_the_figures_fit_however_they_are_grouped():
    random = np.random.default_rng(0)
    for width, height, groups in random.integers((300, 100, 2), (1900, 900, 10), (100, 3)):
        grid, sizes = (
            Grid.fitting(width, height, groups),
            random.multinomial(1000, [1 / groups] * groups),
        )
        assert sum(map(grid.height_of, sizes)) <= height + 1e-6
        assert grid.places(1000)[:, 0].max() + grid.width / 2 <= width + 1e-6

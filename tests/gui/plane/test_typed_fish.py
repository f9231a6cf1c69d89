"""Two typed Gaussians and a loss of 5, from the example to the figure."""

import math
from xml.etree import ElementTree

import pytest
from clipping import clipped
from figure_text import SVG
from msgspec.structs import replace
from PySide6.QtCore import QLineF
from scenes import known, normal

from bayes_gui.exports.making import exported, finished
from bayes_gui.exports.request import ExportRequest
from bayes_gui.plane.panels.card_rule import LEAST_RISK, RATIO_TEST, stated_rule
from engine import READY, Analysis
from engine.card import decision_intervals
from engine.decision.criteria import Threshold
from engine.scene.extent import fitted_bounds

LOSS = (0.0, 5.0), (1.0, 0.0)


def typed(drive):
    driver = drive(READY["Fish by lightness"]().but(priors="equal", loss=LOSS), size=(1280, 700))
    driver.open_drawer("Truth")
    for editor, numbers in zip(driver.space.truth.editors, ("01", "21"), strict=True):
        for field, text in zip(list(editor.fields.values()), numbers, strict=True):
            driver.enter(field, text)
    driver.settle()
    return driver


def test_one_click_decides_by_the_distributions_and_the_figure_states_the_rule(drive):
    driver = typed(drive)
    note = driver.space.arrangement.sample_note
    assert note.isVisible() and list(clipped(driver.window)) == []
    driver.click(note.use_truth)
    driver.settle()
    assert driver.space.stage.hint.isVisible() and not note.isVisible()
    assert decision_intervals(Analysis(driver.scene))[0] == pytest.approx([1 - math.log(5) / 2])

    request = ExportRequest(driver.scene, ("curves", "card"))
    figure = ElementTree.fromstring(finished(exported(request, ".svg")))
    assert {
        "take the action of least risk R",
        "sea bass 0.5, salmon 0.5",
        "say sea bass: 0 if really sea bass, 5 if really salmon",
        "say salmon: 1 if really sea bass, 0 if really salmon",
        "lightness = 0.1953",
    } <= {each.text for each in figure.iter(f"{SVG}text")}


def test_the_card_has_the_rules_formula_unless_the_largest_discriminant_decides():
    scene = known(normal([0, 0]), normal([2, 0]))
    scenes = scene, scene.but(loss=LOSS), scene.but(reject=0.2), replace(scene, rule=Threshold(1))
    rules = [stated_rule(Analysis(each)) for each in scenes]
    assert [rule.formula for rule in rules] == ["", LEAST_RISK, LEAST_RISK, RATIO_TEST]
    assert rules[2].facts[-1][1].startswith("reject: 0.2 if really")
    assert "θ = 2.72" in dict(rules[3].facts)["rule"]


def test_the_view_follows_typed_means_unless_it_was_zoomed_out_and_a_button_fits_it(drive):
    driver = typed(drive)
    (low, high), _ = driver.scene.view.bounds
    assert low < -3 and 5 < high < 9
    driver.document.look(bounds=(far := ((-40.0, 40.0), (0.0, 1.0))))
    driver.enter(next(iter(driver.space.truth.editors[1].fields.values())), "1")
    assert driver.scene.view.bounds == far
    driver.click(driver.space.line.fit)
    assert driver.scene.view.bounds == fitted_bounds(driver.scene)


def test_presented_errors_are_named_on_their_own_sides(drive):
    driver = typed(drive)
    driver.click(driver.space.arrangement.sample_note.use_truth)
    driver.document.look(bounds=((-4.7, 13.6), (0.0, 1.0)), probe=(6.8, 0.5))
    driver.present(1280, 720)
    plot = driver.space.line.plot
    labels = {each.text.replace("\n", " "): each for each in plot.labels(*plot.panes()[0])}
    left, right = labels["salmon called sea bass"], labels["sea bass called salmon"]
    assert left.box.right() < plot.x_of(plot.sketch.edges[0]) < right.box.left()
    assert left.leader.intersects(right.leader)[0] != QLineF.IntersectionType.BoundedIntersection

"""The boundary's equation on the model card: its sides, its lines and its copy."""

import re

import numpy as np
import pytest
from clipping import clipped
from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication
from scenes import clouds, drawn, fish

from engine import Analysis
from engine.analysis.boundary import boundary_edges
from engine.core.points import Points
from engine.scene.edits import set_threshold


def evaluated(terms, x, y):
    """A side of an equation at some points, from its text alone."""
    total = 0
    for term in terms:
        sign, size, powers = re.fullmatch(r"([+−]?) ?([\d.e-]*) ?(.*)", term).groups()
        factors = {"": 1, "x₁": x, "x₂": y, "x₁²": x * x, "x₂²": y * y, "x₁·x₂": x * y}
        total = total + (-1 if sign == "−" else 1) * float(size or 1) * factors[powers]
    return total


@pytest.mark.parametrize("seed", range(24))
def test_each_side_has_the_action_that_it_is_said_to(seed):
    random = np.random.default_rng(seed)
    model = [{}, {"shared": True}, {"kind": "logistic", "degree": 2}][seed % 3]
    loss = [[0, 3], [1, 0]] if seed % 5 else [[3, 0], [0, 1]]
    scene = drawn(*clouds(seed, 2, 30, 0.8), model=model, loss=loss, reject=[None, 0.3][seed % 2])
    analysis = Analysis(set_threshold(scene, -0.5) if seed % 7 == 0 else scene)
    points = random.normal(0, 2, (500, 2))
    actions = np.array(scene.actions)[analysis.decide(points)]
    edges = boundary_edges(analysis)
    assert edges
    for equation, greater, less in edges:
        gap = evaluated(equation.left, *points.T) - evaluated(equation.right, *points.T)
        assert (gap[actions == greater] > -0.02).all()
        assert (gap[actions == less] < 0.02).all()
        assert {greater, less} <= set(actions)


@pytest.mark.parametrize("width", [1280, 1500])
def test_a_long_equation_breaks_between_terms_and_copies_whole(drive, width):
    scene = drawn(*clouds(3, 2, 30))
    values, labels = scene.points.values, scene.points.labels
    points = Points(("bill length + tip", "flipper - span"), values, labels, scene.points.roles)
    driver = drive(replace(scene, points=points), size=(width, 800))
    driver.open_drawer("Parameters")
    card = driver.space.card
    texts = [row[0].text for row in card.table.cells]
    first, *more = lines = texts[texts.index("equation") + 1 : texts.index("its sides")]
    sides = texts[texts.index("its sides") + 1 : texts.index("error bounds")]
    assert more
    assert "=" not in first
    assert all(line[:2] in ("+ ", "− ", "= ", "·(") and "=" not in line[1:] for line in more)
    assert all(line.count("(") == line.count(")") for line in lines)
    assert not set(lines) & set(clipped(card))
    driver.click(card.copy)
    copied = QGuiApplication.clipboard().text().split("\n")
    assert copied == [" ".join(lines).replace(" ·", "·"), " ".join(sides)]


def test_the_sides_are_named_and_only_an_equation_can_be_copied(drive):
    driver = drive(fish())
    driver.open_drawer("Parameters")
    driver.click(driver.space.card.copy)
    expected = "x₁ = 1\n“B” where left > right, “A” where left < right"
    assert QGuiApplication.clipboard().text() == expected
    driver.document.edit("Change priors", replace, priors=(1.0, 0.0))
    driver.settle()
    assert not driver.space.card.copy.isEnabled()

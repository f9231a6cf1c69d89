"""The fitted parameters, which unfold in the Model card."""

import numpy as np
from clipping import clipped
from scenes import fish

from engine.core.points import Points
from engine.lessons.lesson import Lesson, Step


def test_the_parameters_unfold_in_the_card_and_expand_with_it(drive):
    driver = drive(size=(1280, 720))
    space, card = driver.space, driver.space.card
    assert not card.isVisible()
    driver.open_drawer("Parameters")
    assert card.isVisible() and space.model.isAncestorOf(card)
    assert space.stage.shown == ("plane",)
    assert (len(card.table.cells[0]), len(card.formula.lines)) == (1, 2)
    assert not list(clipped(card))
    space.toggle_expansion(space.part_at(card))
    driver.settle()
    assert (len(card.table.cells[0]), len(card.formula.lines)) == (3, 1)
    space.end_expansion()
    driver.click(space.model.parameters)
    assert not card.isVisible()


def test_weights_named_by_value_are_read_whole_and_a_long_list_is_cut(drive):
    rows, words = np.arange(240), tuple(f"district {number}" for number in range(60))
    values = np.column_stack([rows % 7, rows % 60])
    points = Points(("age", "place of birth"), values, rows // 120, 0 * rows, ((), words))
    driver = drive(size=(1280, 720))
    driver.window.files.take(fish().but(points=points, model="logistic"))
    driver.settle()
    space, card = driver.space, driver.space.card
    driver.open_drawer("Parameters")
    space.toggle_expansion(space.part_at(card))
    driver.settle()
    names = {row[1].text for row in card.table.cells}
    assert {"weight of place of birth = district 1", "and 11 more"} <= names
    assert not list(clipped(card))


def test_a_step_that_names_the_parameters_shows_them(drive):
    driver = drive()
    steps = Step(fish(), panels=("card",)), Step(fish(priors=[2, 1]), panels=("priors",))
    driver.window.files.take(Lesson("Lesson", steps))
    driver.settle()
    assert driver.space.card.isVisible() and driver.space.plane.isVisible()
    assert ["x₁ = 1"] in [[cell.text for cell in row] for row in driver.space.card.table.cells]
    driver.keys("PgDown")
    driver.settle()
    assert not driver.space.model.isVisible()
    driver.command("Model", "Parameters")
    assert driver.space.card.isVisible()

"""The fitted parameters, which unfold in the Model card."""

from clipping import clipped
from scenes import fish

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

"""Names stay apart, cards stay put, and Tab goes everywhere."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from scenes import clouds, drawn, fish

from engine import READY
from engine.scene.edits import change_class


@pytest.mark.parametrize(
    "names",
    [
        [f"cultivar {k}" for k in (1, 2, 3)],
        ["Iris-setosa", "Iris-versicolor", "Iris-virginica"],
        [f"patients of group {k} in the second trial" for k in "ABCDE"],
        [f"cultivar {k}" for k in range(5, 15)],
    ],
)
def test_the_loss_table_cuts_no_two_names_alike(drive, names):
    scene = drawn(*clouds(0, len(names), 5))
    for label, name in enumerate(names):
        scene = change_class(scene, label, name=name)
    view = drive(scene, (1280, 720)).space.decision.loss
    for place in (lambda k: (0, k)), (lambda k: (k, 0)):
        cells = [view.model().index(*place(k + 1)) for k in range(len(names))]
        assert len({view.caption(cell, cell.data()) for cell in cells}) == len(names)


def test_the_probes_card_stays_put_while_the_probe_moves(drive):
    driver = drive(READY["Three classes"]().but(reject=0.2))
    probe, places = driver.space.probe, set()
    for x in np.linspace(0, 30, 12).tolist():
        driver.document.look(probe=(x, 7.5))
        driver.settle()
        places.add((probe.geometry().getRect(), probe.verdict.y()))
    assert len(places) == 1


@pytest.mark.parametrize("page", ["draw", "distributions", "table"])
def test_tab_reaches_and_leaves_every_control_of_the_cards(drive, page):
    driver = drive(fish())
    space = driver.space
    driver.click(space.data.pages.buttons[page])
    driver.click(space.data.more)
    wanted = [
        widget
        for card in (space.data, space.model, space.decision, space.probe)
        for widget in card.findChildren(QWidget)
        if widget.isVisible() and widget.isEnabled() and not widget.focusProxy()
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    reached = []
    for _ in range(2 * len(wanted) + 60):
        QTest.keyClick(driver.window.windowHandle(), Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    assert [each.accessibleName() for each in wanted if each not in reached] == []
    assert all(one is not other for one, other in pairwise(reached))
    places = [reached.index(each, reached.index(space.data.more)) for each in in_order(space)]
    assert places == sorted(places)


def in_order(space):
    fields = [f for each in space.data.truth.editors for f in each.fields.values() if f.isVisible()]
    return [*fields, space.data.add_button, space.model.kind, space.decision.priors.fields[0]]

"""The models' menus, grouped by what is learnt."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

HEADINGS = ["Learns densities", "Learns the posterior", "Learns the boundary", "Learns nothing"]


def heading_over(captions, caption):
    return next(each for each in captions[captions.index(caption) :: -1] if each in HEADINGS)


def test_the_menus_group_the_models_under_headings_that_cannot_be_chosen(drive):
    driver = drive(size=(1280, 720))
    choice = driver.space.model.kind
    menu = next(m for m in driver.window.document_set.menus["plane"].all if m.title() == "&Model")
    groups = [each for each in menu.actions() if each.text() in HEADINGS]
    in_bar = [each.text() for group in groups for each in (group, *group.menu().actions())]
    for captions in in_bar, [choice.itemText(row) for row in range(choice.count())]:
        assert [each for each in captions if each in HEADINGS] == HEADINGS
        assert heading_over(captions, "Naive Bayes") == "Learns densities"
        assert heading_over(captions, "Logistic regression") == "Learns the posterior"
        assert heading_over(captions, "Perceptron") == "Learns the boundary"
        assert heading_over(captions, "Your own line") == "Learns nothing"

    driver.click(choice)
    view = choice.view()
    for key in Qt.Key.Key_L, Qt.Key.Key_Return:
        QTest.keyClick(view, key)
    assert driver.scene.model.name == "Logistic regression"
    driver.click(choice)
    heading = view.visualRect(view.model().index(choice.findText(HEADINGS[1]), 0))
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=heading.center())
    choice.hidePopup()
    assert driver.scene.model.name == "Logistic regression"

    driver.choose(choice, choice.itemText(choice.findText(HEADINGS[1]) - 1))
    QTest.keyClick(choice, Qt.Key.Key_Down)
    assert driver.scene.model.name == choice.itemText(choice.findText(HEADINGS[1]) + 1)
    QTest.keyClick(choice, Qt.Key.Key_Home)
    assert driver.scene.model.name == choice.itemText(1)

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QCheckBox
from scenes import clouds, drawn

from engine.files.opening import open_file
from engine.models.text import parse_model
from engine.scene.datasets import DATASETS
from engine.scene.projection import set_axes


def test_for_drawn_points_the_box_is_under_more(drive):
    driver = drive(drawn(*clouds(0, 2, 10)).but(model=parse_model("knn")))
    setting = next(s for s in driver.space.model.settings if s.name == "standardise")
    assert not setting.isVisible()
    driver.click(driver.space.model.more)
    assert setting.isVisible()


def test_the_box_shows_what_is_in_force_and_a_click_overrides_it(drive):
    driver = drive(open_file(DATASETS["Penguins"]).scene)
    panel = driver.space.model

    def box():
        return next(s for s in panel.settings if s.name == "standardise").findChild(QCheckBox)

    assert not box().isVisible()  # a full Gaussian is the same in any units
    driver.choose(panel.kind, "Nearest neighbours")
    driver.settle()
    assert (box().isVisible(), box().isChecked()) == (True, False)
    driver.document.edit("Change axes", set_axes, 0, 3)  # millimetres against grams
    driver.settle()
    assert (box().isChecked(), driver.scene.model.standardise) == (True, None)
    driver.choose(panel.kind, "Nearest mean")
    driver.settle()
    assert box().isChecked()
    driver.click(box(), QPoint(8, box().height() // 2))
    assert (box().isChecked(), driver.scene.model.standardise) == (False, False)
    driver.keys("Ctrl+Z")
    driver.settle()
    assert (box().isChecked(), driver.scene.model.standardise) == (True, None)

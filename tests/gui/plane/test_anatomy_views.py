"""The views of w and x0, the marginals and the kernels, in the real window."""

import numpy as np
import pytest
from clipping import clipped
from scenes import clouds, drawn

from engine import READY

PURPLE = 0x6A, 0x3F, 0xB0


def test_more_leads_to_w_and_x0_and_the_prior_slides_x0(drive):
    driver = drive(READY["Fish"]().but(model="gaussian,shared=true"), (1280, 720))
    space, panel = driver.space, driver.space.weights
    assert not space.stage.tabs["Fitting"].isVisible() and not space.model.workings.isVisible()
    driver.click(space.model.more)
    driver.click(space.model.workings)
    driver.open_tab(space.stage.pages["weights"].tab.title)
    assert space.stage.shown == ("plane", "weights") and not list(clipped(panel))
    before = panel.contents.found
    assert driver.colour_at(before.x0)[:3] == PURPLE
    driver.document.take(driver.scene.but(priors=(9, 1)))
    driver.settle()
    after = panel.contents.found
    assert after.w == pytest.approx(before.w) and (after.x0 - before.x0) @ after.w < 0
    assert driver.colour_at(after.x0)[:3] == PURPLE != driver.colour_at(before.x0)[:3]
    driver.document.take(driver.scene.but(model="gaussian"))
    driver.settle()
    assert "covariances differ" in panel.remark.text()


def test_the_menu_leads_to_each_models_own_view(drive):
    driver = drive(drawn(*clouds(1, count=40)).but(model="naive-bayes"))
    space = driver.space
    for kind, view in ("naive-bayes", "marginals"), ("parzen", "kernels"):
        space.stage.open("plane")
        space.model.choose(kind)
        driver.command("Model", "Show how it works")
        driver.open_tab(space.stage.pages[view].tab.title)
        numbers = [
            row[-1 if view == "marginals" else 2].text for row in space.parts[view].table.cells
        ]
        expected = np.exp(driver.document.shown.log_likelihoods([driver.document.probe]))[:, 0]
        assert list(map(float, numbers[1:])) == pytest.approx(expected, rel=0.06)
    space.model.choose("nearest-mean")
    driver.command("Model", "Show how it works")
    driver.choose(space.weights.choices[0], "C")
    driver.settle()
    assert space.weights.contents.found.pair == driver.scene.view.anatomy.pair == (2, 1)

from msgspec.structs import replace
from scenes import clouds, drawn

from engine.wording import percent


def test_tiles_fill_when_opened_grey_when_stale_and_a_click_picks_one(drive):
    driver = drive(drawn(*clouds(0, 2, 20, spread=0.8)))
    buttons, document = driver.space.gallery.buttons, driver.document
    assert not any(each.tile for each in buttons.values())
    driver.open_drawer("Gallery")
    assert not any(each.is_stale for each in buttons.values())
    assert not buttons["truth"].isEnabled()
    assert "not known" in buttons["truth"].toolTip()

    driver.click(buttons["knn"])
    assert not any(each.is_stale for each in buttons.values())
    driver.settle()
    assert [kind for kind, each in buttons.items() if each.is_chosen] == ["knn"]
    assert buttons["knn"].score.startswith(percent(document.shown.scores().error))
    document.undo()
    assert (driver.scene.model.kind, document.history.past) == ("gaussian", [])

    before = buttons["logistic"].score
    document.edit("Change prior", replace, priors=(99.0, 1.0))
    assert all(each.is_stale for each in buttons.values())
    driver.settle()
    assert not buttons["logistic"].is_stale
    assert buttons["logistic"].score != before

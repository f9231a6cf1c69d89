from msgspec.structs import replace
from scenes import clouds, drawn
from scipy.stats import binomtest

from engine.analysis.sources import scores_on
from engine.core.wording import percent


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
    assert (
        buttons["knn"]
        .lines[0]
        .endswith(percent(scores_on(document.shown, "cross_validated").error))
    )
    document.undo()
    assert (driver.scene.model.kind, document.history.past) == ("gaussian", [])

    before = buttons["logistic"].lines
    document.edit("Change prior", replace, priors=(99.0, 1.0))
    assert all(each.is_stale for each in buttons.values())
    driver.settle()
    assert not buttons["logistic"].is_stale
    assert buttons["logistic"].lines != before


def test_the_bold_tile_has_the_least_held_out_error_and_shows_its_interval(drive):
    driver = drive(drawn(*clouds(3, 2, 30, spread=0.7), model={"kind": "knn", "k": 1}))
    driver.open_drawer("Gallery")
    gallery = driver.space.gallery
    assert gallery.caption.text().startswith("Cross-validated error")
    scored = {kind: each for kind, each in gallery.buttons.items() if each.tile.scores}
    wrong = {kind: int(each.lines[0].split(" of 60, ")[0]) for kind, each in scored.items()}
    best = [kind for kind, each in scored.items() if each.is_best]
    assert best == [kind for kind in wrong if wrong[kind] == min(wrong.values())]
    assert "knn" not in best  # though it makes no mistake on its own points
    low, high = binomtest(wrong["knn"], 60).proportion_ci(method="wilson")
    assert scored["knn"].lines[1] == f"({100 * low:.0f}–{100 * high:.0f}%)"

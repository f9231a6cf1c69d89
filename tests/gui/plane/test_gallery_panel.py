from msgspec.structs import replace
from scenes import clouds, drawn
from scipy.stats import binomtest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from engine import Role
from engine.analysis.sources import floor_of, scores_on
from engine.core.wording import percent
from engine.scene.ready_scenes import first_scene

KNN = "Nearest neighbours"


def test_tiles_fill_when_opened_grey_when_stale_and_a_click_picks_one(drive):
    driver = drive(drawn(*clouds(0, 2, 20, spread=0.8)))
    buttons, document = driver.space.gallery.buttons, driver.document
    assert not any(each.tile for each in buttons.values())
    driver.open_drawer("Models")
    assert not any(each.is_stale for each in buttons.values())
    assert not buttons["True distributions"].isEnabled()
    assert "not known" in buttons["True distributions"].toolTip()

    driver.click(buttons[KNN])
    assert not any(each.is_stale for each in buttons.values())
    driver.settle()
    assert [kind for kind, each in buttons.items() if each.is_chosen] == [KNN]
    assert (
        buttons[KNN].lines[0].endswith(percent(scores_on(document.shown, "cross_validated").error))
    )
    document.undo()
    assert (driver.scene.model.kind, document.history.past) == ("gaussian", [])

    before = buttons["Logistic regression"].lines
    document.edit("Change prior", replace, priors=(99.0, 1.0))
    assert all(each.is_stale for each in buttons.values())
    driver.settle()
    assert not buttons["Logistic regression"].is_stale
    assert buttons["Logistic regression"].lines != before


def test_the_first_ranked_tile_has_the_least_held_out_error_and_shows_its_interval(drive):
    driver = drive(drawn(*clouds(3, 2, 30, spread=0.7), model={"kind": "knn", "k": 1}))
    driver.open_drawer("Models")
    gallery = driver.space.gallery
    assert gallery.caption.text().startswith("Cross-validated error")
    scored = {kind: each for kind, each in gallery.buttons.items() if each.tile.scores}
    wrong = {kind: round(0.6 * float(each.lines[0][:-1])) for kind, each in scored.items()}
    best = [kind for kind, each in scored.items() if each.rank == 1]
    assert best == [kind for kind in wrong if wrong[kind] == min(wrong.values())]
    assert KNN not in best  # though it makes no mistake on its own points
    low, high = binomtest(wrong[KNN], 60).proportion_ci(method="wilson")
    assert scored[KNN].lines[1] == f"({100 * low:.0f}–{100 * high:.0f}%)"


def test_scoring_on_test_points_offers_to_hold_some_out(drive):
    driver = drive(drawn(*clouds(3, 2, 50, spread=0.7)))
    driver.open_tab("Models")
    gallery = driver.space.gallery
    lda = gallery.buttons["Gaussian (LDA)"]
    assert gallery.source.buttons["cross_validated"].isChecked()
    assert not gallery.source.buttons["true"].isEnabled()
    driver.click(gallery.source.buttons["test"])
    driver.settle()
    assert (lda.rank, lda.lines[0]) == (0, "")
    driver.click(gallery.hold_out)
    driver.settle()
    training, test = map(driver.document.shown.sample, (Role.TRAINING, Role.TEST))
    peer = LinearDiscriminantAnalysis().fit(training.values, training.labels)
    assert lda.lines[0] == percent(1 - peer.score(test.values, test.labels))
    assert lda.rank and not gallery.hold_out.isVisible()
    driver.click(lda)
    assert driver.scene.model.shared
    assert driver.space.model.kind.currentText() == "Gaussian (LDA)"


def test_tiles_are_sorted_by_rank_but_not_under_the_pointer_or_in_a_gesture(drive):
    driver = drive(first_scene())
    gallery, document = driver.space.gallery, driver.document

    def as_read():
        driver.settle()
        return sorted(gallery.buttons.values(), key=lambda each: (each.y(), each.x()))

    def is_sorted():
        ranks = [each.rank or 99 for each in as_read()]
        return ranks == sorted(ranks) and ranks[0] == 1

    driver.open_tab("Models")
    assert is_sorted()
    least = percent(floor_of(document.shown).error)
    assert f"below the least true error, {least}" in gallery.caption.text()
    before = as_read()
    driver.move(before[0], before[0].rect().center())
    document.look(compare_on="true")
    assert as_read() == before and not is_sorted()
    assert "below" not in gallery.caption.text()
    driver.move(gallery.caption, gallery.caption.rect().center())
    assert is_sorted()
    before = as_read()
    document.begin("Change prior")
    document.edit("Change prior", replace, priors=(1.0, 30.0))
    assert as_read() == before and not is_sorted()
    document.end()
    assert is_sorted()


def test_a_first_showing_and_new_data_are_sorted_even_under_the_pointer(drive):
    driver = drive(first_scene())
    gallery, orders = driver.space.gallery, []
    driver.space.stage.open("gallery")
    for scene in None, drawn(*clouds(3, 2, 30, spread=0.7)):
        driver.move(tile := gallery.buttons[KNN], tile.rect().center())
        if scene:
            driver.document.load("Open", scene)
        driver.settle()
        assert tile.parentWidget().underMouse()
        orders.append(sorted(gallery.buttons.values(), key=lambda each: (each.y(), each.x())))
        ranks = [each.rank or 99 for each in orders[-1]]
        assert ranks == sorted(ranks) and ranks[0] == 1
    assert orders[0] != orders[1]

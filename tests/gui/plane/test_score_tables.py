"""The Scores card and the Scores tab."""

from clipping import clipped
from msgspec.structs import replace
from panels import row_of, score_of
from scenes import clouds, drawn, fish

from engine import READY, Role, parse_model, split

LEFT, RIGHT = [(-50, 0)], [(50, 0)]


def texts(table):
    return [[cell.text for cell in row] for row in table.cells]


def titles(table):
    return [row[0] for row in texts(table)]


def test_the_card_shows_only_what_is_known_and_in_use(drive):
    test = LEFT * 81 + RIGHT * 9, LEFT * 4 + RIGHT * 6
    driver = drive(drawn(LEFT, RIGHT, test=test, model={"kind": "line", "weights": [0, 1, 0]}))
    table = driver.space.scores.table
    assert texts(table) == [
        ["Scores", "Wrong", "Error"],
        ["Training", "0 of 2", "0.0%"],
        ["Test", "13 of 100", "13.0%"],
    ]
    driver.document.edit("Priors", replace, priors="equal", loss=((0.0, 5.0), (1.0, 0.0)))
    driver.settle()
    assert texts(table)[:2] == [
        ["Scores", "", "", "At these", ""],
        ["", "Wrong", "Error", "priors", "Risk"],
    ]
    assert row_of(table, "Test") == ["13 of 100", "13.0%", "25.0%", "1.050"]


def test_the_true_error_stands_under_the_weighted_one(drive):
    table = drive(READY["Rare disease"]()).space.scores.table
    assert row_of(table, "Test") == ["101 of 600", "16.8%", "0.67%"]
    assert row_of(table, "True")[:2] == ["", ""]


def test_the_bayes_rule_has_its_own_error_under_reject(drive):
    driver = drive(fish(reject=0.2))
    card = driver.space.scores.table
    assert titles(card) == ["Scores", "True", "Bayes rule"]
    driver.open_drawer("Scores")
    tab = driver.space.all_scores.table
    for table in card, tab:  # Chow's rule
        assert [score_of(table, "Bayes rule", key) for key in ("Error", "Risk")] == [
            "4.5%",
            "0.112",
        ]
        assert score_of(table, "True", "Rejected") == "33.4%"
    assert score_of(tab, "True", "If accepted") == "6.8%"
    assert score_of(tab, "Least without reject", "Error") == "15.9%"


def test_the_tab_gives_intervals_to_held_out_points_alone(drive):
    driver = drive(drawn(*clouds(0, 2, 30), test=clouds(0, 2, 40)))
    driver.open_drawer("Scores")
    table = driver.space.all_scores.table
    with_one = [title for title in titles(table)[1:] if score_of(table, title, "95% interval")]
    assert with_one == ["Test", "Cross-validated, 5-fold"]


def test_no_number_is_cut_when_every_column_is_in_use(drive):
    scene = drawn(*clouds(0, 2, 600, 0.3), test=clouds(1, 2, 6000, 0.3), priors=[3, 1], reject=0.4)
    driver = drive(scene, size=(1280, 700))
    driver.open_drawer("Scores")
    assert [*clipped(driver.space.scores), *clipped(driver.space.all_scores)] == []
    assert not driver.space.all_scores.table.horizontalScrollBar().maximum()


def test_a_pinned_rule_keeps_its_count_under_the_test_score(drive):
    driver = drive(drawn(*clouds(0, 2, 30, 0.6), test=clouds(0, 2, 90, 0.6)))
    table = driver.space.scores.table
    before = row_of(table, "Test")
    driver.click(driver.space.toolbar.pin)
    driver.document.edit("Change model", replace, model=parse_model("line,weights=0:1:1"))
    driver.settle()
    assert titles(table)[-2:] == ["Test", "  pinned"]
    assert row_of(table, "  pinned") == before != row_of(table, "Test")


def test_typed_shares_are_not_checked_against_the_old_ones(drive):
    driver = drive(split(drawn(*clouds(0, 2, 50)), 0.1, 0.6))
    driver.open_drawer("Scores")
    for field, text in zip(driver.space.all_scores.shares.values(), ("50", "10"), strict=True):
        driver.enter(field, text)
    roles = driver.scene.points.roles
    assert [(roles == role).sum() for role in (Role.TEST, Role.VALIDATION)] == [50, 10]

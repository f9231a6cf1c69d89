"""The stage: its tabs, Split, Expand and Copy, and what a lesson's step puts on it."""

from itertools import pairwise

import pytest
from clipping import clipped, overlapping
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication
from scenes import drawn, fish, known

from bayes_gui.style.theme import em
from bayes_gui.widgets.stage import Selection
from engine.lessons.lesson import Lesson, Step

RIGHT = Qt.MouseButton.RightButton


def box(widget):
    return widget.rect().translated(widget.mapTo(widget.window(), QPoint()))


def visible_tabs(stage):
    return {title: box(tab) for title, tab in stage.tabs.items() if tab.isVisible()}


def give(driver, *steps):
    driver.window.files.take(Lesson("Lesson", steps))
    driver.settle()


def test_no_tab_moves_as_tabs_open_and_fitting_comes_before_table(drive):
    driver = drive(size=(1280, 720))
    stage = driver.space.stage
    places = visible_tabs(stage)
    assert list(places) == ["Plane", "Curves", "Surface", "Compare", "Table"]
    for title, view in ("Curves", "line"), ("Table", "points"), ("Confusion", "confusion"):
        driver.open_tab(title)
        assert [name for name, page in stage.pages.items() if page.view.isVisible()] == [view]
        assert visible_tabs(stage) == places
    driver.space.model.choose("mixture")
    driver.open_tab("Fitting")
    assert driver.space.plane.isVisible() and driver.space.fitting.isVisible()
    assert list(visible_tabs(stage))[-3:] == ["Compare", "Fitting", "Table"]
    driver.keys("Ctrl+Z")
    assert stage.shown == ("plane",)
    driver.keys("Ctrl+4")
    assert stage.shown == ("confusion",)  # as the tab was left


def test_a_tab_stays_under_the_pointer_until_it_leaves(drive):
    driver = drive()
    stage = driver.space.stage
    driver.open_tab("Table")
    places = visible_tabs(stage)
    driver.space.model.choose("mixture")
    driver.settle()
    assert visible_tabs(stage) == places
    driver.move(stage, stage.rect().center())
    driver.settle()
    assert visible_tabs(stage)["Fitting"].topLeft() == places["Table"].topLeft()


def test_copy_gives_way_before_a_tab_is_cut(drive):
    driver = drive(size=(1280, 720))
    stage = driver.space.stage
    driver.space.model.choose("mixture")
    driver.settle()
    assert stage.copy.isVisible()
    stage.setFixedWidth(stage.width() - stage.header.width() + stage.header.sizeHint().width() - 9)
    driver.settle()
    assert stage.split.isVisible() and not stage.copy.isVisible()
    assert all(tab.width() >= tab.sizeHint().width() for tab in stage.tabs.values())


def test_expand_keeps_the_split_and_shift_x_takes_one_view(drive):
    driver = drive(size=(1280, 720))
    stage, plane, surface = driver.space.stage, driver.space.plane, driver.space.surface
    stage.select(Selection("plane", "surface", is_beside=True))
    driver.click(stage.expand)
    driver.settle()
    assert min(plane.width(), surface.width()) > 0.45 * 1280 and surface.isVisible()
    assert [*clipped(driver.window), *overlapping(driver.window)] == []
    driver.click(surface, button=RIGHT)
    menu = QApplication.activePopupWidget()
    next(each for each in menu.actions() if each.text() == "Expand only this view").trigger()
    menu.close()
    driver.settle()
    assert stage.shown == ("surface",) and surface.width() > 0.95 * 1280
    driver.click(stage.leave)
    assert stage.shown == ("plane", "surface") and driver.space.data.isVisible()
    driver.window.activateWindow()
    driver.until(driver.window.isActiveWindow)
    driver.keys("Shift+X")
    assert len(stage.shown) == 1 and not driver.space.data.isVisible()


def test_one_feature_opens_on_the_curves_and_has_no_plane(drive):
    bells = [{"kind": "gaussian", "mean": [mean], "covariance": [[1]]} for mean in (0, 2)]
    driver = drive(known(*bells))
    tabs = visible_tabs(driver.space.stage)
    assert list(tabs) == ["Curves", "Compare", "Table"]
    assert all(b.left() - a.right() <= 1 for a, b in pairwise(tabs.values()))
    driver.keys("Ctrl+1")
    assert driver.space.line.isVisible() and not driver.space.plane.isVisible()


def test_a_second_view_goes_under_or_beside_and_its_divider_drags(drive):
    driver = drive()
    stage, plane, line = driver.space.stage, driver.space.plane, driver.space.line
    driver.click(stage.split)
    driver.settle()
    assert box(line).top() > box(plane).bottom()
    before, handle = plane.height(), stage.splitter.handle(1)
    start = handle.mapTo(stage, handle.rect().center())
    driver.drag(stage, start, start + QPoint(0, 60))
    assert plane.height() == before + 60
    driver.click(stage.turn)
    driver.settle()
    assert box(line).left() > box(plane).right()
    driver.click(stage.shut)
    assert not line.isVisible()


@pytest.mark.parametrize(
    ("kind", "name"), [("plane", "roc"), ("digits", "posterior"), ("network", "belief")]
)
def test_a_card_takes_the_window_and_goes_back_to_its_place(drive, kind, name):
    driver = drive()
    card = driver.window.bring(kind).parts[name]
    driver.settle()
    before = box(card)
    driver.click(card, QPoint(4, 12), button=RIGHT)
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == ["Copy", "Expand"]
    menu.actions()[1].trigger()
    menu.close()
    driver.settle()
    assert card.width() > 0.95 * driver.window.width()
    driver.window.activateWindow()
    driver.until(driver.window.isActiveWindow)
    driver.keys("Esc")
    driver.settle()
    assert box(card) == before


def test_the_right_button_pans_without_a_menu_and_a_click_has_one(drive):
    driver = drive()
    bounds = driver.scene.view.bounds
    driver.trace((5, 5), (6, 5), (7, 5), button=RIGHT)
    assert driver.scene.view.bounds != bounds and not QApplication.activePopupWidget()
    driver.click(driver.plane, button=RIGHT)
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == ["Split", "Copy", "Expand"]
    menu.close()


def test_copy_gives_a_picture_of_a_plot_and_the_text_of_a_table(drive):
    driver, clipboard = drive(drawn([[1, 2], [2, 5]], [[7, 8.5]])), QApplication.clipboard()
    clipboard.clear()
    driver.click(driver.space.stage.copy)
    driver.until(lambda: not clipboard.image().isNull())
    driver.open_tab("Table")
    driver.click(driver.space.stage.copy)
    rows = [set(line.split("\t")) for line in clipboard.text().splitlines()]
    assert len(rows) == 4 and {"7", "8.5", "B"} <= rows[3]
    clipboard.clear()


def test_a_remark_covers_no_data_and_moves_nothing(drive):
    driver = drive(size=(1280, 720))
    before = box(driver.space.plane)
    driver.space.notice.say_remark("Saved as “fish.bayes”.")
    driver.settle()
    assert box(driver.space.plane) == before and not box(driver.space.notice).intersects(before)


@pytest.mark.parametrize(
    ("panels", "shown"),
    [
        (("priors",), ("plane",)),
        (("priors", "line"), ("line",)),
        (("plane", "line"), ("plane", "line")),
        (("regression",), ("plane", "regression")),
        (("confusion",), ("confusion",)),
    ],
)
def test_a_step_gives_the_stage_to_the_view_that_it_names(drive, panels, shown):
    give(driver := drive(), Step(fish(), panels=panels))
    assert driver.space.stage.shown == shown


def test_the_handles_of_the_truth_do_not_outlast_their_step(drive):
    give(driver := drive(), Step(fish(), panels=("truth",)), Step(fish(priors=[2, 1]), panels=()))
    assert driver.space.truth.isVisible() and driver.space.plane.handles()
    driver.keys("PgDown")
    driver.settle()
    assert not driver.space.plane.handles()


def test_all_panels_in_a_lesson_leave_the_roc_its_height(drive):
    step = Step(fish(), text="A long sentence. " * 15, panels=("roc",))
    give(driver := drive(size=(1280, 720)), step)
    driver.keys("W")
    driver.settle()
    assert driver.space.probe.isVisible() and driver.space.roc.height() >= em(16)


def test_the_menus_are_few_and_view_is_short(drive):
    menus = (window := drive().window).document_set.menus["plane"]
    titles = [action.text().replace("&", "") for action in window.menuBar().actions()]
    assert titles == ["File", "Edit", "Data", "Model", "View", "Teach", "Help"]
    assert max(menu.sizeHint().height() for menu in menus.all) < 600


@pytest.mark.parametrize("views", [("surface", "plane"), ("line", "plane"), ("plane", "line")])
def test_two_views_side_by_side_keep_their_controls_whole(drive, views):
    driver = drive(size=(1280, 720))
    driver.space.stage.select(Selection(*views, is_beside=True))
    driver.settle()
    assert [*clipped(driver.window), *overlapping(driver.window)] == []


def test_a_pan_that_ends_where_it_began_opens_no_menu(drive):
    driver = drive()
    start = driver.plane.rect().center()
    driver.drag(driver.plane, start, start + QPoint(60, 0), start, button=RIGHT)
    assert QApplication.activePopupWidget() is None

"""Lessons, presenter mode and themes in the window."""

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scenes import clouds, drawn, normal, written

from bayes_gui.style import theme
from bayes_gui.window.shortcut_sheet import ShortcutSheet
from engine.files.scene_file import load

FISH = {
    "classes": [{"name": n, "truth": normal((x, 0))} for n, x in (("a", 0), ("b", 2))],
    "model": {"kind": "truth"},
}
STEPS = [
    {
        "scene": FISH,
        "text": "The error is {true.error|%}, since $x^2$ <img src='x.png'> $\\frac{$.",
        "question": "And at 9 to 1?",
        "answer": "{true.error@2|%}",
        "panels": ["priors", "scores"],
        "highlight": "priors",
    },
    {"changes": {"priors": [9, 1]}, "panels": ["roc", "confusion"]},
    {"scene": {"kind": "digits"}},
]


@pytest.fixture
def teaching(drive):
    driver = drive(drawn(*clouds(0, 2, 10)))
    driver.keys("P")
    driver.trace((0, 0))
    driver.own = driver.scene
    driver.window.files.take(written(kind="lesson", title="Priors", steps=STEPS))
    driver.settle()
    return driver


def press(driver, *keys):
    for key in keys:
        driver.keys(key)
        driver.settle()


def test_a_step_shows_its_panels_and_live_numbers(teaching):
    space, shell = teaching.space, teaching.window.shell
    assert [
        name
        for name in ("data", "priors", "loss", "roc", "scores", "line")
        if space.parts[name].isVisible()
    ] == ["priors", "scores"]
    assert shell.ring.isVisible()
    assert shell.ring.geometry().contains(
        space.parts["priors"].mapTo(shell, space.parts["priors"].rect().center())
    )
    text = shell.lesson_bar.text
    assert text.plain_text == "The error is 15.9%, since x^2 <img src='x.png'> \\frac{."
    assert next(run.svg for run in text.runs if run.piece.kind == "formula").startswith(b"<svg")
    teaching.enter(space.decision.priors.fields[0], "0.7")
    teaching.settle()
    assert "13.9%" in text.plain_text
    press(teaching, "Esc")  # out of the field
    press(teaching, "Home")
    assert "15.9%" in text.plain_text


def test_a_clicker_reveals_the_answer_and_then_steps(teaching):
    bar = teaching.window.shell.lesson_bar
    assert bar.answer.is_blank
    press(teaching, "PgDown")
    assert (bar.answer.is_blank, bar.answer.plain_text) == (False, "7.0%")
    press(teaching, "PgDown")
    assert teaching.scene.priors == (9, 1)
    assert teaching.space.confusion.isVisible()
    press(teaching, "PgDown", "PgDown")
    assert teaching.window.kind == "digits"
    press(teaching, "PgUp", "PgUp")
    assert (teaching.window.kind, bar.answer.is_blank) == ("plane", True)


def test_a_step_is_found_as_it_was_left_and_so_is_the_users_own_work(teaching):
    teaching.enter(teaching.space.decision.priors.fields[0], "0.7")
    press(teaching, "PgDown", "PgDown", "PgUp")
    assert teaching.scene.priors[0] == 0.7
    teaching.click(teaching.window.shell.lesson_bar.leave)
    assert teaching.scene is teaching.own
    assert teaching.document.is_modified
    assert teaching.space.data.isVisible()
    press(teaching, "Ctrl+Z")
    assert len(teaching.scene.points) == 20


def test_reset_forgets_the_fit_that_a_drag_led_to(drive):
    listed = [{"name": str(k), "points": c.tolist()} for k, c in enumerate(clouds(0, 2, 40))]
    step = {"scene": {"classes": listed, "model": {"kind": "mixture"}}}
    driver = drive()
    driver.window.files.take(written(kind="lesson", title="EM", steps=[step]))
    driver.settle()
    objective = driver.document.shown.learnt.objective
    driver.trace(driver.scene.points.values[0], (0, 0), (1, 1))
    driver.settle()
    press(driver, "Home")
    assert driver.document.shown.learnt.objective == objective


def test_a_lesson_that_was_only_looked_at_takes_no_steps(drive):
    driver = drive()
    driver.window.files.take(written(kind="lesson", title="Priors", steps=STEPS))
    driver.window.session.leave()
    press(driver, "Ctrl+T")
    assert len(driver.window.session.lesson.steps) == 1


def test_a_lecturer_writes_reorders_and_saves_a_lesson(drive, tmp_path):
    driver = drive()
    press(driver, "Ctrl+T")
    editor = driver.window.shell.editor
    driver.click(editor.text.viewport())
    QTest.keyClicks(editor.text, "Was a risk of {true.risk}.")
    driver.click(editor.buttons["+ Step"])
    driver.enter(driver.space.decision.priors.fields[0], "0.25")
    driver.enter(editor.fields["title"], "Rarer")
    driver.click(editor.buttons["Up"])
    assert driver.window.isWindowModified()
    press(driver, "PgDown")
    assert driver.scene.priors == (2, 1)
    driver.window.files.save_to(tmp_path / "mine.bayes")
    first, second = load(tmp_path / "mine.bayes").steps
    assert (first.title, first.scene.priors) == ("Rarer", (0.25, 0.75))
    assert (second.text, second.scene.priors) == ("Was a risk of {true.risk}.", (2, 1))


def test_the_browser_opens_a_lesson_with_a_click(drive):
    driver = drive()
    driver.click(driver.window.shell.top.lessons)
    browser = driver.window.shell.browser
    driver.until(lambda: browser.is_complete)
    assert browser.count() == 26
    driver.click(browser.viewport(), browser.visualItemRect(browser.item(1)).center())
    assert driver.window.session.lesson.title in browser.item(1).text()
    assert driver.space.isVisible()


def test_presenter_mode_is_full_screen_and_keeps_the_lesson_and_its_keys(teaching):
    usual = theme.em()
    press(teaching, "F5")
    assert teaching.window.isFullScreen()
    assert theme.em() > usual
    assert not teaching.window.menuBar().isVisible()
    assert QApplication.overrideCursor().pixmap().width() >= 48
    press(teaching, "PgDown", "PgDown")
    assert teaching.scene.priors == (9, 1)
    press(teaching, "Esc")
    assert (teaching.window.isFullScreen(), theme.em()) == (False, usual)
    assert QApplication.overrideCursor() is None


def test_one_key_hides_the_regions_and_the_numbers(drive):
    driver = drive()
    scores = driver.space.scores
    shown = driver.colour_at((10, 8)), driver.colour_at((11, 5)), scores.grab().toImage()
    press(driver, ".")
    assert driver.colour_at((10, 8)) == driver.colour_at((11, 5))
    assert scores.grab().toImage() != shown[2]
    press(driver, ".")
    assert (driver.colour_at((10, 8)), driver.colour_at((11, 5)), scores.grab().toImage()) == shown


def test_theme_and_zoom_restyle_everything_keep_the_work_and_are_remembered(drive):
    driver = drive()
    driver.enter(driver.space.decision.priors.fields[0], "0.25")
    tick_size = driver.space.plane.x_axis.style["tickFont"].pixelSize()
    driver.command("View", "Appearance", "Dark")
    assert max(driver.colour_at((10, 8))) < 128
    press(driver, "Ctrl+-", "Ctrl+-")
    assert driver.space.plane.x_axis.style["tickFont"].pixelSize() < tick_size
    press(driver, "Ctrl+Z")
    assert driver.scene.priors == (2, 1)
    assert drive().window.appearance.look == theme.look
    assert theme.look.theme == "dark"


def test_bad_settings_and_a_screen_that_has_gone_do_not_lose_the_window(drive):
    QSettings().setValue("theme", [1, 2])
    QSettings().setValue("zoom", "huge")
    window = drive(size=(700, 600)).window
    window.move(9000, 9000)
    window.appearance.remember_window()
    again = drive().window
    again.show_remembered()
    assert again.screen().geometry().intersects(again.geometry())
    assert theme.look.theme == "light"


def entries(menu):
    for action in menu.actions():
        yield from entries(action.menu()) if action.menu() else [action]


def test_the_shortcut_sheet_lists_the_menus_keys_and_no_key_has_two_meanings(drive):
    driver = drive()
    for kind in "plane", "digits", "network":
        driver.window.bring(kind)
        menus = driver.window.document_set.menus[kind].all
        keys = [key.toString() for menu in menus for a in entries(menu) for key in a.shortcuts()]
        assert sorted(keys) == sorted(set(keys))
    driver.keys("F1")
    rows = driver.window.findChild(ShortcutSheet).rows
    assert ["Presenter mode", "F5"] in [[cell.text for cell in row] for row in rows]

"""Wherever unsaved work is, it has a recovery copy and is asked about by its own name."""

from contextlib import ExitStack

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog
from running_app import keep_data_in
from scenes import clouds, drawn

from bayes_gui.state.history import History
from bayes_gui.window.safety import autosave
from bayes_gui.window.safety.guard import guarded
from bayes_gui.window.safety.offer import Offer
from engine.core.errors import InputError
from engine.files.scene_file import load, save_scene
from engine.lessons.lesson import Lesson, Step
from engine.networks.examples import NETWORKS

COUNT = 20  # points in each scene at first


@pytest.fixture
def start(drive, tmp_path, monkeypatch):
    keep_data_in(tmp_path / "data", monkeypatch.setattr)
    monkeypatch.setattr(autosave, "PAUSE", 0.01)

    def start(path):
        driver = drive()
        stack.enter_context(guarded(driver.window))
        driver.open(path)
        driver.settle()
        return driver

    with ExitStack() as stack:
        yield start


@pytest.fixture
def answers(qapp):
    """Captions to click, in turn. The questions are noted in `answers.asked`."""

    class Answers(list):
        asked = ()

    def answer():
        if box := QApplication.activeModalWidget():
            waiting.asked += (box.text(),)
            caption = waiting.pop(0) if waiting else "Cancel"
            next(b for b in box.buttons() if b.text().replace("&", "") == caption).click()

    waiting, timer = Answers(), QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    yield waiting
    timer.stop()
    assert not waiting


@pytest.fixture
def name_file(monkeypatch):
    return lambda path: monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(path), "")
    )


@pytest.fixture
def scene_file(tmp_path):
    save_scene(drawn(*clouds(0, 2, 10)), tmp_path / "week.bayes")
    return tmp_path / "week.bayes"


@pytest.fixture
def lesson_file(tmp_path):
    steps = [Step(drawn(*clouds(k, 2, 10)), text=f"Was {{prior.1@{3 - k}}}.") for k in (1, 2)]
    steps.append(Step(next(iter(NETWORKS.values()))))
    save_scene(Lesson("Tides", tuple(steps)), tmp_path / "tides.bayes")
    return tmp_path / "tides.bayes"


def press(driver, *keys):
    for key in keys:
        driver.window.activateWindow()
        driver.until(driver.window.isActiveWindow)
        driver.space.setFocus()
        driver.keys(key)
        driver.settle()


def add_point(driver, place=(0.3, 0.2)):
    press(driver, "P")
    driver.trace(place)
    driver.settle()


def size(scene):
    if isinstance(scene, Lesson):
        return [size(step.scene) for step in scene.steps[:2]]
    return len(scene.points) if scene.kind == "plane" else len(scene.nodes)


def copies_come_to(driver, tmp_path, *sizes):
    def found():
        try:
            return [size(load(file)) for file in tmp_path.glob("data/recovery/*/work.bayes")]
        except InputError:  # deleted at this moment
            return [None]

    driver.until(lambda: sorted(map(str, found())) == sorted(map(str, sizes)), 20)


@pytest.mark.parametrize("choice", [("Data", "Data sets", "Iris"), "XOR"])
def test_edits_behind_a_ready_scene_are_copied_and_saved_to_their_own_file(
    start, scene_file, answers, name_file, tmp_path, choice
):
    driver = start(scene_file)
    add_point(driver)
    driver.space.data.ready_menu.choose(choice) if choice == "XOR" else driver.command(*choice)
    name_file(tmp_path / "other.bayes")
    press(driver, "Ctrl+S")
    copies_come_to(driver, tmp_path, COUNT + 1)
    answers.append("Save")
    assert driver.window.close()
    assert answers.asked == ("Save the changes to the plane “week.bayes”?",)
    assert size(load(scene_file)) == COUNT + 1
    copies_come_to(driver, tmp_path)


def test_work_that_undo_no_longer_reaches_is_still_in_the_menu(start, scene_file, tmp_path):
    driver = start(scene_file)
    add_point(driver)
    driver.document.history = History(budget=0)
    for title in "XOR", "Fish":
        driver.space.data.ready_menu.choose(title)
    assert len(driver.document.history.past) == 1
    copies_come_to(driver, tmp_path, COUNT + 1)
    driver.command("File", "Go to unsaved work", "week.bayes")
    assert (size(driver.scene), driver.document.path) == (COUNT + 1, scene_file)


def test_one_answer_discards_only_what_it_names_and_cancel_discards_nothing(
    start, scene_file, answers, tmp_path
):
    driver = start(scene_file)
    add_point(driver)
    driver.space.data.ready_menu.choose("Fish")
    add_point(driver, (8, 8))
    fish = size(driver.scene)
    answers += "Discard", "Cancel"
    driver.command("File", "New")
    copies_come_to(driver, tmp_path, COUNT + 1, fish)
    answers.append("Discard all")
    driver.command("File", "New")
    assert "“Fish”?\n\nAlso unsaved:\n• the plane “week.bayes”" in answers.asked[-1]
    copies_come_to(driver, tmp_path)


@pytest.mark.parametrize(
    ("answer", "sizes"), [("Keep both", [22, 21]), ("Replace", [21]), ("Cancel", [22])]
)
def test_a_file_that_another_window_saved_is_not_replaced_unasked(
    start, scene_file, answers, answer, sizes
):
    first, second = start(scene_file), start(scene_file)
    for place in (0.3, 0.2), (1, 1):
        add_point(second, place)
        press(second, "Ctrl+S")
    add_point(first)
    answers.append(answer)
    press(first, "Ctrl+S")
    [question] = answers.asked
    assert "“week.bayes” has changed" in question
    files = scene_file, scene_file.with_name("week (2).bayes")
    assert [size(load(file)) for file in files if file.exists()] == sizes
    assert first.window.isWindowModified() == (answer == "Cancel")


def test_an_old_recovery_copy_does_not_replace_newer_work(
    drive, start, scene_file, answers, tmp_path
):
    crashed = drive()
    crashed.open(scene_file)
    copier = autosave.Autosave(crashed.window)
    add_point(crashed)
    copier.stop(keep=True)
    save_scene(drawn(*clouds(0, 2, 15)), scene_file)
    driver = start(scene_file)
    driver.window.findChild(Offer).recover()
    answers.append("Keep both")
    press(driver, "Ctrl+S")
    assert [size(load(f)) for f in (scene_file, tmp_path / "week (2).bayes")] == [30, COUNT + 1]


def test_save_during_a_lesson_saves_the_lesson_with_its_changed_steps(start, lesson_file, tmp_path):
    driver = start(lesson_file)
    press(driver, "PgDown")
    add_point(driver)
    press(driver, "PgUp")
    assert driver.window.isWindowModified()
    assert driver.window.shell.lesson_bar.text.plain_text == "Was 0.5."  # as it was written
    copies_come_to(driver, tmp_path, [COUNT, COUNT + 1])
    press(driver, "Ctrl+S")
    assert size(load(lesson_file)) == [COUNT, COUNT + 1]
    copies_come_to(driver, tmp_path)


def test_a_step_that_is_reset_or_only_looked_at_is_no_work(start, lesson_file):
    driver = start(lesson_file)
    add_point(driver)
    press(driver, "Home", "+", "PgDown", "K", "PgDown", "+")
    assert driver.window.unsaved == []


def test_a_changed_step_survives_the_editor_and_save_as(start, lesson_file, name_file, tmp_path):
    driver = start(lesson_file)
    add_point(driver)
    press(driver, "Ctrl+E")
    assert size(driver.scene) == COUNT + 1
    press(driver, "Ctrl+E", "PgDown")
    add_point(driver)
    name_file(tmp_path / "new.bayes")
    driver.command("Teach", "Write a lesson", "Save the lesson as")
    assert size(load(tmp_path / "new.bayes")) == [COUNT + 1, COUNT + 1]
    assert size(load(lesson_file)) == [COUNT, COUNT]


def test_work_beside_a_lesson_outlives_a_step_of_its_kind_and_the_next_lesson(
    start, lesson_file, answers, tmp_path
):
    driver = start(lesson_file)
    add_point(driver)
    press(driver, "F8")
    driver.command("Network", "Add a node")
    nodes = size(driver.scene)
    press(driver, "PgDown", "PgDown")
    driver.window.files.take(Lesson("Next", (Step(drawn(*clouds(0, 2, 5))),)))
    assert answers.asked == ()
    copies_come_to(driver, tmp_path, [COUNT + 1, COUNT], nodes)
    assert not driver.window.close()
    assert "the lesson “tides.bayes”" in answers.asked[0]
    assert "the network “Made during Tides”" in answers.asked[0]
    driver.command("File", "Go to unsaved work", "Made during")
    assert (size(driver.scene), driver.window.session.lesson) == (nodes, None)
    driver.command("File", "Go to unsaved work", "tides.bayes")
    assert size(driver.window.session.lesson) == [COUNT + 1, COUNT]
    copies_come_to(driver, tmp_path, [COUNT + 1, COUNT], nodes)


def test_no_save_or_export_replaces_a_file_of_another_kind_unasked(
    start, scene_file, lesson_file, answers, name_file, tmp_path
):
    (table := tmp_path / "data.csv").write_text("x,y,class\n1,2,a\n")
    before = lesson_file.read_bytes(), table.read_bytes()
    driver = start(scene_file)
    for path, command in (lesson_file, "Save as"), (table, "Export points"):
        name_file(path)
        answers.append("Keep both")
        driver.command("File", command)
    assert "“tides.bayes” holds a lesson" in answers.asked[0]
    assert (lesson_file.read_bytes(), table.read_bytes()) == before
    assert size(load(tmp_path / "tides (2).bayes")) == COUNT
    name_file(tmp_path / "data (2).csv")
    driver.until((tmp_path / "data (2).csv").exists)
    driver.command("File", "Export points")
    assert len(answers.asked) == 2  # an export may replace an export


def test_a_long_paste_and_a_pin_are_saved_with_their_step(start, lesson_file):
    driver = start(lesson_file)
    press(driver, "Ctrl+E")
    editor = driver.window.shell.editor
    QApplication.clipboard().setText(text := "tide " * 7000)
    for field in editor.text.viewport(), editor.fields["answer"]:
        driver.click(field)
        driver.keys("Ctrl+A")
        driver.keys("Ctrl+V")
    assert "Step 1's text is kept whole" in editor.problems.text()
    press(driver, "K")
    add_point(driver)
    press(driver, "Ctrl+S")
    step = load(lesson_file).step
    assert (step.text, step.answer) == (text, text)
    assert (size(step.scene), size(step.pinned)) == (COUNT + 1, COUNT)
    assert size(start(lesson_file).document.pinned) == COUNT


def test_deleting_a_quoted_step_names_the_quote_until_it_is_mended(start, lesson_file):
    driver = start(lesson_file)
    press(driver, "Ctrl+E", "PgDown")
    editor = driver.window.shell.editor
    driver.click(editor.buttons["Delete"])
    driver.settle()
    problem = "Step 1's text quotes {prior.1@0} from a step that was deleted."
    assert driver.space.notice.isVisible()
    assert problem in driver.space.notice.text()
    assert editor.problems.text() == problem
    driver.click(editor.buttons["Undo"])
    assert (editor.problems.text(), len(driver.window.session.lesson.steps)) == ("", 3)


def test_a_number_that_is_still_being_typed_goes_into_the_new_step(start, lesson_file):
    driver = start(lesson_file)
    driver.click(field := driver.space.decision.priors.fields[0])
    field.selectAll()
    QTest.keyClicks(field, "0.25")
    driver.keys("Ctrl+T")
    assert driver.window.session.lesson.steps[1].scene.priors == (0.25, 0.75)

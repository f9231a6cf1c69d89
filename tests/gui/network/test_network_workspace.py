import gzip

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication
from pytest import approx

from bayes_gui.cli.self_test.samples import NETWORK
from bayes_gui.network.painting import NetworkPainter
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.item_model import Roles
from engine.core.palette import COLOURS
from engine.files.network_file import load_network
from engine.networks.examples import NETWORKS
from engine.networks.network import Network
from engine.networks.node import Node

ALARM = NETWORKS["Burglar alarm"]
CALLS = {"John calls": "yes", "Mary calls": "yes"}


def box(driver, name):
    return driver.space.canvas.sheet.boxes[name]


def title(driver, name):
    rect = box(driver, name).rect
    return QPoint(round(rect.center().x()), round(rect.top() + box(driver, name).unit))


def click(driver, at, **how):
    driver.click(driver.space.canvas, at, **how)
    driver.settle()


def observe(driver, name, state):
    card = box(driver, name)
    click(driver, card.state_rect(card.node.states.index(state)).center().toPoint())


def drag(driver, start, end, **how):
    driver.drag(driver.space.canvas, start, (start + end) / 2, end, **how)
    driver.settle()


def texts(view):
    return [[cell.text for cell in row] for row in view.table.cells]


def cell(grid, row, column):
    return grid.visualRect(grid.model().index(row, column)).center()


def bar_length(driver, name, state):
    """As a share of its track, from the pixels."""
    image, card = driver.space.canvas.grab().toImage(), box(driver, name)
    track = card.state_rect(state)
    y, tint = round(track.bottom() - 0.22 * card.unit), colour(COLOURS[state])
    ends = [x for x in range(image.width()) if image.pixelColor(x, y) == tint]
    inside = [x for x in ends if track.left() <= x <= track.right()]
    return (max(inside, default=track.left()) - track.left()) / track.width()


def test_calls_raise_burglary_and_an_earthquake_explains_it_away(drive):
    driver = drive(ALARM)
    space = driver.space
    for name in CALLS:
        observe(driver, name, "yes")
    assert bar_length(driver, "Burglary", 0) == approx(0.284, abs=0.02)
    assert space.canvas.shown.before["Burglary"]["yes"] == approx(0.001)
    assert texts(space.belief.view)[1] == ["yes", "0.001", "0.592", "0.000592", "0.284"]
    assert texts(space.evidence.seen)[0][1] == "0.00208"
    assert texts(space.evidence.best)[1:] == [
        ["Burglary", "no"],
        ["Earthquake", "no"],
        ["Alarm", "yes"],
    ]
    observe(driver, "Earthquake", "yes")
    assert texts(space.belief.view)[1][-1] == "0.00326"
    observe(driver, "Earthquake", "yes")
    assert driver.scene.evidence == CALLS
    driver.click(space.evidence.clear)
    assert not driver.scene.evidence
    driver.keys("Ctrl+Z")
    assert driver.scene.evidence == CALLS
    space.veil(True)
    assert bar_length(driver, "Burglary", 0) == 0


def test_impossible_evidence_leaves_no_bars_and_can_be_retracted(drive):
    either = Node("either", parents=("tub",), table=((1,), (0.5,)))
    driver = drive(Network((Node("tub"), either, Node("other")), {"tub": "yes"}))
    observe(driver, "either", "no")
    assert driver.space.evidence.seen.verdict.text == "This evidence is impossible"
    assert bar_length(driver, "other", 0) == 0
    observe(driver, "either", "no")
    assert bar_length(driver, "other", 0) == approx(0.5, abs=0.02)


def test_knowing_the_cavity_makes_its_effects_independent(drive):
    driver = drive(ALARM)
    driver.choose(driver.space.structure.examples, "Dentist")
    click(driver, title(driver, "Catch"))
    driver.keys("I")
    driver.settle()
    assert driver.space.canvas.shown.independent == {"Weather"}
    observe(driver, "Cavity", "yes")
    assert ["Toothache", "independent"] in texts(driver.space.explain.independence)
    for _ in range(2):
        driver.keys("Ctrl+Z")
    assert driver.scene == ALARM


def test_a_drag_links_and_a_cycle_is_refused_by_name(drive):
    driver = drive(ALARM)
    space = driver.space
    drag(driver, box(driver, "Earthquake").port.toPoint(), title(driver, "Mary calls"))
    assert driver.scene.selected.parents == ("Alarm", "Earthquake")
    assert space.table.grid.model().rowCount() == 4
    assert [row[1].text for row in space.structure.counts.cells] == ["12", "31"]
    driver.click(space.toolbar.tools.buttons["Link"])
    drag(driver, title(driver, "John calls"), title(driver, "Burglary"))
    assert space.notice.isVisible()
    assert "Burglary → Alarm → John calls → Burglary" in space.notice.text()
    driver.keys("E")
    click(driver, QPointF(*space.canvas.sheet.links["Earthquake", "Mary calls"].mean(0)).toPoint())
    assert driver.scene.nodes == ALARM.nodes


def test_building_from_nothing_and_saving(drive, tmp_path):
    driver = drive(Network())
    space, spot = driver.space, QPoint(200, 150)
    double_click(driver, spot)
    assert box(driver, "Node 1").rect.contains(spot)
    driver.type("<b>Rain & co")
    driver.click(space.node.states.viewport(), cell(space.node.states, 0, 0))
    driver.type("(0,5]")
    space.node.states_menu.aboutToShow.emit()
    space.node.states_menu.actions()[0].trigger()
    space.canvas.setFocus()
    driver.keys("1")
    driver.keys("N")
    click(driver, QPoint(400, 500))
    driver.keys("F2")
    driver.type("<b>Rain & co")
    assert "two nodes" in space.notice.text()
    assert space.node.name.text() == "Node 2"
    driver.keys("Esc")  # out of the field
    driver.keys("Del")
    assert [node.states for node in driver.scene.nodes] == [("(0,5]", "no", "state 3")]
    assert driver.scene.evidence == {"<b>Rain & co": "(0,5]"}
    assert driver.window.files.save_to(tmp_path / "n.bayes")
    assert load_network(tmp_path / "n.bayes") == driver.scene


def test_a_move_follows_the_mouse_as_one_step_and_computes_nothing(drive):
    driver = drive(ALARM)
    start, other = title(driver, "Burglary"), box(driver, "Alarm").rect.center().toTuple()
    beliefs = driver.document.shown.beliefs
    drag(driver, start, start + QPoint(-40, -30))
    assert (title(driver, "Burglary") - start - QPoint(-40, -30)).manhattanLength() <= 1
    assert box(driver, "Alarm").rect.center().toTuple() == approx(other)
    assert driver.document.shown.beliefs is beliefs
    assert len(driver.document.history.past) == 1
    moved, start = driver.scene.nodes, title(driver, "Alarm")
    driver.press(driver.space.canvas, start)
    driver.move(driver.space.canvas, start + QPoint(50, 0))
    driver.keys("Esc")
    driver.release(driver.space.canvas, start + QPoint(50, 0))
    assert driver.scene.nodes == moved


def test_pan_and_zoom_are_no_edits(drive):
    driver = drive(ALARM)
    canvas, before = driver.space.canvas, box(driver, "Alarm").rect
    drag(driver, QPoint(5, 5), QPoint(35, 25))
    corner = box(driver, "Alarm").rect.topLeft()
    assert (corner - before.topLeft()).toTuple() == approx((30, 20))
    turn = QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    QApplication.sendEvent(canvas, QWheelEvent(corner, corner, *turn))
    assert box(driver, "Alarm").rect.topLeft().toTuple() == approx(corner.toTuple())
    assert box(driver, "Alarm").rect.width() == approx(1.2 * before.width())
    driver.keys("F")
    assert box(driver, "Alarm").rect == before
    assert not driver.document.is_modified


def test_probabilities_are_typed_and_scrubbed(drive):
    driver = drive(NETWORKS["Fish"].viewed(selected="Lightness"))
    grid = driver.space.table.grid
    assert grid.model().index(1, 0).data() == "salmon"
    for typed in "2/5", "1.5":
        driver.click(grid.viewport(), cell(grid, 0, 1))
        driver.type(typed)
        assert driver.scene.selected.rows[0] == (0.4, 0.4, 0.2)
    assert "between 0 and 1" in driver.space.notice.text()
    start = cell(grid, 1, 1)
    driver.drag(grid.viewport(), start, start + QPoint(400, 0), start + QPoint(160, 0))
    assert driver.scene.selected.rows[1] == (0.6, 0.15, 0.25)
    assert len(driver.document.history.past) == 2


def test_typing_goes_to_the_node_that_it_was_meant_for(drive):
    driver = drive(ALARM)
    grid = driver.space.table.grid
    driver.click(grid.viewport(), cell(grid, 0, 0))
    QTest.keyClicks(QApplication.focusWidget(), "0.25")
    click(driver, title(driver, "Earthquake"))
    assert [node.rows[0][0] for node in driver.scene.nodes[:2]] == [0.25, 0.002]


def test_setting_every_node_picks_one_entry_from_each_table(drive):
    evidence = CALLS | {"Burglary": "no", "Earthquake": "no"}
    driver = drive(ALARM.given(evidence).viewed(selected="Alarm"))
    driver.click(driver.space.explain.tabs.buttons["joint"])
    driver.click(driver.space.toolbar.layers["tables"])
    observe(driver, "Alarm", "yes")
    values = [value for _, value in texts(driver.space.explain.joint) if value]
    assert values == ["0.000628111", "0.999", "0.998", "0.001", "0.9", "0.7"]
    assert driver.space.table.grid.model().index(3, 2).data(Roles.BackgroundRole)
    image = driver.space.canvas.grab().toImage()
    corners = (box(driver, "Alarm").cell(row, 2).topLeft() + QPointF(9, 3) for row in range(1, 5))
    lit = [image.pixelColor(at.toPoint()) == colour("warning_paper") for at in corners]
    assert lit == [False, False, False, True]


def test_a_loss_changes_the_action(drive):
    driver = drive(ALARM.given(CALLS).viewed(page="decide"))
    explain = driver.space.explain
    assert explain.risks.verdict.text == "Say no"
    driver.click(explain.loss.viewport(), cell(explain.loss, 1, 1))
    driver.type("5")
    driver.settle()
    assert texts(explain.risks)[0][0] == "Risk of deciding"
    assert texts(explain.risks)[2] == ["“no”", "5 × 0.284 = 1.42"]
    assert explain.risks.verdict.text == "Say yes, though no is likelier"
    driver.click(explain.reject, QPoint(8, explain.reject.height() // 2))
    driver.settle()
    assert explain.risks.verdict.text.startswith("Reject")


@pytest.mark.parametrize("name", ["alarm.bif", "hepar2.bif"])
def test_a_large_network_fits_and_opens_a_card_at_a_click(drive, corpus, name):
    driver = drive(ALARM, size=(1280, 720))
    driver.open(corpus.parent / "nets" / name)
    driver.settle()
    canvas, node = driver.space.canvas, driver.scene.nodes[-1]
    assert driver.window.size().toTuple() == (1280, 720)
    assert all(canvas.rect().contains(b.rect.toRect()) for b in canvas.sheet.boxes.values())
    click(driver, title(driver, node.name))
    assert box(driver, node.name).unit == em()
    observe(driver, node.name, node.states[0])
    assert driver.scene.evidence == {node.name: node.states[0]}


def test_deleting_the_node_in_the_middle_of_a_scrub_is_harmless(drive):
    driver = drive(ALARM)
    grid = driver.space.table.grid
    start = cell(grid, 0, 0)
    driver.press(grid.viewport(), start)
    driver.move(grid.viewport(), start + QPoint(20, 0))
    driver.keys("Del")
    driver.move(grid.viewport(), start + QPoint(40, 0))
    driver.release(grid.viewport(), start + QPoint(40, 0))
    assert "Burglary" not in driver.scene.names
    driver.keys("Ctrl+Z")
    assert driver.scene == ALARM


def test_exporting_xmlbif(drive, tmp_path, monkeypatch):
    driver = drive(ALARM)
    monkeypatch.setattr(driver.window.files, "choose_target", lambda *_: tmp_path / "n.xml")
    driver.space.export_xmlbif()
    assert load_network(tmp_path / "n.xml").fit_inputs == ALARM.fit_inputs


def test_every_button_has_a_name_and_a_tip(drive):
    space = drive(ALARM).space
    buttons = [b for w in (space, space.toolbar) for b in w.findChildren(QAbstractButton)]
    assert all(b.accessibleName() and b.toolTip() for b in buttons if b.isVisible())
    assert space.toolbar.minimumSizeHint().width() < em(55)


def test_a_carried_node_lies_on_top_and_the_rest_is_painted_once(drive, monkeypatch):
    driver, repaints = drive(ALARM.given({"Burglary": "yes"})), []
    canvas, start, end = driver.space.canvas, title(driver, "Burglary"), title(driver, "Mary calls")
    driver.press(canvas, start)
    driver.move(canvas, (start + end) / 2)
    driver.settle()
    monkeypatch.setattr(NetworkPainter, "paint", lambda *_: repaints.append(1))
    driver.move(canvas, end)
    corner = box(driver, "Burglary").rect.topLeft().toPoint() + QPoint(em(), em(0.4))
    assert canvas.grab().toImage().pixelColor(corner) == colour("ink")  # an observed node's head
    assert not repaints
    driver.release(canvas, end)


def double_click(driver, at):
    at = driver.space.canvas.mapTo(driver.window, at)
    QTest.mouseDClick(driver.window.windowHandle(), Qt.LeftButton, pos=at)


def test_a_node_made_by_a_double_click_takes_the_name_that_is_typed_next(drive):
    driver = drive(Network())
    double_click(driver, QPoint(200, 150))
    driver.type("Rain")
    double_click(driver, QPoint(200, 500))
    assert driver.scene.names == ("Rain", "Node 2")
    driver.keys("Ctrl+Z")
    assert driver.scene.names == ("Rain",)
    assert not driver.space.node.name.hasFocus()


def test_a_table_is_typed_with_tab_and_the_arrows_alone(drive):
    driver = drive(ALARM.viewed(selected="Alarm"))
    grid = driver.space.table.grid
    driver.click(grid.viewport(), cell(grid, 0, 2))
    for keys in "0", ".", "1", "Tab", "Tab", "0", ".", "2", "Down", "0", ".", "3", "Return":
        driver.keys(keys)
    assert [row[0] for row in driver.scene.selected.rows[:3]] == [0.1, 0.2, 0.3]
    assert not driver.scene.evidence
    assert not driver.window.is_veiled


def test_the_arrows_reach_the_canvas_of_a_workspace_just_brought_up(drive):
    driver = drive()
    driver.keys("F8")
    driver.keys("Down")
    assert [step.name for step in driver.document.history.past] == ["Nudge node"]


def test_a_network_without_a_name_still_labels_its_list(drive):
    examples = drive(Network()).space.structure.examples
    labelled = examples.grab().toImage()
    examples.setPlaceholderText(" ")
    assert examples.grab().toImage() != labelled


def test_a_packed_network_opens_and_a_damaged_one_is_named(drive, tmp_path):
    driver, packed = drive(), gzip.compress(NETWORK.encode())
    (path := tmp_path / "rain.bif.gz").write_bytes(packed)
    driver.open(path)
    assert driver.scene.names == ("rain", "wet")
    path.write_bytes(packed[:-20])
    driver.open(path)
    assert driver.space.notice.text() == f"{path}: this gzip file is damaged or cut short"


def test_rename_while_a_state_name_is_being_typed_keeps_it_and_opens_the_other(drive):
    driver = drive(ALARM.viewed(selected="Alarm"))
    panel = driver.space.node

    def rename(row):
        panel.states_menu.aboutToShow.emit()
        panel.states_menu.actions()[1].menu().actions()[row].trigger()

    rename(0)
    QTest.keyClicks(QApplication.focusWidget(), "ringing")
    rename(1)
    driver.type("silent")
    assert driver.scene.selected.states == ("ringing", "silent")

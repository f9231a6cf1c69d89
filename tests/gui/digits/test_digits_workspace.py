import threading

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QScrollBar

from bayes_gui.digits.posterior import Bars
from bayes_gui.digits.workspace import DigitsWorkspace
from bayes_gui.style.theme import colour, em
from engine.digits import analysis, edits
from engine.digits.families import FAMILIES
from engine.digits.scene import CLASSES, DigitsScene
from engine.models.gaussian import GaussianModel
from engine.models.naive_bayes import NaiveBayesModel
from engine.scene.datasets import digits

RIGHT = Qt.MouseButton.RightButton
SEVEN = (0.2, 0.2), (0.5, 0.2), (0.45, 0.35), (0.3, 0.7)


@pytest.fixture
def app(drive):
    return drive(edits.opening_scene())


def on(square, *places):
    area = square.area
    return [QPoint(*map(round, np.multiply(p, area.width()) + area.getRect()[:2])) for p in places]


def posterior(app):
    return app.space.posterior.bars.reading.probe.posterior


def painted(widget, point):
    return widget.grab().toImage().pixelColor(point).name()


def click_cell(app, table, row, column):
    app.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())
    app.settle()


def test_it_opens_on_a_digit_with_its_bar_and_every_score(app):
    bars = app.space.posterior.bars
    assert app.space.posterior.verdict.text == "Say 3"
    assert painted(bars, bars.track(3).center().toPoint()) == colour(CLASSES[3].colour).name()
    assert colour(painted(bars, bars.track(8).center().toPoint())).lightness() > 230
    rows = app.space.scores.table.cells[1:]
    assert [cell.text for cell in rows[0]] == ["Per-class Gaussian", "21,440", "99.1%"]
    assert all(row[2].ink == "ink" and row[2].text.endswith("%") for row in rows)


def test_bars_move_while_the_mouse_draws_and_a_stroke_is_one_step(app):
    pad, seen = app.space.digit.pad, []
    first, *others = on(pad, *SEVEN)
    app.press(pad, first)
    for point in others:
        app.move(pad, point)
        app.settle()
        seen.append(tuple(posterior(app)))
    app.release(pad, others[-1])
    assert len(set(seen)) == len(others)
    assert app.space.posterior.verdict.text == "Say 7"
    assert painted(pad, on(pad, (0.35, 0.2))[0]) == colour("ink").name()
    assert [step.name for step in app.document.history.past] == ["Draw"]
    app.keys("Ctrl+Z")
    app.settle()
    assert app.scene == edits.opening_scene() and posterior(app).argmax() == 3


def test_strokes_add_up_escape_abandons_one_and_a_right_click_clears(app):
    pad = app.space.digit.pad
    app.drag(pad, *on(pad, *SEVEN))
    app.drag(pad, *on(pad, (0.3, 0.45), (0.55, 0.45)))
    drawn, (start, end) = app.scene, on(pad, (0.1, 0.1), (0.9, 0.9))
    app.press(pad, start)
    app.keys("Esc")
    app.move(pad, end)
    app.release(pad, end)
    assert app.scene == drawn and len(drawn.strokes) == 2
    app.click(pad, start, button=RIGHT)
    app.settle()
    assert posterior(app) == pytest.approx(np.bincount(digits()[1]) / 1797)
    assert not app.space.toolbar.clear.isEnabled()


def test_the_brush_covers_and_uncovers_and_the_estimate_fills_in(app):
    seen, estimate, toolbar = app.space.digit.seen, app.space.digit.estimate, app.space.toolbar
    app.drag(seen, *on(seen, (0.02, 0.12), (0.98, 0.12)))
    app.settle()
    assert app.scene.covered == tuple(range(16)) and seen.caption == "48 of 64 pixels"
    assert estimate.title == "MAP estimate" and posterior(app).argmax() == 3
    inked, blank = (colour(painted(estimate, estimate.cell(k).center().toPoint())) for k in (3, 0))
    assert inked.lightness() < 160 < blank.lightness()
    app.click(toolbar.brush_size.buttons[1])
    app.click(seen, seen.cell(9).center().toPoint(), button=RIGHT)
    app.click(toolbar.brush.buttons["uncover"])
    app.click(seen, seen.cell(2).center().toPoint())
    assert set(app.scene.covered) == set(range(16)) - {2, 9}
    app.choose(app.space.model.family, "Nearest neighbours")
    app.settle()
    assert "refitted" in estimate.shown.remark and posterior(app).argmax() == 3
    app.click(toolbar.uncover)
    assert not app.scene.covered and len(app.document.history.past) == 5


def test_priors_and_reject_reach_the_bars_and_the_scores(drive):
    app = drive(edits.cover(edits.opening_scene(), set(range(8, 64))))
    decision, before = app.space.decision, posterior(app)
    app.enter(decision.priors.fields[0], "0:1:1:0:1:1:1:1:1:1")
    app.settle()
    assert before[3] > 0.1 and posterior(app)[3] == 0
    assert not decision.cost.isEnabled()
    app.click(decision.reject)
    app.enter(decision.cost, "1/100")
    app.settle()
    assert app.scene.reject == 0.01 and app.space.posterior.verdict.text.startswith("Reject")
    assert "reject" in app.space.scores.summary.text()


def test_shrinkage_is_dragged_or_typed_and_zero_is_remarked_on(app):
    model = app.space.model
    middle = model.shrinkage.rect().center()
    app.drag(model.shrinkage, middle, middle - QPoint(20, 0), QPoint(0, middle.y()))
    app.settle()
    assert app.scene.model == GaussianModel() and len(app.document.history.past) == 1
    assert "covariance floored" in model.summary.text()
    field = model.settings["shrinkage"].findChild(QLineEdit)
    app.enter(field, "0,5")
    assert model.shrinkage.value() == 50
    app.enter(field, "2")
    assert app.scene.model.shrinkage == 0.5 and app.space.notice.isVisible()


def test_a_row_of_the_scores_chooses_its_model(app):
    for row, family in enumerate(FAMILIES.values(), 1):
        click_cell(app, app.space.scores.table, row, 0)
        assert app.scene.model == family.model
        assert app.space.model.family.currentText() == family.title
        assert len(app.space.tabs.sheet.tiles) == (50 if row <= 4 else 20)


def test_a_cell_opens_its_digits_and_a_digit_gets_that_answer(app):
    app.click(app.space.tabs.tabs.buttons["confusion"])
    app.settle()
    panel = app.space.tabs.confusion
    click_cell(app, panel.matrix, 1 + 3, 1 + 9)
    count = int(panel.matrix.items.item(4, 10).text())
    assert app.scene.view.cell == (3, 9) and not app.document.history.past
    assert [digits()[1][tile.row] for tile in panel.behind.tiles] == [9] * count
    app.click(panel.behind, panel.behind.boxes()[-1].center().toPoint())
    app.settle()
    assert app.space.posterior.verdict.text == "Say 3"
    assert app.space.digit.pad.caption.startswith("Really 9")
    click_cell(app, panel.matrix, 1, 1)
    assert len(panel.behind.tiles) > 170
    assert all(panel.behind.rect().contains(box.toRect()) for box in panel.behind.boxes())


def test_samples_are_redrawn_and_can_be_classified_from_the_keyboard(app):
    sheet = app.space.tabs.sheet
    before = sheet.tiles[-1].pixels
    app.keys("R")
    app.settle()
    assert not np.array_equal(sheet.tiles[-1].pixels, before)
    sheet.setFocus()
    for key in Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return:
        QTest.keyClick(sheet, key)
    app.settle()
    images, labels = digits()
    assert app.scene.image == pytest.approx(images[labels == 2].mean(axis=0), abs=0.01)
    assert app.space.posterior.verdict.text == "Say 2"


def test_slow_scores_are_greyed_and_give_way_to_drawing(drive, monkeypatch):
    app = drive(edits.opening_scene().viewed(tab="confusion"))
    real, began, may_end = analysis.cross_validate, threading.Event(), threading.Event()

    def endless(whole):
        began.set()
        while not may_end.wait(0.002):
            whole.progress(0)
        return real(whole)

    monkeypatch.setattr(analysis, "cross_validate", endless)
    space, pad = app.space, app.space.digit.pad
    app.enter(space.model.settings["shrinkage"].findChild(QLineEdit), "0.9")
    app.until(began.is_set)
    app.drag(pad, *on(pad, *SEVEN))
    app.until(lambda: space.posterior.verdict.text == "Say 7")
    assert [row[2].ink for row in space.scores.table.cells[1:3]] == ["faint", "ink"]
    assert not space.tabs.confusion.matrix.isEnabled()
    may_end.set()
    app.settle()
    assert space.scores.table.cells[1][2].ink == "ink" and space.tabs.confusion.matrix.isEnabled()


def test_it_is_saved_and_reopened(app, tmp_path):
    app.keys("N")
    app.space.toolbar.halves.actions()[0].trigger()
    app.click(app.space.posterior.scale.buttons[True])
    app.settle()
    scene, shown = app.scene, posterior(app)
    path = tmp_path / "digit.bayes"
    assert app.window.files.save_to(path)
    app.window.files.new()
    assert app.scene == DigitsScene()
    app.open(path)
    app.settle()
    assert app.scene == scene and len(scene.covered) == 32
    assert np.array_equal(posterior(app), shown)


def test_the_digits_can_be_projected_on_the_plane(app):
    app.click(app.space.project)
    assert app.window.kind == "plane"
    app.settle()
    assert len(app.scene.points) == 1797 and app.scene.layout != "features"


def test_it_fits_a_small_screen_and_every_control_is_described(drive):
    app = drive(edits.opening_scene().viewed(tab="confusion"), size=(1280, 680))
    space = app.space
    assert (app.window.width(), app.window.height()) == (1280, 680)
    assert space.toolbar.sizeHint().width() < em(55)
    for kind in QAbstractButton, QAbstractSlider, QComboBox, QLineEdit:
        for control in space.findChildren(kind) + space.toolbar.findChildren(kind):
            if control.isVisible() and not isinstance(control, QScrollBar):
                assert control.accessibleName() and control.toolTip()


@pytest.mark.parametrize(
    "fields",
    [
        {"covered": tuple(range(30))},
        {"covered": tuple(range(64)), "reject": 0.0},
        {"model": NaiveBayesModel(marginal="binary", smoothing=0, threshold=0), "reject": 5.0},
    ],
)
@pytest.mark.parametrize("is_log", [False, True])
def test_the_figure_shows_the_likeliest_digit_s_bar(qapp, fields, is_log):
    scene = replace(edits.opening_scene(), **fields).viewed(log_bars=is_log)
    figure = DigitsWorkspace.figure_of(scene)
    image, digit = figure.grab().toImage(), analysis.DigitsAnalysis(scene).probe.likeliest
    bars = figure.findChild(Bars)
    track = bars.track(digit)
    point = bars.mapTo(figure, QPoint(round(track.left()) + 5, round(track.center().y())))
    assert image.pixelColor(point).name() == colour(CLASSES[digit].colour).name()
    figure.deleteLater()

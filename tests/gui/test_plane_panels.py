import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)
from scenes import clouds, drawn, fish, known, normal, written

from bayes_gui.plane.toolbar import COLOURINGS
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.readout import Cell
from engine import Analysis, Role
from engine.criteria import Threshold
from engine.edits import set_role
from engine.models import MODELS
from engine.ready_scenes import READY
from engine.tuning import tuned_priors

VIEW = {"bounds": [[-4, 6], [-4, 4]], "probe": [1, 0]}


def row_of(readout, title):
    return next([cell.text for cell in row[1:]] for row in readout.cells if row[0].text == title)


def boundary_xs(driver):
    driver.settle()
    layers = driver.space.plane.layers
    xs = layers.picture.viewport.to_plane(layers.picture.boundary)[:, 0]
    return np.nanmin(xs), np.nanmax(xs)


def loss_cell(driver, action, label):
    view = driver.space.decision.loss
    return view.viewport(), view.visualRect(view.model().index(action + 1, label + 1)).center()


def on_chart(driver, place):
    chart = driver.space.roc.chart
    return chart.viewport(), chart.area.topLeft() + QPoint(
        *chart.pixels(place).astype(int).tolist()
    )


def test_typed_priors_and_losses_give_the_textbook_numbers(drive):
    driver = drive(fish(view=VIEW))
    driver.enter(driver.space.decision.priors.fields[0], "2/3")
    assert boundary_xs(driver) == pytest.approx((1.346574,) * 2, abs=0.01)
    driver.click(*loss_cell(driver, 0, 1))
    driver.type("5")
    assert boundary_xs(driver) == pytest.approx((0.541855,) * 2, abs=0.01)
    assert row_of(driver.space.scores.table, "Risk")[2:] == ["0.317", "0.317"]
    assert driver.space.roc.reading.points[0] == pytest.approx((0.293959, 0.9276), abs=2e-4)
    assert driver.space.probe.verdict.text == "Say B, though A is likelier"
    assert "0.4\n= 0.2 (losses) × 2 (priors)" in driver.space.decision.rule.words.text()


def test_a_slider_and_a_scrubbed_loss_act_during_the_drag_as_one_step_each(drive):
    driver = drive(fish(view=VIEW))
    slider = driver.space.decision.priors.sliders[0]
    for widget, start in (slider, slider.rect().center()), loss_cell(driver, 1, 0):
        before = boundary_xs(driver)[0]
        driver.press(widget, start)
        for shift in 10, 20, 30:
            driver.move(widget, start + QPoint(shift, 0))
        assert boundary_xs(driver)[0] > before + 0.1
        driver.release(widget, start + QPoint(30, 0))
    assert [step.name for step in driver.document.history.past] == ["Change priors", "Change loss"]


def test_a_bad_entry_is_refused_in_place_and_changes_nothing(drive):
    driver = drive(fish(view=VIEW))
    start, field = driver.scene, driver.space.decision.priors.fields[0]
    for text, cause in ("-0.1", "between 0 and 1"), ("0:0", "all be 0"), ("half", "not a number"):
        driver.enter(field, text)
        assert cause in driver.space.notice.text()
        assert (driver.scene, field.text()) == (start, "0.5")
    driver.open_drawer("Truth")
    driver.enter(list(driver.space.truth.fields.values())[3], "7")
    assert "positive definite" in driver.space.notice.text()
    assert driver.scene.truths == start.truths


def test_reject_opens_a_hatched_band(drive):
    driver = drive(fish(view=VIEW))
    driver.click(driver.space.decision.reject, QPoint(6, 6))
    assert boundary_xs(driver) == pytest.approx((0.306853, 1.693147), abs=0.01)
    assert len(driver.space.plane.layers.picture.rejected)
    assert driver.space.probe.verdict.text.startswith("Reject")
    assert len(driver.space.roc.reading.points) == 2


def test_a_further_action_is_added_and_named(drive):
    driver = drive(fish(view=VIEW))
    driver.command("Model", "Actions and tuning", "Add an action")
    driver.click(*loss_cell(driver, 2, -1))
    driver.type("ask again")
    driver.settle()
    assert driver.space.probe.verdict.text.startswith("Ask again")
    red, green, blue = driver.colour_at((1, 2))
    assert green >= max(red, blue)


def test_dragging_the_operating_point_moves_the_boundary_and_not_the_priors(drive):
    driver = drive(fish(view=VIEW))
    widget, start = on_chart(driver, (0.16, 0.84))
    driver.drag(widget, start, on_chart(driver, (0.05, 0.63876))[1])
    assert isinstance(driver.scene.rule, Threshold)
    assert driver.scene.priors == "counted"
    assert boundary_xs(driver) == pytest.approx((1.644854,) * 2, abs=0.03)
    driver.command("View", "ROC", "Detecting", "A")
    assert boundary_xs(driver) == pytest.approx((1.644854,) * 2, abs=0.03)


def test_the_histogram_sets_the_threshold_and_the_risk_plot_the_prior(drive):
    driver = drive(fish(view=VIEW))
    driver.click(driver.space.roc.tabs.buttons["scores"])
    driver.settle()
    driver.click(*on_chart(driver, (2, 0.02)))
    assert boundary_xs(driver) == pytest.approx((2, 2), abs=0.06)
    driver.click(driver.space.roc.tabs.buttons["prior"])
    driver.settle()
    driver.click(*on_chart(driver, (0.8, 0.1)))
    assert driver.scene.priors == pytest.approx((0.2, 0.8), abs=0.01)


def test_neyman_pearson_is_chosen_and_typed(drive):
    driver = drive(fish(view=VIEW))
    driver.choose(driver.space.decision.rule.kind, "Neyman–Pearson")
    driver.enter(driver.space.decision.rule.alarms, "1%")
    assert boundary_xs(driver) == pytest.approx((2.326348,) * 2, abs=0.01)


def test_a_question_mark_in_the_probe_marginalises_everywhere(drive):
    truths = normal((-3, 0)), normal((0, 0)), normal((3, 2))
    driver = drive(known(*truths, view={"probe": [0, 2]}))
    driver.enter(driver.space.probe.place[0], "?")
    driver.settle()
    assert row_of(driver.space.probe.bayes, "C")[-1] == "0.787"
    assert driver.space.probe.filled_in.text() == "Filling in the mean says B (0.915)"
    assert "not observed" in driver.space.plane.x_axis.label.toPlainText()
    assert float(row_of(driver.space.scores.table, "Filled in")[2]) > 0.4
    assert len(driver.space.plane.layers.rivals["filled in"])


def test_the_probe_counts_votes_and_measures_distances(drive):
    pile = drawn(
        [[0, 0]] * 7 + [[9, 9]], [[0, 0]] * 3, model={"kind": "knn"}, view={"probe": [0, 0]}
    )
    driver = drive(pile)
    assert row_of(driver.space.probe.bayes, "A") == ["7", "8", "0.727", "0.700"]
    assert driver.space.plane.layers.piles[0].counts == ((0, 7), (1, 3))
    driver = drive(known(normal((0, 0), [[1, 0.8], [0.8, 1]]), view={"probe": [1, -1]}))
    driver.command("View", "Probe", "Distances")
    assert row_of(driver.space.probe.bayes, "A")[:2] == ["3.162", "1.414"]


def test_a_pin_keeps_the_rule_and_shows_what_it_would_cost_now(drive):
    driver = drive(fish(priors=[2, 1], view=VIEW))
    driver.click(driver.space.toolbar.pin)
    driver.click(*loss_cell(driver, 0, 1))
    driver.type("5")
    driver.settle()
    table = driver.space.scores.table
    assert [row_of(table, title)[2] for title in ("Risk", "Pinned", "… now")] == [
        "0.317",
        "0.145",
        "0.487",
    ]
    assert np.nanmean(driver.space.plane.layers.rivals["pinned"][:, 0]) == pytest.approx(
        1.346574, abs=0.01
    )


def test_a_pin_is_repriced_when_reject_arrives_and_dropped_with_its_classes(drive):
    driver = drive(fish(view=VIEW))
    driver.keys("K")
    driver.click(driver.space.decision.reject, QPoint(6, 6))
    driver.click(*loss_cell(driver, 0, 1))
    driver.type("3")
    driver.settle()
    assert row_of(driver.space.scores.table, "… now")[2] == "0.317"  # (1 + 3) / 2 x 0.1587
    driver.click(driver.space.data.add_button)
    assert driver.document.pinned is None


def test_knn_leads_with_each_point_left_out(drive):
    table = drive(drawn(*clouds(0, 2, 50, 0.5), model={"kind": "knn", "k": 1})).space.scores.table
    assert (row_of(table, "Scores")[0], row_of(table, "Training")[0]) == ("Left out", "0.0%")
    assert float(row_of(table, "Risk")[0]) > 0.1


def test_an_arriving_scene_disarms_the_brush_and_a_new_theme_keeps_the_open_page(drive):
    driver = drive()
    driver.keys("E")
    driver.space.data.ready_menu.choose("XOR")
    assert driver.space.toolbar.tool_name == "Move"
    driver.open_drawer("Confusion")
    driver.command("Present", "Dark")
    assert driver.space.confusion.isVisible()


def test_classes_are_added_renamed_recoloured_and_removed(drive):
    driver = drive(drawn(*clouds(0, 2, 10)))
    driver.click(driver.space.data.add_button)
    driver.command("Data", "Current class", "Rename")
    driver.type("trout")
    driver.command("Data", "Current class", "Colour", "Wine")
    driver.keys("1")
    driver.command("Data", "Current class", "Remove")
    assert [(c.name, c.colour) for c in driver.scene.classes] == [
        ("B", "#d55e00"),
        ("trout", "#882255"),
    ]
    assert "trout: no training points" in driver.space.plane.layers.notes[0]


def test_names_stay_text(drive):
    names = ["x<b", "A&B", "=1+1", "鲑鱼"]
    listed = [
        {"name": n, "points": c.tolist()} for n, c in zip(names, clouds(0, 4, 9), strict=True)
    ]
    driver = drive(written(classes=listed))
    assert [row[0].text for row in driver.space.probe.bayes.cells[1:5]] == names
    assert "A&&B against" in driver.space.roc.about.text()
    assert "x&lt;b" in driver.space.decision.priors.sliders[0].toolTip()
    assert driver.window.shell.hint.textFormat().name == "PlainText"


def test_em_is_stepped_and_played_to_the_same_fit(drive):
    driver = drive(drawn(*clouds(1, 2, 60), model={"kind": "mixture", "components": 2}))
    final, panel = driver.document.shown.learnt.objective, driver.space.fitting
    driver.open_drawer("Fitting")
    for name in "Restart", "Step", "Step":
        driver.click(panel.buttons[name])
    driver.settle()
    assert panel.plot.values == pytest.approx(final[:3])
    driver.click(panel.buttons["Play"])
    driver.until(lambda: driver.scene.pause_at > 3)
    driver.click(panel.buttons["Finish"])
    driver.settle()
    assert (panel.plot.values, panel.buttons["Play"].text()) == (final, "Play")


@pytest.mark.parametrize("kind", ["mixture", "neural", "logistic"])
def test_a_warm_started_drag_is_reproduced_from_the_scene_alone(drive, kind):
    driver = drive(drawn(*clouds(2, count=40), model={"kind": kind}))
    start = driver.scene.points.values[0]
    driver.press(driver.plane, driver.pixel(start))
    for shift in 0.3, 0.6, 0.9:
        driver.move(driver.plane, driver.pixel(start + shift))
        driver.settle()
    driver.release(driver.plane, driver.pixel(start + 0.9))
    driver.settle()
    points = driver.scene.points.values
    expected = Analysis(driver.scene).fit.log_likelihoods(points)
    np.testing.assert_allclose(
        driver.document.shown.fit.log_likelihoods(points), expected, atol=1e-9
    )


def test_every_model_works_with_every_page_tab_and_colouring(drive):
    driver = drive(size=(1280, 720))
    space, pages = driver.space, list(driver.space.drawer.pages)
    for index, model in enumerate(MODELS.values()):
        driver.choose(space.model.kind, model.title)
        driver.click(list(space.toolbar.colouring.buttons.values())[index % len(COLOURINGS)])
        driver.click(list(space.roc.tabs.buttons.values())[index % 4])
        driver.open_drawer(pages[index % len(pages)])
        driver.window.grab()
        assert driver.scene.model.title == model.title
        assert float(row_of(space.scores.table, "Risk")[2]) >= 0.157
    assert driver.window.size().toTuple() == (1280, 720)


def test_a_ready_scene_is_one_step_of_undo(drive):
    driver = drive(drawn(*clouds(0, 2, 10)))
    mine = driver.scene
    driver.space.data.ready_menu.choose(list(READY)[4])
    assert all(driver.scene.truths)
    driver.keys("Ctrl+Z")
    assert driver.scene == mine


def test_the_ready_scenes_end_with_the_data_sets(drive):
    driver = drive()
    driver.command("Data", "Ready scenes", "Iris")
    driver.settle()
    assert len(driver.scene.points) == 150


def test_the_bayes_error_is_muted_where_a_rule_may_decline(drive):
    driver = drive()
    assert driver.space.scores.table.cells[2][-1].ink == "ink"
    driver.document.edit("Reject", replace, reject=0.1)
    driver.settle()
    assert driver.space.scores.table.cells[2][-1].ink == "muted"


def test_looking_at_a_fit_that_is_held_past_its_end_changes_nothing(drive):
    driver = drive(drawn(*clouds(0, 2, 10), model={"kind": "logistic"}, pause_at=900))
    driver.open_drawer("Fitting")
    assert not driver.document.is_modified


def test_nothing_is_counted_where_there_are_only_true_distributions(drive):
    classes = [{"name": name, "truth": normal((x, 0))} for x, name in enumerate("ab")]
    driver = drive(written(classes=classes, model={"kind": "truth"}).viewed(confusion_on="true"))
    driver.open_drawer("Confusion")
    counts, rates = driver.space.confusion.unit.buttons.values()
    assert not counts.isEnabled()
    assert rates.isChecked()
    assert "Wrong" not in [cells[0].text for cells in driver.space.scores.table.cells]


def test_the_card_of_one_feature_has_no_angles(drive):
    driver = drive(drawn(*clouds(0, 2, 10), layout="line"))
    driver.open_drawer("Card")
    facts = [cells[1].text for cells in driver.space.card.table.cells]
    assert "mean" in facts
    assert "eigen-axes" not in facts


def test_the_fit_that_becomes_the_truth_is_never_one_that_lags(drive):
    driver = drive(drawn(*clouds(0, 2, 10)))
    driver.document.edit("Load", lambda _: drawn(*clouds(1, 3, 10)))
    driver.space.truth.adopt_fit()  # before any frame of the new scene
    means = [each.mean(axis=0) for each in clouds(1, 3, 10)]
    assert np.allclose([truth.mean for truth in driver.scene.truths], means)


def test_a_hidden_panel_computes_nothing_and_a_settled_window_rests(drive):
    driver, frames = drive(), []
    driver.space.pipeline.shown.connect(frames.append)
    driver.enter(driver.space.decision.priors.fields[0], "0.3")
    driver.settle()
    asked = {view for frame in frames for view in frame.request.jobs}
    assert driver.space.roc in asked
    assert not asked & set(driver.space.drawer.pages.values())
    assert len(frames) <= 4


def test_every_control_has_a_name_and_a_tooltip(drive):
    driver = drive()
    for kind in "plane", "digits", "network":
        driver.window.bring(kind)
        driver.settle()
    kinds = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit
    controls = [w for w in driver.window.shell.findChildren(QWidget) if isinstance(w, kinds)]
    own = [w for w in controls if not isinstance(w, QScrollBar) and type(w) is not QAbstractButton]
    assert any(isinstance(each, NumberField) for each in own)
    assert [w for w in own if not (w.accessibleName() and w.toolTip())] == []


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(0, 999),
    kind=st.sampled_from(["gaussian", "naive-bayes", "logistic", "parzen", "nearest-mean"]),
    rule=st.sampled_from(["minimum-risk", "threshold", "minimax", "neyman-pearson"]),
)
def test_plane_probe_roc_point_and_scores_agree(drive, seed, kind, rule):
    random = np.random.default_rng(seed)
    fields = {
        "priors": random.uniform(1, 4, 2).tolist(),
        "loss": [[0, random.uniform(1, 5)], [1, 0]],
    }
    view = {"colouring": "regions", "probe": random.normal(size=2).tolist()}
    driver = drive(
        drawn(
            *clouds(seed, 2, 30, 0.9),
            model={"kind": kind},
            rule={"kind": rule},
            view=view,
            **fields,
        )
    )
    scene, space = driver.scene, driver.space
    analysis, labels = Analysis(scene), scene.points.labels
    picture = space.plane.layers.picture
    pixels = random.integers(0, picture.image.shape[::-1], (400, 2))
    xs, ys = picture.viewport.grid(picture.step)
    is_orange = (picture.image[pixels[:, 1], pixels[:, 0]] >> 16 & 255) > 220
    assert (is_orange == analysis.decide(np.c_[xs[pixels[:, 0]], ys[pixels[:, 1]]])).all()
    said = analysis.decide(scene.points.values)
    assert sorted(space.plane.layers.mistaken) == np.flatnonzero(said != labels).tolist()
    assert space.roc.reading.points[0] == pytest.approx((said[:30].mean(), said[30:].mean()))
    assert row_of(space.scores.table, "Wrong")[0] == f"{(said != labels).sum()}/60"
    assert f"Say {scene.names[analysis.decide([scene.view.probe])[0]]}" in space.probe.verdict.text
    driver.window.hide()


def test_a_table_announces_only_the_cell_that_changed(drive):
    driver, changed = drive(fish()), []
    table = driver.space.decision.loss.model()
    table.dataChanged.connect(lambda first, last: changed.append((first.row(), last.column())))
    table.headerDataChanged.connect(lambda: changed.append("headings"))
    table.setData(table.index(2, 1), "7")
    assert (changed, table.index(2, 1).data()) == ([(2, 1)], "7")


def test_a_readout_paints_each_cell_in_its_own_place_and_ink(drive):
    table = drive(fish()).space.scores.table
    table.show_cells([[Cell("W", "#ff0000", left=True), Cell("")], [Cell(""), Cell("W" * 99)]])
    image = table.viewport().grab().toImage()

    def inks(row, column):
        box = table.visualRect(table.model().index(row, column))
        xs, ys = range(box.left(), box.right()), range(box.top(), box.bottom())
        return {image.pixelColor(x, y).name() for x in xs for y in ys}

    assert "#ff0000" in inks(0, 0) - inks(1, 1)
    assert len(inks(1, 1)) > 1
    assert inks(0, 1) == inks(1, 0) == {"#ffffff"}  # the long text is cut short


def test_the_probe_scrolls_to_the_class_that_it_names(drive):
    scene = drawn(*(np.add(clouds(1)[0][:9] / 9, (k, 0)) for k in range(10)))
    driver = drive(scene.viewed(probe=tuple(scene.points.values[72:81].mean(axis=0).tolist())))
    probe, name = driver.space.probe, scene.names[8]
    assert probe.verdict.text == f"Say {name}"
    for table, title in (probe.bayes, name), (probe.risks, f"Risk of {name}"):
        row = [line[0].text for line in table.cells].index(title)
        assert table.viewport().rect().contains(table.visualRect(table.model().index(row, 0)))


def test_tuning_sets_the_priors_and_gives_way_to_an_edit(drive):
    scene = drawn(*clouds(3, 2, spread=0.8))
    driver = drive(scene)
    driver.command("Model", "Actions and tuning", "Tune the priors")
    assert "needs validation points" in driver.space.notice.text()

    driver.document.reset(scene := set_role(scene, np.arange(0, 400, 3), Role.VALIDATION))
    driver.space.decision.tune_priors()
    driver.click(driver.space.decision.priors.mode.buttons["equal"])
    driver.settle()
    assert driver.scene.priors == "equal"

    driver.command("Model", "Actions and tuning", "Tune the priors")
    assert driver.scene.priors == tuned_priors(scene, Analysis(scene)).priors
    assert "mean loss on the validation points" in driver.space.notice.text()

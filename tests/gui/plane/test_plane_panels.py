"""Data, models and the drawer, and what holds of all the panels together."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from panels import score_of, working
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)
from scenes import clouds, drawn, written

from bayes_gui.widgets.number_field import NumberField
from engine import Analysis
from engine.models import MODELS


def test_an_arriving_scene_disarms_the_brush_and_a_new_theme_keeps_the_open_page(drive):
    driver = drive()
    driver.keys("E")
    driver.space.data.ready_menu.choose("XOR")
    assert driver.space.toolbar.tool_name == "Move"
    driver.open_drawer("Confusion")
    driver.command("View", "Appearance", "Dark")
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
    assert [row[0].text for row in working(driver.space.probe).cells[1:5]] == names
    assert driver.space.roc.about.text().startswith("A&&B")
    assert "x&lt;b" in driver.space.decision.priors.sliders[0].toolTip()
    assert driver.space.stage.hint.textFormat().name == "PlainText"


def test_em_is_stepped_and_played_to_the_same_fit(drive):
    driver = drive(drawn(*clouds(1, 2, 60), model={"kind": "mixture", "components": 2}))
    final, panel = driver.document.shown.learnt.objective, driver.space.fitting
    driver.open_drawer("Objective")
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
    space = driver.space
    for index, model in enumerate(MODELS.values()):
        driver.choose(space.model.kind, model().name)
        colours = space.toolbar.colours
        driver.choose(colours, colours.itemText(index % colours.count()))
        list(space.roc.tabs.buttons.values())[index % 4].click()
        pages = space.stage.offered[1:]
        driver.open_drawer(space.stage.pages[pages[index % len(pages)]].tab.title)
        driver.window.grab()
        assert driver.scene.model.title == model.title
        assert float(score_of(space.scores.table, "True", "Risk")) >= 0.157
    assert driver.window.size().toTuple() == (1280, 720)


def test_a_ready_scene_is_one_step_of_undo(drive):
    driver = drive(drawn(*clouds(0, 2, 10)))
    mine = driver.scene
    driver.space.data.ready_menu.choose("Three classes")
    assert all(driver.scene.truths)
    driver.keys("Ctrl+Z")
    assert driver.scene == mine


def test_the_ready_scenes_end_with_the_data_sets(drive):
    driver = drive()
    driver.command("Data", "Examples", "Iris")
    driver.settle()
    assert len(driver.scene.points) == 150


def test_looking_at_a_fit_that_is_held_past_its_end_changes_nothing(drive):
    driver = drive(drawn(*clouds(0, 2, 10), model={"kind": "logistic"}, pause_at=900))
    driver.open_drawer("Objective")
    assert not driver.document.is_modified


def test_the_card_of_one_feature_has_no_angles(drive):
    driver = drive(drawn(*clouds(0, 2, 10), layout="line"))
    driver.open_drawer("Parameters")
    facts = [cells[0].text for cells in driver.space.card.table.cells]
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
    assert not asked & {page.view for page in driver.space.stage.pages.values()} - {
        driver.space.plane
    }
    assert len(frames) <= 4


def test_every_control_has_a_name_and_a_tooltip(drive):
    driver = drive()
    for kind in "plane", "digits", "network":
        driver.window.bring(kind).build_lazy_parts()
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
    assert score_of(space.scores.table, "Training", "Wrong") == f"{(said != labels).sum()} of 60"
    assert f"Say {scene.names[analysis.decide([scene.view.probe])[0]]}" in space.probe.verdict.text
    driver.window.hide()

"""The three ways to begin."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scenes import clouds, drawn, fish
from scipy.stats import norm

from bayes_gui.plane.workspace import PlaneWorkspace
from engine import READY, Role, scores_on
from engine.scene.sampling import is_edited
from engine.scene.truth_edits import sample_sizes


def distributions(drive, scene):
    driver = drive(scene)
    driver.click(driver.space.data.pages.buttons["distributions"])
    return driver, driver.space.data.truth.editors


def test_two_typed_distributions_are_a_classifier_at_once(drive):
    driver, (first, second) = distributions(drive, PlaneWorkspace.blank_scene())
    for editor, mean in (first, "[40, 0]"), (second, "44 0"):
        driver.enter(editor.fields["mean", 0], mean)
        driver.enter(editor.fields["covariance", 1, 0], "4 0; 0 1")
    driver.settle()
    assert scores_on(driver.document.shown, "true").error == pytest.approx(norm.cdf(-1), abs=1e-5)
    assert driver.space.probe.verdict.text.startswith(("Say", "A tie"))
    (left, right), _ = driver.scene.view.bounds
    assert left < 40 < 44 < right


def test_a_model_that_must_learn_is_given_a_sample(drive):
    driver, _ = distributions(drive, PlaneWorkspace.blank_scene())
    driver.choose(driver.space.model.kind, "Nearest neighbours")
    driver.settle()
    assert driver.document.shown.sample(Role.TRAINING).counts.tolist() == [100, 100]


def test_looking_at_the_distributions_of_drawn_points_changes_nothing(drive):
    driver, _ = distributions(drive, drawn(*clouds(0, 2, 10)))
    assert not driver.document.history.past


@pytest.mark.parametrize("text", ["[[2,0.5],[0.5,3]]", "2 0,5; 0,5 3", "2, 1/2, 1/2, 3"])
def test_a_cell_takes_a_whole_matrix(drive, text):
    driver, editors = distributions(drive, fish())
    driver.enter(editors[1].fields["covariance", 0, 1], text)
    assert driver.scene.truths[1].covariance == ((2, 0.5), (0.5, 3))


@pytest.mark.parametrize("text", ["1 2 3", "1 2; 2 1", "1 0; 0.5 1", "a b c d"])
def test_a_wrong_matrix_is_refused(drive, text):
    driver, editors = distributions(drive, fish())
    driver.enter(editors[0].fields["covariance", 0, 0], text)
    assert driver.scene.truths == fish().truths
    assert driver.space.notice.isVisible()


@pytest.mark.parametrize(("make", "sizes"), [(fish, [0, 0]), (READY["Fish"], [100, 300])])
def test_a_class_added_beside_truths_has_a_density_and_a_region(drive, make, sizes):
    driver, _ = distributions(drive, make())
    driver.click(driver.space.data.add_button)
    driver.settle()
    assert driver.document.shown.posterior([driver.scene.truths[2].mean])[0, 2] > 0.5
    assert [each[2] for each in sample_sizes(driver.scene)] == sizes
    assert not is_edited(driver.scene)
    assert len(driver.space.data.truth.editors) == 3


def test_cells_are_pasted_from_the_table_page(drive):
    driver = drive()
    QApplication.clipboard().setText("x\ty\tkind\n" + "1\t2\ta\n2\t1\ta\n5\t6\tb\n6\t4\tb\n")
    driver.click(driver.space.data.pages.buttons["table"])
    driver.click(driver.space.data.paste_button)
    driver.settle()
    assert driver.scene.names == ("a", "b")


def test_a_problem_goes_to_one_feature_and_back(drive):
    driver, editors = distributions(drive, PlaneWorkspace.blank_scene())
    one, two = driver.space.data.truth.features.buttons.values()
    driver.click(one)
    driver.enter(editors[1].fields["mean", 0], "3")
    for dimensions in 1, 2:
        driver.settle()
        assert driver.scene.dimensions == dimensions
        error = scores_on(driver.document.shown, "true").error
        assert error == pytest.approx(norm.cdf(-1.5), abs=1e-5)
        driver.click(two)


def test_drawn_points_keep_their_features(drive):
    driver, _ = distributions(drive, drawn(*clouds(0, 2, 10)))
    one, two = driver.space.data.truth.features.buttons.values()
    driver.click(one)
    assert (len(driver.scene.points), two.isChecked(), one.isChecked()) == (20, True, False)
    assert driver.space.notice.isVisible()


def test_a_class_is_renamed_under_distributions(drive):
    driver, (first, second) = distributions(drive, fish())
    driver.enter(first.name, " x<b ")
    assert driver.scene.names == ("x<b", "B")
    driver.enter(second.name, "x<b")
    assert (second.name.text(), driver.space.notice.isVisible()) == ("B", True)
    driver.command("Data", "Current class", "Rename")
    QTest.keyClicks(QApplication.focusWidget(), "dropped")
    QTest.keyClick(first.name, Qt.Key.Key_Escape)
    assert (first.name.text(), driver.space.data.page) == ("x<b", "distributions")
    driver.keys("Ctrl+Z")
    assert (first.name.text(), driver.scene.names) == ("A", ("A", "B"))


def test_rename_while_a_class_name_is_being_typed_keeps_it_and_opens_an_editor(drive):
    driver = drive(fish())
    driver.command("Data", "Current class", "Rename")
    QTest.keyClicks(QApplication.focusWidget(), "cod")
    driver.command("Data", "Current class", "Rename")
    assert driver.scene.names == ("cod", "B")
    driver.type("hake")
    assert driver.scene.names == ("hake", "B")


@pytest.mark.parametrize(("layout", "axis"), [("features", 0), ("features", 1), ("line", 0)])
def test_a_double_click_on_an_axis_renames_it(drive, layout, axis):
    driver = drive(drawn(*clouds(0, 2, 10), layout=layout))
    assert not driver.space.data.axis_names.isVisible()
    plot = driver.space.line.plot if layout == "line" else driver.space.plane
    title = (plot.x_axis, plot.y_axis)[axis].label.sceneBoundingRect().center().toPoint()
    at = plot.viewport().mapTo(driver.window, title)
    QTest.mouseDClick(driver.window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
    driver.type("weight")
    assert driver.scene.axis_names[axis] == "weight"
    assert len(driver.document.history.past) == 1


@pytest.mark.parametrize("dimensions", [1, 2])
def test_a_typed_truth_is_brought_into_view_and_a_dragged_one_is_not(drive, dimensions):
    driver, editors = distributions(drive, PlaneWorkspace.blank_scene())
    driver.click(driver.space.data.truth.features.buttons[dimensions])
    driver.enter(editors[0].fields["covariance", 0, 0], "400")
    (left, right), _ = bounds = driver.scene.view.bounds
    assert left < -40 < 40 < right
    driver.enter(editors[0].fields["covariance", 0, 0], "300")
    assert driver.scene.view.bounds == bounds
    mean = editors[0].fields["mean", 0]
    driver.document.look(bounds=(narrow := ((-1, 1), (0, 1))))
    driver.drag(mean, *(mean.rect().center() + QPoint(x, 0) for x in (0, 20, 600)))
    assert driver.scene.truths[0].mean[0] > 1
    assert driver.scene.view.bounds == narrow


def test_a_typed_component_is_brought_into_view(drive):
    driver, editors = distributions(drive, fish())
    driver.choose(editors[0].kind, "Mixture of Gaussians")
    (_, right), _ = driver.scene.view.bounds
    mean = next(field for path, field in editors[0].fields.items() if "mean" in path)
    driver.enter(mean, str(right + 1))
    assert driver.scene.view.bounds[0][1] > right + 1

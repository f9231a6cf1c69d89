"""The three ways to begin."""

import pytest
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

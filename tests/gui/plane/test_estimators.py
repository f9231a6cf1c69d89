"""scikit-learn's classifiers in the window: their marks, their errors and their slowness."""

import threading

import numpy as np
import pytest
from scenes import clouds, drawn
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

SCENE = drawn(*clouds(0, 2, 20, spread=0.8))


def legend(driver):
    return [entry.text for entry in driver.space.plane.margins.legend.entries]


def test_an_svm_has_margins_and_ringed_support_vectors_and_a_perceptron_only_its_line(drive):
    driver = drive(SCENE.but(model="svm,kernel=linear,standardise=false"))
    peer = SVC(kernel="linear").fit(np.array(SCENE.points.values), SCENE.points.labels)
    assert set(driver.space.plane.layers.support) == set(peer.support_)
    assert {"Zero line", "Margins", "Support vectors"} < set(legend(driver))
    assert driver.space.model.summary.text().startswith(f"{len(peer.support_)} support vectors")
    driver.choose(driver.space.model.kind, "Perceptron")
    driver.settle()
    assert legend(driver)[:2] == ["Perceptron, minimum risk", "Zero line"]
    assert not {"Margins", "Support vectors"} & set(legend(driver))


class Broken(LogisticRegression):
    def fit(self, X, y):
        raise RuntimeError("out of ink")


def test_an_own_estimator_is_named_in_the_card_and_its_error_is_a_message(drive):
    driver = drive(SCENE.but(model=Broken()))
    choice = driver.space.model.kind
    assert (choice.currentIndex(), choice.placeholderText()) == (-1, "Broken")
    assert "Broken could not be fitted: out of ink" in driver.space.notice.text()
    driver.choose(choice, "Naive Bayes")
    driver.settle()
    assert driver.document.shown and choice.currentText() == "Naive Bayes"


@pytest.mark.parametrize("method", ["fit", "predict_log_proba"])
def test_a_stuck_estimator_shows_progress_and_holds_up_neither_an_edit_nor_closing(drive, method):
    let_go, entered, left = threading.Event(), [], []

    def stuck(self, *arguments):
        entered.append(threading.current_thread())
        left.append(let_go.wait(60))
        return getattr(LogisticRegression, method)(self, *arguments)

    slow = SCENE.but(model=type("Stuck", (LogisticRegression,), {method: stuck})())
    driver = drive(SCENE)
    try:
        driver.document.edit("Change model", lambda scene: scene.but(model=slow.model))
        driver.until(driver.space.stage.progress.isVisible)
        driver.choose(driver.space.model.kind, "Naive Bayes")
        driver.settle()
        assert driver.document.shown.scene.model.name == "Naive Bayes"
        before = len(entered)
        driver.document.undo()
        driver.until(lambda: len(entered) > before)
        driver.close()
        assert not left
    finally:
        let_go.set()
        for thread in entered:
            thread.join()

"""The ROC card is quiet while small, and says more when large."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip
from scenes import fish
from scipy.stats import norm

from bayes_gui.style.lettering import TextStyle
from engine.decision.roc_family import FAMILY, gaussian_roc


@pytest.fixture
def words_on(monkeypatch):
    painted, write = [], TextStyle.write

    def recorded(style, painter, text, *place):
        painted.append(text)
        write(style, painter, text, *place)

    def words(widget):
        painted.clear()
        widget.grab()
        return [text for text in painted if any(map(str.isalpha, text))]

    monkeypatch.setattr(TextStyle, "write", recorded)
    return words


@pytest.mark.parametrize("d_prime", FAMILY)
def test_a_curve_of_the_family_has_its_d_prime_and_its_area(d_prime):
    false_alarms, hits = gaussian_roc(d_prime).T
    assert (norm.ppf(hits) - norm.ppf(false_alarms))[20:-20] == pytest.approx(d_prime)
    assert np.trapezoid(hits, false_alarms) == pytest.approx(norm.cdf(d_prime / 2**0.5), abs=1e-3)


def test_the_small_card_has_only_the_auc_and_the_expanded_one_the_rest(drive, words_on):
    driver = drive(fish(), size=(1280, 720))
    card = driver.space.roc
    assert words_on(card) == ["AUC 0.921"]  # Φ(√2)
    assert not card.tabs.isVisible()
    viewport = card.chart.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.ToolTip, QPoint(), QPoint()))
    assert "hits 0.84 · false alarms 0.16" in QToolTip.text()  # Φ(±1)
    QToolTip.hideText()
    driver.document.look(roc_family=True)
    driver.space.toggle_expansion("roc")
    driver.settle()
    assert {"d′ 2.00", "d′ = 0.5", "d′ = 3", driver.scene.model.name} <= set(words_on(card))
    assert card.chart.area.width() == card.chart.area.height() > 500
    driver.click(card.tabs.buttons["scores"])
    assert driver.scene.view.roc_tab == "scores"
    driver.space.end_expansion()
    driver.settle()
    assert not card.tabs.isVisible()

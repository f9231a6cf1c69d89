"""Calibration is read against what chance alone would give."""

import numpy as np
import pytest
from scenes import drawn, fish, normal, written

from bayes_gui.plane.roc.reading import roc_state
from bayes_gui.plane.roc.tabs import CalibrationChart
from bayes_gui.style.lettering import TextStyle
from engine import Analysis


def sampled(seed, counts, priors, gap=2.0):
    """Test points of unit Gaussians `gap` apart, under a model that puts them 2 apart."""
    random = np.random.default_rng(seed)
    classes = [
        {
            "name": str(k),
            "truth": normal((2 * k, 0)),
            "test": random.normal((1 + gap * (k - 0.5), 0), 1, (count, 2)).tolist(),
        }
        for k, count in enumerate(counts)
    ]
    view = {"roc": "test", "roc_tab": "calibration"}
    return written(classes=classes, priors=priors, model={"kind": "truth"}, view=view)


def calibrated(scene):
    analysis = Analysis(scene)
    return CalibrationChart.prepare(analysis, roc_state(analysis, False))


@pytest.mark.parametrize(
    ("counts", "priors"),
    [((25, 25), [1, 1]), ((200, 200), [1, 1]), ((60, 60), [9, 1]), ((30, 40, 20), [1, 1, 1])],
)
def test_the_true_model_is_seldom_beyond_chance(counts, priors):
    found = [calibrated(sampled(seed, counts, priors)) for seed in range(100)]
    beyond = np.mean([bins.error > chance.error for bins, chance in found])
    outside = np.concatenate(
        [(b.observed < c.low - 1e-9) | (b.observed > c.high + 1e-9) for b, c in found]
    )
    assert beyond <= 0.1
    assert outside.mean() <= 0.07
    usual = np.quantile([bins.error for bins, _ in found], 0.95)
    assert np.mean([chance.error for _, chance in found]) == pytest.approx(usual, rel=0.35)


def test_counted_priors_weigh_every_point_alike():
    points = np.random.default_rng(0).normal(size=(2, 40, 2))
    scene = drawn(*points, test=[points[0, :30] + 0.1, points[1, :10]], view={"roc": "test"})
    bins, _ = calibrated(scene)
    assert bins.observed @ bins.masses == pytest.approx(10 / 40)


@pytest.mark.parametrize(
    ("scene", "verdict"),
    [
        (sampled(0, (25, 25), [1, 1]), ["within"]),
        (sampled(0, (200, 200), [1, 1], gap=0.7), ["beyond"]),
        (fish(view={"roc_tab": "calibration"}), []),
    ],
)
def test_the_chart_says_whether_chance_explains_the_gap(drive, monkeypatch, scene, verdict):
    chart, painted, write = drive(scene).space.roc.chart, [], TextStyle.write
    monkeypatch.setattr(
        TextStyle, "write", lambda *given: (painted.append(given[2]), write(*given))
    )
    image = chart.viewport().grab().toImage()
    assert [text.split()[0] for text in painted if "(up to" in text] == verdict
    near_diagonal = chart.area.topLeft().toTuple() + chart.pixels((0.6, 0.54)).astype(int)
    assert (image.pixelColor(*near_diagonal.tolist()).name() != "#ffffff") == bool(verdict)

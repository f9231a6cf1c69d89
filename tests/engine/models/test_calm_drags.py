"""A drag of one pixel moves no posterior far, and calm costs the fit little."""

import numpy as np
import pytest
from fits import counted_posterior, fitted
from msgspec.structs import replace
from scenes import clouds

from engine.core.memo import Memo
from engine.models.text import parse_model

PIXEL = 0.01  # of the points' deviation
STRIDE = 6  # pixels between the frames that are looked at first


def largest_jump(settings, seed, count, whole_class=False):
    """The most that a posterior changes in one pixel of a random drag, from the fit before it."""
    random, classes, model = np.random.default_rng(seed), 2 + seed % 2, parse_model(settings)
    values, labels = np.vstack(clouds(seed, classes, count)), np.repeat(range(classes), count)
    probes, row = np.vstack(clouds(seed, classes, 100)), random.integers(len(values))
    way = values.mean(axis=0) + random.uniform(-3, 3, 2) * values.std(axis=0) - values[row]
    pixels = int(np.linalg.norm(way / values.std(axis=0)) / PIXEL)
    is_moved = labels == labels[row] if whole_class else np.arange(len(values)) == row
    before, memo = fitted(model, values, labels), Memo()

    def posterior(pixel):
        moved = values + np.outer(is_moved, way * pixel / pixels)
        fit = fitted(model, moved, labels, start=before.start, memo=memo) if pixel else before
        return counted_posterior(fit, labels, probes)

    def changes(frames):
        return np.abs(np.diff(list(map(posterior, frames)), axis=0)).max(axis=(1, 2))

    worst = STRIDE * changes(range(0, pixels, STRIDE)).argmax()
    return changes(range(worst, worst + STRIDE + 1)).max()


@pytest.mark.parametrize(
    ("settings", "seed", "count", "whole_class"),
    [
        ("mixture", 4, 30, False),  # a component takes the point from another
        ("mixture", 13, 30, False),
        ("mixture", 5, 6, False),  # the few points of a class lie near a line
        ("mixture", 9, 6, False),
        ("mixture", 2, 12, True),  # the class leaves its components behind
        ("mixture", 5, 30, True),
        ("neural", 0, 6, False),  # the point goes deep into the other class
        ("neural", 2, 12, False),
        ("neural", 0, 6, True),
        ("logistic", 0, 6, False),
    ],
)
def test_no_posterior_jumps(settings, seed, count, whole_class):
    assert 0 < largest_jump(settings, seed, count, whole_class) < 0.2


def test_a_mixture_goes_along_with_its_class():
    values, model = clouds(3)[0], parse_model("mixture")
    labels = [0] * len(values)
    before = fitted(model, values, labels)
    after = fitted(model, values + 40, labels, start=before.start, seed=5)
    assert after.log_likelihoods(values + 40) == pytest.approx(before.log_likelihoods(values))


def test_a_network_learns_in_full_the_points_that_are_added():
    values, labels, start = np.array([(0, 0), (0, 1), (1, 1), (1, 0)]), [0, 1, 0, 1], None
    for count in 2, 3, 4:
        fit = fitted(parse_model("neural"), values[:count], labels[:count], start=start)
        start = fit.start
    assert counted_posterior(fit, labels, values)[range(4), labels].min() > 0.95


def test_bic_keeps_its_choice_while_points_move_and_chooses_again_for_a_new_one():
    values, model = np.random.default_rng(0).normal(size=(60, 2)), parse_model("mixture")
    model, labels = replace(model, components=None), [0] * 60
    before = fitted(model, values, labels)
    values[:30] += 10
    moved = fitted(model, values, labels, start=before.start)
    assert len(before.densities[0].weights) == len(moved.densities[0].weights) == 1
    assert "before the points moved; it now prefers 2" in moved.notes[0]
    for start, count in (moved.start, 59), (None, 60):
        fit = fitted(model, values[:count], labels[:count], start=start)
        assert len(fit.densities[0].weights) == 2

"""The picture at rest against the exact one: 99.9% of colours within 3/255, curves in a pixel."""

import numpy as np
import pytest
from fits import EVERY_MODEL, scene_of
from scenes import clouds, known, normal
from scipy.ndimage import map_coordinates
from scipy.spatial import cKDTree

from engine import Analysis
from engine.plane.inputs import PlaneInputs
from engine.plane.settled import draw_settled
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport

TALL = Viewport(-2.5, 2.5, -5, 5, 130, 260)
WIDE = Viewport(-4, 4, -3, 3, 400, 300)
THREE = clouds(31, count=40)
ALONG = np.linspace(-2, 2, 30)[:, None]
NEEDLE = ALONG * (1, 0.6) + 0.01 * np.random.default_rng(0).normal(size=(30, 2))
SPECK = (0.4, 0.3) + 0.012 * np.random.default_rng(1).normal(size=(30, 2))

CASES = {
    "a thin ellipse": (scene_of("gaussian", THREE[0], NEEDLE), WIDE),
    "two thin ellipses": (scene_of("gaussian", THREE[0], NEEDLE, NEEDLE * (1, -1)), WIDE),
    "thin ellipses alone": (
        scene_of("gaussian", THREE[0], NEEDLE, NEEDLE + 0.01, priors=[0, 1, 1]),
        WIDE,
    ),
    "a small island": (scene_of("gaussian", THREE[0], SPECK), WIDE),
    "a faint island": (
        known(normal((0, 0)), normal((0, 0), np.eye(2) / 2), priors=[1.997, 1]),
        WIDE,
    ),
    "thin components": (scene_of("mixture", *(cloud[:7] for cloud in THREE)), WIDE),
    "narrow kernels": (scene_of("parzen,bandwidth=0.02", *THREE), WIDE),
    "one neighbour's cells": (scene_of("knn,k=1", *clouds(32, count=300, spread=0.5)), WIDE),
    "a sharp line": (scene_of("logistic,penalty=0", [(0, 0)], [(0.1, 0.03)]), WIDE),
    "a steep line": (scene_of("logistic", THREE[0], np.add(THREE[0], (3, 1))), WIDE),
    "a line from very near": (
        known(normal((0, 0)), normal((2, 1)), model={"kind": "line", "weights": [-3, 2, 1]}),
        Viewport(1 - 4e-7, 1 + 4e-7, 1 - 3e-7, 1 + 3e-7, 400, 300),
    ),
    "steep conics": (
        scene_of("gaussian", *clouds(34, count=40, spread=3)),
        Viewport(-8, 8, -6, 6, 800, 600),
    ),
    "a band of rejection": (scene_of("gaussian", *THREE, reject=0.45), WIDE),
    "a steep network": (scene_of("neural,penalty=0", *clouds(33, count=25, spread=0.5)), WIDE),
    "a gentle network": (scene_of("neural,penalty=1", *THREE), Viewport(-1, 1, -1, 0.5, 400, 300)),
    "gentle slopes": (scene_of("gaussian", *THREE), Viewport(-1, 1, -1, 0.5, 400, 300)),
}


def channels(colour):
    return np.array(list(bytes.fromhex(colour[1:])), float)


def exact_colours(analysis, places):
    posterior, blank = analysis.posterior(places), channels(PictureColours().blank)
    even = 1 / analysis.fit.present.sum()
    strength = (posterior.max(axis=1, keepdims=True) - even) / (1 - even)
    tints = np.array([channels(each.colour) for each in analysis.scene.classes]) - blank
    return blank + PictureColours().tint * strength * (posterior @ tints)


def shown_colours(picture, pixels):
    """As a smooth scaling of the image shows them, under its patches."""
    samples = (pixels / picture.step + 0.5).T[::-1]
    planes = ((picture.image >> shift & 255).astype(float) for shift in (16, 8, 0))
    shown = np.column_stack([map_coordinates(plane, samples, order=1) for plane in planes])
    if picture.patches is None:
        return shown
    over = picture.patches[*(pixels + picture.step).astype(int).T[::-1]][:, None]
    return np.where(over != 0, over >> np.array([16, 8, 0]) & 255, shown)


def along(curves, spacing=0.2):
    """Points all along the curves' segments."""
    ends = np.stack([curves[:-1], curves[1:]], axis=1)
    parts = [
        np.linspace(start, stop, int(np.linalg.norm(stop - start) / spacing) + 2)
        for start, stop in ends[~np.isnan(ends).any(axis=(1, 2))]
    ]
    return np.concatenate(parts)


def assert_settled_is_exact(scene, viewport):
    analysis = Analysis(scene)
    picture = draw_settled(PlaneInputs.of(analysis), viewport)
    grid = np.stack(np.meshgrid(range(viewport.width), range(viewport.height)), axis=-1) + 0.5
    pixels = grid.reshape(-1, 2)
    places = viewport.to_plane(pixels)
    errors = np.abs(shown_colours(picture, pixels) - exact_colours(analysis, places)).max(axis=1)
    assert np.mean(errors <= 3) >= 0.999

    actions = analysis.decide(places).reshape(grid.shape[:2])
    across, down = np.diff(actions, axis=1) != 0, np.diff(actions, axis=0) != 0
    changes = np.concatenate([grid[:, 1:][across] - (0.5, 0), grid[1:][down] - (0, 0.5)])
    drawn = along(picture.boundary)
    assert cKDTree(drawn).query(changes)[0].max() <= 1
    inside = ((drawn > 1) & (drawn < grid[-1, -1] - 1)).all(axis=1)
    assert cKDTree(changes).query(drawn[inside])[0].max() <= 1


@pytest.mark.parametrize("settings", EVERY_MODEL)
def test_every_models_picture_is_exact(settings):
    assert_settled_is_exact(scene_of(settings, *THREE, priors=[3, 2, 4]), TALL)


@pytest.mark.parametrize("name", CASES)
def test_nothing_hides_between_the_samples(name):
    assert_settled_is_exact(*CASES[name])

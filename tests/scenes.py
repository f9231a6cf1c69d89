"""Scenes that many tests start from."""

import json

import numpy as np

from engine.files.scene_file import decode_scene

IDENTITY = [[1, 0], [0, 1]]


def written(**fields):
    """The scene of a hand-written file with these keys."""
    return decode_scene(json.dumps({"format": 1, **fields}).encode())


def drawn(*clouds, test=None, **fields):
    """Classes A, B, ... with these training points."""
    classes = [
        {"name": chr(ord("A") + k), "points": np.asarray(cloud, float).tolist()}
        for k, cloud in enumerate(clouds)
    ]
    for each, cloud in zip(classes, test or [], strict=False):
        each["test"] = np.asarray(cloud, float).tolist()
    return written(classes=classes, **fields)


def normal(mean, covariance=IDENTITY):
    covariance = np.asarray(covariance, float).tolist()
    return {"kind": "gaussian", "mean": list(mean), "covariance": covariance}


def known(*truths, **fields):
    """Classes A, B, ... with these true distributions, which are also the model."""
    classes = [{"name": chr(ord("A") + k), "truth": truth} for k, truth in enumerate(truths)]
    return written(classes=classes, **{"model": {"kind": "truth"}, **fields})


def fish(**fields):
    return known(normal((0, 0)), normal((2, 0)), **fields)


def clouds(seed, classes=3, count=200, spread=1.6):
    """Overlapping, tilted Gaussian clouds."""
    random = np.random.default_rng(seed)
    angles = 2 * np.pi * (np.arange(classes) / classes + random.random())
    centres = spread * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    shapes = np.eye(2) * 0.9 + random.uniform(-0.4, 0.4, (classes, 2, 2))
    return [
        c + random.standard_normal((count, 2)) @ s for c, s in zip(centres, shapes, strict=True)
    ]

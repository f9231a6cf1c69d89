"""The scenes of an animation in which points arrive, and a prior becomes the posterior."""

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.files.animations import FRAMES, PAUSE_MS, Shot
from engine.learning.mean import learn_mean
from engine.learning.proportion import learn_proportion
from engine.learning.settings import is_of_mean, with_learning

POINT_MS = 400


def arrival(analysis: Analysis, frames: int = FRAMES) -> list[Shot]:
    """Frames from no point to all. Late points change little, so more of them come at once."""
    scene = analysis.scene
    total = (learn_mean(analysis) if is_of_mean(scene) else learn_proportion(analysis)).total
    if not total:
        raise InputError("the class has no training points to learn from")
    count = min(frames, total + 1)
    skipped = (total + 1 - count) * np.linspace(0, 1, count) ** 5
    return [
        Shot(with_learning(scene, seen=n), milliseconds=POINT_MS if 0 < n < total else 2 * PAUSE_MS)
        for n in (np.arange(count) + skipped.astype(int)).tolist()
    ]

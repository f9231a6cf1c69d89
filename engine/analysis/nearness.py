"""How near the probe is to each class."""

import numpy as np

from engine.analysis.analysis import Analysis
from engine.densities import Gaussian
from engine.models import DensityFit
from engine.models.nearness import Nearness

__all__ = ["Nearness", "nearness"]


def nearness(analysis: Analysis, place: tuple[float, float]) -> Nearness | None:
    """The model's own distances, or Gaussians' Mahalanobis distances if the view asks for them."""
    if not analysis.is_planar:
        return None
    fit, point = analysis.fit, np.array(place, float)
    if not isinstance(fit, DensityFit) or analysis.scene.view.probe_table != "distances":
        return analysis.memo("nearness", type(fit).nearness, fit, point)
    gaussians = [each for each in fit.densities if isinstance(each, Gaussian)]
    if not 0 < len(gaussians) == fit.present.sum():
        return None
    distances = np.sqrt([each.squared_distance(point[None])[0] for each in gaussians])
    means = np.array([each.mean for each in gaussians])
    balls = [each.ellipse(radius) for each, radius in zip(gaussians, distances, strict=True)]
    return Nearness.to_means(point, fit.present, means, distances, balls)

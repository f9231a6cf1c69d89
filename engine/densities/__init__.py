"""Probability densities. A true distribution and a fitted one are the same type."""

from engine.densities.density import Density, Outline
from engine.densities.gaussian import Gaussian

Truth = Gaussian  # the densities that a scene file can hold

__all__ = ["Density", "Gaussian", "Outline", "Truth"]

"""From pen strokes to 8 x 8 pixels, prepared as the data's digits were.

Those were set upright, scaled to 20 x 32 dots in the middle of a 32 x 32 bitmap, thickened or
thinned to about the same amount of ink, and then counted in blocks of 4 x 4.
"""

import numpy as np

from engine.core.arrays import Floats
from engine.core.grid import nodes
from engine.digits.scene import SIDE, Stroke

BLOCK = 4
DOTS = SIDE * BLOCK
BOX = np.array([20, 32]) - 5  # that the pen's centre reaches, leaving room for its width
INK = 312  # dots: the data's mean
THINNEST, THICKEST = 1.5, 5.5  # the pen's radius, in dots
END = 0.08  # of the height: the top and the bottom, between which the slant is taken
MOST_SLANT = 0.7
SPACING, MOST_SAMPLES = 1 / 64, 2_000  # along the strokes; the first is of the drawing's size


def pixels_of(strokes: tuple[Stroke, ...]) -> Floats:
    """The 64 pixels, row by row, from 0 to 16. A drawing's size, place and slant do not matter."""
    path = _fitted(_upright(_traced(strokes)))
    centres = nodes(*[np.arange(DOTS) + 0.5 - DOTS / 2] * 2)
    # |c - p|² = |c|² + |p|² - 2 c·p, for each dot's centre c and the nearest point p of the path
    squared = (centres**2).sum(axis=1) + ((path**2).sum(axis=1) - 2 * centres @ path.T).min(axis=1)
    squared = squared.round(6)  # so that dots which are equally far are inked together
    inked = squared <= np.clip(np.partition(squared, INK)[INK], THINNEST**2, THICKEST**2)
    return inked.reshape(SIDE, BLOCK, SIDE, BLOCK).sum(axis=(1, 3), dtype=float).ravel()


def _traced(strokes: tuple[Stroke, ...]) -> Floats:
    """Evenly spaced points (n, 2), however fast the pen moved, in units of the drawing's size."""
    corners = [np.array(stroke, float) for stroke in strokes]
    size = max(np.ptp(np.vstack(corners), axis=0).max(), 1e-6)
    reached = [np.append(0, np.hypot(*np.diff(each, axis=0).T).cumsum()) for each in corners]
    spacing = max(SPACING * size, sum(each[-1] for each in reached) / MOST_SAMPLES)
    points = []
    for stroke, along in zip(corners, reached, strict=True):
        stops = np.linspace(0, along[-1], 2 + round(along[-1] / spacing))
        points.append([np.interp(stops, along, values) for values in stroke.T])
    return np.hstack(points).T / size


def _upright(path: Floats) -> Floats:
    """The path sheared until the left end of the top lies above the left end of the bottom."""
    xs, ys = path.T
    if not (height := np.ptp(ys)):
        return path
    top, bottom = xs[ys <= ys.min() + END * height], xs[ys >= ys.max() - END * height]
    slant = np.clip((bottom.min() - top.min()) / height, -MOST_SLANT, MOST_SLANT)
    return np.column_stack([xs - slant * ys, ys])


def _fitted(path: Floats) -> Floats:
    """The path centred on 0 and scaled to the box. Widening it would distort a 1, so it is not."""
    low, high = path.min(axis=0), path.max(axis=0)
    across, down = BOX / np.maximum(high - low, [1e-6, 0.4])  # nor is a dash made tall
    return (path - (low + high) / 2) * [min(across, down), down]

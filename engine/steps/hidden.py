"""A network's hidden units: their lines on the plane, and the points as they see them."""

from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import embedding_of
from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.core.grid import nodes
from engine.core.points import Role
from engine.models.workings import HiddenLayer
from engine.scene.bands import axis_words
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Bounds
from engine.steps.landscape import NEEDS_TWO

NO_LAYER = "Only the neural network has hidden units."
MARGIN = 0.08  # round the points, in their own extent
REGION_NODES = 320, 160


class HiddenSpace(NamedTuple):
    activations: Floats  # (training points, hidden): tanh(W x + a)
    labels: Integers
    strengths: Floats  # (hidden,): how far apart each unit's outgoing weights are
    lines: Floats | None  # (hidden, 3): w1 x + w2 y + w0 = 0, if the units are lines on the plane
    pair: tuple[int, int] | None  # the units on the axes, unless all are projected
    places: Floats  # (training points, 2), on those axes
    bounds: Bounds
    regions: Integers | None  # the actions on a grid over the bounds, if the two axes decide them


def hidden_space(analysis: Analysis) -> HiddenSpace:
    scene, sample = analysis.scene, analysis.sample(Role.TRAINING)
    if not scene.model.has_hidden_layer:
        raise InputError(NO_LAYER)
    if analysis.learnt.present.sum() < 2:
        raise InputError(NEEDS_TWO)
    fit, points = analysis.learnt.numeric(sample.values[:, : 1 if scene.dimensions == 1 else None])
    if not (layer := fit.hidden_layer()):
        raise InputError(NO_LAYER)
    activations = np.tanh(points @ layer.inputs[:, :-1].T + layer.inputs[:, -1])
    outgoing, hidden = layer.outputs[:, :-1], len(layer.inputs)

    pair = scene.view.fitting.units
    if not pair or max(pair) >= hidden:
        pair = (0, hidden - 1) if hidden <= 2 else None
    if pair:
        axes: Floats = np.eye(hidden)[list(pair)]
        bounds: Bounds = (-1 - MARGIN, 1 + MARGIN), (-1 - MARGIN, 1 + MARGIN)
    else:
        axes = _deciding_axes(activations, sample.labels, outgoing)
        bounds = _round(activations @ axes.T)

    lines, regions = _lines(analysis, layer), _regions(analysis, layer, axes, bounds)
    strengths, places = np.ptp(outgoing, axis=0), activations @ axes.T
    return HiddenSpace(activations, sample.labels, strengths, lines, pair, places, bounds, regions)


def _deciding_axes(activations: Floats, labels: Integers, outgoing: Floats) -> Floats:
    """(2, hidden): the directions in which the classes' scores differ most.

    Two classes have just one, so the second is that in which the points vary most besides. While
    the outgoing weights are all 0, the classes' means show the way that they will go.
    """
    if not np.ptp(outgoing, axis=0).any():
        outgoing = np.array([activations[labels == k].mean(axis=0) for k in np.unique(labels)])
    first, second = np.linalg.svd(outgoing - outgoing.mean(axis=0), full_matrices=False).Vh[:2]
    if len(outgoing) == 2:
        across = np.linalg.svd(first[None]).Vh[1:]
        rest = (activations - activations.mean(axis=0)) @ across.T
        second = np.linalg.eigh(rest.T @ rest).eigenvectors[:, -1] @ across
    # Either sign would do. These keep the picture from turning over at each step.
    towards = outgoing[-1] - outgoing[0], np.ones(len(second))
    return np.array([first, second]) * np.copysign(1, np.vecdot([first, second], towards))[:, None]


def _round(places: Floats) -> Bounds:
    low, high = places.min(axis=0), places.max(axis=0)
    margin = MARGIN * np.maximum(high - low, 0.1)
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return (left, right), (bottom, top)


def _regions(
    analysis: Analysis, layer: HiddenLayer, axes: Floats, bounds: Bounds
) -> Integers | None:
    """Rows run from the top down."""
    differences = layer.outputs[:, :-1] - layer.outputs[0, :-1]
    slopes = differences @ np.linalg.pinv(axes)
    if not np.allclose(slopes @ axes, differences):
        return None
    xs, ys = (
        low + (high - low) * (np.arange(count) + 0.5) / count
        for (low, high), count in zip(bounds, REGION_NODES, strict=True)
    )
    scores = slopes @ nodes(xs, ys[::-1]).T + layer.outputs[:, -1:]
    actions = analysis.rule.decide(analysis.learnt.for_every_class(scores, -np.inf)).actions
    return actions.reshape(len(ys), len(xs))


def _lines(analysis: Analysis, layer: HiddenLayer) -> Floats | None:
    """Off the plane, a feature has the probe's value, or failing that its median."""
    scene = analysis.scene
    is_stepped = any(axis_words(scene)) or (scene.layout != "features" and any(analysis.categories))
    if scene.dimensions == 1 or is_stepped:
        return None
    (left, right), (bottom, top) = scene.view.bounds or fitted_bounds(scene)
    corners = points = np.array([(left, bottom), (right, bottom), (left, top)])
    if not analysis.is_planar:
        embedding, values = embedding_of(analysis), analysis.sample(Role.TRAINING).values
        medians = np.sort(values, axis=0)[len(values) // 2]
        origin = np.where(np.isnan(embedding.origin), medians, embedding.origin)
        points = embedding._replace(origin=origin).points(corners)
    sums = analysis.learnt.numeric(points)[1] @ layer.inputs[:, :-1].T + layer.inputs[:, -1]
    slopes = (sums[1:] - sums[0]).T / (right - left, top - bottom)
    return np.column_stack([slopes, sums[0] - slopes @ corners[0]])

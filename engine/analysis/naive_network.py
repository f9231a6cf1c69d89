"""A naive Bayes model as a network: the class is the only parent of every feature."""

from collections.abc import Collection
from itertools import count

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import probe_point
from engine.core.arrays import Floats, Integers, as_matrix, as_vector
from engine.core.categories import word_at
from engine.core.errors import InputError
from engine.core.wording import number
from engine.networks.network import Network, NotedNetwork
from engine.networks.node import Node, listed, one_line
from engine.scene.scene import Scene


def network_of(source: Scene | Analysis) -> NotedNetwork:
    """The model's network, with the probe's values as evidence, and notes on what differs."""
    analysis = source if isinstance(source, Analysis) else Analysis(source)
    scene = analysis.scene
    if not scene.model.counts_categories or not (tables := analysis.learnt.count_tables()):
        raise InputError("only naive Bayes with a categorical feature can open as a network")
    present = np.flatnonzero(analysis.fit.present)
    if not present.size:
        raise InputError("there are no training points to make a network from")
    point = _probed(analysis)
    log_factors = analysis.learnt.log_factors(point)
    assert log_factors is not None
    root = _class_node(analysis, present)
    nodes, evidence, measured, left_out = [root], {}, [], []
    for k, feature in enumerate(analysis.feature_names):
        is_known = not np.isnan(log_factors[k, present]).all()
        name = _unused(feature, [node.name for node in nodes])
        if (table := tables.get(k)) and table.seen.any():
            states = tuple(one_line(table.words[code]) for code in np.flatnonzero(table.seen))
            rows = table.probabilities[np.ix_(present, np.flatnonzero(table.seen))]
            state = one_line(word_at(point[k], table.words))
        elif is_known:
            states = (state := number(point[k])), "other"
            rows = _virtual_evidence(log_factors[k, present])
            measured.append(name)
        else:
            left_out.append(feature)
            continue
        nodes.append(Node(name, states, (root.name,), as_matrix(rows)))
        if is_known:
            evidence[name] = state
    notes = []
    if measured:
        notes.append(
            f"a numeric feature’s node holds only for the probe’s value: {listed(measured)}"
        )
    if left_out:
        notes.append(f"left out, with no counts and no value at the probe: {listed(left_out)}")
    if scene.further_actions:
        notes.append(f"actions left out: {listed(scene.further_actions)}")
    network = Network(tuple(nodes), evidence, "Naive Bayes from the plane")
    return NotedNetwork(network.viewed(selected=root.name), tuple(notes))


def _probed(analysis: Analysis) -> Floats:
    """The probe's value of each feature, NaN where it is unknown or unobserved."""
    if (place := analysis.scene.view.probe) is None:
        return np.full(len(analysis.columns), np.nan)
    point = probe_point(analysis, place)
    return np.where(np.isin(range(len(point)), analysis.observed), point, np.nan)


def _class_node(analysis: Analysis, present: Integers) -> Node:
    scene = analysis.scene
    loss, reject = np.array(scene.loss)[np.ix_(present, present)], scene.reject
    return Node(
        _unused("Class", analysis.feature_names),
        tuple(one_line(scene.names[label]) for label in present),
        table=(as_vector(analysis.priors[present]),),
        loss=() if np.array_equal(loss, 1 - np.eye(len(present))) else as_matrix(loss),
        reject=as_vector(np.take(reject, present)) if isinstance(reject, tuple) else reject,
    )


def _virtual_evidence(log_densities: Floats) -> Floats:
    """Rows whose first entries are in proportion to the densities, so the posterior is the same."""
    shares = np.exp(log_densities - np.logaddexp.reduce(log_densities))
    return np.column_stack([shares, 1 - shares])


def _unused(name: str, taken: Collection[str]) -> str:
    stem = one_line(name)
    names = (f"{stem} ({copy})" if copy > 1 else stem for copy in count(1))
    return next(each for each in names if each not in taken)

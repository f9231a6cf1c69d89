"""The words and numbers of the cards on the right. These run on the worker."""

import math
import textwrap
from typing import NamedTuple

import numpy as np

from bayes_gui.network.editors import NO_NODE
from bayes_gui.network.painting import state_colour
from bayes_gui.widgets.readout import Cell, heading
from engine.arrays import Floats
from engine.networks.analysis import NetworkAnalysis
from engine.networks.joint import factors
from engine.networks.node import listed
from engine.networks.wording import probability, probability_of_log
from engine.wording import fraction, number

NO_BELIEFS = "There are no beliefs while the evidence is impossible."
MOST_WORKED_LETTERS = 22
LINE = 30  # letters of the joint's product


class Reading(NamedTuple):
    cells: list[list[Cell]]
    remark: str = ""
    subject: str = ""  # beside the card's title
    verdict: tuple[str, str] | None = None  # words, and their colour


def evidence(analysis: NetworkAnalysis) -> Reading:
    network, beliefs = analysis.network, analysis.beliefs
    seen = listed([f"{name}\xa0=\xa0{state}" for name, state in network.evidence.items()], 6)
    chance = probability_of_log(beliefs.log_evidence)
    rows = [
        [heading("Probability of the evidence", left=True), Cell(chance, scale=1.25, bold=True)]
    ]
    if not beliefs.is_possible:
        return Reading(rows, seen, verdict=("This evidence is impossible", "error"))
    return Reading(rows, seen if network.evidence else "Nothing is observed. Click a state.")


def most_probable(analysis: NetworkAnalysis) -> Reading:
    network, beliefs = analysis.network, analysis.beliefs
    if not beliefs.is_possible or len(network.evidence) == len(network.nodes):
        return Reading([])
    best = beliefs.most_probable
    tip = "The most probable joint assignment of the unobserved nodes, given the evidence."
    chance = Cell(probability_of_log(best.log_probability), scale=1.25, bold=True)
    rows = [[heading("Most probable together", tip, left=True), chance]]
    remark = ""
    for name, state in best.states.items():
        belief = beliefs.all[name]
        differs = belief[state] < (1 - 1e-9) * max(belief.values())
        if differs and not remark:
            remark = f"Alone, {name} is likeliest to be “{max(belief, key=belief.__getitem__)}”."
        if name not in network.evidence:
            ink = "warning" if differs else "ink"
            rows.append([Cell(name, tip=name, left=True), Cell(state, ink, tip=state)])
    return Reading(rows, remark)


def belief(analysis: NetworkAnalysis) -> Reading:
    network, beliefs, node = analysis.network, analysis.beliefs, analysis.network.selected
    if not node or not beliefs.is_possible:
        return Reading([], NO_BELIEFS if node else NO_NODE)
    after, support = beliefs.log_belief(node.name), analysis.support
    if support:
        columns = {
            heading("above", "P(x | evidence above): through its parents."): support.log_above,
            heading("× below", "P(evidence below | x): through its children."): support.log_below,
            heading("∝ belief", "Their product, divided by its sum."): after,
        }
        above, below = (listed(names, 4) for names in (support.nodes_above, support.nodes_below))
        remark = f"Evidence above: {above}\nEvidence below: {below}"
    else:
        columns = {
            heading("before", "With no evidence."): analysis.before.log_belief(node.name),
            heading("belief", "Given the evidence."): after,
        }
        remark = (
            "It is observed. Retract it to see the support from above and below."
            if node.name in network.evidence
            else "A loop joins its children to its parents, so the evidence does not split into "
            "above and below. The belief sums the joint over the other nodes."
        )
    rows = [[Cell(""), *columns]]
    for k, state in enumerate(node.states):
        numbers = [Cell(probability_of_log(c[k]), bold=c is after) for c in columns.values()]
        rows.append([Cell(state, state_colour(k), bold=True, tip=state, left=True), *numbers])
    if len(node.states) == 2 and node.name not in network.evidence:
        tip = (
            f"ln of “{node.states[0]}” over “{node.states[1]}”. Where factors multiply, these add."
        )
        rows.append([heading("log-odds", tip, left=True), *map(_log_odds, columns.values())])
    return Reading(rows, remark, f"in {node.name}")


def independence(analysis: NetworkAnalysis) -> Reading:
    network, node = analysis.network, analysis.network.selected
    if not node:
        return Reading([], NO_NODE)
    apart = analysis.beliefs.independent_of(node.name)
    given = [name for name in network.evidence if name != node.name]
    joined = [name for name in network.names if name not in {*apart, *given, node.name}]
    count = f"{len(apart)} of {len(apart) + len(joined)}"
    rows = [[heading(f"Independent of {node.name}", left=True), Cell(count, bold=True)]]
    for names, word, ink in (apart, "independent", "accent"), (joined, "connected", "muted"):
        rows += [[Cell(name, tip=name, left=True), Cell(word, ink)] for name in names]
    return Reading(rows, f"By d-separation, given {listed(given, 4) if given else 'nothing else'}.")


def joint(analysis: NetworkAnalysis) -> Reading:
    network, rows = analysis.network, []
    for k, (text, value) in enumerate(factors(network)):
        first, *more = textwrap.wrap(f"{'×' if k else '='} {text}", LINE, subsequent_indent=" " * 8)
        entry = Cell("" if value is None else number(value, 4), "warning", bold=True)
        rows.append([Cell(first, scale=0.92, tip=text, left=True), entry])
        rows += [[Cell(line, scale=0.92, tip=text, left=True), Cell("")] for line in more]
    if not rows:
        return Reading([], "There are no nodes yet.")
    if len(network.evidence) < len(network.nodes):
        remark = "Observe every node to pick one entry from each table."
        return Reading([[heading("P(all nodes)", left=True), Cell("")], *rows], remark)
    log_joint = analysis.beliefs.log_evidence
    total = f"{math.exp(log_joint):.6g}" if log_joint > -9 else probability_of_log(log_joint)
    return Reading([[heading("P(these states)", left=True), Cell(total, bold=True)], *rows])


def decision(analysis: NetworkAnalysis) -> Reading:
    node = analysis.network.selected
    if not node or not analysis.beliefs.is_possible:
        return Reading([], NO_BELIEFS if node else NO_NODE)
    probe, rows = analysis.beliefs.decide(node.name), []
    for k, (action, costs) in enumerate(zip(node.actions, node.loss_rows, strict=True)):
        pairs = [(cost, p) for cost, p in zip(costs, probe.posterior, strict=True) if cost]
        # A longer sum would not fit in any case.
        terms = " + ".join(f"{fraction(cost)}×{probability(p)}" for cost, p in pairs[:5])
        worked = f"{terms} = " if 0 < len(terms) <= MOST_WORKED_LETTERS else ""
        tip = f"The risk of “{action}”: each loss times the belief in its state."
        risk = Cell(worked + number(probe.risks[k]), scale=0.95, bold=k == probe.action)
        rows.append([heading(f"Risk of {action.removeprefix('say ')}", tip, left=True), risk])
    if probe.action == len(node.states):
        return Reading(rows, verdict=("Reject: any answer would risk more", "muted"))
    words = f"Say {node.states[probe.action]}"
    if probe.tied:
        words = f"A tie. {words}, which is listed first"
    elif probe.action != probe.likeliest:
        words += f", though {node.states[probe.likeliest]} is likelier"
    return Reading(rows, verdict=(words, state_colour(probe.action)))


def _log_odds(logs: Floats) -> Cell:
    odds = round(float(logs[0] - logs[1]), 3) + 0.0
    text = f"{odds:+.3f}" if np.isfinite(odds) else "+∞" if odds > 0 else "−∞"
    return Cell(text.replace("-", "−"), "muted", 0.95)

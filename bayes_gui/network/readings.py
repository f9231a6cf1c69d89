"""The words and numbers of the cards on the right. These run on the worker."""

import textwrap
from decimal import Decimal
from typing import NamedTuple

from bayes_gui.network.editors import NO_NODE
from bayes_gui.network.painting import state_colour
from bayes_gui.style import theme
from bayes_gui.widgets.readout import Cell, heading, number_cell, number_heading
from bayes_gui.widgets.verdict import risk_heading, risk_rows, verdict_of
from engine.core import rounding
from engine.core.arrays import Floats
from engine.core.rounding import Factor, from_log, written
from engine.decision.working import products, risk_terms
from engine.networks.analysis import NetworkAnalysis
from engine.networks.joint import factors
from engine.networks.node import listed
from engine.networks.wording import probability, probability_of_log

NO_BELIEFS = "There are no beliefs while the evidence is impossible."
JOINT_DIGITS = 6
LINE, PRESENTED_LINE = 30, 22  # letters of the joint's product


class Summary(NamedTuple):
    cells: list[list[Cell]]
    remark: str = ""
    subject: str = ""  # beside the card's title
    verdict: tuple[str, str] | None = None  # words, and their colour


def evidence(analysis: NetworkAnalysis) -> Summary:
    network, beliefs = analysis.network, analysis.beliefs
    seen = listed([f"{name}\xa0=\xa0{state}" for name, state in network.evidence.items()], 6)
    chance = probability_of_log(beliefs.log_evidence)
    rows = [
        [heading("Probability of the evidence", left=True), Cell(chance, scale=1.25, bold=True)]
    ]
    if not beliefs.is_possible:
        return Summary(rows, seen, verdict=("This evidence is impossible", "error"))
    return Summary(rows, seen if network.evidence else "Nothing is observed. Click a state.")


def most_probable(analysis: NetworkAnalysis) -> Summary:
    network, beliefs = analysis.network, analysis.beliefs
    if not beliefs.is_possible or len(network.evidence) == len(network.nodes):
        return Summary([])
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
    return Summary(rows, remark)


def belief(analysis: NetworkAnalysis) -> Summary:
    network, beliefs, node = analysis.network, analysis.beliefs, analysis.network.selected
    if not node or not beliefs.is_possible:
        return Summary([], NO_BELIEFS if node else NO_NODE)
    after, support = beliefs.log_belief(node.name), analysis.support
    shown = [probability_of_log(each) for each in after]
    if support:
        logs = [support.log_above, support.log_below]
        causes, effects = ([from_log(each) for each in column] for column in logs)
        table = products(effects, causes, [_as_read(text) for text in shown])
        columns = {
            number_heading("causes", "P(x | evidence above): through its parents."): table.priors,
            number_heading(
                "× effects", "P(evidence below | x): through its children."
            ): table.likelihoods,
            number_heading("= weight"): table.joints,
        }
        above, below = (listed(names, 4) for names in (support.nodes_above, support.nodes_below))
        remark = (
            f"belief = weight ÷ their sum, {table.total}\n"
            f"From causes, above: {above}\nFrom effects, below: {below}"
        )
    else:
        logs = [analysis.before.log_belief(node.name)]
        columns = {heading("before", "With no evidence."): list(map(probability_of_log, logs[0]))}
        remark = (
            "It is observed. Retract it to see the support from its causes and its effects."
            if node.name in network.evidence
            else "A loop joins its children to its parents, so the evidence does not split into "
            "causes and effects. The belief sums the joint over the other nodes."
        )
    rows = [[Cell(""), *columns, heading("belief")]]
    for k, state in enumerate(node.states):
        name = Cell(state, state_colour(k), bold=True, tip=state, left=True)
        steps = (number_cell(column[k]) for column in columns.values())
        rows.append([name, *steps, number_cell(shown[k], bold=True)])
    if len(node.states) == 2 and node.name not in network.evidence:
        rows.append(_log_odds(node.states, logs, after))
    return Summary(rows, remark, f"in {node.name}")


def _log_odds(states: tuple[str, ...], steps: list[Floats], belief: Floats) -> list[Cell]:
    """The belief table's last row. The log-odds of two factors add up to their product's."""
    *terms, total = (Decimal(logs[0] - logs[1]) for logs in (*steps, belief))
    total = rounding.to_place(total, -2)
    if len(terms) == 2:
        terms = [*rounding.addends(terms, total), total]
    else:
        terms = [rounding.to_place(terms[0], -2)]
    tip = f"“{states[0]}” against “{states[1]}”. Where factors multiply, these add."
    texts = (f"{'+' * (odds > 0)}{written(odds)}" for odds in (*terms, total))
    cells = (number_cell(text)._replace(ink="muted") for text in texts)
    return [heading("log-odds", tip, left=True), *cells]


def _as_read(text: str) -> Decimal:
    """A probability's text as a number, with the zeros that the text leaves off."""
    value = Decimal(text.removeprefix("≈ "))
    return rounding.significant(value, max(rounding.DIGITS, len(value.as_tuple().digits)))


def independence(analysis: NetworkAnalysis) -> Summary:
    network, node = analysis.network, analysis.network.selected
    if not node:
        return Summary([], NO_NODE)
    apart = analysis.beliefs.independent_of(node.name)
    given = [name for name in network.evidence if name != node.name]
    joined = [name for name in network.names if name not in {*apart, *given, node.name}]
    count = f"{len(apart)} of {len(apart) + len(joined)}"
    rows = [[heading(f"Independent of {node.name}", left=True), Cell(count, bold=True)]]
    for names, word, ink in (apart, "independent", "accent"), (joined, "connected", "muted"):
        rows += [[Cell(name, tip=name, left=True), Cell(word, ink)] for name in names]
    return Summary(rows, f"By d-separation, given {listed(given, 4) if given else 'nothing else'}.")


def joint(analysis: NetworkAnalysis) -> Summary:
    network, rows, by_hand = analysis.network, [], Decimal(1)
    most = PRESENTED_LINE if theme.look.is_presenting else LINE
    for k, (text, value) in enumerate(factors(network)):
        first, *more = textwrap.wrap(f"{'×' if k else '='} {text}", most, subsequent_indent=" " * 8)
        factor = None if value is None else Factor.of(Decimal(value), JOINT_DIGITS)
        by_hand *= factor.value if factor else 1
        entry = Cell(factor.text if factor else "", "warning", bold=True)
        rows.append([Cell(first, scale=0.92, tip=text, left=True), entry])
        rows += [[Cell(line, scale=0.92, tip=text, left=True), Cell("")] for line in more]
    if not rows:
        return Summary([], "There are no nodes yet.")
    if len(network.evidence) < len(network.nodes):
        remark = "Observe every node to pick one entry from each table."
        return Summary([[heading("P(all nodes)", left=True), Cell("")], *rows], remark)
    exact = from_log(analysis.beliefs.log_evidence)
    total = rounding.trimmed(rounding.result(exact, by_hand, JOINT_DIGITS))
    return Summary([[heading("P(these states)", left=True), Cell(total, bold=True)], *rows])


def decision(analysis: NetworkAnalysis) -> Summary:
    node = analysis.network.selected
    if not node or not analysis.beliefs.is_possible:
        return Summary([], NO_BELIEFS if node else NO_NODE)
    probe, rows = analysis.beliefs.decide(node.name), [risk_heading()]
    posterior = [_as_read(probability(each)) for each in probe.posterior]
    for k, (action, costs) in enumerate(zip(node.actions, node.loss_rows, strict=True)):
        terms = risk_terms(costs, posterior, probe.risks[k])
        rows += risk_rows(action.removeprefix("say "), *terms, is_chosen=k == probe.action)
    if probe.action == len(node.states):
        return Summary(rows, verdict=("Reject: any answer would risk more", "muted"))
    return Summary(rows, verdict=(verdict_of(node.states, probe), state_colour(probe.action)))

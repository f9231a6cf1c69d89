"""The numbers of a network."""

import math

import numpy as np

from engine.core.arrays import log_sum_exp
from engine.lessons.fact import Fact, known, path
from engine.networks.beliefs import Beliefs, Support


def _belief(beliefs: Beliefs, node: int, state: int) -> float:
    return np.exp(beliefs.log_belief(beliefs.network.names[node])[state])


def _log_odds(beliefs: Beliefs, node: int, state: int) -> float:
    logs = beliefs.log_belief(beliefs.network.names[node])
    others = np.delete(logs, state)
    return logs[state] - log_sum_exp(known(others if len(others) else None))


def _observing(beliefs: Beliefs, node: int, state: int) -> Beliefs:
    """The beliefs once this state is observed too, in place of any other of its node."""
    network, seen = beliefs.network, beliefs.network.nodes[node]
    return Beliefs(network.given(network.evidence | {seen.name: seen.states[state]}))


def _weight_of_evidence(beliefs: Beliefs, node: int, state: int, clue: int) -> float | None:
    if beliefs.network.sizes[clue] != 2:
        return None
    first, second = (_log_odds(_observing(beliefs, clue, seen), node, state) for seen in (0, 1))
    return first - second


def _support(beliefs: Beliefs, node: int) -> Support:
    return known(beliefs.support(beliefs.network.names[node]))


FACTS = {
    "belief.NODE.STATE": Fact("A state's probability, given the evidence.", _belief),
    "belief.NODE.STATE.given.NODE.STATE": Fact(
        "That belief after one more observation.",
        lambda b, node, state, *seen: _belief(_observing(b, *seen), node, state),
    ),
    "unseen.NODE.STATE": Fact(
        "A state's probability with no evidence at all.",
        lambda b, node, state: _belief(Beliefs(b.network.given({})), node, state),
    ),
    "log-odds.NODE.STATE": Fact("The log-odds of a state, given the evidence.", _log_odds),
    "weight.NODE.STATE.NODE": Fact(
        "What a two-state node's first state adds to that log-odds, against its second.",
        _weight_of_evidence,
    ),
    "above.NODE.STATE": Fact(
        "A state's probability, given only the evidence above the node.",
        lambda b, node, state: math.exp(_support(b, node).log_above[state]),
    ),
    "below.NODE.STATE": Fact(
        "The probability of the evidence below the node, given a state.",
        lambda b, node, state: math.exp(_support(b, node).log_below[state]),
    ),
    "evidence": path("The probability of the evidence.", "evidence_probability"),
    "parameters": path("The free numbers in the tables.", "network.parameters"),
    "joint-parameters": path(
        "The free numbers in one table of the whole joint.", "network.joint_parameters"
    ),
}

"""Exact inference in a network: beliefs, the most probable explanation and decisions."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.progress import Progress, unwatched
from engine.core.reprs import summary
from engine.decision.probe import Probe, work_through
from engine.decision.rule import Rule
from engine.networks import graph
from engine.networks.elimination import Elimination
from engine.networks.network import Network
from engine.networks.node import listed


class Assignment(NamedTuple):
    states: dict[str, str]
    log_probability: float  # given the evidence


class Support(NamedTuple):
    """Pearl's π and λ: P(x | e) ∝ P(x | evidence above) P(evidence below | x)."""

    log_above: Floats
    log_below: Floats
    nodes_above: tuple[str, ...]
    nodes_below: tuple[str, ...]


class Beliefs:
    """`beliefs["Alarm"]["yes"]` is P(Alarm = yes | evidence)."""

    def __init__(self, network: Network, progress: Progress = unwatched) -> None:
        self.network, self._progress = network, progress
        self._elimination = Elimination(network, network.observed, progress)
        log_evidence, self._logs = self._elimination.log_beliefs()
        self.log_evidence = min(log_evidence, 0.0) if network.evidence else 0.0

    def __repr__(self) -> str:
        return summary(
            self,
            evidence=self.network.evidence or None,
            all=self.all if self.is_possible else None,
            is_possible=None if self.is_possible else False,
        )

    def __getitem__(self, name: str) -> dict[str, float]:
        belief = np.exp(self.log_belief(name)).tolist()
        return dict(zip(self.network.node(name).states, belief, strict=True))

    @property
    def is_possible(self) -> bool:
        return self._logs is not None

    @property
    def evidence_probability(self) -> float:
        return math.exp(self.log_evidence)

    @cached_property
    def all(self) -> dict[str, dict[str, float]]:
        return {name: self[name] for name in self.network.names}

    def log_belief(self, name: str) -> Floats:
        return self._possible_logs()[self.network.index(name)]

    @cached_property
    def most_probable(self) -> Assignment:
        """The most probable explanation. Its states need not be each node's own likeliest."""
        self._possible_logs()
        log_joint, states = self._elimination.most_probable()
        pairs = zip(self.network.nodes, states, strict=True)
        names = {node.name: node.states[state] for node, state in pairs}
        return Assignment(names, min(log_joint - self.log_evidence, 0.0))

    def independent_of(self, name: str) -> tuple[str, ...]:
        """The unobserved nodes that are d-separated from this one by the evidence on others."""
        parents, observed = self.network.parents, self.network.observed
        return self._named(graph.independent_of(parents, self.network.index(name), observed))

    def support(self, name: str) -> Support | None:
        """π and λ, or None if the node is observed or does not separate above from below."""
        self._possible_logs()
        network, node = self.network, self.network.index(name)
        below = graph.evidence_below(network.parents, node, network.observed)
        if below is None or node in network.observed:
            return None
        above = set(network.observed) - below

        def solved(seen: set[int], without_table: int | None) -> tuple[float, Floats]:
            observed = {k: network.observed[k] for k in seen}
            part = Elimination(network, observed, self._progress, without_table=without_table)
            total, logs = part.log_beliefs()
            assert logs is not None  # a part of possible evidence is possible
            return total, logs[node]

        # With ones in place of the node's table, each state's weight is P(evidence below | x).
        total, shares = solved(below, node)
        log_below = total + shares if below else np.zeros_like(shares)
        return Support(solved(above, None)[1], log_below, self._named(above), self._named(below))

    def decide(self, name: str) -> Probe:
        """The risk of each of the node's actions under its loss, and the least risky."""
        loss = np.array(self.network.node(name).loss_rows, float)
        actions, states = loss.shape
        # The belief has the prior in it already, so the rule's own priors are equal.
        rule = Rule(np.full(states, 1 / states), loss, np.arange(actions))
        return work_through(rule, self.log_belief(name)[:, None])

    def _possible_logs(self) -> list[Floats]:
        if self._logs is None:
            pairs = [f"{name} = {state}" for name, state in self.network.evidence.items()]
            raise InputError(f"this evidence is impossible: {listed(pairs)}")
        return self._logs

    def _named(self, nodes: set[int]) -> tuple[str, ...]:
        return tuple(self.network.names[k] for k in sorted(nodes))

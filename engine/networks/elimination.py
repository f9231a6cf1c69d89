"""Variable elimination, on logarithms throughout so that no amount of evidence underflows.

Summing the variables out in turn gives P(evidence), and leaves in each bucket the distribution of
its variable given the later ones. One pass back through those gives every belief at once
(bucket-tree elimination).
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from engine.core.arrays import Floats, log_sum_exp
from engine.core.progress import Progress, unwatched
from engine.networks.elimination_order import Bucket, Scope, plan_of
from engine.networks.network import Network

SMALL = 256  # entries; up to here the cost of a sum is that of the calls to NumPy
LOG_ZERO = -1e300  # stands for ln 0 in a divisor, so that 0 / 0 is 0


class Elimination:
    """Inference under one set of observations. An observed variable's axis has length 1."""

    def __init__(
        self,
        network: Network,
        observed: Mapping[int, int],
        progress: Progress = unwatched,
        *,
        without_table: int | None = None,
    ) -> None:
        self._progress = progress
        self._plan, self._observed, self._sizes = plan_of(network), observed, network.sizes
        self._position = {bucket.scope[0]: index for index, bucket in enumerate(self._plan)}
        self._kept = [1 if k in observed else size for k, size in enumerate(network.sizes)]
        nodes = range(len(network.nodes))
        self._factors = [self._factor(network, k, k == without_table) for k in nodes]

    def log_beliefs(self) -> tuple[float, list[Floats] | None]:
        """ln P(evidence), and ln P(state | evidence) for each node unless that is undefined."""
        log_evidence, tables = self._forward(_log_sum, _conditional)
        if log_evidence == -np.inf:
            return log_evidence, None
        beliefs = [np.full(size, -np.inf) for size in self._sizes]
        senders: list[list[Scope]] = [[] for _ in self._plan]
        for scope, _ in self._plan:
            if scope[1:]:
                senders[self._position[scope[1]]].append(scope[1:])
        known: dict[Scope, Floats] = {(): np.zeros(())}
        for (scope, _), wanted in zip(reversed(self._plan), reversed(senders), strict=True):
            self._progress(1 - len(tables) / len(self._plan) / 2)
            node, table = scope[0], tables.pop()
            table += known[scope[1:]]  # P(node, rest | e) = P(node | rest, e) P(rest | e)
            known |= _marginals(table, scope, list(dict.fromkeys([(node,), *wanted])))
            belief = known[node,]
            if node in self._observed:
                beliefs[node][self._observed[node]] = 0
            else:
                beliefs[node] = belief - _log_sum(belief)
        return log_evidence, beliefs

    def most_probable(self) -> tuple[float, list[int]]:
        """The largest ln P(assignment, evidence) and its states, by max-product elimination."""
        log_joint, choices = self._forward(np.maximum.reduce, _argmax)
        states = [0] * len(self._plan)
        for (scope, _), choice in zip(reversed(self._plan), reversed(choices), strict=True):
            states[scope[0]] = int(choice[tuple(states[k] for k in scope[1:])])
        return log_joint, [self._observed.get(k, state) for k, state in enumerate(states)]

    def _forward(
        self, reduce: Callable[[Floats], Floats], keep: Callable[[Floats, Floats], Floats]
    ) -> tuple[float, list[Floats]]:
        messages: list[list[tuple[Scope, Floats]]] = [[] for _ in self._plan]
        kept: list[Floats] = []
        total = 0.0
        for bucket, received in zip(self._plan, messages, strict=True):
            self._progress(len(kept) / len(self._plan) / 2)
            table = self._product(bucket, received)
            received.clear()
            message, rest = reduce(table), bucket.scope[1:]
            if rest:
                messages[self._position[rest[0]]].append((rest, message))
            else:
                total += float(message)
            kept.append(keep(table, message))
        return total, kept

    def _product(self, bucket: Bucket, received: Sequence[tuple[Scope, Floats]]) -> Floats:
        factors = [
            factor.reshape([self._kept[k] if k in scope else 1 for k in bucket.scope])
            for scope, factor in (*(self._factors[k] for k in bucket.tables), *received)
        ]
        return _pairwise_sum(factors) if len(factors) > 1 else factors[0].copy()

    def _factor(self, network: Network, node: int, is_flat: bool) -> tuple[Scope, Floats]:
        family, seen = (*network.parents[node], node), self._observed
        table = network.nodes[node].log_probabilities.reshape(network.shapes[node])
        kept = (slice(seen[k], seen[k] + 1) if k in seen else slice(None) for k in family)
        table = table[tuple(kept)]
        table = table.transpose(sorted(range(len(family)), key=lambda a: self._position[family[a]]))
        return family, np.zeros_like(table) if is_flat else table


def _log_sum(table: Floats) -> Floats:
    """ln sum exp over the first axis."""
    return np.logaddexp.reduce(table) if table.size <= SMALL else log_sum_exp(table)


def _pairwise_sum(factors: Sequence[Floats]) -> Floats:
    """The broadcast sum, taken in halves so that only the last sums are full-sized."""
    half = len(factors) // 2
    return _pairwise_sum(factors[:half]) + _pairwise_sum(factors[half:]) if half else factors[0]


def _conditional(table: Floats, sums: Floats) -> Floats:
    table -= np.maximum(sums, LOG_ZERO)
    return table


def _argmax(table: Floats, _: Floats) -> Floats:
    return np.asarray(table.argmax(axis=0)).astype(np.uint16)


def _marginals(table: Floats, scope: Scope, wanted: Sequence[Scope]) -> dict[Scope, Floats]:
    """The log marginal on each wanted scope. Each half of them shares its common sums."""
    if len(wanted) == 1 or table.size <= SMALL:
        return {each: _marginal(table, scope, each) for each in wanted}
    found: dict[Scope, Floats] = {}
    for half in wanted[: len(wanted) // 2], wanted[len(wanted) // 2 :]:
        union = tuple(k for k in scope if any(k in each for each in half))
        found |= _marginals(_marginal(table, scope, union), union, half)
    return found


def _marginal(table: Floats, scope: Scope, wanted: Scope) -> Floats:
    kept = [axis for axis, k in enumerate(scope) if k in wanted]
    summed = [axis for axis, k in enumerate(scope) if k not in wanted]
    if not summed:
        return table
    return _log_sum(table.transpose(summed + kept).reshape(-1, *(table.shape[a] for a in kept)))

import itertools
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine.core.errors import InputError
from engine.networks import edits
from engine.networks.beliefs import Beliefs
from engine.networks.examples import NETWORKS
from engine.networks.joint import factors
from engine.networks.network import Network
from engine.networks.node import Node
from engine.networks.wording import brief_probability, probability, probability_of_log, whole

ALARM, DENTIST, FIVE, BITS = (
    NETWORKS[name] for name in ("Burglar alarm", "Dentist", "Above and below", "Naive Bayes")
)
CALLS = {"John calls": "yes", "Mary calls": "yes"}
SEEDS = st.integers(0, 10**6)


def yes(*names):
    return dict.fromkeys(names, "yes")


def random_network(seed, zeros=0.0, most_states=3):
    """With evidence, and its nodes in no particular order."""
    rng, nodes = np.random.default_rng(seed), []
    for k in range(rng.integers(1, 8)):
        parents = [nodes[p] for p in rng.permutation(k)[: rng.integers(0, 4)]]
        size = rng.integers(1 if zeros else 2, most_states + 1)
        table = rng.uniform(0.05, 1, (math.prod(len(p.states) for p in parents), size))
        table[(rng.random(table.shape) < zeros) & (table < table.max(1, keepdims=True))] = 0
        rows = (table / table.sum(1, keepdims=True)).tolist()
        nodes.append(Node(f"n{k}", tuple("abcd"[:size]), tuple(p.name for p in parents), rows))
    evidence = {n.name: str(rng.choice(n.states)) for n in nodes if rng.random() < 0.35}
    return Network(tuple(nodes[k] for k in rng.permutation(len(nodes))), evidence)


def enumerated(network, evidence):
    """The joint, one assignment at a time, with zeros where it disagrees with the evidence."""
    joint = np.zeros(network.sizes)
    for states in itertools.product(*map(range, network.sizes)):
        chosen = {n.name: n.states[k] for n, k in zip(network.nodes, states, strict=True)}
        if evidence.items() <= chosen.items():
            joint[states] = 1
            for node, state in zip(network.nodes, states, strict=True):
                settings = list(itertools.product(*(network.node(p).states for p in node.parents)))
                row = settings.index(tuple(chosen[p] for p in node.parents))
                joint[states] *= node.rows[row][state]
    return joint


def summed_to(joint, *axes):
    return np.einsum(joint, range(joint.ndim), axes)


@pytest.mark.parametrize(
    ("network", "node", "evidence", "expected"),
    [
        (ALARM, "Burglary", CALLS, 0.284172),
        (ALARM, "Earthquake", CALLS, 0.176067),
        (ALARM, "Alarm", CALLS, 0.760692),
        (ALARM, "Burglary", yes("John calls"), 0.0162837),
        (ALARM, "Burglary", yes("Alarm"), 0.373551),
        (ALARM, "Burglary", yes("Alarm", "Earthquake"), 0.00326842),
        (ALARM, "Burglary", CALLS | yes("Earthquake"), 0.00326224),
        (ALARM, "Burglary", yes("Earthquake"), 0.001),
        (ALARM, "Alarm", {}, 0.00251644),
        (DENTIST, "Cavity", yes("Toothache"), 0.6),
        (DENTIST, "Cavity", yes("Catch"), 0.529412),
        (DENTIST, "Cavity", yes("Toothache", "Catch"), 0.870968),
        (DENTIST, "Cavity", {"Toothache": "yes", "Catch": "no"}, 0.157895),
        (DENTIST, "Catch", {}, 0.34),
        (DENTIST, "Catch", yes("Toothache"), 0.62),
        (DENTIST, "Catch", yes("Toothache", "Cavity"), 0.9),
        (FIVE, "X", {}, 0.484),
        (FIVE, "X", yes("C"), 0.789560),
        (FIVE, "X", yes("A", "C", "D"), 0.82),
        (FIVE, "A", yes("X"), 0.508264),
        (FIVE, "A", yes("X", "B"), 0.435484),
        (NETWORKS["Hidden Markov chain"], "Weather 1", yes("Umbrella 1"), 9 / 11),
    ],
)
def test_textbook_beliefs(network, node, evidence, expected):
    assert next(iter(Beliefs(network.given(evidence))[node].values())) == approx(expected, rel=5e-6)


def test_the_joint_is_one_entry_from_each_table():
    assert Beliefs(ALARM.given(CALLS)).evidence_probability == approx(0.00208410, rel=1e-5)
    full = ALARM.given(CALLS | {"Alarm": "yes", "Burglary": "no", "Earthquake": "no"})
    assert [each.value for each in factors(full)] == approx([0.999, 0.998, 0.001, 0.9, 0.7])
    assert Beliefs(full).evidence_probability == approx(0.000628111, rel=1e-6)
    assert factors(ALARM)[2] == ("P(Alarm | Burglary, Earthquake)", None)
    assert (ALARM.parameters, ALARM.joint_parameters) == (10, 31)


def test_each_bit_adds_the_same_log_odds():
    for ones, expected in enumerate([0.0601504, 0.203822, 0.505929, 0.803768]):
        beliefs = Beliefs(BITS.given({f"x{k + 1}": str(int(k < ones)) for k in range(3)}))
        assert beliefs["Class"]["class 1"] == approx(expected, rel=5e-6)
        first, second = beliefs.support("Class").log_below
        assert first - second == approx(-2.748872 + 1.386294 * ones, abs=2e-6)


@pytest.mark.parametrize(
    ("third", "bias", "error"), [(0.8, -2.748872, 0.302), (0.5, -1.832581, 0.305)]
)
def test_error_of_three_independent_bits(third, bias, error):
    network = edits.set_probability(BITS, "x3", 0, 0, third)
    cases = [
        Beliefs(network.given(dict(zip(("x1", "x2", "x3"), bits, strict=True))))
        for bits in itertools.product("01", repeat=3)
    ]
    assert np.subtract(*cases[0].log_belief("Class")) == approx(bias)
    assert sum(c.evidence_probability * c.decide("Class").risks.min() for c in cases) == approx(
        error, abs=5e-4
    )


@given(SEEDS, st.sampled_from([0, 0.5]))
def test_everything_agrees_with_enumeration(seed, zeros):
    network = random_network(seed, zeros)
    joint, beliefs = enumerated(network, network.evidence), Beliefs(network)
    assert beliefs.evidence_probability == approx(joint.sum())
    if not joint.any():
        with pytest.raises(InputError, match="this evidence is impossible"):
            _ = beliefs.all
        return
    for axis, name in enumerate(network.names):
        assert list(beliefs[name].values()) == approx(summed_to(joint, axis) / joint.sum())
    best = beliefs.most_probable
    assert enumerated(network, best.states).sum() == approx(joint.max())
    assert math.exp(best.log_probability) == approx(joint.max() / joint.sum())


@given(SEEDS)
def test_d_separation_is_independence_for_random_tables(seed):
    network = random_network(seed, most_states=2)
    name = network.names[0]
    others = edits.observe(network, name, None).evidence
    joint, expected = enumerated(network, others), []
    for axis, other in enumerate(network.names[1:], 1):
        pair = summed_to(joint, 0, axis) / joint.sum()
        if other not in others and abs(np.linalg.det(pair)) < 1e-14:
            expected.append(other)
    assert list(Beliefs(network).independent_of(name)) == expected


@given(SEEDS)
def test_support_is_the_two_factors_of_the_belief(seed):
    network = random_network(seed, most_states=2)
    beliefs, everything = Beliefs(network), enumerated(network, {})
    for axis, name in enumerate(network.names):
        if support := beliefs.support(name):
            above, below = (
                summed_to(enumerated(network, {n: network.evidence[n] for n in names}), axis)
                for names in (support.nodes_above, support.nodes_below)
            )
            assert np.exp(support.log_above) == approx(above / above.sum())
            assert np.exp(support.log_below) == approx(below / summed_to(everything, axis))
            product = np.exp(support.log_above + support.log_below)
            assert product / product.sum() == approx(list(beliefs[name].values()))


def test_support_needs_the_node_to_separate_the_evidence():
    support = Beliefs(FIVE.given(yes("A", "C", "D"))).support("X")
    assert np.exp([support.log_above, support.log_below]) == approx(
        np.array([[0.82, 0.18], [0.08, 0.08]])
    )
    looped = edits.link(FIVE, "A", "C")
    assert Beliefs(looped.given(yes("C"))).support("X") is None
    assert Beliefs(looped.given(yes("D"))).support("X").nodes_below == ("D",)


def test_the_best_assignment_is_not_each_nodes_best():
    first, second = Node("A", table=(0.4, 0.6)), Node("B", parents=("A",), table=((1,), (0.5,)))
    beliefs = Beliefs(Network((first, second)))
    assert beliefs["A"]["no"] == approx(0.6)
    assert beliefs.most_probable.states == yes("A", "B")


def test_hundreds_of_conflicting_observations_do_not_underflow():
    table = ((1 - 1e-5, 1e-5), (1e-5, 1 - 1e-5))
    leaves = [Node(f"x{k}", parents=("C",), table=table) for k in range(498)]
    evidence = {leaf.name: leaf.states[k >= 249] for k, leaf in enumerate(leaves)}
    beliefs = Beliefs(Network((Node("C", table=(0.3,)), *leaves), evidence))
    assert beliefs["C"]["yes"] == approx(0.3)
    assert beliefs.log_evidence == approx(249 * math.log(1e-5 * (1 - 1e-5)))
    assert beliefs.most_probable.states["C"] == "no"
    assert probability_of_log(beliefs.log_evidence) == "9.98e-1246"


def grid(side):
    def node(x, y):
        above = [f"{x - 1},{y}"] * (x > 0) + [f"{x},{y - 1}"] * (y > 0)
        rows = [(0.2 + 0.2 * k,) for k in range(2 ** len(above))]
        return Node(f"{x},{y}", parents=tuple(above), table=rows)

    return Network(tuple(node(x, y) for x in range(side) for y in range(side)))


def test_large_tables_give_the_same_beliefs():
    """Nodes below all that is observed change nothing above."""
    small, large = (Beliefs(grid(side).given(yes("2,2"))) for side in (3, 12))
    assert all(large[name] == approx(belief) for name, belief in small.all.items())


def test_a_table_shared_by_many_children_agrees_with_enumeration():
    """Each pair of ten roots has a child, which is observed or not, so the roots form one table."""
    rng, roots = np.random.default_rng(0), [Node(f"r{k}") for k in range(10)]
    tables = {pair: rng.random((2, 2)) for pair in itertools.combinations(range(10), 2)}
    children = [
        Node(f"c{i}{j}", parents=(f"r{i}", f"r{j}"), table=table.reshape(4, 1).tolist())
        for (i, j), table in tables.items()
    ]
    beliefs = Beliefs(Network((*roots, *children), yes(*(c.name for c in children[::2]))))
    seen = itertools.chain(*((table, pair) for pair, table in list(tables.items())[::2]))
    joint = np.einsum(np.ones([2] * 10), range(10), *seen, range(10))
    for (i, j), table in list(tables.items())[1::2]:
        expected = (summed_to(joint, i, j) * table).sum() / joint.sum()
        assert beliefs[f"c{i}{j}"]["yes"] == approx(expected)


def test_a_dense_network_is_refused_before_memory_is_taken():
    roots = [Node(f"r{k}") for k in range(28)]
    pairs = itertools.combinations([root.name for root in roots], 2)
    network = Network((*roots, *(Node("+".join(pair), parents=pair) for pair in pairs)))
    tracemalloc.start()
    with pytest.raises(InputError, match=r"too dense.*67,108,864"):
        Beliefs(network)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
    assert "r0" not in edits.remove_node(network, "r0").names


def test_a_loss_moves_the_decision():
    network = edits.set_loss(ALARM.given(CALLS), "Burglary", 1, 0, 5)
    probe = Beliefs(network).decide("Burglary")
    assert probe.risks == approx([0.715828, 5 * 0.284172], rel=1e-5)
    assert (probe.action, probe.likeliest) == (0, 1)
    assert (
        Beliefs(edits.change_node(network, "Burglary", reject=0.2)).decide("Burglary").action == 2
    )


def test_only_certainty_reads_as_one():
    assert [probability(p) for p in (1, 0.9996, 1 - 1e-9, 0.28417)] == [
        "1",
        "0.9996",
        "≈ 1",
        "0.284",
    ]
    assert [brief_probability(p) for p in (0, 1e-9, 0.999, 1)] == ["0.00", "<.01", ">.99", "1.00"]
    assert whole(10**400) == "1.0e400"

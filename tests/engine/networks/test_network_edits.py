import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine.core.errors import InputError
from engine.files.network_file import read_network
from engine.files.scene_file import decode_scene, encode_scene
from engine.networks import edits
from engine.networks.beliefs import Beliefs
from engine.networks.examples import NETWORKS
from engine.networks.layout import WIDTH, arranged, card_height, placed
from engine.networks.network import Network
from engine.networks.node import Node
from engine.networks.routes import routes

ALARM, FISH = NETWORKS["Burglar alarm"], NETWORKS["Fish"]


def same_beliefs(first, second):
    new = Beliefs(second)
    return all(
        new[name][state] == approx(p)
        for name, belief in Beliefs(first).all.items()
        if name in second.names
        for state, p in belief.items()
    )


def overlaps(network):
    return [
        (a.name, b.name)
        for a, b in itertools.permutations(network.nodes, 2)
        if abs(a.at[0] - b.at[0]) < WIDTH and 0 <= b.at[1] - a.at[1] < card_height(len(a.states))
    ]


def test_a_link_changes_no_belief_and_unlinking_restores_the_table():
    linked = edits.link(FISH, "Season", "Lightness")
    assert len(linked.node("Lightness").rows) == 8
    assert same_beliefs(FISH, linked)
    assert edits.unlink(linked, "Season", "Lightness") == FISH


def test_a_cycle_is_refused_by_name():
    with pytest.raises(InputError, match="cycle: Burglary → Alarm → John calls → Burglary"):
        edits.link(ALARM, "John calls", "Burglary")
    with pytest.raises(InputError, match="cycle: Alarm → Alarm"):
        edits.link(ALARM, "Alarm", "Alarm")
    with pytest.raises(InputError, match="already a parent"):
        edits.link(ALARM, "Burglary", "Alarm")


@pytest.mark.parametrize("name", ["Season", "Waters", "Fish", "Width"])
def test_removing_a_node_keeps_the_others_beliefs(name):
    seen = FISH.given({name: FISH.node(name).states[0]})
    assert same_beliefs(FISH, edits.remove_node(seen, name))


@pytest.mark.parametrize("name", ["Waters", "Fish", "Lightness"])
def test_a_new_state_changes_no_belief_and_can_be_removed(name):
    network = edits.set_loss(edits.change_node(FISH, name, reject=0.2), name, 0, 1, 7)
    network = edits.set_loss(network, name, len(FISH.node(name).states), 0, 0.4)
    grown = edits.add_state(network, name)
    state = grown.node(name).states[-1]
    assert same_beliefs(network, grown)
    assert edits.remove_state(grown.given({name: state}), name, state) == network


def test_removing_a_state_keeps_the_other_rows_and_proportions():
    network = edits.remove_state(FISH, "Season", "spring")
    assert network.node("Fish").rows == FISH.node("Fish").rows[:2] + FISH.node("Fish").rows[4:]
    assert edits.remove_state(FISH, "Lightness", "light").node("Lightness").rows[1] == (
        0.375,
        0.625,
    )
    with pytest.raises(InputError, match="two states"):
        edits.remove_state(FISH, "Width", "thin")


def test_renaming_carries_links_evidence_and_selection():
    network = edits.rename_node(FISH.given({"Fish": "salmon"}), "Fish", " Catch ")
    network = edits.rename_state(network, "Catch", "salmon", "trout")
    assert network.evidence == {"Catch": "trout"}
    assert network.node("Width").parents == (network.view.selected,) == ("Catch",)
    for new, cause in (
        ("Width", "two nodes are named"),
        (" ", "must have names"),
        ("a\0", "control"),
    ):
        with pytest.raises(InputError, match=cause):
            edits.rename_node(FISH, "Season", new)


def test_a_row_typed_in_order_comes_out_as_typed():
    network = FISH
    for column, value in enumerate((0.1, 0.6, 0.2)):
        network = edits.set_probability(network, "Season", 0, column, value)
    assert network.node("Season").rows == ((0.1, 0.6, 0.2, 0.1),)
    with pytest.raises(InputError, match="between 0 and 1"):
        edits.set_probability(network, "Season", 0, 0, 1.2)


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(0, 1)), min_size=1))
def test_rows_always_sum_to_one_and_survive_saving(changes):
    network = FISH
    for column, value in changes:
        network = edits.set_probability(network, "Season", 0, column, value)
        (row,) = network.node("Season").rows
        assert row[column] == value
        assert sum(row) == approx(1, abs=1e-12)
    assert decode_scene(encode_scene(network)) == network


def test_limits_are_named():
    with pytest.raises(InputError, match="limit of 500"):
        edits.add_node(Network(tuple(Node(str(k)) for k in range(500))))
    roots = tuple(Node(str(k)) for k in range(60))
    with pytest.raises(InputError, match=r"too dense.*4,194,304"):
        Network((*roots, Node("child", parents=tuple(root.name for root in roots))))


@pytest.mark.parametrize("name", [*NETWORKS, "alarm.bif", "child.bif", "hepar2.bif"])
def test_layout_puts_parents_above_and_no_card_on_another(name, request):
    if name in NETWORKS:
        assert not overlaps(NETWORKS[name])
        network = arranged(NETWORKS[name])
    else:
        network = placed(read_network(request.getfixturevalue("corpus").parent / "nets" / name))
    assert not overlaps(network)
    assert all(network.node(p).at[1] < node.at[1] for node in network.nodes for p in node.parents)


def test_a_node_without_a_position_goes_clear_of_those_with_one():
    network = placed(edits.add_node(FISH))
    assert network.nodes[:-1] == FISH.nodes
    assert not overlaps(network)


def test_a_link_bows_round_a_card_in_its_way():
    cards = np.array([[0, y, 100, y + 40] for y in (0, 80, 160)], float)
    short, long = routes(cards, [(0, 1), (0, 2)], 2)
    assert short == approx(np.array([[50, 40], [50, 78]]), abs=0.1)
    assert (abs(long[(long[:, 1] > 80) & (long[:, 1] < 120), 0] - 50) > 50).all()
    assert abs(long[:, 0] - 50).max() > 50

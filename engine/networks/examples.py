"""The ready networks."""

from engine.networks.network import Network, NetworkView
from engine.networks.node import Node

YES_NO, BITS = ("yes", "no"), ("1", "0")


def _example(name: str, selected: str, *nodes: Node) -> Network:
    return Network(nodes, name=name, view=NetworkView(selected))


def _binary(
    name: str, parents: tuple[str, ...], yes: tuple[float, ...], x: float, y: float
) -> Node:
    return Node(name, YES_NO, parents, tuple((p,) for p in yes), (x, y))


def _chain_step(step: int) -> tuple[Node, Node]:
    weather, x = f"Weather {step}", 14.5 * (step - 2)
    parents = (f"Weather {step - 1}",) if step > 1 else ()
    table = ((0.7,), (0.3,)) if parents else ((0.5,),)
    return (
        Node(weather, ("rain", "dry"), parents, table, (x, 0)),
        _binary(f"Umbrella {step}", (weather,), (0.9, 0.2), x, 9),
    )


_ALL = (
    _example(
        "Burglar alarm",
        "Burglary",
        _binary("Burglary", (), (0.001,), -8, 0),
        _binary("Earthquake", (), (0.002,), 8, 0),
        _binary("Alarm", ("Burglary", "Earthquake"), (0.95, 0.94, 0.29, 0.001), 0, 8.5),
        _binary("John calls", ("Alarm",), (0.9, 0.05), -8, 17),
        _binary("Mary calls", ("Alarm",), (0.7, 0.01), 8, 17),
    ),
    _example(
        "Dentist",
        "Cavity",
        Node("Weather", ("sunny", "rain", "cloudy", "snow"), (), (0.6, 0.1, 0.29, 0.01), (-11, 0)),
        _binary("Cavity", (), (0.2,), 4, 0),
        _binary("Toothache", ("Cavity",), (0.6, 0.1), -3.5, 11),
        _binary("Catch", ("Cavity",), (0.9, 0.2), 11.5, 11),
    ),
    _example(
        "Fish",
        "Fish",
        Node("Season", ("winter", "spring", "summer", "autumn"), at=(-8, -2.8)),
        Node("Waters", ("north", "south"), (), (0.6, 0.4), (8, 0)),
        Node(
            "Fish",
            ("sea bass", "salmon"),
            ("Season", "Waters"),
            ((0.1,), (0.3,), (0.6,), (0.8,), (0.5,), (0.7,), (0.2,), (0.4,)),
            (0, 8.5),
        ),
        Node(
            "Lightness",
            ("light", "medium", "dark"),
            ("Fish",),
            ((0.7, 0.2, 0.1), (0.2, 0.3, 0.5)),
            (-8, 17),
        ),
        Node("Width", ("wide", "thin"), ("Fish",), ((0.85,), (0.35,)), (8, 17)),
    ),
    _example(
        "Naive Bayes",
        "Class",
        Node("Class", ("class 1", "class 2"), at=(0, 0)),
        *(Node(f"x{k}", BITS, ("Class",), ((0.8,), (0.5,)), (13 * (k - 2), 10)) for k in (1, 2, 3)),
    ),
    _example(
        "Hidden Markov chain", "Weather 2", *(node for k in (1, 2, 3) for node in _chain_step(k))
    ),
    _example(
        "Above and below",
        "X",
        _binary("A", (), (0.3,), -8, 0),
        _binary("B", (), (0.6,), 8, 0),
        _binary("X", ("A", "B"), (0.9, 0.7, 0.5, 0.1), 0, 8.5),
        _binary("C", ("X",), (0.8, 0.2), -8, 17),
        _binary("D", ("X",), (0.1, 0.4), 8, 17),
    ),
)

NETWORKS = {network.name: network for network in _ALL}

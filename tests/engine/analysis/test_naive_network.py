import numpy as np
import pytest
from pytest import approx
from sklearn.naive_bayes import CategoricalNB

from engine import Analysis, Beliefs, InputError, Points, Scene, SceneClass, network_of

WORDS = ("a", "b", "c"), ("no", "yes"), ("p", "q", "r", "unseen"), ()
RNG = np.random.default_rng(0)
VALUES = np.column_stack([*(RNG.integers(0, n, 50) for n in (3, 2, 3)), RNG.normal(size=50)])
LABELS = RNG.integers(0, 3, 50)
POINTS = Points(("Class", "v", "w", "size"), VALUES, LABELS, np.zeros(50, int), WORDS)
SCENE = Scene(tuple(map(SceneClass, ["x", "y", "z", "empty"])), POINTS, features=(0, 1, 2)).but(
    model="naive-bayes"
)


def belief(network):
    return list(Beliefs(network)[network.names[0]].values())


def test_the_belief_is_scikit_learns_posterior():
    network, notes = network_of(SCENE.viewed(probe=(1.8, 0.2), probe_others=(None, None, 1)))
    assert (network.evidence, notes) == ({"Class": "c", "v": "no", "w": "q"}, ())
    assert network.nodes[0].states == ("x", "y", "z")
    peer = CategoricalNB(alpha=SCENE.model.smoothing).fit(VALUES[:, :3], LABELS)
    assert belief(network) == approx(peer.predict_proba([[2, 0, 1]])[0])
    assert belief(network_of(SCENE).network) == approx(np.bincount(LABELS) / 50)


@pytest.mark.parametrize("others", [(0, 0.7), (3, -2.0), (None, None)])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"priors": (1, 5, 2, 1), "reject": 0.55},
        {"unobserved": (True, False)},
        {"loss": ((0, 9, 1, 1), (1, 0, 1, 1), (1, 9, 0, 1), (9, 9, 9, 0))},
    ],
)
def test_the_belief_and_the_decision_are_the_probes(others, changes):
    scene = SCENE.but(features=(0, 1, 2, 3), **changes)
    scene = scene.viewed(probe=(1, 1), probe_others=(None, None, *others))
    network, notes = network_of(scene)
    probe = Analysis(scene).probe(np.array([1, 1, *others], float))
    assert belief(network) == approx(probe.posterior[:3])
    root = network.nodes[0]
    action = root.actions[Beliefs(network).decide(root.name).action]
    assert action.split()[-1] == scene.actions[probe.action].split()[-1]
    assert [note.endswith(": size") for note in notes] == [True]


@pytest.mark.parametrize(
    "scene",
    [
        SCENE.but(model="knn"),
        Scene(SCENE.classes).but(model="naive-bayes"),
        SCENE.but(points=POINTS.take(np.zeros(50, bool))),
    ],
)
def test_other_models_and_no_points_are_refused(scene):
    with pytest.raises(InputError, match="network"):
        network_of(scene)

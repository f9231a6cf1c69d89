"""What a student prints is one short line, with the numbers that matter."""

import numpy as np
import pytest

import engine
from engine import NETWORKS, READY, Analysis, Beliefs, Gaussian, Network, Node, Scene, SceneClass

FISH = READY["Fish"]()
ALARM = NETWORKS["Burglar alarm"].given({"John calls": "yes", "Mary calls": "yes"})


def test_scores_and_curves_show_their_chief_numbers():
    truths = (
        SceneClass(name, truth=Gaussian([mean], [[1]])) for name, mean in (("a", 0), ("b", 2))
    )
    analysis = Analysis(Scene(tuple(truths)).but(model="truth"))
    assert repr(engine.floor_of(analysis)).startswith(
        "BayesFloor(error=0.1587, risk=0.1587"
    )  # Φ(-1)
    assert repr(engine.roc_on(analysis, "true")).startswith("Roc(auc=0.921")  # Φ(√2)
    assert repr(analysis.probe([2])) == (  # the odds are e²
        "Probe(posterior=[0.1192, 0.8808], risks=[0.8808, 0.1192], action=1)"
    )
    counted = Analysis(engine.scene_from([0, 1, 2, 9, 8, 1], [*"aaabbb"]))
    assert repr(counted.scores()) == "Scores(error=0.1667, risk=0.1667, wrong=1, count=6)"


def test_networks_show_their_evidence_and_beliefs():
    assert repr(ALARM).endswith("arrows=4, evidence={'John calls': 'yes', 'Mary calls': 'yes'})")
    assert "'Burglary': {'yes': 0.2842, 'no': 0.7158}" in repr(Beliefs(ALARM))
    impossible = Network((Node("A", table=(1.0, 0.0)),)).given({"A": "no"})
    assert repr(Beliefs(impossible)) == "Beliefs(evidence={'A': 'no'}, is_possible=False)"


def test_a_density_is_rounded_and_a_long_one_is_cut_short():
    assert repr(Gaussian([1 / 3], [[2]])) == "Gaussian(mean=[0.3333], covariance=[[2]])"
    assert repr(engine.PiecewiseLinear(np.arange(500), np.ones(500))) == (
        "PiecewiseLinear(places=[0, 1, 2, 3, 4, 5, …], heights=[1, 1, 1, 1, 1, 1, …])"
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda a: a.scene.points,
        lambda a: a.scene.model,
        lambda a: engine.scores_on(a, "true"),
        lambda a: engine.precision_recall_on(a, "test"),
        lambda a: engine.people_on(a, "test"),
        lambda a: engine.rank_features(a.scene),
        lambda a: engine.sweep(a.scene.but(model="knn"), "k", sources=["test"], bands=False),
        lambda a: Analysis(a.scene.but(rule=engine.Minimax())).cut,
        lambda a: engine.DigitsAnalysis(engine.DigitsScene(example=3)),
        lambda a: Network(tuple(Node(f"N{k}") for k in range(200))),
        engine.model_card,
        engine.section_of,
        engine.learn_mean,
        engine.learn_proportion,
    ],
)
def test_each_is_one_short_line(make):
    value = make(Analysis(FISH))
    text = repr(value)
    assert text.startswith(f"{type(value).__name__}(")
    assert len(text) < 400
    assert not any(part in text for part in ("\n", "array(", "np.", " at 0x"))


def test_a_scene_and_its_analysis_show_what_is_fitted():
    scene = engine.scene_from({"length": [0, 1, 8, 9]}, [*"aabb"]).but(model="knn,k=3")
    assert repr(Analysis(scene)) == (
        "Analysis(scene=Scene(classes=['a', 'b'], features=['length'], points=4, "
        "model=KnnModel(k=3), priors='counted'))"
    )

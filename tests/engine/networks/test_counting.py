import json
import warnings

import numpy as np
import pytest
from pytest import approx

from bayes_gui.cli.main import main
from engine import InputError, Network, Node, fill_tables, load_network, save_scene

WET = Network(
    (
        Node("Rain", identifier="R"),
        Node("Wet grass", ("dry", "damp", "soaked"), ("Rain",)),
        Node("Slips", ("0", "1"), ("Wet grass",), ((0.9,), (0.8,), (0.7,))),
    )
)
ROWS = "rain,WET_GRASS,slips\nYes,soaked,1\nyes,Damp,0\nno,dry,0\nNO,dry,1.0\nno,damp,0\n"


@pytest.fixture
def fill(tmp_path):
    def filled(text, network=WET, **options):
        (tmp_path / "rows.csv").write_text(text)
        return fill_tables(network, tmp_path / "rows.csv", **options)

    return filled


@pytest.mark.parametrize("smoothing", [0, 1, 0.3])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_the_tables_agree_with_pgmpy(fill, smoothing, gaps):
    import pandas as pd

    rng = np.random.default_rng(1)
    states = {"a": [*"xy"], "b": [*"pqr"], "c": [*"stuv"], "d": ["no", "yes"]}
    parents = {"a": (), "b": (), "c": ("b", "a"), "d": ("a", "c", "b")}
    frame = pd.DataFrame({name: rng.choice(words, 60) for name, words in states.items()})
    frame = frame.mask(rng.random(frame.shape) < gaps)
    network = Network(tuple(Node(n, tuple(states[n]), parents[n]) for n in states))
    network = fill(frame.to_csv(index=False), network, smoothing=smoothing).network
    with warnings.catch_warnings(action="ignore"):
        from pgmpy.estimators import BayesianEstimator, MaximumLikelihoodEstimator
        from pgmpy.models import DiscreteBayesianNetwork

        model = DiscreteBayesianNetwork([(p, name) for name in parents for p in parents[name]])
        estimator = BayesianEstimator if smoothing else MaximumLikelihoodEstimator
        prior = {"prior_type": "dirichlet", "pseudo_counts": smoothing} if smoothing else {}
        peer = estimator(model, frame, state_names=states)
        tables = [peer.estimate_cpd(name, **prior) for name in states]
    for node, table in zip(network.nodes, tables, strict=True):
        for row, numbers in enumerate(node.rows):
            setting = dict(zip(node.parents, network.setting(node, row), strict=True))
            theirs = [table.get_value(**setting, **{node.name: s}) for s in node.states]
            assert numbers == approx(theirs)


@pytest.mark.parametrize("header", ["rain", "R"])
def test_names_words_and_numbers_match_whatever_their_case(fill, header):
    network, notes = fill(ROWS.replace("rain", header), smoothing=0)
    assert [node.rows for node in network.nodes] == [
        ((0.4, 0.6),),
        ((0, 0.5, 0.5), (2 / 3, 1 / 3, 0)),
        ((0.5, 0.5), (1, 0), (0, 1)),
    ]
    assert notes == ("counted 5 rows for 3 of 3 tables",)


def test_names_that_differ_only_by_case_stay_apart(fill):
    network = Network((Node("a", ("x", "X")), Node("A", ("x", "X"))))
    network = fill("A,a\nx,X\nx,X\nx,x\nx,X\n", network, smoothing=0).network
    assert [node.rows for node in network.nodes] == [((0.25, 0.75),), ((1, 0),)]


def test_all_that_is_left_out_is_named(fill):
    network, notes = fill("Rain,Wet grass,day\nyes,damp,1\nyes,muddy,2\n?,dry,3\nyes,,4\n")
    assert network.node("Rain").rows == ((0.8, 0.2),)
    assert network.node("Wet grass").rows == ((0.25, 0.5, 0.25), (1 / 3,) * 3)
    assert network.node("Slips") == WET.node("Slips")
    assert notes[1:] == (
        "column 'Wet grass', first on line 3: 1 cell with 'muddy' taken as missing, "
        "since the states of “Wet grass” are dry, damp, soaked",
        "nodes with no column: Slips",
        "columns with no node: day",
        "tables left as they were: Slips",
        "rows skipped for a gap in the node or a parent: Rain (1), Wet grass (3)",
        "uniform where no row has the parents’ states: Wet grass",
    )


@pytest.mark.parametrize(
    ("text", "smoothing", "cause"),
    [
        ("x,y\n1,2\n3,4\n", 1, "rows.csv: no column is named as a node; the columns are x, y"),
        ("Rain,x\n1,2\n0,4\n", 1, "rows.csv: no row has .* line 2: 2 cells with 0, 1 .* yes, no"),
        (ROWS, -1, "smoothing must lie between 0"),
        (ROWS, float("nan"), "smoothing must lie between 0"),
    ],
)
def test_bad_input_names_the_cause(fill, text, smoothing, cause):
    with pytest.raises(InputError, match=cause):
        fill(text, smoothing=smoothing)


def test_query_counts_and_saves(fill, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = fill(ROWS, smoothing=0.5).network
    save_scene(WET, "wet.bayes")
    command = ["query", "wet.bayes", "--data=rows.csv", "--smoothing=1/2", "--json"]
    for output in "new.bayes", "new.xml":
        assert main([*command, "-o", output]) == 0
        out, err = capsys.readouterr()
        assert json.loads(out)["beliefs"]["Rain"]["yes"] == approx(2.5 / 6)
        assert err == "rows.csv: counted 5 rows for 3 of 3 tables\n"
        assert load_network(output).fit_inputs == expected.fit_inputs
    for bad in "-owet.bayes", "-orows.csv", "--smoothing=much", "--data=absent.csv":
        assert main([*command, bad]) == 2
        out, err = capsys.readouterr()
        assert (out, err.count("\n")) == ("", 1)
    assert main(["query", "wet.bayes", "--smoothing=2"]) == 2
    assert load_network("wet.bayes") == WET

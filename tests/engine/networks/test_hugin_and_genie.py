import gzip
import json
import re
import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bayes_gui.cli.main import main
from engine import Beliefs, InputError, load_network, save_scene
from engine.files.network_file import is_network_file
from engine.networks.genie import parse_xdsl
from engine.networks.hugin import parse_hugin
from engine.networks.xml_tree import xml_tree

NET = r"""% made up
net { node_size = (80 40); name = "Pump"; HR_Desc = "100% {sure}; \"yes\""; }
node worn { label = "Seal is\nworn"; position = (0 200); states = ("no" "yes"); }
discrete node leak
{
  label = "";
  position = (300 100);
  states = ("no" "yes");
}
node alarm { label = "Alarm"; position = (0 0); states = ("off" "on"); }
potential (worn) { data = (0.8 0.2); }
potential (leak | worn) {
  data = ((0.9 0.1)   % worn = no
          (0.3 0.7)); % worn = yes
  experience = (5 5);
}
potential (alarm | worn leak) { data = (((1 0) (0 1)) ((1 0) (1 0))); }
"""
XDSL = """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="p"><nodes>
<cpt id="worn"><state id="no"/><state id="yes"/><probabilities>0.8 0.2</probabilities></cpt>
<cpt id="leak"><state id="no"/><state id="yes"/><parents>worn</parents>
<probabilities>0.9 0.1 0.3 0.7</probabilities></cpt>
<deterministic id="alarm"><state id="off"/><state id="on"/><parents>worn leak</parents>
<resultingstates>off on off off</resultingstates></deterministic>
</nodes><extensions><genie name="Pump">
<node id="worn"><name>Seal is worn</name><position>10 0 90 40</position></node>
<node id="leak"><name>leak</name><position>310 100 390 140</position></node>
<submodel id="s"><node id="alarm"><name>Alarm</name><position>10 200 90 240</position></node>
</submodel></genie></extensions></smile>
"""


@pytest.fixture
def opened(tmp_path):
    def load(content, name="pump.net"):
        assert is_network_file(name)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_network(tmp_path / name)

    return load


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (NET, "pump.net"),
        (gzip.compress(NET.replace("\n", "\r\n").encode(), mtime=0), "pump.net.gz"),
        (re.sub(r"net \{(.*)\}", r"class P {\1", NET) + "}", "pump.net"),
        (NET.replace('"no" "yes"', "no yes"), "pump.net"),
        (XDSL, "pump.xdsl"),
    ],
    ids=["Hugin", "packed", "class", "unquoted", "GeNIe"],
)
def test_tables_labels_and_places_are_read(opened, content, name, tmp_path):
    network = opened(content, name)
    assert (network.name, network.names) == ("Pump", ("Seal is worn", "leak", "Alarm"))
    assert Beliefs(network.given({"leak": "yes"}))["Seal is worn"]["yes"] == approx(14 / 22)
    assert Beliefs(network)["Alarm"]["on"] == approx(0.08)
    places = np.array([node.at for node in network.nodes])
    assert (places - places[0]) * 16 == approx(np.array([[0, 0], [300, 100], [0, 200]]))
    save_scene(network, tmp_path / "pump.bayes")
    assert load_network(tmp_path / "pump.bayes") == network


def test_query_takes_a_label_or_an_identifier(tmp_path, capsys):
    (path := tmp_path / "pump.xdsl").write_text(XDSL)
    for name in "worn", "Seal is worn":
        assert main(["query", str(path), "--given", f"{name}=yes", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["beliefs"]["leak"]["yes"] == approx(0.7)


def test_parents_are_on_top_whichever_way_y_points(opened):
    turned = opened(re.sub(r"(position = \(\d+ )", r"\1-", NET))
    assert turned == opened(NET)


@pytest.mark.parametrize("label", ["leak", "Seal is worn"])
def test_a_label_that_would_name_two_nodes_is_not_used(opened, label):
    assert opened(NET.replace('"Alarm"', f'"{label}"')).names[2] == "alarm"


def test_states_without_labels_and_a_potential_without_data(opened):
    network = opened("""node a { subtype = interval; states = ("" ""); state_values = (0 1 2.5); }
        node b { subtype = number; states = ("" ""); state_values = (3 4); }
        node c { subtype = boolean; states = ("" ""); }
        potential (a |) { } potential (b) { }
        potential (c | b) { model_nodes = (); model_data = (b == 3); data = (0 1 1 0); }""")
    states = [node.states for node in network.nodes]
    assert states == [("0 to 1", "1 to 2.5"), ("3", "4"), ("false", "true")]
    assert network.node("a").rows == ((0.5, 0.5),)


@pytest.mark.parametrize("kind", ["NET", "XDSL"])
def test_what_pgmpy_writes_is_read_as_pgmpy_reads_it(tmp_path, kind):
    with warnings.catch_warnings(action="ignore"):
        from pgmpy import readwrite
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

        parents = {"a": [], "b": [], "c": ["b", "a"], "d": ["a", "c", "b"]}
        states = {"a": ["x", "y"], "b": [*"pqr"], "c": [*"stuv"], "d": ["no", "yes"]}
        model = DiscreteBayesianNetwork([(p, name) for name in parents for p in parents[name]])
        for seed, (name, above) in enumerate(parents.items()):
            sizes = {each: len(states[each]) for each in (name, *above)}
            named = {each: states[each] for each in sizes}
            model.add_cpds(TabularCPD.get_random(name, above, sizes, named, seed=seed))
        path = str(tmp_path / f"random.{kind.lower()}")
        getattr(readwrite, f"{kind}Writer")(model).write(path)
        again = getattr(readwrite, f"{kind}Reader")(path).get_model()
    network = load_network(path)
    for node in network.nodes:
        for row, numbers in enumerate(node.rows):
            setting = dict(zip(node.parents, network.setting(node, row), strict=True))
            for peer in model, again:
                table = peer.get_cpds(node.name)
                theirs = [table.get_value(**setting, **{node.name: s}) for s in node.states]
                assert numbers == approx(theirs, abs=1e-7)


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (NET, "discrete node", "continuous node", "line 4: node “leak” is a continuous node"),
        (NET, "discrete node", "decision", "line 4: node “leak” is a decision node"),
        (NET, "discrete node", "utility", "line 4: node “leak” is a utility node"),
        (NET, "discrete node", "discrete function", "node “leak” is a function node"),
        (NET, "discrete node leak", "instance i : C (a; b)", "node “i” is an instance node"),
        (NET, "data = (0.8 0.2)", "model_data = (1)", "line 11: node “worn” has an expression"),
        (NET, "(0.3 0.7)", "(0.3)", "line 13: node “leak”: 4 numbers are needed, not 3"),
        (NET, "(0.3 0.7)", "(0.3 0.6)", "“leak”, row 2 (Seal is worn = yes): it sums to 0.9"),
        (NET, "leak | worn", "leak | torn", "node “torn” is not declared"),
        (NET, "leak | worn", "leak worn", "expected “potential ( node | parents )”"),
        (NET, "(300 100);", "(300 100)", "line 7: expected “name = value;”"),
        (NET, "node alarm", "nod alarm", "line 10: expected “net”, “node” or “potential”"),
        (XDSL, "deterministic", "noisymax", "node “alarm” is a noisy-MAX node"),
        (XDSL, "deterministic", "equation", "node “alarm” is an equation node"),
        (XDSL, "deterministic", "decision", "node “alarm” is a decision node"),
        (XDSL, "</nodes>", "</nodes><dynamic/>", "a dynamic network; unroll it"),
        (XDSL, "off on off off", "off on", "node “alarm”: 4 states are needed, not 2"),
        (XDSL, "off on off off", "off on off up", "“alarm” has no state “up”"),
        (XDSL, "</nodes>", "", "line 12: not valid XML"),
        (XDSL, "<smile", '<!DOCTYPE smile [<!ENTITY e "x">]><smile', "entities"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_named(opened, text, old, new, cause):
    with pytest.raises(InputError, match=rf"pump\.net: .*{re.escape(cause)}"):
        opened(text.replace(old, new))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.dne", "Netica.*GeNIe"), ("a.neta", "Netica.*GeNIe"), ("a.dsc.gz", r"\.dsc.*write\.net")],
)
def test_other_formats_are_refused_with_the_way_to_convert(opened, name, cause):
    with pytest.raises(InputError, match=cause):
        opened("bnet a { }", name)


def hugin_of(states, parents):
    listed = " ".join(f'"s{k}"' for k in range(states))
    nodes = "".join(f"node n{k} {{ states = ({listed}); }}" for k in range(parents + 1))
    return f"{nodes} potential (n0 | {' '.join(f'n{k + 1}' for k in range(parents))}) {{ }}"


def genie_of(states, parents):
    listed = "".join(f'<state id="s{k}"/>' for k in range(states))
    above = f"<parents>{' '.join(f'n{k + 1}' for k in range(parents))}</parents>"
    nodes = "".join(f'<cpt id="n{k}">{listed}{above}</cpt>' for k in range(parents + 1))
    return f"<smile><nodes>{nodes}</nodes></smile>"


@pytest.mark.parametrize("write", [hugin_of, genie_of])
@pytest.mark.parametrize(
    ("states", "parents", "cause"),
    [(2, 500, "501 nodes"), (1025, 0, "1,025 states"), (2, 40, "too dense")],
)
def test_the_limits_hold(opened, write, states, parents, cause):
    with pytest.raises(InputError, match=cause):
        opened(write(states, parents))


@pytest.mark.parametrize(
    ("text", "parse"),
    [(NET, parse_hugin), (XDSL, lambda text: parse_xdsl(xml_tree(text)))],
    ids=["Hugin", "GeNIe"],
)
@given(st.integers(0, len(XDSL)), st.integers(0, 9), st.text('{}();=|"%\\</> -1a\n', max_size=3))
def test_a_damaged_file_is_refused_or_still_sound(text, parse, at, length, patch):
    with suppress(InputError):
        beliefs = Beliefs(parse(text[:at] + patch + text[at + length :]))
        assert [sum(belief.values()) for belief in beliefs.all.values()] == approx([1] * 3)


def test_in_xmlbif_0_2_the_nodes_own_state_changes_slowest(opened):
    variable = "<VARIABLE><NAME>{}</NAME><VALUE>t</VALUE><VALUE>f</VALUE></VARIABLE>"
    old = f"""<BIF><NETWORK>{variable.format("a")}{variable.format("b")}
        <PROBABILITY><FOR>a</FOR><TABLE>0.5 0.5</TABLE></PROBABILITY>
        <PROBABILITY><FOR>b</FOR><GIVEN>a</GIVEN><TABLE>.7 .2 .3 .8</TABLE></PROBABILITY>
        </NETWORK></BIF>"""
    assert opened(old, "old.xml").node("b").rows == ((0.7, 0.3), (0.2, 0.8))
    new = old.replace("PROBABILITY", "DEFINITION").replace(".2 .3", ".3 .2")
    assert opened(new.replace("VALUE", "OUTCOME"), "agrum.bifxml") == opened(old, "old.xml")


@pytest.mark.parametrize(("encoding", "label"), [("GBK", "剂量"), ("ISO-8859-1", "Sirène")])
def test_xml_is_read_in_the_encoding_that_it_declares(opened, encoding, label):
    text = XDSL.replace("ISO-8859-1", encoding).replace("Alarm", label)
    assert opened(text.encode(encoding), "pump.xdsl").names[2] == label

import gzip
import json
import re
import textwrap
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine.core import limits
from engine.core.errors import InputError
from engine.files.network_file import load_network, write_xmlbif
from engine.files.scene_file import save_scene
from engine.networks.beliefs import Beliefs
from engine.networks.bif import parse_bif
from engine.networks.examples import NETWORKS
from engine.networks.network import Network
from engine.networks.node import Node
from engine.networks.xml_tree import xml_tree
from engine.networks.xmlbif import format_xmlbif, parse_xmlbif

BIF = """network rain { }
variable sky { type discrete [ 3 ] { clear, grey, black }; }
variable wind { type discrete [ 2 ] { calm, gale }; }
variable rain { type discrete [ 2 ] { yes, no }; } // a remark
probability ( sky ) { table 0.3333333, 0.3333333, 0.3333333; }
probability ( wind ) { table 0.9, 0.1; }
probability ( rain | sky, wind ) {
  (black, gale) 0.6, 0.4;
  (clear, calm) 0.1, 0.9;
  (grey, gale) 0.4, 0.6;
  (clear, gale) 0.2, 0.8;
  (black, calm) 0.5, 0.5;
  (grey, calm) 0.3, 0.7;
}
"""
RAIN = ((0.1, 0.9), (0.2, 0.8), (0.3, 0.7), (0.4, 0.6), (0.5, 0.5), (0.6, 0.4))
XML = format_xmlbif(parse_bif(BIF)).decode()
ODD = ("(0,5]", ">=7.5", "sea bass", "été", "<a & b>")
PUBLIC = ["aima-alarm.xml", "dog-problem.xml", "asia.bif.gz"]
PUBLIC += [f"{name}.bif" for name in ("alarm", "asia", "child", "hepar2", "survey")]


@pytest.fixture
def opened(tmp_path):
    def load(content, name="net.bif"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_network(tmp_path / name)

    return load


def by_pgmpy(path):
    """pgmpy's own reading of a file, and its own inference."""
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader, XMLBIFReader

    text = (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
    reader = XMLBIFReader if path.suffix == ".xml" else BIFReader
    return VariableElimination(reader(string=text).get_model())


def assert_agrees_with_pgmpy(path):
    network, rng = load_network(path), np.random.default_rng(0)
    best = Beliefs(network).most_probable.states
    some = {str(name): best[name] for name in rng.choice(network.names, 3, replace=False)}
    with warnings.catch_warnings(action="ignore"):
        peer = by_pgmpy(path)
        for evidence in {}, some:
            beliefs = Beliefs(network.given(evidence))
            for name in set(network.names) - set(evidence):
                theirs = peer.query([name], evidence, show_progress=False)
                expected = dict(zip(theirs.state_names[name], theirs.values, strict=True))
                assert beliefs[name] == approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", PUBLIC)
def test_public_networks_agree_with_pgmpy(name, corpus):
    assert_agrees_with_pgmpy(corpus.parent / "nets" / name)


def test_pgmpy_reads_what_is_written(tmp_path):
    write_xmlbif(
        parse_bif(
            BIF + "variable z { type discrete [2] {a, b}; }"
            "probability (z | wind, sky) { table .1 .2 .3 .4 .5 .6 .9 .8 .7 .6 .5 .4; }"
        ),
        tmp_path / "net.xml",
    )
    assert_agrees_with_pgmpy(tmp_path / "net.xml")


def test_the_chest_clinic(corpus):
    asia = load_network(corpus.parent / "nets" / "asia.bif")
    assert Beliefs(asia)["dysp"]["yes"] == approx(0.4359706)
    assert Beliefs(asia)["either"]["yes"] == approx(0.064828)
    assert Beliefs(asia.given({"xray": "yes", "dysp": "yes"}))["lung"]["yes"] == approx(0.6212528)
    assert not Beliefs(asia.given({"tub": "yes", "either": "no"})).is_possible


@pytest.mark.parametrize("text", [BIF, XML])
@pytest.mark.parametrize(
    "encode", [str.encode, lambda t: gzip.compress(t.encode()), lambda t: t.encode("utf-8-sig")]
)
def test_rows_are_read_by_the_states_that_they_name(opened, text, encode):
    network = opened(encode(text.replace("\n", "\r\n")))
    assert network.node("rain").rows == RAIN
    assert Beliefs(network)["sky"]["grey"] == approx(1 / 3, abs=1e-15)


def test_the_older_quoted_form(opened):
    network = opened("""/* two
        lines */ network "A b" { property "see http://x; {" ; }
        variable "a b" { type discrete[2] { "on" "off" }; property "position = (160, 32)" ; }
        variable "c" { type discrete[2] { "x, y" "z" }; }
        variable "d" { type discrete[2] { (0,5], sea bass }; }
        probability ( "a b" ) { table 0.2 0.8 ; }
        probability ( "c" "a b" ) { table 0.6 0.05 0.4 0.95 ; }
        probability ( d | c ) { default 0.5, 0.5; (z) 1, 0; }""")
    assert (network.name, network.node("a b").at) == ("A b", (10, 2))
    assert network.node("c") == Node("c", ("x, y", "z"), ("a b",), ((0.6, 0.4), (0.05, 0.95)))
    assert network.node("d") == Node("d", ("(0,5]", "sea bass"), ("c",), ((0.5, 0.5), (1, 0)))


@pytest.mark.parametrize(("save", "name"), [(save_scene, "n.bayes"), (write_xmlbif, "n.xml")])
def test_odd_names_and_every_digit_come_back(tmp_path, save, name):
    child = Node("x=y", parents=("a <b>",), table=[(k / 7,) for k in range(5)])
    for network in Network((Node("a <b>", ODD), child)), *NETWORKS.values():
        save(network, tmp_path / name)
        assert load_network(tmp_path / name).fit_inputs == network.fit_inputs


def test_positions_are_kept_or_spread(corpus):
    fish = NETWORKS["Fish"]
    again = parse_xmlbif(xml_tree(format_xmlbif(fish).decode()))
    places = [np.array([n.at for n in net.nodes]) for net in (fish, again)]
    assert places[1] - places[1][0] == approx(places[0] - places[0][0], abs=0.07)
    dog = load_network(corpus.parent / "nets" / "dog-problem.xml")
    assert dog.node("bowel-problem").at[0] - dog.node("family-out").at[0] > 12


def test_the_manuals_file_opens(opened):
    manual = (Path(__file__).parents[3] / "docs" / "networks.md").read_text(encoding="utf-8")
    network = opened(textwrap.dedent(re.search(r"```json(.*?)```", manual, re.S)[1]), "n.bayes")
    assert Beliefs(network)["Cavity"]["yes"] == approx(0.6)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.4, 0.6", "1.2, -0.2", "“rain”, row 4 (sky = grey, wind = gale): a probability must"),
        ("0.4, 0.6", "0.5, 0.4", "“rain”, row 4 (sky = grey, wind = gale): it sums to 0.9"),
        ("0.4, 0.6", "0.4, nan", "“rain”, row 4"),
        ("0.4, 0.6", "0.4, x", "line 10: node “rain”: 'x' is not a number"),
        ("0.4, 0.6", "0.4", "line 10: node “rain”: 2 numbers are needed, not 1"),
        ("(grey, gale)", "(gray, gale)", "line 10: “sky” has no state “gray”"),
        ("(grey, gale)", "(grey)", "line 10: node “rain”: a row must name"),
        ("(grey, gale)", "(black, gale)", "line 10: node “rain” has two rows"),
        ("(grey, gale) 0.4, 0.6;", "", "line 7: node “rain” has no row for (grey, gale)"),
        ("sky, wind )", "sky, fog )", "line 7: node “fog” is not declared"),
        ("[ 3 ]", "[ 4 ]", "line 2: node “sky” lists 3 states, not 4"),
        ("variable wind", "variable sky", "line 3: node “sky” is declared twice"),
        ("variable wind", "varable wind", "line 3: expected"),
        ("0.7;\n}", "0.7", "line 13: expected"),
        ("probability ( wind ) { table 0.9, 0.1; }", "", "node “wind” has no table"),
        ("( wind ) { table", "( wind | rain ) { default", "cycle: rain → wind → rain"),
        (BIF, "", "it declares no nodes"),
        (BIF, XML.replace("</FOR>", "</FO>", 1), "not valid XML: mismatched tag"),
        (BIF, XML.replace("0.9 0.1", "0.9"), "node “wind”: 2 numbers are needed"),
        (BIF, XML.replace("nature", "utility", 1), "node “sky” is a utility node"),
        (BIF, XML.replace("UTF-8", "no-such"), "not valid no-such; save it as UTF-8"),
        (BIF, "<html/>", "not XMLBIF"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_file_names_the_line_or_node(opened, old, new, cause):
    with pytest.raises(InputError, match=rf"net\.bif: .*{re.escape(cause)}"):
        opened(BIF.replace(old, new))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"nodes": [{"name": "A", "table": [0.5, 0.4]}]}, "“A”, row 1: it sums to 0.9"),
        ({"nodes": [{"name": "A", "table": [[1, 0], [1, 0]]}]}, "makes 1, but has 2"),
        ({"nodes": [{"name": "A", "table": [[1, 0], 1]}]}, "a list of rows"),
        ({"nodes": [{"name": "A", "parents": ["B"]}]}, "its parent “B” is not a node"),
        ({"nodes": [{"name": "A", "states": []}]}, "at least one state"),
        ({"nodes": [{"name": "A", "loss": [[0, 1]]}]}, "loss needs 2 rows"),
        ({"nodes": [{"name": "A", "colour": 1}]}, "unknown key `colour`"),
        ({"nodes": [{"name": "A"}], "evidence": {"A": "maybe"}}, "no state “maybe”"),
    ],
)
def test_a_bad_scene_file_names_the_cause(opened, fields, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        opened(json.dumps({"format": 1, "kind": "network", **fields}), "n.bayes")


def test_entities_are_never_expanded_or_fetched(opened, tmp_path):
    (other := tmp_path / "other.txt").write_text("sky")
    for entity in '"sky"', f'SYSTEM "{other.as_uri()}"':
        text = XML.replace("<BIF", f"<!DOCTYPE BIF [<!ENTITY e {entity}>]><BIF")
        with pytest.raises(InputError, match="entities"):
            opened(text.replace(">sky<", ">&e;<"), "net.xml")


def test_packed_files_are_checked(opened, monkeypatch):
    with pytest.raises(InputError, match="cut short"):
        opened(gzip.compress(BIF.encode())[:-20])
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacked, is past the limit of 10,000"):
        opened(gzip.compress(b" " * 100_000))


def test_a_huge_table_is_refused_before_it_is_filled(opened):
    names = [f"n{k}" for k in range(40)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in names)
    with pytest.raises(InputError, match="too dense"):
        opened(f"{text} probability (n0 | {', '.join(names[1:])}) {{ default 0.5, 0.5; }}")


@given(st.integers(0, len(BIF)), st.integers(0, 9), st.text('{}();,|"/* 1a\n', max_size=3))
def test_a_damaged_file_is_refused_or_still_sound(at, length, patch):
    with suppress(InputError):
        beliefs = Beliefs(parse_bif(BIF[:at] + patch + BIF[at + length :]))
        assert [sum(belief.values()) for belief in beliefs.all.values()] == approx([1] * 3)

"""What `query` does. It imports no Qt."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from bayes_gui.cli.outputs import check_output, complain
from engine.core.errors import InputError, about_file
from engine.core.wording import parse_number
from engine.files.file_kinds import XMLBIF
from engine.files.network_file import load_network, write_xmlbif
from engine.files.scene_file import SUFFIX, save_scene
from engine.networks.beliefs import Beliefs
from engine.networks.network import Network
from engine.networks.wording import probability_of_log

WRITERS = {SUFFIX: (Network.kind, save_scene), ".xml": (XMLBIF, write_xmlbif)}


def query(options: Namespace) -> int:
    try:
        network, notes = _network(options)
        with about_file(options.network):
            beliefs = Beliefs(network.given(network.evidence | _evidence(network, options.given)))
            text = _as_json(beliefs) if options.json else _as_text(beliefs)
        if options.output is not None:
            _write(beliefs.network, options)
    except InputError as error:
        return complain(error)
    for note in notes:
        print(f"{options.data}: {note}", file=sys.stderr)
    print(text)
    return 0


def _network(options: Namespace) -> tuple[Network, tuple[str, ...]]:
    """The network, with its tables counted from any data, and the notes on that."""
    network = load_network(options.network)
    if options.data is None:
        for name in "smoothing", "sheet":
            if getattr(options, name) is not None:
                raise InputError(f"--{name} applies only with --data")
        return network, ()
    from engine.files.network_data import fill_tables
    from engine.networks.counting import SMOOTHING

    with about_file("--smoothing"):
        smoothing = SMOOTHING if options.smoothing is None else parse_number(options.smoothing)
    return fill_tables(network, options.data, smoothing=smoothing, sheet=options.sheet)


def _write(network: Network, options: Namespace) -> None:
    with about_file(options.output):
        if (suffix := Path(options.output).suffix.lower()) not in WRITERS:
            raise InputError(f"a network is written as {' or '.join(WRITERS)}")
        kind, write = WRITERS[suffix]
        check_output(options.output, kind, options.network, options.data)
    write(network, options.output)


def _evidence(network: Network, observations: list[str]) -> dict[str, str]:
    evidence: dict[str, str] = {}
    for name, state in (_observation(network, text) for text in observations):
        if evidence.setdefault(name, state) != state:
            raise InputError(
                f"this evidence is impossible: “{name}” is both “{evidence[name]}” and “{state}”"
            )
    return evidence


def _observation(network: Network, text: str) -> tuple[str, str]:
    """A name may have an equals sign in it, as the state >=7.5 has."""
    cuts = [(text[:k].strip(), text[k + 1 :].strip()) for k, c in enumerate(text) if c == "="]
    if not cuts:
        raise InputError(f"--given takes NODE=STATE, not “{text}”")
    names = {n.identifier: n.name for n in network.nodes if n.identifier}
    names |= {name: name for name in network.names}
    known = [(names[name], state) for name, state in cuts if name in names]
    exact = [(name, state) for name, state in known if state in network.node(name).states]
    return (exact or known or cuts)[0]


def _as_json(beliefs: Beliefs) -> str:
    numbers = {
        "beliefs": beliefs.all,
        "evidence_probability": beliefs.evidence_probability,
        "log_evidence_probability": beliefs.log_evidence,
        "most_probable": beliefs.most_probable.states,
    }
    return json.dumps(numbers, allow_nan=False)


def _as_text(beliefs: Beliefs) -> str:
    network, best = beliefs.network, beliefs.most_probable
    width = max(map(len, network.names), default=0)
    lines = [
        f"{name:{width}}  "
        + (
            f"{network.evidence[name]} (observed)"
            if name in network.evidence
            else "   ".join(f"{state} {p:.6g}" for state, p in belief.items())
        )
        for name, belief in beliefs.all.items()
    ]
    lines += ["", f"Probability of the evidence: {probability_of_log(beliefs.log_evidence)}"]
    if hidden := [f"{k}={v}" for k, v in best.states.items() if k not in network.evidence]:
        chance = probability_of_log(best.log_probability)
        lines.append(f"Most probable together ({chance}): {', '.join(hidden)}")
    return "\n".join(lines)

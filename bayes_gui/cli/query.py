"""What `query` does. It imports no Qt."""

import json
from argparse import Namespace

from bayes_gui.cli.outputs import complain
from engine.core.errors import InputError, about_file
from engine.files.network_file import load_network
from engine.networks.beliefs import Beliefs
from engine.networks.network import Network
from engine.networks.wording import probability_of_log


def query(options: Namespace) -> int:
    try:
        network = load_network(options.network)
        with about_file(options.network):
            beliefs = Beliefs(network.given(network.evidence | _evidence(network, options.given)))
            text = _as_json(beliefs) if options.json else _as_text(beliefs)
    except InputError as error:
        return complain(error)
    print(text)
    return 0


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

"""Times every node's belief after a click on a state, beside pgmpy's, in one run.

Each click adds one observation. pgmpy's time is that of its variable elimination, asked for one
node after another, which is far quicker than asking it for all at once. `first` includes reading
the file and planning. Times are medians of the processor's, in milliseconds.
"""

import argparse
import os
import sys
import time
import warnings
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
warnings.simplefilter("ignore", FutureWarning)

import numpy as np
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

from engine.files.network_file import load_network
from engine.networks.beliefs import Beliefs
from engine.networks.edits import observe

GOAL, TOLERANCE = 5, 1e-6


def timed(work, *inputs):
    begin = time.process_time()
    result = work(*inputs)
    return 1000 * (time.process_time() - begin), result


def click(network, name, state):
    return Beliefs(observe(network, name, state))


def ask_peer(peer, network):
    hidden = (name for name in network.names if name not in network.evidence)
    return {name: peer.query([name], network.evidence, show_progress=False) for name in hidden}


def measure(path, clicks):
    first, _ = timed(lambda: Beliefs(load_network(path)).all)
    network, peer = load_network(path), VariableElimination(BIFReader(str(path)).get_model())
    beliefs, rng, rows = Beliefs(network), np.random.default_rng(0), []
    for name in rng.permutation(network.names)[:clicks].tolist():
        state = str(rng.choice(list(beliefs[name]), p=list(beliefs[name].values())))
        solving, beliefs = timed(click, beliefs.network, name, state)
        reading, ours = timed(getattr, beliefs, "all")
        peer_time, theirs = timed(ask_peer, peer, beliefs.network)
        gap = max(abs(f.values - list(ours[node].values())).max() for node, f in theirs.items())
        rows.append((solving + reading, peer_time, gap))
    return first, *np.median(rows, axis=0)[:2], np.max(rows, axis=0)[2]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="BIF")
    parser.add_argument("--clicks", type=int, default=7)
    options, status = parser.parse_args(), 0
    print(f"{'network':12}{'first':>8}{'click':>8}{'pgmpy':>8}{'ratio':>8}{'largest gap':>13}")
    for path in options.files:
        first, ours, theirs, gap = measure(path, options.clicks)
        print(f"{path.stem:12}{first:8.1f}{ours:8.2f}{theirs:8.1f}{theirs / ours:7.1f}x{gap:13.1e}")
        status |= bool(theirs < GOAL * ours or gap > TOLERANCE)
    return status


if __name__ == "__main__":
    sys.exit(main())

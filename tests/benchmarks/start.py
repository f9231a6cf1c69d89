"""From the start of the executable to its first picture, beside a frozen bare pyqtgraph window.

    python packaging/build_app.py && python tests/benchmarks/start.py [PROGRAM]

Linux only, with Xvfb. The peer is built into build/peer/ on the first run.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from first_picture import is_in_colour, wait_for_picture
from xvfb import virtual_display

RUNS = 9
PEER = """
import numpy, pyqtgraph
app, plot = pyqtgraph.mkQApp(), pyqtgraph.PlotWidget()
plot.addItem(pyqtgraph.ImageItem(numpy.full((2, 2, 3), (0, 114, 178), "uint8")))
plot.resize(1280, 720)
plot.show()
app.exec()
"""


def frozen_peer(folder):
    program = folder / "dist" / "bare" / "bare"
    if not program.exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "bare.py").write_text(PEER)
        unused = (f"--exclude-module={name}" for name in ("matplotlib", "scipy", "tkinter"))
        command = [sys.executable, "-m", "PyInstaller", "-y", "--log-level=ERROR", *unused]
        subprocess.run([*command, "bare.py"], cwd=folder, check=True)
    return program


def seconds_to_picture(program, display, home):
    """On the clock, and of the processor, which other programs disturb less."""
    while is_in_colour(display):
        time.sleep(0.01)
    environment = {"DISPLAY": display, "HOME": home, "LANG": "C.UTF-8", "PATH": os.defpath}
    began, used = time.perf_counter(), sum(os.times()[2:4])
    with subprocess.Popen([program], env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for_picture(process, display)
            elapsed = time.perf_counter() - began
        finally:
            process.kill()
    return elapsed, sum(os.times()[2:4]) - used


def main(program=ROOT / "dist" / "bayes-explorer" / "bayes-explorer"):
    programs = Path(program), frozen_peer(Path(program).resolve().parents[2] / "build" / "peer")
    with virtual_display(1280, 720) as display, tempfile.TemporaryDirectory() as home:
        rounds = [[seconds_to_picture(p, display, home) for p in programs] for _ in range(RUNS + 1)]
    ours, peer = np.median(rounds[1:], axis=0)  # the first round fills the caches
    names = "seconds", "peer_seconds", "start_ratio", "processor_ratio"
    print(json.dumps(dict(zip(names, np.round([ours[0], peer[0], *ours / peer], 3), strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])

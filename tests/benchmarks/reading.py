"""A million rows, from the file to the chosen columns, against `numpy.loadtxt`.

    .venv/bin/python tests/benchmarks/reading.py [CASE...]

The peer reads the same file's numbers. It cannot read missing values, so there it has the file
with its gaps filled; and it skips any column of text, which we must read or look at.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[2]))

import numpy as np

from engine.files.opening import open_file

ROWS, REPEATS, GOAL = 1_000_000, 5, 2.0
PLAIN = "{x:.6f},{y:.6f},{k}\n"
# The header, a row, and what the peer must be told.
CASES = {
    "plain": ("x,y,k", PLAIN, {}),
    "full precision": ("x,y,k", "{x:.18e},{y:.18e},{k:.18e}\n", {}),
    "spaces": ("x y k", PLAIN.replace(",", "  "), {"delimiter": None}),
    "windows line ends": ("x,y,k", PLAIN.replace("\n", "\r\n"), {}),
    "double spacing": ("x,y,k", PLAIN + "\n", {}),
    "quoted row numbers": ('"","x","y","k"', '"{row}",' + PLAIN, {"quotechar": '"'}),
    "missing values": ("x,y,k", "{x:.6f},{gap},{k}\n", {}),
    "text labels": ("x,y,k", "{x:.6f},{y:.6f},kind {k}\n", {"usecols": (0, 1)}),
    "text ids": ("id,x,y,k", "S{row:07}," + PLAIN, {"usecols": (1, 2, 3)}),
}


def text(header, pattern, gaps):
    places = np.random.default_rng(0).normal(size=(ROWS, 2)).tolist()
    lines = (
        pattern.format(
            row=row + 1, x=x, y=y, k=row % 3, gap="NA" if gaps and row % 20 == 7 else f"{y:.6f}"
        )
        for row, (x, y) in enumerate(places)
    )
    return f"{header}\n{''.join(lines)}".encode()


def cpu_seconds(work, *arguments, **options):
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


def main():
    print(f"{'case':20} {'ours':>7} {'loadtxt':>8} {'ratio':>6}   goal {GOAL}")
    with TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.csv"), Path(folder, "theirs.csv")
        for name in sys.argv[1:] or CASES:
            header, pattern, options = CASES[name]
            ours.write_bytes(data := text(header, pattern, gaps=True))
            theirs.write_bytes(text(header, pattern, gaps=False) if "gap" in pattern else data)
            assert len(open_file(ours).scene.points) == ROWS
            options = {"delimiter": ",", "skiprows": 1} | options
            times = [
                (cpu_seconds(open_file, ours), cpu_seconds(np.loadtxt, theirs, **options))
                for _ in range(REPEATS)
            ]
            own, peer = np.min(times, axis=0)
            print(f"{name:20} {own:6.2f}s {peer:7.2f}s {own / peer:6.2f}", flush=True)


if __name__ == "__main__":
    main()

"""Times `report --csv` on a class's homework, beside one process for each scene.

python tests/benchmarks/homework.py [--scenes 200] [--json]
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))

import numpy as np
from msgspec.structs import replace

from engine import save_scene
from engine.scene import edits
from engine.scene.ready_scenes import READY

RUNS_APART = 5


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def hand_in(folder, scene, count):
    """Each student has moved some points and chosen other priors."""
    random = np.random.default_rng(0)
    for student in range(count):
        moved = edits.move_points(scene, np.arange(20), random.normal(size=2))
        save_scene(replace(moved, priors=(1, random.uniform(0.3, 3))), folder / f"{student}.bayes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=200)
    parser.add_argument("--json", action="store_true")
    options, fish, speedups = parser.parse_args(), READY["Fish"](), {}
    drawn = replace(fish, classes=tuple(replace(each, truth=None) for each in fish.classes))
    for name, scene in {"with truths": fish, "points only": drawn}.items():
        with TemporaryDirectory() as folder:
            hand_in(Path(folder), scene, options.scenes)
            report = ROOT / "main.py", "report", "--csv"
            alone = min(seconds(*report, Path(folder, "0.bayes")) for _ in range(RUNS_APART))
            together = seconds(*report, folder)
        speedups[name] = alone * options.scenes / together
        print(f"{name}: {options.scenes} scenes in {together:.1f} s; one alone in {alone:.2f} s")
    numpy_alone = min(seconds("-c", "import numpy") for _ in range(RUNS_APART))
    print(f"Python with NumPy starts in {numpy_alone:.2f} s")
    if options.json:
        print(json.dumps({"batch_speedup": speedups}))


if __name__ == "__main__":
    main()

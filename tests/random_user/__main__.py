"""Let a seeded random user work the real window, and report what goes wrong.

python tests/random_user --actions 50000 --seed 1
"""

import argparse
import faulthandler
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

SAMPLE_EVERY = 1000  # actions
MOST_GROWTH = 1.15  # of memory, from the run's second quarter to its last
SCREEN = {"name": "projector", "x": 0, "y": 0, "width": 1366, "height": 768}


def main(options, home):
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from bayes_gui.window.app import application
    from random_user.run import Run

    application()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    start, memory, told = time.monotonic(), [], 0
    with Run(home / "files", options.seed, is_patient=options.patient) as run:
        print(f"If it crashes, what it did is in {run.user.diary_file}")
        while run.user.count < options.actions and (options.keep_going or not run.faults):
            run.step()
            if run.user.count % SAMPLE_EVERY == 0:
                memory.append(resident_megabytes())
                print(
                    f"{run.user.count:>7,} actions {time.monotonic() - start:6.0f} s "
                    f"{memory[-1]:5.0f} MB {len(QApplication.allWidgets()):6,} widgets"
                )
            for fault in list(run.faults.values())[told:]:
                told += 1
                tell(options, *fault)
    tries = run.user.curiosity.tries
    print(f"{run.user.count:,} actions, {len(run.faults)} faults")
    print(f"{len(+tries)} of {len(tries)} controls and entries tried")
    print(", ".join(f"{count} {what}" for what, count in run.tally.items()))
    if options.list:
        print(*(f"{count:6} {name}" for name, count in sorted(tries.items())), sep="\n")
    return 0 if is_flat(memory) and not run.faults else 1


def tell(options, count, fault, diary):
    print(f"\nFAULT at action {count}, after:", *diary[-options.story :], sep="\n  ")
    print(fault)
    print(f"Replay: python tests/random_user --seed {options.seed} --actions {count}", end="")
    print(" --patient" * options.patient + " --keep-going" * options.keep_going, end="\n\n")


def resident_megabytes():
    """On Linux."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def is_flat(memory):
    """The first quarter fills the caches and the undo budget. A short run proves nothing."""
    if (quarter := len(memory) // 4) < 5:
        return True
    early, late = median(memory[quarter : 2 * quarter]), median(memory[-quarter:])
    print(f"memory: {early:.0f} MB in the second quarter, {late:.0f} MB in the last")
    return late < MOST_GROWTH * early


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--actions", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep-going", action="store_true", help="after a fault")
    parser.add_argument(
        "--patient", action="store_true", help="wait for every frame, so that a replay is closer"
    )
    parser.add_argument("--story", type=int, default=12, help="lines to print before a fault")
    parser.add_argument("--list", action="store_true", help="how often each control was tried")
    arguments, tests = parser.parse_args(), Path(__file__).resolve().parents[1]
    sys.path[:1] = str(tests.parent), str(tests)
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    sys.setswitchinterval(0.001)
    faulthandler.enable()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)  # Qt would split a Windows path at its colon
        Path("screen.json").write_text(json.dumps({"screens": [SCREEN]}))
        os.environ |= {
            "QT_QPA_PLATFORM": "offscreen:configfile=screen.json",
            "OPENBLAS_NUM_THREADS": "1",
            "XDG_DATA_HOME": folder,
        }
        status = main(arguments, Path(folder))
        os.chdir(tests)
    sys.exit(status)

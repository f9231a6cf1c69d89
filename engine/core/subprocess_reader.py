"""Reading in a process of its own.

SciPy's parser of MAT files can crash on a damaged file, and neither it nor the parser of workbooks
can be interrupted. A regular expression holds every other thread until it is done. In a child
process they cannot crash the app, and can be cancelled at any moment.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from engine.core.errors import InputError
from engine.core.progress import Progress

Result = TypeVar("Result")

MOST_MEMORY = 4 * 2**30  # a damaged length may ask for any amount
STEPS = 100
_SERVE = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from engine.core.subprocess_reader import serve; serve(sys.argv[2])"
)


def read_in_subprocess(reader: Callable[[Progress], Result], progress: Progress) -> Result:
    """The reader's result. Both pickles are the app's own, in a private folder."""
    root = str(Path(__file__).parents[2])
    start = (
        ["--read-in-subprocess"] if getattr(sys, "frozen", False) else ["-P", "-c", _SERVE, root]
    )
    with TemporaryDirectory() as folder:
        job, meter, answer = _files(folder)
        job.write_bytes(pickle.dumps(reader))
        meter.touch()
        with subprocess.Popen(
            [sys.executable, *start, folder],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        ) as child:
            try:
                while child.poll() is None:
                    progress(meter.stat().st_size / STEPS)
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(0.02)
            finally:
                child.kill()
        if child.returncode:
            raise InputError("the file is damaged, or too large for the memory")
        result = pickle.loads(answer.read_bytes())
    if isinstance(result, InputError):
        raise result
    return result


def serve(folder: str) -> int:
    """The child's side. It tells its progress by the length of a file."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    job, meter, answer = _files(folder)
    reader = pickle.loads(job.read_bytes())
    try:
        result = reader(lambda fraction: os.truncate(meter, int(STEPS * fraction)))
    except InputError as error:
        result = error
    answer.write_bytes(pickle.dumps(result))
    return 0


def _files(folder: str) -> tuple[Path, Path, Path]:
    return Path(folder, "job"), Path(folder, "meter"), Path(folder, "answer")

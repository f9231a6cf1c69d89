"""Where a command's results and complaints go."""

import sys
from pathlib import Path

from engine.core.errors import InputError
from engine.files.file_kinds import other_contents

BAD_INPUT = 2


def complain(error: InputError) -> int:
    print(error, file=sys.stderr)
    return BAD_INPUT


def check_output(output: str, kind: str, *inputs: str | None) -> None:
    """Before the work, which may be long."""
    path = Path(output)
    if not path.parent.is_dir():
        raise InputError("its folder does not exist")
    given = (Path(each) for each in inputs if each is not None and Path(each).exists())
    if path.exists() and any(map(path.samefile, given)):
        raise InputError("this is an input, and would be overwritten")
    if contents := other_contents(path, kind):
        raise InputError(f"it holds {contents}, so it is left as it is; name another output")

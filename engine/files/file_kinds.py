"""What a file holds, judged by its contents, so that it is not replaced by mistake."""

import hashlib
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from engine.core.errors import InputError
from engine.core.file_bytes import read_bytes

REPORT, FIGURE, POINTS, XMLBIF = "report", "figure", "table of decisions", "network in XMLBIF"
ANSWERS = "table of answers"
EXPORTS = {".json": REPORT, ".csv": POINTS, ".xml": XMLBIF}
EXPORTS |= dict.fromkeys((".png", ".svg", ".pdf", ".gif"), FIGURE)

HEAD = 2**20  # bytes, within which every export shows its signature
_SIGNATURES = (
    (FIGURE, rb"\A(\x89PNG\r\n|GIF8)"),
    (FIGURE, rb"\A%PDF(?s:.*)/Creator \(\xfe\xff" + "Bayes Explorer".encode("utf-16-be")),
    (FIGURE, rb"\A<\?xml(?s:.*)<desc>Made with Bayes Explorer</desc>"),
    (REPORT, rb"\A(\xef\xbb\xbf)?file,problem\b"),
    (REPORT, rb'\A\{\s*("file": ".*", )?("label": .*,\s*)?"features": \[(?s:.*)"priors": '),
    (REPORT, rb"\A.*\n( +Label  .*\n)? +Features  (?s:.*)\n +Loss, if really  "),
    (ANSWERS, rb'\A.* \| x\)( \(\d+\))?","action( \(\d+\))?"\r?\n'),
    (POINTS, rb"\A.* \| x\).*decision \(from "),
    (XMLBIF, rb"\A(<[?!][^>]*>|\s)*<BIF\b"),
)


class _Scene(msgspec.Struct):
    format: int
    kind: str = "plane"


def other_contents(path: Path, kind: str) -> str:
    """What writing this kind of file here would destroy, such as "a lesson", or ""."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return ""
        found = _kind_of(path)
    except (OSError, InputError):
        found = None
    if found == kind:
        return ""
    return f"a {with_noun(found)}" if found else f"something that is not a {with_noun(kind)}"


def with_noun(kind: str) -> str:
    return f"{kind} scene" if kind in ("plane", "digits") else kind


def digest_of(path: Path) -> str | None:
    """A hash of the contents, which shows a change where clocks and sync tools would mislead."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def free_name(path: Path) -> Path:
    """The first of "name (2)", "name (3)" and so on that no file has."""
    stem = re.sub(r" \(\d+\)$", "", path.stem)
    names = (path.with_name(f"{stem} ({number}){path.suffix}") for number in count(2))
    return next(name for name in names if not name.exists())


def _kind_of(path: Path) -> str | None:
    with path.open("rb") as file:
        head = file.read(HEAD)
    if (text := head.removeprefix(b"\xef\xbb\xbf")).lstrip().startswith(b"{"):
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            whole = read_bytes(path)[len(head) - len(text) :]
            return msgspec.json.decode(whole, type=_Scene).kind[:20]
    return next((kind for kind, signature in _SIGNATURES if re.match(signature, head)), None)

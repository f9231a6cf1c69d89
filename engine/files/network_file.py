"""Networks from and to files. The parsers are imported when first needed."""

import codecs
import gzip
import zlib
from functools import partial
from pathlib import Path

from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.file_bytes import GZIP, gunzipped, read_bytes
from engine.core.progress import Progress, unwatched
from engine.files.scene_file import is_scene_file, load
from engine.networks.network import Network
from engine.networks.plan import plan_of

_UTF16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
QUICK_BYTES = 1_000_000  # so many are parsed without holding other threads up


def is_network_file(path: str | Path) -> bool:
    return Path(path).name.lower().removesuffix(".gz").endswith((".bif", ".xml", ".xmlbif"))


def load_network(path: str | Path) -> Network:
    """A network from a `.bayes`, BIF or XMLBIF file."""
    if not is_scene_file(path):
        return read_network(path)
    if isinstance(saved := load(path), Network):
        return saved
    raise InputError(f"{path}: this file's kind is “{saved.kind}”, where a network is needed")


def read_network(path: str | Path) -> Network:
    """BIF or XMLBIF, perhaps gzipped. The content tells which, since both are named `.bif`."""
    with about_file(path):
        return _parsed(read_bytes(Path(path)))


def read_network_in_background(path: Path, progress: Progress) -> Network:
    """The same, beside a live window. A file that may take long is parsed in another process."""
    from engine.core.subprocess_reader import read_in_subprocess

    with about_file(path):
        data = read_bytes(path)
        is_quick = len(data) <= QUICK_BYTES and not data.startswith(GZIP)
        return _parsed(data) if is_quick else read_in_subprocess(partial(_parsed, data), progress)


def write_xmlbif(network: Network, path: str | Path) -> None:
    from engine.networks.xmlbif import format_xmlbif

    with about_file(path):
        write_atomically(Path(path), format_xmlbif(network))


def _parsed(data: bytes, _: Progress = unwatched) -> Network:
    from engine.networks.bif import parse_bif
    from engine.networks.xmlbif import parse_xmlbif

    text = _decoded(data := _unpacked(data))
    network = parse_xmlbif(data.lstrip()) if text.lstrip()[:1] == "<" else parse_bif(text)
    plan_of(network)
    return network


def _unpacked(data: bytes) -> bytes:
    try:
        return gunzipped(data)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("this gzip file is damaged or cut short") from None


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-16" if data.startswith(_UTF16) else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")

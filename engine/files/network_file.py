"""Networks from and to files. The parsers are imported when first needed."""

import gzip
import zlib
from functools import partial
from pathlib import Path

from engine.core.atomic import write_atomically
from engine.core.decoding import decoded
from engine.core.errors import InputError, about_file
from engine.core.file_bytes import GZIP, gunzipped, read_bytes
from engine.core.progress import Progress, unwatched
from engine.files.scene_file import is_scene_file, load
from engine.networks.elimination_order import plan_of
from engine.networks.network import Network

QUICK_BYTES = 1_000_000  # a file up to this size is parsed without stalling other threads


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
    """The network in a BIF or XMLBIF file, perhaps gzipped. Both may be named `.bif`."""
    with about_file(path):
        return _parsed(read_bytes(Path(path)))


def read_network_in_background(path: Path, progress: Progress) -> Network:
    """As `read_network`, but a file that may be slow is parsed in a subprocess."""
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

    try:
        data = gunzipped(data)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("this gzip file is damaged or cut short") from None
    text = decoded(data).text
    network = parse_xmlbif(data.lstrip()) if text.lstrip()[:1] == "<" else parse_bif(text)
    plan_of(network)
    return network

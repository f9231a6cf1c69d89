"""Networks from and to files. The parsers are imported when first needed."""

import gzip
import re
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
SUFFIXES = ".bif", ".xml", ".xmlbif", ".bifxml", ".net", ".xdsl"

_BY_GENIE = "open it in GeNIe, and save it as .xdsl or as Hugin’s .net"
_NOT_READ = {
    ".dne": f"Netica’s .dne format is not read; {_BY_GENIE}",
    ".dnet": f"Netica’s .dnet format is not read; {_BY_GENIE}",
    ".neta": f"Netica’s .neta format is not read; save it as .dne in Netica, then {_BY_GENIE}",
    ".dsc": "Microsoft’s .dsc format is not read; convert it in R with bnlearn: "
    'write.net("new.net", read.dsc("old.dsc"))',
}
_DECLARED_ENCODING = re.compile(rb"""\s*+<\?xml[^>]{0,99}?encoding\s*=\s*["']([-\w.]{1,40})["']""")
_NON_ASCII_WORD = re.compile(rb"(?<!\w)\w*+(?:[\x80-\xff][@-~]?\w*+)++")


def is_network_file(path: str | Path) -> bool:
    return _suffix(path) in (*SUFFIXES, *_NOT_READ)


def load_network(path: str | Path) -> Network:
    """A network from a `.bayes`, BIF, XMLBIF, Hugin or GeNIe file."""
    if not is_scene_file(path):
        return read_network(path)
    if isinstance(saved := load(path), Network):
        return saved
    raise InputError(f"{path}: this file's kind is “{saved.kind}”, where a network is needed")


def read_network(path: str | Path) -> Network:
    """The network in another program's file, perhaps gzipped. Its content tells the format."""
    with about_file(path):
        return _parsed(_contents(Path(path)))


def read_network_in_background(path: Path, progress: Progress) -> Network:
    """As `read_network`, but a file that may be slow is parsed in a subprocess."""
    from engine.core.subprocess_reader import read_in_subprocess

    with about_file(path):
        data = _contents(path)
        is_quick = len(data) <= QUICK_BYTES and not data.startswith(GZIP)
        return _parsed(data) if is_quick else read_in_subprocess(partial(_parsed, data), progress)


def write_xmlbif(network: Network, path: str | Path) -> None:
    from engine.networks.xmlbif import format_xmlbif

    with about_file(path):
        write_atomically(Path(path), format_xmlbif(network))


def _suffix(path: str | Path) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def _contents(path: Path) -> bytes:
    data = read_bytes(path)
    if refusal := _NOT_READ.get(_suffix(path)):
        raise InputError(refusal)
    return data


def _encoding(data: bytes) -> str | None:
    """That which XML declares, or that of the names: English keywords would sway the guess."""
    if declared := _DECLARED_ENCODING.match(data):
        return declared[1].decode()
    if data.isascii() or b"\0" in data:  # the latter is UTF-16, or no text
        return None
    return decoded(b"".join(_NON_ASCII_WORD.findall(data))).encoding


def _parsed(data: bytes, _: Progress = unwatched) -> Network:
    from engine.networks.bif import parse_bif
    from engine.networks.genie import parse_xdsl
    from engine.networks.hugin import is_hugin, parse_hugin
    from engine.networks.xml_tree import xml_tree
    from engine.networks.xmlbif import parse_xmlbif

    try:
        data = gunzipped(data)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("this gzip file is damaged or cut short") from None
    text = decoded(data, _encoding(data)).text
    if text.lstrip().startswith("<"):
        root = xml_tree(text)
        network = parse_xdsl(root) if root.tag == "SMILE" else parse_xmlbif(root)
    else:
        network = parse_hugin(text) if is_hugin(text) else parse_bif(text)
    plan_of(network)
    return network

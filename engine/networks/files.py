"""Networks from and to files. The parsers are imported when first needed."""

import codecs
import gzip
import zlib
from pathlib import Path

from engine.atomic import write_atomically
from engine.errors import InputError, about_file
from engine.file_bytes import gunzipped, read_bytes
from engine.networks.network import Network
from engine.networks.plan import plan_of
from engine.scene_file import is_scene_file, load

_UTF16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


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
    from engine.networks.bif import parse_bif
    from engine.networks.xmlbif import parse_xmlbif

    with about_file(path):
        text = _decoded(data := _unpacked(Path(path)))
        network = parse_xmlbif(data.lstrip()) if text.lstrip()[:1] == "<" else parse_bif(text)
        plan_of(network)
        return network


def write_xmlbif(network: Network, path: str | Path) -> None:
    from engine.networks.xmlbif import format_xmlbif

    with about_file(path):
        write_atomically(Path(path), format_xmlbif(network))


def _unpacked(path: Path) -> bytes:
    try:
        return gunzipped(read_bytes(path))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("this gzip file is damaged or cut short") from None


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-16" if data.startswith(_UTF16) else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")

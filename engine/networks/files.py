"""Networks from and to files. The parsers are imported when first needed."""

import codecs
import gzip
import zlib
from pathlib import Path

from engine import limits
from engine.atomic import write_atomically
from engine.errors import InputError, about_file
from engine.networks.network import Network
from engine.networks.plan import plan_of
from engine.scene_file import is_scene_file, load

_GZIP = b"\x1f\x8b"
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
    limits.refuse_past(limits.FILE_BYTES, path.stat().st_size, "bytes")
    with path.open("rb") as file:
        if not file.peek(2).startswith(_GZIP):
            return file.read()
        try:
            with gzip.open(file) as packed:  # seeking measures it without holding it
                size = packed.seek(limits.FILE_BYTES + 1)
                limits.refuse_past(limits.FILE_BYTES, size, "bytes, once unpacked,")
                packed.seek(0)
                return packed.read()
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError("this gzip file is damaged or cut short") from None


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-16" if data.startswith(_UTF16) else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")

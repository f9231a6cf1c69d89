"""Reading a file whole, within the limit on its size."""

import gzip
import io
from pathlib import Path

from engine.core import limits

GZIP = b"\x1f\x8b"
PIECE = 2**24  # bytes; asking for the limit at once would reserve that much memory


def read_bytes(path: Path) -> bytes:
    limits.refuse_past(limits.FILE_BYTES, path.stat().st_size, "bytes")
    with path.open("rb") as file, io.BytesIO() as held:
        while piece := file.read(PIECE):  # a pipe has no size
            held.write(piece)
            limits.refuse_past(limits.FILE_BYTES, held.tell(), "bytes")
        return held.getvalue()


def gunzipped(data: bytes) -> bytes:
    """The data unpacked, or as it is if it is not gzip."""
    if not data.startswith(GZIP):
        return data
    with gzip.open(io.BytesIO(data)) as packed:
        size = packed.seek(limits.FILE_BYTES + 1)  # which measures it without holding it
        limits.refuse_past(limits.FILE_BYTES, size, "bytes, once unpacked,")
        packed.seek(0)
        return packed.read()

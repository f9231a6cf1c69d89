"""Formats that courses hand out and the app does not read, each with a way to convert it."""

import re
from pathlib import Path
from typing import NamedTuple

from engine.core.errors import InputError

HEAD = 4096  # bytes, within which each signature lies


class Format(NamedTuple):
    name: str
    remedy: str
    signature: bytes  # a pattern for the start of the file, once gzip is undone
    suffixes: tuple[str, ...] = ()  # trusted only where the contents are not text


def _by_pandas(reader: str) -> str:
    return f"convert it with Python's pandas.{reader}(FILE).to_csv('table.csv', index=False)"


_BY_R = "write.csv({}, 'table.csv', row.names = FALSE)"
_AS_CSV = "save the table as CSV"

FORMATS = (
    Format(
        "an R data file (.rda)",
        f"in R, run load(FILE) and then {_BY_R.format('NAME')}",
        rb"RD[ABX][23]\n",
        (".rda", ".rdata"),
    ),
    Format(
        "an R object (.rds)",
        f"in R, run {_BY_R.format('readRDS(FILE)')}",
        rb"X\n\0\0\0[\2\3]|A\n[23]\n\d{6}\n\d{6}\n",
        (".rds",),
    ),
    Format("a Parquet file", _by_pandas("read_parquet"), rb"PAR1[\0-\x1f]", (".parquet",)),
    Format("a Feather file", _by_pandas("read_feather"), rb"ARROW1\0|FEA1\0", (".feather",)),
    Format(
        "a Python pickle",
        f"opening one can run any code, so if you trust it, {_by_pandas('read_pickle')}",
        rb"\x80[\4\5]\x95|\x80[\2\3][c\]}(]",
        (".pkl", ".pickle", ".joblib"),
    ),
    Format("an SPSS file", f"in SPSS or PSPP, {_AS_CSV}", rb"\$FL[23]@", (".sav", ".zsav")),
    Format("a Stata file", _by_pandas("read_stata"), rb"<stata_dta>", (".dta",)),
    Format(
        "a SAS file",
        _by_pandas("read_sas"),
        rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
        (".sas7bdat", ".xpt"),
    ),
    Format(
        "an HDF5 file",
        "read its arrays with Python's h5py and write them with numpy.savez",
        rb"\x89HDF\r\n",
    ),
    Format("an SQLite database", "export the table as CSV", rb"SQLite format 3\0"),
    Format("an Apple Numbers file", "in Numbers, use File > Export To > CSV", b"", (".numbers",)),
    Format("a Minitab file", f"in Minitab, {_AS_CSV}", b"", (".mtw", ".mwx", ".mpj", ".mpx")),
    Format("a JMP file", f"in JMP, {_AS_CSV}", b"", (".jmp",)),
    Format("a PDF document", f"copy its table into a spreadsheet and {_AS_CSV}", rb"%PDF-\d"),
    Format("a Word document", "copy its table and paste it here", b"", (".doc", ".docx", ".odt")),
    Format(
        "a web page",
        "download the raw file that it shows, or copy its table and paste it here",
        rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)\b",
    ),
    Format(
        "an archive other than zip or gzip",
        "unpack it and open the file inside",
        rb"(?s)BZh\d1AY&SY|\xfd7zXZ\0|7z\xbc\xaf|Rar!\x1a|\x1f\x9d|.{257}ustar[\0 ].{0,2}\0",
    ),
)


def refuse_unread_format(path: Path, data: bytes) -> None:
    """Raise an error that names the format and a way to convert it, if it is one of these."""
    head = data[:HEAD]
    is_binary = re.search(rb"[\0-\x08]", head) and not head.startswith((b"\xff\xfe", b"\xfe\xff"))
    for name, remedy, signature, usual in FORMATS:
        is_named_so = is_binary and path.suffix.lower() in usual
        if is_named_so or (signature and re.match(signature, head)):
            raise InputError(f"this is {name}, which cannot be read here; {remedy}")

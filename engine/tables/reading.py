"""From a file of any format, told by its content, to a table."""

import io
import zipfile
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.core import limits
from engine.core.decoding import decoded
from engine.core.errors import InputError
from engine.core.file_bytes import gunzipped, read_bytes
from engine.core.progress import Progress, unwatched
from engine.core.subprocess_reader import read_in_subprocess
from engine.tables.arff import is_arff, read_arff
from engine.tables.array_files import read_matlab, read_numpy
from engine.tables.export_columns import as_exported
from engine.tables.libsvm import is_libsvm, read_libsvm
from engine.tables.orange import is_orange, read_orange
from engine.tables.table import GUESSED, Form, Table
from engine.tables.text_layouts import read_lines
from engine.tables.unread_formats import refuse_unread_format
from engine.tables.workbook import read_workbook

LOW_CONFIDENCE = 0.5  # in an encoding; below this, the user is asked to check it

_ZIP, _OLD_OFFICE, _NUMPY = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x93NUMPY"
_FORMATS = "a text file, a workbook, or a MATLAB or NumPy file"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml", "xl/workbook.xml"}


def read_table(path: str | Path, form: Form = GUESSED, progress: Progress = unwatched) -> Table:
    """The table in a file. An error gives the line and the cause, but not the file's name."""
    path = Path(path)
    data = read_bytes(path)
    try:
        data = gunzipped(data)
        refuse_unread_format(path, data)
        data, parts = _unpacked(data)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("the file is damaged, cut short or locked with a password") from error

    is_old_matlab = path.suffix.lower() == ".mat" and b"\0" in data[:4]
    if data.startswith(_OLD_OFFICE) or parts & _WORKBOOK_PARTS:
        table = as_exported(read_in_subprocess(partial(read_workbook, data, form), progress))
    elif (data.startswith(b"MATLAB") and data[126:128] in (b"IM", b"MI")) or is_old_matlab:
        table = read_in_subprocess(partial(read_matlab, data, form), progress)
    elif data.startswith(_NUMPY) or parts:
        table = read_numpy(data, form)
    else:
        text, encoding, confidence = decoded(data, form.encoding, _FORMATS)
        del data
        encoding = "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding
        table = read_text(text, form, progress)
        table = replace(table, form=replace(table.form, encoding=encoding))
        if confidence < LOW_CONFIDENCE and not encoding.startswith("utf"):
            table = table.doubting(f"the encoding is taken to be {encoding}")
    if form.sheet is not None and not table.sheets:
        raise InputError("this file has no sheets to choose from")
    return table


def read_text(text: str, form: Form = GUESSED, progress: Progress = unwatched) -> Table:
    """A table in any of the text formats, such as cells that were copied from a spreadsheet."""
    lines = _split_lines(text)
    if is_arff(lines):
        return read_arff(lines, form, progress)
    if is_libsvm(lines):
        return read_libsvm(lines, progress)
    if is_orange(lines):
        return read_orange(lines, form, progress)
    return as_exported(read_lines(lines, form, progress))


def _split_lines(text: str) -> list[str]:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    most_lines = 3 * limits.ROWS  # leaves room for comments and double spacing
    lines = text.split("\n", most_lines)
    if len(lines) > most_lines:
        limits.refuse_past(limits.ROWS, text.count("\n"), "rows")
    return lines if lines[-1] else lines[:-1]


def _unpacked(data: bytes) -> tuple[bytes, set[str]]:
    """The file inside a plain archive; or a workbook or `.npz` as it is, with its parts' names."""
    if not data.startswith(_ZIP):
        return data, set()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        limits.refuse_past(limits.FILE_BYTES, size, "unpacked bytes")
        names = {n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n}
        if names & _WORKBOOK_PARTS or (names and all(name.endswith(".npy") for name in names)):
            return data, names
        if len(names) != 1:
            raise InputError(f"this archive holds {len(names)} files; unpack it and open one")
        return archive.read(names.pop()), set()

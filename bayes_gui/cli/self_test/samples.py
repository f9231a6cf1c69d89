"""One small table, and one small network, in each format that the app reads."""

import gzip
import io
import struct
import zipfile
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

NAMES = "length", "width", "class"
ROWS = [(1.5, 2.0, 1), (2.5, 1.0, 1), (2.0, 3.5, 1), (6.5, 7.0, 2), (7.5, 5.0, 2), (8.0, 8.5, 2)]
VALUES, LABELS = np.array(ROWS)[:, :2], np.array(ROWS, int)[:, 2]

NETWORK = """network rain {}
variable rain { type discrete [ 2 ] { yes, no }; }
variable wet { type discrete [ 2 ] { yes, no }; }
probability ( rain ) { table 0.2, 0.8; }
probability ( wet | rain ) { (yes) 0.9, 0.1; (no) 0.075, 0.925; }
"""
RAIN_IF_WET = 0.75  # 0.2 × 0.9 / (0.2 × 0.9 + 0.8 × 0.075)

_OOXML = "http://schemas.openxmlformats.org"
_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def _text(delimiter: str, *heading: str) -> str:
    lines = heading or [delimiter.join(NAMES)]
    return "\n".join([*lines, *(delimiter.join(map(str, row)) for row in ROWS), ""])


def _zipped(parts: dict[str, str]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def _cells(row_tag: str, cell: str) -> str:
    return "".join(f"<{row_tag}>{''.join(map(cell.format, row))}</{row_tag}>" for row in ROWS)


def _xlsx() -> bytes:
    relation = (
        f'<Relationships xmlns="{_OOXML}/package/2006/relationships"><Relationship Id="r1" '
        f'Type="{_OOXML}/officeDocument/2006/relationships/{{}}" Target="{{}}"/></Relationships>'
    )
    return _zipped(
        {
            "_rels/.rels": relation.format("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": relation.format("worksheet", "worksheets/sheet1.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{_OOXML}/officeDocument/2006/relationships">'
            '<sheets><sheet name="fish" sheetId="1" r:id="r1"/></sheets></workbook>',
            "xl/worksheets/sheet1.xml": "<worksheet><sheetData>"
            f"{_cells('row', '<c><v>{}</v></c>')}</sheetData></worksheet>",
        }
    )


def _ods() -> bytes:
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest xmlns="{_ODF}:manifest:1.0"/>',
            "content.xml": f'<office:document-content xmlns:office="{_ODF}:office:1.0" '
            f'xmlns:table="{_ODF}:table:1.0"><table:table table:name="fish">'
            f"{_cells('table:table-row', cell)}</table:table></office:document-content>",
        }
    )


def xls(rows: Sequence[Sequence[str | float]]) -> bytes:
    """BIFF8 records, as the one stream of a compound file with sectors of 512 bytes."""

    def record(kind: int, layout: str = "", *fields: object) -> bytes:
        return struct.pack(f"<HH{layout}", kind, struct.calcsize(f"<{layout}"), *fields)

    def cell(r: int, c: int, value: str | float) -> bytes:
        if isinstance(value, str):
            return record(0x204, f"4HB{len(value)}s", r, c, 0, len(value), 0, value.encode())
        return record(0x203, "3Hd", r, c, 0, value)

    stream = record(0x809, "2H12x", 0x600, 5) + record(0x85, "IH2B4s", 40, 0, 4, 0, b"fish")
    stream += record(10) + record(0x809, "2H12x", 0x600, 16)
    stream += b"".join(cell(r, c, v) for r, row in enumerate(rows) for c, v in enumerate(row))
    end, free = -2, -1
    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    chain = struct.pack("<10i", -3, end, *range(3, 10), end)
    entries = b"".join(
        struct.pack("<64sH2B3i36xiQ", n.encode("utf-16le"), 2 * len(n) + 2, kind, 1, free, free, *r)
        for n, kind, *r in [("Root Entry", 5, 1, end, 0), ("Workbook", 2, free, 2, 4096)]
    )
    sectors = head.ljust(512, b"\xff"), chain.ljust(512, b"\xff"), entries.ljust(512, b"\0")
    return b"".join(sectors) + (stream + record(10)).ljust(4096, b"\0")


def written(write: Callable[..., object]) -> bytes:
    write(file := io.BytesIO())
    return file.getvalue()


def _matlab() -> bytes:
    from scipy.io import savemat

    variables = {"X": VALUES, "y": LABELS}
    return written(partial(savemat, mdict=variables, do_compression=True))


def _arff() -> bytes:
    attributes = "length numeric", "width numeric", "class {1,2}"
    return _text(",", "@relation fish", *(f"@attribute {a}" for a in attributes), "@data").encode()


TABLES: dict[str, Callable[[], bytes]] = {
    "comma.csv": lambda: _text(",").encode(),
    "cyrillic.csv": lambda: _text(";", "длина рыбы;ширина рыбы;класс").encode("cp1251"),
    "utf-16.tsv": lambda: _text("\t").encode("utf-16"),
    "spaces.txt.gz": lambda: gzip.compress(_text(" ").encode()),
    "comma.zip": lambda: _zipped({"fish.csv": _text(",")}),
    "weka.arff": _arff,
    "orange.tab": lambda: _text("\t", "\t".join(NAMES), "c\tc\td", "\t\tclass").encode(),
    "excel.xlsx": _xlsx,
    "excel-97.xls": lambda: xls([NAMES, *ROWS]),
    "calc.ods": _ods,
    "matlab.mat": _matlab,
    "numpy.npy": lambda: written(lambda file: np.save(file, np.array(ROWS))),
    "numpy.npz": lambda: written(lambda file: np.savez_compressed(file, X=VALUES, y=LABELS)),
}

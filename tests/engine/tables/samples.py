"""One small table, written in every format."""

import gzip
import io
import struct
import zipfile

import numpy as np
import openpyxl
from scipy.io import savemat

NAMES = ["x", "y", "k"]
ROWS = [[1.5, 2.25, "a"], [-0.5, 3, "b"], [4, 0.125, "a"], [1.234, 7, "b"]]
VALUES, LABELS = np.array([row[:2] for row in ROWS]), np.array([0, 1, 0, 1])
CSV = "".join(f"{x},{y},{k}\n" for x, y, k in [NAMES, *ROWS])
BODY = CSV.split("\n", 1)[1]
ARFF = "% fish\n@relation r\n@attribute x real\n@attribute y numeric\n@attribute k {a,b}\n@data\n"


def xls(rows):
    """BIFF8 records, as the one stream of a compound file with sectors of 512 bytes."""

    def record(kind, layout="", *fields):
        return struct.pack(f"<HH{layout}", kind, struct.calcsize(f"<{layout}"), *fields)

    def cell(r, c, value):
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


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def xlsx(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    return written(book.save)


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            opening = f'office:value-type="string"><text:p>{value}</text:p'
        else:
            opening = f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {opening}></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="fish">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def npy(array):
    return written(lambda file: np.save(file, array))


def npz(**arrays):
    return zipped({f"{name}.npy": npy(array) for name, array in arrays.items()})


def mat(**variables):
    return written(lambda file: savemat(file, variables))


FORMATS = {
    "csv": CSV.encode(),
    "gzip": gzip.compress(CSV.encode(), mtime=0),
    "zip": zipped({"fish.csv": CSV}),
    "arff": (ARFF + BODY).encode(),
    "orange": f"x,y,k\nc,c,d\n,,class\n{BODY}".replace(",", "\t").encode(),
    "orange-letters": f"x,y,k\nC,C,cD\n{BODY}".encode(),
    "orange-prefixes": f"C#x,C#y,cD#k\n{BODY}".encode(),
    "libsvm": "".join(
        f"{k} 1:{x} 2:{y}\n" for (x, y), k in zip(VALUES, LABELS, strict=True)
    ).encode(),
    "xlsx": xlsx(fish=[NAMES, *ROWS]),
    "xls": xls([NAMES, *ROWS]),
    "ods": ods([NAMES, *ROWS]),
    "npy": npy(np.column_stack([VALUES, LABELS])),
    "npz": npz(X=VALUES, y=LABELS),
    "mat": mat(X=VALUES, y=LABELS[:, None]),
}

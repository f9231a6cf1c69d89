"""One small table, written in every format."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
from scipy.io import savemat

from bayes_gui.cli.self_test.samples import written, xls

NAMES = ["x", "y", "k"]
ROWS = [[1.5, 2.25, "a"], [-0.5, 3, "b"], [4, 0.125, "a"], [1.234, 7, "b"]]
VALUES, LABELS = np.array([row[:2] for row in ROWS]), np.array([0, 1, 0, 1])
CSV = "".join(f"{x},{y},{k}\n" for x, y, k in [NAMES, *ROWS])
BODY = CSV.split("\n", 1)[1]
ARFF = "% fish\n@relation r\n@attribute x real\n@attribute y numeric\n@attribute k {a,b}\n@data\n"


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
    "xlsx": xlsx(fish=[NAMES, *ROWS]),
    "xls": xls([NAMES, *ROWS]),
    "ods": ods([NAMES, *ROWS]),
    "npy": npy(np.column_stack([VALUES, LABELS])),
    "npz": npz(X=VALUES, y=LABELS),
    "mat": mat(X=VALUES, y=LABELS[:, None]),
}

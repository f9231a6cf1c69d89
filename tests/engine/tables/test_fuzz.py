import io
import os
import random
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import FORMATS, zipped

from engine.core.errors import InputError
from engine.files.opening import open_file
from engine.tables import choose_columns, match_columns

PIECES = [*',,;\t \n\n\r"#-?0127', "1.5", "2,5", "1,234", "NA", "inf", "a", "é", "class", "id"]
scraps = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
cells = st.one_of(st.sampled_from(["0", "1", "2.5", "a", ""]), scraps)
grids = st.lists(st.lists(cells, min_size=3, max_size=4).map(",".join), max_size=6).map("\n".join)
numbers = st.floats(-1e100, 1e100)


@settings(max_examples=200)
@given(st.one_of(grids, st.lists(scraps).map("".join), st.binary()))
def test_any_file_gives_points_or_one_clear_line(table_of, content):
    try:
        table = table_of(content)
        data = choose_columns(table)
        match_columns(table, data.features, data.axes, data.classes, data.label_name)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert data.values.shape == (len(data.labels), len(set(data.features)))
        assert not np.isinf(data.values).any()
        assert all(data.classes)
        assert set(data.labels) == set(range(len(set(data.classes))))


@given(
    rows=st.lists(st.tuples(numbers, numbers, st.sampled_from("ab")), min_size=1, max_size=5),
    copies=st.sampled_from([1, 120]),
    style=st.sampled_from([",.", ";.", ";,", "\t.", " ."]),
    header=st.booleans(),
)
def test_written_numbers_read_back_exactly(load, rows, copies, style, header):
    delimiter, mark = style
    lines = [("x", "y", "k")] * header + rows * copies
    data = load("\n".join(delimiter.join(map(str, line)).replace(".", mark) for line in lines))
    assert data.values.tolist() == [[x, y] for x, y, _ in rows] * copies
    assert [data.classes[label] for label in data.labels] == [row[2] for row in rows] * copies


def damaged(data, chance):
    """Inside an archive the damage is mostly done to a part, or the checksum would catch it all."""
    if data.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice([n for n in parts if not n.startswith(("docProps", "xl/theme"))])
        return zipped(parts | {name: damaged(parts[name], chance)})
    data, length = bytearray(data), len(data.rstrip(b"\0"))
    for _ in range(chance.randint(1, 3)):
        at, piece = chance.randrange(length), chance.choice([*PIECES, "{", "'", "9" * 9]).encode()
        flipped = (1, chance.randbytes(1))
        size, piece = chance.choice([flipped, flipped, (0, piece), (3, b""), (len(piece), piece)])
        data[at : at + size] = piece
    return bytes(data[: chance.randrange(length)] if chance.random() < 0.1 else data)


@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file_gives_a_scene_or_one_clear_line(tmp_path, name):
    """Set BAYES_EXPLORER_FUZZ to a factor for a longer run."""
    runs = 3 if name in ("xlsx", "xls", "ods", "mat") else 150  # these start a process each
    for seed in range(runs * int(os.environ.get("BAYES_EXPLORER_FUZZ", 1))):
        (path := tmp_path / f"{seed}.{name}").write_bytes(
            damaged(FORMATS[name], random.Random(seed))
        )
        try:
            assert len(open_file(path).scene.points)
        except InputError as error:
            assert len(str(error).splitlines()) == 1
        path.unlink()

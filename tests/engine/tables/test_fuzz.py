import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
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

import pytest

from engine import InputError, load_network

BIF = """variable Größe { type discrete [ 2 ] { groß, klein }; }
probability ( Größe ) { table 0.25, 0.75; }
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_are_read_in_any_common_encoding(tmp_path, encoding):
    (path := tmp_path / "size.bif").write_bytes(BIF.encode(encoding))
    assert load_network(path).node("Größe").states == ("groß", "klein")


def test_a_binary_file_is_refused_as_such(tmp_path):
    (path := tmp_path / "picture.bif").write_bytes(b"\x89PNG" + bytes(range(256)))
    with pytest.raises(InputError, match=r"this is not a text file$"):
        load_network(path)

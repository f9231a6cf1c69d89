import pytest

from engine import InputError, load_network

BIF = """variable Größe { type discrete [ 2 ] { groß, klein }; }
probability ( Größe ) { table 0.25, 0.75; }
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_are_read_in_any_common_encoding(tmp_path, encoding):
    (path := tmp_path / "size.bif").write_bytes(BIF.encode(encoding))
    assert load_network(path).node("Größe").states == ("groß", "klein")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", "剂量 低 高"),
        ("cp932", "性別 男 女"),
        ("cp949", "성별 남 여"),
        ("cp1250", "płeć żeńska męska"),
    ],
)
def test_a_few_names_among_english_keywords_tell_the_encoding(tmp_path, encoding, names):
    name, first, second = names.split()
    text = f"""variable {name} {{ type discrete [ 2 ] {{ {first}, {second} }}; }}
        variable well {{ type discrete [ 2 ] {{ no, yes }}; }}
        probability ( {name} ) {{ table 0.5, 0.5; }}
        probability ( well | {name} ) {{ ({first}) 0.6, 0.4; ({second}) 0.2, 0.8; }}"""
    (path := tmp_path / "names.bif").write_bytes(text.encode(encoding))
    assert load_network(path).node(name).states == (first, second)


def test_a_binary_file_is_refused_as_such(tmp_path):
    (path := tmp_path / "picture.bif").write_bytes(b"\x89PNG" + bytes(range(256)))
    with pytest.raises(InputError, match=r"this is not a text file$"):
        load_network(path)

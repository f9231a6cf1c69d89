import pytest

from engine.tables import choose_columns, read_table


@pytest.fixture(scope="session")
def table_of(tmp_path_factory):
    """Reads text, or bytes, through a real file."""
    path = tmp_path_factory.mktemp("tables") / "table.txt"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path)

    return read


@pytest.fixture(scope="session")
def load(table_of):
    return lambda content, **choices: choose_columns(table_of(content), **choices)

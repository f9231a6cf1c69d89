import sys
from pathlib import Path

import pytest

from engine.tables import Form, choose_columns, read_table, reading

sys.path.append(str(Path(__file__).parent))  # for `samples`


@pytest.fixture(scope="session")
def table_of(tmp_path_factory):
    """Reads text, or bytes, through a real file."""
    path = tmp_path_factory.mktemp("tables") / "table.txt"

    def read(content, **form):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, Form(**form))

    return read


@pytest.fixture(scope="session")
def load(table_of):
    return lambda content, **choices: choose_columns(table_of(content), **choices)


@pytest.fixture
def in_process(monkeypatch):
    """Spares sound files the start of a child process."""
    monkeypatch.setattr(
        reading, "read_in_subprocess", lambda reader, *arguments: reader(*arguments)
    )

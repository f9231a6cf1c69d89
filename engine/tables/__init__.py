"""Tables from files: a reader gives a `Table`, and choosing its columns gives a `Dataset`."""

from engine.tables.choosing import NO_LABEL, choose_columns
from engine.tables.dataset import Dataset
from engine.tables.matching import match_columns
from engine.tables.reading import read_table, read_text
from engine.tables.table import Form, Table

__all__ = [
    "NO_LABEL",
    "Dataset",
    "Form",
    "Table",
    "choose_columns",
    "match_columns",
    "read_table",
    "read_text",
]

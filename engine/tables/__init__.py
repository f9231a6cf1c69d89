"""Tables from files: a reader gives a `Table`, and choosing its columns gives a `Dataset`."""

from engine.tables.choosing import choose_columns
from engine.tables.dataset import Dataset
from engine.tables.delimited import read_delimited as read_table
from engine.tables.matching import match_columns
from engine.tables.table import Table

__all__ = ["Dataset", "Table", "choose_columns", "match_columns", "read_table"]

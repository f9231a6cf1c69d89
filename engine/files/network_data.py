"""Filling a network's tables from a file of data."""

from dataclasses import replace
from pathlib import Path

from engine.core.errors import about_file
from engine.core.progress import Progress, unwatched
from engine.networks.counting import SMOOTHING, Counts, count, matched_columns
from engine.networks.network import Network, NotedNetwork
from engine.tables import Form, read_table


def fill_tables(
    network: Network, path: str | Path, *, smoothing: float = SMOOTHING, sheet: str | None = None
) -> NotedNetwork:
    """The network with its tables counted from a table's rows, and notes on what was left out."""
    return count_file(network, path, sheet).filled(smoothing)


def count_file(
    network: Network, path: str | Path, sheet: str | None = None, progress: Progress = unwatched
) -> Counts:
    with about_file(path):
        table = read_table(path, Form(sheet), progress)
        if not table.has_header and table.top and not matched_columns(network, table):
            # Among words alone a header looks like any other row, but here there must be one.
            table = read_table(path, Form(sheet, header=int(table.lines[0])), progress)
        counts = count(network, table, progress)
    return replace(counts, mismatches=(*counts.mismatches, *table.notes, *table.doubts))

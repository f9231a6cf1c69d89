"""A network's tables from data: P(state | parents) = (count + a) / (total + a x states)."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.core import limits
from engine.core.arrays import Integers, Mask, as_matrix
from engine.core.categories import smoothed_shares
from engine.core.errors import InputError
from engine.core.progress import Progress, unwatched
from engine.core.wording import counted
from engine.networks.network import Network, NotedNetwork
from engine.networks.node import Node, listed
from engine.tables.cells import parse_number, quoted, tidy, write_number
from engine.tables.table import Column, Table

GAP = -1
SMOOTHING = 1.0  # Laplace's


@dataclass(frozen=True, eq=False)
class Counts:
    """How many of a table's rows have each setting of a node and its parents."""

    network: Network
    tables: dict[str, Integers]  # by node, each shaped as its table is
    rows: int
    mismatches: tuple[str, ...]

    def filled(self, smoothing: float = SMOOTHING) -> NotedNetwork:
        """The network with these counts as its tables, after `smoothing` is added to each."""
        check_smoothing(smoothing)
        nodes = []
        for node in self.network.nodes:
            if node.name in self.tables:
                shares = smoothed_shares(self.tables[node.name], smoothing)
                node = replace(node, table=as_matrix(shares))
            nodes.append(node)
        return NotedNetwork(replace(self.network, nodes=tuple(nodes)), self.notes)

    @property
    def notes(self) -> tuple[str, ...]:
        tables, rows = counted(len(self.network.nodes), "table"), counted(self.rows, "row")
        notes = [f"counted {rows} for {len(self.tables)} of {tables}", *self.mismatches]
        if kept := [name for name in self.network.names if name not in self.tables]:
            notes.append(f"tables left as they were: {listed(kept)}")
        used = {name: int(table.sum()) for name, table in self.tables.items()}
        if short := [f"{name} ({self.rows - n:,})" for name, n in used.items() if n < self.rows]:
            notes.append(f"rows skipped for a gap in the node or a parent: {listed(short)}")
        if unseen := [name for name, table in self.tables.items() if not table.any(axis=1).all()]:
            notes.append(f"uniform where no row has the parents’ states: {listed(unseen)}")
        return tuple(notes)


def check_smoothing(smoothing: float) -> None:
    if not 0 <= smoothing <= limits.MAGNITUDE:
        raise InputError(f"smoothing must lie between 0 and {limits.MAGNITUDE:g}")


def count(network: Network, table: Table, progress: Progress = unwatched) -> Counts:
    """The counts of each family, a node with its parents, in the rows that have all of it."""
    columns = matched_columns(network, table)
    if not columns:
        raise InputError(
            f"no column is named as a node; the columns are "
            f"{listed([column.name for column in table.columns], 6)}, and the nodes are "
            f"{listed(network.names, 6)}"
        )
    states: dict[str, Integers] = {}
    tables: dict[str, Integers] = {}
    mismatches = []
    for name, column in columns.items():
        progress(0.5 * len(states) / len(columns))
        node = network.node(name)
        states[name], is_unknown = _states(node, column)
        if is_unknown.any():
            mismatches.append(_unknown_values(node, column, is_unknown, table.lines))
    if absent := [name for name in network.names if name not in columns]:
        mismatches.append(f"nodes with no column: {listed(absent)}")
    if unused := [column.name for column in table.columns if column not in columns.values()]:
        mismatches.append(f"columns with no node: {listed(unused)}")
    for k, (node, shape) in enumerate(zip(network.nodes, network.shapes, strict=True)):
        progress(0.5 + 0.5 * k / len(network.nodes))
        if set(family := (*node.parents, node.name)) <= set(states):
            cells = np.array([states[name] for name in family])
            entries = np.ravel_multi_index(tuple(cells[:, (cells != GAP).all(axis=0)]), shape)
            if entries.size:
                counts = np.bincount(entries, minlength=math.prod(shape))
                tables[node.name] = counts.reshape(-1, shape[-1])
    if not tables:
        causes = "".join(f"; {each}" for each in mismatches[:2])
        raise InputError(f"no row has the states of a node and all its parents{causes}")
    return Counts(network, tables, len(table.lines), tuple(mismatches))


def matched_columns(network: Network, table: Table) -> dict[str, Column]:
    """The column of each node that has one, by the node's name or else by its identifier."""
    free, found = {column.name: column for column in table.columns}, {}
    wanted = [(node.name, node.name) for node in network.nodes]
    wanted += [(node.name, node.identifier) for node in network.nodes if node.identifier]
    for spelling in tidy, _folded:
        names = {spelling(name): name for name in reversed(free)}
        for node, name in wanted:
            if node not in found and (column := names.get(spelling(name))) in free:
                found[node] = free.pop(column)
    return {name: found[name] for name in network.names if name in found}


def _folded(name: str) -> str:
    return tidy(name.replace("_", " ")).casefold()


def _states(node: Node, column: Column) -> tuple[Integers, Mask]:
    """Each cell's state, or GAP; and the cells that hold something that is no state."""
    exact = {tidy(state): k for k, state in enumerate(node.states)}
    folded = {_folded(state): k for k, state in enumerate(node.states)}
    of_word = [exact.get(word, folded.get(_folded(word), GAP)) for word in column.words]
    states = np.array([*of_word, GAP], np.int16)[column.codes]
    for state, k in exact.items():
        if (number := parse_number(state)) is not None:
            states[column.numbers == number] = k
    return states, (states == GAP) & (column.has_word | ~np.isnan(column.numbers))


def _unknown_values(node: Node, column: Column, is_unknown: Mask, lines: Integers) -> str:
    codes, numbers = np.unique(column.codes[is_unknown]), np.unique(column.numbers[is_unknown])
    values = [quoted(column.words[code]) for code in codes if code >= 0][:5]
    values += map(write_number, numbers[~np.isnan(numbers)][:5])
    shown = ", ".join(values[:4]) + ", …" * (len(values) > 4)
    return (
        f"column {quoted(column.name)}, first on line {lines[is_unknown.argmax()]:,}: "
        f"{counted(int(is_unknown.sum()), 'cell')} with {shown} taken as missing, since the "
        f"states of “{node.name}” are {listed(node.states, 6)}"
    )

"""What the count tables say: their cells, their formula, and their text for the clipboard."""

from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.wording import fixed, number
from engine.models.count_tables import CountTable
from engine.scene.scene import Scene

MOST_NAMED = 3  # of the numeric features


class Counts(NamedTuple):
    scene: Scene
    tables: dict[int, CountTable]  # by the column of the scene's table, in its order
    labels: list[int]  # of the classes that the model has
    numeric: tuple[str, ...]  # the fitted features that have no table


def count_tables(analysis: Analysis, is_figure: bool) -> Counts | str:
    """The tables, or the reason why there are none. A figure is refused for that reason."""
    scene, fit = analysis.scene, analysis.learnt
    columns = analysis.columns[:1] if analysis.is_one_dimensional else analysis.columns
    tables = dict(sorted((columns[k], table) for k, table in fit.count_tables().items()))
    if tables and fit.present.any():
        numeric = tuple(scene.points.features[k] for k in columns if k not in tables)
        return Counts(scene, tables, np.flatnonzero(fit.present).tolist(), numeric)
    reason = "There are no training points to count."
    if not any(scene.points.categories[k] for k in columns):
        reason = "No fitted feature is a category, so there are no count tables."
    elif not scene.model.counts_categories:
        reason = "This model keeps no count tables. Choose naive Bayes to see them."
    if is_figure:
        raise InputError(reason)
    return reason


def probability_text(table: CountTable, label: int, code: int) -> str:
    return fixed(table.probabilities[label, code]) if table.seen[code] else "–"


def explanation(counts: Counts) -> list[str]:
    """How a cell's probability follows from its count, in the pieces that a line may end on."""
    a = next(iter(counts.tables.values())).smoothing
    share = f"(count + {number(a)}) / (total + {number(a)} × values)" if a else "count / total"
    pieces = ["Each cell has the count, then", "P(value | class) =", f"{share}."]
    if not (numeric := counts.numeric):
        return pieces
    names = ", ".join(numeric) if len(numeric) <= MOST_NAMED else f"{len(numeric)} features"
    return pieces + f"Numeric, so not counted: {names}.".split()


def working(table: CountTable, label: int, code: int, name: str) -> str:
    """The sum behind one cell."""
    if not table.seen[code]:
        return f"No training point has “{table.words[code]}”, so it counts as missing."
    count, total, a = table.counts[label, code], table.counts[label].sum(), number(table.smoothing)
    share = f"({count} + {a}) / ({total} + {a} × {table.seen.sum()})"
    if not table.smoothing:
        share = f"{count} / {total}" if total else f"1 / {table.seen.sum()}"
    event = f"{table.name} = {table.words[code]} | {name}"
    return f"P({event}) = {share} = {probability_text(table, label, code)}"


def rows_of(counts: Counts, table: CountTable) -> list[list[str]]:
    """A table for the clipboard: the counts of each class, and then the probabilities."""
    labels, names = counts.labels, [counts.scene.names[k] for k in counts.labels]
    values = [
        [
            word,
            *(str(table.counts[k, code]) for k in labels),
            *(probability_text(table, k, code) for k in labels),
        ]
        for code, word in enumerate(table.words)
    ]
    totals = [str(table.counts[k].sum()) for k in labels]
    return [[table.name, *names, *(f"P(value | {n})" for n in names)], *values, ["total", *totals]]

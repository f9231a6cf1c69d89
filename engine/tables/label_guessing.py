"""Guessing which column is the label: by its name, or else by its place and its values."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from engine.core import limits
from engine.tables.cells import quoted
from engine.tables.column_guessing import (
    LABEL_NAMES,
    counts_rows,
    is_identifier,
    is_side_note,
    words_of,
)
from engine.tables.table import Column, Table

USUAL_CLASSES = 10
MOST_RIVALS = 3
OUTCOME_WORDS = frozenset(
    {"outcome", "result", "response", "diagnosis", "decision", "survived", "survival", "died"}
    | {"death", "recovered", "disease", "default", "churn", "exited", "attrition", "fraud"}
    | {"spam", "admit", "admitted", "approved", "accepted", "purchased", "passed", "play"}
    | {"purchase", "improved", "cured"}
)
# Outcomes are named so too, but so are many features.
KIND_WORDS = frozenset(
    {"y", "type", "kind", "group", "category", "status", "variety", "quality", "case"}
)


class Evidence(IntEnum):
    """What speaks for a column as the label, from the weakest up."""

    NONE = 0
    LAST_RESORT = 1
    FIRST_NUMBERS = 2
    MANY_LAST_VALUES = 3
    INNER_WORDS = 4
    FEW_LAST_NUMBERS = 5
    FIRST_WORDS = 6
    NAMES_A_KIND = 7
    LAST = 8  # words, or two numbers
    MENTIONS_LABEL = 9
    NAMES_AN_OUTCOME = 10
    NAMES_THE_LABEL = 11


class Guess(NamedTuple):
    label: Column | None
    doubts: tuple[str, ...] = ()


def guess_label(table: Table, taken: Sequence[Column] = ()) -> Guess:
    """The likeliest label among the columns not taken, and why it may be the wrong one."""
    for column in table.columns:
        if column.name == table.declared.label and column not in taken:
            return Guess(column)
    evidence = {c: each for c, each in _evidence(table).items() if each and c not in taken}
    if not evidence:
        return Guess(None)
    label, *others = sorted(evidence, key=lambda column: -evidence[column])
    said = f"{quoted(label.name)} is taken as the label"
    rivals = [quoted(c.name) for c in others if _is_rival(label, evidence[label], c, evidence[c])]
    if label.value_count == 1 and evidence[label] < Evidence.MENTIONS_LABEL:
        return Guess(label, (f"{said}, but has one value",))
    if rivals:
        return Guess(label, (f"{said}, but {' or '.join(rivals[:MOST_RIVALS])} could be",))
    if label.is_numeric and evidence[label] < Evidence.LAST and label.value_count > USUAL_CLASSES:
        return Guess(label, (f"{said}, but its {label.value_count} values may be measurements",))
    return Guess(label)


def is_named_as_label(column: Column) -> bool:
    return _by_name(column, is_last=False) >= Evidence.MENTIONS_LABEL


def _evidence(table: Table) -> dict[Column, Evidence]:
    columns = [
        column
        for column in table.columns
        if not (column.is_empty or column.name == table.declared.role)
        and not (is_identifier(table, column) or is_side_note(table, column))
    ]
    if len(columns) < 2:
        return {}
    varied = [column for column in columns if _varies(column)]
    placed = [c for c in varied if not (c.is_free_text or counts_rows(table, c))] or columns
    # Columns with the same words, such as a row of votes, are a series of features.
    series = Counter(frozenset(column.words) for column in columns if column.is_text)
    evidence = {}
    for column in columns:
        is_first, is_last = column is placed[0], column is placed[-1]
        by_place = _by_place(column, is_first=is_first, is_last=is_last)
        if column.is_text and series[frozenset(column.words)] > 2:
            by_place = min(by_place, Evidence.FEW_LAST_NUMBERS if is_last else Evidence.LAST_RESORT)
        if column is columns[-1] and column.is_text:
            by_place = max(by_place, Evidence.LAST_RESORT)
        evidence[column] = max(_by_name(column, is_last=is_last), by_place)
    return evidence


def _varies(column: Column) -> bool:
    """False for one number throughout, such as a column of ones."""
    return bool(column.words) or not column.is_whole or column.value_count > 1


def _by_name(column: Column, *, is_last: bool) -> Evidence:
    words = words_of(column.name)
    if column.name.casefold() in LABEL_NAMES:
        # Beside an outcome, an inner "class" is more often that of a ticket or a school.
        is_inner_class = words == ["class"] and not is_last
        return Evidence.MENTIONS_LABEL if is_inner_class else Evidence.NAMES_THE_LABEL
    if not column.is_whole or not 2 <= column.value_count <= limits.CLASSES:
        return Evidence.NONE
    is_few = column.is_text or _repeats(column, USUAL_CLASSES)
    if column.name.casefold() == "y" and column.is_text:
        return Evidence.NAMES_AN_OUTCOME
    if is_few and OUTCOME_WORDS.intersection(words) and (column.value_count == 2 or not words[1:]):
        return Evidence.NAMES_AN_OUTCOME
    if LABEL_NAMES.intersection(words):
        return Evidence.MENTIONS_LABEL
    is_kind = len(words) == 1 and words[0] in KIND_WORDS and _repeats(column, USUAL_CLASSES)
    return Evidence.NAMES_A_KIND if is_kind else Evidence.NONE


def _by_place(column: Column, *, is_first: bool, is_last: bool) -> Evidence:
    if column.is_text:
        if 2 <= column.value_count <= limits.CLASSES:
            inner = Evidence.FIRST_WORDS if is_first else Evidence.INNER_WORDS
            return Evidence.LAST if is_last else inner
        return Evidence.MANY_LAST_VALUES if is_last else Evidence.NONE
    if not (is_first or is_last) or not _repeats(column, limits.CLASSES):
        return Evidence.NONE
    if not is_last:
        return Evidence.FIRST_NUMBERS
    if len(column.distinct_numbers) == 2:
        return Evidence.LAST
    is_few = column.value_count <= USUAL_CLASSES
    return Evidence.FEW_LAST_NUMBERS if is_few else Evidence.MANY_LAST_VALUES


def _repeats(column: Column, most: int) -> bool:
    """Whether it holds a few words or whole numbers, some of them more than once."""
    if not column.is_whole:
        return False
    count = column.value_count if column.is_text else len(column.distinct_numbers)
    return 2 <= count <= most and count < column.filled_count


def _is_rival(label: Column, best: Evidence, other: Column, evidence: Evidence) -> bool:
    """Whether the other column would make about as good a label."""
    if best >= Evidence.MENTIONS_LABEL:
        return evidence >= Evidence.MENTIONS_LABEL and (
            best < Evidence.NAMES_THE_LABEL or evidence == best
        )
    if best == Evidence.LAST and evidence == Evidence.FIRST_NUMBERS:
        return label.is_numeric and other.value_count == 2
    if best == Evidence.LAST:
        is_coarser = label.is_numeric or other.value_count < label.value_count
        return evidence == Evidence.NAMES_A_KIND or (
            evidence == Evidence.FIRST_WORDS and is_coarser
        )
    return evidence >= Evidence.INNER_WORDS and other.value_count > 1

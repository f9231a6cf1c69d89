"""Making one table of several: a class each, features with labels, or training with test rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from engine.core import limits
from engine.core.arrays import Integers, Mask
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.wording import counted
from engine.tables.cells import quoted
from engine.tables.column_guessing import counts_rows
from engine.tables.label_guessing import guess_label, is_named_as_label
from engine.tables.table import NO_WORD, Column, Table, default_name, unique_names

JOININGS = PLAIN, CLASSES, LABELS, TRAIN_TEST = "plain", "classes", "labels", "train-test"
MOST_NAMED = 4  # parts, in a remark

Parts = Mapping[str, Table]  # by the name of the sheet, matrix, file or group of columns

_ROLE = re.compile(
    r"(?i:(?<![a-z])[xyt]?)(?i:(?P<TRAINING>train(?:ing)?|trn|tra?)|(?P<TEST>test(?:ing)?|tst|tes?)"
    r"|(?P<VALIDATION>val(?:id(?:ation)?)?))(?![a-z])"
    r"|(?P<training>[Tt]rain(?:ing)?)|(?P<test>Test(?:ing)?|(?<=data)test|test(?=data|set|lab|[xy]))"
)


def role_in(name: str) -> Role:
    """The role that a name such as `X_test` or `Xval` tells. Any other is for training."""
    found = _ROLE.search(name)
    return Role[found.lastgroup.upper()] if found and found.lastgroup else Role.TRAINING


def guess_joining(parts: Parts) -> str:
    """Parts with the same columns are sets if their names say so, else classes if unlabelled."""
    first, *others = parts.values()
    if not others or not all(_have_same_columns(first, other) for other in others):
        return PLAIN
    roles = [role_in(name) for name in parts]
    if len(set(roles)) == len(roles) and Role.TRAINING in roles:
        return TRAIN_TEST
    if roles.count(Role.TRAINING) not in range(2, limits.CLASSES + 1):
        return PLAIN
    return PLAIN if any(map(_has_label, parts.values())) else CLASSES


def joined(parts: Parts, joining: str, noun: str) -> Table:
    """The parts as one table. `noun` says what they are, for remarks and errors."""
    if joining not in (CLASSES, TRAIN_TEST):
        raise InputError(f"the layout {quoted(joining)} does not apply to one file")
    if len(parts) < 2:
        raise InputError(f"the layout {quoted(joining)} needs more than one {noun}")
    table = (one_class_each if joining == CLASSES else training_and_test)(parts, noun)
    return replace(table, form=replace(table.form, joining=joining))


def one_class_each(parts: Parts, noun: str) -> Table:
    """Each part is a class. Names such as `cod_train` and `cod_test` give roles too."""
    roles = [role_in(name) for name in parts]
    names = [_ROLE.sub("", name).strip(" _-.") for name in parts]
    trained = {name for name, role in zip(names, roles, strict=True) if role == Role.TRAINING}
    has_roles = any(roles) and all(names) and trained == set(names)
    names = names if has_roles else list(parts)
    classes = tuple(dict.fromkeys(names))
    limits.refuse_past(limits.CLASSES, len(classes), "classes")
    table = _stacked(parts, noun)
    # A column with one value in each part only repeats the class, and would give it away.
    pieces = zip(table.columns, *_aligned(table, parts.values()), strict=True)
    telling = {c.name for c, *own in pieces if all(o.value_count == 1 < len(o.codes) for o in own)}
    table, label = _with_words(table, "class", names)
    aside = table.declared.aside | telling
    declared = replace(table.declared, label=label, classes=classes, aside=aside)
    table = _noting(replace(table, declared=declared), f"each {noun} is a class: {_list(classes)}")
    return _with_roles(table, list(parts), roles) if has_roles else table


def training_and_test(parts: Parts, noun: str) -> Table:
    """Each part has the role that its name tells. If none tells, the largest is for training."""
    roles = [role_in(name) for name in parts]
    if not any(roles) or all(roles):
        largest = max(parts, key=lambda name: len(parts[name].lines))
        roles = [Role.TRAINING if name == largest else Role.TEST for name in parts]
    role_of = dict(zip(parts, roles, strict=True))
    names = sorted(parts, key=role_of.__getitem__)
    table = _stacked({name: parts[name] for name in names}, noun)
    return _with_roles(table, names, sorted(roles))


def without_training_rows(table: Table) -> Table:
    """The held-out rows of a table that was joined from several sets. Any other is unchanged."""
    if not (table.parts and table.declared.role):
        return table
    role = table.column(table.declared.role)
    rows = role.codes != role.words.index(str(Role.TRAINING))
    held_out = take_rows([column for column in table.columns if column is not role], rows)
    declared = replace(table.declared, role=None)
    return Table(held_out, table.lines[rows], table.has_header, declared=declared)


def take_rows(columns: Iterable[Column], rows: Mask) -> tuple[Column, ...]:
    return tuple(replace(c, numbers=c.numbers[rows], codes=c.codes[rows]) for c in columns)


def with_labels(table: Table, labels: Table, source: str, column: str | None = None) -> Table:
    """The table with a column of `labels`, row for row. `source` names where those are from."""
    if len(labels.lines) != len(table.lines):
        rows = counted(len(table.lines), "row")
        raise InputError(f"{quoted(source)} has {counted(len(labels.lines), 'label')} for {rows}")
    label = labels.column(column) if column else label_column(labels)
    for own in labels.columns if labels.has_header and table.has_header else ():
        if own is not label and own.name in _names(table) and _differs(own, table):
            raise InputError(f"{quoted(own.name)} differs in {quoted(source)}; sort both alike")
    name = _free_name(table, label.name if labels.has_header and label.name else "class")
    return replace(
        _noting(table, f"the labels are from {quoted(source)}"),
        columns=(*table.columns, replace(label, name=name)),
        declared=replace(table.declared, label=name, classes=labels.declared.classes),
    )


def _differs(column: Column, table: Table) -> bool:
    """Whether the table's column of the same name has other cells."""
    both, rows = _concatenated([column, table.column(column.name)]), len(column.codes)
    same_numbers = np.array_equal(both.numbers[:rows], both.numbers[rows:], equal_nan=True)
    return not (same_numbers and np.array_equal(both.codes[:rows], both.codes[rows:]))


def from_one_hot(matrix: np.ndarray) -> Integers | None:
    """Class numbers from 1, if each row has one 1 among 0s."""
    is_one_hot = np.isin(matrix, (0, 1)).all() and (matrix.sum(axis=1) == 1).all()
    return matrix.argmax(axis=1) + 1 if is_one_hot else None


def label_column(labels: Table) -> Column:
    """The labels in a table of little else: one-hot columns, the likeliest column, or the last."""
    last, numbers = labels.columns[-1], np.column_stack([c.numbers for c in labels.columns])
    if labels.columns[1:] and (hot := from_one_hot(numbers)) is not None:
        if labels.has_header:
            return _word_column("class", hot - 1, _names(labels))
        return Column("class", hot.astype(float), last.codes, ())
    return guess_label(labels).label or last


def _stacked(parts: Parts, noun: str) -> Table:
    """One part under another. Columns go by name, or by position if a part has no header."""
    (first_name, first), tables = next(iter(parts.items())), list(parts.values())
    model = next((table for table in tables if table.has_header), first)
    for name, table in parts.items():
        if not (_have_same_columns(first, table) and _have_same_columns(model, table)):
            raise InputError(
                f"{noun} {quoted(name)} has the columns {_list(_names(table))}, "
                f"but {quoted(first_name)} has {_list(_names(first))}"
            )
    starts = [0, *accumulate(len(table.lines) for table in tables)]
    limits.check_table_size(starts.pop(), len(model.columns))
    names = (  # `w1 2`, the second column of the matrix w1, would be wrong for the other parts
        default_name(k) if not model.has_header and name.endswith(f" {k + 1}") else name
        for k, name in enumerate(_names(model))
    )
    columns = tuple(
        replace(_concatenated(pieces), name=name)
        for name, *pieces in zip(names, *_aligned(model, tables), strict=True)
    )
    # A column that numbers each part's rows would no longer be seen to, once they are stacked.
    is_counted = len(columns) > 2 and all(counts_rows(t, t.columns[0]) for t in tables)
    aside = model.declared.aside | {column.name for column in columns[:is_counted]}
    return Table(
        columns,
        np.concatenate([table.lines for table in tables]),
        model.has_header,
        notes=_gathered({name: table.notes for name, table in parts.items()}),
        doubts=_gathered({name: table.doubts for name, table in parts.items()}),
        declared=replace(model.declared, aside=aside),
        form=replace(first.form, sheet=None),
        top=first.top,
        parts=tuple(zip(starts, (f"{noun} {quoted(name)}" for name in parts), strict=True)),
    )


def _aligned(model: Table, tables: Iterable[Table]) -> list[Sequence[Column]]:
    """Each table's columns, in the order of the model's."""
    return [[*map(t.column, _names(model))] if t.has_header else t.columns for t in tables]


def _gathered(remarks: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    """The parts' remarks, each with its part's name unless all parts have it."""
    named = (
        remark if all(remark in others for others in remarks.values()) else f"{name}: {remark}"
        for name, own in remarks.items()
        for remark in own
    )
    return tuple(dict.fromkeys(named))


def _concatenated(columns: Sequence[Column]) -> Column:
    words = tuple(dict.fromkeys(word for column in columns for word in column.words))
    code_of = {word: code for code, word in enumerate(words)}
    codes = [np.array([*map(code_of.get, c.words), NO_WORD], np.int32)[c.codes] for c in columns]
    numbers = np.concatenate([column.numbers for column in columns])
    return replace(columns[0], numbers=numbers, codes=np.concatenate(codes), words=words)


def _with_roles(table: Table, names: Sequence[str], roles: Sequence[Role]) -> Table:
    table, name = _with_words(table, "role", list(map(str, roles)))
    declared = replace(table.declared, role=name)
    sets = (
        f"{role} rows from {_list([n for n, r in zip(names, roles, strict=True) if r == role])}"
        for role in sorted(set(roles))
    )
    return _noting(replace(table, declared=declared), "; ".join(sets))


def _with_words(table: Table, name: str, words: Sequence[str]) -> tuple[Table, str]:
    """A stacked table with a column that has one word for each part, and that column's name."""
    distinct = list(dict.fromkeys(words))
    sizes = np.diff([*(start for start, _ in table.parts), len(table.lines)])
    codes = np.repeat(list(map(distinct.index, words)), sizes)
    column = _word_column(_free_name(table, name), codes, distinct)
    return replace(table, columns=(*table.columns, column)), column.name


def _word_column(name: str, codes: Integers, words: Sequence[str]) -> Column:
    return Column(name, np.full(len(codes), np.nan), codes.astype(np.int32), tuple(words), True)


def _have_same_columns(one: Table, other: Table) -> bool:
    if one.has_header and other.has_header:
        return {*map(str.casefold, _names(one))} == {*map(str.casefold, _names(other))}
    return len(one.columns) == len(other.columns)


def _has_label(table: Table) -> bool:
    """Whether a column is named as the label, or puts the rows into a few groups."""
    label = guess_label(table).label
    if not label or table.declared.label or is_named_as_label(label):
        return bool(label)
    return 1 < label.value_count <= len(table.lines) / 2


def _noting(table: Table, note: str) -> Table:
    return replace(table, notes=(*table.notes, note))


def _free_name(table: Table, name: str) -> str:
    return unique_names([*_names(table), name])[-1]


def _names(table: Table) -> list[str]:
    return [column.name for column in table.columns]


def _list(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(map(quoted, names[:MOST_NAMED])) + more

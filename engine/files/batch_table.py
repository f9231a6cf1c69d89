"""The numbers of many scenes as one table, in which names stay text in a spreadsheet."""

from collections.abc import Iterable

from engine.analysis.sources import TITLES
from engine.core.errors import InputError
from engine.files.batch import Outcome
from engine.files.report_text import as_option, as_setting
from engine.tables.cells import in_quotes
from engine.tables.export_columns import as_text

USUAL_SOURCES = "training", "test", "true", "bayes"  # their columns are there even if empty
KEYS = "error", "risk", "auc", "rejected"  # under the priors in force
PLAIN_KEYS = "wrong", "count", "plain_error"

Row = dict[str, str | float | None]


def as_csv(reports: Iterable[tuple[str, Outcome]]) -> str:
    """A row for each report. A bad one has only its `problem`."""
    rows = [{"file": file, **_row(outcome)} for file, outcome in reports]
    columns = _columns(rows)
    lines = (",".join(_cell(row.get(column)) for column in columns) for row in rows)
    return "\n".join([",".join(columns), *lines, ""])


def _row(numbers: Outcome) -> Row:
    if isinstance(numbers, InputError):
        return {"problem": str(numbers)}
    row: Row = {"problem": None}
    for name, value in numbers.get("varied", {}).items():
        row[f"varied_{name}"] = value if type(value) in (int, float) else as_setting(value)
        row["best"] = int(numbers["best"])
    for source in (*TITLES, "bayes"):
        if (scores := numbers.get(source)) or source in USUAL_SOURCES:
            row |= {f"{source}_{key}": scores and scores[key] for key in _keys(source)}
    for place, probe in enumerate(numbers["at"], 1):
        row[f"at{place}_action"] = probe["action"] or numbers["actions"][-1]
        row |= {f"at{place}_posterior_{k}": p for k, p in enumerate(probe["posterior"], 1)}
    row |= {
        "model": as_option(numbers["model"]),
        "rule": as_option(numbers["rule"]),
        "threshold": numbers["threshold"] and numbers["threshold"]["log_ratio"],
        "label": numbers["label"],
        "features": "; ".join(numbers["features"]),
        "unobserved": "; ".join(numbers["unobserved"]),
    }
    classes = zip(numbers["classes"], numbers["counts"], numbers["priors"], strict=True)
    for k, (name, count, prior) in enumerate(classes, 1):
        row |= {f"class_{k}": name, f"count_{k}": count, f"prior_{k}": prior}
    return row | {"notes": "; ".join(numbers["notes"])}


def _keys(source: str) -> tuple[str, ...]:
    if source == "bayes":
        return "error", "risk", "rule_error"
    return KEYS if source in ("true", "if_model_right") else PLAIN_KEYS + KEYS


def _columns(rows: list[Row]) -> list[str]:
    """Every row's keys. One that only some rows have goes after the key that it follows there."""
    columns: list[str] = []
    for keys in dict.fromkeys(map(tuple, rows)):
        place = 0
        for key in keys:
            if key not in columns:
                columns.insert(place, key)
            place = columns.index(key) + 1
    return columns


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else repr(value)
    # A path from the root begins no formula, and a script will want it as it was given.
    return value and in_quotes(value if value.startswith("/") else as_text(value))

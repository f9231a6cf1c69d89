"""Classifying a table's rows, which need no label, and the answers as data, text and CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats, Integers, Mask
from engine.core.errors import InputError, about_file
from engine.core.progress import Progress, unwatched
from engine.core.reprs import summary
from engine.core.wording import counted
from engine.files.opening import matched_rows
from engine.files.table_preview import cell_text
from engine.scene.projection import PROJECTIONS, placed
from engine.scene.scene import Scene
from engine.tables import Form, Table, read_table
from engine.tables.cells import in_quotes, is_number, write_number
from engine.tables.export_columns import ACTION, as_text, no_formula, posterior_name
from engine.tables.joining import PLAIN
from engine.tables.labels import ONLY_CLASS
from engine.tables.table import Column, unique_names

BLOCK_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Predictions:
    """An answer for each row of a table, in the table's order."""

    table: Table
    scene: Scene
    features: tuple[str, ...]  # those that the model decided from
    posterior: Floats  # (n, classes)
    decided: Integers  # (n,), indices into `scene.actions`
    tied: Mask  # (n,)
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return summary(self, "summary", "features")

    def __len__(self) -> int:
        return len(self.decided)

    @cached_property
    def actions(self) -> list[str]:
        return np.array(self.scene.actions, object)[self.decided].tolist()

    @cached_property
    def summary(self) -> str:
        counts = np.bincount(self.decided, minlength=len(self.scene.actions))
        pairs = zip(self.scene.actions, counts.tolist(), strict=True)
        answers = ", ".join(f"“{action}” for {counted(n, 'row')}" for action, n in pairs if n)
        return f"{self.heading}: {answers}"

    @property
    def heading(self) -> str:
        """What the answers are, by the name of the column that gave the classes."""
        return f"Predicted {self.scene.label or 'class'}"

    def own_cell(self, column: Column, row: int) -> str:
        """A cell as the file spells it, but with a point for a decimal comma."""
        if column.spellings is None:
            return cell_text(column, row)
        cell = column.spellings[row]
        has_comma = self.table.form.decimal_mark == "," and "," in cell and is_number(cell)
        return cell_text(column, row) if has_comma else cell

    def as_data(self) -> list[dict[str, Any]]:
        named = len(self.scene.loss)  # reject comes after these
        parts = self.table.lines, self.posterior, self.decided, self.tied
        actions = [*self.scene.actions[:named], None]
        return [
            {"line": line, "posterior": posterior, "action": actions[action], "tie": tie}
            for line, posterior, action, tie in zip(*(part.tolist() for part in parts), strict=True)
        ]

    def as_rows(self) -> list[list[str]]:
        """A heading and a row for each answer, with the first column that is no feature."""
        features = {name.rstrip("′").casefold() for name in self.scene.points.features}
        columns = self.table.columns if self.table.has_header else ()
        own = [c for c in columns if not c.is_empty and c.name.casefold() not in features][:1]
        rows = [
            ["Line", *(c.name for c in own), self.heading, *map(posterior_name, self.scene.names)]
        ]
        for row, line in enumerate(self.table.lines.tolist()):
            cells = (" ".join(self.own_cell(column, row).split()) for column in own)
            action = self.actions[row] + " (a tie)" * bool(self.tied[row])
            rows.append([str(line), *cells, action, *(f"{p:.4f}" for p in self.posterior[row])])
        return rows

    def as_csv(self, progress: Progress = unwatched) -> str:
        return answers_as_csv([("", self)], progress=progress)


def predict(model: Scene | Analysis, path: str | Path) -> Predictions:
    """The answers for the rows of a table file."""
    analysis = Analysis(model) if isinstance(model, Scene) else model
    with about_file(path):
        return classify(analysis, read_unlabelled(path, analysis.scene, analysis.progress))


def read_unlabelled(path: str | Path, scene: Scene, progress: Progress = unwatched) -> Table:
    """The table with a point in each row, however few and wide its rows are."""
    features = scene.points.features[: scene.measured]
    form = Form(joining=PLAIN, transposed=False, keeps_spellings=True, features=features)
    return read_table(path, form, progress)


def classify(analysis: Analysis, table: Table) -> Predictions:
    """The rows go through the scene's transforms and its projection, as those now stand."""
    scene = analysis.scene
    if not analysis.fit.present.any():
        raise InputError("the scene has no model yet to classify these rows; give it points")
    data = matched_rows(scene, _without_label(table, scene), (ONLY_CLASS,))
    if scene.layout in PROJECTIONS:
        made = placed(scene, data.values)
    else:  # the height that spreads the points of one feature is never looked at
        made = np.zeros((len(data.values), len(scene.points.features) - scene.measured))
    values = np.hstack([data.values, made])[:, list(analysis.columns)]
    log_likelihoods = analysis.log_likelihoods(values)

    notes = list(data.notes)
    if gaps := int(np.isnan(values[:, analysis.observed]).any(axis=1).sum()):
        notes.append(f"{counted(gaps, 'row')} with a gap, classified from whatever else is known")
    features = tuple(analysis.feature_names[k] for k in analysis.observed)
    posterior, decisions = (
        analysis.rule.posterior(log_likelihoods).T,
        analysis.rule.decide(log_likelihoods),
    )
    return Predictions(table, scene, features, posterior, *decisions, tuple(notes))


def _without_label(table: Table, scene: Scene) -> Table:
    """With no header to tell, a spare last column that holds only classes is the label."""
    *others, last = table.columns
    held = {*last.words, *map(write_number, last.distinct_numbers[: len(scene.names) + 1])}
    is_label = not table.has_header and len(others) >= scene.measured and held <= {*scene.names}
    return replace(table, columns=tuple(others)) if is_label else table


def answers_as_csv(
    answers: Sequence[tuple[str, Predictions]],
    *,
    by_file: bool = False,
    progress: Progress = unwatched,
) -> str:
    """One table's own columns, the posteriors and the action, by each of these scenes in turn."""
    classes = list(dict.fromkeys(name for _, each in answers for name in each.scene.names))
    own = [no_formula(column.name) for column in answers[0][1].table.columns]
    names = unique_names([*own, *["file"] * by_file, *map(posterior_name, classes), ACTION])
    blocks = [",".join(map(in_quotes, names))]
    for file, each in answers:
        for done, block in _blocks(each, [file] * by_file, classes):
            progress(done)
            blocks.append(block)
    return "\n".join([*blocks, ""])


def _blocks(
    answers: Predictions, constants: list[str], classes: list[str]
) -> Iterator[tuple[float, str]]:
    """The rows as CSV, a few at a time, each lot with the share of rows that precede it."""
    posteriors = dict(zip(answers.scene.names, answers.posterior.T, strict=True))
    actions = [in_quotes(as_text(name)) for name in answers.scene.actions]
    size = BLOCK_CELLS // (len(answers.table.columns) + len(classes))
    for start in range(0, len(answers), size):
        lines = (
            ",".join(
                [
                    *(_cell(answers.own_cell(column, row)) for column in answers.table.columns),
                    *map(_cell, constants),
                    *(write_number(posteriors[c][row]) if c in posteriors else "" for c in classes),
                    actions[answers.decided[row]],
                ]
            )
            for row in range(len(answers))[start : start + size]
        )
        yield start / len(answers), "\n".join(lines)


def _cell(text: str) -> str:
    return text if text.replace(".", "").isdecimal() or not text else in_quotes(no_formula(text))

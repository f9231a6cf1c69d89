"""A scene's points, with their posteriors and decisions, as CSV."""

import math
from collections.abc import Sequence

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.progress import Progress, unwatched
from engine.scene.feature_set import what_is_fitted
from engine.tables.cells import in_quotes, write_number
from engine.tables.export_columns import as_text, as_word, header

BLOCK_CELLS = 50_000


def points_as_csv(analysis: Analysis, progress: Progress = unwatched) -> bytes:
    """The CSV file. It omits derived columns and names the axes, so it reads back the same."""
    scene, points = analysis.scene, analysis.scene.points
    if not len(points):
        raise InputError("there are no points to export")
    seen = what_is_fitted(scene, analysis.columns)
    names = header(points.features[: scene.measured], scene.names, seen)
    # All rows at once: Parzen windows would gather their points afresh for every block.
    evaluated = analysis.log_likelihoods(points.columns(analysis.columns))
    size = BLOCK_CELLS // len(names)
    blocks = [",".join(map(in_quotes, names))]
    for start in range(0, len(points), size):
        progress(start / len(points))
        rows = slice(start, start + size)
        log_likelihoods = evaluated[:, rows]
        columns = [
            *map(_feature, points.values[rows, : scene.measured].T, points.categories),
            _names(scene.names, points.labels[rows]),
            _names([str(role) for role in Role], points.roles[rows]),
            *map(_numbers, analysis.rule.posterior(log_likelihoods)),
            _names(scene.actions, analysis.rule.decide(log_likelihoods).actions),
        ]
        blocks.append("\r\n".join(map(",".join, zip(*columns, strict=True))))
    return "\r\n".join([*blocks, ""]).encode("utf-8-sig")  # without a BOM, Excel garbles names


def _feature(values: Floats, words: tuple[str, ...]) -> list[str]:
    if not words:
        return _numbers(values)
    cells = np.array([*(in_quotes(as_word(word)) for word in words), ""], object)
    return cells[np.nan_to_num(values, nan=-1).astype(int)].tolist()


def _numbers(values: Floats) -> list[str]:
    return ["" if math.isnan(value) else write_number(value) for value in values.tolist()]


def _names(names: Sequence[str], indices: Integers) -> list[str]:
    return np.array([in_quotes(as_text(name)) for name in names], object)[indices].tolist()

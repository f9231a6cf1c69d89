"""Scores as a table of words, which reads the same in the window and in a report.

The plain share of mistakes comes first, with its count. A column appears only if it is in use.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.integration import BayesFloor, IntegratedScores
from engine.analysis.sources import Source, evaluation_on, scores_on
from engine.core.wording import fixed, percent
from engine.decision.evaluation import Evaluation
from engine.decision.intervals import Interval
from engine.decision.scores import Scores

WEIGHTED = "At these priors"
UNDEFINED = "undefined"


@dataclass(frozen=True)
class Figures:
    """One row of the table. None stands for what is not known, or does not apply."""

    # Under the priors in force. On points they need some of each class whose prior is above 0.
    error: float | None = None
    risk: float | None = None
    rejected: float | None = None
    interval: Interval | None = None
    # On points, each of which counts alike.
    count: int | None = None
    wrong: int | None = None
    plain_error: float | None = None
    plain_risk: float | None = None
    plain_rejected: float | None = None
    plain_interval: Interval | None = None
    monte_carlo: bool = False

    @property
    def is_weighted(self) -> bool:
        """Whether the priors give other figures than the plain count does."""
        pairs = (self.error, self.plain_error), (self.risk, self.plain_risk)
        return self.count is not None and any(
            ours is None or plain is None or abs(ours - plain) > 1e-12 * abs(plain)
            for ours, plain in pairs
        )


class Column(NamedTuple):
    key: str
    heading: str
    texts: list[str]


def figures_on(
    analysis: Analysis, source: Source, precise: bool = True, *, intervals: bool = True
) -> Figures | None:
    """A source's row, or None if it has nothing to be scored on."""
    if evaluation := evaluation_on(analysis, source):
        return counted_figures(evaluation, intervals=intervals)
    scores = scores_on(analysis, source, precise)
    return figures_of(scores) if scores else None


def figures_of(scores: Scores) -> Figures:
    """The figures under the scores' own priors, without counts."""
    is_random = isinstance(scores, IntegratedScores) and scores.monte_carlo
    return Figures(scores.error, scores.risk, scores.rejected, monte_carlo=is_random)


def counted_figures(evaluation: Evaluation, *, intervals: bool = True) -> Figures:
    scores, plain = evaluation.scores, evaluation.plain
    assert plain
    return replace(
        figures_of(scores) if scores else Figures(),
        interval=scores.interval if scores and intervals else None,
        count=plain.count,
        wrong=plain.wrong,
        plain_error=plain.wrong / plain.count,
        plain_risk=plain.risk,
        plain_rejected=plain.rejected,
        plain_interval=plain.interval if intervals else None,
    )


def is_zero_one(loss: Sequence[Sequence[float]]) -> bool:
    """Whether the risk is just the error: every mistake costs 1, and no action declines."""
    return np.array_equal(loss, 1 - np.eye(len(loss[0])))


def floor_rows(floor: BayesFloor, loss: Sequence[Sequence[float]]) -> dict[str, Figures]:
    """The best rules on the truth, by title. Unless the loss is 0-1, they are two rules."""
    if is_zero_one(loss):
        return {"Least true error": Figures(floor.error, floor.risk)}
    may_decline = len(loss) > len(loss[0])
    return {
        "Bayes rule": Figures(floor.rule_error, floor.risk),
        "Least without reject" if may_decline else "Least true error": Figures(floor.error),
    }


def columns(rows: Sequence[Figures], loss: Sequence[Sequence[float]]) -> list[Column]:
    """The columns that are in use. Those from the weighted error on are under the priors."""
    is_weighted = any(row.is_weighted for row in rows)
    table = [Column("wrong", "Wrong", list(map(wrong_of, rows)))]
    if is_weighted:
        table += [
            Column("plain_error", "Error", [_percent(row.plain_error) for row in rows]),
            Column("interval", "95% interval", [_range(row.plain_interval) for row in rows]),
        ]
    errors = [UNDEFINED if row.count and row.error is None else _percent(row.error) for row in rows]
    intervals = ["Monte Carlo" if row.monte_carlo else _range(row.interval) for row in rows]
    table += [
        Column("error", WEIGHTED if is_weighted else "Error", errors),
        Column("interval", "95% interval", intervals),
    ]
    if len(loss) > len(loss[0]):
        table += [
            Column("rejected", "Rejected", [_percent(row.rejected) for row in rows]),
            Column("right", "Right", [_percent(_right(row)) for row in rows]),
            Column("accepted", "If accepted", [_percent(_among_accepted(row)) for row in rows]),
        ]
    if not is_zero_one(loss):
        table.append(Column("risk", "Risk", [risk_text(row.risk) for row in rows]))
    return [column for column in table if any(column.texts)]


def in_words(row: Figures, loss: Sequence[Sequence[float]]) -> str:
    """A row as a phrase, such as "101 of 252, 40.1% (95% interval 34.2% – 46.2%)"."""

    def error(value: float | None, interval: Interval | None) -> str:
        text = _percent(value) or UNDEFINED
        return f"{text} (95% interval {_range(interval)})" if interval else text

    text = error(row.error, row.interval)
    if row.is_weighted:
        text = f"{error(row.plain_error, row.plain_interval)}; {WEIGHTED.lower()} {text}"
    if row.rejected:
        text += f", rejected {percent(row.rejected)}"
    if row.risk is not None and not is_zero_one(loss):
        text += f", risk {risk_text(row.risk)}"
    return f"{wrong_of(row)} wrong, {text}" if row.count else f"error {text}"


def wrong_of(row: Figures) -> str:
    return f"{row.wrong:,} of {row.count:,}" if row.count else ""


def risk_text(risk: float | None) -> str:
    return "" if risk is None else fixed(risk, 3 if abs(risk) < 10 else 1)


def _right(row: Figures) -> float | None:
    if row.error is None or row.rejected is None:
        return None
    return round(1 - row.error - row.rejected, 12) + 0.0


def _among_accepted(row: Figures) -> float | None:
    error, right = row.error, _right(row)
    return None if error is None or right is None or not error + right else error / (error + right)


def _percent(value: float | None) -> str:
    return "" if value is None else percent(value)


def _range(interval: Interval | None) -> str:
    return " – ".join(map(percent, interval)) if interval else ""

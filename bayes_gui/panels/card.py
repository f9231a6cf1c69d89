"""The model card: the discriminant, the boundary, and what was learnt about each class."""

import math
import textwrap
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QWidget

from bayes_gui.widgets.formula import Formula, typeset
from bayes_gui.widgets.layout import column
from bayes_gui.widgets.readout import Cell, Readout, class_cell, heading
from bayes_gui.worker import Job, Stage
from engine.analysis import Analysis
from engine.card import Card, ClassCard, model_card
from engine.wording import number, percent

MOST_NUMBERS = 40
LINE_LETTERS = 52


class Contents(NamedTuple):
    formula: bytes
    rows: list[list[Cell]]


class CardPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.formula = Formula("Discriminant")
        self.table = Readout("Model card", (8, 8.5, 0), row_height=1.55)
        self.setLayout(column(self.formula, self.table, None, spacing=0))

    def job(self, stage: Stage) -> Job | None:
        return _contents if stage is Stage.LIVE else None

    def show_result(self, contents: Contents | None) -> None:
        formula, rows = contents or (b"", [])
        self.formula.show_svg(formula)
        self.table.show_cells(rows)


def _contents(analysis: Analysis) -> Contents:
    card = model_card(analysis)
    groups = [(Cell("Model", bold=True, left=True), _model_facts(card))]
    groups += [
        (class_cell(analysis.scene.classes[each.label]), _class_facts(each))
        for each in card.classes
    ]
    rows = [
        [
            Cell("") if index or line else title,
            heading("" if line else name, left=True),
            Cell(part, tip=text, left=True),
        ]
        for title, facts in groups
        for index, (name, text) in enumerate(facts.items())
        for line, part in enumerate(textwrap.wrap(text, LINE_LETTERS))
    ]
    return Contents(typeset(card.formula), rows)


def _model_facts(card: Card) -> dict[str, str]:
    count = card.parameter_count
    facts = {"parameters": "none: it keeps its points" if count is None else f"{count:,}"}
    if card.log_likelihood is not None:
        value = number(card.log_likelihood, 6)
        facts["log-likelihood"] = f"{value}, of the training {card.likelihood_of}"
    if card.boundary:
        facts["boundary"] = card.boundary
        if card.equation:
            facts["equation"] = card.equation
    if bounds := card.bounds:
        chernoff, bhattacharyya = percent(bounds.chernoff), percent(bounds.bhattacharyya)
        facts["error bounds"] = (
            f"Chernoff {chernoff}, Bhattacharyya {bhattacharyya}, if the fit is true"
        )
    return facts


def _class_facts(card: ClassCard) -> dict[str, str]:
    facts = {name: _listed(value) for name, value in card.parameters.items()}
    if card.eigen_axes and len(card.eigen_axes.deviations) == 2:  # only a plane has angles
        facts["eigen-axes"] = "; ".join(
            f"σ = {number(deviation)} at {math.degrees(math.atan2(y, x)):.0f}°"
            for deviation, (x, y) in zip(*card.eigen_axes, strict=True)
        )
    if card.entropy is not None:
        rough = f"≈ {card.entropy:.1f} nats (Monte Carlo)"
        facts["entropy"] = rough if card.monte_carlo else f"{number(card.entropy, 4)} nats"
    return facts


def _listed(value: ArrayLike) -> str:
    array = np.asarray(value, dtype=float)
    if array.size > MOST_NUMBERS:
        return f"{array.size:,} numbers"
    if not array.ndim:
        return number(float(array), 4)
    return f"[{', '.join(map(_listed, array))}]"

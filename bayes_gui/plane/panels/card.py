"""The model card: the discriminant, the boundary, and what was learnt about each class."""

import math
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, enable
from bayes_gui.widgets.formula import Formula, typeset
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.readout import Cell, Readout, class_cell, heading, wrapped
from engine.analysis.analysis import Analysis
from engine.card import ClassCard, ModelCard, model_card
from engine.core.wording import number, percent
from engine.decision.conic import Equation

MOST_NUMBERS = 40
TITLE_WIDTH, NAME_WIDTH, SCROLL_BAR = 8, 8.5, 2  # ems
COPY_TIP = "Put the boundary's equation on the clipboard, as text."
NO_EQUATION = "Only a line or a conic between two classes has an equation."


class Fact(NamedTuple):
    name: str
    value: str | Equation


class Contents(NamedTuple):
    formula: bytes
    groups: list[tuple[Cell, list[Fact]]]  # the model's facts, then each class's, under a title
    boundary: str  # to copy


class ParametersPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._contents = Contents(b"", [], "")
        self.formula = Formula("Discriminant")
        self.copy = button("Copy equation", COPY_TIP, self.copy_equation, flat=True)
        self.table = Readout("Model card", (TITLE_WIDTH, NAME_WIDTH, 0), row_height=1.55)
        self.setLayout(column(row(self.formula, self.copy), self.table, None, spacing=0))

    def copy_equation(self) -> None:
        QGuiApplication.clipboard().setText(self._contents.boundary)

    def job(self, phase: Phase) -> Job | None:
        return _contents if phase is Phase.LIVE else None

    def show_result(self, contents: Contents | None) -> None:
        self._contents = contents or Contents(b"", [], "")
        self.formula.show_svg(self._contents.formula)
        if bool(self._contents.boundary) != self.copy.isEnabled():
            enable(self.copy, COPY_TIP, unless="" if self._contents.boundary else NO_EQUATION)
        self._show_facts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_facts()

    def _show_facts(self) -> None:
        room = self.width() - em(TITLE_WIDTH + NAME_WIDTH + SCROLL_BAR)
        rows = [
            [
                Cell("") if index or line else title,
                heading("" if line else name, left=True),
                Cell(part, tip=str(value), left=True),
            ]
            for title, facts in self._contents.groups
            for index, (name, value) in enumerate(facts)
            for line, part in enumerate(_lines(value, room))
        ]
        self.table.show_cells(rows)


def _lines(value: str | Equation, room: float) -> list[str]:
    """An equation breaks between terms, and so that no line reads as an equation of its own."""
    width = TextStyle().width
    if width(str(value)) <= room:
        return [str(value)]
    if isinstance(value, str):
        return wrapped(value.split(), width, room)
    first, *more = value.right
    sides = value.left, [f"= {first}", *more]
    return [line for terms in sides for line in wrapped(terms, width, room)]


def _contents(analysis: Analysis) -> Contents:
    card = model_card(analysis)
    groups = [(Cell("Model", bold=True, left=True), _model_facts(card))]
    for each in card.classes:
        facts = list(starmap(Fact, _class_facts(each).items()))
        groups.append((class_cell(analysis.scene.classes[each.label]), facts))
    boundary = "\n".join(f"{edge.equation}\n{edge.sides}" for edge in card.edges)
    return Contents(typeset(card.formula), groups, boundary)


def _model_facts(card: ModelCard) -> list[Fact]:
    count = card.parameter_count
    facts = [
        Fact("parameters", "none: it stores all its points" if count is None else f"{count:,}")
    ]
    if card.log_likelihood is not None:
        value = number(card.log_likelihood, 6)
        facts.append(Fact("log-likelihood", f"{value}, of the training {card.likelihood_of}"))
    if card.boundary:
        facts.append(Fact("boundary", card.boundary))
    for edge in card.edges:
        facts += [Fact("equation", edge.equation), Fact("its sides", edge.sides)]
    if bounds := card.bounds:
        chernoff, bhattacharyya = percent(bounds.chernoff), percent(bounds.bhattacharyya)
        text = f"Chernoff {chernoff}, Bhattacharyya {bhattacharyya}, if the fit is right"
        facts.append(Fact("error bounds", text))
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

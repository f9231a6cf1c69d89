"""The fitted parameters: the discriminant, the boundary, and what was learnt of each class."""

import math
import re
from itertools import islice, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.panels.card_rule import stated_rule
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, enable
from bayes_gui.widgets.formula import Formula, Typeset, typeset_to_fit
from bayes_gui.widgets.layout import column
from bayes_gui.widgets.readout import MARGIN, Cell, Readout, class_cell, heading, wrapped
from engine.analysis.analysis import Analysis
from engine.card import ClassCard, ModelCard, model_card
from engine.core.wording import number, percent
from engine.decision.conic import Equation

MOST_NUMBERS = 40
MOST_PARAMETERS = 50  # listed for one class; a mixture of 20 components has 41
TITLE_WIDTH, NAME_WIDTH, SCROLL_BAR = 8, 8.5, 2  # ems
ROOM_FOR_COLUMNS = 36  # ems; with less, each value goes under its name
IN_SUMMARY = "parameters", "boundary"  # which the Model card already shows
DECISION = Cell("Decision", bold=True, left=True)  # a narrow card leaves it to the Decision card
COPY_TIP = "Put the boundary's equation on the clipboard, as text."
NO_EQUATION = "Only a line or a conic between two classes has an equation."


class Fact(NamedTuple):
    name: str
    value: str | Equation


class Contents(NamedTuple):
    formula: Typeset
    groups: list[tuple[Cell, list[Fact]]]  # the model's facts, then each class's, under a title
    boundary: str  # to copy
    rule: Typeset = Typeset()  # unless the largest discriminant decides


NOTHING = Contents(Typeset(), [], "")


class ParametersPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._contents = NOTHING
        self.formula = Formula("Discriminant")
        self.rule = Formula("Decision rule")
        self.rule.hide()
        self.copy = button("Copy equation", COPY_TIP, self.copy_equation, flat=True)
        self.table = Readout("Model card", (0,), row_height=1.55, most_rows=999)
        self.setLayout(
            body := column(self.formula, self.rule, self.copy, self.table, None, spacing=0)
        )
        body.setAlignment(self.copy, Qt.AlignmentFlag.AlignLeft)

    def copy_equation(self) -> None:
        QGuiApplication.clipboard().setText(self._contents.boundary)

    def job(self, phase: Phase) -> Job | None:
        return _contents if phase is Phase.LIVE else None

    def show_result(self, contents: Contents | None) -> None:
        before, self._contents = self._contents, contents or NOTHING
        self.formula.show_typeset(self._contents.formula)
        self.rule.show_typeset(self._contents.rule)
        self.rule.setVisible(bool(self._contents.rule.whole))
        if bool(self._contents.boundary) != self.copy.isEnabled():
            enable(self.copy, COPY_TIP, unless="" if self._contents.boundary else NO_EQUATION)
        self._show_facts()
        self.table.hold_height(afresh=_outline(before) != _outline(self._contents))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._show_facts()
            self.table.hold_height(afresh=True)

    def _show_facts(self) -> None:
        is_wide = self.width() >= em(ROOM_FOR_COLUMNS)
        self.table.widths = (TITLE_WIDTH, self._name_width(), 0) if is_wide else (0,)
        self.table.show_cells(self._in_columns() if is_wide else self._stacked())

    def _name_width(self) -> float:
        """In ems: room for a weight that is named after a feature's value, up to half the card."""
        widest = max(map(TextStyle().width, set(_outline(self._contents))), default=0)
        return max(NAME_WIDTH, min(widest + 2 * MARGIN, self.width() / 2) / em())

    def _stacked(self) -> list[list[Cell]]:
        room, cells = self.width() - 2 * MARGIN, []
        for title, facts in (group for group in self._contents.groups if group[0] is not DECISION):
            cells += [title._replace(bold=True)] if title.marker else []
            for name, value in (fact for fact in facts if fact.name not in IN_SUMMARY):
                cells.append(heading(name, left=True))
                cells += [Cell(line, tip=str(value), left=True) for line in _lines(value, room)]
        return [[cell] for cell in cells]

    def _in_columns(self) -> list[list[Cell]]:
        room = self.width() - em(TITLE_WIDTH + self._name_width() + SCROLL_BAR)
        return [
            [
                Cell("") if index or line else title,
                heading("" if line else name, left=True),
                Cell(part, tip=str(value), left=True),
            ]
            for title, facts in self._contents.groups
            for index, (name, value) in enumerate(facts)
            for line, part in enumerate(_lines(value, room))
        ]


def _outline(contents: Contents) -> list[str]:
    return [fact.name for _, facts in contents.groups for fact in facts]


def _lines(value: str | Equation, room: float) -> list[str]:
    """An equation breaks between terms, and so that no line reads as an equation of its own."""
    width = TextStyle().width
    if width(str(value)) <= room:
        return [str(value)]
    if isinstance(value, str):
        matrix_rows = value.replace("], ", "],\n ").split("\n")
        return [line for each in matrix_rows for line in wrapped(each.split(), width, room)]
    first, *more = value.right
    sides = value.left, [f"= {first}", *more]
    pieces = ([piece for term in terms for piece in _broken(term, room)] for terms in sides)
    return [line for side in pieces for line in wrapped(side, width, room)]


def _broken(term: str, room: float) -> list[str]:
    """A term that no line can hold breaks between its factors, and failing that between words."""
    width = TextStyle().width
    factors = [term] if width(term) <= room else re.split("(?=·)", term)
    return [line for factor in factors for line in wrapped(factor.split(), width, room)]


def _contents(analysis: Analysis) -> Contents:
    card, rule = model_card(analysis), stated_rule(analysis)
    groups = [
        (DECISION, list(starmap(Fact, rule.facts))),
        (Cell("Model", bold=True, left=True), _model_facts(card)),
    ]
    for each in card.classes:
        facts = list(starmap(Fact, _class_facts(each).items()))
        groups.append((class_cell(analysis.scene.classes[each.label]), facts))
    boundary = "\n".join(f"{edge.equation}\n{edge.sides}" for edge in card.edges)
    deciding = typeset_to_fit(rule.formula) if rule.formula else Typeset()
    return Contents(typeset_to_fit(card.formula), groups, boundary, deciding)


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
    listed = islice(card.parameters.items(), MOST_PARAMETERS)
    facts = {name: _listed(value) for name, value in listed}
    if more := len(card.parameters) - len(facts):
        facts[f"and {more:,} more"] = "which report --parameters lists"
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

"""Bayes' rule, worked with the numbers at the probe."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, qGray
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.theme import colour, em, font
from bayes_gui.widgets.controls import Card, label, styled, tooltip
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.readout import Cell, Readout, class_cell, heading
from bayes_gui.worker import Job, Stage
from engine.analysis import Analysis
from engine.arrays import log_sum_exp
from engine.errors import InputError
from engine.probe import Probe
from engine.scene import Scene
from engine.wording import exponential, fixed, fraction, parse_number

MOST_WORKED_LETTERS = 18


class Working(NamedTuple):
    bayes: list[list[Cell]]
    risks: list[list[Cell]]
    verdict: str
    ink: str


class ProbePanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        self.place = [NumberField(f"Probe {axis}", f"The probe's {axis}.") for axis in "xy"]
        super().__init__("Probe", None, label("at", muted=True), *self.place)
        self.document = document
        self.bayes = Readout("Bayes’ rule", (0, 4.4, 3.6, 4.6, 3.7), row_height=1.6, most_rows=6)
        self.risks = Readout("Risks", (8.4, 0), row_height=1.6, most_rows=5)
        self.verdict = Verdict()
        rule = styled(QFrame(), "rule")
        rule.setFixedHeight(1)
        self.add(self.bayes, rule, self.risks, self.verdict)
        for axis, field in enumerate(self.place):
            field.entered.connect(partial(self._move, axis))
        document.watch(lambda scene: (scene.view.probe, scene.view.bounds), self._show_place)

    def job(self, stage: Stage) -> Job | None:
        return _working if stage is Stage.LIVE else None

    def show_result(self, working: Working | None) -> None:
        working = working or Working([], [], "No model yet", "faint")
        self.bayes.show_cells(working.bayes)
        self.risks.show_cells(working.risks)
        self.verdict.show_text(working.verdict, working.ink)

    def _show_place(self, _: object) -> None:
        view = self.document.scene.view
        for field, value, (low, high) in zip(
            self.place, view.probe or (), view.bounds or (), strict=False
        ):
            field.step = 10 ** math.floor(math.log10(high - low) - 1.5)
            field.show_value(value)

    def _move(self, axis: int, text: str) -> None:
        place = list(self.document.probe)
        try:
            place[axis] = parse_number(text)
        except InputError as error:
            self.document.refused.emit(str(error))
        self.document.look(probe=tuple(place))


class Verdict(QWidget):
    """The action, on its own colour."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Action at the probe")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.text, self._ink = "", "faint"

    def sizeHint(self) -> QSize:
        return QSize(em(10), em(2.2))

    def show_text(self, text: str, ink: str) -> None:
        if (text, ink) != (self.text, self._ink):
            self.text, self._ink = text, ink
            self.setToolTip(tooltip(text))
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        paper = colour(self._ink)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(paper)
            painter.drawRoundedRect(QRectF(self.rect()), 6, 6)
            painter.setPen(colour("ink" if qGray(paper.rgb()) > 145 else "card"))
            painter.setFont(font(bold=True))
            text = painter.fontMetrics().elidedText(
                self.text, Qt.TextElideMode.ElideRight, self.width() - em()
            )
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)


def _working(analysis: Analysis) -> Working | None:
    scene = analysis.scene
    if not scene.view.probe or not analysis.fit.present.any():
        return None
    probe = analysis.probe(scene.view.probe)
    names_class = probe.action < len(scene.classes)
    return Working(
        _bayes_cells(scene, probe, analysis.has_density),
        [_risk_cells(scene, probe, action) for action in analysis.rule.options],
        _verdict(scene, probe),
        scene.classes[probe.action].colour if names_class else "muted",
    )


def _bayes_cells(scene: Scene, probe: Probe, has_density: bool) -> list[list[Cell]]:
    first = heading("p(x|ω)", "The likelihood: the class's density at the probe. It may exceed 1.")
    shift = 0.0
    if not has_density:
        first = heading(
            "∝ p(x|ω)", "This model has no density. Only the ratios of these numbers mean anything."
        )
        shift = float(np.nan_to_num(log_sum_exp(probe.log_likelihoods), neginf=0))
    evidence = exponential(probe.log_evidence - shift)
    rows = [
        [
            Cell(""),
            first,
            heading("× P(ω)", "The prior."),
            heading("= joint", "Likelihood times prior. The joints sum to the evidence, p(x)."),
            heading("P(ω|x)", "The posterior: the joint divided by the evidence."),
        ]
    ]
    numbers = zip(
        probe.log_likelihoods - shift,
        probe.priors,
        probe.log_joint - shift,
        probe.posterior,
        strict=True,
    )
    for each, (log_likelihood, prior, log_joint, posterior) in zip(
        scene.classes, numbers, strict=True
    ):
        texts = exponential(log_likelihood), fixed(prior), exponential(log_joint)
        rows.append(
            [
                class_cell(each),
                *(Cell(t, scale=0.95) for t in texts),
                Cell(fixed(posterior), bold=True),
            ]
        )
    if has_density:
        total = [
            heading("p(x) =", "The evidence: the sum of the joints."),
            Cell(evidence, "muted", 0.95),
        ]
        rows.append([Cell(""), Cell(""), *total, Cell("")])
    return rows


def _risk_cells(scene: Scene, probe: Probe, action: int) -> list[Cell]:
    """The sum in full if it fits, else without its zero terms, else only its total."""
    pairs = list(zip(scene.loss_rows[action], probe.posterior, strict=True))
    sums = (
        " + ".join(f"{fraction(cost)}×{p:.3f}" for cost, p in pairs),
        " + ".join(
            f"{p:.3f}" if cost == 1 else f"{fraction(cost)}×{p:.3f}" for cost, p in pairs if cost
        ),
    )
    worked = next((f"{text} = " for text in sums if 0 < len(text) <= MOST_WORKED_LETTERS), "")
    name, risk = scene.actions[action], fixed(probe.risks[action])
    return [
        heading(
            f"Risk of {name}",
            f"The risk of “{name}”: each loss times its class's posterior.",
            left=True,
        ),
        Cell(worked + risk, scale=0.95, bold=action == probe.action),
    ]


def _verdict(scene: Scene, probe: Probe) -> str:
    name = scene.actions[probe.action]
    act = f"Say {name}" if probe.action < len(scene.classes) else "Reject"
    if probe.log_evidence == -math.inf:
        return f"{act}: no evidence, so priors decide"
    if probe.tied:
        return f"A tie. {act}, which is listed first"
    if probe.action >= len(scene.classes):
        return f"{act}: any answer would risk more"
    return (
        act
        if probe.action == probe.likeliest
        else f"{act}, though {scene.names[probe.likeliest]} is likelier"
    )

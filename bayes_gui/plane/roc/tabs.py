"""The plots beside the ROC: score histograms, calibration, and risk against the prior."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from bayes_gui.plane.roc.chart import Chart
from bayes_gui.plane.roc.reading import RocState
from bayes_gui.style.drawing import fill, pen, stroke
from bayes_gui.style.theme import colour, em
from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.points import Role
from engine.core.wording import fixed
from engine.decision.detection import (
    PRIORS,
    Calibration,
    Chance,
    Histograms,
    calibration,
    calibration_by_chance,
    risk_against_prior,
    score_histograms,
)
from engine.decision.working import log_threshold_text
from engine.scene import edits


class HistogramChart(Chart):
    caption = "Ratios"
    tip = "Histograms of each class's score, the log-likelihood ratio. Drag the threshold."
    gesture = "Move threshold"
    is_square = False
    content: Histograms

    @staticmethod
    def prepare(analysis: Analysis, reading: RocState) -> Histograms:
        assert reading.curve
        return analysis.memo("score histograms", score_histograms, reading.curve)

    def set_axes(self) -> None:
        edges, *shares = self.content
        bounds = (edges[0], edges[-1]), (0, 1.2 * np.max(shares))
        self.show_axes(bounds, "log-likelihood ratio", "share")

    def drag_to(self, reading: RocState, pixel: Floats) -> None:
        self.set_threshold(float(self.plane.to_plane(pixel)[0]))

    def paint_content(self, painter: QPainter) -> None:
        edges, *shares = self.content
        for ink, heights in zip(self.reading.inks, shares, strict=True):
            steps = self.pixels(np.stack([edges.repeat(2), np.pad(heights.repeat(2), 1)], axis=1))
            fill(painter, steps, colour(ink, 0.25))
            stroke(painter, steps, pen(ink, em(1.3) / 10, square=True))
        if (threshold := self.reading.threshold) is not None:
            x = np.clip(threshold, edges[0], edges[-1])
            self.curve(painter, [(x, 0), (x, self.plane.top)], "ink", 1.6)
            lines = [("threshold", "ink"), (log_threshold_text(threshold), "ink")]
            self.write(painter, lines, "left" if x > edges.mean() else "right", "top")


class CalibrationChart(Chart):
    caption = "Calibration"
    tip = "How often the class really occurs, among cases that are given each posterior."
    content: tuple[Calibration, Chance | None]  # true distributions leave nothing to chance

    @staticmethod
    def prepare(analysis: Analysis, reading: RocState) -> tuple[Calibration, Chance | None]:
        assert reading.curve
        positive, rest = reading.contrast

        def share(priors: Floats) -> float:
            return float(priors[positive] / (priors[positive] + priors[rest > 0].sum() or 1))

        curve, believed = reading.curve, share(analysis.rule.priors)
        if reading.source == "true":
            inputs = curve, share(analysis.priors), believed
            return analysis.memo("calibration", calibration, *inputs), None
        counts = analysis.sample(Role[reading.source.upper()]).counts
        priors = analysis.priors_on_points
        inputs = curve, share(counts / counts.sum() if priors is None else priors), believed
        negatives = 1 / float((rest**2 / counts.clip(1)).sum())  # Kish's effective sample size
        sizes = negatives, float(counts[positive])
        return (
            analysis.memo("calibration", calibration, *inputs),
            analysis.memo("calibration by chance", calibration_by_chance, *inputs, sizes),
        )

    def set_axes(self) -> None:
        self.show_axes(((0, 1), (0, 1)), "posterior", "really so")

    def paint_content(self, painter: QPainter) -> None:
        (bins, chance), ink = self.content, self.reading.inks[1]
        lines = [(f"mean gap {bins.error:.3f}", "ink")]
        if chance:
            xs = np.concatenate([[0], bins.predicted, [1], bins.predicted[::-1]])
            ys = np.concatenate([[0], chance.low, [1], chance.high[::-1]])
            fill(painter, self.pixels(np.stack([xs, ys], axis=1)), colour("faint", 0.25))
            is_within = round(bins.error, 3) <= round(chance.error, 3)
            verdict = f"{'within' if is_within else 'beyond'} chance (up to {chance.error:.3f})"
            lines.append((verdict, "ink"))
        places = np.stack([bins.predicted, bins.observed], axis=1)
        stroke(painter, self.pixels([(0, 0), (1, 1)]), pen("faint", 1))
        self.curve(painter, places, ink, 1.4)
        for place, mass in zip(places, bins.masses, strict=True):
            self.dot(painter, place, ink, "card", 0.28 + 0.35 * np.sqrt(mass))
        self.write(painter, lines, "left", "top")
        if chance:
            self.write(painter, [("grey: chance, 95%", "muted")], "right", "bottom")


class Risks(NamedTuple):
    retuned: Floats  # at each of `PRIORS`
    frozen: Floats  # at priors 0 and 1
    pinned: Floats | None
    prior: float


class PriorChart(Chart):
    caption = "Prior"
    tip = "Risk against the prior: of a rule that follows it, and of this rule left as it is."
    gesture = "Change priors"
    is_square = False
    content: Risks

    @staticmethod
    def prepare(analysis: Analysis, reading: RocState) -> Risks | str:
        rule, positive, pinned = analysis.bayes_rule, reading.contrast.positive, reading.pinned
        frozen = reading.class_risks(rule.loss)
        if frozen is None or reading.negative is None or not reading.curve:
            return "This plot needs just two classes."
        loss = rule.loss[rule.options][:, [reading.negative, positive]]
        retuned = analysis.memo("risk against prior", risk_against_prior, reading.curve, loss)
        is_comparable = pinned and pinned.contrast.positive == positive
        before = pinned.class_risks(rule.loss) if pinned and is_comparable else None
        return Risks(retuned, frozen, before, float(analysis.priors[positive]))

    def set_axes(self) -> None:
        retuned, reading = self.content.retuned, self.reading
        low, name = min(0, retuned.min()), reading.positive_name
        high = low + 1.8 * (retuned.max() - low or 1)
        self.show_axes(((0, 1), (low, high)), f"prior of {name}", "risk")

    def drag_to(self, reading: RocState, pixel: Floats) -> None:
        prior = round(float(self.plane.to_plane(pixel)[0].clip(0, 1)), 3)
        if reading.scores:
            priors = reading.scores.priors.tolist()
            priors[reading.negative or 0] = 1  # so that it takes the rest, even from 0
            self.document.edit(
                self.gesture, edits.set_prior, priors, reading.contrast.positive, prior
            )

    def paint_content(self, painter: QPainter) -> None:
        retuned, frozen, pinned, prior = self.content
        painter.save()
        painter.setClipRect(self.frame)
        for ends, ink in (pinned, "faint"), (frozen, "ink"):
            if ends is not None:
                self.curve(painter, [(0, ends[0]), (1, ends[1])], ink, 1.2)
        self.curve(painter, np.stack([PRIORS, retuned], axis=1), self.reading.inks[1], 1.8)
        painter.restore()
        risk = min(np.interp(prior, (0, 1), frozen), self.plane.top)
        self.dot(painter, (prior, risk), "ink", "card", 0.5)
        worst = f"this rule, frozen: at worst {fixed(frozen.max())}"
        lines = [(worst, "ink"), ("following the prior", self.reading.inks[1])]
        self.write(painter, lines, "centre", "bottom")  # under the arch

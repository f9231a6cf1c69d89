"""The ten posterior bars, and the action that follows."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.state.document import Document
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style import theme
from bayes_gui.style.drawing import pen, smooth_painter
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import described, label
from bayes_gui.widgets.layout import Card
from bayes_gui.widgets.verdict import Verdict, verdict_of
from engine.core.rounding import written
from engine.core.wording import exponential, fixed, number
from engine.decision.probe import Probe
from engine.digits.analysis import DigitsAnalysis
from engine.digits.scene import CLASSES, DigitsScene

DECADES = 60  # that the logarithmic bars span
SCALES = {False: "Linear", True: "Log"}
SCALE_TIPS = {
    False: "Bars as long as the posteriors.",
    True: f"Bars from 1e-{DECADES} to 1, so that the runners-up show.",
}
BARS_TIP = (
    "Each digit's posterior, and its log-likelihood if the model has a density. "
    "With reject allowed, a digit is named only if its bar reaches the dashed line."
)
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class Posterior(NamedTuple):
    probe: Probe
    has_density: bool
    is_log: bool
    reject: float | None
    verdict: str


class PosteriorPanel(Card):
    def __init__(self, document: Document[DigitsScene]) -> None:
        self.scale = Segmented("Scale of the bars", SCALES, SCALE_TIPS)
        super().__init__("Posterior", None, self.scale)
        self.bars, self.verdict = Bars(), Verdict()
        self.risks = label(muted=True, shrinks=True, wrap=theme.look.is_presenting)
        self.verdict.setAccessibleName("Action for this digit")
        self.add(self.bars, self.risks, self.verdict)
        self.scale.chosen.connect(lambda is_log: document.look(log_bars=is_log))
        document.watch(lambda scene: scene.view.log_bars, self.scale.show_value)

    def job(self, phase: Phase) -> Job | None:
        return _posterior if phase is Phase.LIVE else None

    def show_result(self, shown: Posterior | None) -> None:
        self.bars.show_posterior(shown)
        if not shown:
            self.risks.clear()
            self.verdict.show_text("No model yet", "faint")
            return
        probe = shown.probe
        right = probe.rounded_posterior[probe.likeliest]
        risks = f"Risk of deciding “{probe.likeliest}”: 1 − {right} = {1 - right}"
        if shown.reject is not None:
            risks += f" · reject: {number(shown.reject)}"
        self.risks.setText(risks)
        is_digit = probe.action < len(CLASSES)
        self.verdict.show_text(shown.verdict, CLASSES[probe.action].colour if is_digit else "muted")


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Posterior bars", BARS_TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.reading: Posterior | None = None

    def minimumSizeHint(self) -> QSize:
        return QSize(em(16), em(14))

    def show_posterior(self, shown: Posterior | None) -> None:
        self.reading = shown
        shares = enumerate(shown.probe.posterior if shown else ())
        self.setAccessibleDescription(", ".join(f"{k}: {share:.3f}" for k, share in shares))
        self.update()

    def track(self, digit: int) -> QRectF:
        """What a digit's bar fills when its posterior is 1."""
        step = (self.height() - em(1.5)) / len(CLASSES)
        top = em(1.5) + step * (digit + 0.14)
        return QRectF(em(1.5), top, self.width() - em(11.4), 0.72 * step)

    def words_at(self, point: QPoint) -> str:
        """Its headings, for the glossary."""
        return "posterior, density" if point.y() < self.track(0).top() else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (shown := self.reading):
            return
        with smooth_painter(self) as painter:
            self._paint_headings(painter, shown)
            for digit in range(len(CLASSES)):
                self._paint_row(painter, shown, digit)
            if shown.reject is not None and 0 <= shown.reject < 1:
                first, last = self.track(0), self.track(len(CLASSES) - 1)
                x = first.left() + first.width() * _length(math.log1p(-shown.reject), shown)
                painter.setPen(pen("ink", 1.4, dashes=(3, 2)))
                painter.drawLine(QLineF(x, first.top() - 2, x, last.bottom() + 2))

    def _paint_headings(self, painter: QPainter, shown: Posterior) -> None:
        line = QRectF(self.track(0).left(), 0, self.track(0).width(), em(1.5))
        painter.setFont(font(0.92))
        _write(painter, line, f"1e-{DECADES}" if shown.is_log else "0", "muted", LEFT)
        _write(painter, line, "1", "muted")
        _write(painter, self._column(line, 0), "posterior", "muted")
        if shown.has_density:
            _write(painter, self._column(line, 1), "ln density", "muted")

    def _paint_row(self, painter: QPainter, shown: Posterior, digit: int) -> None:
        probe, track, each = shown.probe, self.track(digit), CLASSES[digit]
        share, log_share = probe.posterior[digit], _log_posterior(probe, digit)
        painter.setPen(Qt.PenStyle.NoPen)
        bar = _length(log_share, shown), colour(each.colour)
        for length, paint in (1, colour("faint", 0.15)), bar:
            painter.setBrush(paint)
            painter.drawRoundedRect(track.adjusted(0, 0, (length - 1) * track.width(), 0), 3, 3)
        line = track.adjusted(-track.left(), -em(0.5), 0, em(0.5))
        painter.setFont(font(1.25, bold=True))
        _write(painter, line, each.name, each.colour, LEFT)
        is_top, is_tiny = digit == probe.likeliest, share < 0.0005
        painter.setFont(font(1.2 if is_top else 0.95 if is_tiny else 1.1, bold=is_top))
        text = exponential(log_share) if is_tiny else written(probe.rounded_posterior[digit])
        _write(painter, self._column(line, 0), text, "muted" if is_tiny else "ink")
        if shown.has_density:
            painter.setFont(font(0.95))
            text = fixed(probe.log_likelihoods[digit], 1)
            _write(painter, self._column(line, 1), text, "muted")

    def _column(self, line: QRectF, index: int) -> QRectF:
        right = self.width() - (0 if index else em(4.8))
        return QRectF(right - em(6), line.top(), em(6), line.height())


def _write(
    painter: QPainter, box: QRectF, text: str, ink: str, side: Qt.AlignmentFlag = RIGHT
) -> None:
    painter.setPen(colour(ink))
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)


def _log_posterior(probe: Probe, digit: int) -> float:
    """The log of a digit's posterior, even where the posterior underflows to 0."""
    if share := probe.posterior[digit]:
        return math.log(share)
    evidence = probe.log_evidence
    return evidence if evidence == -math.inf else probe.log_joint[digit] - evidence


def _length(log_share: float, shown: Posterior) -> float:
    return max(0, 1 + log_share / (DECADES * math.log(10))) if shown.is_log else math.exp(log_share)


def _posterior(analysis: DigitsAnalysis) -> Posterior:
    scene, probe = analysis.scene, analysis.probe
    verdict = verdict_of(analysis.whole.scene.actions, probe)
    is_blind = bool(np.isnan(analysis.seen).all())
    if is_blind:
        verdict = "Nothing is seen: these are the priors"
    has_density = analysis.whole.has_density and not is_blind
    return Posterior(probe, has_density, scene.view.log_bars, scene.reject, verdict)

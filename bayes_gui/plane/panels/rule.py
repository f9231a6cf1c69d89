"""The choice of rule, and its threshold on the likelihood ratio in words."""

import math

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import font
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import label, tooltip
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.number_field import NumberField
from engine.analysis.analysis import Analysis
from engine.core.arrays import log
from engine.core.errors import InputError
from engine.core.wording import fraction, number, parse_number
from engine.decision.criteria import CRITERIA, AnyCriterion, Minimax, NeymanPearson, Threshold
from engine.decision.thresholds import TwoClassLoss, bayes_threshold
from engine.decision.working import threshold_factors, threshold_text
from engine.scene import edits
from engine.scene.scene import Scene

LINE_LETTERS = 40
TUNED_ON = {None: "auto", "training": "training", "validation": "validation", "true": "truth"}
CHOSEN_ON = TUNED_ON | {"training": "cross-validated"}  # no point is scored by a fit that saw it


class RulePanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self._log_ratio = 0.0  # of the rule on screen
        titles = {kind: kind.title for kind in CRITERIA}
        self.kind = Choice("Rule", "What the decision aims for.", titles)
        self.kind.chosen.connect(self.choose)
        ratio = NumberField(
            "Threshold", "The likelihood ratio above which to detect.", step=0.01, low=0
        )
        self.ratio = bound(document, ratio, "Move threshold", _with_ratio)
        tip = "The most false alarms to allow."
        alarms = NumberField("False alarms", tip, step=0.002, low=0, high=1)
        self.alarms = bound(document, alarms, "Change rule", _with_alarms)
        self.on = Choice("Chosen on", "The data that chooses the threshold.", TUNED_ON)
        self.on.chosen.connect(lambda on: self._set(replace(document.scene.rule, on=on)))
        self._on_label = label("Chosen on", muted=True)
        self.words = label(muted=True, shrinks=True, face=font(0.92))
        self.words.setFixedHeight(2 * self.words.fontMetrics().lineSpacing() + 2)
        choices = row(self.kind, self.ratio, self.alarms)
        self.setLayout(column(choices, row(self._on_label, self.on), self.words, spacing=0.25))
        document.watch(lambda scene: scene.rule, self._show)

    def choose(self, kind: type[AnyCriterion]) -> None:
        """A manual threshold starts where the present rule has it."""
        if not isinstance(self.document.scene.rule, kind):
            self._set(Threshold(self._log_ratio) if kind is Threshold else kind())

    def job(self, phase: Phase) -> Job | None:
        return _in_words if phase is Phase.LIVE else None

    def show_result(self, result: tuple[float, str] | None) -> None:
        log_ratio, words = result or (0.0, "")
        self._log_ratio = max(-1e100, min(log_ratio, 1e100))
        self.words.setVisible(bool(words))
        if words != self.words.text():
            self.words.setText(words)
            self.words.setToolTip(tooltip(words))

    def _set(self, rule: AnyCriterion) -> None:
        self.document.edit("Change rule", replace, rule=rule)

    def _show(self, rule: AnyCriterion) -> None:
        self.kind.show_value(type(rule))
        self.ratio.setVisible(isinstance(rule, Threshold))
        self.alarms.setVisible(isinstance(rule, NeymanPearson))
        for each in self.on, self._on_label:
            each.setVisible(isinstance(rule, NeymanPearson | Minimax))
        if isinstance(rule, Threshold):
            self.ratio.show_value(
                math.exp(min(rule.log_ratio, 200)), threshold_text(rule.log_ratio)
            )
        if isinstance(rule, NeymanPearson):
            self.alarms.show_value(rule.false_alarms)
        if isinstance(rule, NeymanPearson | Minimax):
            self.on.show_value(rule.on)


def _with_ratio(scene: Scene, text: str) -> Scene:
    if (ratio := parse_number(text)) < 0:
        raise InputError("a likelihood ratio cannot be negative")
    return edits.set_threshold(scene, float(log(ratio)))


def _with_alarms(scene: Scene, text: str) -> Scene:
    if not 0 <= (rate := parse_number(text)) <= 1:
        raise InputError("a rate of false alarms lies between 0 and 1")
    return replace(scene, rule=replace(scene.rule, false_alarms=rate))


def _in_words(analysis: Analysis) -> tuple[float, str] | None:
    """The log of the threshold, and two lines that explain it. None without just two classes."""
    positive, negative = analysis.positive, analysis.negative
    cut, rule = analysis.cut, analysis.rule
    if negative is None:
        return None
    log_ratio = (
        cut.log_ratio if cut else bayes_threshold(rule.priors, rule.loss, positive, negative)
    )
    if log_ratio is None:
        return 0, "No threshold: one of the\nmistakes costs nothing."
    stakes = TwoClassLoss.of(rule.loss, positive, negative)
    if not cut:
        reason = "= {} (losses) × {} (priors)".format(
            *threshold_factors(log_ratio, stakes.log_factor or 0)
        )
    elif cut.worst_prior is not None:
        reason = f"worst prior {number(cut.worst_prior)} ({CHOSEN_ON[cut.on]})"
    elif cut.on:
        reason = f"hits {cut.hits:.3f}, alarms {cut.false_alarms:.3f} ({CHOSEN_ON[cut.on]})"
    else:
        prior = cut.prior_under(stakes)
        reason = "" if prior is None else f"as if its prior were {fraction(prior)}"
    verb = "Prefer" if len(rule.options) > 2 else "Say"  # a third action may beat both classes
    condition = f"if likelihood ratio > {threshold_text(log_ratio)}"
    name = analysis.scene.names[positive]
    room = LINE_LETTERS - len(f"{verb}  {condition}")
    name = name if len(name) <= room else f"{name[: max(room - 1, 1)]}…"
    return log_ratio, f"{verb} {name} {condition}\n{reason}"

"""What the worker prepares for the ROC card."""

from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.d_prime import Sensitivity, sensitivity
from engine.analysis.sources import Source, curve_sources, roc_on, scores_on
from engine.core.arrays import Floats
from engine.decision.roc import Contrast, Roc, operating_points
from engine.decision.roc_family import FAMILY, gaussian_roc
from engine.decision.scores import Scores
from engine.decision.thresholds import bayes_threshold
from engine.scene.scene import Scene

DASHES: dict[Source, tuple[float, ...]] = {
    "training": (1, 1.5),
    "validation": (5, 2, 1, 2),
    "test": (2, 1),
    "true": (4, 2),
}


class ExtraCurve(NamedTuple):
    """A curve that is drawn beside the main one."""

    name: str
    curve: Roc
    ink: str
    dashes: tuple[float, ...] = ()


class RocState(NamedTuple):
    """One curve of one analysis, with the rule's place on it."""

    scene: Scene
    contrast: Contrast
    source: Source
    sources: list[Source]
    precise: bool  # false while integrals may be rough
    curve: Roc | None = None
    why_not: str = ""
    scores: Scores | None = None
    negative: int | None = None  # if the model has just two classes
    threshold: float | None = None  # the log-likelihood ratio that decides between them
    pinned: "RocState | None" = None  # the same for the pinned rule

    @property
    def inks(self) -> tuple[str, str]:
        """The colours of the negatives and of the positives."""
        classes, others = self.scene.classes, np.flatnonzero(self.contrast.rest)
        negative = classes[others[0]].colour if len(others) == 1 else "muted"
        return negative, classes[self.contrast.positive].colour

    @property
    def positive_name(self) -> str:
        return self.scene.names[self.contrast.positive]

    @property
    def points(self) -> tuple[tuple[float, float], ...]:
        return operating_points(self.scores.rates, self.contrast) if self.scores else ()

    def class_risks(self, loss: Floats) -> Floats | None:
        """The rule's mean loss on a negative case and on a positive one."""
        if not self.scores or self.negative is None or loss.shape != self.scores.rates.shape:
            return None
        return (loss * self.scores.rates).sum(axis=0)[[self.negative, self.contrast.positive]]


def roc_state(analysis: Analysis, precise: bool) -> RocState:
    scene, present, sources = analysis.scene, analysis.fit.present, curve_sources(analysis)
    source = scene.view.roc if scene.view.roc in sources else sources[0]
    if scene.model.reads_truth and scene.view.roc not in sources and "true" in sources:
        source = "true"
    against = scene.view.roc_against
    is_pair = against in set(np.flatnonzero(present).tolist()) - {analysis.positive}
    contrast = analysis.contrast(against=int(against) if is_pair else None)
    reading = RocState(scene, contrast, source, sources, precise)
    if present.sum() < 2:
        return reading._replace(why_not="An ROC needs two classes.")
    if not (curve := roc_on(analysis, source, precise, contrast)):
        return reading._replace(why_not=f"Each class needs {source} points.")
    return reading._replace(
        curve=curve,
        scores=scores_on(analysis, source, precise),
        negative=analysis.negative,
        threshold=analysis.cut.log_ratio if analysis.cut else equal_risk_threshold(analysis),
    )


def equal_risk_threshold(analysis: Analysis) -> float | None:
    rule, negative = analysis.bayes_rule, analysis.negative
    if negative is None:
        return None
    return bayes_threshold(rule.priors, rule.loss, analysis.positive, negative)


class RocPicture(NamedTuple):
    others: tuple[ExtraCurve, ...]
    hull: Floats | None
    log_slope: float | None  # of the equal-risk line
    sensitivity: Sensitivity | None
    family: tuple[tuple[float, Floats], ...]  # each d′ with its curve


def roc_picture(analysis: Analysis, reading: RocState) -> RocPicture:
    assert reading.curve
    scene, view, ink = analysis.scene, analysis.scene.view, reading.inks[1]
    pinned, precise = reading.pinned, reading.precise
    others = [ExtraCurve("pinned", pinned.curve, "faint")] if pinned and pinned.curve else []
    for source in reading.sources if view.roc_together else ():
        if source == reading.source:
            continue
        if curve := roc_on(analysis, source, precise, reading.contrast):
            shade = "bayes" if source == "true" else ink
            others.append(ExtraCurve(source, curve, shade, DASHES[source]))
    for label in np.flatnonzero(analysis.fit.present).tolist() if view.roc_against == "all" else ():
        contrast, each = analysis.contrast(label), scene.classes[label]
        if label != analysis.positive and (
            curve := roc_on(analysis, reading.source, precise, contrast)
        ):
            others.append(ExtraCurve(each.name, curve, each.colour))
    for each_curve in reading.curve, *(other.curve for other in others):
        _ = each_curve.outline, each_curve.auc  # here on the worker, and not while painting
    return RocPicture(
        tuple(others),
        reading.curve.hull if view.roc_hull else None,
        equal_risk_threshold(analysis) if view.equal_risk_line else None,
        sensitivity(analysis, reading.contrast, reading.curve),
        tuple((d, gaussian_roc(d)) for d in FAMILY if view.roc_family),
    )

"""A rule tried on labelled points."""

from dataclasses import dataclass
from functools import cached_property

from engine.arrays import Floats, Integers, Mask
from engine.decision import Rule
from engine.points import Sample
from engine.scores import Scores, confusion_matrix, score_points


@dataclass(frozen=True, eq=False)
class Evaluation:
    sample: Sample
    log_likelihoods: Floats
    rule: Rule
    priors: Floats | None  # how often each class really occurs; None: as often as in the sample

    @cached_property
    def actions(self) -> Integers:
        return self.rule.decide(self.log_likelihoods).actions

    @cached_property
    def mistaken(self) -> Mask:
        """The points for which a wrong class is named."""
        return (self.actions != self.sample.labels) & (self.actions < self.sample.classes)

    @cached_property
    def confusion(self) -> Integers:
        return confusion_matrix(self.actions, self.sample.labels, self.rule.loss.shape)

    @cached_property
    def scores(self) -> Scores | None:
        counts = self.sample.counts
        priors = counts / counts.sum() if self.priors is None else self.priors
        return score_points(self.confusion, priors, self.rule.loss)

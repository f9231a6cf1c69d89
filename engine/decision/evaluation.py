"""A rule tried on labelled points."""

from dataclasses import dataclass
from functools import cached_property

from engine.core.arrays import Floats, Integers, Mask
from engine.core.points import Sample
from engine.decision.rule import Rule
from engine.decision.scores import Scores, confusion_matrix, score_points


@dataclass(frozen=True, eq=False)
class Evaluation:
    sample: Sample
    log_likelihoods: Floats
    rule: Rule
    priors: Floats | None  # how often each class really occurs; None: as often as in the sample
    held_out: bool = True  # False for the points that the model learnt from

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
        return score_points(self.confusion, self.priors, self.rule.loss, self.held_out)

    @cached_property
    def plain(self) -> Scores | None:
        """The scores with every point counting alike. They need no points of every class."""
        if self.scores:
            return self.scores.plain
        return score_points(self.confusion, None, self.rule.loss, self.held_out)

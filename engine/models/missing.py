"""Deciding when some features are not observed."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.grid import Bands
from engine.core.memo import Memo
from engine.core.progress import Progress, unwatched
from engine.models.model import Features as Features
from engine.models.model import Fit, Model, Training
from engine.models.own_score import OwnScore


def restricted(learnt: Fit, keep: Features, model: Model, training: Training) -> Fit:
    """The model of only some features: its marginal, or where it has no density a new fit."""
    afresh = replace(training, start=None, pause_at=None, memo=Memo())
    return learnt.marginal(keep, training.progress) or model.fit(afresh.narrowed(keep))


@dataclass(frozen=True, eq=False, kw_only=True)
class PartialFit(Fit):
    """Takes points with every feature, and looks at only some."""

    keep: Features
    seen: Fit | None  # of the kept features; None if there are none, and so no evidence

    @classmethod
    def of(cls, learnt: Fit, keep: Features, seen: Fit | None) -> "PartialFit":
        count = learnt.parameter_count
        return cls(present=learnt.present, parameter_count=count, keep=keep, seen=seen)

    def log_likelihoods(self, points: Floats) -> Floats:
        if self.seen:
            return self.seen.log_likelihoods(points[:, list(self.keep)])
        return self.without_evidence(len(points))

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        return _striped(self, xs, ys, self.keep)

    def evaluate(self, points: Floats, progress: Progress) -> Floats:
        if self.seen:
            return self.seen.evaluate(points[:, list(self.keep)], progress)
        return self.log_likelihoods(points)

    def own_score(self) -> OwnScore | None:
        score = self.seen.own_score() if self.seen else None
        return score and score.after(lambda points: points[:, list(self.keep)])

    def drawn(self, seed: tuple[int, ...]) -> Fit:
        return replace(self, seen=self.seen and self.seen.drawn(seed))

    def leave_one_out(self, progress: Progress = unwatched) -> Floats | None:
        return self.seen.leave_one_out(progress) if self.seen else None


@dataclass(frozen=True, eq=False, kw_only=True)
class FilledFit(Fit):
    """The tempting wrong answer: put a fixed value in place of each unobserved feature."""

    whole: Fit
    fill: Floats  # (d,), with NaN for a feature that is observed

    @classmethod
    def of(cls, whole: Fit, fill: tuple[float | None, ...]) -> "FilledFit":
        return cls(present=whole.present, whole=whole, fill=np.array(fill, float))

    def log_likelihoods(self, points: Floats) -> Floats:
        return self.whole.log_likelihoods(np.where(np.isnan(self.fill), points, self.fill))

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        return _striped(self, xs, ys, tuple(np.flatnonzero(np.isnan(self.fill))))


def _striped(fit: Fit, xs: Floats, ys: Floats, keep: Features) -> Bands:
    """The grid of a fit that varies along one axis at most, from a single row or column."""
    along = ys if 1 in keep else xs
    line = fit.log_likelihoods(np.stack([along, along], axis=1))
    line = line[:, :, None] if 1 in keep else line[:, None, :]
    field = np.broadcast_to(line, (len(line), len(ys), len(xs)))
    return lambda rows: field[:, rows]

"""From a digits scene to its numbers, by way of the plane's `Analysis` on 64 features."""

import dataclasses
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.cross_validation import folds_of
from engine.analysis.splitting import cross_validate
from engine.core.arrays import Floats, Integers
from engine.core.memo import Memo
from engine.core.points import Points, Role
from engine.core.progress import Progress, unwatched
from engine.core.reprs import summary
from engine.decision.evaluation import Evaluation
from engine.decision.probe import Probe, work_through
from engine.decision.rule import Rule
from engine.densities.histogram import Binary
from engine.digits.completion import map_estimate
from engine.digits.data import digit_points, shown_pixels
from engine.digits.families import FAMILIES, DigitsModel, family_of
from engine.digits.scene import FULL, PIXELS, DigitsScene
from engine.models import DensityFit, Fit
from engine.models.learner import Learner
from engine.models.missing import PartialFit


class Trial(NamedTuple):
    """A model, tried on digits that it was not fitted to."""

    parameter_count: int | None
    method: str
    evaluation: Evaluation


class DigitsAnalysis:
    """Everything that follows from a digits scene, each part computed when first asked for."""

    def __init__(
        self, scene: DigitsScene, *, memo: Memo | None = None, progress: Progress = unwatched
    ) -> None:
        self.scene, self.memo, self.progress = scene, memo or Memo(), progress
        self.whole = _analysis(scene, digit_points(), self.memo, progress)  # fitted to every digit

    def __repr__(self) -> str:
        return summary(self, "scene")

    @property
    def priors(self) -> Floats:
        return self.whole.priors

    @cached_property
    def pixels(self) -> Floats | None:
        return shown_pixels(self.scene)

    @cached_property
    def seen(self) -> Floats:
        """The pixels, with NaN for a covered one. An empty pad has none to be seen."""
        seen = np.full(PIXELS, np.nan) if self.pixels is None else self.pixels.copy()
        seen[list(self.scene.covered)] = np.nan
        return seen

    @cached_property
    def probe(self) -> Probe:
        """Bayes' rule on the pixels that are seen."""
        reader, keep = self._reader, tuple(np.flatnonzero(~np.isnan(self.seen)).tolist())
        fit = reader.fit
        if len(keep) < PIXELS:
            inputs = reader.learner, reader.learnt, keep
            part = self.memo("uncovered", Learner.restricted, *inputs) if keep else None
            fit = PartialFit.of(fit, keep, part)
        log_likelihoods = fit.log_likelihoods(self.seen[None])
        if keep and self.scene.model.scored_by_leave_one_out:
            # Votes are divided by the whole classes' sizes, as in leave-one-out.
            kept = reader.sample(Role.TRAINING).counts / self.whole.sample(Role.TRAINING).counts
            log_likelihoods += np.log(kept)[:, None]
        return work_through(self.whole.rule, log_likelihoods)

    @cached_property
    def estimate(self) -> Floats | None:
        """The pixels with the covered ones at their MAP values, if the model is Gaussian."""
        if self.pixels is None or not self.scene.covered:
            return None
        return map_estimate(self._reader.fit, self.whole.rule, self.seen)

    def samples(self, count: int) -> Floats | None:
        """(count, 10, 64) draws from each class's density, if the model has any."""
        return self.memo("samples", _sampled, self.whole.fit, self.scene.sample_seed, count)

    @property
    def contenders(self) -> dict[str, DigitsModel]:
        """A model of each family: the scene's own, and the others at their usual settings."""
        models = {name: family.model for name, family in FAMILIES.items()}
        return models | {family_of(self.scene.model): self.scene.model}

    def has_tried(self, model: DigitsModel) -> bool:
        """Whether `trial` would answer at once."""
        return self.memo.has(_trial_key(model), model, self.scene.seed)

    def trial(self, model: DigitsModel | None = None) -> Trial:
        """Cross-validation on all 64 pixels, under the scene's priors and reject cost."""
        model = model or self.scene.model
        key, rule, memo = _trial_key(model), self.whole.rule, self.memo
        if model != self.scene.model:  # the scene's own may disregard the priors
            rule, memo = self.memo("common rule", type(rule).under, rule, self.priors), Memo()
        trial = self.memo(key, _tried, model, self.scene.seed, memo=memo, progress=self.progress)
        return self.memo((key, "rule"), _under_rule, trial, rule, self.whole.priors_on_points)

    @cached_property
    def _reader(self) -> Analysis:
        """The analysis that reads the digit. It holds out the fold of one from the data."""
        row, points = self.scene.example, digit_points()
        if row is None:
            return self.whole
        folds: Integers = np.arange(len(points))
        if not self.scene.model.scored_by_leave_one_out:
            folds = self.memo("folds", folds_of, points.labels, self.scene.seed)
        roles = np.where(folds == folds[row], Role.TEST, Role.TRAINING)
        held = self.memo("held out", _with_roles, roles)
        return _analysis(self.scene, held, self.memo.child("held-out memo"), self.progress)


def _analysis(scene: DigitsScene, points: Points, memo: Memo, progress: Progress) -> Analysis:
    return Analysis(scene.on(points), all_features=True, memo=memo, progress=progress)


def _trial_key(model: DigitsModel) -> tuple[str, str, bool]:
    """The memo's key: each family keeps a trial at its usual settings, and one at the latest."""
    family = family_of(model)
    return "trial", family, model == FAMILIES[family].model


def _tried(model: DigitsModel, seed: int, memo: Memo, progress: Progress) -> Trial:
    progress(0)
    analysis = _analysis(DigitsScene(model=model, seed=seed), digit_points(), memo, progress)
    validation = cross_validate(analysis)
    assert validation
    return Trial(analysis.fit.parameter_count, *validation)


def _under_rule(trial: Trial, rule: Rule, priors: Floats | None) -> Trial:
    evaluation = dataclasses.replace(trial.evaluation, rule=rule, priors=priors)
    return trial._replace(evaluation=evaluation)


def _with_roles(roles: Integers) -> Points:
    return dataclasses.replace(digit_points(), roles=roles)


def _sampled(fit: Fit, seed: int, count: int) -> Floats | None:
    if not isinstance(fit, DensityFit):
        return None
    draws = []
    for label, density in enumerate(filter(None, fit.densities)):
        drawn = density.sample(np.random.default_rng([seed, label]), count)
        if isinstance(density, Binary):  # it knows only on which side of its cut a pixel is
            drawn = np.where(drawn > [bins.cuts[0] for bins in density.bins], float(FULL), 0)
        draws.append(drawn)
    return np.stack(draws, axis=1)


def commonest_mistake(evaluation: Evaluation) -> tuple[int, int]:
    """The action and the true digit of the fullest cell off the diagonal."""
    classes = evaluation.sample.classes
    wrong = evaluation.confusion[:classes] * (1 - np.eye(classes))
    return divmod(int(wrong.argmax()), classes)


def rows_in_cell(evaluation: Evaluation, action: int, label: int) -> list[int]:
    """The rows of the data behind one cell of the confusion matrix."""
    is_in = (evaluation.actions == action) & (evaluation.sample.labels == label)
    return np.flatnonzero(is_in).tolist()

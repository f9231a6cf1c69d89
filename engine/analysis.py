"""The pipeline from a scene to its numbers: fit, log-likelihoods, rule, scores."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine import limits
from engine.arrays import Floats, Integers, Mask
from engine.decision import Rule
from engine.errors import InputError
from engine.evaluation import Evaluation
from engine.memo import Memo
from engine.models import DensityFit, Fit, Model, Training
from engine.models.model import PosteriorModel, Progress, unwatched
from engine.points import Points, Role, Sample
from engine.probe import Probe, work_through
from engine.roc import Roc, one_against_rest, rest_weights
from engine.scene import Scene
from engine.scores import Scores
from engine.wording import counted


class Analysis:
    """Everything that follows from one scene, each part computed when it is first asked for.

    Analyses that share a `memo` reuse every stage whose inputs have not changed. The model sees
    the two features on the axes, or with `all_features` every feature of the table.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        all_features: bool = False,
        memo: Memo | None = None,
        progress: Progress = unwatched,
    ) -> None:
        self.scene = scene
        self.memo = memo or Memo()
        self.progress = progress
        others = (k for k in range(len(scene.points.features)) if k not in scene.axes)
        self.columns = (*scene.axes, *others) if all_features else scene.axes
        if scene.model.plane_only:
            self.columns = scene.axes

    def rows(self, role: Role) -> Integers:
        """The table's row number for each point of `sample(role)`."""
        return self._selection(role)[0]

    def sample(self, role: Role) -> Sample:
        return self._selection(role)[1]

    def _selection(self, role: Role) -> tuple[Integers, Sample]:
        points, classes = self.scene.points, len(self.scene.classes)
        return self.memo(("sample", role), Points.select, points, role, self.columns, classes)

    @cached_property
    def fit(self) -> Fit:
        scene = self.scene
        truths = scene.truths if scene.model.reads_truth else ()
        inputs = self.sample(Role.TRAINING), scene.names, truths, scene.fit_seed, scene.start

        def fit(model: Model, *_: object) -> Fit:
            return model.fit(Training(*inputs, scene.pause_at, self.memo, self.progress))

        return self.memo("fit", fit, scene.model, inputs, scene.pause_at)

    def fit_on(self, keep: tuple[int, ...]) -> Fit:
        """The model when only some features are seen: its marginal, or lacking one a new fit."""

        def restrict(fit: Fit) -> Fit:
            if isinstance(fit, DensityFit):
                return fit.marginal(keep)
            sample = self.sample(Role.TRAINING)
            sample = sample._replace(values=sample.values[:, list(keep)])
            training = Training(
                sample, self.scene.names, seed=self.scene.fit_seed, progress=self.progress
            )
            return self.scene.model.fit(training)

        # One feature at a time is common. Other patterns are too many to remember.
        return (
            self.memo(("fit on", keep), restrict, self.fit)
            if len(keep) == 1
            else restrict(self.fit)
        )

    @cached_property
    def priors(self) -> Floats:
        """The priors in force. They sum to 1 over the classes that the model has."""
        return chosen_priors(self.scene, self.sample(Role.TRAINING).counts, self.fit.present)

    @cached_property
    def rule(self) -> Rule:
        loss = np.array(self.scene.loss_rows, dtype=float)
        believed = self.priors
        if isinstance(model := self.scene.model, PosteriorModel) and not model.corrected:
            counts = self.sample(Role.TRAINING).counts * self.fit.present
            believed = counts / counts.sum() if counts.any() else believed
        return self.memo("rule", minimum_risk_rule, believed, loss, self.fit.present)

    def log_likelihoods(self, points: ArrayLike) -> Floats:
        """ln p(x | class) for points (n, d), as (classes, n). NaN marks a feature as unseen."""
        points = np.asarray(points, dtype=float)
        if points.ndim != 2 or points.shape[1] != len(self.columns):
            raise InputError(f"each point needs {counted(len(self.columns), 'coordinate')}")
        limits.check_magnitude(points, "coordinates", gaps=True)
        seen = ~np.isnan(points)
        if seen.all():
            return self.fit.log_likelihoods(points)
        result = np.zeros((len(self.scene.classes), len(points)))  # nothing seen: no evidence
        result[~self.fit.present] = -np.inf
        patterns, pattern_of = np.unique(seen, axis=0, return_inverse=True)
        for index, pattern in enumerate(patterns):
            rows, keep = pattern_of.ravel() == index, tuple(np.flatnonzero(pattern).tolist())
            if keep:
                fit = self.fit if pattern.all() else self.fit_on(keep)
                result[:, rows] = fit.log_likelihoods(points[np.ix_(rows, pattern)])
        return result

    def posterior(self, points: ArrayLike) -> Floats:
        """P(class | x) for points (n, d), as (n, classes)."""
        return self.rule.posterior(self.log_likelihoods(points)).T

    def decide(self, points: ArrayLike) -> Integers:
        """The index into `scene.actions` of the action at each point."""
        return self.rule.decide(self.log_likelihoods(points)).actions

    def probe(self, point: ArrayLike) -> Probe:
        return work_through(self.rule, self.log_likelihoods(np.reshape(point, (1, -1))))

    def evaluation(self, role: Role) -> Evaluation:
        sample = self.sample(role)
        log_likelihoods = self.memo(
            ("log-likelihoods", role),
            lambda _, at: self.log_likelihoods(at),
            self.fit,
            sample.values,
        )
        return self.memo(
            ("evaluation", role), Evaluation, sample, log_likelihoods, self.rule, self.priors
        )

    def scores(self, role: Role = Role.TRAINING) -> Scores | None:
        """None where the role's points cannot tell: there are none, or a class has none."""
        return self.evaluation(role).scores if self.fit.present.any() else None

    @cached_property
    def positive(self) -> int:
        """The class that the ROC detects: the chosen one if the model has it, else the second."""
        present = np.flatnonzero(self.fit.present).tolist() or [0]
        chosen = self.scene.positive
        return chosen if chosen is not None and chosen in present else present[:2][-1]

    @cached_property
    def rest(self) -> Floats:
        """The weight of each class among the ROC's negatives."""
        return rest_weights(self.priors, self.fit.present, self.positive)

    def roc(self, role: Role = Role.TRAINING) -> Roc | None:
        def curve(
            log_likelihoods: Floats, sample: Sample, positive: int, rest: Floats
        ) -> Roc | None:
            masses = (1 / sample.counts.clip(1))[sample.labels]
            return one_against_rest(log_likelihoods, sample.labels, masses, positive, rest)

        inputs = self.evaluation(role).log_likelihoods, self.sample(role), self.positive, self.rest
        return self.memo(("roc", role), curve, *inputs)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Remarks on what was left out or mended."""
        scene, present = self.scene, self.fit.present
        lacking = "true distribution" if scene.model.reads_truth else "training points"
        counts = self.sample(Role.TRAINING).counts
        left_out = np.flatnonzero(~present & (scene.model.reads_truth | (counts == 0)))
        notes = [f"{scene.names[label]}: no {lacking}, left out" for label in left_out]
        gaps = np.count_nonzero(scene.points.roles == Role.TRAINING.value)
        gaps -= len(self.rows(Role.TRAINING))
        if gaps:
            notes.append(f"{counted(int(gaps), 'training row')} with a missing value left out")
        if present.any() and not isinstance(scene.priors, str) and not present @ scene.priors:
            notes.append("every class in the model has prior 0, so they count as equal")
        if scene.pause_at is not None and scene.model.objective_name:
            notes.append(f"the fit is held at step {scene.pause_at}")
        return (*notes, *self.fit.notes)


def chosen_priors(scene: Scene, counts: Integers, present: Mask) -> Floats:
    """The scene's priors, normalised over the classes that are present (all, if none is)."""
    present = present if present.any() else ~present
    named = {"counted": counts, "equal": np.ones_like(counts)}
    weights = present * (named[scene.priors] if isinstance(scene.priors, str) else scene.priors)
    weights = weights if weights.any() else present
    return weights / weights.sum()


def minimum_risk_rule(priors: Floats, loss: Floats, present: Mask) -> Rule:
    """A class that is left out is never named."""
    allowed = np.ones(len(loss), bool)
    allowed[: len(present)] = present if present.any() else True
    return Rule(priors, loss, np.flatnonzero(allowed))

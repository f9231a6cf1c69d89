"""The pipeline from a scene to its numbers: fit, log-likelihoods, rule, scores."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.analysis.remarks import remarks_on
from engine.analysis.threshold_choice import chosen_cut
from engine.core import limits
from engine.core.arrays import Floats, Integers, Mask
from engine.core.categories import Categories, as_points
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.points import Points, Role, Sample
from engine.core.progress import Progress, unwatched
from engine.core.reprs import summary
from engine.core.wording import counted
from engine.decision.evaluation import Evaluation
from engine.decision.probe import Probe, work_through
from engine.decision.roc import Contrast, Roc, one_against_rest, rest_weights
from engine.decision.rule import Rule
from engine.decision.scores import Scores
from engine.decision.thresholds import Cut
from engine.models import Fit, Training
from engine.models.learner import Learner
from engine.models.missing import Features
from engine.scene.scene import Scene


class Analysis:
    """Everything that follows from one scene, each part computed when it is first asked for.

    Analyses that share a `memo` reuse every stage whose inputs have not changed. The model sees
    the scene's `fitted` features, or with `all_features` every feature of the table. A caller that
    has the fitted model already passes it as `learnt`.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        all_features: bool = False,
        memo: Memo | None = None,
        progress: Progress = unwatched,
        learnt: Fit | None = None,
    ) -> None:
        self._given_fit, self.all_features = learnt, all_features
        self.scene = scene
        self.memo = memo or Memo()
        self.progress = progress
        self._selections: dict[Role, tuple[Integers, Sample]] = {}
        self.columns: Features = scene.columns_with(
            range(scene.measured) if all_features else scene.features
        )

    def __repr__(self) -> str:
        return summary(self, "scene", all_features=self.all_features or None)

    @cached_property
    def observed(self) -> Features:
        """The places in `columns` of the features that decisions may look at."""
        scene = self.scene
        is_hidden = scene.unobserved[0], scene.unobserved[1] or scene.layout == "line"
        hidden = [axis for axis, hide in zip(scene.axes, is_hidden, strict=True) if hide]
        return tuple(k for k, column in enumerate(self.columns) if column not in hidden)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(self.scene.points.features[column] for column in self.columns)

    @property
    def categories(self) -> Categories:
        """The words of each of `columns`, or () for a numeric one."""
        return tuple(self.scene.points.categories[column] for column in self.columns)

    def rows(self, role: Role) -> Integers:
        """The table's row number for each point of `sample(role)`."""
        return self._selection(role)[0]

    def sample(self, role: Role) -> Sample:
        return self._selection(role)[1]

    def _selection(self, role: Role) -> tuple[Integers, Sample]:
        if role not in self._selections:
            least = 0
            if role is Role.TRAINING:
                skips_gaps = self.scene.model.skips_gaps and not self.is_one_dimensional
                least = 1 if skips_gaps else len(self.columns)
            inputs = self.scene.points, role, self.columns, len(self.scene.classes), least
            self._selections[role] = self.memo(("sample", role), Points.select, *inputs)
        return self._selections[role]

    @cached_property
    def learner(self) -> Learner:
        scene = self.scene
        training = Training(
            self.sample(Role.TRAINING),
            scene.names,
            truths=scene.truths if scene.model.reads_truth else (),
            seed=scene.fit_seed,
            start=scene.start,
            pause_at=scene.pause_at,
            from_table=scene.from_table,
            is_one_dimensional=self.is_one_dimensional,
            categories=self.categories if any(self.categories) else (),
            features=self.feature_names if any(self.categories) else (),
            memo=self.memo,
            progress=self.progress,
        )
        return Learner(scene.model, training, self.observed)

    @cached_property
    def learnt(self) -> Fit:
        """The fitted model, whichever of its features are then observed."""
        return self._given_fit or self.learner.learn()

    @cached_property
    def fit(self) -> Fit:
        """The model that decides: `learnt`, with any unobserved feature marginalised out."""
        return self.learner.blinded(self.learnt)

    def restricted(self, keep: Features) -> Fit:
        """The model of only some of the `columns`, given by their places there."""
        if len(keep) == len(self.columns):
            return self.learnt
        stage = "fit on the axes" if keep == (0, 1) else "fit on what is known"
        return self.memo(stage, Learner.restricted, self.learner, self.learnt, keep)

    @property
    def is_planar(self) -> bool:
        """Whether the model is fitted on just what the axes show."""
        return self.columns == self.scene.axes

    @property
    def is_one_dimensional(self) -> bool:
        """Whether the model learns from the first axis alone."""
        return self.scene.dimensions == 1

    @property
    def has_density(self) -> bool:
        return self.learnt.has_density

    def beside(self, name: str, scene: Scene, learnt: Fit | None = None) -> "Analysis":
        """An analysis of another scene on this thread, with its stages remembered apart."""
        return Analysis(
            scene,
            all_features=self.all_features,
            memo=self.memo.child(name),
            progress=self.progress,
            learnt=learnt,
        )

    @cached_property
    def priors(self) -> Floats:
        """The priors in force. They sum to 1 over the classes that the model has."""
        return chosen_priors(self.scene, self.sample(Role.TRAINING).counts, self.fit.present)

    @cached_property
    def scoring_priors(self) -> Floats:
        """The priors that scores weigh by. They include a class that the model has left out."""
        scene, occurs = self.scene, self.fit.present
        if occurs.all() or not occurs.any():
            return self.priors
        occurs = occurs | np.isin(range(len(occurs)), scene.points.labels)
        occurs |= [truth is not None for truth in scene.truths]
        return chosen_priors(scene, self.sample(Role.TRAINING).counts, occurs)

    @property
    def priors_on_points(self) -> Floats | None:
        """The weight of each class in a score on points. None: every point counts alike."""
        return None if self.scene.priors == "counted" else self.scoring_priors

    @cached_property
    def rule(self) -> Rule:
        """The rule in force: of minimum risk, unless the scene asks for a threshold."""
        if not self.cut or self.negative is None:
            return self.bayes_rule
        inputs = self.bayes_rule, self.positive, self.negative, self.cut.log_ratio
        return self.memo("threshold rule", Rule.with_threshold, *inputs)

    @cached_property
    def cut(self) -> Cut | None:
        return chosen_cut(self)

    @cached_property
    def bayes_rule(self) -> Rule:
        """The minimum-risk rule on this model."""
        loss = np.array(self.scene.loss_rows, dtype=float)
        believed = self.priors
        if not self.scene.model.uses_priors:
            counts = self.sample(Role.TRAINING).counts * self.fit.present
            believed = counts / counts.sum() if counts.any() else believed
        return self.memo("rule", minimum_risk_rule, believed, loss, self.fit.present)

    def log_likelihoods(self, points: ArrayLike) -> Floats:
        """ln p(x | class) for points (n, d), as (classes, n). NaN marks a feature as unseen."""
        return self.learner.log_likelihoods(self.learnt, self.fit, self._checked(points))

    def _checked(self, given: ArrayLike) -> Floats:
        headings = set(map(str, getattr(given, "columns", ())))
        if headings and not headings.isdisjoint(self.feature_names):  # a DataFrame, read by name
            from engine.tables.in_memory import points_by_name  # the start needs no table reader

            names = self.feature_names[: 1 if self.is_one_dimensional else None]
            given = points_by_name(given, names, self.categories)
        points = as_points(given, self.categories)
        if self.scene.layout == "line" and points.shape[1:] == (1,):
            points = points.repeat(2, axis=1)
        if points.ndim != 2 or points.shape[1] != len(self.columns):
            raise InputError(f"each point needs {counted(len(self.columns), 'coordinate')}")
        limits.check_magnitude(points, "coordinates", gaps=True)
        return points

    def posterior(self, points: ArrayLike) -> Floats:
        """P(class | x) for points (n, d), as (n, classes)."""
        return self.rule.posterior(self.log_likelihoods(points)).T

    def decide(self, points: ArrayLike) -> Integers:
        """The index into `scene.actions` of the action at each point."""
        return self.rule.decide(self.log_likelihoods(points)).actions

    def probe(self, point: ArrayLike) -> Probe:
        points = self._checked(np.array(point, dtype=object).reshape(1, -1))
        keep = tuple(k for k in self.observed if not np.isnan(points[0, k]))
        if 1 < len(keep) < len(self.observed):  # a drag must not fit those features again
            return work_through(self.rule, self.restricted(keep).log_likelihoods(points[:, keep]))
        return work_through(self.rule, self._evaluated("probe", points))

    def log_likelihoods_of(self, role: Role) -> Floats:
        return self._evaluated(role, self.sample(role).values)

    def _evaluated(self, name: object, points: Floats) -> Floats:
        inputs = self.learner, self.learnt, self.fit, points
        return self.memo(("log-likelihoods", name), Learner.log_likelihoods, *inputs)

    def evaluation(self, role: Role) -> Evaluation:
        inputs = self.sample(role), self.log_likelihoods_of(role), self.rule, self.priors_on_points
        return self.memo(("evaluation", role), Evaluation, *inputs, role != Role.TRAINING)

    def scores(self, role: Role = Role.TRAINING) -> Scores | None:
        """The scores on a role's points. None if it has none, or a class that counts has none."""
        can_tell = self.fit.present.any() and len(self.rows(role))
        return self.evaluation(role).scores if can_tell else None

    @cached_property
    def positive(self) -> int:
        """The class that the ROC detects: the chosen one if the model has it, else the second."""
        present = np.flatnonzero(self.fit.present).tolist() or [0]
        chosen = self.scene.positive
        return chosen if chosen is not None and chosen in present else present[:2][-1]

    @cached_property
    def negative(self) -> int | None:
        """The other class, if the model has just two."""
        others = set(np.flatnonzero(self.fit.present).tolist()) - {self.positive}
        return others.pop() if len(others) == 1 else None

    def contrast(self, positive: int | None = None, against: int | None = None) -> Contrast:
        """A class, by default the positive one, against one other or by default the rest."""
        positive, among = self.positive if positive is None else positive, self.fit.present
        if against is not None:
            among = among & (np.arange(len(among)) == against)
        return Contrast(positive, rest_weights(self.priors, among, positive))

    def roc(self, role: Role = Role.TRAINING, contrast: Contrast | None = None) -> Roc | None:
        contrast = contrast or self.contrast()
        inputs = self.log_likelihoods_of(role), self.sample(role), contrast
        return self.memo(("roc", role, contrast.positive), one_against_rest, *inputs)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return remarks_on(self)


def chosen_priors(scene: Scene, counts: Integers, present: Mask) -> Floats:
    """The scene's priors, normalised over the classes that are present (all, if none is)."""
    present = present if present.any() else ~present
    named = {"counted": counts, "equal": np.ones_like(counts)}
    weights = present * (named[scene.priors] if isinstance(scene.priors, str) else scene.priors)
    weights = weights if weights.any() else present
    return weights / weights.sum()


def minimum_risk_rule(priors: Floats, loss: Floats, present: Mask) -> Rule:
    """The rule that may take any action but naming a class that the model has left out."""
    allowed = np.ones(len(loss), bool)
    allowed[: len(present)] = present if present.any() else True
    return Rule(priors, loss, np.flatnonzero(allowed))

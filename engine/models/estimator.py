"""Any scikit-learn classifier as a model of the posterior.

scikit-learn is slow to import, so each function imports what it needs.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Integers
from engine.core.grid import Bands, pointwise
from engine.core.points import Sample
from engine.core.progress import Progress, in_batches, part_of, unwatched
from engine.core.wording import counted
from engine.models.estimator_calls import calling, slow_call
from engine.models.model import PosteriorModel, Training
from engine.models.own_score import OwnScore, Sides
from engine.models.scoring import ScoringFit
from engine.models.sigmoids import Sigmoids
from engine.models.softmax import Standardiser, log_proportions

FOLDS = 5
PRIOR_TERM = r" + \ln \frac{P(\omega_i)}{N_i / N}"
SIGMOID_NOTE = "the posterior is a sigmoid of the score, fitted on held-out folds"
FEW_POINTS_NOTE = f"a class of under {FOLDS} points is not held out"
NO_FOLDS_NOTE = "the posterior is a sigmoid of the score; too few points to hold any out"

Estimator = Any  # a scikit-learn classifier


class EstimatorModel(PosteriorModel, frozen=True):
    """A subclass gives the estimator, and may rescale its inputs and describe what it learnt."""

    fits_slowly: ClassVar[bool] = True
    draft_step: ClassVar[int] = 8

    def unfitted(self, inputs: Floats) -> Estimator:
        """A new estimator for these training points (n, d)."""
        raise NotImplementedError

    def standardiser(self, training: Training) -> Standardiser:
        width = training.sample.values.shape[1]
        return Standardiser(np.zeros(width), np.ones(width))

    def train(
        self, estimator: Estimator, inputs: Floats, labels: Integers, progress: Progress
    ) -> None:
        progress(0)
        copies = inputs.copy(), labels.copy()  # it may write on them
        slow_call(self.name, "be fitted", lambda: estimator.fit(*copies))

    def described(self, fit: "EstimatorFit", training: Training) -> "EstimatorFit":
        """The fit with its size, and whatever else only this model knows how to read."""
        return fit

    def fit(self, training: Training) -> "EstimatorFit":
        sample, standardiser = training.sample, self.standardiser(training)
        fit = EstimatorFit(
            present=sample.counts > 0,
            name=self.name,
            standardiser=standardiser,
            log_proportions=log_proportions(sample),
        )
        if fit.present.sum() < 2:
            return replace(fit, parameter_count=0)
        inputs = fit.inputs(sample.values)
        estimator = self._seeded(inputs, training.seed)
        parts = 1 if hasattr(estimator, "predict_proba") else 1 + FOLDS
        self.train(estimator, inputs, sample.labels, part_of(training.progress, 0, parts))
        fit = replace(fit, estimator=estimator)
        if not hasattr(estimator, "predict_proba"):
            return self.described(self._with_sigmoids(fit, inputs, training), training)
        with calling(self.name, "be fitted"):
            proportions = _proportions_seen(_last_step(estimator), sample)
            log_seen = np.log(np.where(proportions > 0, proportions, 1))  # where t is 0, so is q
        return self.described(replace(fit, log_proportions=log_seen), training)

    def _seeded(self, inputs: Floats, seed: int) -> Estimator:
        """A new estimator, in which every `random_state` that was left open is the seed."""
        estimator = slow_call(self.name, "be set up", lambda: self.unfitted(inputs))  # the import
        with calling(self.name, "be set up"):
            for key, value in estimator.get_params().items():
                if key.rpartition("__")[2] == "random_state" and value is None:
                    estimator.set_params(**{key: seed % 2**32})
            if _has_pairwise_scores(estimator):  # its other shape counts votes, and so has steps
                _last_step(estimator).set_params(decision_function_shape="ovo", break_ties=False)
        return estimator

    def _with_sigmoids(
        self, fit: "EstimatorFit", inputs: Floats, training: Training
    ) -> "EstimatorFit":
        """Each point is scored by an estimator that has not seen it, unless its class is tiny."""
        labels, counts = training.sample.labels, training.sample.counts
        is_tiny = counts[labels] < FOLDS
        scores = np.empty((len(fit.sides), len(labels)))
        scores[:, is_tiny] = fit.scores_of(fit.estimator, inputs[is_tiny])
        for index, held_out in enumerate(_folds(labels, np.flatnonzero(~is_tiny), training.seed)):
            estimator = self._seeded(inputs, training.seed)
            kept = np.delete(np.arange(len(labels)), held_out)
            progress = part_of(training.progress, 1 + index, 1 + FOLDS)
            self.train(estimator, inputs[kept], labels[kept], progress)
            scores[:, held_out] = fit.scores_of(estimator, inputs[held_out])
        notes = (SIGMOID_NOTE, FEW_POINTS_NOTE) if is_tiny.any() else (SIGMOID_NOTE,)
        return replace(
            fit,
            sigmoids=Sigmoids.of(scores, labels, fit.sides),
            notes=(NO_FOLDS_NOTE,) if is_tiny.all() else notes,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimatorFit(ScoringFit):
    name: str
    standardiser: Standardiser
    log_proportions: Floats
    estimator: Estimator = None  # fitted; None if there are not two classes to tell apart
    sigmoids: Sigmoids | None = None  # if it gives no probabilities
    size: str = ""  # in words, where that says more than a count of parameters
    by_class: dict[int, dict[str, ArrayLike]] | None = None  # for the model card
    is_linear: bool = False  # its scores are `coef_` times its inputs, plus `intercept_`

    @property
    def size_in_words(self) -> str:
        return self.size or counted(self.parameter_count or 0, "parameter")

    def inputs(self, points: Floats) -> Floats:
        """Points (n, d) as the estimator takes them."""
        return np.ascontiguousarray(self.standardiser(points)[:-1].T)

    def scores(self, points: Floats) -> Floats:
        if self.estimator is None or not len(points):
            return np.zeros((len(self.log_proportions), len(points)))
        inputs = self.inputs(points)
        if self.sigmoids:
            log_q = self.sigmoids.log_posterior(self.scores_of(self.estimator, inputs))
        else:
            log_q = self._log_probabilities(inputs)
        return log_q - self.log_proportions[:, None]

    def scores_on_grid(self, xs: Floats, ys: Floats) -> Bands:
        return pointwise(self.scores, xs, ys)

    @cached_property
    def sides(self) -> tuple[Sides, ...]:
        """Whom each of the estimator's scores is between, in its order."""
        labels = np.flatnonzero(self.present).tolist()
        if len(labels) == 2:
            return ((labels[1], labels[0]),)
        if _has_pairwise_scores(self.estimator):
            return tuple(combinations(labels, 2))
        return tuple((label, None) for label in labels)

    def scores_of(self, estimator: Estimator, inputs: Floats) -> Floats:
        """Its scores as (sides, n). One that only names a class scores 1 for that, and else -1."""
        if not len(inputs):
            return np.empty((len(self.sides), 0))

        def scored(some: Floats) -> Floats:
            if hasattr(estimator, "decision_function"):
                scores = _by_row(estimator.decision_function(some), len(self.sides), len(some))
            else:
                named = estimator.predict(some)
                scores = np.array([np.where(named == label, 1.0, -1) for label, _ in self.sides])
            if not np.isfinite(scores).all():
                raise ValueError("its scores are not all finite")
            return scores

        # In batches, so that a cancelled call soon runs out.
        return in_batches(
            lambda some: slow_call(self.name, "classify", lambda: scored(some)), inputs, unwatched
        )

    def own_score(self) -> OwnScore | None:
        if not self.sigmoids or not hasattr(self.estimator, "decision_function"):
            return None

        def at(points: Floats) -> Floats:
            return self.scores_of(self.estimator, self.inputs(points))

        last = _last_step(self.estimator)
        return OwnScore(at, self.sides, last.support_ if _has_pairwise_scores(last) else None)

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        """Each score is listed under the class on its positive side."""
        found = dict((self.by_class or {}).get(label, {}))
        rows = [k for k, side in enumerate(self.sides if self.sigmoids else ()) if side[0] == label]
        which: int | list[int] = rows[0] if len(rows) == 1 else rows
        if rows and self.is_linear:
            found |= {"weights": self._weights[which, :-1], "bias": self._weights[which, -1]}
        if rows and self.sigmoids:
            found["sigmoid slope"] = self.sigmoids.slopes[which]
            found["sigmoid offset"] = self.sigmoids.offsets[which]
        return found | super().parameters(label)

    def quadrics(self) -> Floats | None:
        if not (self.is_linear and self.sigmoids and self._weights.shape == (1, 3)):
            return None
        forms = np.zeros((2, 3, 3))
        forms[1, -1] = self.sigmoids.slopes * self._weights[0]
        forms[:, -1, -1] += np.append(0, self.sigmoids.offsets) - self.log_proportions
        return self.for_every_class((forms + forms.mT) / 2, 0)

    @cached_property
    def _weights(self) -> Floats:
        """Of linear scores, in the data's own units: (sides, d + 1), with the bias last."""
        learnt = np.column_stack([self.estimator.coef_, self.estimator.intercept_])
        return learnt @ self.standardiser.matrix

    def _log_probabilities(self, inputs: Floats) -> Floats:
        def asked() -> Floats:
            if hasattr(self.estimator, "predict_log_proba"):  # which may not round to 0 and 1
                logs = self.estimator.predict_log_proba(inputs)
            else:
                logs = np.log(self.estimator.predict_proba(inputs))
            logs = _by_row(logs, len(self.log_proportions), len(inputs))
            if not (logs < np.inf).all():
                raise ValueError("its probabilities are not all numbers from 0 to 1")
            return logs

        return slow_call(self.name, "classify", asked)


def _by_row(answers: ArrayLike, each: int, count: int) -> Floats:
    """An estimator's numbers for each of `count` points, as (each, count)."""
    table = np.asarray(answers, float).reshape(count, -1)
    if table.shape[1] != each:
        raise ValueError(f"it gave {counted(table.shape[1], 'number')} for a point, not {each}")
    return np.ascontiguousarray(table.T)


def _folds(labels: Integers, rows: Integers, seed: int) -> list[Integers]:
    from sklearn.model_selection import StratifiedKFold

    if not len(rows):
        return []
    splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=seed % 2**32)
    return [rows[held_out] for _, held_out in splitter.split(rows, labels[rows])]


def _last_step(estimator: Estimator) -> Estimator:
    """The classifier at the end of a pipeline or a finished search."""
    if hasattr(estimator, "steps"):
        return _last_step(estimator.steps[-1][1])
    if hasattr(estimator, "best_estimator_"):
        return _last_step(estimator.best_estimator_)
    return estimator


def _has_pairwise_scores(estimator: Estimator) -> bool:
    """Whether it is an SVM, which scores each pair of classes. A search keeps its own shape."""
    while hasattr(estimator, "steps"):
        estimator = estimator.steps[-1][1]
    return hasattr(estimator, "decision_function_shape") and not hasattr(estimator, "predict_proba")


def _proportions_seen(classifier: Estimator, sample: Sample) -> Floats:
    """The class proportions t that its probabilities assume, after its own priors or weights."""
    from sklearn.utils.class_weight import compute_class_weight

    labels = np.flatnonzero(sample.counts)
    shares = sample.counts[labels].astype(float)
    weights = getattr(classifier, "class_weight", None)
    if hasattr(classifier, "class_log_prior_"):
        shares = np.exp(classifier.class_log_prior_)
    elif hasattr(classifier, "priors_"):
        shares = classifier.priors_
    elif getattr(classifier, "priors", None) is not None:
        shares = np.array(classifier.priors, float)
    elif weights and not hasattr(classifier, "support_"):  # an SVM's own sigmoid is not weighted
        weights = "balanced" if isinstance(weights, str) else weights
        shares *= compute_class_weight(weights, classes=labels, y=sample.labels)
    return shares / shares.sum()

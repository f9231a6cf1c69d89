"""How well a plane's rule does, and where its threshold stands."""

from collections.abc import Callable

import numpy as np

from engine.analysis.d_prime import sensitivity
from engine.analysis.integration import (
    IntegratedScores,
    bayes_floor,
    model_scores,
    true_roc,
    true_scores,
)
from engine.analysis.predictive_values import precision_recall_on
from engine.analysis.sources import Source
from engine.analysis.splitting import cross_validate
from engine.core.points import Role
from engine.decision.natural_frequencies import People
from engine.decision.roc import operating_points
from engine.decision.scores import Scores
from engine.decision.thresholds import TwoClassLoss, bayes_threshold
from engine.lessons.fact import Fact, Value, known, path
from engine.lessons.plane_analysis import PlaneAnalysis

SETS: dict[str, Callable[[PlaneAnalysis], Scores | None]] = {
    "training": lambda p: p.analysis.scores(Role.TRAINING),
    "validation": lambda p: p.analysis.scores(Role.VALIDATION),
    "test": lambda p: p.analysis.scores(Role.TEST),
    "cross": lambda p: known(cross_validate(p.analysis)).evaluation.scores,
    "true": lambda p: true_scores(p.analysis, p.precise),
    "model": lambda p: model_scores(p.analysis, p.precise),
    "line": lambda p: p.section.scores,
}


def _scores(plane: PlaneAnalysis, which: int) -> Scores:
    return known([*SETS.values()][which](plane))


def _scored(about: str, read: Callable[..., float | None]) -> Fact:
    def value(plane: PlaneAnalysis, which: int, *indices: int) -> Value:
        result = read(plane, scores := _scores(plane, which), *indices)
        is_sampled = isinstance(scores, IntegratedScores) and scores.monte_carlo
        return result if scores.count else plane.integral(result, rough=is_sampled)

    return Fact(about, value)


def _counted(about: str, read: Callable[[Scores], float]) -> Fact:
    """A fact that only counted points have, and integrated scores lack."""
    return Fact(about, lambda p, which: read(s) if (s := _scores(p, which)).count else None)


def _operating_point(plane: PlaneAnalysis, scores: Scores) -> tuple[float, float]:
    """The false-alarm rate and the hit rate."""
    contrast = plane.analysis.contrast()
    return known(operating_points(scores.rates, contrast)[0] if contrast.rest.any() else None)


def _people(plane: PlaneAnalysis, which: int) -> People:
    return People.of(_scores(plane, which), plane.analysis.positive)


def _share(about: str, name: str) -> Fact:
    return _scored(about, lambda p, s: getattr(People.of(s, p.analysis.positive), name).exact)


def _average_precision(plane: PlaneAnalysis, source: Source) -> float:
    return known(precision_recall_on(plane.analysis, source, plane.precise)).average_precision


def _d_prime(plane: PlaneAnalysis) -> float | None:
    analysis = plane.analysis
    curve = known(analysis.roc(Role.TRAINING) or true_roc(analysis, plane.precise))
    found = known(sensitivity(analysis, analysis.contrast(), curve))
    return found.value if found.is_exact else None


def _log_threshold(plane: PlaneAnalysis, label: int) -> float:
    analysis, other = plane.analysis, plane.other(label)
    if analysis.cut:
        return analysis.cut.log_ratio * (1 if label == analysis.positive else -1)
    return known(bayes_threshold(analysis.rule.priors, analysis.rule.loss, label, other))


def _loss_factor(plane: PlaneAnalysis, label: int) -> float:
    loss = TwoClassLoss.of(plane.analysis.rule.loss, label, plane.other(label))
    return np.exp(known(loss.log_factor))


def _worst_prior(plane: PlaneAnalysis, label: int) -> Value:
    prior = known(known(plane.analysis.cut).worst_prior)
    is_positive = plane.other(label) == plane.analysis.negative
    return plane.integral(prior if is_positive else 1 - prior, rough=True)


def _least_accepted(plane: PlaneAnalysis) -> float | None:
    """Chow's reject threshold, if all mistakes cost the same and all rejects do too."""
    scene, wrong = plane.scene, max(map(max, plane.scene.loss))
    is_plain = wrong > 0 and np.array_equal(scene.loss, wrong * (1 - np.eye(len(scene.classes))))
    return 1 - scene.reject / wrong if is_plain and isinstance(scene.reject, int | float) else None


FACTS = {
    "SET.error": _scored("The probability of naming a wrong class.", lambda _, s: s.error),
    "SET.wrong": _counted("How many points are given a wrong class.", lambda s: s.wrong),
    "SET.count": _counted("How many points are scored.", lambda s: s.count),
    "SET.plain-error": _counted("wrong / count, whatever the priors.", lambda s: s.plain.error),
    "SET.risk": _scored("The mean loss.", lambda _, s: s.risk),
    "SET.rejected": _scored("The probability of naming no class.", lambda _, s: s.rejected),
    "SET.accepted-error": _scored(
        "The error among the cases that are not rejected.", lambda _, s: s.error_among_accepted
    ),
    "SET.hits": _scored(
        "The hit rate for the positive class.", lambda p, s: _operating_point(p, s)[1]
    ),
    "SET.misses": _scored("1 − hits.", lambda p, s: 1 - _operating_point(p, s)[1]),
    "SET.false-alarms": _scored("The false-alarm rate.", lambda p, s: _operating_point(p, s)[0]),
    "SET.correct-rejections": _scored(
        "1 − false alarms.", lambda p, s: 1 - _operating_point(p, s)[0]
    ),
    "SET.rate.ACTION.CLASS": _scored(
        "The probability of an action, given a true class.", lambda _, s, a, k: s.rates[a, k]
    ),
    "SET.share.ACTION": _scored(
        "The probability of an action.", lambda _, s, a: s.rates[a] @ s.priors
    ),
    "SET.sensitivity": _share("The same as hits.", "sensitivity"),
    "SET.specificity": _share("The share of negative cases that are called so.", "specificity"),
    "SET.ppv": _share("The positive predictive value, or precision.", "positive_predictive_value"),
    "SET.npv": _share("The negative predictive value.", "negative_predictive_value"),
    "SET.people.ACTION.CLASS": Fact(
        "How many of 1,000 people are of a class and get an action.",
        lambda p, which, a, k: int(_people(p, which).counts[a, k]),
    ),
    "SET.people-given.ACTION": Fact(
        "How many of 1,000 people get an action.",
        lambda p, which, a: int(_people(p, which).counts[a].sum()),
    ),
    "SET.people-of.CLASS": Fact(
        "How many of 1,000 people are of a class.",
        lambda p, which, k: int(_people(p, which).counts[:, k].sum()),
    ),
    "training.average-precision": Fact(
        "The average precision on the training points.", lambda p: _average_precision(p, "training")
    ),
    "test.average-precision": Fact(
        "The average precision on the test points.", lambda p: _average_precision(p, "test")
    ),
    "true.average-precision": Fact(
        "The average precision on the true distributions.",
        lambda p: p.integral(_average_precision(p, "true"), rough=True),
    ),
    "training.auc": Fact(
        "The AUC on the training points.", lambda p: known(p.analysis.roc(Role.TRAINING)).auc
    ),
    "test.auc": Fact("The AUC on the test points.", lambda p: known(p.analysis.roc(Role.TEST)).auc),
    "true.auc": Fact(
        "The AUC on the true distributions.",
        lambda p: p.integral(known(true_roc(p.analysis, p.precise)).auc, rough=True),
    ),
    "bayes.error": Fact(
        "The least error of any rule, on the true distributions.",
        lambda p: p.integral(known(bayes_floor(p.analysis, p.precise)).error),
    ),
    "bayes.risk": Fact(
        "The least risk of any rule, on the true distributions.",
        lambda p: p.integral(known(bayes_floor(p.analysis, p.precise)).risk),
    ),
    "d-prime": Fact("d′ of two Gaussians with one covariance.", _d_prime),
    "prior.CLASS": path("The prior in force.", "analysis.priors"),
    "prior-odds.CLASS": Fact(
        "One class's prior over the other's.",
        lambda p, k: p.analysis.priors[k] / p.analysis.priors[p.other(k)],
    ),
    "log-prior-odds.CLASS": Fact(
        "The log of the prior odds.", lambda p, k: p.log_ratio(np.log(p.analysis.priors), k)
    ),
    "loss.ACTION.CLASS": path("The loss of an action, given a true class.", "scene.loss_rows"),
    "threshold.CLASS": Fact(
        "The likelihood ratio above which one of two classes is named.",
        lambda p, k: np.exp(_log_threshold(p, k)),
    ),
    "loss-factor.CLASS": Fact("The losses' factor in that threshold.", _loss_factor),
    "equivalent-prior.CLASS": Fact(
        "The prior that gives the same rule under the 0-1 loss.",
        lambda p, k: 1 / (1 + np.exp(_log_threshold(p, k))),
    ),
    "worst-prior.CLASS": Fact("The least favourable prior, under minimax.", _worst_prior),
    "least-accepted": Fact("The top posterior below which a case is rejected.", _least_accepted),
}

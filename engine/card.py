"""The model card: what was fitted, as plain data for a panel or a report."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.analysis.analysis import Analysis
from engine.analysis.boundary import Edge, boundary_edges, boundary_name
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.reprs import summary
from engine.core.wording import number
from engine.decision.bounds import ErrorBounds, error_bounds
from engine.decision.conic import DIGITS, ConicName, Equation
from engine.decision.rule import Rule
from engine.densities import Density, Gaussian
from engine.line.section import section_of
from engine.models import DensityFit
from engine.scene.extent import fitted_bounds

__all__ = [
    "ClassCard",
    "EigenAxes",
    "ModelCard",
    "boundary_name",
    "decision_intervals",
    "model_card",
]

MOST_EDGES = 6  # on a line; a longer list would tell less than the picture


class EigenAxes(NamedTuple):
    """The eigenvectors of a Gaussian's covariance, longest first."""

    deviations: Floats  # (d,): the square roots of the eigenvalues
    directions: Floats  # (d, d): a unit vector in each row


class ClassCard(NamedTuple):
    label: int
    name: str
    parameters: dict[str, ArrayLike]
    entropy: float | None  # in nats; only a density has one
    eigen_axes: EigenAxes | None
    monte_carlo: bool  # the entropy is from random draws, and so good to about 0.03 only

    def __repr__(self) -> str:
        return summary(self, "name", "parameters", "entropy")


class ModelCard(NamedTuple):
    formula: str  # the discriminant, in LaTeX
    classes: tuple[ClassCard, ...]  # those that the model has
    parameter_count: int | None  # None for a model that keeps its points instead
    log_likelihood: float | None  # summed over the training points; None if there are none
    likelihood_of: str  # "points" for a model of densities, else "labels"
    boundary: ConicName | None
    equation: str | None
    edges: list[Edge]  # the equation term by term, and the action on each side
    bounds: ErrorBounds | None  # on the Bayes error, were the model's two Gaussians true

    def __repr__(self) -> str:
        return summary(
            self,
            "boundary",
            "equation",
            "parameter_count",
            "log_likelihood",
            classes=[each.name for each in self.classes],
        )


def model_card(analysis: Analysis) -> ModelCard:
    fit = analysis.learnt
    labels = np.flatnonzero(fit.present).tolist()
    densities = fit.densities if isinstance(fit, DensityFit) else (None,) * len(fit.present)
    gaussians = [each for each in densities if isinstance(each, Gaussian)]
    bounds = None
    if len(labels) == len(gaussians) == 2:
        bounds = error_bounds(gaussians[0], gaussians[1], analysis.priors[labels])
    is_line = analysis.is_one_dimensional and not analysis.categories[0]
    edges = _edges_on_line(analysis) if is_line else boundary_edges(analysis)
    return ModelCard(
        formula=fit.formula or analysis.scene.model.formula,
        classes=tuple(_class_card(analysis, label, densities[label]) for label in labels),
        parameter_count=fit.parameter_count,
        log_likelihood=training_log_likelihood(analysis),
        likelihood_of="points" if fit.has_density else "labels",
        boundary=boundary_name(analysis),
        equation=" or ".join(str(edge.equation) for edge in edges) or None,
        edges=edges,
        bounds=bounds,
    )


def decision_intervals(analysis: Analysis) -> tuple[list[float], list[int]]:
    """For one feature: the values at which the action changes, and the actions around them."""
    if not analysis.is_one_dimensional or analysis.categories[0]:
        raise InputError("only with one numeric feature are the decision regions intervals")
    if not (section := section_of(analysis, fitted_bounds(analysis.scene))):
        return [], []
    return section.regions.edges.tolist(), section.regions.actions.tolist()


def _edges_on_line(analysis: Analysis) -> list[Edge]:
    scene, (places, actions) = analysis.scene, decision_intervals(analysis)
    if len(places) > MOST_EDGES:
        return []
    (low, high), _ = fitted_bounds(scene)
    decimals = DIGITS + 4 - math.floor(math.log10(high - low))  # past these lies rounding error
    digits = DIGITS + max(0, round(math.log10(max(abs(low), abs(high)) / (high - low))))
    sides = pairwise(scene.actions[action] for action in actions)
    texts = (number(round(x, decimals) + 0.0, digits) for x in places)
    return [
        Edge(Equation([scene.axis_names[0]], [re.sub("^-", "−", text)], True), above, below)
        for text, (below, above) in zip(texts, sides, strict=True)
    ]


def _class_card(analysis: Analysis, label: int, density: Density | None) -> ClassCard:
    analysis.progress(label / len(analysis.priors))
    nats, monte_carlo = analysis.memo(("entropy", label), _entropy, density)
    return ClassCard(
        label,
        analysis.scene.names[label],
        analysis.learnt.parameters(label),
        nats,
        eigen_axes(density) if isinstance(density, Gaussian) else None,
        monte_carlo,
    )


def _entropy(density: Density | None) -> tuple[float | None, bool]:
    """The entropy in nats, and whether it comes from random draws."""
    exact = density.exact_entropy() if density else None
    return (density.entropy(), True) if density and exact is None else (exact, False)


def eigen_axes(gaussian: Gaussian) -> EigenAxes:
    columns, deviations, _ = np.linalg.svd(gaussian.root)
    return EigenAxes(deviations, (columns * np.where(columns[0] < 0, -1, 1)).T)


def training_log_likelihood(analysis: Analysis) -> float | None:
    """The sum of ln p(x | its class), or for a model with no densities of ln P(its class | x).

    That posterior is the one that was fitted: under the training proportions, not the priors.
    """
    fit = analysis.learnt
    sample = analysis.sample(Role.TRAINING)
    if fit is not analysis.fit:
        sample = sample.complete()
    rows = np.flatnonzero(fit.present[sample.labels])
    if not len(rows):
        return None
    if fit is analysis.fit:
        logs = analysis.log_likelihoods_of(Role.TRAINING)
    else:
        logs = fit.log_likelihoods(sample.values[:, : 1 if analysis.is_one_dimensional else None])
    if not fit.has_density:
        proportions = sample.counts / sample.counts.sum()
        logs = Rule(proportions, analysis.rule.loss, analysis.rule.options).log_posterior(logs)
    return float(logs[sample.labels[rows], rows].sum())

"""The rule in force, for the model card: the boundary follows from it as much as from the fit."""

from typing import NamedTuple

from bayes_gui.widgets.loss_table import action_phrase
from engine.analysis.analysis import Analysis
from engine.core.wording import number
from engine.decision.working import threshold_text

LEAST_RISK = r"R(\alpha_i \mid x) = \sum_j \lambda_{ij} P(\omega_j \mid x) \to \min"
RATIO_TEST = r"p(x \mid \omega_+) \, / \, p(x \mid \omega_-) > \theta"


class StatedRule(NamedTuple):
    formula: str  # in LaTeX; empty where the largest discriminant decides
    facts: list[tuple[str, str]]


def stated_rule(analysis: Analysis) -> StatedRule:
    scene, rule = analysis.scene, analysis.bayes_rule
    shares = "" if scene.model.uses_priors else " (the training shares)"
    facts = [("priors", _by_class(scene.names, rule.priors.tolist()) + shares)]
    if rule.names_likeliest:
        facts.append(("loss", "1 for every mistake"))
    else:
        facts += [
            ("" if a else "loss λ", f"{action_phrase(scene, a)}: {_if_really(scene.names, row)}")
            for a, row in enumerate(scene.loss_rows)
        ]
    if cut := analysis.cut:
        name, threshold = scene.names[analysis.positive], threshold_text(cut.log_ratio)
        words = f"{scene.rule.title}: say {name} if its likelihood ratio > θ = {threshold}"
        return StatedRule(RATIO_TEST, [("rule", words), *facts])
    if rule.names_likeliest:
        return StatedRule("", [("rule", "say the class of largest posterior"), *facts])
    return StatedRule(LEAST_RISK, [("rule", "take the action of least risk R"), *facts])


def _by_class(names: tuple[str, ...], values: list[float]) -> str:
    return ", ".join(f"{name} {number(p, 4)}" for name, p in zip(names, values, strict=True))


def _if_really(names: tuple[str, ...], losses: tuple[float, ...]) -> str:
    pairs = zip(names, losses, strict=True)
    return ", ".join(f"{number(loss, 4)} if really {name}" for name, loss in pairs)

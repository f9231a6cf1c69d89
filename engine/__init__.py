"""Bayes Explorer's engine. The names exported here are its Python interface.

Each is imported when it is first used, so that a start pays only for what it needs.
"""

from importlib import import_module
from typing import Any

_NAMES = {
    "analysis.analysis": ("Analysis",),
    "analysis.naive_network": ("network_of",),
    "anatomy.kernels": ("kernels_of",),
    "anatomy.marginals": ("marginals_of",),
    "anatomy.weights": ("weights_of",),
    "card": ("decision_intervals", "model_card"),
    "decision.criteria": ("Minimax", "MinimumRisk", "NeymanPearson", "Threshold"),
    "densities": ("Gaussian", "Laplace", "Mixture", "PiecewiseLinear", "Ring", "UniformSum"),
    "scene.one_feature": ("draw_truth", "move_truth", "set_truth_width"),
    "scene.truth_edits": ("resample",),
    "scene.feature_set": ("set_features",),
    "scene.datasets": ("DATASETS",),
    "digits.analysis": ("DigitsAnalysis",),
    "digits.scene": ("DigitsScene",),
    "core.errors": ("InputError",),
    "interop.classifier": ("BayesClassifier",),
    "interop.scenes": ("scene_from",),
    "learning.conjugate": ("Beta",),
    "learning.mean": ("learn_mean",),
    "learning.proportion": ("learn_proportion",),
    "learning.settings": ("with_learning",),
    "line.axis": ("with_line",),
    "line.regression": ("regression_of",),
    "line.section": ("section_of",),
    "networks.beliefs": ("Beliefs",),
    "networks.examples": ("NETWORKS",),
    "files.network_data": ("fill_tables",),
    "files.network_file": ("load_network",),
    "networks.network": ("Network",),
    "networks.node": ("Node",),
    "files.opening": ("open_file", "with_test_file"),
    "files.prediction": ("predict",),
    "models.text": ("parse_model",),
    "core.points": ("Points", "Role"),
    "scene.projection": ("project",),
    "scene.ready_scenes": ("READY",),
    "scene.scene": ("Scene", "SceneClass"),
    "files.scene_file": ("load", "load_scene", "save_scene"),
    "analysis.predictive": ("mean_doubt", "plug_in_of", "posterior_draws"),
    "analysis.predictive_values": ("people_on", "precision_recall_on"),
    "analysis.ranking": ("rank_features",),
    "analysis.sources": ("floor_of", "roc_on", "scores_on"),
    "steps.hidden": ("hidden_space",),
    "steps.landscape": ("loss_landscape",),
    "steps.responsibilities": ("em_state", "held_at"),
    "analysis.splitting": ("split",),
    "analysis.sweep": ("sweep",),
    "analysis.sweep_scenes": ("with_value",),
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}

__all__ = [*_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'engine' has no attribute '{name}'")
    return getattr(import_module(f"engine.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__

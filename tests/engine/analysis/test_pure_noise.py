"""Where the labels are coin tosses, only a model that has seen a point can beat chance on it."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from msgspec import inspect
from msgspec.structs import asdict, replace

from engine import Analysis, Points, Role, Scene, SceneClass
from engine.analysis.sources import scores_on
from engine.models import MODELS
from engine.models.text import parse_model
from engine.scene.projection import project

TRAINING, HELD_OUT = 48, 100
LEAST_ERROR = 0.25  # 3.5 standard errors below chance; a leak gives next to none
MOST_ERROR = 0.85  # wider: classes that are alike by chance make a fold the opposite of the rest
# Numbers cannot be enumerated. These are the ones that change how a model learns.
SLOW = {"forest": "forest,trees=10", "svm": "svm", "perceptron": "perceptron"}  # one variant each
NUMBERS = {"k": 1, "bandwidth": 1.0, "shrinkage": 0.5, "prior_strength": 1.0, "components": None}


def choices(field):
    kind = field.type.type
    if isinstance(kind, inspect.LiteralType):
        return kind.values
    if any(isinstance(each, inspect.BoolType) for each in getattr(kind, "types", [kind])):
        return False, True
    return [field.default]


def variants(kind):
    """Every combination of a model's choices that differs in effect, and each number in turn."""
    fields, default = inspect.type_info(kind).fields, kind()
    models = [kind(**dict(zip((f.name for f in fields), values, strict=True)))
              for values in product(*map(choices, fields))]  # fmt: skip
    models += [replace(default, **{f.name: NUMBERS[f.name]}) for f in fields if f.name in NUMBERS]
    in_effect = ({k: v for k, v in asdict(each).items() if each.uses(k)} for each in models)
    return list(dict.fromkeys(replace(default, **each) for each in in_effect))


@cache
def noise(features, layout):
    rows = TRAINING + 2 * HELD_OUT
    values = np.random.default_rng(features).normal(size=(rows, features))
    roles = np.repeat([Role.TRAINING, Role.VALIDATION, Role.TEST], [TRAINING, HELD_OUT, HELD_OUT])
    points = Points(tuple(map(str, range(features))), values, np.arange(rows) % 2, roles)
    scene = Scene((SceneClass("heads"), SceneClass("tails")), points, from_table=True)
    return project(scene, layout) if layout in ("pca", "fisher") else scene


@pytest.mark.parametrize(
    ("features", "layout"), [(40, "two"), (40, "all"), (52, "all"), (40, "pca"), (40, "fisher")]
)
@pytest.mark.parametrize("kind", [kind for kind, model in MODELS.items() if not model.reads_truth])
def test_no_held_out_score_beats_chance(kind, features, layout):
    for model in [parse_model(SLOW[kind])] if kind in SLOW else variants(MODELS[kind]):
        analysis = Analysis(
            replace(noise(features, layout), model=model), all_features=layout == "all"
        )
        for source in "cross_validated", "validation", "test":
            assert LEAST_ERROR <= scores_on(analysis, source).error <= MOST_ERROR, (model, source)


def test_the_noise_would_show_a_leak():
    assert Analysis(noise(40, "fisher")).scores(Role.TRAINING).error < 0.05

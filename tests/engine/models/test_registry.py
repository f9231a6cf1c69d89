"""A model is one file and one registry line, so no other code may ask which model it has."""

import ast
from pathlib import Path

import pytest

from engine.models import MODELS, Fit, Model

ROOT = Path(__file__).parents[3]
GENERAL = {"DensityFit", "PartialFit"}  # any fit may have densities, or have features unobserved


def subclasses(base):
    return {name for each in base.__subclasses__() for name in (each.__name__, *subclasses(each))}


def questions(source):
    """The lines that test for a model's class, or compare a model's kind with a known one."""
    classes = (subclasses(Model) | subclasses(Fit)) - GENERAL
    for node in ast.walk(ast.parse(source)):
        is_call = isinstance(node, ast.Call)
        if isinstance(node, ast.Compare | ast.MatchClass) or (
            is_call and ast.unparse(node.func) in ("isinstance", "issubclass")
        ):
            parts = list(ast.walk(node))
            names = {each.id for each in parts if isinstance(each, ast.Name)}
            constants = {each.value for each in parts if isinstance(each, ast.Constant)}
            if names & classes or ("model.kind" in ast.unparse(node) and constants & set(MODELS)):
                yield node.lineno


@pytest.mark.parametrize(
    "source",
    ["isinstance(fit, KnnFit)", "type(m) is not LineModel", "scene.model.kind in ('knn', 'line')"],
)
def test_each_way_of_asking_is_noticed(source):
    assert list(questions(source)) == [1]


def test_no_code_outside_the_models_asks_which_model_it_has():
    files = [path for top in ("engine", "bayes_gui") for path in (ROOT / top).rglob("*.py")]
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in files
        if not path.is_relative_to(ROOT / "engine" / "models")
        for line in questions(path.read_text(encoding="utf-8"))
    ]
    assert files and not found

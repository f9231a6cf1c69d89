"""What Python is given is what the scene holds, or it is refused at once."""

import numpy as np
import pytest

from engine import (
    READY,
    Analysis,
    DigitsScene,
    InputError,
    NeymanPearson,
    Scene,
    parse_model,
    project,
    roc_on,
    scores_on,
)

FISH = READY["Fish"]()


def test_text_lists_and_arrays_become_the_scene_s_own_values():
    scene = FISH.but(model="knn,k=3", priors=[1, 3], loss=np.eye(2)[::-1], seed=np.int64(4))
    assert scene.model == parse_model("knn,k=3")
    assert (scene.priors, scene.loss, scene.seed) == ((1, 3), ((0, 1), (1, 0)), 4)
    assert Analysis(scene).priors.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    "fields",
    [
        {"model": "jungle"},
        {"model": 3},
        {"model": None},
        {"rule": "minimax"},
        {"rule": NeymanPearson(false_alarms=5)},
        {"priors": "even"},
        {"loss": [0, 1]},
        {"reject": "high"},
        {"seed": -1},
        {"layout": "lda"},
        {"points": [[0, 0]]},
        {"classes": ["a", "b"]},
        {"view": None},
        {"prior": (1, 2)},
    ],
)
def test_a_wrong_value_is_refused_by_its_name(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        FISH.but(**fields)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Scene(FISH.classes, model="knn"),
        lambda: DigitsScene().but(model="knn"),
        lambda: project(FISH, "lda"),
        lambda: scores_on(Analysis(FISH), "tests"),
        lambda: roc_on(Analysis(FISH), "tests"),
    ],
)
def test_a_wrong_word_is_refused_at_once(call):
    with pytest.raises(InputError):
        call()

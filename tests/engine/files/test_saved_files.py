"""Files as format 1 was first written. Every later version must open them as they are."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from bayes_gui.cli.main import main
from engine.files.scene_file import KINDS, encode_scene, load

SAVED = Path(__file__).parents[2] / "saved"


def holds(now, then):
    """Whether every value is still there. A later version may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def printed(capsys, command, name, *options):
    assert main([command, str(SAVED / name), "--json", *options]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_opens_and_keeps_every_value(kind):
    then, saved = json.loads((SAVED / f"{kind}.bayes").read_bytes()), load(SAVED / f"{kind}.bayes")
    assert (then.pop("format"), saved.kind) == (1, kind)
    assert holds(json.loads(encode_scene(saved)), then)


def test_a_table_in_base64_holds_the_same_points():
    packed, plain = (load(SAVED / f"{name}.bayes").points for name in ("plane-base64", "plane"))
    for array in "values", "labels", "roles":
        np.testing.assert_array_equal(getattr(packed, array), getattr(plain, array))


@pytest.mark.parametrize("name", ["plane.bayes", "lesson.bayes"])
def test_the_plane_gives_the_same_numbers(capsys, name):
    """Unit Gaussians at 0 and 2 with priors 2:1. Half-way, the likelihoods are equal."""
    numbers = printed(capsys, "report", name, "--at=1,0")
    assert numbers["at"][0]["posterior"] == pytest.approx([2 / 3, 1 / 3])
    assert numbers["at"][0]["risks"] == pytest.approx([5 / 3, 2 / 3, 0.2])
    boundary = 1 + math.log(2) / 2
    tails = math.erfc(boundary / 2**0.5) / 2, math.erfc((2 - boundary) / 2**0.5) / 2
    assert numbers["bayes"]["error"] == pytest.approx(np.dot(tails, [2 / 3, 1 / 3]), abs=1e-5)


def test_the_drawn_digit_is_still_a_seven(capsys):
    assert printed(capsys, "report", "digits.bayes")["digit"]["action"] == "7"


def test_the_network_gives_the_same_beliefs(capsys):
    beliefs = printed(capsys, "query", "network.bayes")["beliefs"]
    assert beliefs["rain"]["yes"] == pytest.approx(0.2 * 0.9 / (0.2 * 0.9 + 0.8 * 0.075))

"""A damaged scene file is refused in one line, or else it works like any other.

Set BAYES_EXPLORER_FUZZ to a factor for a longer run.
"""

import json
import math
import os
from functools import cache
from pathlib import Path
from random import Random

import pytest
from gui.conftest import drive, qapp  # noqa: F401
from msgspec import inspect as types
from random_user.checks import check_screen, watching

from engine.core.errors import InputError
from engine.files.scene_file import KINDS, decode_scene, encode_scene
from engine.lessons.library import shipped_lessons
from engine.models import MODELS

FACTOR = int(os.environ.get("BAYES_EXPLORER_FUZZ", 1))
FILES = {
    path.stem: [path] for path in sorted((Path(__file__).parents[2] / "saved").glob("*.bayes"))
}
FILES["handwritten"] = shipped_lessons()  # these use the shorthands
WHOLE = 0, 0, 1, 1, 2, 2, 3, 7, 31, 64, -1, 2**31, 2**53, 2**64
REAL = *(0.0, 1.0, 0.5, 0.1, 2.5, -1.0) * 2, 1e-9, 1e9, 1e-300, 5e-324, 1e100, -1e100, 1e308
WORDS = "", " ", "rain", "wet", "yes", "no", "reject", "plane", "x<b", "a\nb", "\0", "🐟", "#ffffff"
TEXTS = "$\\frac{$", "$x^$", "$$", "{error}", "{posterior 9}", "{", "**a", "{9: risk}", "w" * 500
JUNK = None, True, [], {}, [[]], "1", "\ud800", 10**400, math.nan, math.inf, {"kind": []}
described = cache(types.type_info)


def invented(kind, chance):
    """A value of the right type, which only the finer checks can refuse."""
    match kind:
        case types.UnionType():
            return invented(chance.choice(kind.types), chance)
        case types.StructType():
            fields = [each for each in kind.fields if each.required or chance.random() < 0.4]
            tag = {kind.tag_field: kind.tag} if kind.tag else {}
            return tag | {each.name: invented(each.type, chance) for each in fields}
        case types.TupleType():
            return [invented(each, chance) for each in kind.item_types]
        case types.VarTupleType():
            return [invented(kind.item_type, chance) for _ in range(chance.choice([0, 1, 2, 2, 2]))]
        case types.LiteralType():
            return chance.choice(kind.values)
        case types.IntType():
            return chance.choice(WHOLE)
        case types.FloatType():
            return chance.choice(REAL)
        case types.BoolType():
            return chance.random() < 0.5
        case types.StrType():
            return chance.choice(WORDS + TEXTS)
    return None


def varied(value, kind, chance):
    """With one part replaced, at any depth. `kind` is None where the type is not known."""
    if isinstance(value, dict) and value.get("kind") in list(KINDS):
        kind = described(KINDS[value["kind"]])
    elif not value or not isinstance(value, dict | list) or chance.random() < 0.2:
        if chance.random() < 0.08:
            return chance.choice(JUNK)
        if isinstance(value, list) and value and chance.random() < 0.5:
            return chance.choice([value[1:], value[:1], value[::-1], value + value[-1:]])
        like = type(value) if isinstance(value, int | str) else float
        return invented(kind or described(like), chance)
    if isinstance(value, list):
        index = chance.randrange(len(value))
        item = varied(value[index], getattr(kind, "item_type", None), chance)
        return [*value[:index], item, *value[index + 1 :]]
    if isinstance(kind, types.UnionType):
        tagged = (each for each in kind.types if getattr(each, "tag", 0) == value.get("kind"))
        kind = next(tagged, None)
    favourites = "steps", "scene", "nodes", "classes", "points", "model", "view"
    [key] = chance.choices(list(value), [5 if each in favourites else 1 for each in value])
    if chance.random() < 0.05:
        return {name: part for name, part in value.items() if name != key}
    fields = {each.name: each.type for each in getattr(kind, "fields", ())}
    return value | {key: varied(value[key], fields.get(key), chance)}


def accepted(fields):
    try:
        return decode_scene(json.dumps(fields).encode())
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        return None


def variants(name, seed, changes):
    """Each change that is accepted is kept, so that odd settings meet."""
    chance = Random(seed)
    fields = json.loads(chance.choice(FILES[name]).read_bytes())
    if fields.get("kind") == "plane":
        fields["layout"] = chance.choice(["features", "features", "line"])
        fields["model"] = {"kind": chance.choice(list(MODELS))}
    if name == "handwritten":
        fields["steps"] = fields["steps"][:2]
    if name == "lesson":
        fields["steps"] = chance.sample(fields["steps"], 1)
    for _ in range(changes):
        if scene := accepted(changed := varied(fields, None, chance)):
            fields = changed
            yield scene


@pytest.mark.parametrize("name", FILES)
def test_what_is_accepted_is_saved_and_reopened_unchanged(name):
    scenes = [scene for seed in range(25 * FACTOR) for scene in variants(name, seed, 12)]
    assert len(scenes) > 25 * FACTOR
    for scene in scenes:
        saved = encode_scene(scene)
        assert json.loads(encode_scene(decode_scene(saved))) == json.loads(saved)


@pytest.mark.parametrize("name", FILES)
def test_damaged_bytes_give_a_scene_or_one_line(name):
    data = FILES[name][0].read_bytes()
    for chance in map(Random, range(100 * FACTOR)):
        at, piece = chance.randrange(len(data)), chance.randbytes(chance.randint(0, 2))
        try:
            scene = decode_scene(data[:at] + piece + data[at + chance.choice([0, 1, 1, 9999]) :])
            assert scene.kind in KINDS
        except InputError as error:
            assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize("name", FILES)
def test_what_is_accepted_is_analysed_and_drawn(drive, name):  # noqa: F811
    driver, faults = drive(), {}
    window = driver.window
    with watching(lambda fault: faults.setdefault(fault[-200:], f"seed {seed}: {fault}")):
        for seed in range(4 * FACTOR):
            for scene in list(variants(name, seed, 5 + seed % 4 * 12))[-1:]:
                window.files.take(scene)
                if scene.kind == "plane":
                    pages = [n for n in window.plane.stage.pages if n != "gallery"]  # it is slow
                    window.plane.stage.open_second(Random(seed).choice(pages))
                driver.settle()
                window.grab()
                check_screen(window)
                assert not window.document.is_modified, f"seed {seed}: looking has changed it"
    assert not faults, "\n".join(faults.values())

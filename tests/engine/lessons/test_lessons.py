import pytest
from scenes import written

from engine import InputError
from engine.files.scene_file import decode_scene, encode_scene
from engine.lessons import lesson as lessons
from engine.lessons.lesson import Step
from engine.lessons.markup import pieces

FIRST = {"classes": [{"name": "a", "points": [[1, 2]]}, {"name": "b"}], "view": {"legend": False}}


def lesson(*steps):
    return written(kind="lesson", title="Mine", steps=[{"scene": FIRST}, *steps])


def test_a_step_may_give_only_its_changes():
    steps = lesson({"changes": {"priors": [1, 2], "view": {"contours": True}}}, {}).steps
    assert [step.scene.priors for step in steps] == ["counted", (1, 2), (1, 2)]
    assert (steps[1].scene.view.legend, steps[1].scene.view.contours) == (False, True)


def test_a_lesson_of_several_kinds_reopens():
    mine = lesson({"scene": {"kind": "digits"}, "text": "a <b>", "panels": ["x"]})
    assert encode_scene(decode_scene(encode_scene(mine))) == encode_scene(mine)
    assert [step.scene.kind for step in mine.steps] == ["plane", "digits"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"changes": {"priors": [1]}}, "step 2: 2 classes need"),
        ({"scene": {"kind": "lesson"}}, "step 2: .*cannot be a lesson"),
        ({"txet": ""}, "txet"),
    ],
)
def test_a_bad_step_is_named(step, message):
    with pytest.raises(InputError, match=message):
        lesson(step)


def test_a_quoted_number_follows_its_step():
    mine = lesson({"text": "{error@1} {error@3|%} {error} $x_{a@1}$"}, {})
    moved = lessons.move_step(mine, 2)
    assert (moved.index, moved.steps[0].text) == (2, "{error@3} {error@2|%} {error} $x_{a@1}$")
    added = lessons.add_step(mine, Step(mine.step.scene))
    assert added.steps[2].text.startswith("{error@1} {error@4|%}")
    assert lessons.remove_step(mine).steps[0].text.startswith("{error@0} {error@2|%}")


def test_prices_are_no_formula():
    assert [piece.kind for piece in pieces("It costs $5 and $6.", repr)] == ["words"]


def test_markup_knows_only_emphasis_formulas_and_numbers():
    found = pieces(r"<img src=x> *so* $a^{2}$ {risk@2|%} costs \$5 * 2", repr)
    assert [piece for piece in found if piece.kind != "words"] == [
        ("strong", "so"),
        ("formula", "a^{2}"),
        ("number", "Quote(name='risk', step=2, style='%')"),
    ]
    assert "".join(p.text for p in found if p.kind == "words") == "<img src=x>    costs $5 * 2"

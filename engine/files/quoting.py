"""The numbers in a lesson's text, from a scene of any kind."""

from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.core.saved import Saved
from engine.files.workspaces import SCENE_KINDS, analysis_type, fact_table
from engine.lessons.fact import UNKNOWN, Value, printed
from engine.lessons.lesson import Lesson
from engine.lessons.markup import Quote


def quoted(
    quote: Quote, lesson: Lesson, live: object, memo: Memo, progress: Progress, precise: bool
) -> str:
    """The quoted number as text, or "?" if there is none. Only `progress` can raise anything.

    `live` is the analysis of the scene on screen.
    """
    if quote.step is None:
        kind = next((each for each in SCENE_KINDS if isinstance(live, analysis_type(each))), None)
        return printed(kind and fact_table(kind).value(quote.name, live, precise), quote.style)
    if not 1 <= quote.step <= len(lesson.steps):
        return UNKNOWN
    scene, key = lesson.steps[quote.step - 1].scene, ("quote", quote.step, quote.name)
    value = memo(key, _value, scene, quote.name, memo=memo.child(scene.kind), progress=progress)
    return printed(value, quote.style)


def _value(scene: Saved, name: str, *, memo: Memo, progress: Progress) -> Value:
    try:
        analysis = analysis_type(scene.kind)(scene, memo=memo, progress=progress)
    except InputError:  # such as a network that is too dense to solve
        return None
    return fact_table(scene.kind).value(name, analysis, True)

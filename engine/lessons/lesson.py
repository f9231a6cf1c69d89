"""A lesson, and the edits that write one."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta, field
from msgspec.structs import replace
from numpy.typing import NDArray

from engine.core import limits
from engine.core.errors import InputError
from engine.core.record import Record
from engine.core.saved import Saved
from engine.lessons.markup import MOST_LETTERS, quoted_steps, renumbered

MOST_STEPS = 200
_TEXTS = "text", "question", "answer"


class Step(Record, frozen=True):
    scene: Any  # a `Saved` of any kind but a lesson
    title: str = ""
    text: str = ""  # as `engine.lessons.markup` reads it, like the question and the answer
    question: str = ""
    answer: str = ""
    panels: tuple[str, ...] | None = None  # the workspace's parts to show; None shows them all
    highlight: str = ""  # the part of the workspace to point out
    pinned: Any = None  # a plane scene whose boundary is drawn faintly, for comparison


class LessonView(Record, frozen=True):
    step: Annotated[int, Meta(ge=0)] = 0


class Lesson(Saved, frozen=True):
    kind: ClassVar[str] = "lesson"

    title: str
    steps: tuple[Step, ...]
    summary: str = ""
    view: LessonView = field(default_factory=LessonView)

    def __post_init__(self) -> None:
        if not self.steps:
            raise InputError("a lesson needs at least one step")
        limits.refuse_past(MOST_STEPS, len(self.steps), "steps")
        cells = sum(array.size for array in self.arrays if array.ndim == 2)
        limits.refuse_past(limits.CELLS, cells, "cells in all the steps")  # as the reader does

    @property
    def index(self) -> int:
        """The index of the step in view."""
        return min(self.view.step, len(self.steps) - 1)

    @property
    def step(self) -> Step:
        return self.steps[self.index]

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        scenes = (each for step in self.steps for each in (step.scene, step.pinned) if each)
        return tuple(array for scene in scenes for array in scene.arrays)


def problems(lesson: Lesson) -> list[str]:
    """A sentence for each text that will not be shown as it is written."""
    found = []
    for number, step in enumerate(lesson.steps, 1):
        for key in _TEXTS:
            text, place = getattr(step, key), f"Step {number}'s {key}"
            found += [
                f"{place} quotes {quote} from a step that "
                + ("does not exist." if source else "was deleted.")
                for quote, source in quoted_steps(text).items()
                if not 1 <= source <= len(lesson.steps)
            ]
            if len(text) > MOST_LETTERS:
                found.append(f"{place} is kept whole, but only {MOST_LETTERS:,} letters are shown.")
    return found


def change_step(lesson: Lesson, /, **fields: object) -> Lesson:
    return with_steps(lesson, {lesson.index: replace(lesson.step, **fields)})


def with_steps(lesson: Lesson, steps: Mapping[int, Step]) -> Lesson:
    """The lesson with the steps at these indices replaced."""
    return replace(lesson, steps=tuple(steps.get(k, step) for k, step in enumerate(lesson.steps)))


def add_step(lesson: Lesson, step: Step) -> Lesson:
    """The lesson with a step inserted after the one in view."""
    order = list(range(len(lesson.steps)))
    order.insert(lesson.index + 1, len(order))
    return _ordered(lesson, order, lesson.index + 1, step)


def remove_step(lesson: Lesson) -> Lesson:
    order = [k for k in range(len(lesson.steps)) if k != lesson.index]
    return _ordered(lesson, order, max(0, lesson.index - 1))


def move_step(lesson: Lesson, by: int) -> Lesson:
    order = list(range(len(lesson.steps)))
    place = min(max(lesson.index + by, 0), len(order) - 1)
    order.insert(place, order.pop(lesson.index))
    return _ordered(lesson, order, place)


def _ordered(lesson: Lesson, order: list[int], in_view: int, *added: Step) -> Lesson:
    """The lesson with its steps in this order, and its quotes of steps renumbered to match."""
    places = {old: new + 1 for new, old in enumerate(order)}
    numbers = {old + 1: places.get(old, 0) for old in range(len(lesson.steps))}  # 0: deleted
    steps = (
        replace(step, **{key: renumbered(getattr(step, key), numbers) for key in _TEXTS})
        for step in map((*lesson.steps, *added).__getitem__, order)
    )
    return replace(lesson, steps=tuple(steps)).viewed(step=in_view)

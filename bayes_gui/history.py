"""Undo and redo: two stacks of scenes, within a budget of bytes."""

from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from engine.saved import Saved

State = TypeVar("State", bound=Saved)

BUDGET = 256_000_000
OVERHEAD = 100_000  # an allowance for the rest of a scene, which also bounds the number of steps


class Filing(NamedTuple):
    """Which file a document belongs to."""

    path: Path | None
    title: str
    saved: Saved | None  # what it held when it was last opened or saved; None if no file has it


class Step(NamedTuple, Generic[State]):
    name: str
    scene: State  # the one that taking this step restores
    filing: Filing | None = None  # restored with it, if the step loaded something else


class History(Generic[State]):
    def __init__(self, budget: int = BUDGET) -> None:
        self.past: list[Step[State]] = []
        self.future: list[Step[State]] = []
        self._budget = budget

    def record(self, name: str, before: State, filing: Filing | None = None) -> None:
        """Past the budget the oldest steps are forgotten, but never the last."""
        self.past.append(Step(name, before, filing))
        self.future.clear()
        counted: set[int] = set()
        size = 0
        for age, (_, scene, _) in enumerate(reversed(self.past)):
            arrays = scene.arrays
            size += OVERHEAD + sum(array.nbytes for array in arrays if id(array) not in counted)
            counted.update(map(id, arrays))  # scenes share the arrays that an edit left alone
            if age and size > self._budget:
                del self.past[:-age]
                break

    def undo(self, scene: State, filing: Filing) -> tuple[State, Filing]:
        """From the present pair to the one before."""
        return _swap(scene, filing, self.past, self.future)

    def redo(self, scene: State, filing: Filing) -> tuple[State, Filing]:
        return _swap(scene, filing, self.future, self.past)


def _swap(
    scene: State, filing: Filing, source: list[Step[State]], destination: list[Step[State]]
) -> tuple[State, Filing]:
    if not source:
        return scene, filing
    step = source.pop()
    destination.append(Step(step.name, scene, step.filing and filing))
    return step.scene, step.filing or filing

"""Undo and redo: two stacks of scenes, within a budget of bytes."""

from typing import Generic, NamedTuple, TypeVar

from engine.saved import Saved

State = TypeVar("State", bound=Saved)

BUDGET = 256_000_000
OVERHEAD = 100_000  # an allowance for the rest of a scene, which also bounds the number of steps


class Step(NamedTuple, Generic[State]):
    name: str
    scene: State  # the one that taking this step restores


class History(Generic[State]):
    def __init__(self, budget: int = BUDGET) -> None:
        self.past: list[Step[State]] = []
        self.future: list[Step[State]] = []
        self._budget = budget

    def record(self, name: str, before: State) -> None:
        """Past the budget the oldest steps are forgotten, but never the last."""
        self.past.append(Step(name, before))
        self.future.clear()
        counted: set[int] = set()
        size = 0
        for age, (_, scene) in enumerate(reversed(self.past)):
            arrays = scene.arrays
            size += OVERHEAD + sum(array.nbytes for array in arrays if id(array) not in counted)
            counted.update(map(id, arrays))  # scenes share the arrays that an edit left alone
            if age and size > self._budget:
                del self.past[:-age]
                break

    def undo(self, present: State) -> State:
        return _swap(present, self.past, self.future)

    def redo(self, present: State) -> State:
        return _swap(present, self.future, self.past)


def _swap(present: State, source: list[Step[State]], destination: list[Step[State]]) -> State:
    if not source:
        return present
    name, scene = source.pop()
    destination.append(Step(name, present))
    return scene

"""Undo and redo: two stacks of scenes, within a budget of bytes."""

from typing import Generic, NamedTuple

from bayes_gui.state.work import State, Work

BUDGET = 256_000_000
OVERHEAD = 100_000  # an allowance for the rest of a scene, which also bounds the number of steps


class UndoStep(NamedTuple, Generic[State]):
    name: str
    scene: State  # the one that taking this step restores
    work: Work[State] | None = None  # restored with it, if the step went to other work


class History(Generic[State]):
    def __init__(self, budget: int = BUDGET) -> None:
        self.past: list[UndoStep[State]] = []
        self.future: list[UndoStep[State]] = []
        self._budget = budget

    def record(self, name: str, before: State, work: Work[State] | None = None) -> None:
        """Past the budget the oldest steps are forgotten, but never the last."""
        self.past.append(UndoStep(name, before, work))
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

    def undo(self, present: Work[State]) -> tuple[State, Work[State]]:
        """The scene before, and the work that it belongs to."""
        return _swap(present, self.past, self.future)

    def redo(self, present: Work[State]) -> tuple[State, Work[State]]:
        return _swap(present, self.future, self.past)


def _swap(
    present: Work[State], source: list[UndoStep[State]], destination: list[UndoStep[State]]
) -> tuple[State, Work[State]]:
    if not source:
        return present.scene, present
    step = source.pop()
    destination.append(UndoStep(step.name, present.scene, step.work and present))
    return step.scene, step.work or present

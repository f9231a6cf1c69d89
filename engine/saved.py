"""The base of what a `.bayes` file holds: a plane, the digits, a network or a lesson."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

from msgspec.structs import replace
from numpy.typing import NDArray

from engine.record import Record


class Saved(Record, frozen=True):
    """Its `view` field is a record of how it is looked at, which is no step of undo."""

    kind: ClassVar[str]

    if TYPE_CHECKING:

        @property
        def view(self) -> Any: ...

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        """The large parts, which count against the budget of undo."""
        return ()

    @property
    def fit_inputs(self) -> object:
        """What the slow part of its analysis depends on. Only a change here cancels that."""
        return ()

    def but(self, **fields: object) -> Self:
        """A copy with some fields changed, and checked."""
        return replace(self, **fields)

    def viewed(self, **settings: object) -> Self:
        return replace(self, view=replace(self.view, **settings))

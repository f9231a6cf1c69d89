"""The base of what a `.bayes` file holds: a plane, the digits, a network or a lesson."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engine.core.errors import InputError, plain
from engine.core.record import Record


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
        types = {each.name: each.type for each in msgspec.structs.fields(self)}
        for name, value in fields.items():
            if name not in types:
                raise InputError(f"there is no “{name}” to change; there are {', '.join(types)}")
            if type(value) is not types[name]:
                try:
                    fields[name] = msgspec.convert(as_in_a_file(value), types[name])
                except msgspec.ValidationError as error:
                    raise InputError(f"{name}: {plain(error)}") from None
        return replace(self, **fields)

    def viewed(self, **settings: object) -> Self:
        return replace(self, view=replace(self.view, **settings))


def as_in_a_file(value: object) -> object:
    """As plain lists and numbers. A model or a rule becomes a dict, to have its bounds checked."""
    if isinstance(value, Record) and value.__struct_config__.tag:
        return msgspec.to_builtins(value, enc_hook=_numpy_to_builtin)
    if isinstance(value, list | tuple):
        return [as_in_a_file(each) for each in value]
    return _numpy_to_builtin(value) if isinstance(value, np.ndarray | np.generic) else value


def _numpy_to_builtin(value: Any) -> object:
    return np.asarray(value).tolist()

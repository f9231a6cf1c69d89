"""No exception may leave a method that Qt calls: PySide then often crashes the process.

It keeps the exception to raise at some later call, and on the way misreads or frees objects.
"""

import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt

# Qt's other names are in camelCase.
_ONE_WORD = {"event", "paint", "data", "flags", "accept", "reject", "done"}
_NOTHING = {bool: False, int: 0, QSize: QSize(), Qt.ItemFlag: Qt.ItemFlag.NoItemFlags}


def shield_overrides() -> None:
    """In every class of the app, present or yet to be imported."""

    def on_new_class(kind: type[QObject], /, **keywords: object) -> None:
        super(QObject, kind).__init_subclass__(**keywords)
        _shield(kind)

    QObject.__init_subclass__ = classmethod(on_new_class)  # type: ignore[assignment,method-assign]
    waiting, found = [QObject], set()
    while waiting:
        found.add(each := waiting.pop())
        waiting += each.__subclasses__()
    for each in found:
        _shield(each)


def _shield(kind: type[QObject]) -> None:
    if not kind.__module__.startswith("bayes_gui"):
        return
    for name, method in list(vars(kind).items()):
        is_qt_name = (name in _ONE_WORD or not name.islower()) and hasattr(super(kind, kind), name)
        if is_qt_name and isinstance(method, FunctionType):
            setattr(kind, name, _shielded(method))


def _shielded(method: Callable[..., Any]) -> Callable[..., Any]:
    nothing = _NOTHING.get(method.__annotations__["return"])

    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return nothing

    return call

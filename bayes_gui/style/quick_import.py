"""pyqtgraph as `pg`, imported in a way that shortens the start. Import it only from here."""

import sys
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets


def import_pyqtgraph_quickly() -> Any:
    """pyqtgraph, without its copy of every name in Qt, which makes PySide build every class.

    It is given Qt's own modules in place of its copies, and `dir` lists nothing in them meanwhile.
    """
    before = {module: dict(vars(module)) for module in (QtCore, QtGui, QtWidgets)}
    for module in before:
        sys.modules[module.__name__.replace("PySide6", "pyqtgraph.Qt")] = module
        vars(module)["__dir__"] = list
    import pyqtgraph

    for module, names in before.items():
        del vars(module)["__dir__"]
        vars(module).update(names)  # PySide may have had a `__dir__` of its own
    return pyqtgraph


pg = import_pyqtgraph_quickly()

"""Runs first in the executable: stand-ins for what libraries import but the app never uses.

SciPy's k-d tree would otherwise bring a second OpenBLAS, and pyqtgraph all of Qt's OpenGL.
"""

import sys
from types import ModuleType

LEFT_OUT = (
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "scipy.io._fast_matrix_market",
    "scipy.linalg",
    "scipy.spatial._qhull",
    "scipy.spatial.transform",
    "scipy.special",
)


class StandIn(ModuleType):
    """Any name in it can be imported or subclassed, and fails only when called."""

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*arguments: object, **keywords: object) -> None:
            raise ImportError(f"{self.__name__}.{name} is left out of the executable")

        return type(name, (), {"__init__": refuse})


if __name__ == "__main__":
    sys.modules.update({name: StandIn(name) for name in LEFT_OUT})

"""The window and the command line, and `figure` and `show` for scripts and notebooks.

Importing this package does not import Qt, and neither does calling those two.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["SceneFigure", "figure", "show"]

if TYPE_CHECKING:
    from bayes_gui.notebook.interface import SceneFigure, figure, show
else:

    def __getattr__(name: str) -> object:
        """Late, since the command line must limit NumPy's threads before NumPy is imported."""
        if name not in __all__:
            raise AttributeError(f"module 'bayes_gui' has no attribute '{name}'")
        return getattr(import_module("bayes_gui.notebook.interface"), name)


def __dir__() -> list[str]:
    return __all__

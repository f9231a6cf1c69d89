"""The modules that the executable does without. It runs this file first, for the stand-ins."""

import sys
from types import ModuleType

# The parts of scikit-learn that it holds, with whatever they import.
SCIKIT_LEARN = "datasets", "ensemble", "linear_model", "svm", "tree"

# Optional imports of the libraries, which would bring the test environment along, and their
# large parts that the app has no use for.
UNUSED = """
    IPython PyQt5 PyQt6 cffi dask h5py hypothesis jax matplotlib mypy numba pandas pkg_resources
    psutil pytest rich setuptools torch yaml charset_normalizer
    _hashlib _ssl curses readline sqlite3 ssl tkinter
    PIL.ImageCms PIL.ImageQt PIL.ImageTk PIL._avif PIL._imagingft PIL._imagingtk PIL._webp
    PySide6.QtNetwork PySide6.QtTest PySide6.QtUiTools pyqtgraph.examples pyqtgraph.opengl
    scipy.cluster scipy.constants scipy.datasets scipy.differentiate scipy.fftpack scipy.ndimage
    scipy.odr scipy.signal
    sklearn.cluster sklearn.feature_selection sklearn.gaussian_process sklearn.impute
    sklearn.inspection sklearn.manifold sklearn.mixture sklearn.neural_network
""".split()  # noqa: SIM905

# Libraries import these whether or not they are used. With pyqtgraph's would come all of Qt's
# OpenGL and a slower start.
STOOD_IN_FOR = (
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "pyqtgraph.imageview",
    "pyqtgraph.multiprocess",
    "pyqtgraph.parametertree",
    "pyqtgraph.widgets.ColorMapWidget",
    "pyqtgraph.widgets.DataFilterWidget",
    "pyqtgraph.widgets.RemoteGraphicsView",
    "pyqtgraph.widgets.ScatterPlotWidget",
    "scipy.fft",
    "scipy.integrate",
    "scipy.interpolate",
    "scipy.io._fast_matrix_market",
    "scipy.linalg._decomp_interpolative",
    "scipy.optimize._highspy._core",
    "scipy.optimize._highspy._highs_options",
    "scipy.optimize._highspy._highs_wrapper",
    "scipy.spatial._qhull",
    "scipy.spatial.transform",
    "scipy.stats",
    "scipy.stats.mstats",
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
    sys.modules.update({name: StandIn(name) for name in STOOD_IN_FOR})

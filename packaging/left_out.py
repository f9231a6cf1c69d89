"""The modules that the executable does without. It runs this file first, for the stand-ins."""

import sys
from types import ModuleType

# The parts of scikit-learn that it holds, with whatever they import.
SCIKIT_LEARN = "datasets", "ensemble", "linear_model", "svm", "tree"

# Optional imports of the libraries, which would bring the test environment along, and their
# large parts that the app has no use for.
UNUSED = """
    IPython PyQt5 PyQt6 cffi dask h5py hypothesis jax matplotlib mypy numba pandas pkg_resources
    psutil pydoc_data pytest rich setuptools torch yaml charset_normalizer
    _hashlib _ssl curses readline sqlite3 ssl tkinter
    PIL.ImageCms PIL.ImageQt PIL.ImageTk PIL._avif PIL._imagingft PIL._imagingtk PIL._webp
    PySide6.QtNetwork PySide6.QtTest PySide6.QtUiTools pyqtgraph.examples pyqtgraph.opengl
    scipy.cluster scipy.constants scipy.datasets scipy.differentiate scipy.fftpack scipy.ndimage
    scipy.odr scipy.signal
    narwhals._arrow narwhals._dask narwhals._duckdb narwhals._ibis narwhals._pandas_like
    narwhals._polars narwhals._spark_like narwhals._sql
    sklearn.cluster sklearn.feature_selection sklearn.gaussian_process sklearn.impute
    sklearn.inspection sklearn.manifold sklearn.metrics._pairwise_distances_reduction
    sklearn.mixture sklearn.neural_network
""".split()  # noqa: SIM905

# Jupyter's kernel with all that it brings, which only the tests run.
UNUSED += """
    appnope asttokens comm debugpy executing ipykernel ipykernel_launcher ipython_pygments_lexers
    jedi jupyter jupyter_client jupyter_core matplotlib_inline nest_asyncio2 parso pexpect
    platformdirs prompt_toolkit ptyprocess pure_eval stack_data tornado traitlets wcwidth zmq
""".split()  # noqa: SIM905

# Libraries import these whether or not they are used. With pyqtgraph's would come all of Qt's
# OpenGL and a slower start, and with the others tens of megabytes.
STOOD_IN_FOR = """
    PySide6.QtOpenGL PySide6.QtOpenGLWidgets pyqtgraph.imageview pyqtgraph.multiprocess
    pyqtgraph.parametertree pyqtgraph.widgets.ColorMapWidget pyqtgraph.widgets.DataFilterWidget
    pyqtgraph.widgets.RemoteGraphicsView pyqtgraph.widgets.ScatterPlotWidget
    scipy.fft scipy.integrate scipy.interpolate scipy.io._fast_matrix_market
    scipy.linalg._decomp_interpolative scipy.linalg._matfuncs_expm
    scipy.linalg._matfuncs_schur_sqrtm scipy.optimize._differentialevolution
    scipy.optimize._isotonic scipy.optimize._linprog scipy.optimize._milp scipy.optimize._shgo
    scipy.optimize._slsqplib scipy.optimize._tnc scipy.optimize._trlib
    scipy.optimize._trustregion_constr scipy.sparse._csparsetools scipy.sparse.csgraph
    scipy.sparse.linalg._dsolve._add_newdocs scipy.sparse.linalg._dsolve._superlu
    scipy.sparse.linalg._eigen.arpack._arpacklib scipy.sparse.linalg._propack scipy.spatial._qhull
    scipy.spatial.transform scipy.stats scipy.stats.mstats
    sklearn.ensemble._hist_gradient_boosting.gradient_boosting sklearn.ensemble._stacking
    sklearn.ensemble._voting sklearn.linear_model._cd_fast sklearn.metrics._dist_metrics
    sklearn.metrics.cluster sklearn.metrics.pairwise sklearn.neighbors._ball_tree
    sklearn.neighbors._base sklearn.neighbors._classification sklearn.neighbors._graph
    sklearn.neighbors._kd_tree sklearn.neighbors._kde sklearn.neighbors._lof sklearn.neighbors._nca
    sklearn.neighbors._nearest_centroid sklearn.neighbors._regression
    sklearn.neighbors._unsupervised sklearn.preprocessing._csr_polynomial_expansion
    sklearn.preprocessing._target_encoder_fast sklearn.svm._libsvm_sparse
    sklearn.utils.sparsefuncs_fast
""".split()  # noqa: SIM905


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

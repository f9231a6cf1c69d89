"""What the three views share: formulas, a table and a remark, beside charts."""

from functools import partial
from itertools import zip_longest
from typing import ClassVar, Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.anatomy.chart import Chart, Drawing
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.line.following import FollowsPlane
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style import theme
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.formula import Formula, Typeset, typeset
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.readout import Cell, Readout
from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.scene.scene import Bounds, Scene

Found = TypeVar("Found")
ROOMY = 40  # ems; presented in less, the numbers need the room of the chart


class Contents(NamedTuple, Generic[Found]):
    found: Found  # the engine's numbers
    scene: Scene
    formula: str  # in LaTeX
    cells: list[list[Cell]]
    remark: str
    drawings: list[Drawing]


class AnatomyPanel(QWidget, FollowsPlane, Generic[Found]):
    widths: ClassVar[tuple[float, ...]]  # of the table's columns

    def __init__(self, document: PlaneDocument, name: str) -> None:
        super().__init__(accessibleName=name)
        self.document = document
        self.contents: Contents[Found] | None = None
        self.formula = Formula(f"Formula of {name}")
        self.table = Readout(f"Numbers of {name}", self.widths, row_height=1.4, most_rows=5)
        self.remark = label(muted=True, wrap=True, shrinks=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.charts = [Chart(f"{place} chart of {name}") for place in ("First", "Second")]
        self._text = boxed(column(self.formula, self.table, None, spacing=0.1))
        body = row(self._text, *self.charts, spacing=0.8)
        for index, share in enumerate((5, 4, 4)):
            body.setStretch(index, share)
        self._whole = column(body, self.remark, spacing=0.2)
        self.setLayout(self._whole)
        self.show_result(None)

    @staticmethod
    def work_out(analysis: Analysis, bounds: Bounds) -> Contents[Found]:
        """On the worker. An `InputError` says why there is nothing to show."""
        raise NotImplementedError

    def job(self, phase: Phase) -> Job | None:
        return partial(_attempt, type(self), self.bounds) if phase is Phase.LIVE else None

    def show_result(self, result: tuple[Contents[Found], Typeset] | str | None) -> None:
        self.contents, formula = result if isinstance(result, tuple) else (None, Typeset())
        shown = self.contents
        self.formula.show_typeset(formula)
        self.table.show_cells(shown.cells if shown else [])
        self.remark.setText(shown.remark if shown else str(result or ""))
        self._text.setVisible(bool(shown))
        self._whole.setStretch(0, int(bool(shown)))
        drawings = self.charted(shown) if shown else []
        is_cramped = theme.look.is_presenting and self.has_plane and self.width() < theme.em(ROOMY)
        for chart, drawing in zip_longest(self.charts, [] if is_cramped else drawings):
            chart.show_drawing(drawing)

    def charted(self, contents: Contents[Found]) -> list[Drawing]:
        return contents.drawings

    def hideEvent(self, event: QHideEvent) -> None:
        self.withdraw()


def _attempt(
    view: type[AnatomyPanel[Found]], bounds: Bounds, analysis: Analysis
) -> tuple[Contents[Found], Typeset] | str:
    try:
        contents = view.work_out(analysis, bounds)
    except InputError as error:
        return str(error)
    lines = contents.formula.splitlines()
    halves = tuple(map(typeset, lines)) if len(lines) > 1 else ()
    return contents, Typeset(typeset(r", \quad ".join(lines)), halves)

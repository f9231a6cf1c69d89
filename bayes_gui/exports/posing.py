"""What changes about a view when it becomes part of a figure."""

from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QSlider,
    QTableView,
    QWidget,
)

from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.plane.workspace import PlaneWorkspace
from bayes_gui.theme import em
from bayes_gui.widgets.choices import Segmented

LARGEST_TABLE = 200  # ems a side

# A control that says what is shown stays, as plain words.
STYLE = """
#card, QPushButton, QPushButton#tab:checked, QComboBox, QLineEdit {
    background: transparent; border: none;
}
QPushButton:checked { color: palette(text); }
QPushButton#tab, QPushButton#caption { padding: 0 4px; }
QComboBox::down-arrow { image: none; }
QScrollBar:vertical, QScrollBar:horizontal { width: 0; height: 0; }
"""


def drop_controls(sheet: QWidget) -> None:
    for widget in sheet.findChildren(QWidget):
        if isinstance(widget, QPushButton):
            widget.setMenu(None)  # type: ignore[arg-type]
            is_chosen = widget.isChecked() and isinstance(widget.parent(), Segmented)
            if not is_chosen and widget.objectName() != "caption":
                widget.hide()
        elif isinstance(widget, QCheckBox | QSlider):
            widget.hide()
        elif isinstance(widget, QLineEdit):
            widget.setPlaceholderText("")


def unroll(table: QTableView) -> None:
    """Nobody can scroll a figure, so a table asks for the room of all its cells."""
    across, down = table.horizontalHeader(), table.verticalHeader()
    width = _needed(across) + down.width() * down.isVisible()
    height = _needed(down) + across.height() * across.isVisible()
    table.setMinimumSize(min(width, em(LARGEST_TABLE)), min(height, em(LARGEST_TABLE)))


def _needed(header: QHeaderView) -> int:
    stretch = QHeaderView.ResizeMode.Stretch
    return sum(
        em(2) if header.sectionResizeMode(k) == stretch else header.sectionSize(k)
        for k in range(header.count())
    )


class ProbeMark(Overlay):
    """The probe's cross, in a figure that shows what is worked out there."""

    def __init__(self, space: PlaneWorkspace) -> None:
        self._space = space

    def isVisible(self) -> bool:
        return self._space.probe.isVisible()

    def paint_over(self, paint: PlanePainter) -> None:
        paint.probe(self._space.document.probe)

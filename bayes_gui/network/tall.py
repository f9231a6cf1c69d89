"""Letting a long table take whatever height its card has, and scroll within that."""

from PySide6.QtWidgets import QSizePolicy

from bayes_gui.style.theme import em
from bayes_gui.widgets.readout import BareTable

LEAST = 8  # ems


def fill_height(table: BareTable) -> None:
    def follow() -> None:
        full = table.sizeHint().height()
        table.setMinimumHeight(min(full, em(LEAST)))
        table.setMaximumHeight(full)

    table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
    model = table.model()
    for signal in model.modelReset, model.rowsInserted, model.rowsRemoved:
        signal.connect(follow)
    table.horizontalScrollBar().rangeChanged.connect(follow)
    follow()

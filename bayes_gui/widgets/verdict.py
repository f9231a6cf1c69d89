"""The action chosen for one case, and the risks behind it, as every workspace shows them."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPaintEvent, qGray
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.style import theme
from bayes_gui.style.drawing import smooth_painter
from bayes_gui.style.lettering import elided
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.readout import Cell, heading, wrapped
from engine.decision.probe import Probe

RISK_LETTERS = 28  # on one line


class Verdict(QWidget):
    """A banner that names the action, in the action's colour."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Action at the probe")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.text, self._ink = "", "faint"

    def sizeHint(self) -> QSize:
        return QSize(em(10), em(2.5 if theme.look.is_presenting else 2.2))

    def show_text(self, text: str, ink: str) -> None:
        if (text, ink) != (self.text, self._ink):
            self.text, self._ink = text, ink
            self.setToolTip(tooltip(text))
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        paper = colour(self._ink)
        with smooth_painter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(paper)
            painter.drawRoundedRect(QRectF(self.rect()), 6, 6)
            painter.setPen(
                Qt.GlobalColor.black if qGray(paper.rgb()) > 145 else Qt.GlobalColor.white
            )
            painter.setFont(font(bold=True))
            metrics, room = painter.fontMetrics(), self.width() - em()
            lines = [self.text]
            if theme.look.is_presenting:  # where the card is narrow, and the banner has two lines
                first, *rest = wrapped(self.text.split(), metrics.horizontalAdvance, room) or [""]
                lines = [first, " ".join(rest)] if rest else [first]
            text = "\n".join(elided(metrics, line, room) for line in lines)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)


def risk_heading() -> list[Cell]:
    """The row above the actions' own."""
    return [heading("Risk of deciding", left=True), Cell("")]


def risk_rows(
    action: str, terms: Sequence[str], total: str, *, is_chosen: bool, letters: int = RISK_LETTERS
) -> list[list[Cell]]:
    """An action's risk, on as many rows as its terms need."""
    tip = f"The risk of deciding “{action}”: each loss times its posterior."
    lines = wrapped([*terms, f"= {total}"], len, letters) if terms else [total]
    return [
        [
            heading("" if k else f"“{action}”", tip, left=True),
            Cell(line, scale=0.95, bold=is_chosen, whole=True),
        ]
        for k, line in enumerate(lines)
    ]


def verdict_of(actions: Sequence[str], probe: Probe, *, by_threshold: bool = False) -> str:
    """The action in words, with the reason if it is not simply the likeliest class."""
    name, names_class = actions[probe.action], probe.action < len(probe.posterior)
    act = f"Say {name}" if names_class else name[:1].upper() + name[1:]
    if probe.log_evidence == -math.inf:
        return f"{act}: no evidence, so priors decide"
    if probe.tied:
        return f"A tie. {act}, which is listed first"
    if not names_class:
        return f"{act}: any answer would risk more"
    if by_threshold:
        return f"{act}, by the threshold"
    likeliest = actions[probe.likeliest]
    return act if probe.action == probe.likeliest else f"{act}, though {likeliest} is likelier"

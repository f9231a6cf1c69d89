"""The columns of cards beside the stage. They merge where one will do, or two do not fit."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtWidgets import QWidget

from bayes_gui.style import theme
from bayes_gui.style.theme import em
from bayes_gui.widgets.layout import column, is_explicitly_hidden, side_width
from bayes_gui.widgets.workspace import GAP, SideColumn

ROOM_FOR_BOTH = 76  # ems
NARROW, WIDE = 19.5, 22.5  # ems; only the last card, the probe's, needs the wider
CHART_SHARE = 0.39  # of the width, for the ROC when it is the only card
FEW_CARDS = 3  # so many share one column, which leaves the stage more room


class Side(SideColumn):
    def __init__(self, width: float) -> None:
        self.cards = column(spacing=GAP / 2 if theme.look.is_presenting else GAP)
        super().__init__(self.cards)
        cast(QWidget, self.widget()).setMinimumWidth(1)  # so that it narrows for a scroll bar
        self.setFixedWidth(side_width(width))

    def hold(self, cards: Sequence[QWidget], elastic: QWidget | None) -> None:
        """Spare height goes to `elastic`, or without one lies below the cards."""
        while self.cards.takeAt(0):
            pass
        for card in cards:
            self.cards.addWidget(card, int(card is elastic))
        self.cards.addStretch(int(not elastic or is_explicitly_hidden(elastic)))
        self.setVisible(not all(map(is_explicitly_hidden, cards)))


class Sides:
    def __init__(self, causes: Sequence[QWidget], consequences: Sequence[QWidget]) -> None:
        self.left, self.right = Side(NARROW), Side(WIDE)
        self._causes, self._consequences = causes, consequences
        self._arranged: object = None

    def arrange(self, width: int, leading: QWidget | None = None) -> None:
        """Among so many that a column scrolls, the `leading` card comes first."""
        causes, consequences = self._causes, self._consequences
        hidden = [is_explicitly_hidden(card) for card in (*causes, *consequences)]
        is_merged = width < em(ROOM_FOR_BOTH) or hidden.count(False) <= FEW_CARDS
        is_chart_alone = hidden.count(False) == 1 and not is_explicitly_hidden(consequences[0])
        usual = side_width(NARROW if hidden[-1] else WIDE)
        self.right.setFixedWidth(max(usual, round(CHART_SHARE * width) * is_chart_alone))
        state = is_merged, hidden, leading
        if state != self._arranged:
            self._arranged = state
            self.left.hold(
                () if is_merged else causes,
                None if any(map(is_explicitly_hidden, causes)) else causes[-1],
            )
            elastic = consequences[0 if hidden[-1] else -1]
            cards = [*causes, *consequences] if is_merged else [*consequences]
            if hidden.count(False) > FEW_CARDS:
                cards.sort(key=lambda card: card is not leading)
            self.right.hold(cards, elastic)

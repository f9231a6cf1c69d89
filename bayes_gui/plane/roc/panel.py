"""The ROC card: its tabs, and the choice of what the curve detects and on what."""

from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QSizePolicy, QStackedWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.roc.chart import Chart
from bayes_gui.plane.roc.curve import RocChart
from bayes_gui.plane.roc.precision import PrecisionChart
from bayes_gui.plane.roc.reading import RocState, roc_state
from bayes_gui.plane.roc.tabs import CalibrationChart, HistogramChart, PriorChart
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import described, live_menu, menu_text, styled
from bayes_gui.widgets.layout import Card
from bayes_gui.widgets.menus import one_of, switch
from engine.analysis.analysis import Analysis
from engine.decision.criteria import Threshold
from engine.scene.scene import RocTab, Scene

CHARTS: dict[RocTab, type[Chart]] = {
    "roc": RocChart,
    "precision-recall": PrecisionChart,
    "scores": HistogramChart,
    "calibration": CalibrationChart,
    "prior": PriorChart,
}
CAPTIONS = {tab: chart.caption for tab, chart in CHARTS.items()}
SWITCHES = {
    "roc_together": "Training, test and true curves together",
    "equal_risk_line": "Equal-risk line",
    "roc_hull": "Convex hull",
    "roc_family": "Curves for d′ = 0.5, 1, 2 and 3",
}
ROOM_FOR_TABS = 54  # ems of width; a narrower card has the plots in its menu


class Caption(QPushButton):
    """What the plot is of, cut to its room. It opens a menu, and never widens its card."""

    def __init__(self, menu: QMenu) -> None:
        super().__init__()
        tip = "What the curve detects, against what and on which points, and the other plots."
        described(styled(self, "caption"), "ROC options", tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.wordings: tuple[str, ...] = ("",)
        self.setMenu(menu)

    def minimumSizeHint(self) -> QSize:
        """A figure, which has no menus, makes room for all the words."""
        words = 0 if self.menu() else self.fontMetrics().horizontalAdvance(self.wordings[0])
        return QSize(em(2) + words, super().sizeHint().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def show_words(self, wordings: tuple[str, ...]) -> None:
        """Show the first of these that fits, or else the last, cut short."""
        self.wordings, metrics = wordings, self.fontMetrics()
        self.setAccessibleDescription(wordings[0])
        room = self.width() - em(2 if self.menu() else 1)
        last = metrics.elidedText(wordings[-1], Qt.TextElideMode.ElideMiddle, room)
        fitting = (each for each in wordings if metrics.horizontalAdvance(each) <= room)
        self.setText(menu_text(next(fitting, last)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_words(self.wordings)


class RocPanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.reading: RocState | None = None
        self.tabs = Segmented("Plot", CAPTIONS, {tab: chart.tip for tab, chart in CHARTS.items()})
        for tab in self.tabs.buttons.values():
            styled(tab, "tab")
        self.tabs.chosen.connect(lambda tab: document.look(roc_tab=tab))
        self.options = live_menu("&ROC", self, self._fill_options)
        self.about = Caption(self.options)
        self.add_title("ROC", self.tabs, self.about)
        self._title = self.findChildren(QLabel)[0]
        self.tabs.hide()
        self.charts = {tab: chart(document) for tab, chart in CHARTS.items()}
        self._stack = QStackedWidget()
        for chart in self.charts.values():
            self._stack.addWidget(chart)
        self.body.setContentsMargins(em(0.85), em(0.45), em(0.5), em(0.1))
        self.body.addWidget(self._stack, 1)
        document.watch(lambda scene: scene.view.roc_tab, self._show_tab)

    @property
    def chart(self) -> Chart:
        return self.charts[self.document.scene.view.roc_tab]

    def detect(self, label: int) -> None:
        detect(self.document, label, self.reading.negative if self.reading else None)

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.SETTLED:
            return None
        return partial(_prepared, pinned=self.document.pinned, precise=phase is Phase.EXTRA)

    def show_result(self, result: tuple[RocState, Any] | None) -> None:
        self.reading, content = result or (None, "")
        tab = (self.reading or self.document).scene.view.roc_tab
        self.charts[tab].show_content(self.reading, content)
        wordings = _captions(self.reading) if self.reading else ("",)
        if wordings != self.about.wordings:
            self.about.show_words(wordings)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        has_tabs = self.width() >= em(ROOM_FOR_TABS)
        self.tabs.setVisible(has_tabs)
        self._title.setVisible(not has_tabs)

    def _show_tab(self, tab: RocTab) -> None:
        self._title.setText(CAPTIONS[tab])
        self.tabs.show_value(tab)
        self._stack.setCurrentWidget(self.charts[tab])

    def _fill_options(self, menu: QMenu) -> None:
        def offer(title: str, texts: dict[Any, str], setting: str, now: object) -> None:
            submenu = menu.addMenu(title)
            one_of(submenu, texts, lambda to: document.look(**{setting: to}), lambda: now)

        document, reading, view = self.document, self.reading, self.document.scene.view
        names = dict(enumerate(map(menu_text, document.scene.names)))
        if reading:
            positive = reading.contrast.positive
            one_of(menu.addMenu("Detecting"), names, self.detect, lambda: positive)
            if len(names) > 2:
                against = {"rest": "The rest", "all": "The rest, with every class's curve"}
                others = against | {k: name for k, name in names.items() if k != positive}
                offer("Against", others, "roc_against", view.roc_against)
            offer("On", {s: _on(s).capitalize() for s in reading.sources}, "roc", reading.source)
        offer("Plot", CAPTIONS, "roc_tab", view.roc_tab)
        menu.addSeparator()
        for setting, caption in SWITCHES.items():
            switch(menu, caption, document, setting)


def detect(document: PlaneDocument, label: int, negative: int | None) -> None:
    """Make a class the positive one. A manual threshold turns round, so that the boundary stays."""
    rule = document.scene.rule
    if isinstance(rule, Threshold) and label == negative:
        rule = Threshold(-rule.log_ratio)
    document.edit("Choose positive class", replace, positive=label, rule=rule)


def _prepared(analysis: Analysis, pinned: Scene | None, precise: bool) -> tuple[RocState, Any]:
    reading, view = roc_state(analysis, precise), analysis.scene.view
    if not reading.curve:
        return reading, reading.why_not
    if pinned:
        earlier = analysis.beside("pinned", replace(pinned, view=view))
        reading = reading._replace(pinned=roc_state(earlier, precise))
    return reading, CHARTS[view.roc_tab].prepare(analysis, reading)


def _captions(reading: RocState) -> tuple[str, ...]:
    """What the curve is of, in ever fewer words."""
    names, (positive, rest), source = reading.scene.names, reading.contrast, reading.source
    name, others = names[positive], np.flatnonzero(rest)
    if len(names) == 2:
        return f"{name}, {_on(source)}", f"{name}, {source}"
    rival, brief = (names[others[0]],) * 2 if len(others) == 1 else ("the rest", "rest")
    return f"{name} against {rival}, {_on(source)}", f"{name} vs {brief}, {source}"


def _on(source: str) -> str:
    return "true distributions" if source == "true" else f"{source} points"

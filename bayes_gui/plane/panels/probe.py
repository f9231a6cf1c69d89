"""The probe's card, and what it draws on the plane."""

import math
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.plane.panels.probe_values import ProbeValues
from bayes_gui.plane.panels.probe_working import MOST_ACROSS, BayesTable, ProbeTables, probe_tables
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import SMALL_TYPE, em
from bayes_gui.widgets.controls import label, live_menu, menu_button, menu_text, styled
from bayes_gui.widgets.layout import Card, boxed, column
from bayes_gui.widgets.menus import entry, one_of
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.readout import MARGIN, Readout, heading, wrapped
from bayes_gui.widgets.verdict import Verdict
from engine.analysis.nearness import Nearness
from engine.scene import edits
from engine.scene.bands import axis_words

FACTOR_WIDTHS = 7.5, 4.3  # ems; with many classes the table scrolls sideways
TABLES = {
    "product": "Likelihood times prior",
    "discriminants": "Discriminants",
    "distances": "Distances from the means",
}


class ProbePanel(Card, Overlay):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self._near: Nearness | None = None
        self._rows = 0, 0
        self._working = BayesTable([], (), [])
        self._shape: object = None  # what the tables' heights were held for
        self.options = live_menu("Pro&be", self, self._fill_options)
        more = menu_button("More", "Mark a feature unobserved, or change the table.", self.options)
        self.place = [
            NumberField(f"Probe {axis}", f"The probe's {axis}; ? if it is not observed.")
            for axis in "xy"
        ]
        self._at = label("at", muted=True)
        self.add_title("Probe", styled(more, "more"), None, self._at, *self.place)
        self.values = ProbeValues(document, self)
        self.factors = Readout("Each feature’s factor", (0,), row_height=1.4, most_rows=7)
        self.bayes = Readout("Bayes’ rule", (0,), row_height=1.4, most_rows=6)
        self.notes = Readout("From the table to the posterior", (0,), row_height=1.35)
        self.risks = Readout("Risks", (8.1, 0), row_height=1.4, most_rows=5)
        self.verdict, self.filled_in = Verdict(), label(muted=True, shrinks=True)
        self.filled_in.hide()
        self._rule = styled(QFrame(), "rule")
        self._rule.setFixedHeight(1)
        tables = column(self.factors, self.bayes, self.notes, spacing=0)
        self.value_box = boxed(column(self.values))
        self.add(self.value_box)
        self.add(tables, self._rule, self.risks, self.verdict, self.filled_in, None, spacing=0.3)
        for axis, field in enumerate(self.place):
            field.entered.connect(partial(self._move, axis))
        document.watch(
            lambda s: (s.view.probe, s.view.bounds, s.unobserved, s.layout, axis_words(s)),
            self._show_place,
        )

    def set_unobserved(self, axis: int, unobserved: bool) -> None:
        self.document.edit("Change what is observed", edits.set_unobserved, axis, unobserved)

    def job(self, phase: Phase) -> Job | None:
        return probe_tables if phase is Phase.LIVE else None

    def show_result(self, result: ProbeTables | None) -> None:
        result = result or ProbeTables("No model yet", "faint")
        self._near = result.near
        self.values.show_point(dict(result.point))
        self.factors.widths = (
            FACTOR_WIDTHS if len(self.document.scene.classes) > MOST_ACROSS else result.bayes.widths
        )
        self._working = result.bayes
        self._show_factors()
        self.factors.setVisible(bool(result.bayes.factors))
        self.bayes.widths = result.bayes.widths
        self.bayes.show_cells(result.bayes.cells)
        self.notes.show_cells([[heading(line)] for line in self._lines(result.bayes.notes)])
        self.risks.show_cells(list(result.risks))
        self._hold_heights(has_risks=bool(result.risks))
        if result.rows != self._rows:  # otherwise they stay where the user has scrolled them
            self._rows = result.rows
            for table, row in zip((self.bayes, self.risks), result.rows, strict=True):
                table.scrollTo(table.model().index(row, 0))
        self.verdict.show_text(result.verdict, result.ink)
        self.verdict.setVisible(len(self.document.scene.actions) > 1)
        self.filled_in.setText(result.filled_in)
        self.filled_in.setVisible(bool(result.filled_in))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_factors()

    def paint_over(self, paint: PlanePainter) -> None:
        scene, to_pixels = self.document.scene, paint.viewport.to_pixels
        inks = dict(enumerate(each.colour for each in scene.classes))
        for owner, ball in self._near.balls if self._near else ():
            ink = "ink" if owner is None else inks.get(owner, "ink")
            stroke(paint.painter, to_pixels(ball), pen(ink, em(1.1) / 10, 0.8))
        for owner, end in self._near.spokes if self._near else ():
            spoke = to_pixels(np.stack([np.array(self.document.probe), end]))
            stroke(paint.painter, spoke, pen(inks.get(owner, "ink"), em(1.4) / 10))
        for axis in np.flatnonzero(scene.unobserved):  # the probe could be anywhere along it
            ends = np.repeat([to_pixels(self.document.probe)], 2, axis=0)
            ends[:, axis] = 0, paint.viewport[4 + axis]
            stroke(paint.painter, ends, pen("ink", em(1.2) / 10, 0.7, (1, 2)))

    @property
    def _room(self) -> int:
        """For a line of text, in pixels."""
        inside = self.contentsRect().marginsRemoved(self.body.contentsMargins())
        return max(inside.width() - 2 * MARGIN, em(16))

    def _show_factors(self) -> None:
        """With their whole labels, if all of those have room."""
        rows, widths = self._working.factors, self.factors.widths
        numbers = em(widths[-1]) * len(self.document.scene.classes)
        room = em(widths[0]) - 2 * MARGIN if widths[0] else self._room - numbers
        fits = all(TextStyle(SMALL_TYPE).width(row[0].text) <= room for row in rows)
        self.factors.show_cells(list(rows if fits else self._working.brief_factors))

    def _lines(self, notes: list[str]) -> list[str]:
        """A note that has no room is broken near its middle."""
        width, room = TextStyle(SMALL_TYPE).width, self._room
        rooms = (room if width(note) <= room else 0.65 * width(note) for note in notes)
        return [
            line
            for note, each in zip(notes, rooms, strict=True)
            for line in wrapped(note.split(), width, each)
        ]

    def _hold_heights(self, has_risks: bool) -> None:
        """A sum takes more lines at one place than at another, and the card must not follow it."""
        scene, was = self.document.scene, self._shape
        self._shape = (
            scene.actions,
            scene.model.kind,
            scene.view.probe_table,
            self.factors.isHidden(),
        )
        for table in self.bayes, self.notes, self.risks:
            table.hold_height(afresh=self._shape != was)
        is_held = self.document.gesture is not None and not self.risks.isHidden()
        for part in self._rule, self.risks:
            part.setVisible(has_risks or is_held)

    def _fill_options(self, menu: QMenu) -> None:
        document, scene = self.document, self.document.scene
        for axis, name in enumerate(scene.axis_names[: 1 if scene.layout == "line" else 2]):
            is_hidden = scene.unobserved[axis]
            act = partial(self.set_unobserved, axis, not is_hidden)
            entry(
                menu, f"“{menu_text(name)}” is not observed", act, ticked=partial(bool, is_hidden)
            )
        menu.addSeparator()
        one_of(
            menu,
            TABLES,
            lambda table: document.look(probe_table=table),
            lambda: scene.view.probe_table,
        )

    def _show_place(self, _: object) -> None:
        scene = self.document.scene
        parts = self.place, self.document.probe, scene.view.bounds or (), scene.unobserved
        for field, value, (low, high), is_hidden in zip(*parts, strict=False):
            field.step = 10 ** math.floor(math.log10(high - low) - 1.5)
            field.show_value(value, "?" if is_hidden else None)
        is_numeric = not any(axis_words(scene))
        for part in self._at, self.place[0]:
            part.setVisible(is_numeric)
        self.place[1].setVisible(is_numeric and scene.layout != "line")

    def _move(self, axis: int, text: str) -> None:
        self.document.type_probe_value(self.document.scene.axes[axis], text)

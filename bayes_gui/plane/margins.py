"""The words around the plane: remarks in a line above it, and the legend below."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from bayes_gui.plane.keys import HELP
from bayes_gui.plane.legend import LINE, TEXT, Entries, Legend, class_entries, legend_entries
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import described, set_opaque, tooltip
from bayes_gui.widgets.plot import LEFT, upright_axis_width
from bayes_gui.widgets.readout import wrapped
from engine.scene.bands import axis_words

if TYPE_CHECKING:
    from bayes_gui.plane.view import PlaneView

MOST_LINES = 3  # of remarks, in the window


RETURN_TIP = "Show the other views again (Esc)."
BARE_RIGHT = -0.1  # ems, added to the plot's margin


class Remarks(QWidget):
    """What its height has no room for is left to its tooltip."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, accessibleName="Remarks")
        set_opaque(self)
        self.notes: tuple[str, ...] = ()
        self._hint = ""

    @property
    def has_text(self) -> bool:
        return bool(self.notes or self._hint)

    def show_notes(self, notes: tuple[str, ...], hint: str) -> None:
        """The hint is shown only while there are no notes."""
        if (notes, hint) != (self.notes, self._hint):
            self.notes, self._hint = notes, hint
            self.setToolTip(tooltip(" · ".join(notes)))
            self.update()

    def lines(self, width: int) -> list[str]:
        return wrapped(" · ".join(self.notes).split(), TEXT.width, width - em(0.8))

    def paintEvent(self, event: QPaintEvent) -> None:
        lines, most = self.lines(self.width()), max(1, self.height() // em(LINE))
        if len(lines) > most:
            lines[most - 1 :] = [" ".join(lines[most - 1 :])]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("warning_paper" if lines else "card"))
            ink = "warning" if lines else "muted"
            for index, line in enumerate(lines or [self._hint]):
                text = TEXT.cut(line, self.width() - em(0.8))
                TEXT.write(painter, text, ink, em(0.4), em(LINE) * (index + 0.5))


class Margins:
    """In the window remarks always have one line, so that a short one leaves the plane put."""

    def __init__(self, view: "PlaneView") -> None:
        self._view, self.remarks, self.legend = view, Remarks(view), Legend(view)
        self.is_bare = False
        self.leave = described(QPushButton("Return", view, flat=True), "Return", RETURN_TIP)
        self.leave.hide()
        self._fitted_width = 0
        self._of_overlays: Entries = ()

    @property
    def is_stale(self) -> bool:
        """Whether an overlay has changed its entries, which it does without notice."""
        return self._of_overlays != self._overlay_entries()

    def set_bare(self, is_bare: bool) -> None:
        """Bare, the legend is beside the axis's title, and a remark lies over the plane."""
        self.is_bare = is_bare
        self._view.beside = em(BARE_RIGHT) if is_bare else 0
        self.leave.setVisible(is_bare)
        self._view.redraw()

    def fill(self) -> None:
        view, scene = self._view, self._view.document.scene
        self._of_overlays = self._overlay_entries()
        entries: Entries = ()
        if (layers := view.visible_layers) and scene.view.legend:
            entries = legend_entries(layers, is_figure=view.is_figure) + self._of_overlays
        if (names := view.names.of(scene)) and names.unplaced:
            every_class = range(len(scene.classes))
            entries = (
                class_entries(scene, every_class if view.is_figure else names.unplaced) + entries
            )
        self.legend.show_entries(entries)
        self.remarks.show_notes(self._notes(), HELP if view.is_keyed else "")
        self.place()

    def make_room(self) -> bool:
        """Whether the plot's margins had to change, to hold the remarks, ticks and legend."""
        view, left = self._view, self._axis_width()
        lines = len(self.remarks.lines(view.area.width() + view.left_margin - left))
        if view.is_figure:
            above = em(LINE) * lines
            beneath = Legend.height_for(self.legend.entries, view.width())
            if self._fitted_width == view.width():  # never less, or an animation would shake
                above, beneath = max(above, view.above), max(beneath, view.beneath)
                left = max(left, view.left_margin)
            self._fitted_width = view.width()
        elif self.is_bare:
            above = beneath = 0
        else:
            above, beneath = em(LINE) * min(max(lines, 1), MOST_LINES), self._legend_height()
        before = view.above, view.beneath, view.left_margin
        view.above, view.beneath, view.left_margin = above, beneath, left
        return before != (above, beneath, left)

    def _axis_width(self) -> int:
        """Judged on the whole view, since the area's size depends on the answer."""
        view, scene = self._view, self._view.document.scene
        if axis_words(scene)[1] or scene.layout == "line":
            return em(LEFT)
        plane = view.plane_of_size(view.size().expandedTo(view.minimumSizeHint()))
        return upright_axis_width(plane.bottom, plane.top, plane.height)

    def place(self) -> None:
        view, area = self._view, self._view.area
        top, height = area.top() - view.above, view.above
        if self.is_bare:
            top, height = 0, em(LINE) * self.remarks.has_text
            self.leave.adjustSize()
            self.leave.move(0, view.height() - self.leave.height())
        self.remarks.setGeometry(area.left(), top, area.width(), height)
        if view.beneath:
            self.legend.setGeometry(0, view.height() - view.beneath, view.width(), view.beneath)
        else:
            width = min(Legend.width_for(self.legend.entries), self._room_beside_title())
            top = view.height() - em(LINE)
            self.legend.setGeometry(area.right() + em(0.5) - width, top, width, em(LINE))

    def _legend_height(self) -> int:
        """In the window. It is 0 if the legend fits beside the axis's title, classes and all."""
        view, scene = self._view, self._view.document.scene
        entries: Entries = ()
        if view.layers and scene.view.legend:
            entries = legend_entries(view.layers, anywhere=True) + self._of_overlays
        classes = class_entries(scene, range(len(scene.classes)))
        if Legend.width_for(entries + classes) <= self._room_beside_title():
            return 0
        return max(em(LINE), Legend.height_for(entries, view.width()))

    def _room_beside_title(self) -> int:
        title = self._view.x_axis.label.boundingRect().width()
        return max(0, int(self._view.area.width() - title) // 2)

    def _overlay_entries(self) -> Entries:
        return tuple(entry for each in self._view.shown_overlays for entry in each.legend_entries())

    def _notes(self) -> tuple[str, ...]:
        view = self._view
        if not (layers := view.layers) or view.is_empty:
            return ()
        lacks_rings = layers.mistaken is None and layers.scene.view.mistakes
        if lacks_rings and not (view.is_figure or view.is_veiled):
            return *layers.notes, "zoom in to see the mistakes ringed"
        return layers.notes

"""Where the plane's panels go, and which are shown.

Left to right is the order of the theory: data, model and decision; the plane; what follows.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bayes_gui.plane.sides import ROOM_FOR_BOTH, Sides
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button
from bayes_gui.widgets.drawer import Drawer
from bayes_gui.widgets.layout import Card, column
from bayes_gui.widgets.workspace import GAP
from engine.decision.criteria import Threshold

if TYPE_CHECKING:
    from bayes_gui.plane.workspace import PlaneWorkspace

IN_DECISION = "priors", "loss", "rule"
CARDS = "data", "model", "decision", "roc", "scores", "probe"
OPTIONAL = *CARDS, *IN_DECISION, "tools", "colouring", "pin"
ROOM_FOR_PLANE, ROOM_WITH_DRAWER = 18, 42  # in ems, beside the line view


class Arrangement:
    def __init__(self, space: "PlaneWorkspace") -> None:
        self._space, self._document = space, space.document
        self._only: Sequence[str] | None = None
        self._line_tab = button("Line", "The problem along one line.", self._toggle_line, flat=True)
        self._line_tab.setCheckable(True)
        tabs = {part.name: part.tab for part in space.registry() if part.tab}
        self._titles = {name: title for name, (title, _) in tabs.items()}
        pages = {title: (tip, space.parts[name]) for name, (title, tip) in tabs.items()}
        self.drawer = Drawer(pages, self._line_tab, space.toolbar.fit)
        causes = space.data, space.model, space.decision
        self.sides = Sides(causes, (space.roc, space.scores, space.probe))
        frame = Card()
        frame.body.setContentsMargins(*[em(0.3)] * 4)
        frame.add(space.plane)
        middle = column(frame, space.line, self.drawer, spacing=GAP)
        middle.setStretch(0, 1)
        space.set_columns(self.sides.left, middle, self.sides.right)
        self.sides.arrange(em(ROOM_FOR_BOTH))
        self.drawer.open(self._document.open_page)
        self.drawer.toggled.connect(self._follow_drawer)
        self._document.filed.connect(self._follow_rule)
        self._document.watch(lambda scene: scene.view.line_view, lambda _: self._fold_line())

    def show_only(self, names: Sequence[str] | None) -> None:
        """Show these parts, or with None all. A page of the drawer that is named is opened."""
        self._only, wanted = names, set(names or ())
        self._show_cards()
        page = next((title for name, title in self._titles.items() if name in wanted), None)
        self._space.plane.names_classes = names is not None and not wanted & {"data", "probe"}
        self.drawer.show_tabs(names is None)
        self.drawer.setVisible(names is None or page is not None)
        self.drawer.open(self._document.open_page if names is None else page)
        self._fold_line()

    def fit_room(self) -> None:
        self.sides.arrange(self._space.width())
        self._fold_line()

    def _show_cards(self) -> None:
        """A threshold that the user has set always has its control, to let go of it by."""
        wanted = set(OPTIONAL if self._only is None else self._only)
        if "decision" in wanted:
            wanted.update(IN_DECISION)
        if isinstance(self._document.scene.rule, Threshold):
            wanted.add("rule")
        if wanted.intersection(IN_DECISION):
            wanted.add("decision")
        for name in OPTIONAL:
            self._space.parts[name].setVisible(name in wanted)
        self.sides.arrange(self._space.width())

    def _follow_rule(self) -> None:
        """After each step and not during it, when a new card would shift what is dragged."""
        if self._only is not None:
            self._show_cards()

    def _toggle_line(self) -> None:
        line = self._space.line
        self._document.look(line_view=(wanted := line.isHidden()))
        if wanted and line.isHidden() and self.drawer.open_title:
            self.drawer.toggle(self.drawer.open_title)
        self._fold_line()

    def _fold_line(self) -> None:
        """In a short window the line view gives way to the plane, and to an open drawer."""
        line, page, only = self._space.line, self.drawer.open_title, self._only
        needed = em(ROOM_WITH_DRAWER if page else ROOM_FOR_PLANE) + line.maximumHeight()
        has_room = self._space.height() >= needed or (only is not None and not page)
        wanted = self._document.scene.view.line_view if only is None else "line" in only
        line.setVisible(wanted and has_room)
        self._line_tab.setChecked(not line.isHidden())

    def _follow_drawer(self) -> None:
        self._document.open_page = page = self.drawer.open_title
        self.drawer.setVisible(self._only is None or page is not None)
        self._space.plane.redraw()
        if page == "Truth":
            self._space.toolbar.use_tool("Move")
        self._fold_line()

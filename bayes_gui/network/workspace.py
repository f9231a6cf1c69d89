"""The network with its panels. Left to right: what is assumed; the network; what follows."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSplitter, QWidget

from bayes_gui.network.canvas import Canvas
from bayes_gui.network.consequences import BeliefPanel, EvidencePanel, ExplainPanel
from bayes_gui.network.document import NetworkDocument
from bayes_gui.network.editors import NodePanel, StructurePanel, TablePanel
from bayes_gui.network.layout import LEGEND, MARGIN, NetworkLayout
from bayes_gui.network.menus import fill_menus
from bayes_gui.network.painting import node_beliefs
from bayes_gui.network.toolbar import Toolbar
from bayes_gui.style import theme
from bayes_gui.style.theme import em
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.layout import column, side_width
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.parts import Figure, Part, Size, Tab
from bayes_gui.widgets.workspace import GAP, SideColumn, Workspace
from engine.core.errors import InputError
from engine.files.network_file import write_xmlbif
from engine.networks.analysis import NetworkAnalysis
from engine.networks.examples import NETWORKS
from engine.networks.network import Network

if TYPE_CHECKING:
    from bayes_gui.network.filling import Filling

FIGURE_SIZE, LARGEST_FIGURE = QSize(800, 600), QSize(3000, 3000)
LEFT, RIGHT = 21, 24.5  # in ems


def _table_size(network: Network) -> Size:
    node = network.selected
    return (5 * len(node.parents + node.states), 2 * len(node.rows) + 9) if node else (0, 0)


class NetworkWorkspace(Workspace[NetworkDocument]):
    document_type = NetworkDocument
    presented = ("show", "evidence", "belief")
    toolbar: Toolbar

    canvas = Part(
        lambda s: Canvas(s.document),
        Figure("Network", (57, 43), poses=True, settings={"window": None}),
        name="network",
        tab=Tab(
            "Network", "The nodes, their links and their beliefs.", controls=lambda s: s.toolbar
        ),
        live=True,
    )
    tools = Part(lambda s: s.toolbar.tools)
    showing = Part(lambda s: s.toolbar.showing, name="show")
    structure = Part(lambda s: StructurePanel(s.document))
    examples = Part(lambda s: s.structure.examples)
    node = Part(lambda s: NodePanel(s.document))
    states = Part(lambda s: s.node.states)
    table = Part(
        lambda s: TablePanel(s.document),
        Figure("Table", (28, 13), (26, 0), _table_size, is_text=True),
    )
    evidence = Part(
        lambda s: EvidencePanel(s.document), live=lambda card: (card.seen, card.best), veiled=True
    )
    belief = Part(
        lambda s: BeliefPanel(),
        Figure("Belief", (28, 12), (26, 0), is_text=True),
        live=lambda card: (card.view,),
        veiled=True,
    )
    explain = Part(
        lambda s: ExplainPanel(s.document),
        live=lambda card: (card.independence, card.joint, card.risks),
        veiled=True,
    )
    left = Part(lambda s: _side(LEFT, s.structure, s.node, s.table))
    right = Part(lambda s: _side(RIGHT, s.evidence, s.belief, s.explain))

    def __init__(
        self, document: NetworkDocument, files: FileAccess, parent: QWidget | None
    ) -> None:
        super().__init__(document, files, parent)
        self.toolbar = Toolbar(self.canvas)
        self.build_parts()
        self._lay_out()
        self.canvas.renaming.connect(self.node.begin_renaming)
        self.toolbar.hinted.connect(self.say_hint)
        self.toolbar.use_tool("Observe")

    @staticmethod
    def first_scene() -> Network:
        return NETWORKS["Burglar alarm"]

    @staticmethod
    def blank_scene() -> Network:
        return Network()

    @staticmethod
    def figure_of(scene: Network) -> QWidget:
        """The whole network, on a page that grows until every card is legible."""
        document = NetworkDocument(scene.viewed(window=None))
        analysis = NetworkAnalysis(document.scene)
        _ = analysis.beliefs.all  # which refuses impossible evidence
        width, height = NetworkLayout(document.scene, FIGURE_SIZE).window[2:]
        needed = QSize(em(math.ceil(width + 2 * MARGIN)), em(height + 2 * MARGIN + LEGEND))
        canvas = Canvas(document, is_figure=True)
        canvas.resize(needed.expandedTo(FIGURE_SIZE).boundedTo(LARGEST_FIGURE))
        canvas.show_result(node_beliefs(analysis))
        return canvas

    @classmethod
    def for_export(cls, scene: Network, figures: list[Figure], in_lesson: bool) -> list[Figure]:
        """The figures, with room for the whole network. Only a lesson shows impossible evidence."""
        for name in (each.name for each in figures):
            if name != "network" and not scene.selected:
                raise InputError(f"the view “{name}” is of the selected node, and none is selected")
        page = cls.figure_of(scene.given({}) if in_lesson else scene)
        size = page.width() // em(), page.height() // em()
        page.deleteLater()
        return [each._replace(size=size) if each.name == "network" else each for each in figures]

    def fill_menus(self, menus: Menus) -> None:
        fill_menus(menus, self)

    def veil(self, hidden: bool) -> None:
        super().veil(hidden)
        self.canvas.is_veiled = hidden
        self.canvas.update()

    def make_ready(self) -> None:
        super().make_ready()
        self.toolbar.use_tool("Observe")

    def escape(self) -> bool:
        """One at a time: the drag, the notice, the tool and the selection."""
        if self.canvas.abandon_drag() or super().escape():
            return True
        if self.canvas.tool != "Observe":
            self.toolbar.use_tool("Observe")
            return True
        was_selected = self.document.scene.selected is not None
        self.document.select(None)
        return was_selected

    @cached_property
    def filling(self) -> "Filling":
        """Made when first wanted, since it imports the readers of tables."""
        from bayes_gui.network.filling import Filling

        return Filling(self)

    def export_xmlbif(self) -> None:
        if path := self.files.choose_target("Export as XMLBIF", {".xml": "XMLBIF"}):
            try:
                write_xmlbif(self.document.scene, path)
            except InputError as error:
                self.files.complain(f"Not exported. {error}")
            else:
                self.notice.say_remark(f"Wrote {path.name}. XMLBIF holds no evidence or losses.")

    def _lay_out(self) -> None:
        # A wide table or a large network can take room from its neighbour.
        splitter = QSplitter(handleWidth=em(GAP / 2 if theme.look.is_presenting else GAP))
        for part in self.left, self.stage, self.right:
            splitter.addWidget(part)
        splitter.setCollapsible(1, False)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([side_width(LEFT), 1, side_width(RIGHT)])
        self.set_columns(splitter)


def _side(width: float, *cards: QWidget) -> SideColumn:
    """A column whose last card takes the height that is left."""
    side = SideColumn(stack := column(*cards, spacing=GAP))
    stack.setStretch(len(cards) - 1, 1)
    side.setMinimumWidth(side_width(width))
    return side

"""The network with its panels. Left to right: what is assumed; the network; what follows."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget

from bayes_gui.network.canvas import Canvas
from bayes_gui.network.consequences import BeliefPanel, EvidencePanel, ExplainPanel
from bayes_gui.network.document import NetworkDocument
from bayes_gui.network.editors import NodePanel, StructurePanel, TablePanel
from bayes_gui.network.menus import fill_menus
from bayes_gui.network.painting import shown_of
from bayes_gui.network.sheet import LEGEND, MARGIN, Sheet
from bayes_gui.network.toolbar import Toolbar
from bayes_gui.style.theme import em
from bayes_gui.widgets.layout import Card, boxed, column, row
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.notice import Notice
from bayes_gui.widgets.workspace import GAP, Workspace
from engine.core.errors import InputError
from engine.files.network_file import write_xmlbif
from engine.networks.analysis import NetworkAnalysis
from engine.networks.examples import NETWORKS
from engine.networks.network import Network

if TYPE_CHECKING:
    from bayes_gui.window.files import Files

FIGURE_SIZE, LARGEST_FIGURE = QSize(800, 600), QSize(3000, 3000)
LEFT, RIGHT = 21, 24.5  # in ems


class NetworkWorkspace(Workspace[NetworkDocument]):
    document_type = NetworkDocument
    presented = ("show", "evidence", "belief", "explain")
    toolbar: Toolbar

    def __init__(self, document: NetworkDocument, files: "Files") -> None:
        super().__init__(document, files, NetworkAnalysis)
        self.canvas = Canvas(document)
        self.toolbar, self.notice = Toolbar(self.canvas), Notice(self.canvas)
        self.structure, self.node = StructurePanel(document), NodePanel(document)
        self.table, self.evidence = TablePanel(document), EvidencePanel(document)
        self.belief, self.explain = BeliefPanel(), ExplainPanel(document)
        self._lay_out()
        self.figures = {"Network": self.canvas, "Table": self.table, "Belief": self.belief}
        self.parts = {
            "network": self.canvas,
            "tools": self.toolbar.tools,
            "show": self.toolbar.showing,
            "structure": self.structure,
            "examples": self.structure.examples,
            "node": self.node,
            "states": self.node.states,
            "table": self.table,
            "evidence": self.evidence,
            "belief": self.belief,
            "explain": self.explain,
            "left": self._left,
            "right": self._right,
        }
        self.answers = [self.evidence, self.belief, self.explain]
        self.setFocusProxy(self.canvas)
        self.pipeline.add(self.canvas, self.evidence.seen, self.evidence.best, self.belief.view)
        self.pipeline.add(self.explain.independence, self.explain.joint, self.explain.risks)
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
        width, height = Sheet(document.scene, FIGURE_SIZE).window[2:]
        needed = QSize(em(math.ceil(width + 2 * MARGIN)), em(height + 2 * MARGIN + LEGEND))
        canvas = Canvas(document, is_figure=True)
        canvas.resize(needed.expandedTo(FIGURE_SIZE).boundedTo(LARGEST_FIGURE))
        canvas.show_result(shown_of(analysis))
        return canvas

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

    def export_xmlbif(self) -> None:
        if path := self.files.choose_target("Export as XMLBIF", {".xml": "XMLBIF"}):
            try:
                write_xmlbif(self.document.scene, path)
            except InputError as error:
                self.files.complain(f"Not exported. {error}")
            else:
                self.notice.say_remark(f"Wrote {path.name}. XMLBIF holds no evidence or losses.")

    def _lay_out(self) -> None:
        frame = Card()
        frame.body.setContentsMargins(*[em(0.3)] * 4)
        frame.add(self.canvas)
        self._left = left = _side(self.structure, self.node, self.table)
        self._right = right = _side(self.evidence, self.belief, self.explain)
        left.setMinimumWidth(em(LEFT))
        right.setMinimumWidth(em(RIGHT))
        # A wide table or a large network can take room from its neighbour.
        splitter = QSplitter(handleWidth=em(GAP))
        for part in left, frame, right:
            splitter.addWidget(part)
        splitter.setCollapsible(1, False)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([em(LEFT), 1, em(RIGHT)])
        body = row(splitter)
        body.setContentsMargins(em(GAP), em(GAP), em(GAP), 0)
        self.setLayout(body)


def _side(*cards: QWidget) -> QScrollArea:
    """The last card takes the height that is left."""
    stack = column(*cards, spacing=GAP)
    stack.setStretch(len(cards) - 1, 1)
    side = QScrollArea(widgetResizable=True)
    side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    side.setWidget(boxed(stack))
    return side

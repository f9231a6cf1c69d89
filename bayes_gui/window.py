"""The main window. Each workspace keeps its own document, and is built when first wanted."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QStackedWidget

from bayes_gui.common_menus import menus_of
from bayes_gui.document import Document
from bayes_gui.files import Files
from bayes_gui.menus import Menus
from bayes_gui.theme import em
from bayes_gui.top_bar import TopBar
from bayes_gui.widgets.controls import boxed, column, described, label
from bayes_gui.workspace import Workspace, workspace_type
from engine.saved import Saved

if TYPE_CHECKING:
    from bayes_gui.plane.workspace import PlaneWorkspace


class MainWindow(QMainWindow):
    def __init__(self, scene: Saved | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.files = Files(self)
        self.kind = scene.kind if scene else "plane"
        self.documents: dict[str, Document[Any]] = {}
        if scene:
            self.documents[scene.kind] = workspace_type(scene.kind).document_type(scene)
        self._spaces: dict[str, Workspace[Any]] = {}
        self._menus: dict[str, Menus] = {}
        self._build()

    @property
    def workspace(self) -> Workspace[Any]:
        """The one in front."""
        return self._space(self.kind)

    @property
    def document(self) -> Document[Any]:
        return self.workspace.document

    @property
    def plane(self) -> "PlaneWorkspace":
        return cast("PlaneWorkspace", self._space("plane"))

    def bring(self, kind: str) -> Workspace[Any]:
        """Bring a workspace to the front."""
        self.kind, space = kind, self._space(kind)
        self._stack.setCurrentWidget(space)
        self.top.tools.setCurrentWidget(space.toolbar)
        self.menuBar().clear()
        for menu in self._menus[kind].all:
            self.menuBar().addMenu(menu)
        self._show_state()
        return space

    def stop(self) -> None:
        """End the workers."""
        for space in self._spaces.values():
            space.pipeline.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(all(map(self.files.may_drop, self.documents.values())))
        if event.isAccepted():
            self.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            # Later, so that a question about unsaved work does not freeze the file manager.
            QTimer.singleShot(0, self, lambda: self.files.open(path))

    def _build(self) -> None:
        self.top, self._stack = TopBar(), QStackedWidget()
        self.top.tabs.chosen.connect(self.bring)
        whole = column(self.top, self._stack, spacing=0)
        whole.setStretch(1, 1)
        self.setCentralWidget(boxed(whole))
        self.hint = label(muted=True, wrap=False)
        self.hint.setMinimumWidth(1)
        self.hint.setIndent(em(0.6))
        self.progress = described(QProgressBar(textVisible=False), "Progress of the fit")
        self.progress.setFixedWidth(em(14))
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self.progress)
        self.progress.hide()
        self.bring(self.kind).setFocus()

    def _space(self, kind: str) -> Workspace[Any]:
        if kind not in self._spaces:
            space_type: Any = workspace_type(kind)
            if kind not in self.documents:
                self.documents[kind] = space_type.document_type(space_type.first_scene())
            self._spaces[kind] = space = space_type(self.documents[kind], self.files)
            self._stack.addWidget(space)
            self.top.tools.addWidget(space.toolbar)
            self._menus[kind] = menus_of(space, self)
            space.hinted.connect(self._show_state)
            space.document.filed.connect(self._show_state)
            space.pipeline.progressed.connect(self._show_progress)
            space.pipeline.shown.connect(self.progress.hide)
        return self._spaces[kind]

    def _show_state(self) -> None:
        document = self.document
        self.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')}[*] – Bayes Explorer")
        self.setWindowModified(document.is_modified)
        self.top.show_document(document)
        self.hint.setText(self.workspace.hint)

    def _show_progress(self, fraction: float) -> None:
        self.progress.setValue(round(100 * fraction))
        self.progress.show()


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)

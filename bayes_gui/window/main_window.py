"""The main window. Each workspace keeps its own document, and is built when first wanted."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QMimeData, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenuBar

from bayes_gui.state.document import Document
from bayes_gui.state.work import Work
from bayes_gui.style import theme
from bayes_gui.widgets.definitions import Definitions
from bayes_gui.widgets.workspace import Workspace
from bayes_gui.window.appearance import Appearance
from bayes_gui.window.common_menus import menus_of
from bayes_gui.window.document_set import DocumentSet
from bayes_gui.window.files import Files
from bayes_gui.window.lessons.session import Session
from bayes_gui.window.right_button import RightButton
from bayes_gui.window.shell import Shell
from bayes_gui.workspaces import workspace_type
from engine.core.saved import Saved

if TYPE_CHECKING:
    from bayes_gui.plane.workspace import PlaneWorkspace

FIRST_HINT = "Drag a point, a prior or a loss. Lessons has a guided course, and F1 lists the keys."


class MainWindow(QMainWindow):
    arranged = Signal()  # another workspace, step or mode is in front
    work_changed = Signal()  # `unsaved` may differ

    def __init__(self, scene: Saved | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        Definitions(self)
        self.work: dict[str, Document[Any]] = {}  # the user's own documents, by kind
        self.document_set = self.own = DocumentSet()  # the one on screen; the user's own
        self.files, self.session, self.appearance = Files(self), Session(self), Appearance(self)
        self.is_veiled = self.shows_all = self.is_browsing = False
        if scene:
            self.work[scene.kind] = self.own.place(Work(scene, saved=scene))
        if theme.look != self.appearance.look:
            theme.use(self.appearance.look)
        self._build()

    @property
    def kind(self) -> str:
        return self.document_set.kind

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

    @property
    def documents(self) -> list[Document[Any]]:
        return [*self.work.values(), *self.session.document_set.documents.values()]

    @property
    def unsaved(self) -> list[Work[Any]]:
        """Every piece of work that no file holds. Recovery and all questions go by this list."""
        return [work for document in self.documents for work in self.unsaved_in(document)]

    def unsaved_in(self, document: Document[Any]) -> list[Work[Any]]:
        session = self.session
        present = session.work if document is session.document else document.work
        works = [None if document is session.step_document else present, *document.set_aside[::-1]]
        return [work for work in works if work and work.is_modified]

    def follow(self, document: Document[Any]) -> None:
        document.setParent(self)  # or its connections would keep a closed window in memory
        document.changed.connect(self.work_changed)
        document.filed.connect(self.work_changed)

    def menuBar(self) -> QMenuBar:
        """It shares the top row with the workspaces' tabs."""
        return self.shell.top.menu_bar

    def bring(self, kind: str) -> Workspace[Any]:
        """Bring a workspace to the front."""
        self.document_set.kind, self.is_browsing = kind, False
        self.arrange()
        return self.workspace

    def bring_plane(self) -> "PlaneWorkspace":
        self.bring("plane")
        return self.plane

    def arrange(self) -> None:
        """Show whatever the documents, the lesson and the modes now call for."""
        space = self.workspace
        self.shell.show_front(space, self.document_set.menus[self.kind])
        self.arranged.emit()
        self.work_changed.emit()

    def escape(self) -> None:
        """Leave the innermost thing: the browser, a drag, Expand, a selection, presenting."""
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if self.is_browsing:
            self.toggle_browser()
        elif self.workspace.expansion and not is_dragging:
            self.workspace.end_expansion()
        elif not self.workspace.escape() and self.appearance.is_presenting:
            self.appearance.toggle_presenting()

    def toggle_browser(self) -> None:
        self.is_browsing = not self.is_browsing
        self.arrange()

    def toggle_veil(self) -> None:
        self.is_veiled = not self.is_veiled
        self.arrange()

    def toggle_all_panels(self) -> None:
        self.shows_all = not self.shows_all
        self.arrange()

    def restyle(self) -> None:
        """Build every widget again, under the present appearance. The documents stay."""
        self.files.finish_typing()
        # First, since old widgets that are hidden or restyled may still ask for their workspace.
        self.shell.show_menus(None)
        self.takeCentralWidget()
        theme.use(self.appearance.look)
        for each in sorted(
            (self.own, self.session.document_set), key=lambda s: s is self.document_set
        ):
            each.drop_widgets()
        if self.session.document:
            self.session.document.forget_watchers()
            self.session.watch()
        self.arranged.disconnect()
        self.shell.deleteLater()
        self._build()

    def show_remembered(self) -> None:
        self.appearance.show_window()
        if not QSettings().contains("greeted"):
            QSettings().setValue("greeted", True)
            QTimer.singleShot(400, self, self.greet)

    def greet(self) -> None:
        """Give a first hint, unless it would hide what was said of a file just opened."""
        if self.workspace.notice.isHidden():
            self.workspace.notice.say_remark(FIRST_HINT)

    def stop(self) -> None:
        """End the workers."""
        for space in (*self.own.spaces.values(), *self.session.document_set.spaces.values()):
            space.pipeline.stop()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.windowHandle().findChild(RightButton):
            RightButton(self.windowHandle())

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_quit())
        if event.isAccepted():
            self.appearance.remember_window()
            self.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped_files(event.mimeData()):
            event.acceptProposedAction()
            # Later, so that a question about unsaved work does not freeze the file manager.
            QTimer.singleShot(0, self, lambda: self.files.open(*paths))

    def _build(self) -> None:
        self.shell = Shell(self)
        self.setCentralWidget(self.shell)
        self.arrange()
        self.workspace.setFocus()

    def _space(self, kind: str) -> Workspace[Any]:
        shown = self.document_set
        if kind not in shown.spaces:
            space_type = workspace_type(kind)
            if kind not in shown.documents:
                shown.documents[kind] = document = space_type.document_type(
                    space_type.first_scene()
                )
                if lesson := self.session.lesson:
                    document.work.title = f"Made during {lesson.title}"
                else:
                    self.work[kind] = document
            shown.spaces[kind] = space = space_type(
                shown.documents[kind], self.files, self.shell.stack
            )
            shown.menus[kind] = menus_of(space, self)
            self.shell.add(space)
            if shown is not self.own:
                self.shell.add_to_lesson(space)
                space.document.changed.connect(self.session.keep_scene)
            self.follow(space.document)
        return shown.spaces[kind]


def _dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]

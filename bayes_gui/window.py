"""The main window."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar

from bayes_gui.document import Document
from bayes_gui.files import Files
from bayes_gui.menus import add_menus
from bayes_gui.plane.workspace import PlaneWorkspace
from bayes_gui.theme import em
from bayes_gui.widgets.controls import described, label
from engine.scene import Scene


class MainWindow(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.document = Document(scene)
        self.files = Files(self.document, self)
        self.workspace = space = PlaneWorkspace(self.document, self.files.choose_and_open)
        self.setCentralWidget(space)
        add_menus(self, space, self.files)

        self.hint = label(muted=True, wrap=False)
        self.hint.setMinimumWidth(1)
        self.hint.setIndent(em(0.6))
        self.progress = described(QProgressBar(textVisible=False), "Progress of the fit")
        self.progress.setFixedWidth(em(14))
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self.progress)
        self.progress.hide()
        space.toolbar.hinted.connect(self.hint.setText)
        space.pipeline.progressed.connect(self._show_progress)
        space.pipeline.shown.connect(self.progress.hide)
        self.files.remarked.connect(space.notice.say_remark)
        self.document.filed.connect(self._show_title)
        self._show_title()
        space.toolbar.use_tool("Move")
        space.plane.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_drop_work())
        if event.isAccepted():
            self.workspace.pipeline.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            # Later, so that a question about unsaved work does not freeze the file manager.
            QTimer.singleShot(0, self, lambda: self.files.open(path))

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.title.replace('[*]', '[*][*]')}[*] – Bayes Explorer")
        self.setWindowModified(self.document.is_modified)

    def _show_progress(self, fraction: float) -> None:
        self.progress.setValue(round(100 * fraction))
        self.progress.show()


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)

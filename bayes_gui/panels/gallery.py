"""Every model on the present data."""

from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.worker import Job, Stage


class GalleryPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document

    def job(self, stage: Stage) -> Job | None:
        return None

    def show_result(self, result: Any) -> None:
        pass

    def fill_menu(self, menu: QMenu) -> None:
        pass

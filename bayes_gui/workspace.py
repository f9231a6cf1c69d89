"""What the plane, the digits and the network have in common as parts of the window."""

from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayes_gui.document import Document
from bayes_gui.menus import Menus
from bayes_gui.pipeline import Pipeline
from bayes_gui.widgets.notice import Notice
from bayes_gui.worker import Analyse
from engine.saved import Saved

if TYPE_CHECKING:
    from bayes_gui.files import Files

Shown = TypeVar("Shown", bound=Document[Any])

GAP = 0.55  # between cards, in ems
TITLES = {"plane": "Plane", "digits": "Digits", "network": "Network"}


class Workspace(QWidget, Generic[Shown]):
    """All its state is in its document, so it can be thrown away and built again at any time."""

    hinted = Signal()

    document_type: ClassVar[type[Document[Any]]] = Document
    toolbar: QWidget  # the window puts it in the strip at the top
    notice: Notice  # floats over the main view
    parts: dict[str, QWidget]  # the panels and controls that a lesson can show or point at
    figures: dict[str, QWidget]  # the views that can be exported, the main one first

    def __init__(self, document: Shown, files: "Files", analyse: Analyse) -> None:
        super().__init__()
        self.document, self.files = document, files
        self.pipeline = Pipeline(document, analyse)
        self.hint = ""
        document.refused.connect(lambda text: self.notice.say_error(text))
        document.changed.connect(lambda: self.notice.hide())

    @staticmethod
    def first_scene() -> Saved:
        """What it opens on: never an empty canvas."""
        raise NotImplementedError

    @staticmethod
    def blank_scene() -> Saved:
        """What New gives."""
        raise NotImplementedError

    @staticmethod
    def figure_of(scene: Any) -> QWidget:
        """The main view without its controls, sized, computed on this thread and ready to paint."""
        raise NotImplementedError

    def fill_menus(self, menus: Menus) -> None:
        raise NotImplementedError

    def say_hint(self, text: str) -> None:
        """In the status bar."""
        self.hint = text
        self.hinted.emit()


def workspace_type(kind: str) -> type[Workspace[Any]]:
    """Each is imported when first wanted, to keep the start quick."""
    if kind == "digits":
        from bayes_gui.digits.workspace import DigitsWorkspace

        return DigitsWorkspace
    if kind == "network":
        from bayes_gui.network.workspace import NetworkWorkspace

        return NetworkWorkspace
    from bayes_gui.plane.workspace import PlaneWorkspace

    return PlaneWorkspace

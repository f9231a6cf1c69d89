"""What the plane, the digits and the network have in common as parts of the window."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from bayes_gui.state.document import Document
from bayes_gui.state.pipeline import Pipeline
from bayes_gui.state.worker import Analyse
from bayes_gui.widgets.followers import Cover
from bayes_gui.widgets.layout import is_put_away
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.notice import Notice
from engine.core.saved import Saved

if TYPE_CHECKING:
    from bayes_gui.window.files import Files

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
    answers: Sequence[QWidget] = ()  # the panels that `veil` covers
    presented: tuple[str, ...] | None = None  # the parts to present outside a lesson; None is all

    def __init__(self, document: Shown, files: "Files", analyse: Analyse) -> None:
        super().__init__()
        self.document, self.files, self.analyse = document, files, analyse
        self.pipeline = Pipeline(document, analyse)
        self.pipeline.setParent(self)  # or its timers would keep it, and all that it has cached
        self.hint = ""
        self._put_away: list[QWidget] = []
        self._covers: list[Cover] = []
        document.refused.connect(lambda text: self.notice.say_error(text))
        document.remarked.connect(lambda text: self.notice.say_remark(text))
        document.changed.connect(lambda: self.notice.hide())
        document.replaced.connect(self.make_ready)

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
        """The main view, computed on this thread, from which `thumbnail` is made by default."""
        raise NotImplementedError

    @classmethod
    def thumbnail(cls, scene: Any, size: QSize) -> QPixmap:
        figure = cls.figure_of(scene)
        pixmap = figure.grab()
        figure.deleteLater()
        return pixmap.scaled(
            size, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )

    def show_only(self, names: Sequence[str] | None) -> None:
        """The main view and these parts, or with None everything."""
        for widget in self._put_away:
            widget.show()
        kept = [self.parts[name] for name in names or () if name in self.parts]
        kept.append(next(iter(self.figures.values())))
        columns = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        self._put_away = [
            widget
            for widget in (*self.parts.values(), *(c for c in columns if not c.isWindow()))
            if names is not None
            and not is_put_away(widget)
            and not any(widget.isAncestorOf(each) or each.isAncestorOf(widget) for each in kept)
        ]
        for widget in self._put_away:
            widget.hide()

    def veil(self, hidden: bool) -> None:
        """Hide or reveal the answers, so that a class can guess first."""
        for cover in self._covers:
            cover.hide()
            cover.deleteLater()
        self._covers = [Cover(each) for each in self.answers if hidden]

    def fill_menus(self, menus: Menus) -> None:
        raise NotImplementedError

    def make_ready(self) -> None:
        """Take up the tool that a scene which has just arrived calls for."""
        self.setFocus()

    def escape(self) -> bool:
        """Abandon a drag, and put away the notice. False if there was neither."""
        had_any = self.notice.isVisible() or self.document.gesture is not None
        self.document.cancel()
        self.notice.hide()
        return had_any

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

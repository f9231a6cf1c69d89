"""A document of each kind, with the widgets that show them."""

from typing import Any

from bayes_gui.state.document import Document
from bayes_gui.state.work import Work
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.workspace import Workspace, workspace_type


class DocumentSet:
    def __init__(self) -> None:
        self.kind = "plane"  # the one in front
        self.documents: dict[str, Document[Any]] = {}
        self.spaces: dict[str, Workspace[Any]] = {}
        self.menus: dict[str, Menus] = {}

    def place(self, work: Work[Any]) -> Document[Any]:
        """In front, in place of whatever its document held."""
        self.kind = kind = work.scene.kind
        if kind not in self.documents:
            self.documents[kind] = workspace_type(kind).document_type(work.scene)
        document = self.documents[kind]
        if document.scene is work.scene:  # it has become a step
            document.forget(document.work)
        document.open(work)
        return document

    def drop_widgets(self) -> None:
        """The documents stay."""
        for space in self.spaces.values():
            space.pipeline.stop()
            space.document.cancel()
            space.document.forget_watchers()
        self.spaces, self.menus = {}, {}

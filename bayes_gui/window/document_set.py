"""A document of each kind, with the widgets that show them."""

from typing import Any

from bayes_gui.state.document import Document
from bayes_gui.state.work import Work
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.workspace import Workspace
from bayes_gui.workspaces import WORKSPACES, workspace_type


class DocumentSet:
    def __init__(self) -> None:
        self.kind = next(iter(WORKSPACES))  # the one in front
        self.documents: dict[str, Document[Any]] = {}
        self.spaces: dict[str, Workspace[Any]] = {}
        self.menus: dict[str, Menus] = {}

    def place(self, work: Work[Any]) -> Document[Any]:
        """The document of the work's kind, now in front and holding that work."""
        self.kind = kind = work.scene.kind
        if kind not in self.documents:
            self.documents[kind] = workspace_type(kind).document_type(work.scene)
        document = self.documents[kind]
        if document.scene is work.scene:  # it has become a step
            document.forget(document.work)
        document.open(work)
        return document

    def drop_widgets(self) -> None:
        """Let go of the widgets, and keep the documents."""
        for space in self.spaces.values():
            space.pipeline.stop()
            space.document.cancel()
            space.document.forget_watchers()
        self.spaces, self.menus = {}, {}

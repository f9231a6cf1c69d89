"""A document of each kind, with the widgets that show them."""

from typing import Any

from bayes_gui.document import Document
from bayes_gui.menus import Menus
from bayes_gui.workspace import Workspace, workspace_type
from engine.saved import Saved


class Desk:
    def __init__(self) -> None:
        self.kind = "plane"  # the one in front
        self.documents: dict[str, Document[Any]] = {}
        self.spaces: dict[str, Workspace[Any]] = {}
        self.menus: dict[str, Menus] = {}

    def place(self, scene: Saved, title: str = "Untitled") -> Document[Any]:
        """In front, in place of whatever its document held."""
        self.kind = scene.kind
        if scene.kind not in self.documents:
            self.documents[scene.kind] = workspace_type(scene.kind).document_type(scene)
        self.documents[scene.kind].reset(scene, None, title)
        return self.documents[scene.kind]

    def drop_widgets(self) -> None:
        """The documents stay."""
        for space in self.spaces.values():
            space.pipeline.stop()
            space.document.cancel()
            space.document.forget_watchers()
        self.spaces, self.menus = {}, {}

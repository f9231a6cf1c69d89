"""The digits with its panels."""

from bayes_gui.document import Document
from bayes_gui.workspace import Workspace
from engine.digits.scene import DigitsScene


class DigitsWorkspace(Workspace[Document[DigitsScene]]):
    pass

"""The network with its panels."""

from bayes_gui.document import Document
from bayes_gui.workspace import Workspace
from engine.networks.network import Network


class NetworkWorkspace(Workspace[Document[Network]]):
    pass

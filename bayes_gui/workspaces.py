"""The registry of workspaces. Their tabs, menu entries and self-tests follow from it."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from bayes_gui.widgets.workspace import Workspace


class WorkspaceTab(NamedTuple):
    title: str
    purpose: str
    shortcut: str
    widget: str  # its class within `bayes_gui`, which is imported when first wanted


WORKSPACES = {  # by the kind of scene; the window opens on the first
    "plane": WorkspaceTab(
        "Plane", "Classify points in a plane", "F6", "plane.workspace:PlaneWorkspace"
    ),
    "digits": WorkspaceTab(
        "Digits", "Classify handwritten digits", "F7", "digits.workspace:DigitsWorkspace"
    ),
    "network": WorkspaceTab(
        "Network", "Build and question a Bayes network", "F8", "network.workspace:NetworkWorkspace"
    ),
}


def workspace_type(kind: str) -> type[Workspace[Any]]:
    return resolve_name(f"bayes_gui.{WORKSPACES[kind].widget}")

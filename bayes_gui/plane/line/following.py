"""An overlay whose own results depend on how much of the plane is in view."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.view import PlaneView
from bayes_gui.widgets.menus import entry
from engine.plane.viewport import Viewport
from engine.scene.extent import EMPTY_BOUNDS
from engine.scene.scene import Bounds


class FollowsPlane(Overlay):
    document: PlaneDocument
    _view: PlaneView | None = None

    @property
    def settings(self) -> object:
        raise NotImplementedError

    def change(self, **settings: object) -> None:
        raise NotImplementedError

    def add_switch(self, menu: QMenu, caption: str, setting: str) -> QAction:
        """Add a menu entry for one of the panel's yes-or-no settings."""

        def is_on() -> bool:
            return getattr(self.settings, setting)

        return entry(menu, caption, lambda: self.change(**{setting: not is_on()}), ticked=is_on)

    def follow(self, view: PlaneView) -> None:
        """Cover all that the plane shows, which can be more than the scene's bounds."""
        self._view = view

    def withdraw(self) -> None:
        """Repaint the plane without this overlay. Hiding a panel causes no frame that would."""
        if self._view:
            self._view.redraw()

    @property
    def plane(self) -> Viewport:
        if self._view and self.has_plane:
            return self._view.plane
        return Viewport.showing(self.bounds, 1, 1, False)

    @property
    def has_plane(self) -> bool:
        return self._view is not None and self._view.isVisible()

    @property
    def bounds(self) -> Bounds:
        """What the plane shows, or the scene's own bounds while the plane is hidden."""
        if self._view and self.has_plane:
            return self._view.plane.bounds
        return self.document.scene.view.bounds or EMPTY_BOUNDS

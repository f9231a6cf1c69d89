"""An overlay whose own results depend on how much of the plane is in view."""

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.view import PlaneView
from engine.plane.viewport import Viewport
from engine.scene.extent import EMPTY_BOUNDS


class FollowsPlane(Overlay):
    document: PlaneDocument
    _view: PlaneView | None = None

    def follow(self, view: PlaneView) -> None:
        """Cover all that the plane shows, which can be more than the scene's bounds."""
        self._view = view

    def withdraw(self) -> None:
        """Once hidden. No frame follows from that, so the plane must be told to repaint."""
        if self._view:
            self._view.redraw()

    @property
    def plane(self) -> Viewport:
        bounds = self.document.scene.view.bounds or EMPTY_BOUNDS
        return self._view.plane if self._view else Viewport.showing(bounds, 1, 1, False)

"""How a panel adds to the plane."""

from bayes_gui.plane.legend import Entry
from bayes_gui.plane.painting import PlanePainter
from engine.plane.handles import Handle


class Overlay:
    """Mixed into a panel in `PlaneView.overlays`. The plane asks it only while it is visible."""

    def isVisible(self) -> bool:
        raise NotImplementedError

    def paint_over(self, paint: PlanePainter) -> None:
        """Above the points. The plane repaints with every frame, so no call is needed for that."""

    def handles(self) -> list[Handle]:
        return []

    def legend_entries(self) -> list[Entry]:
        return []

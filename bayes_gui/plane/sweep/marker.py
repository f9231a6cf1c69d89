"""The edits that the sweep's marker makes."""

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.work import same_work
from engine.analysis.shown_sweep import shown_variable
from engine.analysis.sweep_scenes import FEATURES, POINTS, Value, with_value
from engine.scene.scene import Scene

MOVE = "Move the marker"
FIXED = {
    POINTS: "The marker would delete your points, since no truth can draw them again.",
    FEATURES: "Put two features on the axes to set the number of features here.",
}


class Marker:
    """Each move starts from the scene before the first, so that moving back loses no point."""

    def __init__(self, document: PlaneDocument) -> None:
        self._document = document
        self._origin = self._made = document.scene
        self._name = ""
        self._is_held = False

    @property
    def origin(self) -> Scene:
        """The scene that is swept: the present one, as it was before the marker was moved."""
        scene = self._document.scene
        is_ours = self._name == shown_variable(scene).name and same_work(scene, self._made)
        return self._origin.viewed(sweep=scene.view.sweep) if is_ours or self._is_held else scene

    def hold(self, origin: Scene) -> None:
        """Take every later scene for this one with its marker moved, as an animation's are."""
        self._origin, self._is_held = origin, True

    def may_move(self) -> bool:
        """If not, the user is told why."""
        variable = shown_variable(self.origin)
        if not variable.is_settable:
            self._document.refused.emit(FIXED[variable.name])
        return variable.is_settable

    def move(self, value: Value, step: str = MOVE) -> None:
        self._document.edit(step, self._moved, value)

    def nudge(self, value: Value) -> None:
        """A run of these makes one step of undo."""
        self._document.amend(f"{MOVE} by keys", self._moved, value=value)

    def _moved(self, scene: Scene, value: Value) -> Scene:
        origin = self.origin.but(view=scene.view)
        name = shown_variable(origin).name
        made = self._document.completed(with_value(origin, name, value))
        self._origin, self._name, self._made = origin, name, made
        return made

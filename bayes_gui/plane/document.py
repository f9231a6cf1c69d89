"""The plane's document: a scene with its selection, its current class and its pinned rule."""

import numpy as np
from msgspec.structs import replace

from bayes_gui.state.document import Document, Gesture
from bayes_gui.state.work import same_work, seen_as
from bayes_gui.widgets.stage import Selection
from engine.analysis.analysis import Analysis
from engine.core.arrays import Integers, as_vector
from engine.core.errors import InputError
from engine.core.memo import same
from engine.core.wording import parse_number
from engine.scene.bands import axis_words, snapped
from engine.scene.edits import set_unobserved
from engine.scene.extent import fitted_bounds
from engine.scene.feature_set import probe_others_with
from engine.scene.projection import PROJECTIONS, refreshed
from engine.scene.scene import Scene

NO_ROWS = np.empty(0, int)


class PlaneDocument(Document[Scene]):
    shown: Analysis | None  # its fit is the warm start
    selection: Integers
    current_class: int
    pinned: Scene | None
    views = Selection()  # on the stage
    data_page = "draw"  # of the Data card
    shows_parameters = False  # in the Model card
    _warmed: Gesture[Scene] | None = None

    @property
    def probe(self) -> tuple[float, float]:
        assert self.scene.view.probe, "an open scene is always framed"
        return self.scene.view.probe

    @property
    def shows_truth(self) -> bool:
        return self.scene.view.truth_handles or self.data_page == "distributions"

    def analysis(self) -> Analysis:
        """Of the present scene, which the frame on screen may lag behind."""
        if shown := self.shown:
            then, now = ((s.fit_inputs, s.classes, s.layout) for s in (shown.scene, self.scene))
            if then == now:  # a slow fit is not repeated on this thread
                return Analysis(self.scene, learnt=shown.learnt)
        return Analysis(self.scene)

    def fit_view(self) -> None:
        self.look(bounds=fitted_bounds(self.scene))

    def set_probe_value(self, column: int, value: float | None) -> None:
        """Give the probe a value of one of the table's columns. None is for unknown."""
        if column not in self.scene.axes:
            self.look(probe_others=probe_others_with(self.scene, column, value))
            return
        side, place = self.scene.axes.index(column), list(self.probe)
        self.edit("Change what is observed", set_unobserved, side, value is None)
        if value is not None:
            place[side] = float(value)
            self.look(probe=tuple(place))

    def type_probe_value(self, column: int, text: str) -> None:
        try:
            self.set_probe_value(column, None if text.strip() in ("", "?") else parse_number(text))
        except InputError as error:
            self.refused.emit(str(error))

    def select(self, rows: Integers) -> None:
        if not same(rows, self.selection):
            self.selection = rows
            self.picked.emit()

    def choose_class(self, label: int) -> None:
        if label != self.current_class and 0 <= label < len(self.scene.classes):
            self.current_class = label
            self.picked.emit()

    def toggle_pin(self) -> None:
        """Keep the present rule as a ghost, or let it go."""
        self.pin(None if self.pinned else self.scene)

    def pin(self, scene: Scene | None) -> None:
        if scene is not self.pinned:
            self.pinned = scene if scene and _is_comparable(scene, self.scene) else None
            self.changed.emit()

    def forget_selection(self) -> None:
        self.selection, self.current_class, self.pinned = NO_ROWS, 0, None

    def opened(self, scene: Scene) -> Scene:
        return framed(scene)

    def completed(self, scene: Scene) -> Scene:
        if self.gesture:
            scene = self._with_warm_start(refreshed(self.gesture.before, scene))
        return framed(scene)

    def keeps_view(self, scene: Scene) -> bool:
        """Not if the step replaced the data, or put it on other axes."""
        present = self.scene
        (left, right), (bottom, top) = present.view.bounds or fitted_bounds(present)
        (low_x, high_x), (low_y, high_y) = scene.view.bounds or fitted_bounds(scene)
        is_in_sight = low_x < right and left < high_x and low_y < top and bottom < high_y
        has_same_points = scene.points.values is present.points.values
        is_same_data = scene.names == present.names or scene.truths == present.truths
        return scene.axes == present.axes and (
            has_same_points
            or (scene.axis_names == present.axis_names and is_same_data and is_in_sight)
        )

    def is_step(self, before: Scene) -> bool:
        """A projection's threshold is kept in the view, but moving it is a step too."""
        then, now = before.view.line, self.scene.view.line
        is_moved = then.direction == now.direction and then.threshold != now.threshold
        return is_moved or not same_work(before, self.scene)

    def in_present_view(self, scene: Scene) -> Scene:
        then, now = scene.view.line, self.scene.view.line
        line = replace(now, threshold=then.threshold) if then.direction == now.direction else now
        return seen_as(scene, self.scene).viewed(line=line)

    def take(self, scene: Scene) -> None:
        rows, before = len(scene.points), len(self.scene.points)
        loses_rows = rows < before or (rows != before and not self.gesture)
        is_void = (loses_rows and len(self.selection)) or self.current_class >= len(scene.classes)
        if is_void:
            self.selection = NO_ROWS
            self.current_class = min(self.current_class, len(scene.classes) - 1)
        if self.pinned and not _is_comparable(self.pinned, scene):
            self.pinned = None
        super().take(scene)
        if is_void:
            self.picked.emit()

    def _with_warm_start(self, scene: Scene) -> Scene:
        """At a gesture's first change to the points, write the fit on screen in as the start.

        Every later frame, the release and the saved file then fit from the same place, whichever
        frames were dropped on the way.
        """
        before, after = self.scene.points.roles, scene.points.roles
        if len(before) == len(after) and not same(before, after):
            self._warmed = self.gesture
            return replace(scene, start=None)  # the fit on screen has learnt what is now held out
        if scene.seed != self.scene.seed and scene.points is not self.scene.points:
            self._warmed = self.gesture
            return replace(scene, start=None)  # a new sample is not the old one, moved
        if self.gesture is self._warmed or not (shown := self.shown):
            return scene
        if scene.points is self.scene.points:
            return scene
        self._warmed = self.gesture
        recipes = [
            (s.model, s.fit_seed, s.fitted, s.axis_names, s.names, s.pause_at)
            for s in (scene, shown.scene)
        ]
        if recipes[0] != recipes[1] or scene.pause_at is not None:
            return scene
        return replace(scene, start=shown.learnt.start)


def _is_comparable(first: Scene, second: Scene) -> bool:
    """Whether the two are about the same classes, on the same plane."""
    pairs = zip(first.classes, second.classes, strict=False)
    renamed = sum(one.name != other.name for one, other in pairs)
    is_refitted = second.layout in PROJECTIONS and not same(first.arrays[1:], second.arrays[1:])
    is_same_plane = first.axis_names == second.axis_names and not is_refitted
    return is_same_plane and len(first.classes) == len(second.classes) and renamed <= 1


def framed(scene: Scene) -> Scene:
    """With its bounds and its probe fixed, so that the axes never follow an edit."""
    words = axis_words(scene)
    if scene.view.bounds and scene.view.probe and not any(words):
        return scene
    bounds = scene.view.bounds or fitted_bounds(scene)
    middle = tuple(sum(interval) / 2 for interval in bounds)
    probe = as_vector(snapped(scene.view.probe or middle, words))
    is_framed = (bounds, probe) == (scene.view.bounds, scene.view.probe)
    return scene if is_framed else scene.viewed(bounds=bounds, probe=probe)

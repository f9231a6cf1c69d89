"""The table behind the plane, and the way from a table to the document.

The readers are imported with the first table, to keep the start quick.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.task import Task
from engine.analysis.analysis import Analysis
from engine.core.atomic import write_atomically
from engine.core.errors import about_file
from engine.core.points import Role
from engine.core.progress import Progress
from engine.core.wording import counted
from engine.scene.projection import PROJECTIONS, what_is_seen
from engine.scene.scene import Scene

if TYPE_CHECKING:
    from engine.files.table_preview import Attempt, Request, Source
    from engine.tables import Table


class Loader(QObject):
    """A child of the document, so that it outlives the widgets."""

    changed = Signal()  # the attempt in the preview
    preview_needed = Signal()  # the table could be read in more than one way
    remarked = Signal(str)

    def __init__(self, document: PlaneDocument, files: FileAccess) -> None:
        super().__init__(document)
        self._document, self._files = document, files
        self.reading = Task(self, must_wait=files.is_engaged)
        self.writing = Task(self, must_wait=lambda: False)
        self.reading.end_with_application()
        for task in self.reading, self.writing:
            task.failed.connect(lambda text: files.complain(text))
        self.attempt: Attempt | None = None  # the latest, which may have failed
        self.table: Table | None = None  # the last that could be read from the same source
        self._loaded: Attempt | None = None  # the last that gave the document its scene
        self._earlier: deque[Attempt] = deque(maxlen=8)  # those that Undo may bring back
        self._history = document.history
        self._is_file = self._is_taking = False

    @property
    def loaded(self) -> Attempt | None:
        """The attempt that gave the open scene's points, if one did."""
        features = set(self._document.scene.points.features)
        return self._loaded if self._loaded and features & set(self._loaded.features) else None

    def open(self, source: Source, *, is_file: bool, seen: str | None = None) -> None:
        """A file takes the document's place. Anything else is an edit, which Undo takes back."""
        from engine.files.table_preview import Request

        self._read(Request(source, seen=seen), None, partial(self._opened, is_file))

    def choose(self, **choices: Any) -> None:
        """Make the scene again, with other choices than the last attempt's."""
        assert self.attempt
        request, scene = replace(self.attempt.request, **choices), self._document.scene
        if self._is_loaded(request) and self._loaded and self._loaded.scene:
            is_chosen = scene.axis_names != self._loaded.scene.axis_names
            if is_chosen or scene.layout in PROJECTIONS:
                request = replace(request, seen=what_is_seen(scene))
        self._read(request, self.attempt, self._show)

    def choose_form(self, **choices: Any) -> None:
        """Other names may come of it, so the columns are guessed anew."""
        assert self.attempt
        form = self.attempt.request.form
        if choices.keys() & {"sheet", "joining", "transposed"}:  # other lines will be read
            form = replace(form, header=None, decimal_mark=None)
        if isinstance(self.attempt.request.source, Path) and choices.keys() & {"sheet", "joining"}:
            form = replace(form, sheet=None, joining=None)  # either one sheet, or all joined
        self.choose(form=replace(form, **choices), label=None, features=None, categorical={})

    def abandon_failure(self) -> None:
        """Go back to the choices that gave the open scene."""
        if (loaded := self.loaded) and self.attempt is not loaded:
            self.attempt, self.table = loaded, loaded.table
            self.changed.emit()

    def load_test_points(self, path: Path) -> None:
        from engine.tables.several_files import read_second_table

        features = self._document.scene.points.features[: self._document.scene.measured]

        def read(progress: Progress) -> Table:
            with about_file(path):
                return read_second_table(path, features, progress)

        self.reading.start(f"Reading {path.name}", read, partial(self._add_test_points, path))

    def export(self, path: Path) -> None:
        from engine.files.export import points_as_csv

        scene = self._document.scene

        def write(progress: Progress) -> None:
            data = points_as_csv(Analysis(scene, progress=progress), progress)
            progress(1)
            with about_file(path):
                write_atomically(path, data)

        done = f"{counted(len(scene.points), 'point')} written to “{path.name}”."
        self.writing.start(f"Writing {path.name}", write, lambda _: self.remarked.emit(done))

    def _read(
        self, request: Request, earlier: Attempt | None, finish: Callable[[Attempt], None]
    ) -> None:
        from engine.files.table_preview import attempt

        self.reading.start(f"Reading {request.title}", partial(attempt, request, earlier), finish)

    def _opened(self, is_file: bool, result: Attempt) -> None:
        if result.error:
            self._files.complain(f"{result.request.title}: {result.error}")
        if result.table:
            self._is_file = is_file
            self._show(result)
            is_joined = isinstance(result.request.source, tuple)  # the preview offers other ways
            if (is_joined or not result.is_clear) and self.attempt is result:
                self.preview_needed.emit()
            elif result is self._loaded:
                self.remarked.emit("\n".join([result.summary, *result.notes]))

    def _show(self, result: Attempt) -> None:
        if result.scene and not self._hand_over(result.request, result.scene):
            return
        self.attempt, self.table = result, result.table or self.table
        if result.scene:
            self._loaded, self._history = result, self._document.history
            self._earlier.appendleft(result)
        self.changed.emit()

    def _hand_over(self, request: Request, scene: Scene) -> bool:
        from engine.files.table_preview import revised

        document = self._document
        if self._is_loaded(request):
            return document.edit("Read table", revised, scene)
        if self._is_file and not isinstance(request.source, str):
            recent = request.source if isinstance(request.source, Path) else None
            self._is_taking = True
            is_taken = self._files.take(scene, recent, request.title)
            self._is_taking = False
            return is_taken
        document.load(f"Load {Path(request.title).stem}", scene, request.title)
        return True

    def _is_loaded(self, request: Request) -> bool:
        """Whether it revises the open scene. Opening the same file again does not."""
        return bool(self.loaded and self.loaded.request.opening is request.opening)

    def _add_test_points(self, path: Path, table: Table) -> None:
        from engine.files.opening import with_test_table

        notes: list[str] = []

        def add(scene: Scene) -> Scene:
            with about_file(path.name):
                opened = with_test_table(scene, table, self.loaded.label if self.loaded else None)
            count = int((opened.scene.points.roles == Role.TEST).sum())
            notes.extend([f"{counted(count, 'test point')} from “{path.name}”.", *opened.notes])
            return opened.scene

        if self._document.edit("Load test points", add):
            self.remarked.emit("\n".join(notes))

    def follow_document(self) -> None:
        """A new history means that something else was opened. Undo goes back a reading."""
        scene, loaded = self._document.scene, self._loaded
        matches = (a for a in self._earlier if a.scene and a.scene.points is scene.points)
        if (match := next(matches, loaded)) is not loaded and match:
            self._loaded = self.attempt = match
            self.table = match.table
            self.changed.emit()
        if self._history is not self._document.history and not self._is_taking:
            self._history = self._document.history
            self.reading.cancel()
            self._earlier.clear()
            self.attempt = self.table = self._loaded = None
            self.changed.emit()

"""The plane's commands for tables: open, paste, preview, test points, classify, export."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMenu

from bayes_gui.plane.tables.axes import AxesControls
from bayes_gui.plane.tables.loader import Loader
from bayes_gui.widgets.menus import Key, Menus, entry
from bayes_gui.widgets.task import Task, TaskBar
from engine.core.errors import about_file
from engine.core.progress import Progress
from engine.scene.datasets import DATASETS, FIRST_SEEN

if TYPE_CHECKING:
    from bayes_gui.plane.tables.answers import Answers
    from bayes_gui.plane.tables.preview import Preview
    from bayes_gui.plane.workspace import PlaneWorkspace
    from engine.tables import Table


class TableCommands(QObject):
    def __init__(self, space: "PlaneWorkspace") -> None:
        super().__init__(space)
        self._space = space
        self.loader = loader = space.document.findChild(Loader) or Loader(
            space.document, space.files
        )
        self.preview: Preview | None = None  # built when first wanted
        self.answers: Answers | None = None
        self._classifying = Task(self, must_wait=lambda: False)
        self._classifying.end_with_application()
        self.controls = AxesControls(space.document, loader, self.show_preview)
        self._tasks = loader.reading, loader.writing, self.controls.projecting, self._classifying
        self.bars = [TaskBar(task, space.plane, level) for level, task in enumerate(self._tasks)]
        space.document.filed.connect(loader.follow_document)  # a rebuild drops every watcher
        loader.preview_needed.connect(self._pop_up)
        loader.remarked.connect(self._remark)

    @property
    def is_busy(self) -> bool:
        return any(task.is_busy for task in self._tasks)

    def fill_menus(self, menus: Menus, data: QMenu) -> None:
        entry(menus.file, "Open &test points…", self.choose_test_points)
        entry(menus.file, "Classi&fy rows…", self.choose_unlabelled)
        entry(menus.file, "Export &points…", self.choose_export)
        entry(menus.edit, "&Paste cells as a table", self.paste, Key.Paste)
        data.addSeparator()
        self._space.data.ready_menu.dataset_chosen.connect(self.open_dataset)
        self._space.data.paste_wanted.connect(self.paste)
        shipped = data.addMenu("Data &sets")
        for title in DATASETS:
            entry(shipped, title, partial(self.open_dataset, title))
        self.controls.fill_menu(data.addMenu("A&xes"))
        entry(data, "Table &preview…", self.show_preview)

    def open(self, path: Path, *others: Path) -> None:
        self.loader.open((path, *others) if others else path, is_file=True)

    def open_dataset(self, title: str) -> None:
        self.loader.open(DATASETS[title], seen=FIRST_SEEN.get(title), is_file=False)

    def paste(self) -> None:
        if text := QApplication.clipboard().text():
            self.loader.open(text, is_file=False)
        else:
            self._space.files.complain("Nothing to paste: copy cells in a spreadsheet first.")

    def show_preview(self) -> None:
        if self.loader.loaded:
            self._pop_up()
        else:
            self._remark("These points did not come from a table. Open one, or paste cells.")

    def choose_test_points(self) -> None:
        if path := self._space.files.choose("Open a table of test points"):
            self.loader.load_test_points(path)

    def choose_unlabelled(self) -> None:
        if not (path := self._space.files.choose("Open a table of rows to classify")):
            return
        scene = self._space.document.scene

        def read(progress: Progress) -> "Table":
            from engine.files.prediction import read_unlabelled

            with about_file(path.name):
                return read_unlabelled(path, scene, progress)

        self.loader.reading.start(f"Reading {path.name}", read, partial(self._classify, path))

    def choose_export(self) -> None:
        space = self._space
        if self.loader.writing.is_busy:
            self._remark("The last export is still being written.")
        elif not len(space.document.scene.points):
            self._remark("There are no points to export.")
        else:
            name = f"{Path(space.document.title).stem} decisions.csv"  # not the table's own
            suggestion = space.files.folder / name
            if path := space.files.choose_target("Export points", {".csv": "CSV"}, suggestion):
                self.loader.export(path)

    def _pop_up(self) -> None:
        from bayes_gui.plane.tables.preview import Preview

        self.preview = self.preview or Preview(self.loader, self._space)
        self.preview.show()
        self.preview.raise_()

    def _classify(self, path: Path, table: "Table") -> None:
        from bayes_gui.plane.tables.answers import Answers

        space, tasks = self._space, (self._classifying, self.loader.writing)
        self.answers = self.answers or Answers(space.document, space.files, *tasks, space)
        self.answers.show_table(path, table)

    def _remark(self, text: str) -> None:
        self._space.notice.say_remark(text)

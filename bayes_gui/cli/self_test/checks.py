"""What the self-test tries, in the real window and through the real commands."""

import gzip
import importlib
import io
import json
import math
import pkgutil
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage

import bayes_gui
import engine
from bayes_gui.cli.main import main
from bayes_gui.cli.self_test import samples
from bayes_gui.exports.request import STILLS
from bayes_gui.window.about import notices
from bayes_gui.window.app import application
from bayes_gui.window.main_window import MainWindow
from bayes_gui.workspaces import WORKSPACES, workspace_type
from engine.analysis.analysis import Analysis
from engine.core.progress import unwatched
from engine.core.saved import Saved
from engine.files.export import points_as_csv
from engine.files.network_file import read_network, read_network_in_background, write_xmlbif
from engine.files.opening import open_file
from engine.files.scene_file import load, save_scene
from engine.lessons.library import shipped_lessons
from engine.models import MODELS
from engine.scene.datasets import DATASETS
from engine.scene.edits import set_model
from engine.scene.ready_scenes import two_round_classes
from engine.scene.scene import Colouring, RocTab
from resources import FOLDER

Check = tuple[str, Callable[[], object]]

PATIENCE = 120  # seconds
# With more classes, or another kernel, these reach further parts of scikit-learn.
ESTIMATORS = "tree", "forest", "svm", "svm,kernel=linear", "svm,kernel=poly", "perceptron"
SIGNATURES = {".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF", ".gif": b"GIF8"}


class Checks:
    def __init__(self, folder: Path) -> None:
        self._folder, self._app, self._scene = folder, application(), two_round_classes()
        self.window = MainWindow(self._scene)
        self.window.resize(1280, 720)
        self.window.show()

    def all(self) -> Iterator[Check]:
        yield "modules", _import_all
        yield "fonts, icons, data sets and licences", self._resources
        for kind in MODELS:
            yield f"model {kind}", partial(self._model, kind)
        for text in ESTIMATORS:
            yield f"model {text} on three classes", partial(_on_iris, text)
        for name in get_args(Colouring):
            yield f"colouring {name}", partial(self._show, self._scene.viewed(colouring=name))
        for name in get_args(RocTab):
            yield f"chart {name}", partial(self._show, self._scene.viewed(roc_tab=name))
        for name in self.window.plane.stage.pages:
            yield f"panel {name}", partial(self._panel, name)
        for kind in WORKSPACES:
            yield f"workspace {kind}", partial(self._workspace, kind)
        for file in shipped_lessons():
            yield f"lesson {file.stem}", partial(self._lesson, file)
        for name in samples.TABLES:
            yield f"reader {name}", partial(self._table, name)
        yield "reader and export BIF, XMLBIF", self._network_files
        yield from self._exports()

    def _exports(self) -> Iterator[Check]:
        for kind in WORKSPACES:
            for suffix in STILLS:
                yield f"export {kind}{suffix}", partial(self._render, f"{kind}.bayes", suffix)
        for motion, file, *options in (
            ("prior", "plane.bayes", "--frames=2"),
            ("fit", "plane.bayes", "--frames=2", "--model=mixture"),
            *(("lesson", str(lesson)) for lesson in shipped_lessons()[:1]),
        ):
            options += f"--animate={motion}", "--size=400x300"
            yield f"export {motion}.gif", partial(self._render, file, ".gif", *options)
        yield "export points.csv", self._points
        yield "export report as JSON and CSV", self._report

    def _resources(self) -> None:
        _expect(self.window.fontInfo().family() == "Inter", "the font")
        _expect(not self._app.windowIcon().pixmap(32).isNull(), "the icon")
        _expect(not QImage(str(FOLDER / "tick.svg")).isNull(), "Qt's reader of SVG")
        _expect("GNU LESSER GENERAL PUBLIC LICENSE" in notices(), "the licences")
        _expect(len(shipped_lessons()) > 0, "the lessons")
        _expect(len(samples.TABLES) > 0, "the sample tables")
        tables = [open_file(file).scene for file in (FOLDER / "data").glob("*.csv")]
        _expect(len(tables) >= len(DATASETS), "the data sets")

    def _model(self, kind: str) -> None:
        scene = set_model(self._scene, MODELS[kind]())
        self._show(scene)
        save_scene(scene, file := self._folder / "model.bayes")
        numbers = json.loads(_command("report", str(file), "--json", "--at=1,?"))
        _expect(math.isclose(sum(numbers["at"][0]["posterior"]), 1), "posteriors that sum to 1")

    def _panel(self, name: str) -> None:
        stage = self.window.plane.stage
        stage.open_second(name)
        scenes = self._scene, *(set_model(self._scene, model()) for model in MODELS.values())
        self._show(next(filter(stage.pages[name].tab.applies, scenes), self._scene))
        stage.open_second("")

    def _workspace(self, kind: str) -> None:
        save_scene(workspace_type(kind).first_scene(), file := self._folder / f"{kind}.bayes")
        self._show(load(file))

    def _lesson(self, file: Path) -> None:
        self.window.files.open(file)
        self._wait_until(lambda: not self.window.files.reading.is_busy)
        lesson = self.window.session.lesson
        _expect(lesson is not None and self.window.work["lesson"].title == file.name, "a lesson")
        self._paint_when_settled()
        self.window.session.leave()

    def _table(self, name: str) -> None:
        (file := self._folder / name).write_bytes(samples.TABLES[name]())
        _expect(np.array_equal(open_file(file).scene.points.values, samples.VALUES), "its numbers")

    def _network_files(self) -> None:
        (bif := self._folder / "rain.bif").write_text(samples.NETWORK, encoding="utf-8")
        write_xmlbif(read_network(bif), xml := self._folder / "rain.xml")
        (packed := self._folder / "rain.bif.gz").write_bytes(gzip.compress(bif.read_bytes()))
        _expect(read_network_in_background(packed, unwatched) == read_network(bif), "one network")
        answer = json.loads(_command("query", str(xml), "--given=wet=yes", "--json"))
        _expect(math.isclose(answer["beliefs"]["rain"]["yes"], samples.RAIN_IF_WET), "Bayes' rule")

    def _render(self, name: str, suffix: str, *options: str) -> None:
        figure = self._folder / f"figure{suffix}"
        _command("render", str(self._folder / name), "-o", str(figure), *options)
        _expect(figure.read_bytes().startswith(SIGNATURES[suffix]), f"a {suffix} file")

    def _points(self) -> None:
        (file := self._folder / "points.csv").write_bytes(points_as_csv(Analysis(self._scene)))
        _expect(len(open_file(file).scene.points) == len(self._scene.points), "every point")

    def _report(self) -> None:
        for form in "--json", "--csv":
            text = _command("report", str(self._folder / "plane.bayes"), form, "--parameters")
            _expect("error" in text, "the scores")

    def _show(self, scene: Saved) -> None:
        self.window.bring(scene.kind).document.reset(scene)
        self._paint_when_settled()

    def _paint_when_settled(self) -> None:
        space = self.window.workspace
        self._wait_until(lambda: space.pipeline.is_settled)
        _expect(space.document.shown is not None, f"a picture. {space.notice.text()}")
        _expect(space.pipeline.is_settled, "the picture to settle")
        self.window.grab()

    def _wait_until(self, is_done: Callable[[], bool]) -> None:
        deadline, heartbeat = time.monotonic() + PATIENCE, QTimer(interval=20)
        heartbeat.start()
        while not is_done() and time.monotonic() < deadline:
            self._app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def _on_iris(model: str) -> None:
    scene = open_file(DATASETS["Iris"]).scene.but(model=model)
    scores = Analysis(scene, all_features=True).scores()
    _expect(scores is not None and scores.error < 0.2, "most flowers to be named rightly")


def _import_all() -> None:
    for package in engine, bayes_gui:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


def _command(*arguments: str) -> str:
    with redirect_stdout(io.StringIO()) as output:
        _expect(main(arguments) == 0, f"{arguments[0]} to succeed")
    return output.getvalue()


def _expect(holds: bool, what: str) -> None:
    if not holds:
        raise AssertionError(f"expected {what}")

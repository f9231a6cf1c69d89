"""The menu bar: an entry for every action, and with it every shortcut."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from bayes_gui.files import Files
from bayes_gui.panels.priors import MODES
from bayes_gui.plane.layers import is_shown
from bayes_gui.plane.toolbar import COLOURINGS
from bayes_gui.plane.tools import TOOLS
from bayes_gui.plane.workspace import PlaneWorkspace
from bayes_gui.widgets.controls import menu_text
from engine import edits
from engine.models import MODELS

Key = QKeySequence.StandardKey

LAYERS = {
    "pale_doubt": "Pale where no class is sure",
    "ellipses": "Ellipses",
    "contours": "Posterior contours",
    "mistakes": "Ring misclassified points",
    "test_points": "Test and validation points",
    "bayes_boundary": "Bayes boundary",
    "legend": "Legend",
    "equal_axes": "Same scale on both axes",
}


def add_menus(window: QMainWindow, space: PlaneWorkspace, files: Files) -> None:
    bar = window.menuBar()
    _file(bar.addMenu("&File"), window, space, files)
    _edit(bar.addMenu("&Edit"), space)
    _data(bar.addMenu("&Data"), space)
    _model(bar.addMenu("&Model"), space)
    _tools(bar.addMenu("&Tools"), space)
    _view(bar.addMenu("&View"), space)


def _entry(
    menu: QMenu,
    text: str,
    act: Callable[[], object],
    *keys: str | Key,
    ticked: Callable[[], bool] | None = None,
) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    bindings = [
        QKeySequence.keyBindings(k) if isinstance(k, Key) else [QKeySequence(k)] for k in keys
    ]
    action.setShortcuts(
        list({each.toString(): each for group in bindings for each in group}.values())
    )
    if ticked:
        action.setCheckable(True)
        menu.aboutToShow.connect(lambda: action.setChecked(ticked()))
    return action


def _one_of(
    menu: QMenu,
    captions: Mapping[Any, str],
    act: Callable[[Any], object],
    present: Callable[[], object],
    keys: Sequence[str] = (),
) -> list[QAction]:
    def is_present(value: object) -> bool:
        return present() == value

    return [
        _entry(
            menu, caption, partial(act, value), *keys[k : k + 1], ticked=partial(is_present, value)
        )
        for k, (value, caption) in enumerate(captions.items())
    ]


def _file(menu: QMenu, window: QMainWindow, space: PlaneWorkspace, files: Files) -> None:
    def list_recent() -> None:
        recent.clear()
        for path in files.recent:
            _entry(recent, menu_text(path), partial(files.open, Path(path)))
        if not files.recent:
            recent.addAction("None yet").setEnabled(False)

    _entry(menu, "&New", files.new, Key.New)
    _entry(menu, "&Open…", files.choose_and_open, Key.Open)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(list_recent)
    _entry(menu, "Open &test points…", files.choose_test_points)
    menu.addSeparator()
    _entry(menu, "&Save", files.save, Key.Save)
    _entry(menu, "Save &as…", files.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    _entry(menu, "&Quit", window.close, "Ctrl+Q")


def _edit(menu: QMenu, space: PlaneWorkspace) -> None:
    document, bar = space.document, space.selection_bar

    def select_all() -> None:
        document.select(
            np.flatnonzero(is_shown(document.scene.points, document.scene.view.test_points))
        )

    def name_steps() -> None:
        for action, verb, steps in (
            (undo, "&Undo", document.history.past),
            (redo, "&Redo", document.history.future),
        ):
            action.setText(f"{verb} {menu_text(steps[-1].name.lower())}" if steps else verb)
            action.setEnabled(bool(steps))

    undo = _entry(menu, "&Undo", document.undo, Key.Undo)
    redo = _entry(menu, "&Redo", document.redo, "Ctrl+Shift+Z", "Ctrl+Y")
    document.filed.connect(name_steps)
    name_steps()
    menu.addSeparator()
    _entry(menu, "Select &all", select_all, Key.SelectAll)
    _entry(menu, "Select &none", space.escape, "Esc")
    _entry(menu, "&Delete selection", bar.delete, "Del", "Backspace")
    _entry(
        menu, "Give selection the &current class", lambda: bar.relabel(document.current_class), "C"
    )
    menu.addMenu(bar.class_menu)
    menu.addMenu(bar.role_menu)
    menu.addSeparator()
    _entry(menu, "C&lear all points", lambda: document.edit("Clear points", edits.clear_points))


def _data(menu: QMenu, space: PlaneWorkspace) -> None:
    document = space.document

    def name_classes(names: tuple[str, ...]) -> None:
        for label, action in enumerate(classes):
            action.setVisible(label < len(names))
            action.setText(menu_text(names[label]) if label < len(names) else "")

    menu.addMenu(space.data.ready_menu)
    _entry(menu, "&Resample", space.data.resample, "R")
    _entry(menu, "&Use the fit as the truth", space.truth.adopt_fit)
    menu.addSeparator()
    _entry(menu, "&Add class", space.data.add_class)
    menu.addMenu(space.data.class_menu)
    menu.addSeparator()
    blank = dict.fromkeys(range(9), "")
    classes = _one_of(
        menu, blank, document.choose_class, lambda: document.current_class, list("123456789")
    )
    document.watch(lambda scene: scene.names, name_classes)


def _model(menu: QMenu, space: PlaneWorkspace) -> None:
    document, decision = space.document, space.decision

    def rejects() -> bool:
        return document.scene.reject is not None

    def prior_mode() -> str:
        return document.scene.priors if isinstance(document.scene.priors, str) else "set"

    titles = {kind: model.title for kind, model in MODELS.items()}
    _one_of(menu, titles, space.model.choose, lambda: document.scene.model.kind)
    menu.addSeparator()
    fitting = menu.addMenu("&Watch the fit")
    for name, (_, act) in space.fitting.commands.items():
        _entry(fitting, name, partial(_watching, space, act))
    _one_of(menu.addMenu("&Priors"), MODES, decision.priors.choose_mode, prior_mode)
    _entry(menu, "Allow “&reject”", lambda: decision.allow_reject(not rejects()), ticked=rejects)


def _watching(space: PlaneWorkspace, act: Callable[[], object]) -> None:
    if space.drawer.open_title != "Fitting":
        space.drawer.toggle("Fitting")
    act()


def _tools(menu: QMenu, space: PlaneWorkspace) -> None:
    toolbar, keys = space.toolbar, [tool.key for tool in TOOLS.values()]
    _one_of(menu, {name: name for name in TOOLS}, toolbar.use_tool, lambda: toolbar.tool_name, keys)
    menu.addSeparator()
    _entry(menu, "Larger brush", lambda: toolbar.brush.setValue(toolbar.brush.value() + 6), "]")
    _entry(menu, "Smaller brush", lambda: toolbar.brush.setValue(toolbar.brush.value() - 6), "[")


def _view(menu: QMenu, space: PlaneWorkspace) -> None:
    document, drawer = space.document, space.drawer

    def is_on(layer: str) -> bool:
        return getattr(document.scene.view, layer)

    def switch(layer: str) -> None:
        document.look(**{layer: not is_on(layer)})

    _entry(menu, "Zoom &in", partial(space.plane.zoom, 1.25), "+", "=")
    _entry(menu, "Zoom &out", partial(space.plane.zoom, 0.8), "-")
    _entry(menu, "&Fit view", document.fit_view, "F")
    menu.addSeparator()
    captions = {name: f"Colour by {name}" for name in COLOURINGS}
    _one_of(
        menu,
        captions,
        lambda name: document.look(colouring=name),
        lambda: document.scene.view.colouring,
    )
    menu.addSeparator()
    for layer, caption in LAYERS.items():
        _entry(menu, caption, partial(switch, layer), ticked=partial(is_on, layer))
    menu.addSeparator()
    keys = [f"Ctrl+{k + 1}" for k in range(len(drawer.pages))]
    _one_of(
        menu,
        {title: title for title in drawer.pages},
        drawer.toggle,
        lambda: drawer.open_title,
        keys,
    )

"""The plane's own menu entries."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QMenu

from bayes_gui.plane.fitting.stepping import SteppingPanel
from bayes_gui.plane.layers import is_shown
from bayes_gui.plane.model_groups import by_what_is_learnt
from bayes_gui.plane.toolbar import COLOURINGS
from bayes_gui.plane.tools import TOOLS
from bayes_gui.widgets.controls import menu_text
from bayes_gui.widgets.menus import Key, Menus, entry, one_of, switch, view_choices
from bayes_gui.widgets.priors import MODES
from engine.analysis.analysis import Analysis
from engine.decision.criteria import CRITERIA
from engine.models import MODELS
from engine.scene import edits

if TYPE_CHECKING:
    from bayes_gui.plane.workspace import PlaneWorkspace

LAYERS = {
    "pale_doubt": "Pale where no class is sure",
    "ellipses": "Ellipses",
    "contours": "Posterior contours",
    "mistakes": "Ring misclassified points",
    "test_points": "Test and validation points",
    "bayes_boundary": "Bayes boundary",
    "truth_handles": "Handles of the true distribution",
    "legend": "Legend",
    "equal_axes": "Same scale on both axes",
}


def fill_menus(menus: Menus, space: "PlaneWorkspace") -> None:
    data = menus.add("&Data")
    _edit(menus.edit, space)
    _data(data, space)
    space.tables.fill_menus(menus, data)
    space.transform.fill_menu(data.addMenu("&Transform"))
    _model(menus.add("&Model"), space)
    _view(menus.view, space)


def _edit(menu: QMenu, space: "PlaneWorkspace") -> None:
    document, bar = space.document, space.selection_bar

    def select_all() -> None:
        document.select(
            np.flatnonzero(is_shown(document.scene.points, document.scene.view.test_points))
        )

    entry(menu, "Select &all", select_all, Key.SelectAll)
    entry(menu, "&Delete selection", bar.delete, "Del", "Backspace")
    entry(
        menu, "Give selection the &current class", lambda: bar.relabel(document.current_class), "C"
    )
    menu.addMenu(bar.class_menu)
    menu.addMenu(bar.role_menu)
    menu.addSeparator()
    entry(menu, "C&lear all points", lambda: document.edit("Clear points", edits.clear_points))
    menu.addSeparator()
    _tools(menu.addMenu("&Tool"), space)


def _data(menu: QMenu, space: "PlaneWorkspace") -> None:
    document = space.document

    def name_classes(names: tuple[str, ...]) -> None:
        for label, action in enumerate(classes):
            action.setVisible(label < len(names))
            action.setText(menu_text(names[label]) if label < len(names) else "")

    menu.addMenu(space.data.ready_menu)
    entry(menu, "&Resample", space.data.resample, "R")
    entry(menu, "&Use the fit as the truth", space.truth.adopt_fit)
    menu.addSeparator()
    entry(menu, "&Add class", space.data.add_class)
    menu.addMenu(space.data.class_menu)
    menu.addSeparator()
    blank = dict.fromkeys(range(9), "")
    classes = one_of(
        menu, blank, document.choose_class, lambda: document.current_class, list("123456789")
    )
    document.watch(lambda scene: scene.names, name_classes)


def _model(menu: QMenu, space: "PlaneWorkspace") -> None:
    document, decision = space.document, space.decision

    def rejects() -> bool:
        return document.scene.reject is not None

    models = (model() for model in MODELS.values())
    for heading, titles in by_what_is_learnt(models, lambda each: (each.kind, each.title)).items():
        one_of(menu.addMenu(heading), titles, space.model.choose, lambda: document.scene.model.kind)
    menu.addSeparator()
    entry(menu, "Para&meters and equation", space.arrangement.show_parameters)
    workings = entry(menu, "Show &how it works", space.show_workings)
    document.watch(lambda scene: scene.model.shows_workings, workings.setEnabled)
    entry(menu, "Open as a &network", partial(_open_as_network, space))
    entry(menu, "From prior to p&osterior", partial(_learning, space))
    fitting = menu.addMenu("&Watch the fit")
    for name in space.fitting.commands:
        entry(fitting, name, partial(_watching, space, name))
    one_of(
        menu.addMenu("&Priors"), MODES, decision.priors.choose_mode, decision.priors.present_mode
    )
    entry(menu, "Allow “&reject”", lambda: decision.allow_reject(not rejects()), ticked=rejects)
    menu.addMenu(decision.more)
    rules = {kind: kind.title for kind in CRITERIA}
    one_of(menu.addMenu("R&ule"), rules, decision.rule.choose, lambda: type(document.scene.rule))


def _open_as_network(space: "PlaneWorkspace") -> None:
    from engine.analysis.naive_network import network_of

    scene = space.document.scene
    space.files.make_and_take(
        "Making the network", lambda progress: network_of(Analysis(scene, progress=progress))
    )


def _watching(space: "PlaneWorkspace", command: str) -> None:
    """Give the command to the view of the fit that is on the stage, or else bring one."""
    views = (space.parts[name] for name in space.stage.shown)
    if not (view := next((each for each in views if isinstance(each, SteppingPanel)), None)):
        space.stage.open("fitting")
    (view or space.fitting).commands[command][1]()


def _learning(space: "PlaneWorkspace") -> None:
    space.learning.begin()
    space.stage.open("learning")


def _tools(menu: QMenu, space: "PlaneWorkspace") -> None:
    toolbar, keys = space.toolbar, [tool.key for tool in TOOLS.values()]
    one_of(menu, {name: name for name in TOOLS}, toolbar.use_tool, lambda: toolbar.tool_name, keys)
    menu.addSeparator()
    entry(menu, "Larger brush", lambda: toolbar.brush.setValue(toolbar.brush.value() + 6), "]")
    entry(menu, "Smaller brush", lambda: toolbar.brush.setValue(toolbar.brush.value() - 6), "[")


def _view(menu: QMenu, space: "PlaneWorkspace") -> None:
    document = space.document
    zoom = menu.addMenu("&Zoom")
    entry(zoom, "Zoom &in", partial(space.plane.zoom, 1.25), "+", "=")
    entry(zoom, "Zoom &out", partial(space.plane.zoom, 0.8), "-")
    entry(zoom, "&Fit view", document.fit_view, "F")
    colourings = {name: name.capitalize() for name in COLOURINGS}
    view_choices(menu.addMenu("Colour &by"), document, "colouring", colourings)
    layers = menu.addMenu("La&yers")
    for layer, caption in LAYERS.items():
        switch(layers, caption, document, layer)
    entry(menu, "&Pin", document.toggle_pin, "K", ticked=lambda: document.pinned is not None)
    menu.addSeparator()
    space.line.fill_menu(menu.addMenu("C&urves"))
    space.regression.fill_menu(menu.addMenu("Re&gression curves"))
    menu.addMenu(space.roc.options)
    menu.addMenu(space.probe.options)

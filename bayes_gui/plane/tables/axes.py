"""The choice of what the plane shows: two features, one, or a projection."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.tables.features import FeatureMenu
from bayes_gui.plane.tables.loader import Loader
from bayes_gui.plane.tables.projection_options import ProjectionOptions
from bayes_gui.state.work import same_work
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import button, enable, label, menu_text
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.menus import one_of
from bayes_gui.widgets.task import Task
from engine.scene.projection import PCA, PROJECTIONS, project, set_axes
from engine.scene.scene import Layout, Scene

VIEWS: dict[Layout, str] = {"features": "Pick", "pca": "PCA", "fisher": "Fisher"}
TIPS = {
    "features": "Pick the features on the axes.",
    "pca": "The two directions in which the training points vary most.",
    "fisher": "The two directions that best part the classes of the training points.",
}
AXIS_TIPS = "The feature on the horizontal axis.", "The feature on the vertical axis, or none."
PREVIEW_TIP = "See and change how the table was read."
NO_TABLE = "These points did not come from a table."
FIXED = "The true distributions belong to these axes."


class AxesControls(QWidget):
    def __init__(self, document: PlaneDocument, loader: Loader, preview: Callable[[], object]):
        super().__init__(accessibleName="Axes")
        self._document, self._loader = document, loader
        self.projecting = Task(self, must_wait=document.is_engaged)
        self.projecting.failed.connect(document.refused)
        self.projecting.changed.connect(self._show_when_done)
        self.views = Segmented("What the axes show", VIEWS, TIPS)
        self.views.chosen.connect(self._choose_or_refit)
        self.options = ProjectionOptions(self.choose_view)
        self.axes = Choice("Horizontal axis", AXIS_TIPS[0]), Choice("Vertical axis", AXIS_TIPS[1])
        for side, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self.choose_feature, side))
        self.preview = button("Preview…", PREVIEW_TIP, preview)  # the Data card places it
        pair = row(label("x", muted=True), self.axes[0], label("y", muted=True), self.axes[1])
        for choice in self.axes:
            pair.setStretchFactor(choice, 1)
        self._pair = boxed(pair)
        self.setLayout(column(self.views, self.options, self._pair))
        document.watch(self._part, lambda _: self._show())
        loader.changed.connect(self._show)

    def choose_view(self, layout: Layout) -> None:
        scene = self._document.scene
        self.projecting.cancel()
        if layout in PROJECTIONS:
            self.projecting.start(
                f"Projecting by {PROJECTIONS[layout]}",
                lambda _: project(scene, layout),
                partial(self._take_projection, scene),
            )
            self.views.show_value("pca" if layout in PCA else layout)
        elif scene.layout in PROJECTIONS:
            self._document.edit("Choose axes", set_axes, 0, 1)

    def choose_feature(self, side: int, feature: int | None) -> None:
        """Taking the other axis's feature swaps the two."""
        axes = list(_features_on_axes(self._document.scene))
        if feature == axes[1 - side]:
            axes[1 - side] = axes[side] if axes[side] is not None else int(feature == 0)
        axes[side] = feature
        self.projecting.cancel()
        self._document.edit("Choose axes", set_axes, axes[0] or 0, axes[1])
        self._show()

    def fill_menu(self, menu: QMenu) -> None:
        def present(side: int) -> object:
            scene = self._document.scene
            return -1 if scene.layout in PROJECTIONS else _features_on_axes(scene)[side]

        def list_features(side: int, features: QMenu) -> None:
            features.clear()
            for feature, name in _captions(self._document.scene, side).items():
                action = features.addAction(menu_text(name))
                action.setCheckable(True)
                action.setChecked(feature == present(side))
                action.triggered.connect(lambda _=False, k=feature: self.choose_feature(side, k))

        for side, title in enumerate(("&Horizontal", "&Vertical")):
            features = menu.addMenu(title)
            features.aboutToShow.connect(partial(list_features, side, features))
        menu.addMenu(FeatureMenu(self._document, menu))
        menu.addSeparator()
        captions = {**VIEWS, "features": "Features"}
        one_of(menu, captions, self._choose_or_refit, lambda: _view(self._document.scene))

    def _choose_or_refit(self, view: Layout) -> None:
        """PCA, chosen again, stays standardised if it was."""
        scene = self._document.scene
        self.choose_view(scene.layout if view == _view(scene) else view)

    def _take_projection(self, before: Scene, projected: Scene) -> None:
        """An edit made meanwhile is kept. Other points were not the ones to be projected."""
        document, layout = self._document, projected.layout
        if same_work(before, document.scene):
            document.edit(f"Project by {PROJECTIONS[layout]}", lambda _: projected)
        elif before.points is document.scene.points:
            self.choose_view(layout)

    def _show_when_done(self) -> None:
        if not self.projecting.is_busy:
            self._show()

    @staticmethod
    def _part(scene: Scene) -> object:
        return scene.points.features, scene.axes, scene.layout, any(scene.truths)

    def _show(self) -> None:
        scene, has_table = self._document.scene, self._loader.loaded is not None
        has_choice = scene.measured > 2 or (scene.measured == 2 and scene.layout != "features")
        why_not = FIXED if any(scene.truths) else ""
        self.views.show_value(_view(scene))
        for layout, each in self.views.buttons.items():
            enable(each, TIPS[layout], unless=why_not)
        for side, choice in enumerate(self.axes):
            choice.offer(_captions(scene, side))
            choice.show_value(_features_on_axes(scene)[side])
            enable(choice, AXIS_TIPS[side], unless=why_not)
        self.views.setVisible(has_choice)
        self.options.show_scene(scene)
        self._pair.setVisible(has_choice and scene.layout not in PROJECTIONS)
        enable(self.preview, PREVIEW_TIP, unless="" if has_table else NO_TABLE)
        if self.parentWidget() or not has_choice:  # alone it would be a window
            self.setVisible(has_choice)


def _view(scene: Scene) -> Layout:
    if scene.layout in PCA:
        return "pca"
    return scene.layout if scene.layout in PROJECTIONS else "features"


def _features_on_axes(scene: Scene) -> tuple[int | None, int | None]:
    if scene.layout in PROJECTIONS:
        return 0, 1
    return scene.axes[0], None if scene.layout == "line" else scene.axes[1]


def _captions(scene: Scene, side: int) -> dict[int | None, str]:
    names: dict[int | None, str] = dict(enumerate(scene.points.features[: scene.measured]))
    return names | {None: "(none)"} if side else names

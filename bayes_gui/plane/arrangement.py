"""Where the plane's panels go, and which are shown.

Left to right is the order of the theory: data, model and decision; the stage; what follows.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from bayes_gui.plane.panels.probe_values import listed_features
from bayes_gui.plane.sample_note import SampleNote
from bayes_gui.plane.sides import ROOM_FOR_BOTH, Sides
from bayes_gui.style import theme
from bayes_gui.style.theme import em
from bayes_gui.widgets.stage import Selection
from engine.analysis.scoreboard import is_zero_one
from engine.core.categories import Categories
from engine.decision.criteria import MinimumRisk, Threshold
from engine.scene.bands import fitted_words, is_counted
from engine.scene.scene import Scene
from engine.scene.typed_problem import is_fitted_to_sample

if TYPE_CHECKING:
    from bayes_gui.plane.workspace import PlaneWorkspace

IN_DECISION = "priors", "loss", "rule"
CARDS = "data", "model", "decision", "roc", "scores", "probe"
IN_DATA = "truth", "transform"
IN_TOOLBAR = "tools", "colouring", "pin"
OPTIONAL = *CARDS, *IN_DECISION, *IN_TOOLBAR
LEAST_ROC, MOST_ROC = 13, 36  # its height, in ems
ROOM_FOR_DISTRIBUTIONS = 62  # the workspace's height, in ems
ROC_SHARE = 0.37  # of the workspace's height
ROC_SHARE_BESIDE_VALUES = 0.24  # where the probe has a field for each feature
OF_TWO_FEATURES = "plane", "surface", "regression"
OF_MANY_FEATURES = "matrix", "ranking"


def _in_use(scene: Scene) -> set[str]:
    """The controls without which the boundary cannot be understood."""
    losses = set() if is_zero_one(scene.loss_rows) else {"loss"}
    return losses if isinstance(scene.rule, MinimumRisk) else losses | {"rule"}


class Arrangement:
    def __init__(self, space: "PlaneWorkspace") -> None:
        self._space, self._document, self._stage = space, space.document, space.stage
        self._only: Sequence[str] | None = None
        self._used: set[str] | None = None  # presented outside a lesson: the controls in use
        causes = space.data, space.model, space.decision
        self.sides = Sides(causes, (space.roc, space.scores, space.probe))
        space.set_columns(self.sides.left, space.stage, self.sides.right)
        self.sides.arrange(em(ROOM_FOR_BOTH))
        self.sample_note = SampleNote(self._document)
        cast(QBoxLayout, self._stage.footer.layout()).insertWidget(0, self.sample_note)
        space.plane.margins.leave.clicked.connect(space.end_expansion)
        space.expanded.connect(self._follow_expansion)
        self._stage.select(self._document.views)
        self._stage.changed.connect(self._follow_stage)
        space.data.open(self._document.data_page)
        space.data.opened.connect(self._follow_data_page)
        space.data.axis_names.follow(space.plane, dimensions=2)
        space.data.axis_names.follow(space.line.plot, dimensions=1)
        self._document.filed.connect(self._follow_use)
        self._document.replaced.connect(self._forget_use)
        self._document.watch(is_fitted_to_sample, lambda _: self._offer_truth())
        self._document.watch(lambda scene: bool(listed_features(scene)), self._follow_probe)
        self._document.watch(self._withheld, self._stage.withhold)
        self._words: object = self._document.views.first and self._document.scene.points.categories
        self._document.watch(lambda scene: scene.points.categories, self._follow_words)

    def show_only(self, names: Sequence[str] | None) -> None:
        """Show these cards and controls, or with None all."""
        self._only, self._used = names, set() if names is self._space.presented else None
        self._show_cards()

    def show_parameters(self) -> None:
        """Unfold them, in a Model card that a lesson or presenter mode may have put away."""
        self._space.end_expansion()
        self._space.model.show_parameters(True)
        if self._only is not None:
            self._only = [*self._only, "card"]
            self._show_cards()

    def stage_step(self, names: Sequence[str]) -> None:
        """Give the stage to the views that a lesson's step names, or else to the main view."""
        stage, line = self._stage, self._document.scene.view.line
        self._space.data.open("distributions" if "truth" in names else "draw")
        self._space.data.show_transform("transform" in names)
        self._space.model.show_parameters("card" in names)
        named = [name for name in stage.offered if name in names]
        is_on_plane = line.kind == "slice" or line.along in ("fisher", "drawn")
        tab = stage.pages[named[0]].tab if named else None
        if tab and (tab.with_main or (named == ["line"] and is_on_plane)):
            named.insert(0, stage.offered[0])
        first, second = [*named, "", ""][:2]
        has_cards = bool({*CARDS, *IN_DECISION, *IN_DATA, "card"}.intersection(names))
        stage.select(Selection(first, second, not has_cards))

    def fit_room(self) -> None:
        if not self._space.expansion:
            # Until it is laid out its width means nothing, and moving the cards is slow.
            has_width = self._space.testAttribute(Qt.WidgetAttribute.WA_Resized)
            width = self._space.width() if has_width else em(ROOM_FOR_BOTH)
            self.sides.arrange(width, self._space.probe if self._presents_counts else None)
            self._fit_roc()
            self._fit_distributions()

    @property
    def _presents_counts(self) -> bool:
        """The probe's working is then the other half of what is being taught."""
        return theme.look.is_presenting and "counts" in self._stage.shown

    def _withheld(self, scene: Scene) -> tuple[str, ...]:
        """The views that have nothing to show of this scene."""
        by_name = {
            *(() if any(fitted_words(scene)) else ("counts",)),
            *(() if scene.measured > 2 else OF_MANY_FEATURES),
            *(OF_TWO_FEATURES if scene.layout == "line" else ()),
        }
        pages = self._stage.pages.items()
        return tuple(name for name, page in pages if name in by_name or not page.tab.applies(scene))

    def _fit_distributions(self) -> None:
        """In a low window they take the Model card's room, so that the losses stay in sight."""
        space = self._space
        is_low = self._only is None and space.height() < em(ROOM_FOR_DISTRIBUTIONS)
        is_cramped = is_low and space.data.page == "distributions"
        if is_cramped != space.data.is_cramped:
            space.data.set_cramped(is_cramped)
            space.model.fold(is_cramped and not self._document.shows_parameters)

    def _fit_roc(self) -> None:
        """Above the probe its height depends on no card's contents, so that nothing jumps."""
        space, least, most = self._space, em(LEAST_ROC), em(MOST_ROC)
        if not space.probe.isHidden():
            share = ROC_SHARE_BESIDE_VALUES if listed_features(self._document.scene) else ROC_SHARE
            least = most = min(max(round(share * space.height()), least), most)
        space.roc.setMinimumHeight(least)
        space.roc.setMaximumHeight(most)

    def _show_cards(self) -> None:
        """A threshold that the user has set always has its control, to let go of it by."""
        wanted = set(OPTIONAL if self._only is None else self._only)
        if self._used is not None:
            self._used |= _in_use(self._document.scene)  # none goes while the scene is open
            wanted |= self._used
            if self._presents_counts:
                wanted = wanted - {"roc"} | {"probe"}
        if wanted.intersection(IN_DATA):
            wanted.add("data")
        if "card" in wanted:
            wanted.add("model")
        if "decision" in wanted:
            wanted.update(IN_DECISION)
        if isinstance(self._document.scene.rule, Threshold):
            wanted.add("rule")
        if wanted.intersection(IN_DECISION):
            wanted.add("decision")
        for name in OPTIONAL:
            self._space.parts[name].setVisible(name in wanted)
        self._space.toolbar.setVisible(bool(wanted.intersection(IN_TOOLBAR)))
        self._space.line.header.setVisible("tools" in wanted)
        self._space.toolbar.fit.setVisible(self._only is None)
        self._trim_cards(theme.look.is_presenting and self._only is not None)
        self._offer_truth()
        self.fit_room()

    def _trim_cards(self, is_trimmed: bool) -> None:
        """Presented, the chosen cards go without the controls that set up another problem."""
        data, decision = self._space.data, self._space.decision
        for each in data.title_bar, data.pages, data.ready:
            each.setVisible(not is_trimmed)
        others = [self._space.parts[name] for name in CARDS if name != "decision"]
        decision.title_bar.setVisible(not is_trimmed or all(each.isHidden() for each in others))
        data.add_button.setVisible(not is_trimmed or "tools" in (self._only or ()))
        is_clicked = self._presents_counts and is_counted(self._document.scene)  # in the tables
        self._space.probe.value_box.setVisible(self._used is None or not is_clicked)

    def _offer_truth(self) -> None:
        """The note takes the hint's place."""
        is_typing = self._only is None and self._space.data.page == "distributions"
        is_offered = is_typing and is_fitted_to_sample(self._document.scene)
        self.sample_note.setVisible(is_offered)
        self._stage.hint.setVisible(not (is_offered or theme.look.is_presenting))

    def _follow_expansion(self) -> None:
        """Presented and expanded, the plane gives up the rows above and below it."""
        space = self._space
        is_alone = bool(space.expansion) and self._stage.shown == ("plane",)
        is_bare = theme.look.is_presenting and is_alone
        if is_bare == space.plane.margins.is_bare:
            return
        space.plane.margins.set_bare(is_bare)
        if is_bare:
            space.toolbar.hide()
            self._stage.leave.hide()
        else:
            self._show_cards()

    def _follow_words(self, words: Categories) -> None:
        """A table of words alone comes onto the stage as its counts, and any other does not."""
        is_new, self._words = words != self._words, words
        if is_new and is_counted(self._document.scene):
            self._stage.open("counts")
        elif is_new and self._stage.selection.first == "counts":
            self._stage.select(self._stage.selection._replace(first=""))

    def _follow_probe(self, _: object) -> None:
        if not self._space.expansion:
            self._fit_roc()

    def _forget_use(self) -> None:
        if self._used:
            self._used.clear()
            self._follow_use()

    def _follow_use(self) -> None:
        """After each step and not during it, when a new card would shift what is dragged."""
        if self._only is not None and not self._space.expansion:
            self._show_cards()

    def _follow_stage(self) -> None:
        self._document.views = self._stage.selection
        if theme.look.is_presenting and self._stage.header.isVisible():
            self._follow_use()
            self.fit_room()
        self._space.plane.redraw()

    def _follow_data_page(self, page: str) -> None:
        self._document.data_page = page
        self._fit_distributions()
        self._offer_truth()
        if page == "distributions":
            self._space.toolbar.use_tool("Move")
        self._space.plane.redraw()

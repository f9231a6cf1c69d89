"""The base of every workspace: the widgets that show and edit one kind of scene."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QCursor, QFocusEvent, QPixmap
from PySide6.QtWidgets import QApplication, QGraphicsView, QLayout, QMenu, QScrollArea, QWidget

from bayes_gui.state.document import Document
from bayes_gui.state.on_screen import OnScreen
from bayes_gui.state.pipeline import LiveView, Pipeline
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.copying import PaintedTables, text_of
from bayes_gui.widgets.expansion import Expansion
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.followers import Cover
from bayes_gui.widgets.layout import Card, boxed, is_explicitly_hidden, row
from bayes_gui.widgets.menus import Menus, entry
from bayes_gui.widgets.parts import Figure, Part, PartsByName
from bayes_gui.widgets.stage import Page, Stage
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.core.saved import Saved
from engine.files.workspaces import analysis_type

Shown = TypeVar("Shown", bound=Document[Any])

GAP = 0.45  # between cards, in ems


class Workspace(QWidget, Generic[Shown]):
    """All its state is in its document, so it can be thrown away and built again at any time."""

    expanded = Signal()  # `expansion` has begun or ended
    figure_asked = Signal(str)  # for the clipboard, by its name

    document_type: ClassVar[type[Document[Any]]] = Document
    toolbar: QWidget  # the controls of the main view
    presented: tuple[str, ...] | None = None  # the parts to present outside a lesson; None is all

    copied_together: ClassVar[dict[str, tuple[str, ...]]] = {}  # captions, each with its figures

    def __init__(self, document: Shown, files: FileAccess, parent: QWidget | None) -> None:
        """A subclass then makes whatever its parts need, and calls `build_parts`."""
        super().__init__(parent)  # to be given one later would restyle every part
        self.document, self.files = document, files
        self.pipeline = Pipeline(document, self.analyse)
        self.pipeline.setParent(self)  # or its timers would keep it, and all that it has cached
        self.hint = ""
        self.stage = Stage()
        self.notice = self.stage.notice
        self.expansion: Expansion | None = None
        self.stage.changed.connect(self._show_hint)
        self.stage.copy_asked.connect(lambda: self.copy(self.stage.first))
        self.stage.expand_asked.connect(lambda: self.toggle_expansion(self.stage.first))
        self.pipeline.progressed.connect(self.stage.show_progress)
        self.pipeline.shown.connect(self.stage.progress.hide)
        self._put_away: list[QWidget] = []
        self._covers: list[Cover] = []
        self._is_veiled = False
        document.refused.connect(lambda text: self.notice.say_error(text))
        document.remarked.connect(lambda text: self.notice.say_remark(text))
        document.changed.connect(lambda: self.notice.hide())
        document.replaced.connect(self.make_ready)

    @classmethod
    def registry(cls) -> list[Part[Any]]:
        """The parts that the class declares, in order. The first is the main view."""
        members = (each for base in reversed(cls.__mro__) for each in vars(base).values())
        return [each for each in members if isinstance(each, Part)]

    @classmethod
    def figures(cls) -> dict[str, Figure]:
        """What can be exported, by its name for `--view`. The first is the main one."""
        pairs = ((part.name, figure) for part in cls.registry() for figure in part.figures)
        return {f.name or name: f._replace(name=f.name or name, part=name) for name, f in pairs}

    def offered_figures(self) -> dict[str, Figure]:
        """Those that have something to show of the present scene, each by its first name."""
        by_title: dict[str, Figure] = {}
        for figure in self.figures().values():
            if figure.part not in self.stage.withheld:
                by_title.setdefault(figure.title, figure)
        return {figure.name: figure for figure in by_title.values()}

    def build_parts(self) -> None:
        registry = self.registry()
        self.parts = PartsByName(self, registry)
        self.live_views: list[LiveView] = []
        self._pages = {
            p.name: Page(p.tab, partial(self.parts.__getitem__, p.name)) for p in registry if p.tab
        }
        for part in registry:
            if not part.lazy:
                self.install(part)
        self.stage.fill(self._pages)

    def build_lazy_parts(self) -> None:
        for page in self.stage.pages.values():
            page.build()

    def install(self, part: Part[Any]) -> None:
        """Give a part's widget its frames, its page and, while answers are hidden, its cover."""
        widget = self.parts[part.name]
        self.live_views += (views := part.live_views(widget))
        self.pipeline.add(*views)
        if tab := part.tab:
            self._pages[part.name].hold(widget, tab.controls(self) if tab.controls else None)
        if part.veiled and self._is_veiled:
            self._covers.append(Cover(widget))
        if part.lazy:  # `set_columns` does so for the others
            _pass_on_right_clicks(self._pages[part.name])

    @staticmethod
    def analyse(scene: Any, memo: Memo, progress: Progress) -> Any:
        """The analysis that the views' jobs are given. On the worker's thread."""
        return analysis_type(scene.kind)(scene, memo=memo, progress=progress)

    @staticmethod
    def first_scene() -> Saved:
        """The scene that it opens on, which is never empty."""
        raise NotImplementedError

    @staticmethod
    def blank_scene() -> Saved:
        """The scene that New gives."""
        raise NotImplementedError

    @staticmethod
    def figure_of(scene: Any) -> QWidget:
        """The main view, computed on this thread, from which `thumbnail` is made by default."""
        raise NotImplementedError

    @classmethod
    def thumbnail(cls, scene: Any, size: QSize) -> QPixmap:
        figure = cls.figure_of(scene)
        pixmap = figure.grab()
        figure.deleteLater()
        return pixmap.scaled(
            size, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )

    @staticmethod
    def usual_parts(scene: Any, motion: str | None) -> set[str]:
        """The parts that an export shows by default, besides the main view."""
        return set()

    @classmethod
    def main_figure(cls, scene: Any) -> str:
        """The name of the figure that an export starts from."""
        return next(iter(cls.figures()))

    @classmethod
    def for_export(cls, scene: Any, figures: list[Figure], in_lesson: bool) -> list[Figure]:
        """The figures, adjusted to the scene. Raises `InputError` if it cannot be drawn."""
        return figures

    def animations(self) -> dict[str, str]:
        """The motions that can be exported, each with the reason why not just now, if any."""
        return {}

    def on_screen(self) -> OnScreen | None:
        """What the main view shows that the scene does not say."""
        return None

    def show_as(self, screen: OnScreen, parts: Collection[str]) -> None:
        """Show what another workspace has on screen, in a figure of these parts."""

    def sweep_from(self, scene: Any) -> None:
        """Keep this scene's sweep in view, whichever of its values later scenes have."""

    def prepare_export(self) -> None:
        """Become the unseen workspace from which an export takes its views."""
        self.build_lazy_parts()
        self.pipeline.stop()
        self.document.changed.disconnect(self.pipeline.refresh)

    def show_only(self, names: Sequence[str] | None) -> None:
        """Show the main view and these parts, or with None everything."""
        for widget in self._put_away:
            widget.show()
        kept = [self.parts[name] for name in names or () if name in self.parts]
        kept.append(next(iter(self.parts.values())))
        columns = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        self._put_away = [
            widget
            for widget in (*self.parts.values(), *(c for c in columns if not c.isWindow()))
            if names is not None
            and not is_explicitly_hidden(widget)
            and not any(widget.isAncestorOf(each) or each.isAncestorOf(widget) for each in kept)
        ]
        for widget in self._put_away:
            widget.hide()

    def stage_step(self, names: Sequence[str]) -> None:
        """Choose the views for a lesson's step, which names these parts."""

    def part_at(self, widget: QWidget | None) -> str:
        """The name of the view or card that holds a widget; failing that, the stage's first."""
        for name, part in self.parts.built().items():
            is_whole = name in self.stage.pages or isinstance(part, Card)
            if is_whole and widget and part.isAncestorOf(widget):
                return name
        return self.expansion.name if self.expansion else self.stage.first

    def part_in_use(self) -> str:
        """The name of the view or card under the pointer."""
        return self.part_at(self.childAt(self.mapFromGlobal(QCursor.pos())))

    def toggle_expansion(self, name: str, *, alone: bool = False) -> None:
        """Give a view or a card the whole window, or take it back.

        Unless `alone`, a view brings along the one that shares the stage with it.
        """
        is_narrowed = alone and len(self.stage.shown) > 1
        if not self.end_expansion() or is_narrowed:
            self.stage.keeps_split = not alone
            self.expansion = Expansion(self, self.stage, name, self.parts[name])
            self.expanded.emit()

    def end_expansion(self) -> bool:
        """False if nothing was expanded."""
        expansion, self.expansion = self.expansion, None
        if expansion:
            expansion.end()
            self.expanded.emit()
        return expansion is not None

    def copy(self, name: str) -> None:
        """Put a view or a card on the clipboard: a table as text, else a picture."""
        view, part = self.document.scene.view, self.parts[name]
        figures = [
            figure
            for figure in self.figures().values()
            if figure.part == name
            and all(getattr(view, k) == v for k, v in figure.settings.items())
        ] or [figure for figure in self.figures().values() if figure.part == name]
        is_text = isinstance(part, PaintedTables) or all(figure.is_text for figure in figures)
        if is_text and (text := text_of(part)):
            QApplication.clipboard().setText(text)
            self.notice.say_remark("Copied as text.")
        elif figures:
            self.figure_asked.emit(figures[0].name)
        else:
            QApplication.clipboard().setPixmap(part.grab())
            self.notice.say_remark("Copied as a picture.")

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Hand the focus to the view. A focus proxy would make Tab skip the cards before it."""
        if self.stage.shown:
            self.stage.pages[self.stage.shown[0]].view.setFocus()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        name, menu = self.part_at(self.childAt(event.pos())), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if name in self.stage.pages and len(self.stage.pages) > 1 and not self.expansion:
            entry(menu, "Split", self.stage.toggle_split, ticked=lambda: bool(self.stage.second))
        entry(menu, "Copy", partial(self.copy, name))
        entry(menu, "Return" if self.expansion else "Expand", partial(self.toggle_expansion, name))
        if name in self.stage.shown and len(self.stage.shown) > 1:
            entry(menu, "Expand only this view", partial(self.toggle_expansion, name, alone=True))
        menu.popup(event.globalPos())

    def veil(self, hidden: bool) -> None:
        """Hide or reveal the answers, so that a class can guess first."""
        for cover in self._covers:
            cover.hide()
            cover.deleteLater()
        self._is_veiled = hidden
        veiled = (p for p in self.registry() if p.veiled and hidden and p.is_built(self))
        self._covers = [Cover(self.parts[part.name]) for part in veiled]

    def fill_menus(self, menus: Menus) -> None:
        raise NotImplementedError

    def make_ready(self) -> None:
        """Choose the tool that suits a scene which has just been opened."""
        self.setFocus()

    def escape(self) -> bool:
        """Abandon a drag, and put away the notice. False if there was neither."""
        had_any = self.notice.isVisible() or self.document.gesture is not None
        self.document.cancel()
        self.notice.hide()
        return had_any

    def say_hint(self, text: str) -> None:
        """Say how to use the main view, at the foot of the stage."""
        self.hint = text
        self._show_hint()

    def hint_for(self, name: str) -> str:
        """How to use one of the stage's views."""
        tab = self.stage.pages[name].tab
        return self.hint if name == next(iter(self.stage.pages)) else tab.hint or tab.tip

    def _show_hint(self) -> None:
        stage, hint = self.stage, self.hint_for(self.stage.first)
        stage.hint.setText(hint if stage.shown else "")
        stage.hint.setToolTip(tooltip(hint))

    def set_columns(self, *columns: QWidget | QLayout) -> None:
        self.setLayout(body := row(*columns, spacing=GAP))
        body.setContentsMargins(*[em(GAP)] * 4)
        _pass_on_right_clicks(self)


def _pass_on_right_clicks(widget: QWidget) -> None:
    """The plots within it would swallow them."""
    for plot in widget.findChildren(QGraphicsView):
        plot.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)


class SideColumn(QScrollArea):
    """A column of cards, which scrolls if the window is too short for them."""

    def __init__(self, cards: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self.setWidget(boxed(cards))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

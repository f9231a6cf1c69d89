"""How a workspace declares its views and controls: one `Part` each, in the body of its class."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from PySide6.QtWidgets import QWidget

from bayes_gui.state.pipeline import LiveView

Widget = TypeVar("Widget", bound=QWidget)
Size = tuple[int, int]


class Figure(NamedTuple):
    """How a part is exported. Sizes are in ems."""

    title: str
    size: Size
    least: Size = (0, 0)  # the room that its painted text needs
    size_for: Callable[[Any], Size] = lambda scene: (0, 0)  # if a scene can need more than `size`
    is_wide: bool = False  # it goes under the first view, and not beside it
    is_text: bool = False  # more height than it asks for is of no use to it
    poses: bool = False  # the widget has a method `pose(pixel_ratio)`, to call before painting
    crop: Callable[[Any], QWidget] = lambda widget: widget  # the piece of it that is exported
    settings: Mapping[str, object] = {}  # of the scene's `view`, under which the part shows this
    name: str = ""  # for `--view`; by default the part's
    part: str = ""  # `Workspace.figures` fills this in


class Tab(NamedTuple):
    """How a part is shown on the stage."""

    title: str
    tip: str
    under: str = ""  # the tab that holds it; by default its own
    with_main: bool = False  # it draws on the main view too, which therefore stays in sight
    controls: Callable[[Any], QWidget] | None = None  # takes the workspace; gives the row above it
    hint: str = ""  # for the line at the foot of the stage; by default the tip
    is_tall: bool = False  # under the main view it needs as much room as that does
    applies: Callable[[Any], object] = lambda scene: True  # whether it is offered for a scene
    on_request: bool = False  # it brings its tab onto the row only while that tab is open

    @property
    def place(self) -> str:
        """The title of its tab."""
        return self.under or self.title


class Part(cached_property[Widget]):
    """An attribute that holds one widget, with all that the rest of the app knows about it."""

    def __init__(
        self,
        make: Callable[[Any], Widget],
        *figures: Figure,
        name: str = "",
        tab: Tab | None = None,
        live: bool | Callable[[Any], Sequence[LiveView]] = False,
        veiled: bool = False,
        lazy: bool = False,
    ) -> None:
        """`make` takes the workspace. Lessons call the part `name`, by default its attribute's.

        `tab` puts it on the stage. `live` says that the pipeline feeds the widget, or lists the
        children that it feeds. A `veiled` part is covered while a class guesses the answer.
        A `lazy` part, which must have a tab, is not built until it is shown or asked for.
        """
        super().__init__(self._build_late if lazy else make)
        self._make, self.lazy = make, lazy
        self.figures, self.name, self.tab = figures, name, tab
        self._live, self.veiled = live, veiled

    def __set_name__(self, owner: type[Any], name: str) -> None:
        super().__set_name__(owner, name)
        self.name = self.name or name.replace("_", "-")

    def live_views(self, widget: Any) -> Sequence[LiveView]:
        return self._live(widget) if callable(self._live) else [widget] if self._live else []

    def is_built(self, space: QWidget) -> bool:
        return self.attrname in vars(space)

    def _build_late(self, space: Any) -> Widget:
        widget = vars(space)[self.attrname] = self._make(space)  # `install` reads the attribute
        space.install(self)
        return widget


class PartsByName(Mapping[str, QWidget]):
    """A workspace's widgets. To look up a lazy one builds it."""

    def __init__(self, space: QWidget, parts: Sequence[Part[Any]]) -> None:
        self._space, self._parts = space, {part.name: part for part in parts}

    def __getitem__(self, name: str) -> QWidget:
        return self._parts[name].__get__(self._space)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def built(self) -> dict[str, QWidget]:
        return {n: self[n] for n, part in self._parts.items() if part.is_built(self._space)}

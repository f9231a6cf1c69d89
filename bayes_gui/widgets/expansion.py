"""One view or card with the whole workspace to itself."""

from collections.abc import Iterator
from typing import cast

from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from bayes_gui.widgets.stage import Stage


class Expansion:
    """All but the stage is hidden until `end`. A card is moved onto the stage meanwhile."""

    def __init__(self, space: QWidget, stage: Stage, name: str, widget: QWidget) -> None:
        self._stage, self.name, self._widget = stage, name, widget
        stage.setFocus()
        self._tallest = widget.maximumHeight()
        self._home: tuple[QBoxLayout, int, int] | None = None
        if name not in stage.pages:
            parent = cast(QWidget, widget.parentWidget())
            layouts = parent.findChildren(QBoxLayout)
            layout = next(each for each in layouts if QLayout.indexOf(each, widget) >= 0)
            index = layout.indexOf(widget)
            self._home = layout, index, layout.stretch(index)
            widget.setMaximumHeight(stage.maximumHeight())
            stage.splitter.addWidget(widget)
        self._hidden = [w for w in (stage.header, *_around(stage, space)) if not w.isHidden()]
        for each in self._hidden:
            each.hide()
        self._body = cast(QLayout, space.layout())
        self._margins = self._body.contentsMargins()
        self._body.setContentsMargins(0, 0, 0, 0)
        stage.show_alone("" if self._home else name)

    def end(self) -> None:
        self._stage.setFocus()
        if self._home:
            layout, index, stretch = self._home
            self._widget.setMaximumHeight(self._tallest)
            layout.insertWidget(index, self._widget, stretch)
        for each in self._hidden:
            each.show()
        self._body.setContentsMargins(self._margins)
        self._stage.show_alone(None)


def _around(widget: QWidget, root: QWidget) -> Iterator[QWidget]:
    """Its siblings, and those of its ancestors within `root`."""
    while widget is not root and (parent := widget.parentWidget()):
        for each in parent.children():
            if isinstance(each, QWidget) and each is not widget and not each.isWindow():
                yield each
        widget = parent

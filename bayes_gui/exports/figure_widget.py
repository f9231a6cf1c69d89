"""A workspace's views without their controls, laid out off screen at a figure's own size.

They come from a second workspace that is never shown, so they are the window's own views, and
the window is left as it is.
"""

import math
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import QLayout, QWidget

from bayes_gui.exports.layout import columns, size_in_ems
from bayes_gui.exports.posing import STYLE, drop_controls, make_room
from bayes_gui.exports.request import Page, Size
from bayes_gui.state.on_screen import OnScreen
from bayes_gui.state.pipeline import LiveView
from bayes_gui.style.drawing import exporting
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.parts import Figure
from bayes_gui.widgets.workspace import GAP
from bayes_gui.workspaces import workspace_type
from engine.core.saved import Saved
from engine.scene.feature_set import features_by_name
from engine.scene.scene import Scene

FINEST_RATIO = 2  # of the colour field's samples; finer ones would crowd its hatching and dots
UNBOUNDED = 2**24 - 1


class FigureWidget(QWidget):
    def __init__(self, scene: Saved, views: list[Figure], heading: QWidget | None = None) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setStyleSheet(STYLE)
        self.views, self.scale = views, 1.0
        space_type = workspace_type(scene.kind)
        self.document = space_type.document_type(scene)
        self.space = space = space_type(self.document, FileAccess(), None)
        space.prepare_export()
        self._parts: dict[str, Any] = {v.name: v.crop(space.parts[v.part]) for v in views}
        live: list[Any] = space.live_views
        parts = self._parts.values()
        self._inner = [v for v in live if any(p.isAncestorOf(v) for p in parts)]
        self._outer = [v for v in live if any(v is not p and v.isAncestorOf(p) for p in parts)]
        self._lay_out(heading)

    def live_views(self) -> list[LiveView]:
        """The views to compute: those in the figure, and those that it shows a piece of."""
        return [view for view in self._inner if view.isVisible()] + self._outer

    def take(
        self, scene: Saved, pinned: Scene | None = None, screen: OnScreen | None = None
    ) -> None:
        for view in self.views:
            scene = scene.viewed(**view.settings)
        self.document.take(self.document.completed(scene))
        if pinned:
            self.document.pinned = pinned
        if screen:
            self.space.show_as(screen, [view.part for view in self.views])

    def fit(self, page: Page) -> None:
        """Lay out for a page. The text is made smaller wherever something would be cut off."""
        size, ems, text_scale, is_vector = page
        for part in self._parts.values():
            part.setMaximumSize(UNBOUNDED, UNBOUNDED)
            part.show()
        for view in self._inner:  # the gallery's tiles come as signals
            QCoreApplication.sendPostedEvents(view, QEvent.Type.MetaCall)
        drop_controls(self)
        self.show()
        make_room(self)
        _lay_out_now()
        for view in self.views:  # a minimum that is set overrides the layout's own
            part = self._parts[view.name]
            part.setMinimumSize(part.minimumSizeHint().expandedTo(QSize(*map(em, view.least))))
        _lay_out_now()
        least = self.minimumSizeHint()
        self.scale = min(
            text_scale * math.sqrt(math.prod(size) / math.prod(ems)) / em(),
            size[0] / max(least.width(), 1),
            size[1] / max(least.height(), 1),
        )
        self.resize(QSize(*(round(side / self.scale) for side in size)))
        ratio = FINEST_RATIO if is_vector else min(self.scale, FINEST_RATIO)
        for view in self.views:
            if view.poses:
                self._parts[view.name].pose(ratio)
        _lay_out_now()

    def paint(self, painter: QPainter, size: Size) -> None:
        painter.fillRect(0, 0, *size, colour("card"))
        painter.scale(self.scale, self.scale)
        with exporting():
            self.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)

    def discard(self) -> None:
        self.hide()
        self.document.forget_watchers()
        for each in self, self.space, self.space.toolbar, self.document:
            each.deleteLater()

    def _lay_out(self, heading: QWidget | None) -> None:
        body = row(spacing=GAP)
        height = size_in_ems(self.views)[1]
        for stack in columns(self.views):
            body.addLayout(layout := column(spacing=GAP), max(view.size[0] for view in stack))
            for view in stack:
                layout.addWidget(self._parts[view.name], 0 if view.is_text else view.size[1])
            if all(view.is_text for view in stack):
                layout.addStretch(1)
            elif (spare := height - sum(view.size[1] for view in stack)) > 1:
                layout.insertStretch(0, spare // 2)
                layout.addStretch(spare // 2)
        whole = column(*([heading] if heading else []), spacing=0)
        whole.addLayout(body, 1)
        if isinstance(scene := self.document.scene, Scene) and scene.fitted != scene.axes:
            names = features_by_name(scene, scene.fitted)  # a reader cannot see the table
            whole.addWidget(label(f"Fitted on {names}", muted=True, wrap=True))
        whole.setContentsMargins(*[em(GAP)] * 4)
        whole.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(whole)


def _lay_out_now() -> None:
    for _ in range(3):  # each request may post one for the parent's layout
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

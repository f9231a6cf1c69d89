"""What can be done to the selected points, floating on the plane while there are any."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.style.markers import marker_icon
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, label, live_menu, menu_button, menu_text
from bayes_gui.widgets.layout import row
from engine.core.points import Role
from engine.core.wording import counted
from engine.scene import edits


class SelectionBar(QFrame):
    def __init__(self, document: PlaneDocument, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("floating")
        self.hide()
        self.document = document
        self.count = label(muted=True)
        self.class_menu = live_menu("Relabel selection", self, self._offer_classes)
        self.role_menu = QMenu("Use selection for", self)
        for role in Role:
            self.role_menu.addAction(str(role).capitalize(), partial(self._set_role, role))
        relabel = menu_button("Relabel", "Give the selected points another class.", self.class_menu)
        use = menu_button(
            "Use for", "Train, validate or test on the selected points.", self.role_menu
        )
        self.delete_button = button("Delete", "Remove the selected points.", self.delete)
        layout = row(self.count, relabel, use, self.delete_button)
        layout.setContentsMargins(em(0.7), em(0.3), em(0.3), em(0.3))
        self.setLayout(layout)

    def show_at(self, right: int, top: int) -> None:
        """Show the bar with this top right corner, if any points are selected."""
        self.count.setText(counted(len(self.document.selection), "point"))
        self.adjustSize()
        self.move(right - self.width(), top)
        self.setVisible(bool(len(self.document.selection)))

    def delete(self) -> None:
        self.document.edit("Delete points", edits.remove_points, self.document.selection)

    def relabel(self, label: int) -> None:
        self.document.edit("Relabel points", edits.relabel, self.document.selection, label)

    def _set_role(self, role: Role) -> None:
        self.document.edit("Change role", edits.set_role, self.document.selection, role)

    def _offer_classes(self, menu: QMenu) -> None:
        for index, each in enumerate(self.document.scene.classes):
            menu.addAction(marker_icon(each), menu_text(each.name), partial(self.relabel, index))

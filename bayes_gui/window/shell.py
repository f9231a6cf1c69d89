"""What the window holds: the top bar, any lesson, the workspace in front and the status line."""

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import described, label
from bayes_gui.widgets.followers import Ring
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.task import TaskBar
from bayes_gui.widgets.workspace import GAP, Workspace
from bayes_gui.window.top_bar import TopBar

if TYPE_CHECKING:
    from bayes_gui.window.lessons.bar import LessonBar
    from bayes_gui.window.lessons.browser import LessonBrowser
    from bayes_gui.window.lessons.editor import LessonEditor
    from bayes_gui.window.main_window import MainWindow


class Shell(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._stack = window, QStackedWidget()
        self._stack.setMinimumSize(em(50), em(20))
        self._menus: Menus | None = None
        self._front: object = None  # what the workspace in front was last told to show
        self.top = TopBar(window)
        self.top.tabs.chosen.connect(window.bring)
        # The parts of a lesson are imported and built when first wanted, to keep the start quick.
        self.lesson_bar: LessonBar | None = None
        self.browser: LessonBrowser | None = None
        self.editor: LessonEditor | None = None
        self.ring: Ring | None = None
        self.hint = label(muted=True)
        self.hint.setMinimumWidth(1)
        self.progress = described(QProgressBar(textVisible=False), "Progress of the fit")
        self.progress.setFixedWidth(em(14))
        # If it moved the views as it came, their new frame would start the slow job again.
        (policy := self.progress.sizePolicy()).setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self._lesson = column(spacing=GAP)
        status = row(self.hint, None, self.progress)
        status.setContentsMargins(em(0.8), em(0.15), em(0.8), em(0.25))
        status.addStrut(em(0.3))
        whole = column(self.top, self._lesson, self._stack, status, spacing=0)
        whole.setStretch(2, 1)
        self.setLayout(whole)
        self.reading_bar = TaskBar(window.files.reading, self, 1)
        self.progress.hide()
        self.hint.setVisible(not window.appearance.is_presenting)
        window.menuBar().setVisible(not window.appearance.is_presenting)

    def add(self, space: Workspace[Any]) -> None:
        self._stack.addWidget(space)
        self.top.tools.addWidget(space.toolbar)
        space.hinted.connect(self._show_state)
        space.document.filed.connect(self._show_state)
        space.pipeline.progressed.connect(self._show_progress)
        space.pipeline.shown.connect(self.progress.hide)

    def add_to_lesson(self, space: Workspace[Any]) -> None:
        """Its frames then bring the lesson's text its numbers."""
        from bayes_gui.window.lessons.bar import Feed, LessonBar

        if not self.lesson_bar:
            self.lesson_bar = LessonBar(self._window.session)
            self._lesson.insertWidget(0, self.lesson_bar)
        space.pipeline.add(Feed(self.lesson_bar, space))

    def show_front(self, space: Workspace[Any], menus: Menus) -> None:
        window = self._window
        if window.is_browsing and not self.browser:
            from bayes_gui.window.lessons.browser import LessonBrowser

            self.browser = LessonBrowser(window.files.take)
            self._stack.addWidget(self.browser)
        page = self.browser if window.is_browsing and self.browser else space
        if page is not self._stack.currentWidget():
            self._stack.setCurrentWidget(page)
            if page is space and space.isAncestorOf(window.focusWidget() or space):
                space.setFocus()  # Qt would pick its first control, where a key changes the scene
        self.top.tools.setCurrentWidget(space.toolbar)
        space.toolbar.setVisible(not window.is_browsing)
        for button in self.top.undo, self.top.redo:
            button.setVisible(not window.is_browsing and not window.appearance.is_presenting)
        self.top.lessons.setChecked(window.is_browsing)
        self._show_menus(menus)
        self._show_lesson()
        self._show_parts(space)
        self._show_state()
        space.pipeline.refresh_soon()

    def _show_menus(self, menus: Menus) -> None:
        if menus is not self._menus:
            self._menus = menus
            holder = (
                self.top.menu if self._window.appearance.is_presenting else self._window.menuBar()
            )
            holder.clear()
            for menu in menus.all:
                holder.addMenu(menu)

    def _show_lesson(self) -> None:
        session = self._window.session
        lesson = None if self._window.is_browsing else session.lesson
        self._lesson.setContentsMargins(em(GAP), em(GAP) if lesson else 0, em(GAP), 0)
        if self.lesson_bar:
            self.lesson_bar.setVisible(lesson is not None)
            if lesson:
                self.lesson_bar.show_lesson(lesson)
        if session.is_editing and session.document and not self.editor:
            from bayes_gui.window.lessons.editor import LessonEditor

            self.editor = LessonEditor(session.document, self._window)
            self._lesson.addWidget(self.editor)
            session.document.refused.connect(self._window.files.complain)
        if self.editor:
            self.editor.setVisible(lesson is not None and session.is_editing)

    def _show_parts(self, space: Workspace[Any]) -> None:
        window, lesson = self._window, self._window.session.lesson
        panels, highlight = space.presented if window.appearance.is_presenting else None, ""
        if lesson and lesson.step.scene.kind == window.kind:
            panels, highlight = lesson.step.panels, lesson.step.highlight
        front = space, None if window.shows_all else panels, highlight, window.is_veiled
        if front != self._front:
            self._front = front
            space.show_only(front[1])
            space.veil(window.is_veiled)
            if self.ring:
                self.ring.hide()
                self.ring.deleteLater()
            self.ring = Ring(space.parts[highlight], self) if highlight in space.parts else None

    def _show_state(self) -> None:
        window, session = self._window, self._window.session
        titled = (session.lesson and session.work) or window.document.work
        window.setWindowTitle(f"{titled.title.replace('[*]', '[*][*]')}[*] – Bayes Explorer")
        window.setWindowModified(titled.is_modified)
        self.top.show_document(window.document)
        self.hint.setText(
            "Choose a lesson. Your own work stays as it is."
            if window.is_browsing
            else window.workspace.hint
        )

    def _show_progress(self, fraction: float) -> None:
        self.progress.setValue(round(100 * fraction))
        self.progress.show()

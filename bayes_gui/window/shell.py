"""What the window holds: the top bar, any lesson, and the workspace in front."""

from typing import TYPE_CHECKING, Any, cast

from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.followers import Ring
from bayes_gui.widgets.layout import boxed, column
from bayes_gui.widgets.menus import Menus
from bayes_gui.widgets.task import TaskBar
from bayes_gui.widgets.workspace import GAP, Workspace
from bayes_gui.window.top_bar import TopBar

if TYPE_CHECKING:
    from bayes_gui.window.lessons.bar import LessonBar
    from bayes_gui.window.lessons.browser import LessonBrowser
    from bayes_gui.window.lessons.editor import LessonEditor
    from bayes_gui.window.main_window import MainWindow

PRESENTED_GAP = 0.15  # ems round the workspace: just enough for the ring round a part


class Shell(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self.stack = window, QStackedWidget()
        self.stack.setMinimumSize(em(44), em(16))
        self._menus: Menus | None = None
        self._front: object = None  # what the workspace in front was last told to show
        self._step: object = None  # the step whose views were last put on the stage
        self.top = TopBar(window)
        self.top.tabs.chosen.connect(window.bring)
        # The parts of a lesson are imported and built when first wanted, to keep the start quick.
        self.lesson_bar: LessonBar | None = None
        self.browser: LessonBrowser | None = None
        self.editor: LessonEditor | None = None
        self.ring: Ring | None = None
        self._browsing = label("Choose a lesson. Your own work stays as it is.", muted=True)
        self._browsing.setMargin(em(0.4))
        self._lesson = column(spacing=GAP)
        self._above = boxed(column(self.top, self._lesson, spacing=0))
        whole = column(self._above, self.stack, self._browsing, spacing=0)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        self.reading_bar = TaskBar(window.files.reading, self, 1)

    def add(self, space: Workspace[Any]) -> None:
        self.stack.addWidget(space)
        if self._window.appearance.is_presenting:
            for each in space.stage.hint, space.stage.split, space.stage.copy:
                each.hide()
            space.stage.drop_frame()
            space.stage.body.setSpacing(0)
            space.stage.progress.setFixedHeight(em(PRESENTED_GAP))
            (body := cast(QLayout, space.layout())).setContentsMargins(*[em(PRESENTED_GAP)] * 4)
            body.setSpacing(em(PRESENTED_GAP))
        space.expanded.connect(self._show_state)
        space.document.filed.connect(self._show_state)

    def add_to_lesson(self, space: Workspace[Any]) -> None:
        """Its frames then bring the lesson's text its numbers."""
        from bayes_gui.window.lessons.bar import Feed, LessonBar

        if not self.lesson_bar:
            menu = self.top.menu if self._window.appearance.is_presenting else None
            self.lesson_bar = LessonBar(self._window.session, menu)
            self._lesson.insertWidget(0, self.lesson_bar)
        space.pipeline.add(Feed(self.lesson_bar, space))

    def show_front(self, space: Workspace[Any], menus: Menus) -> None:
        window = self._window
        if window.is_browsing and not self.browser:
            from bayes_gui.window.lessons.browser import LessonBrowser

            self.browser = LessonBrowser(window.files.take)
            self.stack.addWidget(self.browser)
        page = self.browser if window.is_browsing and self.browser else space
        if page is not self.stack.currentWidget():
            self.stack.setCurrentWidget(page)
            if page is space and space.isAncestorOf(window.focusWidget() or space):
                space.setFocus()  # Qt would pick its first control, where a key changes the scene
        self._browsing.setVisible(window.is_browsing)
        for button in self.top.undo, self.top.redo:
            button.setVisible(not window.is_browsing and not window.appearance.is_presenting)
        self.top.lessons.setChecked(window.is_browsing)
        self.show_menus(menus)
        self._show_lesson()
        self._show_parts(space)
        self._show_state()
        space.pipeline.refresh_soon()

    def show_menus(self, menus: Menus | None) -> None:
        """The shell holds them too, so that their shortcuts work while the top bar is hidden."""
        if menus is not self._menus:
            self._menus = menus
            holder = self.top.menu if self._window.appearance.is_presenting else self.top.menu_bar
            for widget in holder, self:
                for action in widget.actions():
                    widget.removeAction(action)
                widget.addActions([menu.menuAction() for menu in menus.all] if menus else [])

    def _show_lesson(self) -> None:
        session = self._window.session
        lesson = None if self._window.is_browsing else session.lesson
        top = em(GAP) if lesson and not self._window.appearance.is_presenting else 0
        self._lesson.setContentsMargins(em(GAP), top, em(GAP), 0)
        self.top.setVisible(not (lesson and self._window.appearance.is_presenting))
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
            step = space, lesson.title, lesson.index, panels, highlight
            if step != self._step:
                self._step = step
                space.end_expansion()
                space.stage_step([name for name in (*(panels or ()), highlight) if name])
        front = space, None if window.shows_all else panels, highlight, window.is_veiled
        if front != self._front:
            self._front = front
            space.end_expansion()
            space.show_only(front[1])
            space.stage.show_tabs(front[1] is None or not lesson)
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
        self._above.setVisible(window.is_browsing or not window.workspace.expansion)

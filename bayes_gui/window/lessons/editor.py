"""Writing a lesson: its steps, and the text and panels of the one in view."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QSizePolicy,
)

from bayes_gui.state.document import Document
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import button, described, label, live_menu, menu_button, tooltip
from bayes_gui.widgets.layout import Card, column, row
from bayes_gui.widgets.menus import entry, one_of
from engine.files.workspaces import fact_table
from engine.lessons import lesson as lessons
from engine.lessons.lesson import Lesson

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow

FIELDS = {
    "title": "Title of the step",
    "question": "A question for the class",
    "answer": "Its answer, hidden until revealed",
}
MARKUP = "Text. *Emphasis*, $formulas$ in LaTeX, and {numbers} from the engine."


class LessonEditor(Card):
    def __init__(self, document: Document[Lesson], window: "MainWindow") -> None:
        super().__init__()
        self.setAccessibleName("Lesson editor")
        self.document, self._window = document, window
        self.name = described(
            QLineEdit(placeholderText="Title of the lesson"), "Title of the lesson"
        )
        self.name.textEdited.connect(
            lambda title: document.amend("Rename lesson", replace, title=title)
        )
        self.steps = described(QListWidget(), "Steps")
        self.steps.currentRowChanged.connect(lambda index: document.look(step=max(index, 0)))
        self.fields = {
            key: described(QLineEdit(placeholderText=tip), tip) for key, tip in FIELDS.items()
        }
        for field in self.name, *self.fields.values():
            field.setMaxLength(2**31 - 1)  # or Qt would cut a long paste short
        for key, field in self.fields.items():
            field.textEdited.connect(partial(self._write, key))
        self.text = described(QPlainTextEdit(placeholderText=MARKUP, tabChangesFocus=True), MARKUP)
        self.text.textChanged.connect(lambda: self._write("text", self.text.toPlainText()))
        session = window.session
        self.buttons = {
            caption: button(caption, tip, act)
            for caption, tip, act in (
                ("+ Step", "Add a step that starts from this scene.", session.add_present_scene),
                ("Up", "Move this step earlier.", partial(self._move_step, -1)),
                ("Down", "Move this step later.", partial(self._move_step, 1)),
                ("Delete", "Remove this step.", self._remove_step),
                ("Undo", "Undo the last change to the lesson.", document.undo),
                ("Redo", "Redo what was undone in the lesson.", document.redo),
                ("Save…", "Save the lesson.", lambda: window.files.save(document.work)),
                ("Done", "Put the editor away.", window.session.toggle_editing),
            )
        }
        self.problems = label(wrap=True)
        self.problems.setStyleSheet(f"color: {colour('warning').name()}")
        self.problems.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._lay_out()
        document.watch(lambda lesson: lesson, self._show)

    def _lay_out(self) -> None:
        menus = [
            menu_button(title, tip, live_menu(title, self, fill))
            for title, tip, fill in (
                ("Panels", "The panels that this step shows.", self._offer_panels),
                ("Point at", "The control to touch.", self._offer_highlights),
                ("Number", "Quote a number from the engine in the text.", self._offer_numbers),
            )
        ]
        buttons, (title, question, answer) = list(self.buttons.values()), self.fields.values()
        grid = QGridLayout()
        grid.setSpacing(em(0.4))
        grid.addLayout(column(self.name, self.steps, row(*buttons[:4], spacing=0.2)), 0, 0, 2, 1)
        grid.addLayout(column(title, self.text), 0, 1)
        grid.addLayout(column(question, answer, self.problems), 0, 2)
        grid.addLayout(row(*menus, None, *buttons[4:], spacing=0.2), 1, 1, 1, 2)
        for index, stretch in enumerate((2, 4, 4)):
            grid.setColumnStretch(index, stretch)
        self.add(grid)
        self.setFixedHeight(em(11.5))

    def _write(self, key: str, text: str) -> None:
        self.document.amend(
            f"Write step {self.document.scene.index + 1}", lessons.change_step, **{key: text}
        )

    def _move_step(self, by: int) -> None:
        self.document.edit("Move step", lessons.move_step, by)

    def _remove_step(self) -> None:
        before = lessons.problems(self.document.scene)
        self.document.edit("Remove step", lessons.remove_step)
        if len(after := lessons.problems(self.document.scene)) > len(before):
            self._window.files.complain("\n".join([*after[:5], "The editor's Undo restores it."]))

    def _change(self, key: str, value: object) -> None:
        self.document.edit("Change step", lessons.change_step, **{key: value})

    def _offer_panels(self, menu: QMenu) -> None:
        panels = self.document.scene.step.panels
        entry(menu, "All", partial(self._change, "panels", None), ticked=lambda: panels is None)
        menu.addSeparator()
        for name in self._window.workspace.parts:
            others = tuple(sorted(set(panels or ()) ^ {name}))
            is_shown = partial(bool, name in (panels or ()))
            entry(menu, name.capitalize(), partial(self._change, "panels", others), ticked=is_shown)

    def _offer_highlights(self, menu: QMenu) -> None:
        captions = {"": "Nothing"} | {n: n.capitalize() for n in self._window.workspace.parts}
        step = self.document.scene.step
        one_of(menu, captions, partial(self._change, "highlight"), lambda: step.highlight)

    def _offer_numbers(self, menu: QMenu) -> None:
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for name, (meaning, _) in fact_table(self.document.scene.step.scene.kind).facts.items():
            menu.addAction(f"{meaning}\t{name}", partial(self.text.insertPlainText, f"{{{name}}}"))

    def _show(self, lesson: Lesson) -> None:
        with QSignalBlocker(self.steps), QSignalBlocker(self.text):
            self.steps.clear()
            self.steps.addItems(
                [f"{k}  {step.title[:100]}" for k, step in enumerate(lesson.steps, 1)]
            )
            self.steps.setCurrentRow(lesson.index)
            if self.text.toPlainText() != lesson.step.text:
                self.text.setPlainText(lesson.step.text)
        problems = lessons.problems(lesson)
        more = f" {len(problems) - 1} more." * (len(problems) > 1)
        self.problems.setText(problems[0] + more if problems else "")
        self.problems.setToolTip(tooltip("\n".join(problems[:20])) if problems else "")
        texts = {field: getattr(lesson.step, key) for key, field in self.fields.items()}
        for field, text in (texts | {self.name: lesson.title}).items():
            if field.text() != text:
                field.setText(text)

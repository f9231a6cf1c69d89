"""The card above a lesson's scene: the step's text, its question, and the way on."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from bayes_gui.state.worker import Job, Phase
from bayes_gui.style import theme
from bayes_gui.style.theme import em, font
from bayes_gui.widgets.controls import button, enable, label, menu_button
from bayes_gui.widgets.layout import Card, boxed, column, row
from bayes_gui.widgets.prose import Prose, TypesetPiece, prepared
from bayes_gui.widgets.workspace import Workspace
from bayes_gui.window.lessons.session import Session
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.files.quoting import quoted
from engine.lessons.lesson import Lesson
from engine.lessons.markup import Quote, pieces

Texts = tuple[Lesson, list[tuple[TypesetPiece, ...]]]


class LessonBar(Card):
    def __init__(self, session: Session, menu: QMenu | None) -> None:
        """In presenter mode it is given every command as one menu, and shows fewer buttons."""
        super().__init__()
        self.setAccessibleName("Lesson")
        self.session = session
        self.shown: Lesson | None = None  # whose texts are on screen
        self.title, self.place = label(), label(muted=True)
        self.title.setFont(font(1.05 * theme.look.lesson_scale, bold=True))
        self.title.setMinimumWidth(1)
        self.back = button("Back", "", partial(session.turn, -1))
        self.next = button("Next", "", partial(session.turn, 1))
        self.reveal = button("Answer", "Reveal the answer, or hide it (A).", session.reveal)
        self.reveal.setCheckable(True)
        self.reset = button(
            "Reset", "Put the scene back as the step began (Home).", session.reset_step
        )
        self.leave = button("Leave", "Go back to your own work.", session.leave, flat=True)
        self.text, self.answer = Prose("Text"), Prose("Answer")
        self.question = Prose("Question", bold=True)
        self._asking = boxed(column(self.question, self.answer, None, spacing=0.15))
        buttons = row(self.reveal, self.reset, self.back, self.next, self.leave, spacing=0.2)
        self._is_presented = menu is not None
        if menu:
            words = column(self.text, self._asking, spacing=0)
            buttons.addWidget(menu_button("Menu", "Every command.", menu))
            for each in self.reset, self.leave:
                each.hide()
            self.drop_frame()
        else:
            words = row(column(self.text, None), self._asking, spacing=1.6)
            words.setStretch(0, 1)
            words.setStretch(1, 1)
            self.body.setContentsMargins(em(0.7), em(0.2), em(0.3), em(0.25))
        self.add(row(self.place, self.title, None, buttons, spacing=0.7), words, spacing=0)

    def show_lesson(self, lesson: Lesson) -> None:
        step, index, count = lesson.step, lesson.index, len(lesson.steps)
        self.title.setText((step.title or lesson.title)[:200])
        self.place.setText(f"{index + 1}/{count}")
        no_back = "This is the first step." if index == 0 else ""
        no_next = "This is the last step." if index == count - 1 else ""
        enable(self.back, "The step before (Page Up).", unless=no_back)
        enable(self.next, "The next step (Page Down).", unless=no_next)
        self.reveal.setVisible(bool(step.answer))
        self.reveal.setChecked(self.session.is_revealed)
        self._asking.setVisible(bool(step.question or step.answer))
        self.answer.is_blank = not (self.session.is_revealed or self.session.is_editing)
        if self._is_presented:  # room for both the text and the answer would come from the plot
            self.text.setVisible(not (step.answer and self.session.is_revealed))
            self.answer.setVisible(not self.answer.is_blank)
        self.answer.update()

    def show_texts(self, texts: Texts) -> None:
        lesson, runs = texts
        for prose, each in zip((self.text, self.question, self.answer), runs, strict=True):
            prose.show_runs(each, afresh=lesson is not self.shown)
        self.shown = lesson


class Feed(QObject):
    """Brings the bar its numbers from one workspace's frames."""

    def __init__(self, bar: LessonBar, space: Workspace[Any]) -> None:
        super().__init__(space)
        self._bar, self._space, self._memo = bar, space, Memo()
        self._known: dict[Quote, tuple[Lesson, str]] = {}

    def isVisible(self) -> bool:
        return self._space.isVisible()

    def job(self, phase: Phase) -> Job | None:
        lesson = self._bar.session.lesson
        if not lesson or phase is Phase.SETTLED:
            return None
        return partial(self._texts, lesson=lesson, precise=phase is Phase.EXTRA)

    def show_result(self, texts: Texts | None) -> None:
        if texts:
            self._bar.show_texts(texts)

    def _texts(self, live: object, lesson: Lesson, precise: bool) -> Texts:
        """On the worker. Another step's numbers can be slow, so they wait for the last phase."""

        def value_of(quote: Quote) -> str:
            if quote.step is None or precise:
                text = quoted(
                    quote, lesson, live, self._memo, getattr(live, "progress", unwatched), precise
                )
                self._known[quote] = lesson, text
            of, text = self._known.get(quote, (None, ""))
            return text if of and of.steps is lesson.steps else "…"

        texts = lesson.step.text, lesson.step.question, lesson.step.answer
        return lesson, [prepared(pieces(text, value_of)) for text in texts]

"""The words over a frame of an animation."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em, font
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import column
from bayes_gui.widgets.prose import Prose, TypesetPiece, prepared
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.files.animations import Shot
from engine.files.quoting import quoted
from engine.lessons.lesson import Lesson
from engine.lessons.markup import pieces

Texts = list[tuple[TypesetPiece, ...]]


class Heading(QWidget):
    """A caption, and for a lesson the step's text, question and answer."""

    def __init__(self) -> None:
        super().__init__()
        self._lesson: Lesson | None = None
        self._caption, self._memo = label(), Memo()
        self._caption.setFont(font(1.25, bold=True))
        self._caption.setMinimumWidth(1)
        self._texts = Prose("Text"), Prose("Question", bold=True), Prose("Answer")
        self.setLayout(column(self._caption, *self._texts, spacing=0.25))
        self.setContentsMargins(em(0.6), em(0.2), em(0.6), 0)

    def show_shot(self, shot: Shot) -> None:
        self._lesson = shot.lesson
        self._caption.setText(shot.caption)
        self._texts[-1].is_blank = not shot.is_answered
        for prose in self._texts:
            prose.setVisible(shot.lesson is not None)

    def job(self, phase: Phase) -> Job | None:
        if not self._lesson or phase is not Phase.LIVE:  # first, since the views get what is left
            return None
        return partial(_texts, lesson=self._lesson, memo=self._memo)

    def show_result(self, texts: Texts) -> None:
        for prose, runs in zip(self._texts, texts, strict=True):
            prose.show_runs(runs, afresh=True)


def _texts(live: object, lesson: Lesson, memo: Memo) -> Texts:
    value_of = partial(quoted, lesson=lesson, live=live, memo=memo, progress=unwatched)
    texts = lesson.step.text, lesson.step.question, lesson.step.answer
    return [prepared(pieces(text, partial(value_of, precise=True))) for text in texts]

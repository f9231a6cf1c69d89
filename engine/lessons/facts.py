"""The numbers that a lesson's text can quote."""

from engine.lessons.lesson import Lesson
from engine.lessons.markup import Quote
from engine.memo import Memo
from engine.models.model import Progress


def quoted(
    quote: Quote, lesson: Lesson, live: object, memo: Memo, progress: Progress, precise: bool
) -> str:
    """`live` is the analysis that the workspace's worker has made of the scene on screen."""
    return "?"

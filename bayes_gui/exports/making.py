"""From an order to a file's bytes, in steps.

Widgets must be laid out and painted on the GUI thread, and the engine must stay off it. So an
export is a generator: it runs on the GUI thread, and yields each piece of slow work for its
caller to run, wherever suits, and to send the result back.
"""

import json
import math
from collections.abc import Callable, Generator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtGui import QImage

from bayes_gui.exports import formats
from bayes_gui.exports.gif import as_gif
from bayes_gui.exports.heading import Heading
from bayes_gui.exports.order import (
    Order,
    Page,
    Size,
    View,
    chosen_views,
    page_of,
    size_in_ems,
)
from bayes_gui.exports.sheet import Sheet
from bayes_gui.state.worker import Job, Stage
from bayes_gui.style.theme import em
from bayes_gui.widgets.workspace import workspace_type
from engine.analysis.analysis import Analysis
from engine.core import limits
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.memo import Memo
from engine.core.progress import Progress, unwatched
from engine.core.saved import Saved
from engine.digits.analysis import DigitsAnalysis
from engine.digits.scene import DigitsScene
from engine.files.animations import Shot, fit_steps, lesson_steps, prior_sweep
from engine.files.report import report
from engine.lessons.lesson import Lesson
from engine.networks.network import Network
from engine.scene.scene import Scene

LESSON_EMS, CAPTION_EMS = (76, 52), 2
MOST_ANIMATED_PIXELS = 150_000_000
DRAWING_SHARE = 0.7  # of the time that an animation takes; the rest goes on encoding it

Result = TypeVar("Result")
Work = Callable[[Progress], Any]
Steps = Generator[Work, Any, Result]


def finished(steps: Steps[Result]) -> Result:
    """Run all of it on this thread."""
    try:
        work = next(steps)
        while True:
            work = steps.send(work(unwatched))
    except StopIteration as end:
        return end.value
    finally:
        steps.close()


def exported(order: Order, suffix: str) -> Steps[bytes]:
    if suffix == ".gif":
        return (yield from _animation(order))
    if suffix == ".png":
        picture = yield from image(order)
        return (yield lambda _: formats.as_png(picture))
    return (
        yield from _still(order, suffix, formats.as_svg if suffix == ".svg" else formats.as_pdf)
    )


def image(order: Order) -> Steps[QImage]:
    return _still(order, ".png", formats.as_image)


def numbers(scene: Scene | DigitsScene) -> Steps[bytes]:
    """What `report --json --all-scores --parameters` prints, laid out for reading."""

    def work(progress: Progress) -> bytes:
        analyse: Any = Analysis if isinstance(scene, Scene) else DigitsAnalysis
        found = report(analyse(scene, progress=progress), all_scores=True, parameters=True)
        return json.dumps(found, indent=2, ensure_ascii=False).encode() + b"\n"

    return (yield work)


def written(steps: Steps[bytes], path: Path) -> Steps[None]:
    data = yield from steps

    def write(progress: Progress) -> None:
        progress(1)
        with about_file(path):
            write_atomically(path, data)

    yield write


def page_for(order: Order) -> Page:
    """Of its PNG, or of its GIF if it moves."""
    width, height = LESSON_EMS if order.motion == "lesson" else _contents(order)[2]
    ems = width, height + CAPTION_EMS * (order.motion in ("prior", "fit"))
    return page_of(order, ems, ".gif" if order.motion else ".png")


def _contents(order: Order) -> tuple[Saved, list[View], Size]:
    """The scene of a still figure, its views, and their usual size in ems."""
    step = order.scene.step if isinstance(order.scene, Lesson) else None
    scene = step.scene if step else order.scene
    views = chosen_views(order, scene, step)
    if isinstance(scene, Network):  # all of it, on a page that grows until every card is legible
        scene = scene.viewed(window=None)
        # Impossible evidence is refused here, unless a lesson means to show it.
        page = workspace_type(scene.kind).figure_of(scene.given({}) if step else scene)
        size = page.width() // em(), page.height() // em()
        views = [v._replace(size=size) if v.figure == "Network" else v for v in views]
        page.deleteLater()
    return scene, views, size_in_ems(views)


def _still(order: Order, suffix: str, draw: Callable[[Sheet, Size], Result]) -> Steps[Result]:
    scene, views, ems = _contents(order)
    page, sheet = page_of(order, ems, suffix), Sheet(scene, views)
    try:
        yield from _settled(sheet, scene, order, page, Memo())
        return draw(sheet, page.size)
    finally:
        sheet.discard()


def _animation(order: Order) -> Steps[bytes]:
    memo, frames, size = Memo(), [], (page := page_for(order)).size
    shots: list[Shot] = yield partial(_shots, order, memo)
    limits.refuse_past(MOST_ANIMATED_PIXELS, len(shots) * math.prod(size), "pixels in an animation")
    sheet = None
    with ExitStack() as last_sheet:
        for index, shot in enumerate(shots):
            scene, views, _ = _contents(order._replace(scene=shot.lesson or order.scene))
            if not sheet or (sheet.document.scene.kind, sheet.views) != (scene.kind, views):
                last_sheet.close()
                sheet, memo = Sheet(scene, views, heading := Heading()), Memo() if sheet else memo
                last_sheet.callback(sheet.discard)
            heading.show_shot(shot)
            steps = _settled(
                sheet, scene if shot.lesson else shot.scene, order, page, memo, heading
            )
            yield from _at_fraction(steps, DRAWING_SHARE * index / len(shots))
            frames.append((formats.as_image(sheet, size), shot.milliseconds))
    return (
        yield lambda progress: as_gif(
            frames,
            lambda done: progress(DRAWING_SHARE + (1 - DRAWING_SHARE) * done),
            and_back=order.motion == "prior",
        )
    )


def _shots(order: Order, memo: Memo, progress: Progress) -> list[Shot]:
    scene = order.scene
    if order.motion == "lesson":
        if not isinstance(scene, Lesson):
            raise InputError(f"this is a {scene.kind}, not a lesson")
        return lesson_steps(scene)
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    if not isinstance(scene, Scene):
        raise InputError(f"only a plane or a lesson can be animated, and this is a {scene.kind}")
    analysis = Analysis(
        scene, all_features=order.all_features, memo=memo, progress=lambda _: progress(0)
    )
    if order.motion == "fit":
        return fit_steps(analysis, order.frames)
    return prior_sweep(analysis, order.swept, order.frames)


def _settled(
    sheet: Sheet, scene: Saved, order: Order, page: Page, memo: Memo, *more: Heading
) -> Steps[None]:
    """Every stage, as in a window that is left alone."""

    def compute(jobs: list[Job], progress: Progress) -> tuple[Any, list[Any]]:
        if order.all_features and isinstance(scene, Scene):
            analysis = Analysis(scene, all_features=True, memo=memo, progress=progress)
        else:
            analysis = sheet.space.analyse(scene, memo, progress)
        return analysis, [job(analysis) for job in jobs]

    sheet.take(scene, order.pinned)
    scene = sheet.document.scene
    for stage in Stage:
        sheet.fit(page)
        jobs = {view: job for view in (*sheet.live_views(), *more) if (job := view.job(stage))}
        sheet.document.shown, results = yield partial(compute, list(jobs.values()))
        for view, result in zip(jobs, results, strict=True):
            view.show_result(result)
    sheet.fit(page)


def _at_fraction(steps: Steps[None], done: float) -> Steps[None]:
    """The same steps, during which the progress stands still."""

    def followed(work: Work, progress: Progress) -> Any:
        progress(done)
        return work(lambda _: progress(done))

    result = None
    while True:
        try:
            work = steps.send(result)
        except StopIteration:
            return
        result = yield partial(followed, work)

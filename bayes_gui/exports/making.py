"""From a request to a file's bytes, in steps.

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
from bayes_gui.exports.figure_widget import FigureWidget
from bayes_gui.exports.gif import as_gif
from bayes_gui.exports.heading import Heading
from bayes_gui.exports.layout import chosen_views, size_in_ems
from bayes_gui.exports.request import ExportRequest, Page, Size, page_of
from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.parts import Figure
from engine.analysis.analysis import Analysis
from engine.core import limits
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.memo import Memo
from engine.core.progress import Progress, unwatched
from engine.core.saved import Saved
from engine.files.animations import (
    Shot,
    fit_steps,
    full_turn,
    lesson_steps,
    marker_sweep,
    prior_sweep,
    with_one_height_axis,
)
from engine.files.arrival import arrival
from engine.files.workspaces import analysis_type, report_of
from engine.lessons.lesson import Lesson
from engine.scene.scene import Scene

LESSON_EMS, CAPTION_EMS = (76, 52), 2
MOST_ANIMATED_PIXELS = 150_000_000
DRAWING_SHARE = 0.7  # of the time that an animation takes; the rest goes on encoding it

Result = TypeVar("Result")
SlowWork = Callable[[Progress], Any]
Steps = Generator[SlowWork, Any, Result]


def finished(steps: Steps[Result]) -> Result:
    """The result of running every step on this thread."""
    try:
        work = next(steps)
        while True:
            work = steps.send(work(unwatched))
    except StopIteration as end:
        return end.value
    finally:
        steps.close()


def exported(request: ExportRequest, suffix: str) -> Steps[bytes]:
    if suffix == ".gif":
        return (yield from _animation(request))
    if suffix == ".png":
        picture = yield from image(request)
        return (yield lambda _: formats.as_png(picture))
    draw = formats.as_svg if suffix == ".svg" else formats.as_pdf
    return (yield from _still(request, suffix, draw))


def image(request: ExportRequest) -> Steps[QImage]:
    return _still(request, ".png", formats.as_image)


def numbers(scene: Saved) -> Steps[bytes]:
    """What `report --json --all-scores --parameters` prints, laid out for reading."""

    def work(progress: Progress) -> bytes:
        analysis = analysis_type(scene.kind)(scene, progress=progress)
        found = report_of(scene.kind, analysis, all_scores=True, parameters=True)
        return json.dumps(found, indent=2, ensure_ascii=False).encode() + b"\n"

    return (yield work)


def written(steps: Steps[bytes], path: Path) -> Steps[None]:
    data = yield from steps

    def write(progress: Progress) -> None:
        progress(1)
        with about_file(path):
            write_atomically(path, data)

    yield write


def page_for(request: ExportRequest) -> Page:
    """The page of its PNG, or of its GIF if it moves."""
    width, height = LESSON_EMS if request.motion == "lesson" else _contents(request)[2]
    ems = width, height + CAPTION_EMS * (request.motion in ("prior", "sweep", "fit"))
    return page_of(request, ems, ".gif" if request.motion else ".png")


def _contents(request: ExportRequest) -> tuple[Saved, list[Figure], Size]:
    """The scene of a still figure, its views, and their usual size in ems."""
    step = request.scene.step if isinstance(request.scene, Lesson) else None
    scene = step.scene if step else request.scene
    views = chosen_views(request, scene, step)
    return scene, views, size_in_ems(views)


def _still(
    request: ExportRequest, suffix: str, draw: Callable[[FigureWidget, Size], Result]
) -> Steps[Result]:
    scene, views, ems = _contents(request)
    page, figure = page_of(request, ems, suffix), FigureWidget(scene, views)
    try:
        yield from _settled(figure, scene, request, page, Memo())
        return draw(figure, page.size)
    finally:
        figure.discard()


def _animation(request: ExportRequest) -> Steps[bytes]:
    memo, frames, size = Memo(), [], (page := page_for(request)).size
    shots: list[Shot] = yield partial(_shots, request, memo)
    limits.refuse_past(MOST_ANIMATED_PIXELS, len(shots) * math.prod(size), "pixels in an animation")
    figure = None
    with ExitStack() as last_figure:
        for index, shot in enumerate(shots):
            scene, views, _ = _contents(request._replace(scene=shot.lesson or request.scene))
            if not figure or (figure.document.scene.kind, figure.views) != (scene.kind, views):
                last_figure.close()
                figure, memo = (
                    FigureWidget(scene, views, heading := Heading()),
                    Memo() if figure else memo,
                )
                last_figure.callback(figure.discard)
                if request.motion == "sweep":
                    figure.space.sweep_from(scene)
            heading.show_shot(shot)
            steps = _settled(
                figure, scene if shot.lesson else shot.scene, request, page, memo, heading
            )
            yield from _at_fraction(steps, DRAWING_SHARE * index / len(shots))
            frames.append((formats.as_image(figure, size), shot.milliseconds))
    return (
        yield lambda progress: as_gif(
            frames,
            lambda done: progress(DRAWING_SHARE + (1 - DRAWING_SHARE) * done),
            and_back=request.motion in ("prior", "sweep"),
        )
    )


def _shots(request: ExportRequest, memo: Memo, progress: Progress) -> list[Shot]:
    scene = request.scene
    if request.motion == "lesson":
        if not isinstance(scene, Lesson):
            raise InputError(f"this is a {scene.kind}, not a lesson")
        return lesson_steps(scene)
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    if not isinstance(scene, Scene):
        raise InputError(f"only a plane or a lesson can be animated, and this is a {scene.kind}")
    if request.motion == "turn":
        return full_turn(scene, request.frames)
    analysis = Analysis(scene, memo=memo, progress=lambda _: progress(0))
    if request.motion == "learning":
        return arrival(analysis, request.frames)
    if request.motion == "fit":
        shots = fit_steps(analysis, request.frames, in_halves="responsibilities" in request.views)
    elif request.motion == "sweep":
        shots = marker_sweep(scene, request.frames)
    else:
        shots = prior_sweep(analysis, request.swept, request.frames)
    has_surface = "surface" in request.views and scene.layout != "line"
    return with_one_height_axis(analysis, shots) if has_surface else shots


def _settled(
    figure: FigureWidget,
    scene: Saved,
    request: ExportRequest,
    page: Page,
    memo: Memo,
    *more: Heading,
) -> Steps[None]:
    """Compute every phase of every view, as a window does that is left alone."""

    def compute(jobs: list[Job], progress: Progress) -> tuple[Any, list[Any]]:
        analysis = figure.space.analyse(scene, memo, progress)
        return analysis, [job(analysis) for job in jobs]

    figure.take(scene, request.pinned, request.on_screen)
    scene = figure.document.scene
    for phase in Phase:
        figure.fit(page)
        jobs = {view: job for view in (*figure.live_views(), *more) if (job := view.job(phase))}
        figure.document.shown, results = yield partial(compute, list(jobs.values()))
        for view, result in zip(jobs, results, strict=True):
            view.show_result(result)
    figure.fit(page)


def _at_fraction(steps: Steps[None], done: float) -> Steps[None]:
    """The same steps, during which the progress stands still."""

    def followed(work: SlowWork, progress: Progress) -> Any:
        progress(done)
        return work(lambda _: progress(done))

    result = None
    while True:
        try:
            work = steps.send(result)
        except StopIteration:
            return
        result = yield partial(followed, work)

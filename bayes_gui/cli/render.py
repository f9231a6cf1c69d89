"""What `render` does. Qt is imported only once the input is known to be good."""

import os
import re
from argparse import Namespace
from pathlib import Path

from bayes_gui.cli.inputs import OF_PLANES, files_read, open_scene, refuse, subjects
from bayes_gui.cli.outputs import check_output, complain
from bayes_gui.exports.request import (
    ANIMATION,
    ExportRequest,
    Size,
    figure_suffix,
    usual_motion,
    usual_request,
    varying,
    view_names,
)
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.saved import Saved
from engine.core.wording import parse_number, parse_whole
from engine.files.file_kinds import FIGURE
from engine.lessons.lesson import Lesson


def render(options: Namespace) -> int:
    try:
        with about_file(options.output):
            suffix = figure_suffix(Path(options.output))
            check_output(options.output, FIGURE, *files_read(options))
        (file,) = subjects(options)
        scene, _ = open_scene(file, options)
        with about_file(file):
            data = drawn(_request(scene, suffix, options), suffix, options.theme)
        with about_file(options.output):
            write_atomically(Path(options.output), data)
    except InputError as error:
        return complain(error)
    return 0


def _request(scene: Saved, suffix: str, options: Namespace) -> ExportRequest:
    motion = options.animate
    views = () if options.view is None else view_names(options.view)
    if suffix in ANIMATION and not motion:
        shown = scene
        if isinstance(scene, Lesson) and options.step is not None:
            shown = scene.step.scene
        motion = usual_motion(shown, views) if options.sweep is None else "prior"
    if suffix not in ANIMATION:
        refuse(options, ("animate", "sweep", "frames"), "a still figure; name a .gif")
    elif motion != "prior":
        refuse(options, ("sweep",), f"an animation of a {motion}")
    if motion == "lesson":
        refuse(options, ("frames", "step", *OF_PLANES), "an animation of a whole lesson")
    if options.vary is not None:
        if motion != "sweep" and "sweep" not in views:
            refuse(options, ("vary",), "a figure without the view “sweep”")
        scene = varying(scene, options.vary)
    usual = usual_request(scene, motion)
    return usual._replace(
        views=views or usual.views,
        size=_size(options.size),
        text_scale=parse_number(options.text_scale),
        swept=options.sweep,
        frames=usual.frames if options.frames is None else parse_whole(options.frames),
    )


def drawn(request: ExportRequest, suffix: str, theme_name: str) -> bytes:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from bayes_gui.exports.making import exported, finished
    from bayes_gui.style import theme
    from bayes_gui.window.app import application

    application()
    if theme_name != theme.look.theme:
        theme.use(theme.look._replace(theme=theme_name))
    return finished(exported(request, suffix))


def _size(text: str | None) -> Size | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", text)):
        raise InputError(f"--size takes a width and a height, as in 1600x1200, not “{text}”")
    return int(sides[1]), int(sides[2])

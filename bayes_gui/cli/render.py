"""What `render` does. Qt is imported only once the input is known to be good."""

import os
import re
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from bayes_gui.cli.inputs import OF_PLANES, files_read, open_scene, refuse, subjects
from bayes_gui.cli.outputs import check_output, complain
from bayes_gui.exports.request import ANIMATION, STILLS, ExportRequest, Motion, Size, usual_request
from engine.analysis.sweep_variables import variables
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.saved import Saved
from engine.core.wording import parse_number, parse_whole
from engine.files.file_kinds import FIGURE
from engine.lessons.lesson import Lesson
from engine.scene.scene import Scene

OF_STEPS = {"responsibilities", "descent", "hidden"}  # views whose GIF is of the fit

OWN_MOTIONS: dict[tuple[str, ...], Motion] = {("surface",): "turn", ("learning",): "learning"}


def render(options: Namespace) -> int:
    suffix = Path(options.output).suffix.lower()
    try:
        with about_file(options.output):
            if suffix not in STILLS | ANIMATION:
                raise InputError("the figure's name must end in .png, .svg, .pdf or .gif")
            check_output(options.output, FIGURE, *files_read(options))
        (file,) = subjects(options)
        scene, _ = open_scene(file, options)
        with about_file(file):
            data = _drawn(_request(scene, suffix, options), suffix, options.theme)
        with about_file(options.output):
            write_atomically(Path(options.output), data)
    except InputError as error:
        return complain(error)
    return 0


def _request(scene: Saved, suffix: str, options: Namespace) -> ExportRequest:
    motion = options.animate
    views = () if options.view is None else tuple(map(str.strip, options.view.lower().split(",")))
    if suffix in ANIMATION and not motion:
        is_whole_lesson = isinstance(scene, Lesson) and options.step is options.sweep is None
        own = OWN_MOTIONS.get(views) if options.sweep is None else None
        motion = "lesson" if is_whole_lesson else own or "prior"
        if motion == "prior" and options.sweep is None and OF_STEPS.intersection(views):
            motion = "fit"
        if motion == "prior" and options.sweep is None and "sweep" in views:
            motion = "sweep"
    if suffix not in ANIMATION:
        refuse(options, ("animate", "sweep", "frames"), "a still figure; name a .gif")
    elif motion != "prior":
        refuse(options, ("sweep",), f"an animation of a {motion}")
    if motion == "lesson":
        refuse(options, ("frames", "step", *OF_PLANES), "an animation of a whole lesson")
    if options.vary is not None:
        if motion != "sweep" and "sweep" not in views:
            refuse(options, ("vary",), "a figure without the view “sweep”")
        scene = _varying(scene, options.vary)
    usual = usual_request(scene, motion)
    return usual._replace(
        views=views or usual.views,
        size=_size(options.size),
        text_scale=parse_number(options.text_scale),
        swept=options.sweep,
        frames=usual.frames if options.frames is None else parse_whole(options.frames),
    )


def _varying(scene: Saved, name: str) -> Scene:
    """The scene, with its sweep against this setting or quantity."""
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    if not isinstance(scene, Scene):
        raise InputError(f"only a plane has a sweep, and this is a {scene.kind}")
    if name not in (names := [each.name for each in variables(scene)]):
        raise InputError(f"“{name}” cannot be varied here; these can: {', '.join(names)}")
    return scene.viewed(sweep=replace(scene.view.sweep, vary=name))


def _drawn(request: ExportRequest, suffix: str, theme_name: str) -> bytes:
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

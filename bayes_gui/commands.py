"""What `report` and `render` do. Each returns the exit status.

Qt and the readers of tables are imported only when needed, so that `report` starts quickly.
"""

import json
import math
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from bayes_gui.exports.order import ANIMATION, STILLS, Order, Size
from engine import batch
from engine.analysis import Analysis
from engine.animations import FRAMES
from engine.atomic import write_atomically
from engine.digits.analysis import DigitsAnalysis
from engine.digits.scene import DigitsScene
from engine.edits import set_model
from engine.errors import InputError, about_file
from engine.lessons.lesson import Lesson, change_step
from engine.memo import Memo
from engine.networks.files import is_network_file, read_network
from engine.report import Report, as_text
from engine.report import report as numbers_of
from engine.saved import Saved
from engine.scene import Scene
from engine.scene_file import is_scene_file, load
from engine.wording import parse_number, parse_whole

BAD_INPUT = 2
OF_COLUMNS = "x", "y", "label", "sheet"
OF_PLANES = "test", "model", "priors", "all_features"


def report(options: Namespace) -> int:
    files, status = batch.expanded(options.files), 0

    def outcomes() -> Iterator[tuple[str, batch.Outcome]]:
        nonlocal status
        for pair in zip(files, batch.outcomes(files, partial(_numbers, options)), strict=True):
            if isinstance(pair[1], InputError):
                status = complain(pair[1])
            yield pair

    def texts() -> Iterator[str]:
        if options.csv:
            from engine.batch_table import as_csv

            yield as_csv(outcomes())
            return
        for file, numbers in outcomes():
            if isinstance(numbers, dict):
                line = json.dumps({"file": file, **numbers}, allow_nan=False)
                yield f"{line}\n" if options.json else f"{file}\n{as_text(numbers)}\n\n"

    if options.output is None:
        for text in texts():
            print(text, end="", flush=True)
        return status
    try:
        with about_file(options.output):
            _check_output(options.output, *files, options.test)
            if Path(options.output).suffix.lower() == ".bayes":  # as after `-o *.bayes`
                raise InputError("a report cannot take the place of a scene")
            encoding = "utf-8-sig" if options.csv else "utf-8"  # or Excel garbles names
            if text := "".join(texts()):
                write_atomically(Path(options.output), text.encode(encoding, "backslashreplace"))
    except InputError as error:
        return complain(error)
    return status


def render(options: Namespace) -> int:
    suffix = Path(options.output).suffix.lower()
    try:
        with about_file(options.output):
            if suffix not in STILLS | ANIMATION:
                raise InputError("the figure's name must end in .png, .svg, .pdf or .gif")
            _check_output(options.output, options.file, options.test)
        scene, _ = _open(options.file, options)
        with about_file(options.file):
            data = _drawn(_order(scene, suffix, options), suffix, options.theme)
        with about_file(options.output):
            write_atomically(Path(options.output), data)
    except InputError as error:
        return complain(error)
    return 0


def complain(error: InputError) -> int:
    print(" ".join(str(error).splitlines()), file=sys.stderr)
    return BAD_INPUT


def _numbers(options: Namespace, file: str, memo: Memo) -> Report:
    scene, notes = _open(file, options)
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    with about_file(file):
        analysis: Analysis | DigitsAnalysis
        if isinstance(scene, Scene):
            analysis = Analysis(scene, all_features=options.all_features, memo=memo)
        elif isinstance(scene, DigitsScene):
            analysis = DigitsAnalysis(scene)
        else:
            raise InputError("this is a network; `bayes-explorer query` prints its beliefs")
        at = [_point(text) for text in options.at]
        numbers = numbers_of(
            analysis, at, all_scores=options.all_scores, parameters=options.parameters
        )
    return numbers | {"notes": [*notes, *numbers["notes"]]}


def _order(scene: Saved, suffix: str, options: Namespace) -> Order:
    motion = options.animate
    if suffix in ANIMATION and not motion:
        is_whole_lesson = isinstance(scene, Lesson) and options.step is options.sweep is None
        motion = "lesson" if is_whole_lesson else "prior"
    if suffix not in ANIMATION:
        _refuse(options, ("animate", "sweep", "frames"), "a still figure; name a .gif")
    elif motion != "prior":
        _refuse(options, ("sweep",), f"an animation of a {motion}")
    if motion == "lesson":
        _refuse(options, ("frames", "step", *OF_PLANES), "an animation of a whole lesson")
    frames = FRAMES if options.frames is None else parse_whole(options.frames)
    views = () if options.view is None else options.view.lower().split(",")
    return Order(
        scene,
        tuple(map(str.strip, views)),
        _size(options.size),
        parse_number(options.text_scale),
        motion,
        options.sweep,
        frames,
        all_features=options.all_features,
    )


def _drawn(order: Order, suffix: str, theme_name: str) -> bytes:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from bayes_gui import theme
    from bayes_gui.app import application
    from bayes_gui.exports.making import exported, finished

    application()
    if theme_name != theme.look.theme:
        theme.use(theme.look._replace(theme=theme_name))
    return finished(exported(order, suffix))


def _open(file: str, options: Namespace) -> tuple[Saved, tuple[str, ...]]:
    """A file of any kind with the options applied, and the reader's remarks."""
    saved: Saved | None = None
    if is_network_file(file):
        saved = read_network(file)
    elif is_scene_file(file):
        saved = load(file)
    with about_file(file):
        if isinstance(saved, Lesson):
            step = 1 if options.step is None else parse_whole(options.step)
            if not 1 <= step <= len(saved.steps):
                raise InputError(f"--step must lie between 1 and {len(saved.steps)}")
            _refuse(options, OF_COLUMNS, "a lesson")
            lesson = saved.viewed(step=step - 1)
            scene, notes = _adjusted(lesson.step.scene, options)
            return change_step(lesson, scene=scene), notes
        _refuse(options, ("step",), "anything but a lesson")
        if saved and not isinstance(saved, Scene):
            _refuse(options, OF_COLUMNS, f"a {saved.kind} scene")
    columns = {name: getattr(options, name) for name in OF_COLUMNS}
    if not saved or _given(options, OF_COLUMNS):
        from engine.opening import open_file

        saved, notes, label_name = open_file(file, **columns)
    else:
        notes, label_name = (), None
    with about_file(file):
        scene, more_notes = _adjusted(saved, options, label_name)
    return scene, notes + more_notes


def _adjusted(
    scene: Saved, options: Namespace, label_name: str | None = None
) -> tuple[Saved, tuple[str, ...]]:
    if not isinstance(scene, Scene):
        _refuse(options, OF_PLANES, f"a {scene.kind} scene")
    if not isinstance(scene, Scene) or not _given(options, OF_PLANES):
        return scene, ()
    from engine.opening import Opened, parse_model, parse_priors, with_test_file

    opened = Opened(scene)
    if options.test is not None:
        opened = with_test_file(scene, options.test, label_name)
    plane, notes = opened.scene, tuple(f"{options.test}: {note}" for note in opened.notes)
    if options.model is not None:
        plane = set_model(plane, parse_model(options.model))
    if options.priors is not None:
        plane = replace(plane, priors=parse_priors(options.priors))
    if options.all_features and plane.model.plane_only and plane.measured > 2:
        notes += (f"the model “{plane.model.kind}” is defined on the two axes alone",)
    return plane, notes


def _refuse(options: Namespace, names: tuple[str, ...], subject: str) -> None:
    if given := _given(options, names):
        raise InputError(f"--{given[0].replace('_', '-')} does not apply to {subject}")


def _given(options: Namespace, names: tuple[str, ...]) -> list[str]:
    return [name for name in names if getattr(options, name) not in (None, False)]


def _check_output(output: str, *inputs: str | None) -> None:
    """Before the work, which may be long."""
    path = Path(output)
    if not path.parent.is_dir():
        raise InputError("its folder does not exist")
    given = (Path(each) for each in inputs if each is not None and Path(each).exists())
    if path.exists() and any(map(path.samefile, given)):
        raise InputError("this is an input, and would be overwritten")


def _size(text: str | None) -> Size | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", text)):
        raise InputError(f"--size takes a width and a height, as in 1600x1200, not “{text}”")
    return int(sides[1]), int(sides[2])


def _point(text: str) -> list[float]:
    return [math.nan if part.strip() == "?" else parse_number(part) for part in text.split(",")]

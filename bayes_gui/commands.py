"""What `report` and `render` do. Each returns the exit status."""

import json
import math
import sys
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from engine.analysis import Analysis
from engine.atomic import write_atomically
from engine.edits import set_model
from engine.errors import InputError, about_file
from engine.networks.files import is_network_file, read_network
from engine.opening import Opened, open_file, parse_model, parse_priors, with_test_file
from engine.report import as_text
from engine.report import report as numbers_of
from engine.saved import Saved
from engine.scene import Scene
from engine.scene_file import is_scene_file, load
from engine.wording import parse_number

BAD_INPUT = 2


def report(options: Namespace) -> int:
    status = 0
    for file in options.files:
        try:
            scene, notes, _ = _open(file, options)
            with about_file(file):
                analysis = Analysis(scene, all_features=options.all_features)
                at = [_point(text) for text in options.at]
                numbers = {"file": file, **numbers_of(analysis, at, all_scores=options.all_scores)}
        except InputError as error:
            status = complain(error)
            continue
        numbers["notes"] = [*notes, *numbers["notes"]]
        print(
            json.dumps(numbers, allow_nan=False)
            if options.json
            else f"{file}\n{as_text(numbers)}\n"
        )
    return status


def render(options: Namespace) -> int:
    try:
        with about_file(options.output):
            if Path(options.output).suffix.lower() != ".png":
                raise InputError("the figure's name must end in .png")
        scene = _open_any(options.file, options)
        from bayes_gui.figure import draw_figure

        with about_file(options.file):
            figure = draw_figure(
                scene,
                **(
                    {"all_features": True}
                    if options.all_features and isinstance(scene, Scene)
                    else {}
                ),
            )
        with about_file(options.output):
            write_atomically(Path(options.output), figure)
    except InputError as error:
        return complain(error)
    return 0


def complain(error: InputError) -> int:
    print(" ".join(str(error).splitlines()), file=sys.stderr)
    return BAD_INPUT


def _open_any(file: str, options: Namespace) -> Saved:
    if is_network_file(file):
        return read_network(file)
    if is_scene_file(file) and not isinstance(saved := load(file), Scene):
        return saved
    return _open(file, options).scene


def _open(file: str, options: Namespace) -> Opened:
    scene, notes, label_name = open_file(file, x=options.x, y=options.y, label=options.label)
    with about_file(file):
        if options.test is not None:
            scene, test_notes, _ = with_test_file(scene, options.test, label_name)
            notes += tuple(f"{options.test}: {note}" for note in test_notes)
        if options.model is not None:
            scene = set_model(scene, parse_model(options.model))
        if options.priors is not None:
            scene = replace(scene, priors=parse_priors(options.priors))
    return Opened(scene, notes)


def _point(text: str) -> list[float]:
    return [math.nan if part.strip() == "?" else parse_number(part) for part in text.split(",")]

"""What `report` does. It imports no Qt."""

import csv
import json
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bayes_gui.cli.inputs import files_read, open_scene, subjects
from bayes_gui.cli.outputs import check_output, complain
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.memo import Memo
from engine.files import batch
from engine.files.file_kinds import REPORT
from engine.files.report import Report, as_text
from engine.files.workspaces import SCENE_KINDS, analysis_type, report_of
from engine.lessons.lesson import Lesson


def report(options: Namespace) -> int:
    files, status = batch.expanded(subjects(options)), 0

    def outcomes() -> Iterator[tuple[str, batch.Outcome]]:
        nonlocal status
        for pair in zip(files, batch.outcomes(files, partial(_numbers, options)), strict=True):
            if isinstance(pair[1], InputError):
                status = complain(pair[1])
            yield pair

    def texts() -> Iterator[str]:
        if options.csv:
            from engine.files.batch_table import as_csv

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
            check_output(options.output, REPORT, *files, *files_read(options))
            if Path(options.output).suffix.lower() == ".bayes":  # as after `-o *.bayes`
                raise InputError("a report cannot take the place of a scene")
            encoding = "utf-8-sig" if options.csv else "utf-8"  # or Excel garbles names
            if text := "".join(texts()):
                write_atomically(Path(options.output), text.encode(encoding, "backslashreplace"))
    except InputError as error:
        return complain(error)
    return status


def _numbers(options: Namespace, file: str, memo: Memo) -> Report:
    scene, notes = open_scene(file, options)
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    with about_file(file):
        if not SCENE_KINDS[kind := scene.kind].report:
            raise InputError(f"this is a {kind}; `bayes-explorer query` prints its beliefs")
        analysis = analysis_type(kind)(scene, memo=memo.child(kind))
        at = [_point(text) for text in options.at]
        numbers = report_of(
            kind, analysis, at=at, all_scores=options.all_scores, parameters=options.parameters
        )
    return numbers | {"notes": [*notes, *numbers["notes"]]}


def _point(text: str) -> list[str]:
    """The values between the commas. A word that has a comma is in double quotes."""
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))

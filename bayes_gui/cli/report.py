"""What `report` does. It imports no Qt."""

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bayes_gui.cli.inputs import files_read, open_scene, refuse, subjects
from bayes_gui.cli.outputs import check_output, complain
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.memo import Memo
from engine.files import batch
from engine.files.file_kinds import ANSWERS, REPORT
from engine.files.report import Report, aligned, as_text
from engine.files.workspaces import SCENE_KINDS, analysis_type, report_of
from engine.lessons.lesson import Lesson
from engine.scene.scene import Scene


def report(options: Namespace) -> int:
    files, status = batch.expanded(subjects(options)), 0
    is_answers = options.csv and options.predict is not None

    def outcomes() -> Iterator[tuple[str, batch.Outcome]]:
        nonlocal status
        for pair in zip(files, batch.outcomes(files, partial(_numbers, options)), strict=True):
            if isinstance(pair[1], InputError):
                status = complain(pair[1])
            yield pair

    def texts() -> Iterator[str]:
        if is_answers:
            from engine.files.prediction import answers_as_csv

            answers = [(file, n["predicted"]) for file, n in outcomes() if isinstance(n, dict)]
            for note in dict.fromkeys(note for _, each in answers for note in each.notes):
                print(f"{options.predict}: {note}", file=sys.stderr)  # CSV has no place for it
            yield answers_as_csv(answers, by_file=len(files) > 1) if answers else ""
            return
        if options.csv:
            from engine.files.batch_table import as_csv

            yield as_csv(outcomes())
            return
        for file, numbers in outcomes():
            if isinstance(numbers, dict):
                yield (_as_json if options.json else _as_text)(file, numbers)

    if options.output is None:
        for text in texts():
            print(text, end="", flush=True)
        return status
    try:
        with about_file(options.output):
            kind = ANSWERS if is_answers else REPORT
            check_output(options.output, kind, *files, options.predict, *files_read(options))
            if Path(options.output).suffix.lower() == ".bayes":  # as after `-o *.bayes`
                raise InputError("a report cannot take the place of a scene")
            encoding = "utf-8-sig" if options.csv else "utf-8"  # or Excel garbles names
            if text := "".join(texts()):
                write_atomically(Path(options.output), text.encode(encoding, "backslashreplace"))
    except InputError as error:
        return complain(error)
    return status


def _as_json(file: str, numbers: Report) -> str:
    line = json.dumps({"file": file, **numbers}, allow_nan=False, default=lambda p: p.as_data())
    return f"{line}\n"


def _as_text(file: str, numbers: Report) -> str:
    blocks = [as_text(numbers)]
    if answers := numbers.get("predicted"):
        blocks += [aligned(answers.as_rows()), f"  {answers.summary}"]
    return f"{file}\n" + "".join(f"{block}\n\n" for block in blocks)


def _numbers(options: Namespace, file: str, memo: Memo) -> Report:
    scene, notes = open_scene(file, options)
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    with about_file(file):
        if not SCENE_KINDS[kind := scene.kind].report:
            raise InputError(f"this is a {kind}; `bayes-explorer query` prints its beliefs")
        if not isinstance(scene, Scene):
            refuse(options, ("predict",), f"a {kind} scene")
        analysis = analysis_type(kind)(scene, memo=memo.child(kind))
        at = [_point(text) for text in options.at]
        numbers = report_of(
            kind, analysis, at=at, all_scores=options.all_scores, parameters=options.parameters
        )
        if options.predict is not None:
            from engine.files.prediction import predict

            numbers["predicted"] = answers = predict(analysis, options.predict)
            numbers["notes"] += [f"{options.predict}: {note}" for note in answers.notes]
    return numbers | {"notes": [*notes, *numbers["notes"]]}


def _point(text: str) -> list[str]:
    """The values between the commas. A word that has a comma is in double quotes."""
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))

"""What `report` does. It imports no Qt."""

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from bayes_gui.cli.inputs import files_read, open_scene, refuse, subjects
from bayes_gui.cli.outputs import check_output, complain
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.memo import Memo
from engine.files import batch
from engine.files.file_kinds import ANSWERS, REPORT
from engine.files.report import Report
from engine.files.report_text import aligned, as_text, assignments, sweep_as_text
from engine.files.workspaces import SCENE_KINDS, analysis_type, report_of
from engine.lessons.lesson import Lesson
from engine.scene.scene import Scene


def report(options: Namespace) -> int:
    files, status = batch.expanded(subjects(options)), 0
    is_answers = options.csv and options.predict is not None

    def by_file() -> Iterator[tuple[str, Sequence[batch.Outcome]]]:
        nonlocal status
        for pair in zip(files, batch.outcomes(files, partial(_reports, options)), strict=True):
            if isinstance(first := pair[1][0], InputError):
                status = complain(first)
            yield pair

    def outcomes() -> Iterator[tuple[str, batch.Outcome]]:
        return ((file, each) for file, found in by_file() for each in found)

    def texts() -> Iterator[str]:
        if is_answers:
            from engine.files.prediction import answers_as_csv

            answers = [(_title(f, n), n["predicted"]) for f, n in outcomes() if isinstance(n, dict)]
            for note in dict.fromkeys(note for _, each in answers for note in each.notes):
                print(f"{options.predict}: {note}", file=sys.stderr)  # CSV has no place for it
            is_several = len(files) > 1 or options.vary is not None
            yield answers_as_csv(answers, by_file=is_several) if answers else ""
            return
        if options.csv:
            from engine.files.batch_table import as_csv

            yield as_csv(outcomes())
            return
        for file, found in by_file():
            reports = [each for each in found if isinstance(each, dict)]
            yield from ((_as_json if options.json else _as_text)(file, each) for each in reports)
            if reports and options.vary is not None and not options.json:
                yield f"{file}, every value\n{sweep_as_text(reports)}\n\n"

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
    return f"{_title(file, numbers)}\n" + "".join(f"{block}\n\n" for block in blocks)


def _title(file: str, numbers: Report) -> str:
    return ", ".join([file, *assignments(numbers.get("varied", {}))])


def _reports(options: Namespace, file: str, memo: Memo) -> list[Report]:
    """The file's report, or one for each value of `--vary`."""
    scene, notes = open_scene(file, options)
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    with about_file(file):
        if not SCENE_KINDS[kind := scene.kind].report:
            raise InputError(f"this is a {kind}; `bayes-explorer query` prints its beliefs")
        numbers_of = partial(_numbers, options, notes)
        if not isinstance(scene, Scene):
            refuse(options, ("predict", "vary"), f"a {kind} scene")
        elif options.vary is not None:
            from engine.files.report_sweep import varied_reports

            return varied_reports(scene, options.vary, numbers_of, memo.child(kind))
        return [numbers_of(analysis_type(kind)(scene, memo=memo.child(kind)))]


def _numbers(options: Namespace, notes: Sequence[str], analysis: Any) -> Report:
    at, kind = [_point(text) for text in options.at], analysis.scene.kind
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

"""The `bayes-explorer` command.

NumPy and Qt are imported late: the first so that its threads can be limited beforehand, the
second so that `report` never pays for it.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from bayes_gui.version import VERSION

COMMANDS = "report", "render", "query"
INTERRUPTED, NO_READER = 130, 141  # the statuses that a shell gives for these signals


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.splitlines())}\n")


def use_one_blas_thread() -> None:
    """The matrices are small: more threads would only contend with the window for the cores."""
    for variable in "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ.setdefault(variable, "1")


def main(arguments: Sequence[str] | None = None) -> int:
    use_one_blas_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a class may have any name
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments == ["self-test"]:
        from bayes_gui.cli.self_test import self_test

        return self_test()
    if arguments[:-1] == ["--read-in-subprocess"]:  # how a frozen build starts its child process
        from engine.core.subprocess_reader import serve

        return serve(arguments[1])
    if arguments and arguments[0] in COMMANDS:
        return _run_command(arguments[0], _joined(arguments[1:]))

    parser = Parser(
        prog="bayes-explorer",
        usage="%(prog)s [FILE]\n       %(prog)s {report,render,query} FILE [options]\n"
        "       %(prog)s self-test",
        description="Explore Bayesian classification and decision theory.",
        epilog="`report` prints a file's numbers and `render` draws its figure; `query` prints a "
        "network's beliefs. Each has a --help. `self-test` checks an installation.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a scene, table, network or lesson")
    parser.add_argument("--version", action="version", version=f"Bayes Explorer {VERSION}")
    options, rest = parser.parse_known_args(arguments)
    if rest:
        commands = ", ".join(COMMANDS)
        parser.error(f"“{rest[0]}” needs one of {commands} first; the window takes only one FILE")
    from bayes_gui.window.app import run

    _tune_memory()
    return run(options.file)


def _tune_memory() -> None:
    from engine.core.arrays import reuse_freed_memory

    reuse_freed_memory()


def _run_command(command: str, arguments: list[str]) -> int:
    parser = {"report": _report_parser, "render": _render_parser, "query": _query_parser}[command]
    options = parser().parse_intermixed_args(arguments)
    if command != "query" and (fault := _fault_in(command, options)):
        parser().error(fault)
    _tune_memory()
    try:
        if command == "query":
            from bayes_gui.cli.query import query

            return query(options)
        if command == "render":
            from bayes_gui.cli.render import render

            return render(options)
        from bayes_gui.cli.report import report

        return report(options)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return NO_READER


def _fault_in(command: str, options: argparse.Namespace) -> str | None:
    if options.one_class_each and len(options.files) < 2:
        return "--one-class-each needs a file for each class; for one file, try --layout classes"
    if command == "render" and options.files[1:] and not options.one_class_each:
        return "one FILE is drawn, unless --one-class-each joins several"
    if options.test_labels is not None and options.test is None:
        return "--test-labels needs --test"
    return None


def _report_parser() -> Parser:
    parser = Parser(prog="bayes-explorer report", description="Print each file's numbers.")
    add, form = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("files", nargs="+", metavar="FILE", help="a scene, a table, or a folder of scenes")
    form("--json", action="store_true", help="print one JSON object a line")
    form(
        "--csv",
        action="store_true",
        help="print a table with a row for each file, or each row of --predict",
    )
    add("-o", "--output", metavar="OUT", help="write to this file instead")
    add("--at", action="append", default=[], metavar="X,Y", help="a point; ? if missing")
    add("--predict", metavar="FILE", help="classify this table's rows, which need no label")
    add("--vary", metavar="NAME=V,V,...", help="a model setting, points, features or prior")
    add("--all-scores", action="store_true", help="add cross-validation and the model's own error")
    add("--parameters", action="store_true", help="add the fitted parameters")
    return _with_scene_options(parser)


def _render_parser() -> Parser:
    parser = Parser(prog="bayes-explorer render", description="Draw a figure or an animation.")
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a scene, a table, a network or a lesson")
    add("-o", "--output", required=True, metavar="OUT", help="a .png, .svg, .pdf or .gif file")
    add("--view", metavar="NAME,...", help="such as plane,roc; a wrong name lists them all")
    add("--size", metavar="WIDTHxHEIGHT", help="in pixels")
    add("--text-scale", default="1", metavar="FACTOR", help="of text, lines and markers")
    add("--theme", choices=("light", "dark", "contrast"), default="light")
    add(
        "--animate",
        choices=("prior", "sweep", "fit", "turn", "learning", "lesson"),
        help="what a .gif shows",
    )
    add("--sweep", metavar="CLASS", help="the class whose prior is swept")
    add("--vary", metavar="NAME", help="for the view sweep: a setting, points, features or prior")
    add("--frames", metavar="N", help="of a sweep or a turn, or at most of a fit")
    return _with_scene_options(parser)


def _with_scene_options(parser: Parser) -> Parser:
    group = parser.add_argument_group("the scene")
    add = group.add_argument
    for option, role in ("--x", "horizontal axis"), ("--y", "vertical axis"), ("--label", "class"):
        add(option, metavar="COLUMN", help=f"the {role}: a name, or a number from 1")
    add("--sheet", metavar="NAME", help="of a workbook: a name, or a number from 1")
    add("--labels", metavar="FILE", help="the labels, one for each row, in a file of their own")
    joined = group.add_mutually_exclusive_group().add_argument
    joined("--one-class-each", action="store_true", help="join the files: each is a class")
    layouts = "plain", "classes", "train-test"
    joined("--layout", choices=layouts, help="how sheets, matrices or groups of columns are joined")
    add("--points-in", choices=("rows", "columns"), help="columns, if each row is a feature")
    add("--step", metavar="N", help="of a lesson, from 1")
    fitted = group.add_mutually_exclusive_group().add_argument
    fitted("--features", type=_listed, metavar="COLUMN,...", help="fit exactly these columns")
    fitted("--all-features", action="store_true", help="fit every feature, not only the two axes")
    add("--test", metavar="FILE", help="a table of test points")
    add("--test-labels", metavar="FILE", help="their labels, in a file of their own")
    add("--model", metavar="KIND[,SETTING=VALUE]...", help="such as gaussian,shared=true")
    add("--priors", metavar="P,...", help="counted, equal, weights in order, or NAME=W,...")
    return parser


def _listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _query_parser() -> Parser:
    parser = Parser(prog="bayes-explorer query", description="Print every node's belief.")
    add = parser.add_argument
    add("network", metavar="NETWORK", help="a .bayes, BIF, XMLBIF, Hugin or GeNIe file")
    add("--given", action="append", default=[], metavar="NODE=STATE", help="an observation")
    add("--data", metavar="TABLE", help="fill the network's tables by counting these rows")
    add("--smoothing", metavar="A", help="added to every count; 1 by default")
    add("--sheet", metavar="NAME", help="of a workbook: a name, or a number from 1")
    add("-o", "--output", metavar="OUT", help="also save the network, as .bayes or .xml")
    add("--json", action="store_true", help="print one JSON object")
    return parser


def _joined(arguments: list[str]) -> list[str]:
    """`--at -1,2` as `--at=-1,2`, since argparse takes a value that starts with - for an option."""
    remaining = iter(arguments)
    return [f"{a}={next(remaining, '')}" if a in ("--at", "--priors") else a for a in remaining]

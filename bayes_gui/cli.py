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

COMMANDS = ("report", "render")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small: BLAS threads would only contend with the window for the cores.
    for variable in "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a class may have any name
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments == ["self-test"]:
        from bayes_gui.self_test import self_test

        return self_test()
    if arguments[:1] == ["query"]:
        options = _query_parser().parse_args(arguments[1:])
        from bayes_gui.network.query import query

        return query(options)
    if arguments and arguments[0] in COMMANDS:
        options = _command_parser(arguments[0]).parse_intermixed_args(_joined(arguments[1:]))
        from bayes_gui import commands

        return commands.report(options) if arguments[0] == "report" else commands.render(options)

    parser = Parser(
        prog="bayes-explorer",
        usage="%(prog)s [FILE]\n       %(prog)s {report,render,query} FILE [options]",
        description="Explore Bayesian classification and decision theory.",
        epilog="`report` prints a file's numbers and `render` draws its figure; `query` prints a "
        "network's beliefs. Each has a --help.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a scene, a table or a network")
    file = parser.parse_args(arguments).file
    from bayes_gui.app import run

    return run(file)


def _command_parser(command: str) -> Parser:
    parser = Parser(prog=f"bayes-explorer {command}")
    add = parser.add_argument
    if command == "report":
        parser.description = "Print the numbers of each scene or table."
        add("files", nargs="+", metavar="FILE")
        add("--json", action="store_true", help="print one JSON object a line")
        add("--at", action="append", default=[], metavar="X,Y", help="a point; ? if missing")
        add(
            "--all-scores",
            action="store_true",
            help="add cross-validation and the model's own error",
        )
    else:
        parser.description = "Draw the plane of a scene or table."
        add("file", metavar="FILE")
        add("-o", "--output", required=True, metavar="OUT", help="a .png file")
    for option, role in ("--x", "horizontal axis"), ("--y", "vertical axis"), ("--label", "class"):
        add(option, metavar="COLUMN", help=f"the {role}: a name, or a number from 1")
    add("--sheet", metavar="NAME", help="of a workbook: a name, or a number from 1")
    add("--all-features", action="store_true", help="fit every feature, not only the two axes")
    add("--test", metavar="FILE", help="a table of test points")
    add("--model", metavar="KIND[,SETTING=VALUE]...", help="such as gaussian,shared=true")
    add("--priors", metavar="P,...", help="counted, equal, or a weight for each class")
    return parser


def _query_parser() -> Parser:
    parser = Parser(prog="bayes-explorer query", description="Print every node's belief.")
    add = parser.add_argument
    add("network", metavar="NETWORK", help="a .bayes, BIF or XMLBIF file")
    add("--given", action="append", default=[], metavar="NODE=STATE", help="an observation")
    add("--json", action="store_true", help="print one JSON object")
    return parser


def _joined(arguments: list[str]) -> list[str]:
    """`--at -1,2` as `--at=-1,2`, since argparse takes a value that starts with - for an option."""
    remaining = iter(arguments)
    return [f"{a}={next(remaining, '')}" if a in ("--at", "--priors") else a for a in remaining]

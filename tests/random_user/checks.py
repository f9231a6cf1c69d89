"""What must hold whatever the user does."""

import math
import re
import sys
import threading
import traceback
import warnings
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from PySide6.QtCore import QPoint, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QTableView,
)

from engine.analysis.analysis import Analysis
from engine.digits.analysis import DigitsAnalysis
from engine.files.report import report
from random_user.controls import name_of, shown_in

NOT_FINITE = re.compile(r"(?<![^\W\d])(nan|inf)(?![^\W\d])")
OF_NO_SUBSTANCE = re.compile("This plugin does not support|outside target window|occurs outside")


@contextmanager
def watching(blame):
    """Tell `blame` of exceptions on any thread, warnings, and painted text that is not finite."""
    draw_text = QPainter.drawText

    def caught(error):
        blame("".join(traceback.format_exception(error)))

    def heard(kind, _context, message):
        if kind != QtMsgType.QtDebugMsg and not OF_NO_SUBSTANCE.search(message):
            blame(f"{''.join(traceback.format_stack(limit=4)[:-1])}Qt warns: {message}")

    def drawn(painter, *arguments):
        for text in arguments:
            if isinstance(text, str) and NOT_FINITE.search(text):
                blame(f"{''.join(traceback.format_stack(limit=4)[:-1])}“{text}” is painted")
        return draw_text(painter, *arguments)

    with ExitStack() as stack:
        for each in (
            patch.object(sys, "excepthook", lambda _, error, __: caught(error)),
            patch.object(sys, "unraisablehook", lambda fault: caught(fault.exc_value)),
            patch.object(threading, "excepthook", lambda fault: caught(fault.exc_value)),
            patch.object(QPainter, "drawText", drawn),
            warnings.catch_warnings(action="error"),
        ):
            stack.enter_context(each)
        warnings.filterwarnings("ignore", "path is deprecated", module="zia.*")
        stack.callback(qInstallMessageHandler, qInstallMessageHandler(heard))
        yield


def check_screen(window):
    for top in QApplication.topLevelWidgets():
        if top.isVisible() and not top.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            is_passing = top.windowType().name in ("Popup", "ToolTip")
            is_dialog = isinstance(top, QDialog | QMenu) and top.parentWidget()
            assert top is window or is_dialog or is_passing, f"{name_of(top)} is a stray window"
            for widget in shown_in(top):
                for text in filter(NOT_FINITE.search, _texts(widget)):
                    raise AssertionError(f"{name_of(widget)} shows “{text}”")


def _texts(widget):
    if isinstance(widget, QLabel | QLineEdit | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QTableView) and (first := widget.indexAt(QPoint())).isValid():
        model = widget.model()
        for row in range(first.row(), min(model.rowCount(), first.row() + 12)):
            for column in range(first.column(), min(model.columnCount(), first.column() + 12)):
                yield str(model.index(row, column).data())


def numbers(analysis):
    """As a flat list."""
    if isinstance(analysis, Analysis | DigitsAnalysis):
        return list(_leaves(report(analysis)))
    return list(_leaves(analysis.beliefs.is_possible and analysis.beliefs.all))


def check_same_numbers(first, second):
    for one, other in zip(first, second, strict=True):
        is_same = one == other or (
            type(one) is type(other) is float and math.isclose(one, other, abs_tol=1e-9)
        )
        assert is_same, f"{one} is reopened as {other}"


def _leaves(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    else:
        yield value

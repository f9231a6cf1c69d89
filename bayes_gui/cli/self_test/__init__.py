"""`bayes-explorer self-test`: use every part of the app once, with no display.

It shows that a build or an installation lacks no module, library or file. It leaves the user's
settings alone.
"""

import os
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory


def self_test() -> int:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QSettings, qInstallMessageHandler

    from bayes_gui.cli.self_test.checks import Checks

    faults: list[BaseException] = []
    sys.excepthook = lambda _, error, __: faults.append(error)
    qInstallMessageHandler(lambda *_: None)  # Qt remarks on all that it cannot do off screen
    passed = failed = 0
    with TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        checks = Checks(Path(folder))
        for name, check in checks.all():
            try:
                check()
            except Exception as error:
                faults.append(error)
            print(f"{'FAILED' if faults else 'ok':6} {name}", flush=True)
            if faults:
                traceback.print_exception(faults[0])
            passed, failed = passed + (not faults), failed + bool(faults)
            faults.clear()
        checks.window.stop()
    qInstallMessageHandler(None)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0

"""The app in a process of its own, which can be killed. A test sends it lines of Python."""

import ast
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent


def keep_data_in(folder, patch=setattr):
    """On every system, in place of the user's own log and recovery copies."""
    from PySide6.QtCore import QStandardPaths

    patch(QStandardPaths, "writableLocation", staticmethod(lambda _: str(folder)))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class RunningApp:
    """`home` holds its settings, and in `data` its log and recovery copies."""

    def __init__(self, home, *arguments):
        self.process = subprocess.Popen(
            [sys.executable, __file__, home, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
            encoding="utf-8",
        )

    def do(self, line):
        """Run a line within the window's event loop, as a slot is."""
        print(line, file=self.process.stdin, flush=True)

    def ask(self, expression):
        self.do(f"print(ascii(({expression})), flush=True)")
        return ast.literal_eval(self.process.stdout.readline())

    def until(self, expression):
        wait_for(lambda: self.ask(f"bool({expression})"))

    def status(self):
        self.process.communicate(timeout=60)
        return self.process.returncode

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()


def serve(home, *arguments):
    import numpy as np
    from PySide6.QtCore import QObject, QSettings, Qt, QTimer, Signal

    from bayes_gui.cli.main import main
    from bayes_gui.window.app import application
    from bayes_gui.window.main_window import MainWindow
    from bayes_gui.window.safety.offer import Offer
    from engine.scene import edits

    class Lines(QObject):
        read = Signal(str)

        def listen(self):
            with open(0, encoding="utf-8", closefd=False) as pipe:
                for line in pipe:
                    self.read.emit(line)

        def run(self, line):
            exec(line, names)

    def begin():
        window = next(w for w in app.topLevelWidgets() if isinstance(w, MainWindow))
        if window.files.reading.is_busy:
            QTimer.singleShot(10, begin)
            return
        names.update(window=window, offer=window.findChild(Offer))
        lines.read.connect(lines.run, Qt.ConnectionType.QueuedConnection)
        threading.Thread(target=lines.listen, daemon=True).start()

    def add_point(x):
        names["window"].document.edit("Add", edits.add_points, np.array([[x, 0.0]]), 0)

    keep_data_in(Path(home, "data"))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
    app, lines = application(), Lines()
    names = {"app": app, "add_point": add_point, "Path": Path, "QTimer": QTimer}
    QTimer.singleShot(0, lambda: QTimer.singleShot(0, begin))  # after the app's own first steps
    return main(arguments)


if __name__ == "__main__":
    raise SystemExit(serve(*sys.argv[1:]))

"""A private X server."""

import os
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def virtual_display(width, height):
    """Yields its name, for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{width}x{height}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def on_a_display(main, width, height):
    """Run a script's `main`; on Linux with no display, by starting it again under Xvfb."""
    if os.environ.get("DISPLAY") or sys.platform != "linux":
        return main()
    with virtual_display(width, height) as display:
        environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        sys.exit(subprocess.call([sys.executable, *sys.argv], env=environment))

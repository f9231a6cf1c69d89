"""A private X server."""

import subprocess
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

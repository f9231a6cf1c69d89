"""Watching a real screen for a program's first picture."""

import time

import numpy as np
from PIL import ImageGrab


def is_in_colour(display):
    """Whether most of the screen's middle is: the bare desktop and an empty window are grey."""
    screen = ImageGrab.grab(xdisplay=display)
    x, y = screen.width // 2, screen.height * 2 // 5
    middle = np.array(screen.crop((x - 150, y - 80, x + 150, y + 80)), int)
    return (np.ptp(middle, axis=2) > 20).mean() > 0.5


def wait_for_picture(process, display, seconds=60):
    deadline = time.monotonic() + seconds
    while not is_in_colour(display):
        assert process.poll() is None, f"it ended with status {process.returncode}"
        assert time.monotonic() < deadline, "no picture came"
        time.sleep(0.01)

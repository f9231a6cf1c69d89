"""A scene's main view as a picture file, drawn with no display."""

import os

from PySide6.QtCore import QBuffer

from bayes_gui.app import application
from bayes_gui.workspace import workspace_type
from engine.saved import Saved

RATIO = 2  # pixels to each unit of the window


def draw_figure(scene: Saved, **options: bool) -> bytes:
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": str(RATIO)}
    application()
    file = QBuffer()
    workspace_type(scene.kind).figure_of(scene, **options).grab().save(file, "PNG")
    return bytes(file.data().data())

"""The plane as a picture file, drawn with no display."""

import os

from PySide6.QtCore import QBuffer, QSize

from bayes_gui.app import application
from bayes_gui.document import Document
from bayes_gui.plane.layers import prepare_layers
from bayes_gui.plane.view import PlaneView
from engine.analysis import Analysis
from engine.scene import Scene

SIZE = QSize(800, 600)
RATIO = 2  # pixels to each of those units


def draw_figure(scene: Scene, *, all_features: bool = False) -> bytes:
    """A PNG. A model of more features than the plane has is drawn without regions."""
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": str(RATIO)}
    application()
    document = Document(scene)
    view = PlaneView(document, is_figure=True)
    view.resize(SIZE)
    view.show()
    analysis = Analysis(document.scene, all_features=all_features)
    view.show_result(prepare_layers(analysis, view.device_plane, view.devicePixelRatioF(), True))
    file = QBuffer()
    view.grab().save(file, "PNG")
    return bytes(file.data().data())

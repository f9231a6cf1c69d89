"""The offer that stands where test scores would be."""

from PySide6.QtWidgets import QPushButton

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.widgets.controls import button
from engine.analysis.splitting import held_out_shares, split
from engine.core.points import Role
from engine.scene.scene import Scene

TEST_SHARE = 0.3


def hold_out_button(document: PlaneDocument) -> QPushButton:
    tip = f"Keep {TEST_SHARE:.0%} of each class from the model, to score it on."
    return button("Hold out test points", tip, lambda: document.edit("Split points", _held_out))


def lacks_test_points(scene: Scene) -> bool:
    return len(scene.points) > 0 and not (scene.points.roles == Role.TEST.value).any()


def _held_out(scene: Scene) -> Scene:
    return split(scene, TEST_SHARE, held_out_shares(scene)[Role.VALIDATION])

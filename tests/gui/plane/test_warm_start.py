import numpy as np
from scenes import clouds, drawn

from engine import READY, Analysis
from engine.core.points import Role
from engine.models import MODELS
from engine.scene.edits import set_role
from engine.scene.truth_edits import resample


def test_held_out_points_leave_no_trace_in_the_warm_start(drive):
    driver = drive(drawn(*clouds(0, 2, 10)).but(model=MODELS["neural"]()))
    driver.keys("P")
    driver.trace((0.3, 0.2))
    driver.settle()
    assert driver.scene.start is not None
    driver.document.edit("Hold out", set_role, np.arange(0, 20, 3), Role.TEST)
    assert driver.scene.start is None


def test_a_new_sample_is_fitted_afresh(drive):
    scene = READY["Fish"]().but(model=MODELS["mixture"]())
    driver = drive(scene.but(start=Analysis(scene).learnt.start))
    assert driver.scene.start is not None
    driver.document.edit("New sample", resample)
    assert driver.scene.start is None

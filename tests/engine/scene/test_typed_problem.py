import pytest

from engine import READY
from engine.scene.sampling import is_edited
from engine.scene.typed_problem import add_class, set_dimensions


@pytest.mark.parametrize("title", READY)
def test_every_ready_scene_changes_its_features_and_takes_another_class(title):
    scene = READY[title]()
    for dimensions in 1, 2:
        before, scene = scene, set_dimensions(scene, dimensions)
        assert (scene.dimensions, scene.axis_names[0]) == (dimensions, before.axis_names[0])
        assert len(scene.points) == len(before.points)
        larger = add_class(scene)
        assert larger.truths[-1].dimensions == dimensions
        assert len(larger.points) > len(scene.points)
        assert not is_edited(larger)

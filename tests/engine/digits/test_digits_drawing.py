import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.digits import edits
from engine.digits.analysis import DigitsAnalysis
from engine.digits.drawing import pixels_of
from engine.digits.scene import DigitsScene
from engine.scene.datasets import digits
from tests.engine.digits.handwriting import HELD_OUT, drawings

THREE = np.array(edits.THREE)
UNIT = st.floats(0, 1)
STROKES = st.lists(st.lists(st.tuples(UNIT, UNIT), min_size=1, max_size=12), min_size=1, max_size=4)


def pixels(*strokes):
    return pixels_of(tuple(tuple(map(tuple, stroke)) for stroke in strokes))


@pytest.fixture(scope="module")
def written():
    labels, strokes = zip(*drawings(HELD_OUT, 40), strict=True)
    return np.array(list(map(pixels_of, strokes))), np.array(labels)


def test_shapes_that_nothing_was_tuned_to_are_mostly_recognised(written):
    images, labels = written
    right = DigitsAnalysis(DigitsScene()).whole.decide(images) == labels
    assert right.mean() > 0.9
    assert min(right[labels == digit].mean() for digit in range(10)) > 0.6


def test_drawings_have_the_ink_and_the_extent_of_the_data(written):
    ours, theirs = (images.reshape(-1, 8, 8) for images in (written[0], digits()[0]))
    assert ours.sum() / len(ours) == pytest.approx(theirs.sum() / len(theirs), rel=0.03)
    assert ours[:, [0, -1]].any(axis=2).all()
    assert not ours[:, :, [0, -1]].any()


def test_size_and_place_change_nothing():
    assert np.array_equal(pixels(THREE * 0.2 + [0.7, 0.05]), pixels(THREE))


def test_the_speed_of_the_pen_changes_nothing():
    slow = np.vstack([np.linspace(THREE[0], THREE[1], 200), THREE[2:]])
    assert np.array_equal(pixels(slow), pixels(THREE))


@pytest.mark.parametrize("slant", [-0.3, 0.2, 0.5])
def test_a_slanted_one_is_set_upright(slant):
    image = pixels([(0.5, 0.1), (0.5 + 0.8 * slant, 0.9)]).reshape(8, 8)
    centres = image @ np.arange(8) / image.sum(axis=1)
    assert centres == pytest.approx(3.5, abs=0.2)


def test_rows_run_down_and_columns_across():
    image = pixels([(0.2, 0.1), (0.2, 0.9), (0.7, 0.9)]).reshape(8, 8)  # an L
    assert image[7, 5] > 8 and image[1, 2] > 8
    assert not image[:5, 4:].any()


@given(STROKES)
def test_any_scribble_gives_pixels_like_the_data_s(strokes):
    image = pixels(*strokes)
    assert image.shape == (64,) and image.any()
    assert set(image) <= set(range(17))


def test_a_stroke_replaces_a_finished_drawing_but_adds_to_one_s_own():
    scene = edits.begin_stroke(edits.opening_scene(), (0.1, 0.1))
    scene = edits.begin_stroke(edits.extend_stroke(scene, (2, -1)), (0.5, 0.5))
    assert scene.strokes == (((0.1, 0.1), (1, 0)), ((0.5, 0.5),))


def test_the_brush_stays_inside_the_image_and_skips_nothing():
    assert edits.under_brush((0.99, 0.01), 3) == {6, 7, 14, 15}
    assert edits.under_brush((0.5, 0.5), 2) == {27, 28, 35, 36}
    assert edits.under_brush((-0.5, 0.5), 3) == set()
    assert edits.swept((0.01, 0.2), (0.99, 0.2), 1) == set(range(8, 16))

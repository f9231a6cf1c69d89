"""The surface beside a brute-force ray cast, and its heights beside SciPy's densities."""

import numpy as np
import pytest
from scenes import clouds, drawn, known, normal, written
from scipy.spatial.transform import Rotation
from scipy.stats import multivariate_normal

from engine import Analysis
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.files.animations import prior_sweep, with_one_height_axis
from engine.models import MODELS
from engine.scene.surface_view import SurfaceView
from engine.scene.truth_edits import adopt_fit
from engine.surface import frame as frames
from engine.surface.frame import Canvas, draw_surface
from engine.surface.terrain import interpolated

BELLS = ((-1, 1.5), [[0.5, 0.2], [0.2, 0.4]]), ((1.5, -0.5), [[0.9, -0.3], [-0.3, 0.6]])
PRIORS, LOW, HIGH = np.array([0.35, 0.65]), np.array([-4, -3]), np.array([4, 3])
CANVAS, SMALL = Canvas((480, 400)), Canvas((160, 140))
ANGLES = [(25, 30), (0, 12), (90, 45), (140, 20), (217, 8), (305, 65)]
WHITE = -1


def hills(height="joint", turn=25, tilt=30, **fields):
    """Two unlike hills, red and blue, with no symmetry."""
    scene = known(*(normal(*bell) for bell in BELLS), priors=PRIORS.tolist(), **fields)
    inks = zip(scene.classes, ("#ff0000", "#0000ff"), strict=True)
    scene = scene.but(classes=[{"name": c.name, "truth": c.truth, "colour": i} for c, i in inks])
    return scene.viewed(bounds=((-4, 4), (-3, 3)), surface=SurfaceView(height, turn, tilt))


def joints(points):
    pairs = zip(PRIORS, BELLS, strict=True)
    return np.array([prior * multivariate_normal(*bell).pdf(points) for prior, bell in pairs])


def channels(frame, pixels):
    columns, rows = (np.asarray(pixels) / frame.raster.step).astype(int).T
    return frame.raster.image[rows, columns, None] >> np.array([16, 8, 0]) & 255


class World:
    """The same hills in three dimensions. The ground is 1.6 by 1.2, round the origin."""

    def __init__(self, frame, turn, tilt):
        self.camera = frame.raster.camera
        self.unit = self.camera.axis / frame.scale.high
        self.to_eye = Rotation.from_euler("zx", [-turn, tilt - 90], degrees=True)
        self.towards_eye = self.to_eye.inv().apply([0, 0, 1])

    def lifted(self, points):
        return np.column_stack([points / 5, self.unit * joints(points).max(axis=0)])

    def pixels(self, spots):
        return self.camera.centre + self.to_eye.apply(spots)[:, :2] * [1, -1] * self.camera.zoom

    def clearance(self, spots):
        """How far each is above the surface; infinite if it is not over the ground."""
        points = 5 * spots[..., :2]
        is_over = ((points >= LOW) & (points <= HIGH)).all(axis=-1)
        return np.where(is_over, spots[..., 2] - self.unit * joints(points).max(axis=0), np.inf)


@pytest.mark.parametrize(("turn", "tilt"), ANGLES)
def test_each_pixel_shows_what_a_ray_through_it_meets_first(turn, tilt):
    frame = draw_surface(Analysis(hills("joint", turn, tilt)), CANVAS)
    world, pixels = (
        World(frame, turn, tilt),
        np.random.default_rng(0).integers(0, (480, 400), (900, 2)),
    )
    across = (pixels + 0.5 - world.camera.centre) * [1, -1] / world.camera.zoom
    starts = world.to_eye.inv().apply(np.column_stack([across, np.zeros(len(across))]))
    rays = starts[:, None] + np.linspace(1.4, -1.4, 700)[:, None] * world.towards_eye
    is_solid = (world.clearance(rays) < 0) & (rays[..., 2] > -0.004)
    hits = 5 * rays[np.arange(len(rays)), is_solid.argmax(axis=1), :2]
    expected = np.where(is_solid.any(axis=1), joints(hits).argmax(axis=0), -1)
    red, _, blue = channels(frame, pixels).T
    found = np.where(red == blue, -1, blue > red)
    assert np.bincount(expected + 1).min() > 10
    assert np.count_nonzero(found != expected) <= 8  # at an edge, or on a cut side

    picks = [frame.pick(tuple(pixel + 0.5)) for pixel in pixels[expected >= 0][:100]]
    pairs = zip(picks, hits[expected >= 0], strict=False)
    assert (
        np.mean([pick is not None and np.allclose(pick, hit, atol=0.1) for pick, hit in pairs])
        > 0.93
    )


@pytest.mark.parametrize("settled", [True, False])
@pytest.mark.parametrize(("turn", "tilt"), ANGLES)
def test_a_point_is_projected_and_hidden_just_if_a_hill_is_in_front(turn, tilt, settled):
    frame = draw_surface(Analysis(hills("joint", turn, tilt)), CANVAS, settled)
    world, points = World(frame, turn, tilt), np.random.default_rng(1).uniform(LOW, HIGH, (600, 2))
    spots, found = world.lifted(points), frame.locate(points)
    rays = spots[:, None] + np.linspace(0.002, 2, 400)[:, None] * world.towards_eye
    is_hidden, is_seen = world.clearance(rays).min(axis=1) < 0, ~np.isnan(found[:, 0])
    assert is_hidden.sum() > 15
    assert np.mean(is_seen == is_hidden) < 0.025
    np.testing.assert_allclose(
        found[is_seen], world.pixels(spots)[is_seen], atol=0.6 if settled else 1
    )


def test_seen_from_above_and_unturned_it_is_the_plane():
    frame = draw_surface(Analysis(hills(turn=0, tilt=90)), CANVAS)
    red_peak, blue_peak = peaks = frame.locate([BELLS[0][0], BELLS[1][0]])
    assert (red_peak < blue_peak).all()  # to the left and higher up
    np.testing.assert_allclose(channels(frame, peaks)[0], (255, 21, 21), atol=8)
    assert channels(frame, peaks)[1].argmax() == 2
    np.testing.assert_allclose([*frame.names[0], *frame.names[1]], peaks, atol=10)
    assert np.isnan(frame.locate([(4.1, 0), (np.nan, 0)])).all()
    assert frame.pick((1, 1)) is None


@pytest.mark.parametrize("height", ["density", "joint", "posterior", "risk"])
def test_heights_are_the_textbooks(height):
    loss = np.array([[0, 3], [1, 0], [0.4, 0.4]])
    frame = draw_surface(Analysis(hills(height, loss=loss[:2].tolist(), reject=0.4)), CANVAS)
    points = np.random.default_rng(2).uniform(LOW, HIGH, (500, 2))
    points[:2] = [mean for mean, _ in BELLS]
    joint = joints(points)
    expected = {
        "density": (joint / PRIORS[:, None]).max(axis=0),
        "joint": joint.max(axis=0),
        "posterior": (joint / joint.sum(axis=0)).max(axis=0),
        "risk": (loss @ (joint / joint.sum(axis=0))).min(axis=0),
    }[height]
    _, low, high, _ = frame.scale
    found = low + (high - low) * interpolated(frame.raster.levels, *frame.on_ground(points).T)[0]
    assert np.quantile(abs(found - expected), 0.98) < 0.004 * high
    assert 0.85 * high < expected.max() <= high * (1 + 1e-6)
    assert 2 in frame.names  # reject


def test_the_boundary_lies_where_the_risks_are_equal():
    frame = draw_surface(Analysis(hills(tilt=90, loss=[[0, 4], [1, 0]])), CANVAS)
    vertices = frame.boundary[~np.isnan(frame.boundary[:, 0])][1:-1]
    red, blue = joints([frame.pick(tuple(pixel)) for pixel in vertices])
    assert len(vertices) > 5
    np.testing.assert_allclose(np.log(red / blue), np.log(4), atol=0.25)


@pytest.mark.parametrize(
    ("height", "weights"), [("density", PRIORS), ("joint", (1, 1)), ("posterior", (1, 1))]
)
def test_the_colour_is_the_decision_and_a_line_marks_where_the_hills_meet(height, weights):
    loss = np.array([[0, 30], [1, 0]])
    frame = draw_surface(Analysis(hills(height, tilt=90, loss=loss.tolist())), CANVAS)
    points = np.random.default_rng(3).uniform(0.95 * LOW, 0.95 * HIGH, (2000, 2))
    decided = (loss @ joints(points)).argmin(axis=0)
    red, _, blue = channels(frame, frame.locate(points)).T
    assert np.count_nonzero(decided != joints(points).argmax(axis=0)) > 50
    assert np.count_nonzero((blue > red) != decided) < 10
    vertices = frame.valleys[~np.isnan(frame.valleys[:, 0])][1:-1]
    red, blue = joints([frame.pick(tuple(pixel)) for pixel in vertices])
    assert np.median(abs(np.log(red / weights[0] / (blue / weights[1])))) < 0.05


@pytest.mark.parametrize(
    "scene", [hills(), hills(reject=0.2), hills("risk", loss=[[0, 9], [1, 0]])]
)
def test_no_valley_is_drawn_unless_the_decision_overrules_a_hill(scene):
    assert not len(draw_surface(Analysis(scene), SMALL).valleys)


def test_a_hill_keeps_its_name_when_the_other_class_is_decided_on_it():
    frame = draw_surface(Analysis(hills(tilt=90, loss=[[0, 1e4], [1, 0]])), CANVAS)
    assert channels(frame, frame.names[0]).argmax() == 2
    np.testing.assert_allclose(frame.names[0], frame.locate([BELLS[0][0]]), atol=10)


def test_a_class_with_no_prior_keeps_its_density():
    frame = draw_surface(Analysis(hills("density").but(priors=(0, 1))), SMALL)
    peak = multivariate_normal(*BELLS[0]).pdf(BELLS[0][0])
    assert frame.raster.levels.max() * frame.scale.high == pytest.approx(peak, rel=0.01)


def test_turning_evaluates_no_model_and_keeps_the_zoom(monkeypatch):
    memo, scene = Memo(), hills()
    first, settled = (
        draw_surface(Analysis(scene, memo=memo), SMALL, each) for each in (False, True)
    )
    monkeypatch.delattr(frames, "sample_terrain")
    turned = scene.viewed(surface=SurfaceView(turn=80))
    frame = draw_surface(Analysis(turned, memo=memo), SMALL, False)
    assert (frame.scale, frame.raster.camera.zoom) == (settled.scale, settled.raster.camera.zoom)
    assert (frame.raster.image != first.raster.image).any()


def test_a_held_scale_is_kept_for_its_own_height_only():
    held = draw_surface(Analysis(hills()), SMALL).scale
    grown = draw_surface(Analysis(hills().but(priors=(0.99, 0.01))), SMALL, held=held)
    assert grown.scale == held
    assert grown.raster.levels.max() > 2
    assert draw_surface(Analysis(hills("risk")), SMALL, held=held).scale.high == pytest.approx(0.5)


def test_a_prior_sweep_has_one_axis_that_holds_every_hill():
    analysis = Analysis(hills())
    shots = with_one_height_axis(analysis, prior_sweep(analysis, frames=3))
    first, middle, last = (draw_surface(Analysis(shot.scene), SMALL) for shot in shots)
    assert first.raster.camera == middle.raster.camera == last.raster.camera
    peaks = [frame.raster.levels.max() for frame in (first, middle, last)]
    assert 0.9 < peaks[0] < 1
    assert peaks[1] / peaks[0] == pytest.approx(0.5 / 0.98, rel=0.01)


@pytest.mark.parametrize("kind", MODELS)
def test_every_model_has_a_surface(kind):
    scene = drawn([(0, 0), (1, 0.2), (0.3, 1), (1, 1.4)], [(5, 4), (6, 4.5), (5.2, 6), (6.4, 5)])
    scene = adopt_fit(scene, Analysis(scene).fit) if kind == "truth" else scene
    scene = scene.but(model=kind).viewed(surface=SurfaceView(tilt=80))
    for settled in False, True:
        frame = draw_surface(analysis := Analysis(scene), SMALL, settled)
        assert frame.scale.height == ("joint" if analysis.has_density else "posterior")
        assert set(frame.names) == {0, 1}
        assert np.isfinite(frame.boundary).any()


@pytest.mark.parametrize("classes", [1, 32])
@pytest.mark.parametrize("height", ["density", "joint", "posterior", "risk"])
def test_few_and_many_classes_fit_the_picture(classes, height):
    scene = drawn(*clouds(0, classes, 12, spread=20)).viewed(surface=SurfaceView(height, 45, 60))
    frame = draw_surface(Analysis(scene), Canvas((300, 200), (2, 2, 2, 2)))
    image = frame.raster.image
    assert (image[[0, -1]] == WHITE).all() and (image[:, [0, -1]] == WHITE).all()
    assert (image[frame.raster.box] != WHITE).sum() == (image != WHITE).sum()
    assert len(frame.names) >= 0.9 * classes


@pytest.mark.parametrize("size", [(1, 1), (3, 300), (160, 140)])
@pytest.mark.parametrize("unit", [1e-100, 1, 1e90])
def test_any_units_and_any_room_give_the_same_hills(unit, size):
    plain, scaled = (
        draw_surface(Analysis(drawn(*(k * each for each in clouds(0, 2, 20)))), Canvas(size))
        for k in (1, unit)
    )
    np.testing.assert_allclose(scaled.raster.levels, plain.raster.levels, atol=0.01)


def test_an_empty_scene_is_level_ground():
    frame = draw_surface(Analysis(written(classes=[{"name": "a"}, {"name": "b"}])), SMALL)
    assert frame.is_empty and not frame.names and not frame.raster.levels.any()
    assert (frame.raster.image != WHITE).any()


def test_a_tilt_from_below_is_refused():
    with pytest.raises(InputError, match="tilt"):
        SurfaceView(tilt=-10)

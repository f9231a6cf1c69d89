"""The line view's numbers, against closed forms and against the plane."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn, fish, known, normal
from scipy import integrate, special, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

from engine.analysis.analysis import Analysis
from engine.core.memo import Memo
from engine.line.axis import Axis, chosen_axis, heading, with_line
from engine.line.marginal import projected
from engine.line.panes import curve_values
from engine.line.section import LikelihoodRatios, section_of, without_threshold
from engine.models import MODELS
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import Sampler
from engine.plane.viewport import Viewport
from engine.scene import edits

WIDE = ((-6.0, 8.0), (-4.0, 4.0))


def section(scene, bounds=WIDE, fine=True, probe=(0.0, 0.0), **settings):
    scene = with_line(scene.viewed(probe=probe), **settings)
    return section_of(Analysis(scene), bounds, fine=fine)


def unequal(mean, **fields):
    return known(normal((0, 0)), normal((mean, 0), [[4, 0], [0, 1]]), **fields)


@pytest.mark.parametrize("kind", ["projection", "slice"])
@pytest.mark.parametrize(
    ("mean", "roots", "error"),
    [(2, [-2.570917, 1.237584], 0.226694), (0, [-1.359556, 1.359556], 0.338663)],
)
def test_the_wider_class_owns_both_tails(kind, mean, roots, error):
    found = section(unequal(mean), kind=kind)
    assert found.regions.edges == pytest.approx(roots, abs=1e-6)
    assert found.regions.actions.tolist() == [1, 0, 1]
    assert found.scores.error == pytest.approx(error, abs=2e-6)
    rough = section(unequal(mean), fine=False, kind=kind)
    assert rough.regions.edges == pytest.approx(roots, abs=5e-4)
    assert rough.scores.error == pytest.approx(error, abs=1e-4)


@pytest.mark.parametrize(("prior", "crossings"), [(0.1, 0), (0.2042, 0), (0.2043, 2)])
def test_a_rare_narrow_class_loses_its_region(prior, crossings):
    found = section(unequal(2, priors=[prior, 1 - prior]))
    assert len(found.regions.edges) == crossings
    assert found.regions.actions[0] == 1
    assert found.scores.error == pytest.approx(prior, abs=2e-6)


def test_a_threshold_off_the_crossing_adds_its_excess():
    scene = fish(priors=[2, 1])
    best, moved = section(scene), section(scene, threshold=1.0)
    assert best.regions.edges == pytest.approx([1.346574], abs=1e-6)
    assert (best.scores.error, best.excess) == (pytest.approx(0.144953, abs=1e-6), None)
    assert moved.scores.error == pytest.approx(0.158655, abs=1e-6)
    assert moved.excess == pytest.approx(0.158655 - 0.144953, abs=2e-6)
    assert moved.bayes_regions.edges == pytest.approx([1.346574], abs=1e-6)


def test_losses_move_the_boundary_and_give_the_risk():
    found = section(fish(priors=[2, 1], loss=[[0, 5], [1, 0]]))
    assert found.regions.edges == pytest.approx([0.541855], abs=1e-6)
    assert (found.scores.risk, found.scores.error) == pytest.approx((0.316640, 0.220106), abs=2e-6)


def test_reject_opens_a_band_that_is_no_error():
    found = section(fish(reject=0.2))
    assert found.regions.edges == pytest.approx([0.306853, 1.693147], abs=1e-6)
    assert (found.scores.rejected, found.scores.error) == pytest.approx(
        (0.334264, 0.0452137), abs=2e-6
    )


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("gap", "error", "hits"),
    [
        (0.5, 0.401294, 0.126135),
        (1, 0.308538, 0.259511),
        (2, 0.158655, 0.638760),
        (3, 0.0668072, 0.912315),
    ],
)
def test_detection_rates_follow_d_prime(side, gap, error, hits):
    scene = known(normal((0, 0)), normal((side * gap, 0)))
    assert section(scene).scores.error == pytest.approx(error, abs=2e-6)
    strict = section(scene, threshold=side * 1.644854)
    assert strict.outcomes == pytest.approx((hits, 1 - hits, 0.05, 0.95), abs=2e-6)
    assert strict.separation == (pytest.approx(gap), True)


def test_unequal_variances_have_no_d_prime():
    assert section(unequal(2)).separation == (pytest.approx(2 / 2.5**0.5), False)


def test_zooming_changes_no_area():
    zoomed = section(unequal(2), ((5.0, 5.001), (0.0, 1.0)))
    assert zoomed.scores.error == pytest.approx(0.226694, abs=2e-6)


def test_a_slice_moves_with_the_line_and_a_projection_does_not():
    scene = known(normal((0, 0), [[1, 1], [1, 8]]), normal((4, 0), [[2, 0], [0, 2]]))
    for x in 2.0, 60.0:
        means, variances = section(scene, probe=(x, 0.0), along="y", kind="slice").moments
        assert (*means, *variances) == pytest.approx((x, 0, 7, 2), abs=1e-5)
        whole = section(scene, probe=(x, 0.0), along="y")
        assert whole.moments[1] == pytest.approx([8, 2], abs=1e-5)
        assert whole.scores.error == pytest.approx(0.338663, abs=2e-6)
    assert section(scene, ((-9, 9), (-1, 1)), kind="slice").regions.edges == pytest.approx(
        [-7.721203, 1.49898], abs=1e-6
    )


def test_a_turned_projection_has_the_projected_variance():
    found = section(known(normal((1, 2), [[1, 0.8], [0.8, 1]])), along="drawn", angle=45)
    assert np.ravel(found.moments) == pytest.approx([3 / 2**0.5, 1.8], abs=1e-5)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_fisher_direction_is_scikit_learns(classes):
    points = clouds(3, classes, 60)
    labels = np.repeat(range(classes), 60)
    theirs = LinearDiscriminantAnalysis().fit(np.vstack(points), labels).scalings_[:, 0]
    axis = chosen_axis(Analysis(with_line(drawn(*points), along="fisher")))
    assert abs(theirs @ axis.direction) == pytest.approx(np.linalg.norm(theirs), rel=1e-9)
    assert (points[-1].mean(axis=0) - points[0].mean(axis=0)) @ axis.direction > 0


def fitted(**model):
    return Analysis(drawn(*clouds(1, 2, 40), model=model)).learnt.densities[0]


def true(kind, **fields):
    return known({"kind": kind, "centre": [1, -1], "axes": [[2, 0.5], [-0.3, 1]], **fields}).truths[
        0
    ]


@pytest.mark.parametrize("degrees", [0, 90, 180, 33, 290])
@pytest.mark.parametrize(
    "make",
    [
        lambda: fitted(kind="mixture"),
        lambda: fitted(kind="parzen"),
        lambda: fitted(kind="parzen", bandwidth=0.01),
        lambda: fitted(kind="naive-bayes", marginal="laplace"),
        lambda: fitted(kind="naive-bayes", marginal="histogram"),
        lambda: fitted(kind="naive-bayes", marginal="binary"),
        lambda: true("ring"),
        lambda: true("uniform-sum"),
    ],
)
def test_a_projected_density_is_that_of_projected_draws(make, degrees):
    density, axis = make(), Axis(heading(degrees))
    shadow = projected(density, axis)
    places = np.unique([np.linspace(*each, 2001) for each in shadow.intervals])
    below = integrate.cumulative_trapezoid(np.exp(shadow.log_density(places)), places, initial=0)
    draws = density.sample(np.random.default_rng(0), 100_000) @ axis.direction
    assert below[-1] == pytest.approx(1, abs=4e-3)
    assert stats.kstest(draws, lambda at: np.interp(at, places, below)).statistic < 0.009


@pytest.mark.parametrize(("count", "bandwidth"), [(40, 0.05), (40, 0.5), (3000, 0.3)])
def test_parzen_windows_project_to_a_sum_of_bells_however_they_are_summed(count, bandwidth):
    points, axis, places = clouds(2, 1, count)[0], Axis(heading(20)), np.linspace(-40, 40, 801)
    density = Analysis(drawn(points, model={"kind": "parzen", "bandwidth": bandwidth})).learnt
    shadow = projected(density.densities[0], axis)
    bells = stats.norm.logpdf(places[:, None], points @ axis.direction, bandwidth)
    theirs = special.logsumexp(bells, axis=1) - np.log(count)
    assert shadow.log_density(places) == pytest.approx(theirs, rel=2e-3, abs=1e-4)
    assert shadow.rough(places) == pytest.approx(theirs, rel=1e-2, abs=3e-3)


def test_areas_under_sharp_edges_are_exact():
    squares = ({"kind": "uniform-sum", "centre": [x, 0]} for x in (0, 1))
    overlap = 1 - 1 / 12**0.5
    assert section(known(*squares, priors=[2, 1])).scores.error == pytest.approx(
        overlap / 3, abs=5e-5
    )


def test_a_model_without_density_is_refitted_on_the_projected_points():
    points = clouds(5, 2, 50)
    found = section(drawn(*points, model={"kind": "knn"}), along="drawn", angle=30)
    places, labels = np.vstack(points) @ heading(30), np.repeat([0, 1], 50)
    peer = KNeighborsClassifier(5).fit(places[:, None], labels)
    theirs = peer.predict_proba(found.tabulation.places[:, None])
    assert curve_values(found, "posterior") == pytest.approx(theirs.T)
    assert found.scores.error == pytest.approx(1 - peer.score(places[:, None], labels))


def test_a_slow_refit_waits_for_a_pause_and_is_then_kept():
    memo, scene = Memo(), drawn(*clouds(0, 2, 20), model={"kind": "neural", "hidden": 2})
    assert section_of(Analysis(scene, memo=memo), fine=False) is None
    settled = section_of(Analysis(scene, memo=memo))
    other_priors = Analysis(replace(scene, priors=(9.0, 1.0)), memo=memo)
    assert section_of(other_priors, fine=False).problem is settled.problem


def test_a_cut_on_a_slice_is_the_planes_and_one_on_a_projection_is_not():
    sliced, whole = section(fish(), kind="slice"), section(fish())
    moved = LikelihoodRatios(sliced.tabulation, 1, 0).cut_at(sliced.scene, 1.7)
    assert moved.rule.log_ratio == pytest.approx(2 * 1.7 - 2)
    assert Analysis(moved).decide([(1.69, 3), (1.71, -3)]).tolist() == [0, 1]
    assert section(moved).regions.edges == pytest.approx([1.7])
    assert section(moved, kind="projection").regions.edges == pytest.approx([1])
    assert without_threshold(moved) == sliced.scene
    own = LikelihoodRatios(whole.tabulation, 1, 0).cut_at(whole.scene, 1.7)
    assert (own.rule, own.view.line.threshold) == (whole.scene.rule, 1.7)
    assert with_line(own, along="y").view.line.threshold is None


def test_a_slice_of_a_plane_that_sees_one_feature_has_that_features_error():
    scene = replace(unequal(2), unobserved=(False, True))
    oblique = section(scene, probe=(1.0, 2.0), kind="slice", along="drawn", angle=130)
    assert oblique.scores.error == pytest.approx(0.226694, abs=2e-6)
    assert section(scene, kind="slice", along="y").scores is None


@pytest.mark.parametrize("kind", ["gaussian", "naive-bayes", "parzen", "knn", "logistic"])
def test_the_line_of_a_one_feature_table_shows_the_planes_own_rule(kind):
    scene = replace(drawn(*clouds(6, 2, 30), model={"kind": kind}), layout="line")
    found = section(edits.set_threshold(scene, 0.7), along="y")
    places = np.linspace(-3, 3, 41)
    assert found.uses_plane_rule
    assert found.regions.at(places).tolist() == found.analysis.decide(places[:, None]).tolist()
    assert found.scores.error == pytest.approx(found.analysis.scores().error, abs=0.08)


@pytest.mark.parametrize("seed", range(30))
def test_a_slice_agrees_with_the_plane_and_the_probe(seed):
    random = np.random.default_rng(seed)
    kind, classes = list(MODELS)[seed % len(MODELS)], int(random.integers(2, 5))
    scene = drawn(
        *clouds(seed, classes, 25),
        model={"kind": kind},
        priors=random.uniform(0.1, 1, classes).tolist(),
        loss=(random.uniform(0.5, 3, (classes, classes)) * (1 - np.eye(classes))).tolist(),
        reject=0.5 if seed % 4 == 0 else None,
        unobserved=[False, seed % 7 == 0],
    )
    for label in range(classes):
        scene = edits.change_class(
            scene, label, truth=known(normal(random.normal(size=2))).truths[0]
        )
    scene = edits.set_threshold(scene, random.normal()) if seed % 3 == 0 else scene

    # A line through the samples of the plane: a row, a column or a diagonal of its grid.
    viewport, (across, down) = Viewport(-4, 4, -4, 4, 60, 60), [(1, 0), (0, 1), (1, 1)][seed // 10]
    rows, columns = (np.arange(62) if step else np.full(62, 33) for step in (down, across))
    xs, ys = viewport.grid(1)
    points = np.stack([xs[columns], ys[rows]], axis=1)
    angle, probe = np.degrees(np.arctan2(-down, across)), tuple(points[20].tolist())
    found = section(scene, viewport.bounds, probe=probe, kind="slice", along="drawn", angle=angle)
    sampler = Sampler(PlaneInputs.of(found.analysis), viewport, 1)
    list(sampler.bands())
    places = points @ found.axis.direction
    assert found.regions.at(places[1:-1]).tolist() == sampler.actions[rows, columns][1:-1].tolist()

    theirs = Analysis(scene)
    assert found.probe.action == theirs.probe(probe).action
    assert found.probe.risks == pytest.approx(theirs.probe(probe).risks)
    for node in random.integers(len(found.tabulation.places), size=4):
        worked = theirs.probe(found.axis.points(found.tabulation.places[[node]]))
        assert curve_values(found, "posterior")[:, node] == pytest.approx(worked.posterior)
        assert curve_values(found, "risk")[:, node] == pytest.approx(worked.risks)
        assert curve_values(found, "discriminant")[:, node] == pytest.approx(worked.log_joint)

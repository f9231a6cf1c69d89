import numpy as np
import pytest
from fits import PROBES, assert_grid_is_plain, assert_quadrics_are_plain, blobs, fitted
from msgspec.structs import replace
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine import Analysis, Points, Role, Scene, SceneClass
from engine.analysis.nearness import nearness
from engine.analysis.splitting import cross_validate
from engine.card import model_card
from engine.core.memo import Memo
from engine.files.opening import open_file
from engine.files.scene_file import decode_scene, encode_scene
from engine.models.text import parse_model
from engine.scene.datasets import DATASETS, digits
from engine.scene.projection import set_axes

MEASURING = [
    "knn",
    "knn,metric=manhattan,weights=distance",
    "nearest-mean",
    "nearest-mean,metric=chebyshev",
    "gaussian,covariance=spherical",
    "gaussian,covariance=spherical,shared=true",
    "gaussian,shrinkage=0.5",
    "parzen,bandwidth=0.4",
]


def table(settings, values, labels, test=0, from_table=True):
    """A scene whose last `test` rows are held out."""
    roles = np.where(np.arange(len(labels)) < len(labels) - test, Role.TRAINING, Role.TEST)
    points = Points(tuple(f"f{k}" for k in range(values.shape[1])), values, labels, roles)
    classes = tuple(SceneClass(f"c{k}") for k in range(max(labels) + 1))
    return Scene(classes, points, model=parse_model(settings), from_table=from_table)


def rent_and_share(seed, count=400):
    """Only the second feature, which is a few thousand times narrower, tells the classes apart."""
    random, labels = np.random.default_rng(seed), np.arange(count) % 2
    return random.normal([900, 0.2], [250, 0.03], (count, 2)) + np.outer(labels, [0, 0.1]), labels


def units_of(values, settings="knn"):
    labels = np.arange(len(values)) % 2
    return fitted(parse_model(settings), values, labels, from_table=True).units


@pytest.mark.parametrize("settings", MEASURING)
def test_it_is_the_plain_model_on_features_scaled_by_the_training_rows(settings):
    values, labels = rent_and_share(0)
    values[300:] += [400, 0]  # which would change the scale, if test rows counted
    scaled = StandardScaler().fit(values[:300]).transform(values)
    ours = Analysis(table(settings, values, labels, 100))
    plain = Analysis(table(settings, scaled, labels, 100, from_table=False))
    np.testing.assert_allclose(ours.posterior(values), plain.posterior(scaled), atol=1e-8)
    shown = model_card(ours).classes[0].parameters["standardised by"]
    np.testing.assert_allclose(shown, values[:300].std(axis=0))
    assert "standardised by" not in model_card(plain).classes[0].parameters


@pytest.mark.parametrize("settings", MEASURING)
def test_folds_and_rows_with_a_gap_are_standardised_too(settings):
    values, labels = rent_and_share(1)
    values = np.column_stack([values, values[::-1, 0]])
    values[300:, 2] = np.nan
    analysis = Analysis(table(settings, values, labels, 100), all_features=True)
    assert cross_validate(analysis).evaluation.scores.error < 0.15
    assert analysis.scores(Role.TEST).error < 0.15


@pytest.mark.parametrize("unlike", [True, False])
@pytest.mark.parametrize("column", [0, 1])
@pytest.mark.parametrize(
    ("settings", "peer"), [("knn", KNeighborsClassifier()), ("nearest-mean", NearestCentroid())]
)
def test_one_wild_cell_does_no_more_harm_than_in_scikit_learn(settings, peer, column, unlike):
    values, labels = rent_and_share(2, 1200)
    values = values if unlike else values / [250, 0.03]
    values[7, column] *= 1000
    pipeline = make_pipeline(StandardScaler(), peer).fit(values[:200], labels[:200])
    error = Analysis(table(settings, values, labels, 1000)).scores(Role.TEST).error
    assert error <= 1.02 - pipeline.score(values[200:], labels[200:])
    assert error < 0.1 or settings == "nearest-mean"


def test_a_choice_overrides_and_drawn_points_are_left_alone():
    unlike, like = rent_and_share(3), blobs(0, 2)

    def is_on(settings, data, from_table=True):
        return Analysis(table(settings, *data, from_table=from_table)).fit.units is not None

    assert is_on("knn", unlike)
    assert is_on("knn,standardise=auto", unlike)
    assert is_on("knn,standardise=true", like, from_table=False)
    assert not is_on("knn,standardise=false", unlike)
    assert not is_on("knn", unlike, from_table=False)
    assert not is_on("knn", like)
    for unaffected in "gaussian", "parzen", "knn,metric=mahalanobis":
        assert not is_on(f"{unaffected},standardise=true", unlike)


@pytest.mark.parametrize("settings", ["knn", "nearest-mean"])
def test_pixels_and_the_iris_are_in_like_units(settings):
    pixels, iris = digits()[0], open_file(DATASETS["Iris"]).scene.points.values
    pairs = [pixels[:, [k, 28]] for k in range(64)]
    for values in pixels, pixels[:200], pixels / 8 - 1, pixels * 15, iris, iris[:, 1:3], *pairs:
        assert units_of(values, settings) is None


def test_a_rare_yes_or_no_is_no_pixel():
    random = np.random.default_rng(4)
    smokes, age = random.random(300) < 0.1, random.integers(20, 70, 300)
    debt = random.normal(500, 500, 300).clip(0)
    for other in age, debt:
        assert units_of(np.column_stack([smokes, other]))[0] == pytest.approx(smokes.std())


def test_it_follows_the_axes():
    scene = open_file(DATASETS["Penguins"]).scene.but(model=parse_model("knn"))
    assert Analysis(scene).fit.units is None  # two lengths of the bill
    assert cross_validate(Analysis(set_axes(scene, 0, 3))).evaluation.scores.error < 0.09


@pytest.mark.parametrize("settings", ["knn", "nearest-mean"])
def test_dragging_a_point_about_the_view_does_not_switch_it(settings):
    iris = open_file(DATASETS["Iris"]).scene.points.values[:, 1:3]
    for values, is_on in (iris, False), (rent_and_share(5, 40)[0], True):
        low, width = values.min(axis=0), np.ptp(values, axis=0)
        for place in np.random.default_rng(0).uniform(low - width, low + 2 * width, (30, 2)):
            assert (units_of(np.vstack([place, values[1:]]), settings) is not None) == is_on


def test_a_file_from_before_the_setting_keeps_its_numbers():
    values, labels = rent_and_share(6)
    saved = encode_scene(table("knn", values, labels, 100))
    older = saved.replace(b',"standardise":null', b"").replace(b'"from_table": true,', b"")
    assert b"standardise" not in older
    raw = KNeighborsClassifier().fit(values[:300], labels[:300]).predict(values[300:])
    np.testing.assert_array_equal(Analysis(decode_scene(older)).decide(values[300:]), raw)
    assert Analysis(decode_scene(saved)).scores(Role.TEST).error < 0.1


@pytest.mark.parametrize("settings", MEASURING)
def test_the_picture_is_the_plain_model_while_a_point_is_dragged(settings):
    values, labels = blobs(1, 2)
    model, memo = replace(parse_model(settings), standardise=True), Memo()
    for step in range(3):
        values[0] += step
        fit = fitted(model, (values - 4) * [1, 0.2], labels, memo=memo)
        assert_grid_is_plain(fit)
    if fit.quadrics() is not None:
        assert_quadrics_are_plain(fit)


@pytest.mark.parametrize("settings", MEASURING)
def test_few_repeated_or_constant_values_give_a_posterior(settings):
    for values in [[0, 5], [1e9, 5]], [[1, 1]] * 6, [[1e-200, 1e90], [0, -1e90]] * 3:
        scene = table(
            f"{settings},standardise=true", np.array(values, float), np.arange(len(values)) % 2
        )
        np.testing.assert_allclose(Analysis(scene).posterior(PROBES * 1e99).sum(axis=1), 1)


def test_the_ring_round_the_probe_passes_through_its_last_neighbour():
    values, labels = rent_and_share(7)
    near = nearness(Analysis(table("knn", values, labels)), (800, 0.25))
    radii = np.hypot(*((near.balls[0][1] - (800, 0.25)) / values.std(axis=0)).T)
    last = np.hypot(*(near.spokes[-1][1] - (800, 0.25)) / values.std(axis=0))
    np.testing.assert_allclose(radii, last)


def test_two_lagged_returns_give_the_books_answers(corpus):
    scene = open_file(corpus / "Smarket.csv", x="Lag1", y="Lag2", label="Direction").scene
    points = scene.points
    roles = np.where(points.values[:, 0] == 2005, Role.TEST, Role.TRAINING)
    # One test day has two votes each way. The class listed first wins, and the book lists Down.
    labels = np.array([name == "Up" for name in scene.names], int)[points.labels]
    points = Points(points.features, points.values, labels, roles)
    scene = scene.but(classes=(SceneClass("Down"), SceneClass("Up")), points=points)
    for k, wrong in (1, 126), (3, 118):
        assert Analysis(scene.but(model=parse_model(f"knn,k={k}"))).scores(Role.TEST).wrong == wrong
    assert units_of(np.loadtxt(corpus / "synth.tr", skiprows=1)[:, :2]) is None

"""Held-out rows stay out of all that is learnt, and pass through what the training rows did."""

import json

import numpy as np
import pytest
from command_line import run, saved
from scenes import clouds, drawn, normal, written
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from engine import (
    DATASETS,
    Analysis,
    InputError,
    Minimax,
    NeymanPearson,
    Points,
    Role,
    load_scene,
    open_file,
    project,
    scores_on,
    split,
    with_test_file,
)
from engine.analysis import transforms
from engine.analysis.cross_validation import folds_of
from engine.files.export import points_as_csv
from engine.scene.projection import refitted, set_axes


def table(path, seed, count=60, header="mass,ratio,age,class\n"):
    random = np.random.default_rng(seed)
    labels = np.arange(count) % 2
    values = (random.standard_normal((count, 3)) + 2 * labels[:, None]) * [900, 0.01, 5] + 4000
    rows = (
        f"{a!r},{b!r},{c!r},{'ab'[k]}\n"
        for (a, b, c), k in zip(values.tolist(), labels, strict=True)
    )
    path.write_text(header + "".join(rows))
    return path


def transformed(scene):
    turned = transforms.mapped(
        set_axes(transforms.standardised(scene), 1, 2), [[1, 2], [0, 3]], [5, 1]
    )
    return transforms.whitened(turned)


def held(scene, role):
    return scene.points.values[scene.points.roles == role]


@pytest.mark.parametrize("header", ["mass,ratio,age,class\n", ""])
def test_a_test_file_goes_through_the_transforms_also_after_saving(tmp_path, header):
    scene = open_file(table(tmp_path / "train.csv", 0, header=header)).scene
    test = table(tmp_path / "test.csv", 1, header=header)
    loaded_first = transformed(with_test_file(scene, test).scene)
    reopened = load_scene(saved(transformed(scene), tmp_path / "scene.bayes"))
    loaded_last = with_test_file(reopened, test).scene
    np.testing.assert_allclose(loaded_last.points.values, loaded_first.points.values)


def test_a_one_feature_test_file_goes_through_the_transform(tmp_path):
    scene = set_axes(open_file(table(tmp_path / "train.csv", 0)).scene, 0, None)
    test = table(tmp_path / "test.csv", 1)
    first = transforms.standardised(with_test_file(scene, test).scene)
    last = with_test_file(set_axes(transforms.standardised(scene), 0, 1), test).scene
    np.testing.assert_allclose(last.points.values[:, 0], first.points.values[:, 0])


def test_rows_that_were_exported_after_a_transform_are_not_transformed_again(tmp_path):
    scene = transformed(open_file(table(tmp_path / "train.csv", 0)).scene)
    (tmp_path / "out.csv").write_bytes(points_as_csv(Analysis(scene), lambda _: None))
    tested = with_test_file(scene, tmp_path / "out.csv").scene
    np.testing.assert_allclose(held(tested, Role.TEST), scene.points.values)


def test_a_scene_that_does_not_record_its_transform_refuses_unnamed_columns(tmp_path):
    scene = transforms.standardised(open_file(table(tmp_path / "train.csv", 0)).scene).but(maps=())
    with pytest.raises(InputError, match="transform"):
        with_test_file(scene, table(tmp_path / "test.csv", 1, header=""))


def test_validation_comes_from_the_training_rows_alone(tmp_path):
    scene = open_file(table(tmp_path / "train.csv", 0, 120)).scene
    scene = with_test_file(scene, table(tmp_path / "test.csv", 1, 80)).scene
    for after in split(scene, validation=0.1), split(scene, 0.4, 0.1):
        np.testing.assert_array_equal(held(after, Role.TEST), held(scene, Role.TEST))
        assert np.bincount(after.points.roles).tolist() == [100, 20, 80]
    assert (split(scene, 0.5).points.roles[120:] == Role.TEST).all()


def test_a_split_depends_on_the_shares_and_not_on_the_way_there():
    scene = drawn(*clouds(0, count=40))
    roundabout = split(split(split(scene, 0.5), 0.1), 0.3)
    np.testing.assert_array_equal(roundabout.points.roles, split(scene, 0.3).points.roles)


def test_holding_out_drops_a_warm_start_that_has_seen_those_rows():
    scene = drawn(*clouds(0, 2, 20), model={"kind": "neural"})
    warm = scene.but(start=Analysis(scene).learnt.start)
    assert warm.start
    assert split(warm, 0.3).start is None


@pytest.mark.parametrize("gaps", [1, 4])
def test_a_row_with_gaps_is_projected_from_what_it_has(gaps):
    scene = project(split(open_file(DATASETS["Wine"]).scene, 0.5), "fisher")
    points, random = scene.points, np.random.default_rng(0)
    values, is_test = points.values.copy(), points.roles == Role.TEST
    wrong = 0
    for row in np.flatnonzero(is_test):
        seen = random.permutation(13)[gaps:]
        values[row, np.setdiff1d(range(13), seen)] = np.nan
        peer = LinearDiscriminantAnalysis().fit(values[~is_test][:, seen], points.labels[~is_test])
        wrong += peer.predict(values[[row]][:, seen])[0] != points.labels[row]
    holed = refitted(scene.but(points=Points(points.features, values, points.labels, points.roles)))
    assert scores_on(Analysis(holed.but(model="gaussian,shared=true")), "test").wrong <= wrong + 1


@pytest.mark.parametrize("model", ["knn,k=5,weights=distance", "knn,k=1", "parzen,bandwidth=0.1"])
def test_a_cap_on_false_alarms_holds_in_truth_for_a_model_that_keeps_its_points(model):
    def false_alarms(seed):
        truths = {"a": normal((0, 0)), "b": normal((2, 0))}
        classes = [{"name": n, "truth": truth, "sample": [150]} for n, truth in truths.items()]
        scene = written(classes=classes, seed=seed).but(model=model, rule=NeymanPearson(0.05))
        return scores_on(Analysis(scene), "true", False).rates[1, 0]

    assert np.mean([false_alarms(seed) for seed in range(8)]) < 0.065


def test_cross_validation_picks_each_fold_s_threshold_without_it():
    def error(seed):
        scene = drawn(*clouds(seed, 2, 10, 0), rule={"kind": "minimax"})
        noise = np.random.default_rng(seed).standard_normal((20, 2))
        points = Points(scene.points.features, noise, scene.points.labels, scene.points.roles)
        return scores_on(
            Analysis(scene.but(points=points, rule=Minimax())), "cross_validated"
        ).error

    assert np.mean([error(seed) for seed in range(100)]) > 0.48


def test_scenes_that_differ_in_their_seed_get_their_own_cross_validation(tmp_path):
    scene, expected = drawn(*clouds(3, 2, 15, 0.4)).but(model="naive-bayes"), []
    values, labels = scene.points.values, scene.points.labels
    for seed in range(12):
        saved(scene.but(seed=seed), tmp_path / f"{seed:02}.bayes")
        folds = PredefinedSplit(folds_of(labels, seed))
        expected.append(
            int((cross_val_predict(GaussianNB(), values, labels, cv=folds) != labels).sum())
        )
    lines = run("report", tmp_path, "--all-scores", "--json").out.splitlines()
    assert [json.loads(line)["cross_validated"]["wrong"] for line in lines] == expected
    assert len(set(expected)) > 1

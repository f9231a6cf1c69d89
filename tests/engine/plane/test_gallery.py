import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from engine.analysis.analysis import Analysis
from engine.core.errors import Cancelled
from engine.core.memo import Memo
from engine.models import MODELS
from engine.models.logistic import LogisticModel
from engine.plane.gallery import ranks, tiles
from engine.plane.shading import PictureColours

POINTS = clouds(0, 2, 60, spread=0.8)
TRAINING, TEST = [each[:30] for each in POINTS], [each[30:] for each in POINTS]


def gallery(scene, **how):
    return {
        tile.model.kind: tile for tile in tiles(Analysis(scene, **how), (60, 40), PictureColours())
    }


def test_every_model_is_scored_on_the_held_out_points():
    found = gallery(drawn(*TRAINING, test=TEST, model={"kind": "knn", "k": 1}))
    assert list(found) == list(MODELS)
    labels = np.repeat([0, 1], 30)
    for kind, peer in ("knn", KNeighborsClassifier(1)), ("nearest-mean", NearestCentroid()):
        right = peer.fit(np.vstack(TRAINING), labels).score(np.vstack(TEST), labels)
        source, scores = found[kind].scores[0]
        assert (source, scores.error) == ("test", pytest.approx(1 - right))
    assert found.pop("truth").why_not == "not known for these data"
    assert all(len(tile.picture.boundary) for tile in found.values())


def test_a_pan_redraws_nothing_and_a_prior_refits_nothing(monkeypatch):
    memo, scene = Memo(), drawn(*TRAINING)
    first = gallery(scene, memo=memo)
    monkeypatch.delattr(LogisticModel, "fit")
    panned = gallery(scene.viewed(bounds=((0, 1), (0, 1)), probe=(1, 1)), memo=memo)
    assert all(panned[kind] is first[kind] for kind in MODELS)
    tilted = gallery(replace(scene, priors=(9.0, 1.0)), memo=memo)
    assert tilted["logistic"].scores[0][1].is_weighted
    assert not first["logistic"].scores[0][1].is_weighted


def test_it_can_be_cancelled_between_tiles():
    done = []

    def progress(_):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        for tile in tiles(
            Analysis(drawn(*TRAINING), progress=progress), (60, 40), PictureColours()
        ):
            done.append(tile)
    assert len(done) == 1


def test_an_empty_scene_says_why_it_has_no_pictures():
    found = gallery(drawn(np.empty((0, 2)), np.empty((0, 2))))
    assert found["gaussian"].why_not == "no training points"


def test_a_model_that_leaves_out_a_class_has_no_score():
    found = gallery(drawn(*clouds(0, 3, 10)))
    assert (found["line"].scores, found["line"].why_no_score[:10]) == ((), "leaves out")
    assert found["line"].picture
    assert found["gaussian"].scores


def test_with_nothing_held_out_cross_validation_ranks_the_models():
    found = gallery(drawn(*TRAINING, model={"kind": "knn", "k": 1}))
    (lead, left_out), (_, training) = found["knn"].scores
    values, labels = np.vstack(TRAINING), np.repeat([0, 1], 30)
    right = cross_val_score(KNeighborsClassifier(1), values, labels, cv=LeaveOneOut()).sum()
    assert (lead, left_out.wrong, training.wrong) == ("cross_validated", 60 - right, 0)
    assert left_out.interval[0] < left_out.error < left_out.interval[1]
    assert ranks(found.values())["Nearest neighbours"] > 1


def test_training_scores_rank_nothing(monkeypatch):
    monkeypatch.setattr("engine.plane.gallery.MOST_POINTS_FOR_ALL_SCORES", 59)
    found = gallery(drawn(*TRAINING))
    assert [source for source, _ in found["knn"].scores] == ["training"]
    assert ranks(found.values()) == {}

"""No view can show a stale result: after any one change, it paints what a fresh start would."""

from functools import reduce
from inspect import isclass, isfunction
from typing import Literal, get_args, get_origin

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent
from scenes import normal, written

from bayes_gui.state.worker import Phase
from engine import NETWORKS, DigitsScene, Minimax, Points, parse_model, project, split
from engine.analysis.splitting import CrossValidation
from engine.analysis.sweep import sweep_steps
from engine.analysis.sweep_scores import Trial
from engine.analysis.sweep_variables import default_values
from engine.core.memo import Memo
from engine.core.points import Role
from engine.core.progress import unwatched
from engine.core.record import Record
from engine.digits.families import FAMILIES
from engine.learning.settings import with_learning
from engine.models import MODELS
from engine.scene import edits
from engine.scene.projection import PROJECTIONS
from engine.scene.scene import AffineMap

pytestmark = pytest.mark.exhaustive


def sampled(classes, **fields):
    truths = normal((0, 0)), normal((2, 1), [[2, 0.5], [0.5, 1]]), normal((0, 3))
    listed = zip("abc"[:classes], truths, strict=False)
    classes = [{"name": name, "truth": truth, "sample": [12, 8, 6]} for name, truth in listed]
    return written(classes=classes, **fields)


def measured():
    """Three features in unlike units, and no truth."""
    labels = np.arange(36) % 3
    values = (np.random.default_rng(0).standard_normal((36, 3)) + labels[:, None]) * [1, 900, 2]
    points = Points(("x", "y", "z"), values, labels, 0 * labels)
    return split(written(classes=[{"name": name} for name in "abc"]).but(points=points), 0.25)


def plane_changes(scene):
    """Of the fields that are no switch and no choice."""
    size = len(scene.classes)
    return {
        "classes": [
            edits.change_class(scene, 1, name="eel"),
            edits.change_class(scene, 1, colour="#102030"),
            edits.change_class(scene, 0, truth=scene.truths[1]),
        ],
        "points": [
            edits.move_points(scene, np.arange(4), np.array([1.0, -2.0])),
            edits.relabel(scene, np.arange(3), 1),
            edits.set_role(scene, np.arange(3), 2),
            edits.rename_feature(scene, 0, "mass"),
        ],
        "axes": [(1, 0)],
        "features": [] if any(scene.truths) else [(0, 1, 2)],
        "layout": [] if any(scene.truths) else [project(scene, each) for each in PROJECTIONS],
        "unobserved": [(True, False), (False, True)],
        "model": [
            parse_model(text)
            for text in (
                "gaussian,shared=true",
                "knn",
                "logistic",
                "mixture",
                "neural,hidden=3",
                "naive-bayes",
                "parzen",
            )
        ],
        "priors": ["equal", (5.0, 1.0, 2.0)[:size]],
        "further_actions": [edits.add_action(scene)],
        "loss": [edits.set_loss(scene, 0, 1, 4.0)],
        "reject": [0.2],
        "rule": [Minimax(), edits.set_threshold(scene, 1.5)],
        "positive": [0],
        "seed": [5],
        "fit_seed": [5],
        "start": [((0.5,),)],
        "pause_at": [1],
        "label": ["kind"],
        "estimator": ["SVC"],
        "maps": [(AffineMap((0,), ("w",), ((2.0,),), (0.0,)),)],
        "view.bounds": [((-1.0, 2.0), (-1.0, 2.0))],
        "view.probe": [(0.3, 1.1)],
        "view.probe_others": [] if any(scene.truths) else [(None, None, 0.5)],
        "view.roc_against": ["all", 0],
        "view.learning.label": [1],
        "view.learning.seen": [2],
        "view.learning.prior_mean": [(1.0,)],
        "view.learning.prior_sd": [(None, 3.0)],
        "view.learning.prior_correlation": [0.5],
        "view.learning.known_sd": [(2.0,)],
        "view.learning.feature": [with_learning(scene, of="proportion", feature=0)],
        "view.learning.value": [with_learning(scene, of="proportion", feature=0, value=4)],
        "view.learning.beta": [with_learning(scene, of="proportion", beta=(3, 2))],
        "view.predictive.draws": [3],
        "view.predictive.seed": [1],
        "view.surface.turn": [140.0],
        "view.surface.tilt": [70.0],
        "view.surface.top": [0.5],
        "view.anatomy.pair": [(1, 0)],
        "view.fitting.em_class": [1],
        "view.fitting.weights": [(2, 0)],
        "view.fitting.turn": [140.0],
        "view.fitting.tilt": [70.0],
        "view.fitting.units": [(1, 0)],
        "view.sweep.vary": ["prior"],
        "view.matrix_from": [(1, 0)],
        "view.compare_on": ["test"],
        "view.line.angle": [10.0],
        "view.line.curves": [("posterior", "risk"), ("labels",)],
        "view.line.threshold": [0.4],
        "view.line.window_centre": [0.4],
        "view.line.window_width": [0.7],
        "view.line.regression.of": [1],
    }


def digits_changes(scene):
    blank = scene.but(example=None)
    return {
        "strokes": [blank.but(strokes=[[(0.5, 0.1), (0.5, 0.9)]])],
        "example": [11],
        "image": [blank.but(image=np.arange(64) % 16)],
        "covered": [tuple(range(24))],
        "model": [parse_model("naive-bayes")],
        "priors": [(9.0, *[1.0] * 9)],
        "reject": [0.01],
        "seed": [3],
        "sample_seed": [3],
        "view.cell": [(1, 8)],
    }


def network_changes(scene):
    first, *rest = scene.nodes
    nodes = (
        {"table": ((0.4, 0.6),)},
        {"at": (30.0, 9.0)},
        {"loss": ((0, 1), (900, 0))},
        {"reject": 0.01},
    )
    return {
        "nodes": [(replace(first, **fields), *rest) for fields in nodes],
        "evidence": [{}, {"John calls": "no"}],
        "name": ["other"],
        "view.selected": ["Alarm"],
        "view.window": [(0.0, 0.0, 40.0, 30.0)],
    }


def neighbours(scene, listed, path=()):
    """The scene with each field changed in turn. Each must be a switch, a choice or listed."""
    record = reduce(getattr, path, scene)
    for field in msgspec.structs.fields(record):
        here, present = (*path, field.name), getattr(record, field.name)
        if (name := ".".join(here)) in listed:
            values = listed[name]
        elif isinstance(present, Record):
            yield from neighbours(scene, listed, here)
            continue
        else:
            assert field.type is bool or get_origin(field.type) is Literal, f"list a {name}"
            values = [each for each in get_args(field.type) or (False, True) if each != present]
        for value in values:
            yield name, value if isinstance(value, type(scene)) else with_field(scene, here, value)


def with_field(record, path, value):
    inner = with_field(getattr(record, path[0]), path[1:], value) if path[1:] else value
    return replace(record, **{path[0]: inner})


def computed(space, memo):
    """Gives every view, hidden ones too, the result of each stage."""
    space.document.shown = analysis = space.analyse(space.document.scene, memo, unwatched)
    for view in space.pipeline._views:
        for job in filter(None, map(view.job, Phase)):
            view.show_result(job(analysis))


def painted(space, memo):
    computed(space, memo)
    for kind in QEvent.Type.MetaCall, *[QEvent.Type.LayoutRequest] * 3:
        QCoreApplication.sendPostedEvents(None, kind)
    return {type(view).__name__: view.grab().toImage() for view in space.pipeline._views}


def warm_and_cold(space, memo, first, scene, *, is_laid_out):
    """What each view paints when it has come from the first scene, and from nothing."""
    space.document.take(first)
    computed(space, memo)
    space.document.take(space.document.completed(scene))
    if not is_laid_out:
        painted(space, memo)
    return painted(space, memo), painted(space, Memo())


def without_folds(analysis):
    """Spares a ranking five fits in six. It is cached in the same way."""
    return CrossValidation("no folds", analysis.evaluation(Role.TRAINING))


def short_sweep(scene, name, *, memo, progress, **_):
    """One value, and no repeats. The others are cached in the same way."""
    value = default_values(scene, name)[-1]
    lean = {"sources": ["training"], "bands": False, "memo": memo, "progress": progress}
    return sweep_steps(scene, name, [value], **lean)


@pytest.fixture
def only_plain_stages(monkeypatch):
    """A closure, a method or a partial could read what its key does not hold."""
    call = Memo.__call__

    def checked(memo, key, stage, /, *inputs, **context):
        of_class = isclass(stage) or isclass(getattr(stage, "__self__", None))
        assert of_class or (isfunction(stage) and not stage.__closure__), key
        assert context.keys() <= {"progress", "memo"}, key
        assert not any(hasattr(x, "scene") and not isinstance(x, Trial) for x in inputs), key
        return call(memo, key, stage, *inputs, **context)

    monkeypatch.setattr(Memo, "__call__", checked)


SMALLER = {  # less to compute, through the same caches
    "analysis.integration.COARSE_NODES": 800,
    "analysis.integration.PRECISE_NODES": 1500,
    "line.prediction.CURVE_PLACES": (31, 61),
    "models.em.TRIALS": 2,
    "surface.frame.GRID": 192,
    "surface.frame.DRAFT_COLUMNS": 80,
}
OF_TABLES = {"ProjectionOptions", "RankingPanel"}  # views with nothing to show of two features
CASES = {
    "two classes": (lambda: sampled(2, view={"line": {"along": "drawn"}}), plane_changes),
    "log-odds of three": (lambda: sampled(3, view={"colouring": "log-odds"}), plane_changes),
    "a table": (lambda: measured().but(model="mixture,components=2"), plane_changes),
    "digits": (lambda: DigitsScene(example=3), digits_changes),
    "network": (
        lambda: NETWORKS["Burglar alarm"].given({"John calls": "yes"}).viewed(selected="Burglary"),
        network_changes,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_every_view_is_the_same_warm_and_cold(case, drive, only_plain_stages, monkeypatch):
    for name, value in SMALLER.items():
        monkeypatch.setattr(f"engine.{name}", value)
    monkeypatch.setattr(
        "engine.plane.gallery.MODELS", {k: MODELS[k] for k in ("gaussian", "knn", "line")}
    )
    for family in "shared", "knn", "softmax":  # slow, and cached as the others are
        monkeypatch.delitem(FAMILIES, family)
    monkeypatch.setattr("bayes_gui.plane.features.ranking.MOST_PAIRED", 2)
    monkeypatch.setattr("engine.analysis.ranking.cross_validate", without_folds)
    monkeypatch.setattr("engine.analysis.shown_sweep.sweep_steps", short_sweep)
    monkeypatch.setattr("bayes_gui.plane.sweep.strip._offered", lambda _: ["Gaussian (LDA)"])
    make, changes = CASES[case]
    driver = drive(make(), (1000, 480))
    space, document, first, memo = driver.space, driver.document, driver.scene, Memo()
    space.build_lazy_parts()
    document.changed.disconnect(space.pipeline.refresh)
    space.pipeline.refresh_soon = lambda: None
    for page in space.stage.pages.values():
        if not page.isVisible():
            page.resize(320, 240)  # fewer pixels to compute
    stale, noticed, before = [], set(), painted(space, memo)
    for name, scene in neighbours(first, changes(first)):
        warm, cold = warm_and_cold(space, memo, first, scene, is_laid_out=True)
        if warm != cold:  # new results may have changed the layout, and so the views' sizes
            warm, cold = warm_and_cold(space, memo, first, scene, is_laid_out=False)
        stale += [(name, view) for view in cold if warm[view] != cold[view]]
        noticed |= {view for view in cold if before[view] != cold[view]}
    assert not stale, str(stale)
    idle = OF_TABLES if first.kind == "plane" and any(first.truths) else set()
    if first.kind == "plane" and not any(first.points.categories):
        idle = idle | {"CountsView"}
    assert noticed | idle == set(cold), "these views were never seen to change"

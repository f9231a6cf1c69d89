"""The numbers that a lesson can quote, against independent references."""

import math
import re
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn, fish, known, normal, written
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from engine.analysis.analysis import Analysis
from engine.core.errors import Cancelled
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.digits.scene import DigitsScene
from engine.files.quoting import quoted
from engine.files.scene_file import decode_scene
from engine.files.workspaces import SCENE_KINDS, fact_table
from engine.lessons import facts
from engine.lessons.fact import Integral, printed
from engine.lessons.lesson import Lesson, Step
from engine.lessons.markup import Quote, pieces
from engine.networks.analysis import NetworkAnalysis
from engine.networks.examples import NETWORKS
from engine.networks.network import Network
from engine.scene.truth_edits import resample
from resources import FOLDER

ALARM = NETWORKS["Burglar alarm"]
PROBE = {"probe": [0.5, 0.25]}
MANUAL = FOLDER.parent / "docs" / "lessons.md"


def lesson_of(*scenes):
    return Lesson("A lesson", tuple(map(Step, scenes)))


def text_of(scene, name, style=""):
    return quoted(Quote(name, 1, style), lesson_of(scene), None, Memo(), unwatched, True)


def value_of(scene, name):
    return float(text_of(scene, name, "9").replace("−", "-"))


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (0.158655, "", "0.159"),
        (0.158655, "2", "0.16"),
        (0.158655, "%", "15.9%"),
        (0.158655, "0%", "16%"),
        (2 / 7, "/", "2/7"),
        (-1e-17, "2", "0.00"),
        (-2.5e-7, "", "−2.5e−7"),
        (21440, "", "21,440"),
        (1e80, "2", "1e80"),
        (-math.inf, "", "−∞"),
        ("sea-bass", "2", "sea-bass"),
        (Integral(0.1586553, 4), "7", "0.1587"),
        (Integral(0.1586553, 3), "3%", "15.9%"),
        (Integral(3e-9, 4), "", "0"),
        (math.nan, "", "?"),
        (None, "", "?"),
        (0.5, ">999999999", "?"),
    ],
)
def test_printing(value, style, text):
    assert printed(value, style) == text


def test_bayes_rule_at_the_probe():
    scene = fish(priors=[2, 1], loss=[[0, 5], [1, 0]], view=PROBE)
    first, second = (multivariate_normal(mean).pdf((0.5, 0.25)) for mean in ((0, 0), (2, 0)))
    evidence = (2 * first + second) / 3
    expected = {
        "likelihood.A": first,
        "joint.2": second / 3,
        "evidence": evidence,
        "posterior.B": second / 3 / evidence,
        "doubt": second / 3 / evidence,
        "risk.1": 5 * second / 3 / evidence,
        "discriminant.1": math.log(2 * first / 3),
        "ratio.1": first / second,
        "log-odds.2": math.log(second / first / 2),
        "threshold.1": 2.5,
        "threshold.2": 0.4,
        "w.x": 2,
        "w0": -2 - math.log(2),
        "w.distance": 0.5 - 1 - math.log(2) / 2,
    }
    assert {name: value_of(scene, name) for name in expected} == pytest.approx(expected, abs=1e-8)


def test_a_manual_threshold_and_its_four_outcomes():
    scene = fish(rule={"kind": "threshold", "log_ratio": -1})  # x above 0.5
    expected = {
        "true.hits": norm.sf(-1.5),
        "true.misses": norm.cdf(-1.5),
        "true.false-alarms": norm.sf(0.5),
        "true.correct-rejections": norm.cdf(0.5),
        "true.rate.A.B": norm.cdf(-1.5),
        "true.share.B": (norm.sf(-1.5) + norm.sf(0.5)) / 2,
        "threshold.B": math.exp(-1),
        "equivalent-prior.A": 1 / (1 + math.e),
    }
    assert {name: value_of(scene, name) for name in expected} == pytest.approx(expected, abs=2e-4)


def test_a_shared_gaussian_agrees_with_scikit_learn():
    points, test = clouds(1, 2, 60), clouds(1, 2, 90)
    scene = drawn(*points, test=test, model={"shared": True})
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(np.vstack(points), np.repeat([0, 1], 60))
    held, labels = np.vstack(test), np.repeat([0, 1], 90)
    expected = {
        "w.x": peer.coef_[0, 0],
        "w.y": peer.coef_[0, 1],
        "w0": peer.intercept_[0],
        "mean.B.y": peer.means_[1, 1],
        "covariance.A.x.y": peer.covariance_[0, 1],
        "sample.covariance.B.x.y": np.cov(points[1].T, bias=True)[0, 1],
        "test.error": 1 - peer.score(held, labels),
        "test.auc": roc_auc_score(labels, peer.decision_function(held)),
    }
    assert {name: value_of(scene, name) for name in expected} == pytest.approx(expected, abs=1e-7)


def test_empty_cells_are_those_of_the_whole_grid():
    points = clouds(2, 2, 40)
    scene = drawn(*points, model={"kind": "naive-bayes", "marginal": "histogram", "bins": 7})
    span = np.stack([np.vstack(points).min(axis=0), np.vstack(points).max(axis=0)], axis=1)
    counts = np.histogram2d(*points[0].T, bins=7, range=span)[0]
    assert text_of(scene, "cells.A") == "49"
    assert value_of(scene, "cells.A.empty") == pytest.approx(np.mean(counts == 0))


def test_without_a_step_the_live_scene_is_quoted():
    lesson, memo = lesson_of(fish(priors=[1, 1])), Memo()
    dragged = Analysis(fish(priors=[9, 1]))

    def quote(name, step, precise=True):
        return quoted(Quote(name, step, "4"), lesson, dragged, memo, unwatched, precise)

    assert (quote("true.error", None), quote("true.error", 1)) == ("0.0701", "0.1587")
    assert re.fullmatch(r"0\.0\d\d", quote("true.error", None, precise=False))
    assert quote("true.error", 0) == quote("true.error", 2) == "?"


def test_a_live_network():
    live = NetworkAnalysis(ALARM.given({"Alarm": "yes"}))
    quote = Quote("belief.Burglary.yes", None, "")
    assert quoted(quote, lesson_of(ALARM), live, Memo(), unwatched, True) == "0.374"


def test_a_steps_number_is_worked_once_and_survives_a_cancel():
    def cancel(_):
        raise Cancelled

    quote, lesson, memo = Quote("true.error", 1, ""), lesson_of(fish()), Memo()
    with pytest.raises(Cancelled):
        quoted(quote, lesson, None, memo, cancel, True)
    assert quoted(quote, lesson, None, memo, unwatched, True) == "0.159"
    assert quoted(quote, lesson, None, memo, cancel, True) == "0.159"
    edited = lesson_of(fish(priors=[2, 1]))
    assert quoted(quote, edited, None, memo, unwatched, True) == "0.145"


@pytest.mark.parametrize(
    "name",
    ["", ".", "nothing", "prior", "prior.0", "prior.3", "prior.-1", "prior.²", "prior.1.1",
     "prior.CLASS", "scene.__class__", "belief.A.yes", "training.error", "cells.A"],
)  # fmt: skip
def test_an_unknown_name_is_a_question_mark(name):
    assert text_of(fish(view=PROBE), name) == "?"


def test_numbers_that_would_mislead_are_not_given():
    logistic = drawn(*clouds(0, 2, 20), model={"kind": "logistic"}, view=PROBE)
    unequal = known(normal((0, 0)), normal((2, 0), 4 * np.eye(2)))
    assert text_of(logistic, "posterior.1") != "?"
    assert text_of(logistic, "likelihood.1") == text_of(logistic, "bayes.error") == "?"
    assert text_of(unequal, "d-prime") == text_of(unequal, "w0") == "?"
    assert text_of(fish(reject=[0.1, 0.3]), "least-accepted") == "?"


def every_name(kind):
    words = {
        "SET": ["training", "cross", "true", "model", "line"],
        "CLASS": ["1", "2"],
        "AXIS": ["y"],
    }
    for pattern in fact_table(kind).facts:
        parts = [
            words.get(part, ["1"]) if part in fact_table(kind).placeholders else [part]
            for part in pattern.split(".")
        ]
        yield from (".".join(each) for each in product(*parts))


TWO = clouds(3, 2, 12)
AWKWARD = {
    "no points": written(classes=[{"name": "A"}, {"name": "B"}], view=PROBE),
    "one point": drawn([[0, 0]], view=PROBE),
    "an empty class": drawn([], *TWO, view=PROBE),
    "no probe": drawn(*TWO),
    "a zero prior": fish(priors=[0, 1], view=PROBE),
    "no loss": fish(loss=[[0, 0], [0, 0]], reject=0, view=PROBE),
    "one class twice": known(normal((0, 0)), normal((0, 0)), view=PROBE),
    "a far probe": fish(view={"probe": [1e100, -1e100]}),
    "nothing seen": drawn(*TWO, unobserved=[True, True], view=PROBE),
    "one feature": replace(drawn(*TWO, view=PROBE), layout="line"),
    "one histogram": replace(
        drawn(*TWO, model={"kind": "naive-bayes", "marginal": "histogram"}), layout="line"
    ),
    "half a line": drawn(*TWO, model={"kind": "line"}, unobserved=[True, False], view=PROBE),
    "a flat line": drawn(*TWO, model={"kind": "line", "weights": [0, 0, 0]}, view=PROBE),
    "neighbours": drawn(*TWO, model={"kind": "knn", "k": 1}, rule={"kind": "minimax"}, view=PROBE),
    "no nodes": Network(),
    "one state": written(kind="network", nodes=[{"name": "A", "states": ["only"]}]),
    "impossible evidence": written(
        kind="network", nodes=[{"name": "A", "table": [1, 0]}], evidence={"A": "no"}
    ),
    "an empty pad": DigitsScene(),
}


@pytest.mark.parametrize("scene", AWKWARD.values(), ids=AWKWARD)
def test_every_name_gives_a_number_or_a_question_mark(scene):
    lesson, memo = lesson_of(scene), Memo()
    for name in every_name(scene.kind):
        text = quoted(Quote(name, 1, ""), lesson, None, memo, unwatched, True)
        assert text and "nan" not in text and "inf" not in text, name


def test_the_manual_lists_every_name():
    manual = MANUAL.read_text(encoding="utf-8")
    for kind in SCENE_KINDS:
        for name, (about, _) in fact_table(kind).facts.items():
            assert f"| `{name}` | {about} |" in manual


def test_the_manuals_example_lesson():
    example = re.search(r"```json\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    lesson = decode_scene(example.encode())

    def value(quote):
        return quoted(quote, lesson, None, Memo(), unwatched, True)

    answer = "".join(piece.text for piece in pieces(lesson.steps[0].answer, value))
    assert answer == f"The boundary moves to {1 + math.log(9) / 2:.2f}."


def test_the_counts_of_people_and_their_shares_can_be_quoted():
    scene = fish(priors=[0.8, 0.2], loss=[[0, 4], [1, 0]])  # the threshold is midway
    counts = [text_of(scene, f"true.people{name}") for name in (".B.A", "-given.B", "-of.B")]
    assert counts == ["127", "295", "200"]
    hit, miss = norm.cdf([1, -1])
    shares = [value_of(scene, f"true.{name}") for name in ("specificity", "ppv", "npv")]
    expected = hit, hit / (hit + 4 * miss), 4 * hit / (4 * hit + miss)
    assert shares == pytest.approx(expected, abs=2e-4)
    useless = known(normal((0, 0)), normal((0, 0)), priors=[0.8, 0.2])
    assert value_of(useless, "true.average-precision") == 0.2


def test_no_table_of_the_plane_hides_a_name_of_another():
    others = "digits_facts", "network_facts"
    modules = [
        m for name, m in vars(facts).items() if name.endswith("_facts") and name not in others
    ]
    names = [name for module in modules for name in module.FACTS]
    assert len(names) == len(set(names)) > 100


def test_the_predictive_is_quoted_beside_the_plug_in_rule():
    plain = resample(fish(view=PROBE)).but(model="logistic")
    bayes, points = plain.but(model="logistic,estimate=bayes"), plain.points.values
    training = points[plain.points.roles == 0]
    for name, scene in ("mean-doubt", bayes), ("plug-in.mean-doubt", plain):
        doubts = 1 - Analysis(scene).posterior(training).max(axis=1)
        assert value_of(bayes, name) == pytest.approx(doubts.mean(), abs=1e-6)
    assert value_of(bayes, "plug-in.posterior.B") == pytest.approx(value_of(plain, "posterior.B"))

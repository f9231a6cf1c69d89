"""Every step of every lesson that comes with the app."""

from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent

from bayes_gui.widgets.formula import typeset
from bayes_gui.window.app import application
from bayes_gui.window.main_window import MainWindow
from engine.analysis.analysis import Analysis
from engine.analysis.tuning import tuned_priors
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.files.quoting import quoted
from engine.files.scene_file import decode_scene, encode_scene, load
from engine.lessons.library import shipped_lessons
from engine.lessons.markup import Quote, pieces
from resources import FOLDER

pytestmark = pytest.mark.exhaustive

PATHS = {int(path.name[:2]): path for path in shipped_lessons()}
MOST_LETTERS = 260, 170, 170  # of the text, the question and the answer, to fit a small projector

each_lesson = pytest.mark.parametrize("number", PATHS)


@cache
def opened(number):
    return load(PATHS[number]), Memo()


def text_of(number, quote):
    lesson, memo = opened(number)
    return quoted(quote, lesson, None, memo, unwatched, True)


def value_of(number, step, name):
    return float(text_of(number, Quote(name, step, "9")).replace("−", "-"))


def scene_of(number, step):
    return opened(number)[0].steps[step - 1].scene


def texts_of(number):
    """Each step's text, question and answer as pieces, with the numbers that it opens on."""
    for own, step in enumerate(opened(number)[0].steps, 1):

        def value(quote, own=own):
            return text_of(number, quote._replace(step=own) if quote.step is None else quote)

        yield [pieces(text, value) for text in (step.text, step.question, step.answer)]


@pytest.fixture(scope="module")
def parts():
    """The names of each workspace's parts."""
    app, window = application(), MainWindow()
    names = {kind: set(window.bring(kind).parts) for kind in ("plane", "digits", "network")}
    window.stop()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return names


def test_the_manual_lists_the_whole_course():
    manual = (FOLDER.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
    assert list(PATHS) == list(range(1, 27))
    for number in PATHS:
        assert f"| {number} | {opened(number)[0].title} |" in manual


@each_lesson
def test_it_saves_and_reopens(number):
    lesson = opened(number)[0]
    assert lesson.title and lesson.summary and 3 <= len(lesson.steps) <= 6
    saved = encode_scene(lesson)
    assert encode_scene(decode_scene(saved)) == saved


@each_lesson
def test_every_number_resolves_and_every_formula_typesets(number):
    for texts in texts_of(number):
        for text, most in zip(texts, MOST_LETTERS, strict=True):
            # A formula takes about half the room of its source.
            assert sum(len(p.text) / (1 + (p.kind == "formula")) for p in text) <= most, text
            for kind, words in text:
                if kind == "formula":
                    assert b"<path" in typeset(words)
                elif kind == "number":
                    assert words != "?", text
                else:
                    assert not set(words) & set("{}$*\\"), words


@each_lesson
def test_answers_stay_true_whatever_is_dragged(number):
    for step in opened(number)[0].steps:
        assert step.title and step.text and bool(step.question) == bool(step.answer)
        for text in step.question, step.answer:
            sources = pieces(text, lambda quote: "written" if quote.step else "live")
            assert ("number", "live") not in sources, text


@each_lesson
def test_its_panels_exist_and_hold_the_control_to_touch(number, parts):
    holders = {
        "resample": "data",
        "reject": "loss",
        "pad": "digit",
        "pixels": "digit",
    }
    for step in opened(number)[0].steps:
        assert {*step.panels, step.highlight} <= parts[step.scene.kind]
        assert holders.get(step.highlight, step.highlight) in (*step.panels, "plane")
        if step.scene.kind == "plane":
            view = step.scene.view
            assert view.line_view == ("line" in step.panels)
            assert all(a <= at <= b for at, (a, b) in zip(view.probe, view.bounds, strict=True))


# By closed form, enumeration or quadrature, apart from the app: lesson, step, name, value.
KNOWN = [
    (1, 1, "true.error", 1 / 3),
    (1, 4, "true.error", 0.5),
    (2, 1, "line.likelihood.1", 0.352065),
    (2, 2, "line.crossing.1", 1.346574),
    (2, 3, "posterior.1", 2 / 3),
    (2, 3, "line.evidence", 0.241971),
    (2, 5, "true.error", 0.158655),
    (3, 2, "line.error", 0.144953),
    (3, 2, "doubt", 0.5),
    (3, 3, "line.error", 0.158655),
    (3, 3, "line.excess", 0.158655 - 0.144953),
    (4, 4, "posterior.1", 0.571429),
    (4, 5, "posterior.1", 0.7),
    (6, 3, "true.risk", 0.487274),
    (6, 3, "true.error", 0.144953),
    (6, 4, "true.risk", 0.316640),
    (6, 4, "true.error", 0.220106),
    (6, 4, "threshold.1", 2.5),
    (6, 5, "line.crossing.1", 0.541855),
    (6, 5, "equivalent-prior.1", 2 / 7),
    (6, 6, "line.crossing.1", 0.541855),
    (7, 2, "least-accepted", 0.8),
    (7, 2, "line.crossing.1", 0.306853),
    (7, 2, "line.crossing.2", 1.693147),
    (7, 2, "true.rejected", 0.334264),
    (7, 2, "true.accepted-error", 0.0679154),
    (7, 4, "true.rejected", 0),
    (8, 1, "bell.within.1", 0.682689),
    (8, 2, "ellipse.within.1", 0.393469),
    (8, 4, "distance.1", 1.054093),
    (8, 4, "eigenvalue.1.1", 1.8),
    (8, 5, "distance.1", 3.162278),
    (9, 5, "line.entropy.1", 1.418939),
    (9, 5, "line.entropy.2", 1.346574),
    (9, 5, "line.entropy.3", 1.242453),
    (9, 6, "line.entropy.1", -0.883647),
    (10, 2, "line.d-prime", 2),
    (10, 3, "line.d-prime", 2 / 0.6),
    (10, 4, "bayes.error", 0.047790),
    (10, 5, "bayes.error", 0.047790),
    (11, 5, "covariance.1.x.x", 1.666667),
    (11, 5, "covariance.2.y.y", 1.333333),
    (11, 6, "mean.1.x", 1.25),
    (12, 1, "bias.2", -25 / 8 + np.log(0.5)),
    (12, 3, "line.crossing.1", 1.423649),
    (12, 4, "line.crossing.1", 2.098612),
    (12, 5, "line.crossing.1", 3.297560),
    (12, 5, "true.error", 0.00951057),
    (12, 5, "true.hits", 0.0972193),
    (13, 2, "linear.2", 4),
    (13, 2, "linear.3", -6),
    (14, 2, "line.crossing.1", -2.570917),
    (14, 2, "line.crossing.2", 1.237584),
    (14, 3, "line.least-prior.1", 0.204271),
    (14, 4, "line.crossings", 0),
    (14, 4, "true.error", 0.1),
    (15, 1, "true.error", 0.263765),
    (15, 3, "posterior.1", 2 / 3),
    (15, 4, "bayes.error", 0.0392545),
    (16, 2, "line.mean.2", 3.8),
    (16, 3, "true.error", 0.204833),
    (16, 4, "true.error", 0.5),
    (16, 5, "true.error", 0.0403201),
    (17, 2, "bayes.error", 0.0444651),
    (18, 4, "log-likelihood", -2.477987),
    (20, 2, "bayes.error", 0.0162588),
    (21, 1, "d-prime", 2),
    (21, 3, "true.auc", 0.921350),
    (21, 4, "true.auc", 0.921350),
    (22, 2, "true.risk", 0.317668),
    (22, 2, "worst-prior.1", 0.635966),
    (22, 3, "true.hits", 0.638760),
    (22, 5, "bhattacharyya", 0.107538),
    (22, 5, "chernoff", 0.102652),
    (23, 1, "posterior.2", 0.914751),
    (23, 2, "filled.posterior.2", 0.914751),
    (23, 2, "posterior.3", 0.786986),
    (24, 1, "regression.mean", 2),
    (24, 1, "regression.variance", 7),
    (24, 2, "regression.variance", 0.875),
    (24, 3, "regression.mode", -1.85),
    (24, 3, "regression.mean", -0.25),
    (24, 3, "regression.mean.density", 0.00286407),
    (24, 4, "regression.mode", 1.85),
    (24, 4, "regression.mean", 0.640977),
    (26, 1, "weight.Class.1.x1", 1.386294),
    (26, 1, "log-odds.Class.1", 1.386294 - 2.748872),
    (26, 2, "belief.Catch.yes", 0.34),
    (26, 2, "belief.Catch.yes.given.Toothache.yes", 0.62),
    (26, 3, "parameters", 10),
    (26, 3, "joint-parameters", 31),
    (26, 4, "belief.Burglary.yes", 0.284172),
    (26, 4, "belief.Burglary.yes.given.Earthquake.yes", 0.00326224),
    (26, 5, "evidence", 0.000628111),
    (26, 6, "above.X.yes", 0.82),
    (26, 6, "below.X.no", 0.2),
]


@pytest.mark.parametrize(("number", "step", "name", "expected"), KNOWN)
def test_known_answers(number, step, name, expected):
    """To the last decimal that is printed, but no closer than the references are given."""
    decimals = len(text_of(number, Quote(name, step, "9")).partition(".")[2])
    margin = 10.0**-decimals if decimals < 9 else 1e-5 * abs(expected)
    assert value_of(number, step, name) == pytest.approx(expected, abs=margin)


@pytest.mark.parametrize(
    ("number", "step", "name", "expected"),
    [
        (4, 3, "action", "deer"),
        (4, 4, "action", "cat"),
        (12, 4, "action", "sea bass"),
        (13, 4, "action", "B"),
        (13, 5, "action", "A"),
        (14, 2, "line.places", "−2.571 and 1.238"),
        (14, 4, "line.places", "none"),
        (15, 1, "boundary", "circle"),
        (15, 2, "boundary", "pair of lines"),
        (15, 3, "equation", "x₂ = 0.1875 x₁² − 1.125 x₁ + 3.514"),
        (15, 4, "boundary", "hyperbola"),
        (15, 5, "action", "round"),
        (19, 3, "boundary", "ellipse"),
        (25, 5, "action", "3"),
    ],
)
def test_known_words(number, step, name, expected):
    assert text_of(number, Quote(name, step, "")) == expected


@pytest.mark.parametrize(
    ("number", "smaller", "larger"),
    [
        (3, (5, "training.error"), (5, "bayes.error")),
        (11, (4, "true.error"), (3, "true.error")),
        (15, (6, "true.rate.4.4"), (6, "true.rate.2.2")),
        (17, (4, "true.error"), (3, "true.error")),
        (17, (5, "log-likelihood"), (6, "log-likelihood")),
        (17, (5, "true.error"), (6, "true.error")),
        (18, (3, "log-likelihood"), (4, "log-likelihood")),
        (19, (3, "test.error"), (2, "test.error")),
        (19, (6, "training.error"), (6, "bayes.error")),
        (19, (6, "bayes.error"), (6, "test.error")),
        (20, (3, "true.error"), (2, "true.error")),
        (25, (4, "accuracy"), (3, "accuracy")),
        (25, (3, "accuracy"), (1, "accuracy")),
    ],
)
def test_what_the_words_claim_of_a_sample(number, smaller, larger):
    assert value_of(number, *smaller) + 0.01 < value_of(number, *larger)


def test_em_climbs_for_long_enough_to_be_watched():
    climb = np.diff(Analysis(replace(scene_of(17, 2), pause_at=None)).learnt.objective)
    assert climb.min() >= 0 and np.count_nonzero(climb > 0.01) >= 4


def test_tuning_finds_the_clinics_prior():
    scene = scene_of(20, 5)
    assert tuned_priors(scene, Analysis(scene)).priors[1] == pytest.approx(0.05, abs=0.03)

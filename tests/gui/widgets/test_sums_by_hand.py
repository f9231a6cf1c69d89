"""Every sum on screen, redone from the digits that the real widgets show."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest
from clipping import clipped
from msgspec.structs import replace
from scenes import clouds, drawn, fish, known, normal, written

from bayes_gui.digits.workspace import DigitsWorkspace
from bayes_gui.network.workspace import NetworkWorkspace
from bayes_gui.style.lettering import TextStyle
from engine import Analysis, with_line
from engine.digits.scene import DigitsScene
from engine.models import MODELS
from engine.scene.edits import set_threshold

pytestmark = pytest.mark.exhaustive

NUMBER = r"(?:≈ 0|[−+-]?(?:∞|\d+(?:\.\d+)?(?:e-?\d+)?(?:/\d+)?))"
VARIANTS = [
    {"kind": "knn", "k": 15, "weights": "distance"},
    {"kind": "knn", "k": 9, "corrected": False},
    {"kind": "logistic", "degree": 2, "corrected": False},
    {"kind": "naive-bayes", "marginal": "histogram", "smoothing": 0},
]


def value(text):
    """What a reader makes of a number, a fraction, or a sum of products."""
    text = text.strip()
    if terms := re.fullmatch(r"(.*) ([+−]) (.*)", text):
        return value(terms[1]) + value(terms[3]) * (1 if terms[2] == "+" else -1)
    if terms := re.fullmatch(r"(.*)([×÷/])(.*)", text):
        left, right = value(terms[1]), value(terms[3])
        return left * right if terms[2] == "×" else left / right
    return Decimal(text.removeprefix("≈ ").replace("−", "-").replace("∞", "Infinity"))


def check(by_hand, text):
    """The text is the hand's result, rounded up or down at the text's own last digit."""
    shown = value(text)
    if text == "≈ 0":
        assert abs(by_hand) < Decimal("1e-990")
    elif shown != by_hand:
        assert abs(shown - by_hand) < Decimal(10) ** shown.as_tuple().exponent, (by_hand, text)


def check_shares(weights, total, shares):
    check(sum(map(value, weights)), total)
    for weight, share in zip(weights, shares, strict=True):
        check(value(weight) / value(total), share)


def texts(readout):
    model = readout.model()
    rows, columns = range(model.rowCount()), range(model.columnCount())
    return [[model.index(r, c).data() for c in columns] for r in rows]


def by_class(probe):
    """The probe's table with a row for each class, whichever way round it is shown."""
    rows = texts(probe.bayes)
    return list(map(list, zip(*rows, strict=True))) if rows[-1][0] == "posterior" else rows


def columns_of(probe):
    return {title: column for title, *column in zip(*by_class(probe), strict=True)}


def risks_of(readout):
    """Each action's line, joined again where it is wrapped."""
    rows = texts(readout)[1:]  # below the heading
    whole = " ".join(f"\n{title}\t{text}" if title else text for title, text in rows)
    return [line.partition("\t")[2].strip() for line in whole.split("\n")[1:]]


def check_risks(lines, losses, posterior):
    for line, costs in zip(lines, losses, strict=True):
        working, _, risk = line.rpartition(" = ")
        if working:
            check(value(working), risk)
            quoted = {abs(value(term.split(" × ")[-1])) for term in re.split(" [+−] ", working)}
            assert quoted <= {1, *map(value, posterior)}
        exact = sum(Decimal(cost) * value(p) for cost, p in zip(costs, posterior, strict=True))
        margin = Decimal(0.0051 * np.abs(costs).sum())
        assert abs(value(risk) - exact) <= margin + Decimal(10) ** value(risk).as_tuple().exponent


def check_bayes_rule(probe):
    """Returns the posteriors that the table shows."""
    table, note = columns_of(probe), " ".join(line for (line,) in texts(probe.notes))
    (_, *titles, _), (_, *steps, posterior) = table, table.values()
    if titles[-1] in ("= joint", "= weight"):
        for first, prior, product in zip(*steps, strict=True):
            check(value(first) * value(prior), product)
    elif titles[-1] == "= g":
        for first, prior, total in zip(*steps, strict=True):
            check(value(first) + value(prior), total)
    if note.startswith("No class could be here"):
        assert {value(each) for each in steps[-1]} <= {0, -math.inf}
    elif "exp g" in note:
        logs = list(map(value, steps[-1]))
        powers = [(each - max(logs)).exp() for each in logs]
        for power, share in zip(powers, posterior, strict=True):
            check(power / sum(powers), share)
    else:
        assert note.startswith(f"posterior = {titles[-1].removeprefix('= ')} ÷ their sum, ")
        check_shares(steps[-1], re.search(r"their sum, (≈ 0|\S+)", note)[1], posterior)
    return posterior


def check_line_view(sketch):
    if found := re.search(r"error (\S+)% = \w+ (\S+)% \+ excess (\S+)%", sketch.score):
        check(value(found[2]) + value(found[3]), found[1])
    moments, worked = sketch.details
    if gap := re.search(r"d[′ₐ] = (\S+)", moments):
        pairs = re.findall(rf"mean ({NUMBER}), variance ({NUMBER})", moments)
        (a, u), (b, v) = (map(value, pair) for pair in pairs[:2])
        check(abs(a - b) / ((u + v) / 2).sqrt(), gap[1])
    if found := re.search(r"their sum, (\S+), gives posteriors (.*)", worked):
        steps = re.findall(rf"({NUMBER} × {NUMBER}) = ({NUMBER})", worked)
        for product, joint in steps:
            check(value(product), joint)
        check_shares([joint for _, joint in steps], found[1], found[2].split(", "))


def random_scene(random, model):
    classes = int(random.choice([2, 2, 2, 3, 5]))
    unit = random.choice([1, 1, 0.01, 300])
    points = [
        unit * cloud[: random.integers(8, 30)]
        for cloud in clouds(random.integers(999), classes, 30, 1.1)
    ]
    weights = random.choice([1, 2, 3, 0.0137, 41], classes).tolist()
    scene = drawn(*points, model=model, priors=["counted", "equal", weights][random.integers(3)])
    if model["kind"] == "truth":
        scene = known(
            *(normal(p.mean(axis=0).tolist(), np.cov(p.T)) for p in points), priors=weights
        )
    if random.random() < 0.7:
        costs = random.choice([1, 1, 5, 100, 1 / 3, 0.12345, 2500, -2], (classes, classes))
        np.fill_diagonal(costs, random.choice([0, 0, -1]))
        scene = replace(scene, loss=tuple(map(tuple, costs.tolist())))
    scene = replace(scene, reject=[None, 0.15][random.integers(2)])
    cut = [None, float(unit * random.normal())][random.integers(2)]
    return with_line(scene, probe=True, moments=True, threshold=cut), unit


def show(driver, scene):
    driver.document.take(driver.document.completed(scene))
    driver.settle()


@pytest.mark.parametrize(
    ("seed", "model"), list(enumerate([*({"kind": k} for k in MODELS), *VARIANTS]))
)
def test_the_plane(drive, seed, model):
    random, driver = np.random.default_rng(seed), drive(fish(), size=(1280, 720))
    space = driver.space
    driver.open_tab("Curves")
    for part in space.scores, space.roc:  # slow, and with no sum to read
        part.hide()
    for _ in range(3):
        scene, unit = random_scene(random, model)
        for table in "product", "product", "discriminants", "distances":
            place = (unit * random.choice([0.5, 1, 3, 40]) * random.normal(size=2)).tolist()
            show(driver, scene.viewed(probe=tuple(place), probe_table=table))
            analysis = Analysis(driver.scene)
            posterior = check_bayes_rule(space.probe)
            exact = analysis.posterior([place])[0]
            assert list(map(float, posterior)) == pytest.approx(exact, abs=5.001e-4)
            rule = analysis.bayes_rule
            losses = [] if rule.names_likeliest else rule.loss[rule.options].tolist()
            check_risks(risks_of(space.probe.risks), losses, posterior)
            check_line_view(space.line.plot.sketch)
            assert not [text for text in clipped(space.probe) if re.search(r"\d", text)]


def test_a_large_loss_shows_the_digits_that_it_multiplies(drive):
    probe = drive(fish(loss=[[0, 100], [1, 0]], view={"probe": [-1.52, 0]})).space.probe
    assert columns_of(probe)["posterior"] == ["0.994", "0.0064"]
    assert risks_of(probe.risks) == ["100 × 0.0064 = 0.64", "1 × 0.994 = 0.994"]


def test_the_zero_one_loss_needs_no_risks(drive):
    probe = drive(fish(priors=[2, 1], view={"probe": [1, 0]})).space.probe
    assert by_class(probe)[:2] == [
        ["", "likelihood", "× prior", "= joint", "posterior"],
        ["A", "0.09653", "2/3", "0.06435", "0.667"],
    ]
    assert not probe.risks.isVisible()


@pytest.mark.parametrize("table", ["product", "discriminants"])
def test_a_model_without_a_density_claims_none(drive, table):
    scene = drawn(*clouds(0, 3, 20), model={"kind": "logistic"}).viewed(probe_table=table)
    probe = drive(scene).space.probe
    name = by_class(probe)[0][1]
    assert name in ("ratio", "relative")
    assert texts(probe.notes)[1][0].startswith(f"{name}: ")


def test_votes_are_weighed_only_if_the_priors_are_not_counted(drive):
    points = [[0, 0]] * 7 + [[9, 9]] * 18, [[0, 0]] * 3 + [[9, 0]] * 2
    scene = drawn(*points, model={"kind": "knn"}, view={"probe": [0, 0]})
    driver = drive(scene)
    assert by_class(driver.space.probe)[1] == ["A", "7", "0.700"]
    show(driver, replace(scene, priors=(1.0, 3.0)))
    assert by_class(driver.space.probe)[1] == ["A", "7 ÷ 25", "0.25", "0.0700", "0.135"]


def test_every_card_gives_one_threshold(drive, monkeypatch):
    painted, write = [], TextStyle.write
    monkeypatch.setattr(
        TextStyle, "write", lambda *given: (painted.append(given[2]), write(*given))
    )
    random, driver = np.random.default_rng(0), drive(fish())
    rule = driver.space.decision.rule
    for part in driver.space.plane, driver.space.scores, driver.space.line:
        part.hide()
    for turn in range(16):
        miss, alarm, first, second = random.choice([1, 2, 5, 7, 0.3, 0.0137, 1234.5], 4).tolist()
        classes = [
            {"name": name, "points": cloud.tolist()}
            for name, cloud in zip(("first", "a rather long name"), clouds(0, 2, 9), strict=True)
        ]
        scene = written(classes=classes, loss=[[0, miss], [alarm, 0]], priors=[first, second])
        exact = alarm / miss * first / second
        show(
            driver,
            (set_threshold(scene, math.log(exact)) if turn % 4 == 0 else scene).viewed(
                roc_tab="scores"
            ),
        )
        words = rule.words.text()
        threshold = re.search(r"likelihood ratio > (\S+)", words)[1]
        check(Decimal(exact), threshold)
        if turn % 4:
            check(value(" × ".join(re.findall(r"(\S+) \(", words))), threshold)
        else:
            assert rule.ratio.text() == threshold
        assert not list(clipped(rule))
        painted.clear()
        driver.space.roc.grab()
        ratio, log_ratio = next(text[3:] for text in painted if text[:3] == "ln ").split(" = ")
        assert ratio == threshold
        check(value(ratio).ln(), log_ratio)


def test_the_digits(drive):
    driver = drive(DigitsWorkspace.first_scene())
    panel = driver.space.posterior
    for blur in range(0, 64, 16):
        pixels = np.random.default_rng(blur).integers(0, 17, 64) * (np.arange(64) < blur)
        show(driver, DigitsScene(image=tuple(pixels.astype(float).tolist())))
        digit, working, risk = re.match(
            r"Risk of deciding “(\d)”: (.*) = (\S+)", panel.risks.text()
        ).groups()
        assert value(working) == value(risk)
        assert f"{digit}: {working.removeprefix('1 − ')}" in panel.bars.accessibleDescription()


def random_network(random):
    network = NetworkWorkspace.first_scene()
    nodes = []
    for node in network.nodes:
        table = random.dirichlet([random.choice([0.3, 2])] * 2, len(node.probabilities))
        loss = random.choice([1, 5, 100, 1 / 3, -2], (2, 2)) * (1 - np.eye(2))
        rows = (tuple(map(tuple, each.tolist())) for each in (table, loss))
        nodes.append(replace(node, **dict(zip(("table", "loss"), rows, strict=True))))
    return replace(network, nodes=tuple(nodes))


def test_the_network(drive):
    random, driver = np.random.default_rng(0), drive(NetworkWorkspace.first_scene())
    belief, explain = driver.space.belief.view, driver.space.explain
    for _ in range(12):
        network = random_network(random)
        states = {node.name: str(random.choice(node.states)) for node in network.nodes}
        name, *others = map(str, random.permutation(list(states)))
        given = network.given({other: states[other] for other in others[: random.integers(5)]})
        show(driver, given.viewed(selected=name, page="decide"))
        _, *rows, (_, above, below, both, log_odds) = texts(belief.table)
        for _, causes, effects, weight, _ in rows:
            check(value(causes) * value(effects), weight)
        total = re.search(r"their sum, (\S+)", belief.remark.text())[1]
        beliefs = [row[-1] for row in rows]
        check_shares([row[-2] for row in rows], total, beliefs)
        check(value(above) + value(below), both)
        assert log_odds == both
        check_risks(risks_of(explain.risks.table), network.node(name).loss_rows, beliefs)
        assert not [text for text in clipped(belief) if re.search(r"\d", text)]

        show(driver, network.given(states).viewed(page="joint"))
        joint, *entries = (text for _, text in texts(explain.joint.table) if text)
        check(math.prod(map(value, entries)), joint)

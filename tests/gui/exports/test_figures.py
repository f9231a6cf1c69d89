"""What `render` writes, read back."""

import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from command_line import assert_refused, run, run_apart, saved
from msgspec.structs import replace
from PIL import Image, ImageSequence
from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from scenes import clouds, drawn, fish, known, normal

from bayes_gui.exports.figure_widget import FigureWidget
from bayes_gui.style import theme
from bayes_gui.workspaces import WORKSPACES, workspace_type
from engine import Analysis, Network, Node
from engine.files.animations import fit_steps, prior_sweep
from engine.lessons.lesson import Lesson, Step
from engine.models import MODELS
from engine.networks.examples import NETWORKS
from engine.scene import edits
from engine.scene.ready_scenes import READY
from resources import FOLDER

SVG = "{http://www.w3.org/2000/svg}"
BARE = {"legend": False, "ellipses": False, "bounds": [[-3, 5], [-3, 3]], "equal_axes": False}


@pytest.fixture
def render(qapp, tmp_path):
    def rendered(scene, name, *options):
        file = saved(scene, tmp_path / "scene.bayes")
        assert run("render", file, "-o", tmp_path / name, *options) == (0, "", "")
        return tmp_path / name

    look = theme.look
    yield rendered
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if theme.look != look:
        theme.use(look)


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"), int)


def frames(path):
    with Image.open(path) as image:
        return [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(image)]


def texts(path):
    return [(each.text or "").strip() for each in ElementTree.parse(path).iter(f"{SVG}text")]


def orange_share(picture):
    """Of the pixels that have either of the first two classes' tints."""
    warmth = picture[..., 0] - picture[..., 2]
    return (warmth > 20).sum() / (np.abs(warmth) > 20).sum()


@pytest.mark.parametrize("size", [(640, 480), (1801, 700), (300, 900)])
def test_a_png_has_the_chosen_size_and_the_right_regions(render, size):
    scene = fish(priors=[np.e**4, 1], view=BARE | {"colouring": "regions"})  # the edge is x = 3
    picture = pixels(render(scene, "plane.png", "--size", "{}x{}".format(*size)))
    assert picture.shape[1::-1] == size
    assert orange_share(picture) == pytest.approx(1 / 4, abs=0.02)
    assert orange_share(picture[:, : size[0] // 2]) == 0


def test_a_scene_with_one_feature_is_drawn_with_its_curves(render):
    scene = known(normal([0], [[1]]), normal([2], [[1]]))
    assert "density" in render(scene, "line.svg").read_text(encoding="utf-8").lower()


def test_a_larger_png_is_the_same_figure(render):
    small = pixels(render(READY["Fish"](), "small.png", "--size", "600x450"))
    with Image.open(render(READY["Fish"](), "large.png", "--size", "1800x1350")) as large:
        reduced = np.array(large.convert("RGB").reduce(3), int)
    assert np.abs(reduced - small).mean() < 3


@pytest.mark.parametrize("kind", WORKSPACES)
def test_every_view_of_a_workspace_is_offered(render, kind):
    space_type = workspace_type(kind)
    views = list(space_type.figures().values())
    sheet = FigureWidget(space_type.blank_scene(), views[:1])
    posing = {
        view.part for view in views if hasattr(view.crop(sheet.space.parts[view.part]), "pose")
    }
    sheet.discard()
    assert len(views) == sum(len(part.figures) for part in space_type.registry())
    assert {view.part for view in views if view.poses} == posing


@pytest.mark.parametrize(
    ("kind", "view", "word"),
    [
        ("plane", "plane", "Misclassified"),
        ("plane", "roc", "AUC"),
        ("plane", "precision-recall", "chance level"),
        ("plane", "people", "Positive predictive value"),
        ("plane", "ratios", "log-likelihood ratio"),
        ("plane", "calibration", "mean gap"),
        ("plane", "prior", "prior of salmon"),
        ("plane", "line", "boundary at"),
        ("plane", "regression", "MAP"),
        ("plane", "scores", "of 200"),
        ("plane", "probe", "Say "),
        ("plane", "confusion", "say salmon"),
        ("plane", "compare", "Nearest mean"),
        ("digits", "digit,posterior", "1.000"),
        ("digits", "classes", "Sampled"),
        ("digits", "confusion", "wrong"),
        ("network", "network,table,belief", "0.00252"),
    ],
)
def test_each_view_shows_its_results(render, kind, view, word):
    scene = READY["Fish"]() if kind == "plane" else workspace_type(kind).first_scene()
    file = render(scene, "view.svg", "--view", view)
    assert any(word in text for text in texts(file))


def test_only_the_colour_field_is_an_image_and_no_control_shows(render):
    scene = READY["Fish"]()
    file = render(scene, "all.svg", "--view", "plane,roc,line,scores,probe")
    root = ElementTree.parse(file)
    assert len(list(root.iter(f"{SVG}image"))) == 1
    assert len(list(root.iter(f"{SVG}path"))) > 200  # a marker for each training point
    assert {"lightness", "salmon", "false alarms", "ROC"} <= set(texts(file))
    assert not {"Calibration", "Show", "More", "threshold"} & set(texts(file))


def test_an_svg_draws_back_as_the_png_and_clips_at_the_frame(render):
    scene = READY["Fish"]().viewed(bounds=((5, 8), (4, 6)), legend=False)
    options = "--view", "plane,roc", "--size", "900x500"
    file, png = render(scene, "a.svg", *options), render(scene, "a.png", *options)
    image = QImage(900, 500, QImage.Format.Format_RGB888)
    with QPainter(image) as painter:
        QSvgRenderer(str(file)).render(painter)
    drawn_back = np.frombuffer(image.constBits(), np.uint8).reshape(500, 900, 3)
    inside = np.s_[30:440, 70:570]  # Qt's own reader knows no clipping
    assert np.abs(drawn_back - pixels(png))[inside].mean() < 3

    root = ElementTree.parse(file)
    group = next(g for g in root.iter(f"{SVG}g") if g.find(f"{SVG}g/{SVG}image") is not None)
    name = re.search(r"#(\w+)", group.get("clip-path"))[1]
    outline = root.find(f".//{SVG}clipPath[@id='{name}']/{SVG}path").get("d")
    corners = np.array(re.findall(r"[-\d.]+", outline), float).reshape(-1, 2)
    is_tinted = np.ptp(pixels(png)[:, :600], axis=2) > 25
    xs, ys = (np.flatnonzero(is_tinted.mean(axis=axis) > 0.3) for axis in (0, 1))
    frame = [(xs[0], ys[0]), (xs[-1], ys[-1])]
    np.testing.assert_allclose([corners.min(axis=0), corners.max(axis=0)], frame, atol=2.5)


def test_names_stay_text(render):
    names = "x<b", "A&B", "=1+1", "鮭", "<i>a</i>"
    scene = drawn(*clouds(0, 5, 8))
    for label, name in enumerate(names):
        scene = edits.change_class(scene, label, name=name)
    scene = edits.rename_feature(edits.rename_feature(scene, 0, "p<q & r"), 1, "bell\x07")
    found = texts(render(scene, "names.svg", "--view", "plane,roc"))
    assert {*names, "p<q & r"} <= set(found)
    assert any(text.startswith("A&B against") for text in found)


def test_a_pdf_is_one_page_of_text_and_paths_over_one_lossless_image(render):
    data = render(READY["Fish"](), "a.pdf", "--size", "960x480").read_bytes()
    assert re.findall(rb"/MediaBox \[0 0 (\d+)\.?0* (\d+)", data) == [(b"720", b"360")]
    assert data.count(b"/Subtype /Image") == 1
    assert b"DCTDecode" not in data
    streams = re.findall(rb"stream\r?\n(x\x9c.*?)endstream", data, re.DOTALL)
    page = next(s for s in map(zlib.decompress, streams) if b"\nBT\n" in s)
    assert page.count(b" c\n") > 4 * 120  # the round markers


def test_a_figure_has_the_precise_numbers(render):
    found = texts(render(fish(), "a.svg", "--view", "roc,scores"))
    assert "AUC 0.921" in found  # Φ(√2)
    assert found.count("15.9%") == 2  # Φ(-1), of the rule and as the floor


def test_a_table_of_many_classes_is_not_cut_short(render):
    found = texts(render(drawn(*clouds(0, 12, 5), reject=0.5), "a.svg", "--view", "probe"))
    assert {"L", "Risk of deciding", "“L”"} <= set(found)


def test_the_dark_theme(render):
    assert pixels(render(fish(), "a.png", "--theme", "dark", "--size", "200x150"))[0, 0].max() < 60


def test_a_figure_says_that_all_features_are_fitted(render, tmp_path):
    out = tmp_path / "iris.svg"
    assert run("render", FOLDER / "data" / "iris.csv", "--all-features", "-o", out).status == 0
    assert "all 4 features" in " ".join(texts(out))


def test_a_figure_names_the_features(render, tmp_path):
    out, options = tmp_path / "roc.svg", ("--features", "4,1,3", "--view", "roc")
    assert run("render", FOLDER / "data" / "iris.csv", *options, "-o", out).status == 0
    assert "petal width (cm), sepal length (cm) and petal length (cm)" in " ".join(texts(out))


def test_a_lesson_gives_its_first_step_or_the_one_asked_for(render):
    steps = Step(fish(), panels=("roc",)), Step(NETWORKS["Burglar alarm"])
    lesson = Lesson("Two", steps).viewed(step=1)
    assert "AUC 0.921" in texts(render(lesson, "first.svg"))
    assert "Burglary" in texts(render(lesson, "second.svg", "--step", "2"))


def test_impossible_evidence_is_refused_unless_a_lesson_shows_it(render, tmp_path):
    sure = Network((Node("Sun", ("up", "out"), table=((1.0, 0.0),)),)).given({"Sun": "out"})
    file = saved(sure, tmp_path / "sure.bayes")
    assert_refused(run("render", file, "-o", tmp_path / "a.svg"), file, "impossible")
    assert "impossible" in " ".join(texts(render(Lesson("Never", (Step(sure),)), "a.svg")))


def test_a_prior_sweep_goes_there_and_back(render):
    scene = fish(view=BARE | {"colouring": "regions"})
    options = "--view", "plane", "--size", "400x300", "--frames", "5"
    shown = frames(render(scene, "sweep.gif", *options))
    log_odds = np.log(49) * np.array([-1, -0.5, 0, 0.5, 1, 0.5, 0, -0.5])
    assert list(map(orange_share, shown)) == pytest.approx((4 + log_odds / 2) / 8, abs=0.02)
    assert all(frame[0, 0].tolist() == [255] * 3 for frame in shown)


def test_a_sweep_keeps_the_other_classes_in_proportion():
    scene = known(*(normal((k, 0)) for k in range(3)), priors=[1, 5, 3])
    priors = np.array([shot.scene.priors for shot in prior_sweep(Analysis(scene), "B", 4)])
    assert priors[[0, -1], 1] == pytest.approx([0.02, 0.98])
    assert priors[:, 2] / priors[:, 0] == pytest.approx([3] * 4)


@pytest.mark.parametrize("kind", ["mixture", "logistic", "neural"])
def test_the_steps_of_a_fit_end_at_the_finished_fit(kind):
    analysis = Analysis(replace(drawn(*clouds(3, 2, 40)), model=MODELS[kind]()))
    runs = [Analysis(shot.scene).learnt.objective for shot in fit_steps(analysis, 4)]
    lengths = list(map(len, runs))
    assert lengths[0] == 1
    assert lengths == sorted(set(lengths))
    assert runs[-1] == analysis.learnt.objective


def test_an_em_run_is_animated(render):
    options = "--animate", "fit", "--model", "mixture", "--frames", "3", "--size", "300x300"
    assert len(frames(render(drawn(*clouds(3, 2, 40)), "em.gif", *options))) == 3


def test_a_lessons_answer_comes_after_its_question_and_moves_nothing(render):
    asking = Step(fish(), "One", "At $x$: {bayes.error}.", "Why?", "Because they overlap.")
    lesson = Lesson("Two", (asking, Step(NETWORKS["Dentist"])))
    asked, answered, network = frames(render(lesson, "lesson.gif", "--size", "600x400"))
    changed_rows = np.flatnonzero((asked != answered).any(axis=(1, 2)))
    assert 0 < len(changed_rows) < 15
    assert (asked[changed_rows] == 255).all()
    assert (network != asked).mean() > 0.3


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.jpg", (), ".png"),
        ("absent/a.png", (), "folder"),
        ("a.png", ("--size", "big"), "1600x1200"),
        ("a.png", ("--size", "99999x100"), "8,192"),
        ("a.png", ("--size", "0x0"), "at least"),
        ("a.png", ("--text-scale", "0"), "between"),
        ("a.png", ("--view", "pie"), "calibration"),
        ("a.png", ("--view", "roc,prior"), "only one"),
        ("a.png", ("--animate", "prior"), ".gif"),
        ("a.gif", ("--animate", "fit"), "one go"),
        ("a.gif", ("--animate", "lesson"), "not a lesson"),
        ("a.gif", ("--sweep", "cod"), "cod"),
        ("a.gif", ("--frames", "1"), "frames"),
        ("a.gif", ("--size", "8000x8000"), "pixels"),
    ],
)
def test_bad_input_gives_one_line_and_no_file(qapp, tmp_path, name, options, cause):
    file = saved(fish(), tmp_path / "scene.bayes")
    assert_refused(run("render", file, "-o", tmp_path / name, *options), cause)
    assert list(tmp_path.iterdir()) == [file]


def test_the_input_is_never_overwritten(tmp_path):
    (file := tmp_path / "table.svg").write_text(table := "x,y,class\n0,0,a\n1,1,b\n")
    assert_refused(run("render", file, "-o", tmp_path / "." / "table.svg"), "input")
    assert file.read_text() == table


def test_render_needs_no_display(tmp_path):
    file, out = saved(fish(), tmp_path / "scene.bayes"), tmp_path / "figure.png"
    assert run_apart("render", file, "-o", out) == (0, "", "")
    assert orange_share(pixels(out)) == pytest.approx(0.5, abs=0.03)

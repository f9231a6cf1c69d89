"""`bayes_gui.figure`, against the command line's own figures."""

import io
import subprocess
import sys
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from command_line import ROOT, run_apart, saved
from PIL import Image
from sklearn.base import BaseEstimator, ClassifierMixin

from bayes_gui import figure, show
from engine import NETWORKS, READY, Analysis, DigitsScene, InputError

SMALL = 400, 300


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"), int)


def test_it_is_the_figure_of_render_in_every_still_format(tmp_path):
    scene = READY["Fish"]()
    options = "--view", "plane,roc", "--size", "600x300", "--theme", "dark"
    ran = run_apart(
        "render", saved(scene, tmp_path / "a.bayes"), "-o", tmp_path / "a.png", *options
    )
    drawn = figure(scene, ["plane", "ROC"], size=np.array([600, 300]), theme="dark")
    for suffix in "png", "svg", "PDF":
        drawn.save(tmp_path / f"b.{suffix}")
    assert ran.status == 0
    assert (pixels(drawn._repr_png_()) == pixels((tmp_path / "a.png").read_bytes())).all()
    assert (tmp_path / "b.png").read_bytes() == drawn._repr_png_()
    assert ElementTree.parse(tmp_path / "b.svg").getroot().get("width") == "600"
    assert (tmp_path / "b.PDF").read_bytes().startswith(b"%PDF")
    assert repr(drawn) == "<Figure: plane, roc, 600 × 300 pixels>"
    for name, cause in ("b.jpg", "must end in"), ("absent/b.png", "folder does not exist"):
        with pytest.raises(InputError, match=cause):
            drawn.save(tmp_path / name)


def test_other_workspaces_and_an_animation(tmp_path):
    for scene in NETWORKS["Burglar alarm"], DigitsScene():
        picture = pixels(figure(scene, size=SMALL)._repr_png_())
        assert picture.shape == (300, 400, 3)
        assert picture.std() > 5 and (picture[0, 0] == 255).all()  # light again, after dark
    figure(READY["Fish"](), "plane", size=(200, 150)).save(tmp_path / "prior.gif")
    with Image.open(tmp_path / "prior.gif") as gif:
        assert gif.size == (200, 150) and gif.n_frames > 10


def test_an_estimator_that_was_defined_on_the_spot_is_drawn_and_may_print_or_crash():
    class Always(ClassifierMixin, BaseEstimator):
        def __init__(self, label=0):
            self.label = label

        def fit(self, X, y):
            print("fitting", flush=True)
            if self.label is None:
                import os

                os._exit(3)
            self.classes_ = np.unique(y)
            return self

        def predict_proba(self, X):
            return np.tile(0.05 + 0.9 * np.eye(2)[self.label], (len(X), 1))

        def predict(self, X):
            return self.predict_proba(X).argmax(axis=1)

    def blueness(label):
        scene = READY["Fish"]().but(model=Always(label))
        red, _, blue = pixels(figure(scene, size=SMALL)._repr_png_()).mean(axis=(0, 1))
        return blue - red

    assert blueness(0) > 0 > blueness(1)
    with pytest.raises(RuntimeError, match="status 3"):
        blueness(None)
    locked = type("Locked", (Always,), {"lock": threading.Lock()})
    with pytest.raises(InputError, match="cannot be copied"):
        figure(READY["Fish"]().but(model=locked()))
    assert blueness(0) > 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"view": "rock"}, "no view “rock”.*roc"),
        ({"size": (10, 10)}, "at least 100"),
        ({"size": "large"}, "two whole numbers"),
        ({"text_scale": float("nan")}, "scale must lie"),
        ({"theme": "blue"}, "no theme"),
        ({"vary": "prior"}, "sweep"),
        ({"view": "sweep", "vary": "k"}, "cannot be varied"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        figure(READY["Fish"](), **options)


@pytest.mark.parametrize("function", [figure, show])
def test_only_a_scene_is_taken(function):
    with pytest.raises(InputError, match=r"Analysis; pass its `\.scene`"):
        function(Analysis(READY["Fish"]()))


def test_the_package_is_cheap_to_import_and_offers_its_names():
    code = "import bayes_gui, sys; print(*dir(bayes_gui), *sys.modules)"
    names = set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())
    assert {"figure", "show"} <= names
    assert not {"PySide6", "numpy", "engine"} & names

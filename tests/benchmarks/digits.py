"""How well each model reads the data and model-made strokes, and how quickly the bars follow.

A frame runs from a mouse event on the pad, or under the brush, to the repainted window. Its peer
is scikit-learn's `predict_proba` with matplotlib redrawing the pixels and ten bars.
"""

import os
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (0, 1, 2)]

import numpy as np
from driver import Driver
from gestures import SIZE, frame_times, seconds
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from msgspec.structs import replace
from sklearn.covariance import ShrunkCovariance
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from xvfb import on_a_display

from bayes_gui.window.app import application
from bayes_gui.window.main_window import MainWindow
from engine.digits.analysis import DigitsAnalysis
from engine.digits.drawing import pixels_of
from engine.digits.edits import HALVES, opening_scene
from engine.digits.families import FAMILIES
from engine.scene.datasets import digits
from tests.engine.digits.handwriting import HELD_OUT, drawings


def peer_frame():
    images, labels = digits()
    shrunk = ShrunkCovariance(shrinkage=0.25)
    peer = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=shrunk)
    peer.fit(images, labels)
    canvas = FigureCanvasAgg(Figure((12, 4), 100))
    left, right = canvas.figure.subplots(1, 2)
    picture, bars = left.imshow(images[0].reshape(8, 8)), right.barh(range(10), np.ones(10))

    def frame():
        picture.set_data(images[1].reshape(8, 8))
        for bar, share in zip(bars, peer.predict_proba(images[1:2])[0], strict=True):
            bar.set_width(share)
        canvas.draw()

    return seconds(frame, 20)


def main():
    application()
    labels, strokes = zip(*drawings(HELD_OUT, 100), strict=True)
    images = np.array(list(map(pixels_of, strokes)))
    window = MainWindow(opening_scene())
    window.resize(*SIZE)
    driver, peer = Driver(window), peer_frame()
    pad, seen = driver.space.digit.pad, driver.space.digit.seen
    print(f"Frames in milliseconds; the peer takes {1000 * peer:.1f}.")
    print("model                  data strokes    draw     p95 covered   brush speed-up")
    for family in FAMILIES.values():
        scene = replace(opening_scene(), model=family.model)
        analysis = DigitsAnalysis(scene)
        rates = analysis.trial().evaluation.scores.right, analysis.whole.decide(images) == labels
        times = []
        for square, covered in (pad, ()), (pad, tuple(HALVES["Top half"])), (seen, ()):
            driver.document.reset(replace(scene, covered=covered).viewed(brush_size=1))
            driver.settle()
            reach = round(0.45 * square.area.width())
            times.append(frame_times(driver, square, square.area.center().toPoint(), reach=reach))
        draw, half, brush = map(np.median, times)
        figures = draw, np.percentile(times[0], 95), half, brush
        print(
            f"{family.title:21}{rates[0]:6.3f}{rates[1].mean():8.3f}",
            *(f"{1000 * each:7.1f}" for each in figures),
            f"{peer / draw:8.1f}",
        )
    driver.close()


if __name__ == "__main__":
    on_a_display(main, *SIZE)

"""Times turning the surface in the real window beside matplotlib's plot_surface, in one run.

Our frame runs from a mouse event to the repainted, flushed window. The peer draws 100 x 100
coloured faces into a buffer of our plot's size. To turn, it keeps its surface and only changes its
view: the goal is a ratio of 20. To follow a prior, it calls plot_surface again. Without a display
this starts Xvfb.
"""

import os
import sys
from itertools import count
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (0, 1, 2)]

import numpy as np
from gestures import SIZE, frame_times, opened, prior, seconds
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint
from scenes import clouds, drawn
from xvfb import on_a_display

from engine import Analysis
from engine.core.grid import nodes

ROUNDS = 5  # the app and the peer take turns, since a machine's speed drifts
SIDE = 100


def peer_frames(scene, width, height):
    """Two functions that draw the same hills in matplotlib: turned, and plotted afresh."""
    xs, ys = (np.linspace(*interval, SIDE) for interval in scene.view.bounds)
    analysis = Analysis(scene)
    joints = np.exp(analysis.rule.log_joint(analysis.log_likelihoods(nodes(xs, ys))))
    joints = joints.reshape(-1, SIDE, SIDE)
    canvas = FigureCanvasAgg(Figure((width / 100, height / 100), dpi=100))
    axes, angles = canvas.figure.add_subplot(projection="3d"), count(0, 3)
    colours = np.array(scene.action_colours)[joints.argmax(axis=0)]
    grids = *np.meshgrid(xs, ys), joints.max(axis=0)

    def turn():
        axes.view_init(30, next(angles))
        canvas.draw()

    def replot():
        for old in list(axes.collections):
            old.remove()
        axes.plot_surface(*grids, rcount=SIDE, ccount=SIDE, facecolors=colours)
        canvas.draw()

    replot()  # the first builds its caches
    return turn, replot


def main():
    driver = opened(drawn(*clouds(0)))
    driver.click(driver.space.stage.tabs["Surface"])
    driver.settle()
    plot = driver.space.surface.plot
    (turn, replot), rounds = peer_frames(driver.scene, plot.width(), plot.height()), []
    for _ in range(ROUNDS):
        turning = np.median(frame_times(driver, plot, QPoint(150, 40), reach=120))
        driver.settle()
        dragging = np.median(prior(driver))
        driver.settle()
        rounds.append((turning, seconds(turn, 3), dragging, seconds(replot, 3)))
    print(f"A surface of {plot.width()} x {plot.height()} pixels")
    times = 1000 * np.median(rounds, axis=0).reshape(2, 2)
    for name, (ours, peer) in zip(("turning", "dragging a prior"), times, strict=True):
        print(f"{name}: {ours:.1f} ms; matplotlib: {peer:.0f} ms; ratio {peer / ours:.1f}")
    driver.close()


if __name__ == "__main__":
    on_a_display(main, *SIZE)

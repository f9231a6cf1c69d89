"""Timing real drags in the real window, from each mouse event to the repaint that shows it."""

import tempfile
import time

import numpy as np
from driver import Driver
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt

from bayes_gui.state.worker import Phase
from bayes_gui.window.app import application
from bayes_gui.window.main_window import MainWindow

SIZE = 1920, 1080
FRAMES = 60
LONGEST_DRAG = 3  # seconds; a slow model is timed on fewer frames
LEFT = Qt.MouseButton.LeftButton
_SETTINGS = tempfile.TemporaryDirectory()


def seconds(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def opened(scene=None):
    """The window, under default settings."""
    application()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, _SETTINGS.name)
    window = MainWindow(scene)
    window.resize(*SIZE)
    return Driver(window)


class Frames(list):
    """Their times, in seconds."""

    stall = 0.0  # the longest that the window's own thread was busy at a stretch

    def pump(self, work):
        began = time.thread_time()
        work()
        self.stall = max(self.stall, time.thread_time() - began)


def timed(driver, events):
    """A frame ends when the window shows the scene that its event made. Others don't count."""
    app, pipeline, shown, frames = application(), driver.space.pipeline, [], Frames()
    pipeline.shown.connect(keep := lambda frame: shown.append(frame.request))
    for event in events:
        before, began = driver.scene, time.perf_counter()
        frames.pump(event)
        if driver.scene is before:
            continue
        made = [driver.scene]
        while not any(r.scene is each and r.phase is Phase.LIVE for r in shown for each in made):
            frames.pump(lambda: app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents))
            made.append(driver.scene)  # a resting spray adds points of its own
        frames.pump(app.processEvents)  # the repaint
        app.sync()  # until the X server has it
        frames.append(time.perf_counter() - began)
        shown.clear()
        if len(frames) > 10 and sum(frames) > LONGEST_DRAG:
            break
    pipeline.shown.disconnect(keep)
    del frames[:3]
    return frames


def frame_times(driver, widget, start, button=LEFT, reach=40):
    """Of a drag round a flat loop."""
    turns = np.linspace(0.3, 2 * np.pi, FRAMES + 3)
    path = [
        start + QPoint(round(reach * np.sin(t)), round(reach * (1 - np.cos(t)) / 8)) for t in turns
    ]
    driver.press(widget, start, button)
    frames = timed(driver, (lambda to=to: driver.move(widget, to) for to in path))
    driver.release(widget, path[-1], button)
    return frames


def point(driver):
    first = driver.scene.points.columns(driver.scene.axes)[0]
    return frame_times(driver, driver.plane, driver.pixel(first))


def spray(driver):
    driver.space.toolbar.use_tool("Spray")
    frames = point(driver)
    driver.space.toolbar.use_tool("Move")
    return frames


def prior(driver):
    slider = driver.space.decision.priors.sliders[0]
    return frame_times(driver, slider, slider.rect().center())


def loss(driver):
    view = driver.space.decision.loss
    driver.space.arrangement.sides.left.ensureWidgetVisible(view)
    cell = view.visualRect(view.model().index(1, 2)).center()
    return frame_times(driver, view.viewport(), cell)


def roc(driver):
    chart = driver.space.roc.chart
    start = chart.area.topLeft() + QPoint(chart.area.width() // 4, 20)
    return frame_times(driver, chart.viewport(), start, reach=70)


def handle(driver):
    driver.document.look(truth_handles=True)
    return frame_times(driver, driver.plane, driver.pixel(driver.scene.truths[0].frame()[0]))


def pan(driver):
    return frame_times(
        driver, driver.plane, driver.plane.rect().center(), Qt.MouseButton.RightButton
    )


def zoom(driver):
    notches = [40, 40, 40, -40, -40, -40] * (FRAMES // 6)
    middle = np.mean(driver.scene.view.bounds, axis=1)
    return timed(driver, (lambda angle=angle: driver.wheel(middle, angle) for angle in notches))


def measured(driver, gestures):
    """Each gesture's frames, from the same settled scene."""
    scene, times = driver.scene, {}
    for gesture in gestures:
        driver.document.reset(scene)
        driver.settle()
        times[gesture.__name__] = gesture(driver)
    return times


def bare_repaint(driver):
    """The floor of a frame: the whole window painted and flushed, with nothing computed."""
    driver.settle()
    return seconds(lambda: (driver.window.repaint(), application().sync()), 15)

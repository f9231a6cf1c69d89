"""The view of Bayesian learning: what is learnt, from which prior, and how many points arrive."""

from typing import Any, NamedTuple

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.learning.plot import LearningPlot
from bayes_gui.plane.learning.prior_fields import CHANGE, Learning, PriorFields
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style import theme
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice, Segmented, Slider
from bayes_gui.widgets.controls import button, enable, label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.play_timer import PlayTimer
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.wording import parse_whole
from engine.learning.mean import learn_mean
from engine.learning.mean_picture import mean_picture
from engine.learning.picture import Picture
from engine.learning.proportion import ProportionLearning, countable_features, learn_proportion
from engine.learning.proportion_picture import proportion_picture
from engine.learning.settings import is_of_mean, numeric_sides, with_learning
from engine.scene.scene import Scene

POINT_MS, SINGLY = 350, 20  # after so many points, several arrive at once
NUDGE = f"{CHANGE} by keys"
KINDS = {"mean": "Mean", "proportion": "Proportion"}
TIPS = {
    "mean": "Learn a class’s mean, from a Gaussian prior.",
    "proportion": "Learn the share of a class, a word or a bin, from a beta prior.",
}
NO_MEAN = "The axes hold categories, which have no mean."
PLAY_TIP, STEP_TIP = "Let the points arrive one by one, or pause.", "Let one more point arrive."
NO_POINTS = "There are no training points to learn from."


class Result(NamedTuple):
    scene: Scene
    learnt: Learning
    picture: Picture
    features: list[int]  # whose values can be counted


class LearningPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(accessibleName="Bayesian learning")
        self.document, self.plot = document, LearningPlot()
        self.learnt: Learning | None = None
        self.plot.drag_began.connect(lambda: document.begin(CHANGE))
        self.plot.dragged.connect(lambda settings: document.edit(CHANGE, with_learning, **settings))
        self.plot.drag_ended.connect(document.end)
        self.plot.nudged.connect(lambda settings: document.amend(NUDGE, with_learning, **settings))
        self.remark = label(muted=True, wrap=True, shrinks=True)
        self.sheet = boxed(sheet := column(self.plot, self.remark))
        sheet.setStretchFactor(self.plot, 1)
        self.prior = PriorFields(document)
        body = column(self._choices(), self.prior, self.sheet, self._transport())
        body.setStretchFactor(self.sheet, 1)
        body.setContentsMargins(em(0.6), em(0.3), em(0.6), em(0.2))
        self.setLayout(body)
        self.setFocusProxy(self.plot)
        if theme.look.is_presenting:  # the plot needs the room
            self.prior.hide()
        self._timer = PlayTimer(self.play, POINT_MS, self._play_on)
        document.replaced.connect(lambda: self._timer.play(False))

    def change(self, **settings: object) -> None:
        """Choose what is shown, which unlike the prior is no step of undo."""
        try:
            scene = with_learning(self.document.scene, **settings)
        except InputError as error:
            self.document.refused.emit(str(error))
        else:
            self.document.look(learning=scene.view.learning)

    def begin(self) -> None:
        """Show the prior alone, unless a number of points has been chosen."""
        self.change(seen=self.document.scene.view.learning.seen or 0)

    def play_or_pause(self) -> None:
        is_starting = not self._timer.isActive()
        if is_starting and self._is_finished:
            self.change(seen=0)
        self._timer.play(is_starting)

    def step(self) -> None:
        """After the last point it begins again."""
        self._timer.play(False)
        self.change(seen=0 if self._is_finished else self._seen + 1)

    def job(self, phase: Phase) -> Job | None:
        return _result if phase is Phase.LIVE else None

    def show_result(self, result: Result | None) -> None:
        self.learnt = result.learnt if result else None
        self.plot.show_picture(result.picture if result else None)
        self.remark.setText(result.picture.remark if result else "")
        if result:
            self.prior.show_prior(result.learnt)
            self._show_choices(result)
            self._show_count(result.learnt)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.play(False)

    def _choices(self) -> WrappingRow:
        self.kinds = Segmented("What is learnt", KINDS, TIPS)
        self.kinds.chosen.connect(lambda kind: self.change(of=kind))
        self.choices = {  # by their keys of `view.learning`
            "label": Choice("Class", "The class that is learnt."),
            "along": Choice("Features", "Learn the mean along one axis, or both."),
            "feature": Choice("Counted", "Count the class itself, or a feature’s value within it."),
            "value": Choice("Value", "The word or the bin that is counted."),
        }
        for key, choice in self.choices.items():
            choice.setMinimumContentsLength(5 if key == "label" else 9)
            choice.chosen.connect(lambda value, key=key: self.change(**{key: value}))
        return WrappingRow(self.kinds, *self.choices.values())

    def _transport(self) -> QWidget:
        self.play = button("Play", PLAY_TIP, self.play_or_pause)
        self.play.setFixedWidth(em(4.4))
        self.step_button = button("Step", STEP_TIP, self.step)
        self.slider = Slider("Points seen", "How many points have arrived.", 0, 1)
        self.slider.valueChanged.connect(self._go_to)
        self.slider.sliderPressed.connect(lambda: self.plot.hold_axes(True))
        self.slider.sliderReleased.connect(lambda: self.plot.hold_axes(False))
        self.count = NumberField("n", "How many points have arrived.", step=1, low=0)
        self.count.entered.connect(self._enter_count)
        parts = row(self.play, self.step_button, self.slider, label("n", muted=True), self.count)
        parts.setStretchFactor(self.slider, 1)
        return boxed(parts)

    def _show_choices(self, result: Result) -> None:
        scene, learnt = result.scene, result.learnt
        sides, (x, y) = numeric_sides(scene), scene.axis_names
        enable(self.kinds.buttons["mean"], TIPS["mean"], unless="" if sides else NO_MEAN)
        self.kinds.show_value("mean" if is_of_mean(scene) else "proportion")
        offers: dict[str, tuple[dict[Any, str], object]] = {}
        offers["label"] = dict(enumerate(scene.names)), learnt.label
        if isinstance(learnt, ProportionLearning):
            names = {column: scene.points.features[column] for column in result.features}
            offers["feature"] = {None: "Class’s share", **names}, learnt.feature
            if learnt.feature is not None:
                offers["value"] = learnt.values, learnt.value
        elif len(sides) == 2:
            offers["along"] = {"both": "Both axes", "x": x, "y": y}, scene.view.learning.along
        for key, choice in self.choices.items():
            captions, value = offers.get(key, ({}, None))
            choice.setVisible(key in offers)
            choice.offer(captions)
            choice.show_value(value)

    def _show_count(self, learnt: Learning) -> None:
        self.slider.blockSignals(True)
        self.slider.setMaximum(max(learnt.total, 1))
        if not self.slider.isSliderDown():
            self.slider.setValue(learnt.n)
        self.slider.blockSignals(False)
        self.slider.setEnabled(bool(learnt.total))
        self.count.show_value(learnt.n, str(learnt.n))
        for control, tip in (self.play, PLAY_TIP), (self.step_button, STEP_TIP):
            enable(control, tip, unless="" if learnt.total else NO_POINTS)

    def _enter_count(self, text: str) -> None:
        try:
            self._go_to(min(parse_whole(text), self._total))
        except InputError as error:
            self.document.refused.emit(str(error))

    def _go_to(self, n: int) -> None:
        self._timer.play(False)
        self.change(seen=n)

    @property
    def _total(self) -> int:
        return self.learnt.total if self.learnt else 0

    @property
    def _seen(self) -> int:
        seen = self.document.scene.view.learning.seen
        return self._total if seen is None else seen

    @property
    def _is_finished(self) -> bool:
        return self._seen >= self._total

    def _play_on(self) -> None:
        self.change(seen=min(self._seen + max(1, 2 * self._seen // SINGLY), self._total))
        self._timer.play(not self._is_finished)


def _result(analysis: Analysis) -> Result:
    scene = analysis.scene
    if is_of_mean(scene):
        mean = learn_mean(analysis)
        return Result(scene, mean, mean_picture(scene, mean), [])
    share = learn_proportion(analysis)
    return Result(scene, share, proportion_picture(scene, share), countable_features(analysis))

"""The numbers of the prior, to be typed."""

import math
from functools import partial

from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, label
from bayes_gui.widgets.layout import boxed, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.core.errors import InputError
from engine.core.limits import MAGNITUDE
from engine.core.wording import number, parse_number
from engine.learning.mean import MeanLearning
from engine.learning.mean_picture import deviations
from engine.learning.proportion import ProportionLearning
from engine.learning.settings import AUTOMATIC_PRIOR, with_entries, with_learning
from engine.scene.learning_view import LEAST_SD, MOST_CORRELATION, MOST_COUNT, MOST_SD

Learning = MeanLearning | ProportionLearning

CHANGE = "Change the prior"
SD_RANGE, CORRELATIONS = (LEAST_SD, MOST_SD), (-MOST_CORRELATION, MOST_CORRELATION)
AXES = "", " along y"
GROUPS = {  # by their keys of `view.learning`: the caption, the meaning, the range, the fields
    "prior_mean": ("Prior mean", "the prior’s mean", (-MAGNITUDE, MAGNITUDE), AXES),
    "prior_sd": ("±", "the prior’s standard deviation", SD_RANGE, AXES),
    "prior_correlation": ("Correlation", "the prior’s correlation", CORRELATIONS, ("",)),
    "known_sd": ("Class σ", "the class’s known standard deviation", SD_RANGE, AXES),
    "beta": ("Prior α, β", "the prior’s count", (0, MOST_COUNT), (" of yes", " of no")),
}


class PriorFields(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self._document = document
        self._learnt: Learning | None = None
        self.fields: dict[str, list[NumberField]] = {}
        self._groups: dict[str, QWidget] = {}
        for key, (caption, meaning, (low, high), endings) in GROUPS.items():
            names = [(meaning + ending).capitalize() for ending in endings]
            self.fields[key] = [NumberField(name, f"{name}.", low=low, high=high) for name in names]
            for index, field in enumerate(self.fields[key]):
                field.setFixedWidth(em(3.9))
                field.entered.connect(partial(self._enter, key, index))
                field.scrub_began.connect(lambda: document.begin(CHANGE))
                field.scrub_ended.connect(document.end)
            self._groups[key] = boxed(row(label(caption, muted=True), *self.fields[key]))
        self.fields["prior_correlation"][0].step = 0.01
        tip = "Go back to the automatic prior. For a word or a bin, that is the smoothing."
        self.reset = button("Reset", tip, self._reset, flat=True)
        self.setLayout(WrappingRow(*self._groups.values(), self.reset))

    def show_prior(self, learnt: Learning) -> None:
        self._learnt = learnt
        if isinstance(learnt, ProportionLearning):
            values = {"beta": [learnt.prior.a, learnt.prior.b]}
        else:
            known = (learnt.covariance.diagonal() ** 0.5).tolist()
            values = {
                "prior_mean": list(learnt.prior.mean),
                "prior_sd": deviations(learnt.prior).tolist(),
                "prior_correlation": [self._document.scene.view.learning.prior_correlation][
                    : len(known) - 1
                ],
                "known_sd": known,
            }
            for key in "prior_mean", "prior_sd", "known_sd":
                for field, sd in zip(self.fields[key], known, strict=False):
                    field.step = 10.0 ** math.floor(math.log10(sd) - 1)
        for key, fields in self.fields.items():
            shown = values.get(key, [])
            self._groups[key].setVisible(bool(shown))
            for index, field in enumerate(fields):
                field.setVisible(index < len(shown))
                field.show_value(shown[index] if index < len(shown) else None)

    def _change(self, **settings: object) -> None:
        self._document.edit(CHANGE, with_learning, **settings)

    def _reset(self) -> None:
        is_of_mean = isinstance(self._learnt, MeanLearning)
        self._change(**AUTOMATIC_PRIOR["mean" if is_of_mean else "proportion"])

    def _enter(self, key: str, index: int, text: str) -> None:
        (_, meaning, (low, high), _), learnt = GROUPS[key], self._learnt
        try:
            if not low <= (value := parse_number(text)) <= high:
                raise InputError(f"{meaning} must be from {number(low)} to {number(high)}")
        except InputError as error:
            self._document.refused.emit(str(error))
            return
        if key == "prior_correlation":
            self._change(prior_correlation=value)
        elif key == "beta" and isinstance(learnt, ProportionLearning):
            self._change(beta=(learnt.prior.a, value) if index else (value, learnt.prior.b))
        elif key != "beta" and isinstance(learnt, MeanLearning) and index < len(learnt.columns):
            present = getattr(self._document.scene.view.learning, key)
            self._change(**{key: with_entries(present, {learnt.columns[index]: value})})

"""An axis shows enough round numbers to be read, under a centred title."""

import math

import numpy as np

from bayes_gui.widgets.plot import tick_step


def test_every_axis_has_room_for_two_ticks_at_round_numbers():
    for span in np.geomspace(1e-3, 1e3, 500):
        for count in 0, 3.5, 8:
            step = tick_step(span, count)
            assert 2 <= span / step <= 11
            assert round(step / 10 ** math.floor(math.log10(step) + 1e-9), 9) in (1, 2, 5)


def test_a_title_that_is_set_late_is_centred(drive):
    driver = drive()
    driver.space.document.look(roc_tab="scores")
    driver.settle()
    axis = driver.space.roc.chart.x_axis
    assert abs(axis.label.x() + axis.label.boundingRect().width() / 2 - axis.width() / 2) < 1

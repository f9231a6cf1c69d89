"""A table's long names, large numbers and rare classes can all be made out."""

import numpy as np
import pytest

from bayes_gui.plane.panels.points import PointsPanel
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.plot import TICKS
from engine import Points, Scene, SceneClass, set_features
from engine.plane.point_raster import dots

CLASSES = SceneClass("rare", "#ff0000"), SceneClass("common", "#0000ff")
NAMES = "wing_length_mm", "tail_length_mm", "flipper_length_mm", "mass"


def crowd(count):
    """One point in thirty is of the first class, and lies among the others."""
    values = np.random.default_rng(0).normal(50_000, 12_000, (count, 4))
    labels = (np.arange(count) % 30 > 0).astype(int)
    values[1, 2] = np.nan
    return Scene(CLASSES, Points(NAMES, values, labels, 0 * labels), from_table=True)


def test_a_rare_class_is_dotted_last():
    labels = (np.arange(100) > 0).astype(int)
    image = dots(np.full((100, 2), 2.0), labels, ("#ff0000", "#0000ff"), (4, 4))
    assert image[1, 1] & 0xFFFFFF == 0xFF0000


@pytest.mark.parametrize("count", [3000, 6000])
def test_a_rare_class_has_markers_on_top_of_the_crowd(drive, count):
    scene = crowd(count).viewed(mistakes=False, ellipses=False)
    view = drive(scene).space.plane
    image, rare = view.viewport().grab().toImage(), scene.points.values[::30, :2]
    places = view.plane.to_pixels(rare) + view.area.topLeft().toTuple()
    inks = [image.pixelColor(int(x) - 1, int(y) - 1).name() for x, y in places]
    assert inks.count("#ff0000") > 0.75 * len(rare)


def test_no_name_number_or_remark_is_cut(drive):
    driver = drive(set_features(crowd(90), range(3)))
    view, features = driver.space.plane, driver.space.model.features
    assert view.y_axis.width() - em(0.55) - TICKS.width("50000") > em(1.4)
    assert features.height() >= features.heightForWidth(features.width()) > em(2)
    remarks = view.margins.remarks
    assert remarks.height() > len(remarks.lines(remarks.width())) * em() > em()

    driver.open_tab("Points")
    header = driver.window.findChild(PointsPanel).table.horizontalHeader()
    assert all(header.sectionSize(k) >= header.sectionSizeHint(k) for k in range(header.count()))
    driver.open_tab("Features")
    needed = TextStyle(0.9, bold=True).width("flipper_length_mm")
    assert driver.space.ranking.singles.columnWidth(1) > needed

"""Reading the plane's panels, and finding places on them."""

from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import QPoint

VIEW = {"bounds": [[-4, 6], [-4, 4]], "probe": [1, 0]}


def row_of(readout, title):
    return next([cell.text for cell in row[1:]] for row in readout.cells if row[0].text == title)


def score_of(table, title, column):
    """A cell of a table of scores. The card breaks "At these priors", and it is then "priors"."""
    rows = [[cell.text.strip() for cell in row] for row in table.cells]
    place = next(row.index(column) for row in rows if column in row)
    return next(row[place] for row in rows if row[0] == title)


def boundary_xs(driver):
    driver.settle()
    layers = driver.space.plane.layers
    xs = layers.picture.viewport.to_plane(layers.picture.boundary)[:, 0]
    return np.nanmin(xs), np.nanmax(xs)


def loss_cell(driver, action, label):
    view = driver.space.decision.loss
    return view.viewport(), view.visualRect(view.model().index(action + 1, label + 1)).center()


def on_chart(driver, place):
    chart = driver.space.roc.chart
    return chart.viewport(), chart.area.topLeft() + QPoint(
        *chart.pixels(place).astype(int).tolist()
    )


def working(probe):
    """The probe's table with a row for each class, whichever way round it is shown."""
    cells = probe.bayes.cells
    is_across = cells and cells[-1][0].text == "posterior"
    return SimpleNamespace(cells=list(map(list, zip(*cells, strict=True))) if is_across else cells)

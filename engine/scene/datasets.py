"""The tables that ship with the app. `resources/data/CREDITS` says whose they are."""

from functools import cache

import numpy as np

from engine.core.arrays import Floats, Integers, read_only
from resources import FOLDER

DATASETS = {
    title: FOLDER / "data" / f"{title.lower()}.csv"
    for title in ("Iris", "Wine", "Penguins", "Digits", "Houseplants")
}
FIRST_SEEN = {"Digits": "PCA"}  # its first two pixels are nearly always blank


@cache
def digits() -> tuple[Floats, Integers]:
    """The images (1797, 64), row by row with ink from 0 to 16, and the digit that each shows."""
    rows = np.loadtxt(DATASETS["Digits"], delimiter=",", skiprows=1)
    return read_only(rows[:, :-1], float), read_only(rows[:, -1], int)

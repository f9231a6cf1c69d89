"""Where on a surface the names of its hills and regions may stand."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.surface.raster import Raster
from engine.surface.terrain import DENSITIES, HeightScale, Terrain

LEAST_PEAK = 0.2  # the level from which a hill is named at its top
NAME_PLACES = 32  # along a side: the places that are tried


class NamePlaces(NamedTuple):
    """Places on the ground, the best first: down each hill, then outwards in each region."""

    places: Floats
    owners: Integers  # the action that would be named there
    is_hill: Mask


def name_places(terrain: Terrain, scale: HeightScale, classes: int) -> NamePlaces:
    """A hill has its class's name, whatever is decided on it. Low ground has the decision's."""
    every = max(1, max(terrain.actions.shape) // NAME_PLACES)
    nodes = (slice(1, -1, every),) * 2
    places = np.stack(np.meshgrid(*terrain.places(every)), axis=-1).reshape(-1, 2)
    heights, actions = terrain.heights[nodes].ravel(), terrain.actions[nodes].ravel()
    is_hill = (heights > LEAST_PEAK * scale.high) & (actions < classes)
    is_hill &= scale.height in DENSITIES
    owners = np.where(is_hill, terrain.tallest[nodes].ravel(), actions)
    us, vs = (np.bincount(owners, each) / np.bincount(owners).clip(1) for each in places.T)
    from_middle = np.hypot(places[:, 0] - us[owners], places[:, 1] - vs[owners])
    order = np.where(is_hill, -heights, from_middle).argsort()
    return NamePlaces(places[order], owners[order], is_hill[order])


def name_pixels(tried: NamePlaces, raster: Raster) -> dict[int, Floats]:
    """For each action, the top of its hill in sight, or else its region from the middle out."""
    pixels, found = raster.locate(tried.places), {}
    seen = np.flatnonzero(~np.isnan(pixels[:, 0]))
    owners = tried.owners[seen]
    for owner in np.bincount(owners).nonzero()[0].tolist():
        own = seen[owners == owner]
        found[owner] = pixels[own[:1] if tried.is_hill[own[0]] else own]
    return found

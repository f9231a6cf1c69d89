"""A fast Gauss transform: ln sum_i exp(-|q - x_i|² / 2) at many places q, to about 1e-9.

It stands for the sum in `models.parzen.log_density`. A frame with 600 points is 18 times quicker
than pair by pair, and with 10,000 points `Mesh` gains a further factor of 4.

The plane is cut into tiles. Each keeps only the points that can matter in it, and is measured from
the nearest of them, so that nothing underflows however far the places are from the points.
"""

from typing import NamedTuple, Self

import numpy as np

from engine.core.arrays import LOWEST_EXPONENT, Floats, Mask, log_sum_exp
from engine.core.grid import nodes

CHUNK = 40_000  # values in a temporary array that stays in the processor's cache
NEGLIGIBLE = -40.0  # ln of a term's share; two million such terms add 1e-11
LOWEST = LOWEST_EXPONENT[np.float64]  # a product of two such exponentials does not underflow
MESH_STEP, MESH_MARGIN = 0.45, 3.3  # each leaves a relative error below 1e-10
MESH_COST = 100  # a point's passage through a mesh takes as long as this many pairs
MESH_NODES = 12_000  # a grid with more nodes is slower to sum on than a mesh is
MANY_POINTS, WIDEST_HALF = 5_000, 64  # of a tile that is tried on one wide mesh
BLOCK_SIDE, BLOCK_WORK = 10, 5e8  # past so many places x nodes, a mesh is cropped to blocks


def log_sums(points: Floats, places: Floats) -> Floats:
    """The log sums (m,) of points (n, d) at places (m, d). For d <= 2, time grows as n + m."""
    if points.shape[1] > 2 or len(points) * len(places) <= 8 * CHUNK:
        return pair_by_pair(points, places)
    if points.shape[1] == 1:
        points, places = (np.pad(each, ((0, 0), (0, 1))) for each in (points, places))
    result = np.empty(len(places))
    waiting = [(points, np.arange(len(places)), True)]
    while waiting:
        points, rows, may_try = waiting.pop()
        here = places.T.take(rows, axis=1)
        low = here.min(axis=1)
        tile = Tile.over(points, low, here.max(axis=1))
        n, m = len(tile.points), len(rows)
        if n * m > MESH_COST * (n + m) and tile.suits_mesh():
            result[rows] = Mesh.of(tile).at(here.T)[0]
        elif may_try and min(n, m) > MANY_POINTS and tile.is_filled():
            # Parts of the tile would each gather nearly all its points again. One mesh serves
            # the places that are near any point, and leaves only the outlying ones.
            result[rows], is_exact = Mesh.of(tile).at(here.T)
            if not is_exact.all():
                waiting.append((tile.points, rows[~is_exact], False))
        elif n * m <= 8 * CHUNK or m <= 32 or tile.half.max() < 2:  # nothing to gain by cutting
            result[rows] = pair_by_pair(tile.points, here.T)
        else:
            axis = tile.half.argmax()
            upper = here[axis] - low[axis] > tile.half[axis]
            waiting += [(tile.points, rows[part], may_try) for part in (upper, ~upper)]
    return result


def log_sums_on_grid(points: Floats, xs: Floats, ys: Floats) -> Floats:
    """The log sums of points (n, 2) at every node of a grid, as (len(ys), len(xs))."""
    result = np.empty((len(ys), len(xs)))

    def fill(field: Floats, points: Floats, xs: Floats, ys: Floats) -> None:
        tile = Tile.over(points, np.array([xs[0], ys[0]]), np.array([xs[-1], ys[-1]]))
        n = len(tile.points)
        is_large = n > MESH_COST and field.size > MESH_NODES
        is_costly = is_large and n > 4 * MESH_COST  # worth cutting until a mesh suits
        if is_large and tile.suits_mesh():
            field[:] = Mesh.of(tile).on_grid(xs, ys)
        elif not is_costly and tile.factor_peaks().sum() < 2 * (NEGLIGIBLE - LOWEST):
            field[:] = tile.as_product(xs, ys)
        elif n * field.size <= CHUNK or field.size == 1:
            field[:] = pair_by_pair(tile.points, nodes(xs, ys)).reshape(field.shape)
        elif len(ys) == 1 or (len(xs) > 1 and tile.half[0] > tile.half[1]):
            for part in _halves(len(xs)):
                fill(field[:, part], tile.points, xs[part], ys)
        else:
            for part in _halves(len(ys)):
                fill(field[part], tile.points, xs, ys[part])

    fill(result, points, xs, ys)
    return result


def pair_by_pair(points: Floats, places: Floats) -> Floats:
    """The log sums, term by term."""
    from scipy.spatial.distance import cdist

    result, points = np.empty(len(places)), np.ascontiguousarray(points)
    for part in _chunks(len(places), len(points)):
        terms = cdist(places[part], points, "sqeuclidean")
        terms *= -0.5
        result[part] = log_sum_exp(terms, axis=1, overwrite=True)
    return result


class Tile(NamedTuple):
    """A box of places, with its points.

    With the point nearest the centre as the origin, a place is q = c + u, and each term is that
    point's own, exp(-|q|²/2), times exp(s_i + u'x_i), where s_i = c'x_i - |x_i|²/2 is at most 0.
    """

    points: Floats  # (n, 2), as given
    origin: Floats
    centre: Floats  # c
    half: Floats  # the largest u along each axis
    offsets: Floats  # the x_i, (2, n)
    log_ratios: Floats  # the s_i

    @classmethod
    def over(cls, points: Floats, corner: Floats, opposite: Floats) -> Self:
        middle, half = (corner + opposite) / 2, np.abs(opposite - corner) / 2

        def seen_from(origin: Floats) -> tuple[Floats, Floats]:
            offsets = points.T - origin[:, None]
            return offsets, (middle - origin) @ offsets - (offsets * offsets).sum(axis=0) / 2

        origin = points[seen_from(points[0])[1].argmax()]
        offsets, log_ratios = seen_from(origin)
        matters = log_ratios + half @ np.abs(offsets) > NEGLIGIBLE
        kept, offsets = points.T.compress(matters, axis=1).T, offsets.compress(matters, axis=1)
        return cls(kept, origin, middle - origin, half, offsets, log_ratios[matters])

    def from_centre(self, axis: int, places: Floats) -> Floats:
        """The u of places, along one axis."""
        half = self.half[axis]
        return (places - self.origin[axis] - self.centre[axis]).clip(-half, half)

    def factor_peaks(self) -> Floats:
        """The largest exponent of `as_product` along each axis."""
        return (self.log_ratios / 2 + self.half[:, None] * np.abs(self.offsets)).max(axis=1)

    def as_product(self, xs: Floats, ys: Floats) -> Floats:
        """The log sums on a grid, as a matrix product: a term is a factor in x times one in y."""
        xs, ys = xs - self.origin[0], ys - self.origin[1]
        lowest = NEGLIGIBLE - self.factor_peaks()[::-1]  # whatever the other factor may be

        def factors(axis: int, qs: Floats, part: slice) -> Floats:
            by_place = np.array([qs - self.centre[axis], np.full(len(qs), 0.5)]).T
            by_point = np.array([self.offsets[axis, part], self.log_ratios[part]])
            return _exp(by_place @ by_point, lowest[axis])

        parts = _chunks(len(self.points), (len(xs) + len(ys)) // 8)
        field = factors(1, ys, parts[0]) @ factors(0, xs, parts[0]).T
        for part in parts[1:]:
            field += factors(1, ys, part) @ factors(0, xs, part).T
        np.log(field, out=field)
        field -= xs * xs / 2
        field -= (ys * ys / 2)[:, None]
        return field

    def suits_mesh(self) -> bool:
        """Whether the nearest point's term stays far above all that `Mesh` rounds up."""
        return (self.centre @ self.offsets).max() + self.half @ self.half / 2 < NEGLIGIBLE - LOWEST

    def is_filled(self) -> bool:
        """Whether it has points at its centre, and is not too wide for one mesh."""
        return bool(self.centre @ self.centre < 1 and self.half.max() < WIDEST_HALF)


class Mesh(NamedTuple):
    """A tile's points, spread on a mesh from which any number of places can be served.

    A Gaussian is the convolution of two narrower ones. Along each axis,
    exp(-(u - x)²/2) = sqrt(2/pi) times the integral over g of exp(-(u - g)²) exp(-(g - x)²),
    and the trapezoid rule gives that integral almost exactly. The tile's terms are
    exp(|u|²/2 - |q|²/2) exp(c'x_i) exp(-|u - x_i|²/2).
    """

    tile: Tile
    lines: list[Floats]  # the g along each axis
    masses: Floats  # (len(lines[1]), len(lines[0]))
    log_scale: float

    @classmethod
    def of(cls, tile: Tile) -> Self:
        # Each integrand is a narrow bump halfway between u and x.
        lows = (tile.offsets.min(axis=1) - tile.half) / 2 - MESH_MARGIN
        highs = (tile.offsets.max(axis=1) + tile.half) / 2 + MESH_MARGIN + MESH_STEP
        lines = [np.arange(*ends, MESH_STEP) for ends in zip(lows, highs, strict=True)]
        tilts = tile.centre @ tile.offsets
        top = tilts.max()
        masses = np.zeros((len(lines[1]), len(lines[0])))
        for part in _chunks(len(tilts), max(masses.shape)):
            xs, ys = tile.offsets[:, part]
            masses += _kernels(ys, lines[1], tilts[part] - top).T @ _kernels(xs, lines[0])
        log_scale = top + np.log(2 / np.pi * MESH_STEP**2)
        return cls(tile, lines, masses.clip(np.exp(LOWEST)), log_scale)

    def at(self, places: Floats) -> tuple[Floats, Mask]:
        """The log sums, and which of them stand far above all that was rounded up.

        Many places are served block by block, so that a wider mesh makes none of them slower.
        """
        if len(places) * self.masses.size < BLOCK_WORK:
            return self._at(places)
        logs, is_exact = np.empty(len(places)), np.empty(len(places), bool)
        column, row = (self.tile.from_centre(k, places[:, k]) // BLOCK_SIDE for k in (0, 1))
        blocks = column + (np.ptp(column) + 1) * row
        order, log_masses = np.argsort(blocks), np.log(self.masses)
        for rows in np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1):
            corner = BLOCK_SIDE * np.array([column[rows[0]], row[rows[0]]])
            logs[rows], is_exact[rows] = self._cropped(corner, log_masses)._at(places[rows])
        return logs, is_exact

    def _cropped(self, corner: Floats, log_masses: Floats) -> Self:
        """The mesh without the lines that are negligible in the block with this lowest u."""
        xs, ys = (np.abs(self.lines[k] - corner[k] - BLOCK_SIDE / 2) for k in (0, 1))

        def terms(nearer: float) -> Floats:
            return log_masses - (xs - nearer).clip(0) ** 2 - (ys[:, None] - nearer).clip(0) ** 2

        matters = terms(BLOCK_SIDE / 2) > terms(-BLOCK_SIDE / 2).max() + NEGLIGIBLE
        columns, rows = matters.any(axis=0), matters.any(axis=1)
        lines = [self.lines[0][columns], self.lines[1][rows]]
        return self._replace(lines=lines, masses=self.masses[np.ix_(rows, columns)])

    def _at(self, places: Floats) -> tuple[Floats, Mask]:
        logs, factors = np.empty((2, len(places)))
        for part in _chunks(len(places), max(self.masses.shape)):
            (across, log_x), (up, log_y) = (self._along(k, places[part, k]) for k in (0, 1))
            logs[part] = np.log(np.vecdot((up @ self.masses).clip(np.exp(LOWEST)), across))
            factors[part] = log_x + log_y
        return logs + factors + self.log_scale, logs > LOWEST - NEGLIGIBLE

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        (across, log_x), (up, log_y) = self._along(0, xs), self._along(1, ys)
        sums = (up @ self.masses).clip(np.exp(LOWEST)) @ across.T
        np.log(sums, out=sums)
        sums += log_x
        sums += (log_y + self.log_scale)[:, None]
        return sums

    def _along(self, axis: int, places: Floats) -> tuple[Floats, Floats]:
        """Each place's kernels, and u²/2 - q²/2."""
        centre, u = self.tile.centre[axis], self.tile.from_centre(axis, places)
        return _kernels(u, self.lines[axis]), -centre * (u + centre / 2)


def _kernels(values: Floats, line: Floats, log_weights: Floats | float = 0) -> Floats:
    """weight x exp(-(value - g)²) for each g on a line, with the square expanded into a product."""
    by_value = np.array([log_weights - values * values, 2 * values, np.ones(len(values))]).T
    return _exp(by_value @ np.array([np.ones(len(line)), line, -line * line]))


def _exp(exponents: Floats, lowest: float = LOWEST) -> Floats:
    """In place, and rounded up where it would come near underflow, which is slow."""
    return np.exp(exponents.clip(lowest, np.inf, out=exponents), out=exponents)


def _chunks(count: int, values_each: int) -> list[slice]:
    size = CHUNK // max(values_each, 1) + 1
    return [slice(start, start + size) for start in range(0, count, size)]


def _halves(count: int) -> tuple[slice, slice]:
    return slice(count // 2), slice(count // 2, None)

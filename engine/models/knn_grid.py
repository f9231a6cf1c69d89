"""The exact nearest-neighbour vote at every node of a grid, with no search at each node.

If the k-th neighbour of a tile's centre lies at distance d, and no node is farther than r from that
centre, only points within d + 2r of it can vote in the tile. So tiles are cut smaller and smaller,
and each hands a shorter list of candidates to its parts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers, Mask
from engine.models.electorate import BATCH, TIE, Electorate, Poll

CUTS = 4  # a tile has CUTS x CUTS parts
SIDES = (256, 64, 16, 4)  # in nodes
SEARCH_COST = 20  # finding one neighbour in the tree takes as long as so many distances here
MANY = 1000  # candidates, past which the tree finds the k-th neighbour sooner than they do


class Tiles(NamedTuple):
    """Tiles of one size. Each has `counts` candidates, listed in `seats` from its `begins` on."""

    rows: Integers
    columns: Integers
    begins: Integers
    counts: Integers
    seats: Integers

    def where(self, keep: Mask | Integers) -> "Tiles":
        return Tiles(
            self.rows[keep], self.columns[keep], self.begins[keep], self.counts[keep], self.seats
        )


def poll_grid(electorate: Electorate, xs: Floats, ys: Floats) -> Poll:
    """The vote at every node, as (..., len(ys), len(xs))."""
    return _Count(electorate, xs, ys).run()


class _Count:
    def __init__(self, electorate: Electorate, xs: Floats, ys: Floats) -> None:
        self.electorate, self.xs, self.ys = electorate, xs, ys
        # One more seat, infinitely far away, pads the lists of candidates to one length.
        self.nobody = electorate.places.shape[1]
        self.places = np.column_stack([electorate.whitened(electorate.places.T), [np.inf] * 2])
        self.tallies = np.column_stack([electorate.tallies, np.zeros(len(electorate.tallies))])
        # A bit for each class that a seat votes for.
        self.parties = (1 << np.arange(len(self.tallies))) @ (self.tallies > 0)
        height, width = (-(-len(axis) // SIDES[0]) * SIDES[0] for axis in (ys, xs))
        self.votes = np.empty((len(self.tallies), height, width))
        self.reach = np.empty((height, width))

    def run(self) -> Poll:
        rows, columns = np.indices(np.array(self.votes.shape[1:]) // SIDES[0]).reshape(2, -1)
        everyone = np.zeros_like(rows), np.full_like(rows, self.nobody), np.arange(self.nobody)
        tiles = Tiles(rows, columns, *everyone)
        for side in SIDES:
            crowded = tiles.counts * CUTS**2 > SEARCH_COST * (self.electorate.k + 10) * side**2
            if crowded.any():
                self._search(tiles.where(crowded), side)
                tiles = tiles.where(~crowded)
            if not len(tiles.rows):
                break
            if side == CUTS:
                self._vote(tiles)
            else:
                tiles = self._contested(*self._parts(tiles, side), side // CUTS)
        inside = ..., slice(len(self.ys)), slice(len(self.xs))
        return Poll(self.votes[inside], self.reach[inside])

    def _parts(self, tiles: Tiles, side: int) -> tuple[Tiles, Floats]:
        """Cut tiles up. Each part gets the candidates that may vote in it, and its reach."""
        k, side = self.electorate.k, side // CUTS
        radius, found = self._radius(side), []
        for batch, seats in self._batches(tiles):
            rows, columns = _within(batch, CUTS)
            distances = self._distances(rows, columns, side, seats)
            if seats.shape[1] > MANY:
                centres = self._centre_points(rows, columns, side)
                reach = self.electorate.kth_distance(centres).reshape(-1, CUTS, CUTS) + radius
            else:
                reach = np.partition(distances, k - 1)[..., k - 1] + radius
            inside = (rows * side < len(self.ys)) & (columns * side < len(self.xs))
            near = distances <= np.where(inside, (reach + radius) * (1 + 2 * TIE), -1)[..., None]
            part, rank = np.divmod(np.flatnonzero(near), seats.shape[1])
            tile, row, column = np.nonzero(inside)
            counts = np.bincount(part, minlength=inside.size)[inside.ravel()]
            kept = seats[part // CUTS**2, rank]
            found.append(
                (rows[tile, row, 0], columns[tile, 0, column], counts, kept, reach[inside])
            )
        rows, columns, counts, seats, reach = map(np.concatenate, zip(*found, strict=True))
        return Tiles(rows, columns, counts.cumsum() - counts, counts, seats), reach

    def _contested(self, tiles: Tiles, reach: Floats, side: int) -> Tiles:
        """Fill in the tiles whose candidates are all of one class, and return the others."""
        parties = np.bitwise_or.reduceat(self.parties[tiles.seats], tiles.begins)
        unanimous = np.bitwise_count(parties) == 1
        votes = parties[unanimous, None] >> np.arange(len(self.votes)) == 1
        self._fill(
            tiles.where(unanimous), side, votes[..., None, None], reach[unanimous, None, None]
        )
        return tiles.where(~unanimous)

    def _vote(self, tiles: Tiles) -> None:
        for batch, seats in self._batches(tiles):
            distances = self._distances(*_within(batch, CUTS), 1, seats)
            ordered = np.sort(distances)
            weights = self.electorate.weights(distances, ordered).reshape(len(seats), CUTS**2, -1)
            votes = self.tallies.take(seats, axis=1).swapaxes(0, 1) @ weights.mT
            reach = ordered[..., self.electorate.k - 1]
            self._fill(batch, CUTS, votes.reshape(len(seats), -1, CUTS, CUTS), reach)

    def _search(self, tiles: Tiles, side: int) -> None:
        """Where tiles have too many candidates, the tree is quicker."""
        rows, columns = np.broadcast_arrays(*_within(tiles, side))
        inside = (rows < len(self.ys)) & (columns < len(self.xs))
        rows, columns = rows[inside], columns[inside]
        points = np.stack([self.xs[columns], self.ys[rows]]).T
        self.votes[:, rows, columns], self.reach[rows, columns] = self.electorate.poll(points)

    def _fill(self, tiles: Tiles, side: int, votes: Floats | Mask, reach: Floats) -> None:
        blocks = len(self.reach) // side, side, -1, side
        self.votes.reshape(len(self.votes), *blocks)[:, tiles.rows, :, tiles.columns] = votes
        self.reach.reshape(blocks)[tiles.rows, :, tiles.columns] = reach

    def _batches(self, tiles: Tiles) -> Iterator[tuple[Tiles, Integers]]:
        """Tiles with about as many candidates, and those candidates as (tiles, most)."""
        order = np.argsort(-tiles.counts)
        while len(order):
            most = tiles.counts[order[0]]
            chosen, order = np.split(order, [BATCH // 2 // (most * CUTS**2) + 1])
            batch, ranks = tiles.where(chosen), np.arange(most)
            seats = tiles.seats.take(batch.begins[:, None] + ranks, mode="clip")
            yield batch, np.where(ranks < batch.counts[:, None], seats, self.nobody)

    def _distances(self, rows: Integers, columns: Integers, side: int, seats: Integers) -> Floats:
        """From the centres of tiles' parts to the tiles' candidates: (tiles, CUTS, CUTS, most)."""
        x, y = _centres(self.xs, columns, side), _centres(self.ys, rows, side)
        metric = self.electorate.metric
        if metric.whitening is not None:
            points = self._centre_points(rows, columns, side)
            x, y = self.electorate.whitened(points).reshape(2, -1, CUTS, CUTS)
        across, up = self.places.take(seats, axis=1)[:, :, None, None]
        return metric.norm([x[..., None] - across, y[..., None] - up])

    def _centre_points(self, rows: Integers, columns: Integers, side: int) -> Floats:
        x, y = _centres(self.xs, columns, side), _centres(self.ys, rows, side)
        return np.stack(np.broadcast_arrays(x, y), axis=-1).reshape(-1, 2)

    def _radius(self, side: int) -> float:
        """The most that a tile's node can lie from its centre, rounding included."""
        x, y = (
            abs(axis[min(side, len(axis)) - 1] - axis[0]) / 2 + 4 * np.spacing(np.abs(axis).max())
            for axis in (self.xs, self.ys)
        )
        return float(self.electorate.metric.length(np.array([[x, x], [y, -y]])).max())


def _within(tiles: Tiles, cuts: int) -> tuple[Integers, Integers]:
    """The rows (tiles, cuts, 1) and the columns (tiles, 1, cuts) of tiles' parts."""
    rows, columns = (each[:, None] * cuts + np.arange(cuts) for each in (tiles.rows, tiles.columns))
    return rows[:, :, None], columns[:, None, :]


def _centres(axis: Floats, tiles: Integers, side: int) -> Floats:
    first = tiles * side
    return (axis.take(first, mode="clip") + axis.take(first + side - 1, mode="clip")) / 2

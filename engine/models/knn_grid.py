"""The exact nearest-neighbour vote at every node of a grid, with no search at each node.

If the k-th neighbour of a tile's centre lies at distance d, and no node is farther than r from that
centre, only points within d + 2r of it can vote in the tile, and those within d - 2r are sure to.
So tiles are cut smaller and smaller, and each hands a shorter list of candidates to its parts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers, Mask
from engine.models.electorate import BATCH, TIE, Electorate, Poll

CUTS = 4  # a tile has CUTS x CUTS parts
SIDES = (256, 64, 16, 4)  # in nodes
SEARCH_COST = 20  # finding one neighbour in the tree takes as long as so many distances here
FEW = 8  # times k: only among so few candidates is it worth setting the sure ones aside
MANY = 1000  # candidates, past which the tree finds the k-th neighbour sooner than they do


class Tiles(NamedTuple):
    """Tiles of one size. Each has `counts` candidates, listed in `seats` from its `begins` on."""

    rows: Integers
    columns: Integers
    begins: Integers
    counts: Integers
    wanted: Integers  # how many of the candidates vote, ties apart
    banked: Floats  # (tiles, classes): equal votes that are sure, and so no longer listed
    seats: Integers

    def where(self, keep: Mask | Integers) -> "Tiles":
        places = self.rows[keep], self.columns[keep], self.begins[keep], self.counts[keep]
        return Tiles(*places, self.wanted[keep], self.banked[keep], self.seats)


def poll_grid(electorate: Electorate, xs: Floats, ys: Floats) -> Poll:
    """The vote at every node, as (..., len(ys), len(xs))."""
    return _Count(electorate, xs, ys).run()


class _Count:
    def __init__(self, electorate: Electorate, xs: Floats, ys: Floats) -> None:
        self.electorate, self.xs, self.ys = electorate, xs, ys
        # One more seat, infinitely far away, pads the lists of candidates to one length.
        self.nobody = electorate.places.shape[1]
        self.places = np.column_stack([electorate.whitened(electorate.places.T), [np.inf] * 2])
        self.classes = len(electorate.tallies)
        self.tallies = np.vstack([electorate.tallies.T, np.zeros(self.classes)]).copy("C")
        # A bit for each class, and for each seat those of the classes that it votes for.
        self.bits = (1 << np.arange(self.classes)).astype(np.min_scalar_type(1 << self.classes - 1))
        self.parties = (self.tallies > 0) @ self.bits
        height, width = (-(-len(axis) // SIDES[0]) * SIDES[0] for axis in (ys, xs))
        self.votes = np.empty((self.classes, height, width))
        self.reach = np.empty((height, width))

    def run(self) -> Poll:
        rows, columns = np.indices(np.array(self.votes.shape[1:]) // SIDES[0]).reshape(2, -1)
        begins, counts, wanted = (
            np.full_like(rows, n) for n in (0, self.nobody, self.electorate.k)
        )
        banked = np.zeros((len(rows), self.classes))
        tiles = Tiles(rows, columns, begins, counts, wanted, banked, np.arange(self.nobody))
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
                tiles = self._contested_parts(tiles, side // CUTS)
        inside = ..., slice(len(self.ys)), slice(len(self.xs))
        return Poll(self.votes[inside], self.reach[inside])

    def _contested_parts(self, tiles: Tiles, side: int) -> Tiles:
        """Cut tiles up. Fill in the parts whose vote is the same all over, and return the rest."""
        radius, found = self._radius(side), []
        for batch, seats in self._batches(tiles):
            rows, columns = _within(batch, CUTS)
            distances = self._distances(rows, columns, side, seats)
            if seats.shape[1] > MANY:
                kth = self.electorate.kth_distance(self._centre_points(rows, columns, side))
                kth = kth.reshape(len(seats), -1, 1)
            else:
                kth = _ranked(np.sort(distances), batch.wanted)
            near = distances <= (kth + 2 * radius) * (1 + 2 * TIE)
            wanted = batch.wanted[:, None].repeat(CUTS**2, axis=1)
            banked = batch.banked[:, None].repeat(CUTS**2, axis=1)
            if not self.electorate.by_distance and seats.shape[1] < FEW * self.electorate.k:
                sure = distances < kth * (1 - 2 * TIE) - 2 * radius
                sure |= near & (near.sum(axis=2) == wanted)[..., None]
                near &= ~sure
                wanted -= sure.sum(axis=2)
                banked += sure @ self.tallies.take(seats, axis=0)
            parties = np.bitwise_or.reduce(near * self.parties[seats][:, None], axis=2)
            parties = parties | (banked > 0) @ self.bits

            rows, columns = (
                each.reshape(-1, CUTS**2) for each in np.broadcast_arrays(rows, columns)
            )
            inside = (rows * side < len(self.ys)) & (columns * side < len(self.xs))
            done = inside & ((wanted == 0) | (np.bitwise_count(parties) == 1))
            votes = np.where(wanted[done, None], parties[done, None] == self.bits, banked[done])
            reach = kth[done][..., None] + radius
            self._fill(rows[done], columns[done], side, votes[..., None, None], reach)

            left = inside & ~done
            part, rank = np.divmod(np.flatnonzero(near & left[..., None]), seats.shape[1])
            counts = np.bincount(part, minlength=left.size).reshape(left.shape)
            kept = (each[left] for each in (rows, columns, counts, wanted, banked))
            found.append((*kept, seats[part // CUTS**2, rank]))
        rows, columns, counts, wanted, banked, seats = map(np.concatenate, zip(*found, strict=True))
        return Tiles(rows, columns, counts.cumsum() - counts, counts, wanted, banked, seats)

    def _vote(self, tiles: Tiles) -> None:
        for batch, seats in self._batches(tiles):
            distances = self._distances(*_within(batch, CUTS), 1, seats)
            ordered = np.sort(distances)
            kth = _ranked(ordered, batch.wanted)
            weights = self.electorate.weights_within(distances, kth, ordered[..., :1])
            votes = self.tallies.take(seats, axis=0).mT @ weights.mT + batch.banked[..., None]
            square = len(seats), -1, CUTS, CUTS
            self._fill(
                batch.rows, batch.columns, CUTS, votes.reshape(square), kth.reshape(square)[:, 0]
            )

    def _search(self, tiles: Tiles, side: int) -> None:
        """Where tiles have too many candidates, the tree is quicker."""
        rows, columns = np.broadcast_arrays(*_within(tiles, side))
        inside = (rows < len(self.ys)) & (columns < len(self.xs))
        rows, columns = rows[inside], columns[inside]
        points = np.stack([self.xs[columns], self.ys[rows]]).T
        self.votes[:, rows, columns], self.reach[rows, columns] = self.electorate.poll(points)

    def _fill(
        self, rows: Integers, columns: Integers, side: int, votes: Floats, reach: Floats
    ) -> None:
        """Votes (tiles, classes, ...) and reaches (tiles, ...), which broadcast to side x side."""
        height, width = self.reach.shape
        for field, values in (self.votes, votes), (self.reach, reach[:, None]):
            # A tile's row moves as one item: NumPy is slow to copy many short runs.
            run = np.dtype((np.void, side * field.itemsize))
            runs = np.empty((*values.shape[:3], side))
            runs[:] = values
            lines = height * np.arange(values.shape[1])[:, None] + np.arange(side)
            places = (rows * width + columns)[:, None, None] + lines * (width // side)
            field.view(run).ravel()[places] = runs.view(run)[..., 0]

    def _batches(self, tiles: Tiles) -> Iterator[tuple[Tiles, Integers]]:
        """Tiles with about as many candidates, and those candidates as (tiles, most)."""
        order = np.argsort(-tiles.counts, kind="stable")
        while len(order):
            most = tiles.counts[order[0]]
            chosen, order = np.split(order, [BATCH // 2 // (max(most, self.classes) * CUTS**2) + 1])
            batch, ranks = tiles.where(chosen), np.arange(most)
            seats = tiles.seats.take(batch.begins[:, None] + ranks, mode="clip")
            yield batch, np.where(ranks < batch.counts[:, None], seats, self.nobody)

    def _distances(self, rows: Integers, columns: Integers, side: int, seats: Integers) -> Floats:
        """From the centres of tiles' parts to the tiles' candidates: (tiles, CUTS², most)."""
        x, y = _centres(self.xs, columns, side), _centres(self.ys, rows, side)
        metric = self.electorate.metric
        if metric.whitening is not None:
            points = self._centre_points(rows, columns, side)
            x, y = self.electorate.whitened(points).reshape(2, -1, CUTS, CUTS)
        across, up = self.places.take(seats, axis=1)[:, :, None, None]
        distances = metric.norm([x[..., None] - across, y[..., None] - up])
        return distances.reshape(len(seats), CUTS**2, -1)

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


def _ranked(ordered: Floats, ranks: Integers) -> Floats:
    """From each tile's sorted distances (tiles, parts, m), the one of its rank, counted from 1."""
    return ordered[np.arange(len(ranks)), :, ranks - 1, None]


def _within(tiles: Tiles, cuts: int) -> tuple[Integers, Integers]:
    """The rows (tiles, cuts, 1) and the columns (tiles, 1, cuts) of tiles' parts."""
    rows, columns = (each[:, None] * cuts + np.arange(cuts) for each in (tiles.rows, tiles.columns))
    return rows[:, :, None], columns[:, None, :]


def _centres(axis: Floats, tiles: Integers, side: int) -> Floats:
    first = tiles * side
    return (axis.take(first, mode="clip") + axis.take(first + side - 1, mode="clip")) / 2

"""The exact nearest-neighbour vote at every node of a grid, with no search at each node.

If the k-th neighbour of a tile's centre lies at distance d, and no node is farther than r from that
centre, only points within d + 2r of it can vote in the tile, and those within d - 2r are sure to.
So tiles are cut smaller and smaller, and each hands a shorter list of candidates to its parts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.grid import nodes
from engine.models.neighbour_index import BATCH, TIE, NeighbourIndex, Poll

CUTS = 4  # a tile has CUTS x CUTS parts
SIDES = (256, 64, 16, 4)  # in nodes
SEARCH_COST = 10  # finding one neighbour in the tree takes as long as so many distances here
FEW = 8  # times k: only among so few candidates is it worth setting the sure ones aside
HANDFUL = 12  # candidates, among which comparing every pair is quicker than sorting


class Tiles(NamedTuple):
    """Tiles of one size. Each has `counts` candidates, listed in `seats` from its `begins` on."""

    rows: Integers
    columns: Integers
    begins: Integers
    counts: Integers
    wanted: Integers  # how many of the candidates vote, ties apart
    banked: Floats  # (tiles, classes): equal votes that are sure, and so no longer listed
    reach: Floats  # (tiles, 2), as in a `Poll`
    seats: Integers

    def where(self, keep: Mask | Integers) -> "Tiles":
        rows = np.flatnonzero(keep) if keep.dtype == bool else keep
        return Tiles._make([*(each.take(rows, axis=0) for each in self[:-1]), self.seats])


def poll_grid(index: NeighbourIndex, xs: Floats, ys: Floats) -> tuple[Poll, Integers]:
    """A list of outcomes, which neighbouring nodes share, and each node's as (len(ys), len(xs))."""
    count = len(xs) * len(ys)
    if index.places.shape[1] > 2 * count:  # sifting them would take longer than searching
        return index.poll(nodes(xs, ys)), np.arange(count).reshape(len(ys), len(xs))
    return _Count(index, xs, ys).run()


class _Count:
    def __init__(self, index: NeighbourIndex, xs: Floats, ys: Floats) -> None:
        self.index, self.xs, self.ys = index, xs, ys
        self.search_cost = SEARCH_COST * (index.k + 10)
        # One more seat, infinitely far away, pads the lists of candidates to one length.
        self.nobody = index.places.shape[1]
        self.places = np.column_stack([index.places, [np.inf] * 2])
        self.classes = len(index.tallies)
        self.tallies = np.zeros((self.nobody + 1, self.classes), np.float32)  # whole, so exact
        self.tallies[:-1] = index.tallies.T
        # A bit for each class, and for each seat those of the classes that it votes for.
        self.bits = (1 << np.arange(self.classes)).astype(np.min_scalar_type(1 << self.classes - 1))
        self.parties = (self.tallies > 0) @ self.bits
        height, width = (-(-len(axis) // SIDES[0]) * SIDES[0] for axis in (ys, xs))
        self.outcome_at = np.empty((height, width), np.intp)
        self.outcomes: list[Poll] = []
        self.listed = 0

    def run(self) -> tuple[Poll, Integers]:
        rows, columns = np.indices(np.array(self.outcome_at.shape) // SIDES[0]).reshape(2, -1)
        begins, counts, wanted = (np.full_like(rows, n) for n in (0, self.nobody, self.index.k))
        banked, reach = (np.zeros((len(rows), n), np.float32) for n in (self.classes, 2))
        tiles = Tiles(rows, columns, begins, counts, wanted, banked, reach, np.arange(self.nobody))
        for side in SIDES:
            crowded = tiles.counts * CUTS**2 > self.search_cost * side**2
            if crowded.any():
                self._search(tiles.where(crowded), side)
                tiles = tiles.where(~crowded)
            if not len(tiles.rows):
                break
            if side == CUTS:
                few = (tiles.counts <= HANDFUL) & (not self.index.by_distance)
                self._vote(tiles.where(~few))
                self._vote_among_few(tiles.where(few))
            else:
                tiles = self._contested_parts(tiles, side // CUTS)
        votes, reach = (np.hstack(each, dtype=float) for each in zip(*self.outcomes, strict=True))
        return Poll(votes, reach), self.outcome_at[: len(self.ys), : len(self.xs)]

    def _contested_parts(self, tiles: Tiles, side: int) -> Tiles:
        """Cut tiles up. Fill in the parts whose vote is the same all over, and return the rest."""
        radius, found = self._radius(side), []
        for batch, seats in self._batches(tiles):
            rows, columns = _within(batch, CUTS)
            distances = self._distances(rows, columns, side, seats)
            if seats.shape[1] > self.search_cost:
                centres = np.stack(np.broadcast_arrays(*self._centres(rows, columns, side)), -1)
                kth = self.index.kth_distance(centres.reshape(len(seats), -1, 2))
            else:
                kth = _ranked(np.sort(distances), batch.wanted)
            near = distances <= (kth + 2 * radius) * (1 + 2 * TIE)
            wanted = batch.wanted[:, None].repeat(CUTS**2, axis=1)
            banked = batch.banked[:, None].repeat(CUTS**2, axis=1)
            if not self.index.by_distance and seats.shape[1] < FEW * self.index.k:
                sure = distances < kth * (1 - 2 * TIE) - 2 * radius
                sure |= near & (_row_counts(near) == wanted)[..., None]
                near &= ~sure
                wanted -= _row_counts(sure)
                banked += sure @ self.tallies.take(seats, axis=0)
            parties = np.bitwise_or.reduce(near * self.parties[seats][:, None], axis=2)
            parties |= (banked > 0) @ self.bits

            rows, columns = rows.repeat(CUTS, axis=2), columns.repeat(CUTS, axis=1)
            inside = ((rows * side < len(self.ys)) & (columns * side < len(self.xs))).ravel()
            rows, columns, wanted, parties = (a.ravel() for a in (rows, columns, wanted, parties))
            banked = banked.reshape(-1, self.classes)
            reach = np.add.outer([-radius, radius], kth.ravel()).T
            is_done = (wanted == 0) | (np.bitwise_count(parties) == 1)
            done, left = np.flatnonzero(inside & is_done), np.flatnonzero(inside & ~is_done)
            votes = np.where(wanted[done], parties[done] == self.bits[:, None], banked[done].T)
            numbers = self._list(votes, reach.T.take(done, axis=1))
            self._fill(rows[done], columns[done], side, numbers[:, None, None])

            near = near.reshape(len(rows), -1).take(left, axis=0)
            kept = (each.take(left, axis=0) for each in (rows, columns, wanted, banked, reach))
            seats = seats.take(left // CUTS**2, axis=0).compress(near.ravel())
            found.append((*kept, _row_counts(near), seats))
        rows, columns, wanted, banked, reach, counts, seats = map(
            np.concatenate, zip(*found, strict=True)
        )
        return Tiles(rows, columns, counts.cumsum() - counts, counts, wanted, banked, reach, seats)

    def _vote(self, tiles: Tiles) -> None:
        for batch, seats in self._batches(tiles):
            distances = self._distances(*_within(batch, CUTS), 1, seats)
            ordered = np.sort(distances)
            kth = _ranked(ordered, batch.wanted)
            weights = self.index.weights_within(distances, kth, ordered[..., :1])
            votes = weights @ self.tallies.take(seats, axis=0) + batch.banked[:, None]
            numbers = self._list(votes.reshape(-1, self.classes).T, np.array([kth.ravel()] * 2))
            self._fill(batch.rows, batch.columns, CUTS, numbers.reshape(-1, CUTS, CUTS))

    def _vote_among_few(self, tiles: Tiles) -> None:
        """Here the tiles lie along the last axis, since NumPy is slow along a short one."""
        for batch, seats in self._batches(tiles):
            rows, columns = (each.transpose(1, 2, 0) for each in _within(batch, CUTS))
            x, y = self._centres(rows, columns, 1)
            across, up = self.places.take(seats.T, axis=1)[:, :, None, None]
            distances = self.index.metric.norm([x - across, y - up])
            nearer = np.zeros(distances.shape, np.uint8)  # how many others are, ties apart
            for rival in distances * (1 + TIE):
                nearer += (rival < distances).view(np.uint8)
            voting = (nearer < batch.wanted.astype(np.uint8)).reshape(-1, CUTS**2, len(seats))
            # A node shares the outcome of the one before it, unless other candidates vote there.
            is_new = np.ones((len(seats), CUTS**2), bool)
            is_new[:, 1:] = (voting[:, 1:] != voting[:, :-1]).any(axis=0).T
            new = np.flatnonzero(is_new)
            votes = voting.T.astype(np.float32, order="C") @ self.tallies.take(seats, axis=0)
            votes = votes.reshape(-1, self.classes).take(new, axis=0)
            votes += batch.banked.take(new // CUTS**2, axis=0)
            numbers = self._list(votes.T, batch.reach.take(new // CUTS**2, axis=0).T)
            numbers = numbers.repeat(np.diff(new, append=is_new.size))
            self._fill(batch.rows, batch.columns, CUTS, numbers.reshape(-1, CUTS, CUTS))

    def _search(self, tiles: Tiles, side: int) -> None:
        """Where tiles have too many candidates, the tree is quicker."""
        rows, columns = np.broadcast_arrays(*_within(tiles, side))
        inside = (rows < len(self.ys)) & (columns < len(self.xs))
        rows, columns = rows[inside], columns[inside]
        points = np.stack([self.xs[columns], self.ys[rows]]).T
        self.outcome_at[rows, columns] = self._list(*self.index.poll(points))

    def _list(self, votes: Floats, reach: Floats) -> Integers:
        """Add some outcomes to the list, and give their numbers."""
        self.outcomes.append(Poll(votes, reach))
        self.listed += votes.shape[1]
        return np.arange(self.listed - votes.shape[1], self.listed)

    def _fill(self, rows: Integers, columns: Integers, side: int, numbers: Integers) -> None:
        """With the numbers of outcomes, which broadcast to (tiles, side, side)."""
        by_tile = self.outcome_at.reshape(len(self.outcome_at) // side, side, -1, side)
        by_tile[rows, :, columns] = numbers

    def _batches(self, tiles: Tiles) -> Iterator[tuple[Tiles, Integers]]:
        """Tiles with about as many candidates, and those candidates as (tiles, most)."""
        order = np.argsort(-tiles.counts, kind="stable")
        while len(order):
            most = tiles.counts[order[0]]
            chosen, order = np.split(order, [BATCH // (max(most, self.classes) * CUTS**2) + 1])
            batch, ranks = tiles.where(chosen), np.arange(most)
            seats = tiles.seats.take(batch.begins[:, None] + ranks, mode="clip")
            yield batch, np.where(ranks < batch.counts[:, None], seats, self.nobody)

    def _distances(self, rows: Integers, columns: Integers, side: int, seats: Integers) -> Floats:
        """From the centres of tiles' parts to the tiles' candidates: (tiles, CUTS², most)."""
        x, y = self._centres(rows, columns, side)
        across, up = self.places.take(seats, axis=1)[:, :, None, None]
        distances = self.index.metric.norm([x[..., None] - across, y[..., None] - up])
        return distances.reshape(len(seats), CUTS**2, -1)

    def _centres(self, rows: Integers, columns: Integers, side: int) -> Sequence[Floats]:
        """Both whitened coordinates of tiles' centres, as arrays that broadcast."""
        x, y = _middles(self.xs, columns, side), _middles(self.ys, rows, side)
        if not self.index.metric.is_learnt:
            return x, y
        points = np.array(np.broadcast_arrays(x, y))
        return list(self.index.whitened(points.reshape(2, -1).T).reshape(points.shape))

    def _radius(self, side: int) -> float:
        """The most that a tile's node can lie from its centre, rounding included."""
        x, y = (
            abs(axis[min(side, len(axis)) - 1] - axis[0]) / 2 + 4 * np.spacing(np.abs(axis).max())
            for axis in (self.xs, self.ys)
        )
        return float(self.index.metric.length(np.array([[x, x], [y, -y]])).max())


def _ranked(ordered: Floats, ranks: Integers) -> Floats:
    """From each tile's sorted distances (tiles, parts, m), the one of its rank, counted from 1."""
    return ordered[np.arange(len(ranks)), :, ranks - 1, None]


def _row_counts(marks: Mask) -> Integers:
    """Along the last axis. A product is several times quicker than `sum` along so short a one."""
    return (marks.astype(np.float32) @ np.ones(marks.shape[-1], np.float32)).astype(int)


def _within(tiles: Tiles, cuts: int) -> tuple[Integers, Integers]:
    """The rows (tiles, cuts, 1) and the columns (tiles, 1, cuts) of tiles' parts."""
    rows, columns = (each[:, None] * cuts + np.arange(cuts) for each in (tiles.rows, tiles.columns))
    return rows[:, :, None], columns[:, None, :]


def _middles(axis: Floats, tiles: Integers, side: int) -> Floats:
    first = tiles * side
    return (axis.take(first, mode="clip") + axis.take(first + side - 1, mode="clip")) / 2

"""The vote of `knn_posterior` at every node of a grid, with no search at each node.

On 600 points the picture at rest is about 7 times quicker than by a k-d tree search at each pixel.

If the k-th neighbour of a tile's centre lies at distance d, and no node is farther than r from that
centre, only points within d + 2r of it can vote in the tile, and those within d - 2r are sure to.
So tiles are cut smaller and smaller, and each hands a shorter list of candidates to its parts.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.grid import Bands, nodes
from engine.models.fast.neighbour_index import BATCH, TIE, NeighbourIndex, Outcome

CUTS = 4  # a tile has CUTS x CUTS parts
SIDES = (256, 64, 16, 4)  # in nodes
SEARCH_COST = 10  # finding one neighbour in the tree takes as long as so many distances here
FEW = 8  # times k: among so few candidates, counting the sure voters early saves time
HANDFUL = 12  # candidates, among which comparing every pair is quicker than sorting


class Tiles(NamedTuple):
    """Tiles of one size. Each has `counts` entries of `candidates`, from `begins` on."""

    rows: Integers
    columns: Integers
    begins: Integers
    counts: Integers
    wanted: Integers  # how many of the candidates vote, ties apart
    sure_votes: Floats  # (tiles, classes): equal votes that are sure, and so no longer listed
    kth_bounds: Floats  # (tiles, 2), as in an `Outcome`
    candidates: Integers

    def where(self, keep: Mask | Integers) -> "Tiles":
        rows = np.flatnonzero(keep) if keep.dtype == bool else keep
        return Tiles._make([*(each.take(rows, axis=0) for each in self[:-1]), self.candidates])


def in_strips(
    index: NeighbourIndex, xs: Floats, ys: Floats, from_votes: Callable[[Floats], Floats]
) -> Bands:
    """`from_votes` at each node of a large grid, worked out for one row of tiles at a time."""
    height = SIDES[0]

    @lru_cache(maxsize=1)
    def strip(number: int) -> Callable[[slice], Floats]:
        found, outcome_at = vote_on_grid(index, xs, ys[number * height :][:height])
        outcomes = from_votes(found.votes)
        return lambda rows: outcomes.take(outcome_at[rows], axis=1)

    def band(rows: slice) -> Floats:
        start, stop, _ = rows.indices(len(ys))
        parts = [
            strip(top // height)(slice(max(start - top, 0), stop - top))
            for top in range(start - start % height, stop, height)
        ]
        return np.concatenate(parts, axis=1) if len(parts) > 1 else parts[0]

    return band


def vote_on_grid(index: NeighbourIndex, xs: Floats, ys: Floats) -> tuple[Outcome, Integers]:
    """A list of outcomes, which neighbouring nodes share, and each node's as (len(ys), len(xs))."""
    count = len(xs) * len(ys)
    if index.places.shape[1] > 2 * count:  # sifting them would take longer than searching
        return index.vote(nodes(xs, ys)), np.arange(count).reshape(len(ys), len(xs))
    return _TiledVote(index, xs, ys).run()


class _TiledVote:
    """One pass over a grid, from the largest tiles to the smallest."""

    def __init__(self, index: NeighbourIndex, xs: Floats, ys: Floats) -> None:
        self.index, self.xs, self.ys = index, xs, ys
        self.search_cost = SEARCH_COST * (index.k + 10)
        # One more point, infinitely far away, pads the lists of candidates to one length.
        self.padding = index.places.shape[1]
        self.places = np.column_stack([index.places, [np.inf] * 2])
        self.classes = len(index.class_votes)
        self.class_votes = np.zeros((self.padding + 1, self.classes), np.float32)  # whole, so exact
        self.class_votes[:-1] = index.class_votes.T
        # A bit for each class, and for each point those of the classes that it votes for.
        self.bits = (1 << np.arange(self.classes)).astype(np.min_scalar_type(1 << self.classes - 1))
        self.class_sets = (self.class_votes > 0) @ self.bits
        height, width = (-(-len(axis) // SIDES[0]) * SIDES[0] for axis in (ys, xs))
        self.outcome_at = np.empty((height, width), np.intp)
        self.outcomes: list[Outcome] = []
        self.outcome_count = 0

    def run(self) -> tuple[Outcome, Integers]:
        rows, columns = np.indices(np.array(self.outcome_at.shape) // SIDES[0]).reshape(2, -1)
        begins, counts, wanted = (np.full_like(rows, n) for n in (0, self.padding, self.index.k))
        sure_votes, bounds = (np.zeros((len(rows), n), np.float32) for n in (self.classes, 2))
        everyone = np.arange(self.padding)
        tiles = Tiles(rows, columns, begins, counts, wanted, sure_votes, bounds, everyone)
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
        votes, kth_bounds = (
            np.hstack(each, dtype=float) for each in zip(*self.outcomes, strict=True)
        )
        return Outcome(votes, kth_bounds), self.outcome_at[: len(self.ys), : len(self.xs)]

    def _contested_parts(self, tiles: Tiles, side: int) -> Tiles:
        """Cut tiles up. Fill in the parts whose vote is the same all over, and return the rest."""
        radius, found = self._radius(side), []
        for batch, candidates in self._batches(tiles):
            rows, columns = _within(batch, CUTS)
            distances = self._distances(rows, columns, side, candidates)
            if candidates.shape[1] > self.search_cost:
                centres = np.stack(np.broadcast_arrays(*self._centres(rows, columns, side)), -1)
                kth = self.index.kth_distance(centres.reshape(len(candidates), -1, 2))
            else:
                kth = _ranked(np.sort(distances), batch.wanted)
            near = distances <= (kth + 2 * radius) * (1 + 2 * TIE)
            wanted = batch.wanted[:, None].repeat(CUTS**2, axis=1)
            sure_votes = batch.sure_votes[:, None].repeat(CUTS**2, axis=1)
            if not self.index.by_distance and candidates.shape[1] < FEW * self.index.k:
                sure = distances < kth * (1 - 2 * TIE) - 2 * radius
                sure |= near & (_row_counts(near) == wanted)[..., None]
                near &= ~sure
                wanted -= _row_counts(sure)
                sure_votes += sure @ self.class_votes.take(candidates, axis=0)
            class_sets = np.bitwise_or.reduce(near * self.class_sets[candidates][:, None], axis=2)
            class_sets |= (sure_votes > 0) @ self.bits

            rows, columns = rows.repeat(CUTS, axis=2), columns.repeat(CUTS, axis=1)
            inside = ((rows * side < len(self.ys)) & (columns * side < len(self.xs))).ravel()
            rows, columns, wanted, class_sets = (
                a.ravel() for a in (rows, columns, wanted, class_sets)
            )
            sure_votes = sure_votes.reshape(-1, self.classes)
            bounds = np.add.outer([-radius, radius], kth.ravel()).T
            is_done = (wanted == 0) | (np.bitwise_count(class_sets) == 1)
            done, left = np.flatnonzero(inside & is_done), np.flatnonzero(inside & ~is_done)
            votes = np.where(
                wanted[done], class_sets[done] == self.bits[:, None], sure_votes[done].T
            )
            numbers = self._record(votes, bounds.T.take(done, axis=1))
            self._fill(rows[done], columns[done], side, numbers[:, None, None])

            near = near.reshape(len(rows), -1).take(left, axis=0)
            kept = (each.take(left, axis=0) for each in (rows, columns, wanted, sure_votes, bounds))
            candidates = candidates.take(left // CUTS**2, axis=0).compress(near.ravel())
            found.append((*kept, _row_counts(near), candidates))
        rows, columns, *rest, counts, candidates = map(np.concatenate, zip(*found, strict=True))
        return Tiles._make([rows, columns, counts.cumsum() - counts, counts, *rest, candidates])

    def _vote(self, tiles: Tiles) -> None:
        for batch, candidates in self._batches(tiles):
            distances = self._distances(*_within(batch, CUTS), 1, candidates)
            ordered = np.sort(distances)
            kth = _ranked(ordered, batch.wanted)
            weights = self.index.weights_within(distances, kth, ordered[..., :1])
            votes = weights @ self.class_votes.take(candidates, axis=0) + batch.sure_votes[:, None]
            numbers = self._record(votes.reshape(-1, self.classes).T, np.array([kth.ravel()] * 2))
            self._fill(batch.rows, batch.columns, CUTS, numbers.reshape(-1, CUTS, CUTS))

    def _vote_among_few(self, tiles: Tiles) -> None:
        """`_vote` by comparing pairs, which takes a quarter off the picture at rest.

        The tiles lie along the last axis, since NumPy is slow along a short one.
        """
        for batch, candidates in self._batches(tiles):
            rows, columns = (each.transpose(1, 2, 0) for each in _within(batch, CUTS))
            x, y = self._centres(rows, columns, 1)
            across, up = self.places.take(candidates.T, axis=1)[:, :, None, None]
            distances = self.index.metric.norm([x - across, y - up])
            nearer = np.zeros(distances.shape, np.uint8)  # how many others are, ties apart
            for rival in distances * (1 + TIE):
                nearer += (rival < distances).view(np.uint8)
            voting = (nearer < batch.wanted.astype(np.uint8)).reshape(-1, CUTS**2, len(candidates))
            # A node shares the outcome of the one before it, unless other candidates vote there.
            is_new = np.ones((len(candidates), CUTS**2), bool)
            is_new[:, 1:] = (voting[:, 1:] != voting[:, :-1]).any(axis=0).T
            new = np.flatnonzero(is_new)
            votes = voting.T.astype(np.float32, order="C") @ self.class_votes.take(
                candidates, axis=0
            )
            votes = votes.reshape(-1, self.classes).take(new, axis=0)
            votes += batch.sure_votes.take(new // CUTS**2, axis=0)
            numbers = self._record(votes.T, batch.kth_bounds.take(new // CUTS**2, axis=0).T)
            numbers = numbers.repeat(np.diff(new, append=is_new.size))
            self._fill(batch.rows, batch.columns, CUTS, numbers.reshape(-1, CUTS, CUTS))

    def _search(self, tiles: Tiles, side: int) -> None:
        """Vote at each node by the k-d tree, which is quicker for tiles with many candidates."""
        rows, columns = np.broadcast_arrays(*_within(tiles, side))
        inside = (rows < len(self.ys)) & (columns < len(self.xs))
        rows, columns = rows[inside], columns[inside]
        points = np.stack([self.xs[columns], self.ys[rows]]).T
        self.outcome_at[rows, columns] = self._record(*self.index.vote(points))

    def _record(self, votes: Floats, kth_bounds: Floats) -> Integers:
        """Add some outcomes to the list, and give their numbers."""
        self.outcomes.append(Outcome(votes, kth_bounds))
        self.outcome_count += votes.shape[1]
        return np.arange(self.outcome_count - votes.shape[1], self.outcome_count)

    def _fill(self, rows: Integers, columns: Integers, side: int, numbers: Integers) -> None:
        """Write in the numbers of outcomes, which broadcast to (tiles, side, side)."""
        by_tile = self.outcome_at.reshape(len(self.outcome_at) // side, side, -1, side)
        by_tile[rows, :, columns] = numbers

    def _batches(self, tiles: Tiles) -> Iterator[tuple[Tiles, Integers]]:
        """Tiles with about as many candidates, and those candidates as (tiles, most)."""
        order = np.argsort(-tiles.counts, kind="stable")
        while len(order):
            most = tiles.counts[order[0]]
            chosen, order = np.split(order, [BATCH // (max(most, self.classes) * CUTS**2) + 1])
            batch, ranks = tiles.where(chosen), np.arange(most)
            candidates = tiles.candidates.take(batch.begins[:, None] + ranks, mode="clip")
            yield batch, np.where(ranks < batch.counts[:, None], candidates, self.padding)

    def _distances(
        self, rows: Integers, columns: Integers, side: int, candidates: Integers
    ) -> Floats:
        """From the centres of tiles' parts to the tiles' candidates: (tiles, CUTS², most)."""
        x, y = self._centres(rows, columns, side)
        across, up = self.places.take(candidates, axis=1)[:, :, None, None]
        distances = self.index.metric.norm([x[..., None] - across, y[..., None] - up])
        return distances.reshape(len(candidates), CUTS**2, -1)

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
    """The sums along the last axis, which is so short that a product is far quicker than `sum`."""
    return (marks.astype(np.float32) @ np.ones(marks.shape[-1], np.float32)).astype(int)


def _within(tiles: Tiles, cuts: int) -> tuple[Integers, Integers]:
    """The rows (tiles, cuts, 1) and the columns (tiles, 1, cuts) of tiles' parts."""
    rows, columns = (each[:, None] * cuts + np.arange(cuts) for each in (tiles.rows, tiles.columns))
    return rows[:, :, None], columns[:, None, :]


def _middles(axis: Floats, tiles: Integers, side: int) -> Floats:
    first = tiles * side
    return (axis.take(first, mode="clip") + axis.take(first + side - 1, mode="clip")) / 2

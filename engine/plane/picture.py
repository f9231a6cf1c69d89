"""Sampling a model over a viewport: the hot path of every frame."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import LOWEST_EXPONENT, Floats, Integers, Mask, relative_exp
from engine.core.polylines import NO_CURVES, thinned
from engine.decision.rule import Rule, first_least, first_true
from engine.plane.boundaries import hatching, trace_boundaries
from engine.plane.field_cache import FieldCache
from engine.plane.inputs import PlaneInputs
from engine.plane.shading import Band, PictureColours, Pixels, Scale, shading
from engine.plane.viewport import Viewport

BAND_VALUES = 100_000  # so that a band's few float32 temporaries fit the processor's cache
CLOSE = 0.005  # float32 cannot be trusted to order two risks within this fraction of each other
DRAFT_CLOSE = 2e-5  # a draft's boundary is approximate anyway, so it only looks for ties
HATCH_PIXELS = 16
CONTOUR_LEVELS = (0.75, 0.9, 0.99)
DEFAULT_COLOURS = PictureColours()


@dataclass(frozen=True, eq=False)
class Picture:
    """Curves are in the viewport's pixels. The image overhangs it by one sample on each side."""

    viewport: Viewport
    step: int  # pixels between samples
    image: Pixels  # (rows, columns)
    scale: Scale | None
    boundary: Floats
    rejected: Floats  # strokes across the region where no class is named
    tied: Floats  # strokes across any area in which actions tie
    contours: Floats
    actions: Integers  # at each sample of the image
    patches: Pixels | None = None  # a full-size overlay of exact pixels, mostly transparent

    @property
    def corners(self) -> Floats:
        """The image's top left and bottom right, in the viewport's pixels."""
        return (np.array([(0, 0), self.image.shape[::-1]]) - 1.0) * self.step

    def actions_at(self, viewport: Viewport, xs: Floats, ys: Floats) -> Integers:
        """The actions (len(ys), len(xs)) on a grid of pixels of a viewport at the same scale."""
        left, top = self.viewport.to_pixels((viewport.left, viewport.top))
        rows, columns = ((each / self.step + 1).astype(int) for each in (ys + top, xs + left))
        return self.actions.take(rows, 0, mode="clip").take(columns, 1, mode="clip")


def draw_plane(
    plane: PlaneInputs,
    viewport: Viewport,
    step: int = 1,
    paper: PictureColours = DEFAULT_COLOURS,
    *,
    exact: bool = False,
) -> Picture | None:
    """The plane with a sample every `step` pixels; None while the model has no class.

    Unless it must be `exact`, a coarse one finds its boundary from the float32 samples.
    """
    if not plane.fit.present.any():
        return None
    sampler, shade = Sampler(plane, viewport, step, exact=exact), shading(plane, paper)
    image = np.empty(sampler.actions.shape, np.int32)
    for nodes, band in sampler.bands():
        image.ravel()[nodes] = shade.pixels(band)

    spacing = max(1, HATCH_PIXELS // step)
    rejected = hatching(sampler.actions >= len(plane.colours), spacing, rising=True)
    tied = hatching(_eroded(sampler.tied), spacing, rising=False)
    contours = _contours(plane, viewport) if plane.contours else NO_CURVES
    rejected, tied = _in_pixels(rejected, step), _in_pixels(tied, step)
    curves = sampler.boundary(), rejected, tied, contours
    return Picture(viewport, step, image, shade.scale, *curves, sampler.actions)


def draw_boundary(plane: PlaneInputs, viewport: Viewport, step: int) -> Floats:
    """The boundary alone, in the viewport's pixels."""
    sampler = Sampler(plane, viewport, step)
    deque(sampler.bands(), maxlen=0)
    return sampler.boundary()


class Sampler:
    """Fills `actions` with the action at each node of a viewport's grid, as `bands` is iterated."""

    def __init__(
        self, plane: PlaneInputs, viewport: Viewport, step: int, *, exact: bool = False
    ) -> None:
        self.plane, self.rule, self.step = plane, plane.rule, step
        self.xs, self.ys = viewport.grid(step)
        self.actions = np.empty((len(self.ys), len(self.xs)), np.uint8)
        self.tied = np.zeros(self.actions.shape, bool)
        self._skips_actions = len(self.rule.options) < len(self.rule.loss)
        self._kept: Floats | None = None
        if step > 2 and not exact:  # small enough to keep
            self._kept = plane.memo.incremental("field", FieldCache)(plane.fit, self.xs, self.ys)

    def bands(self) -> Iterator[tuple[slice | Integers, Band]]:
        """Flat node indices with their samples. Near ties come again, decided in float64."""
        classes, width = len(self.rule.priors), len(self.xs)
        kept, height = self._kept, max(4, BAND_VALUES // (width * classes))
        field = self.plane.fit.on_grid(self.xs, self.ys) if kept is None else lambda r: kept[:, r]
        deciding = self.rule.deciding
        takes_largest = deciding.names_likeliest and not self._skips_actions
        margin = CLOSE if self._kept is None else DRAFT_CLOSE
        undecided: list[Integers] = []
        exact: list[Floats] = []
        for top in range(0, len(self.ys), height):
            self.plane.progress(top / len(self.ys))
            nodes = slice(top * width, (top + height) * width)
            log_likelihoods = field(slice(top, top + height)).reshape(classes, -1)
            band = decisive = band_of(self.rule, log_likelihoods, self.actions.ravel()[nodes])
            if deciding is not self.rule:
                decisive = band_of(deciding, log_likelihoods, band.actions)
            if takes_largest:
                first, close = first_true(decisive.joint >= 1 - margin)
            else:
                regrets = deciding.regret.astype(np.float32) @ decisive.joint
                first, close = first_least(regrets, margin, 1e-22)
            band.actions[:] = self.rule.options[first] if self._skips_actions else first
            yield nodes, band

            close_nodes = close.nonzero()[0]
            undecided.append(nodes.start + close_nodes)
            if log_likelihoods.dtype == np.float64:
                exact.append(log_likelihoods[:, close_nodes])
            if top + height >= len(self.ys) or sum(map(len, undecided)) * classes > BAND_VALUES:
                yield from self._decide_exactly(np.concatenate(undecided), exact)
                undecided, exact = [], []

    def _decide_exactly(
        self, nodes: Integers, known: list[Floats]
    ) -> Iterator[tuple[Integers, Band]]:
        if len(nodes):
            log_likelihoods = np.concatenate(known, axis=1) if known else self._exact(nodes)
            actions, tied = self.rule.decide(log_likelihoods)
            self.actions.ravel()[nodes], self.tied.ravel()[nodes] = actions, tied
            yield nodes, band_of(self.rule, log_likelihoods, actions)

    def _exact(self, nodes: Integers) -> Floats:
        rows, columns = np.divmod(nodes, len(self.xs))
        return self.plane.fit.log_likelihoods(np.array([self.xs[columns], self.ys[rows]]).T)

    def boundary(self) -> Floats:
        return thinned(_in_pixels(trace_boundaries(self.actions, self._crossing), self.step), 0.15)

    def _crossing(self, first: Integers, second: Integers) -> Floats:
        """How far from each first node to the second the two actions' risks are equal."""
        nodes, kept = np.concatenate([first, second]), self._kept
        field = self._exact(nodes) if kept is None else kept.reshape(len(kept), -1).take(nodes, 1)
        rivals = (self.actions.take(np.concatenate([ends, ends])) for ends in (first, second))
        here, there = self.rule.advantage(field, *rivals).reshape(2, -1)
        with np.errstate(invalid="ignore", divide="ignore"):
            along = here / (here - there)
        return np.where(np.isfinite(along) & np.isfinite(there), along, 0.5).clip(0, 1)


def band_of(rule: Rule, log_likelihoods: Floats, actions: Integers) -> Band:
    with np.errstate(over="ignore"):  # a threshold's log priors may be past float32: that is -inf
        log_joint: Floats = log_likelihoods + rule.log_priors[:, None].astype(log_likelihoods.dtype)
    evidence = largest = log_joint.max(axis=0)
    if largest.min() == -np.inf:
        log_joint = rule.log_joint(log_likelihoods)
        largest = log_joint.max(axis=0)
    log_joint -= largest
    log_joint.clip(LOWEST_EXPONENT[np.float32], 0, out=log_joint)
    joint = log_joint.astype(np.float32, copy=False)  # narrowed first: exp is quicker in float32
    np.exp(joint, out=joint)
    return Band(joint, evidence, joint.sum(axis=0), actions)


def _in_pixels(curves: Floats, step: int) -> Floats:
    return (curves - 0.5) * step


def _eroded(region: Mask) -> Mask:
    """The region after binary erosion, since nodes exactly on a boundary are no area of ties."""
    if region.any():
        region[1:, 1:] &= region[:-1, 1:] & region[1:, :-1]
        region[0] = region[:, 0] = False
    return region


def _contours(plane: PlaneInputs, viewport: Viewport, step: int = 4) -> Floats:
    """Contour lines of the largest posterior, interpolated on its log-odds."""
    from contourpy import LineType, contour_generator

    field = plane.memo.incremental("contour field", FieldCache)(plane.fit, *viewport.grid(step))
    log_joint = plane.rule.log_joint(field.reshape(len(field), -1))
    odds_against = relative_exp(log_joint)[0].sum(axis=0, dtype=float) - 1
    log_odds = -np.log(odds_against.clip(1e-12)).reshape(field.shape[1:])
    generator = contour_generator(z=log_odds, line_type=LineType.ChunkCombinedNan)
    parts = [NO_CURVES]
    for level in CONTOUR_LEVELS:
        lines = generator.lines(np.log(level / (1 - level)))[0][0]
        if lines is not None:
            parts += [np.asarray(lines), np.full((1, 2), np.nan)]
    return thinned(_in_pixels(np.concatenate(parts), step), 0.15)

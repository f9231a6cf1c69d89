"""The ways of colouring the plane. Each turns one band of samples into pixels."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Integers, log_sum_exp
from engine.core.wording import exponential, number
from engine.decision.game_value import highest_risk
from engine.models import DensityFit
from engine.plane.inputs import PlaneInputs

Pixels = NDArray[np.int32]  # 0xffRRGGBB

DENSITY_BOOST = 1.6  # the density colouring is this much stronger at its peak
LOG_ODDS = 8  # the log-odds colouring is at its strongest from here
DECADES = 4  # the density colouring fades out this many powers of ten below its peak


class PictureColours(NamedTuple):
    """The theme's colours in the picture, as #rrggbb."""

    blank: str = "#f7f7f5"
    neutral: str = "#6b7280"  # tints the reject region
    ramp: tuple[str, ...] = ("#f7f7f5", "#f3dfa8", "#e9a27c", "#c0688f", "#7d5aa6")
    tint: float = 0.33  # how much of a class's colour its region takes, so that its points show


class Band(NamedTuple):
    """Some samples of the plane, in float32, as (classes, n) or (n,)."""

    joint: Floats  # p(x | class) P(class), divided by the largest
    log_largest: Floats
    total: Floats  # of `joint`, so that the posterior is joint / total
    actions: Integers


class Scale(NamedTuple):
    """What a legend says of a colouring: the colours, from one caption to the other."""

    title: str
    low: str
    high: str
    colours: tuple[str, ...]


class Shading(NamedTuple):
    pixels: Callable[[Band], Pixels]
    scale: Scale | None = None


def shading(plane: PlaneInputs, paper: PictureColours) -> Shading:
    colouring = plane.colouring
    if colouring == "density" and not isinstance(plane.learnt, DensityFit):
        colouring = "posterior"
    shade = {"posterior": _posterior, "regions": _regions, "risk": _risk, "density": _density}
    return shade.get(colouring, _log_odds)(plane, paper)


def _posterior(plane: PlaneInputs, paper: PictureColours) -> Shading:
    tints, classes = _tints(plane, paper), int(plane.fit.present.sum())
    pale = plane.pale_doubt and classes > 1

    def pixels(band: Band) -> Pixels:
        top = 1 / band.total  # the largest posterior
        # The strength runs from 0, where all classes are equally likely, to 1 where one is sure.
        weight = top * (top - 1 / classes) / (1 - 1 / classes) if pale else top
        return _mixed(tints, band, weight, paper)

    if not pale:
        return Shading(pixels)
    return Shading(pixels, Scale("Top posterior", f"1/{classes}", "1", _fade(paper)))


def _regions(plane: PlaneInputs, paper: PictureColours) -> Shading:
    colours = packed(_tints(plane, paper).copy(), paper.blank)
    return Shading(lambda band: colours.take(band.actions))


def _risk(plane: PlaneInputs, paper: PictureColours) -> Shading:
    rule = plane.rule
    loss = rule.loss[np.ix_(rule.options, plane.fit.present)]
    low, high = float(loss.min()), plane.memo("highest risk", highest_risk, loss)
    scaled = ((rule.loss - low) * (255 / (high - low or 1))).clip(-1e30, 1e30).astype(np.float32)
    stops = np.array([_rgb(colour) for colour in paper.ramp]).T
    positions = np.linspace(0, len(paper.ramp) - 1, 256)
    ramp = packed(np.array([np.interp(positions, range(len(paper.ramp)), c) for c in stops]))

    def pixels(band: Band) -> Pixels:
        count = len(band.total)
        taken = (scaled @ band.joint).take(band.actions.astype(np.intp) * count + np.arange(count))
        return ramp.take((taken / band.total + 0.5).clip(0, 255).astype(np.uint8))

    return Shading(pixels, Scale("Risk of the action", number(low), number(high), paper.ramp))


def _density(plane: PlaneInputs, paper: PictureColours) -> Shading:
    learnt = plane.learnt
    assert isinstance(learnt, DensityFit)
    random, tints = np.random.default_rng(0), _tints(plane, paper)
    typical = np.concatenate([each.sample(random, 200) for each in learnt.densities if each])
    places = np.broadcast_to(typical, (len(typical), 2))  # a fit on one feature gives one column
    peak = float(log_sum_exp(plane.rule.log_joint(plane.fit.log_likelihoods(places))).max())
    depth = DECADES * math.log(10)

    def pixels(band: Band) -> Pixels:
        strength = (1 + (band.log_largest + np.log(band.total) - peak) / depth).clip(0, 1)
        return _mixed(tints, band, DENSITY_BOOST * strength**2 / band.total, paper)

    scale = Scale("p(x)", exponential(peak - depth), exponential(peak), _fade(paper))
    return Shading(pixels, scale)


def _log_odds(plane: PlaneInputs, paper: PictureColours) -> Shading:
    """The log-odds of the positive class: its colour above 0, and the others' below."""
    positive, negative, tints = plane.positive, plane.negative, _tints(plane, paper)
    rest = _tints_of((paper.neutral,), paper)[:, 0] if negative is None else tints[:, negative]
    reach = np.linspace(-DENSITY_BOOST, DENSITY_BOOST, 255)
    ends = np.where(reach < 0, rest[:, None], tints[:, [positive]])
    ramp = packed(ends * np.abs(reach), paper.blank)
    others = (np.arange(len(plane.rule.priors)) != positive).astype(np.float32)

    def pixels(band: Band) -> Pixels:
        log_odds = np.log(band.joint[positive] / (others @ band.joint + 1e-30))
        return ramp.take((log_odds * (127 / LOG_ODDS) + 127.5).clip(0, 254).astype(np.uint8))

    colours = tuple(f"#{int(each) & 0xFFFFFF:06x}" for each in ramp[::127])
    title = f"Log-odds of {plane.positive_name}"
    return Shading(pixels, Scale(title, f"−{LOG_ODDS}", f"+{LOG_ODDS}", colours))


def _tints(plane: PlaneInputs, paper: PictureColours) -> Floats:
    """The RGB difference from the background to each action's tint, as (3, actions)."""
    colours = (*plane.colours, paper.neutral)[: len(plane.rule.loss)]
    return _tints_of(colours, paper)


@lru_cache(16)
def _tints_of(colours: tuple[str, ...], paper: PictureColours) -> Floats:
    return paper.tint * (np.array([_rgb(colour) for colour in colours]) - _rgb(paper.blank)).T


def _mixed(tints: Floats, band: Band, weight: Floats, paper: PictureColours) -> Pixels:
    channels = tints[:, : len(band.joint)] @ band.joint
    channels *= weight
    return packed(channels, paper.blank)


def packed(channels: Floats, base: str = "#000000") -> Pixels:
    """Red, green and blue (3, n), added to a colour, as pixels. A float32 holds 24 bits exactly."""
    value = np.array([65536, 256, 1], channels.dtype) @ np.rint(channels, out=channels)
    value += int(base[1:], 16) - (1 << 24)  # in two's complement, an opaque top byte
    return value.astype(np.int32)


@cache
def _fade(paper: PictureColours) -> tuple[str, ...]:
    grey = _rgb(paper.blank) + _tints_of((paper.neutral,), paper)[:, 0]
    return paper.blank, "#" + grey.round().astype(np.uint8).tobytes().hex()


@cache
def _rgb(colour: str) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), np.float32)

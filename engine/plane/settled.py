"""The picture at rest: within 3/255 of the exact colours, and a pixel of the exact boundary."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Mask
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import DEFAULT_COLOURS, Picture, band_of, draw_plane
from engine.plane.shading import PictureColours, Pixels, shading
from engine.plane.viewport import Viewport

LOW_CURVATURE = 0.005  # of a log-likelihood, for each pixel squared: a deviation of 10 pixels
KINK = 6  # a second difference of colour; linear interpolation errs by at most 3/8 of one
MOST_PATCHED = 0.1  # of the picture; for more, sampling every pixel is quicker


def draw_settled(
    plane: PlaneInputs, viewport: Viewport, paper: PictureColours = DEFAULT_COLOURS
) -> Picture | None:
    """The picture, interpolated where that is safe and patched where colours change fast."""
    step = _safe_step(plane, viewport)
    picture = draw_plane(plane, viewport, step, paper, exact=True)
    if not picture or step == 1:
        return picture
    kinks = _near_kinks(picture.image)
    if (count := np.count_nonzero(kinks)) > MOST_PATCHED * kinks.size:
        return draw_plane(plane, viewport, 1, paper)
    return replace(picture, patches=_patches(plane, picture, kinks, paper)) if count else picture


def _safe_step(plane: PlaneInputs, viewport: Viewport) -> int:
    """The largest spacing of samples, in pixels, at which no region can hide between them."""
    if not plane.fit.present.any() or plane.colouring == "regions":
        return 1
    curvature, has_two_actions = (
        plane.fit.curvature_bound(viewport.pixel),
        len(plane.rule.loss) == 2,
    )
    if has_two_actions and not curvature:  # the boundary is one straight line
        return 4
    has_no_strips = has_two_actions or plane.rule.names_likeliest  # reject makes thin strips
    return 2 if has_no_strips and curvature < LOW_CURVATURE else 1


def _near_kinks(image: Pixels) -> Mask:
    """The samples at which a channel's second difference is large, and their neighbours."""
    channels, found = image.view(np.uint8).ravel(), np.zeros(image.shape, bool)
    inner, row = found.ravel()[image.shape[1] : -image.shape[1]], 4 * image.shape[1]
    middle = channels[row:-row]
    for gap in 4, row:  # uint8 overflow turns |d| > KINK into one comparison
        turn = channels[row - gap : -row - gap] + channels[row + gap :][: len(middle)]
        inner |= (turn - middle - middle + KINK > 2 * KINK).view(np.int32) != 0
    found[:, [0, -1]] = False  # these were compared with the far side
    for lines in found, found.T:
        lines[1:] |= lines[:-1]
        lines[:-1] |= lines[1:]
    return found


def _patches(plane: PlaneInputs, picture: Picture, samples: Mask, paper: PictureColours) -> Pixels:
    step, (height, width) = picture.step, samples.shape
    corners = step * np.array(np.divmod(samples.ravel().nonzero()[0], width))
    within = np.indices((step, step)).reshape(2, -1, 1)
    rows, columns = (corners[:, None] + within).reshape(2, -1)
    places = picture.viewport.to_plane(np.array([columns, rows]).T + (0.5 - step))
    log_likelihoods = plane.fit.evaluate(places, plane.progress)
    band = band_of(plane.rule, log_likelihoods, plane.rule.decide(log_likelihoods).actions)
    patches = np.zeros((height * step, width * step), np.int32)
    patches[rows, columns] = shading(plane, paper).pixels(band)
    return patches

"""A draft's log-likelihoods, cached: a new prior samples nothing, and a pan only what is new."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.grid import FLOAT32_REACH
from engine.models import Fit

MOST_NEW = 0.15  # of the nodes; for more, the model's own grid path is quicker


class FieldCache:
    def __init__(self) -> None:
        self._last: tuple[Fit, Floats, Floats, Floats] | None = None

    def __call__(self, fit: Fit, xs: Floats, ys: Floats) -> Floats:
        """The log-likelihoods on a grid, as (classes, len(ys), len(xs))."""
        field = self._shifted(fit, xs, ys)
        if field is None:
            field = fit.on_grid(xs, ys)(slice(None))
        self._last = fit, xs, ys, field
        return field

    def _shifted(self, fit: Fit, xs: Floats, ys: Floats) -> Floats | None:
        if not self._last or self._last[0] is not fit:
            return None
        _, old_xs, old_ys, old = self._last
        if old_xs is xs and old_ys is ys:
            return old
        across, down = _overlap(old_xs, xs), _overlap(old_ys, ys)
        if not across or not down:
            return None
        is_new = np.ones(old.shape[1:], bool)
        is_new[down[1], across[1]] = False
        rows, columns = np.nonzero(is_new)
        if not len(rows) or len(rows) > MOST_NEW * is_new.size:
            return None if len(rows) else old
        fresh = fit.log_likelihoods(np.stack([xs[columns], ys[rows]]).T)
        if old.dtype == np.float32 and (np.abs(fresh[np.isfinite(fresh)]) > FLOAT32_REACH).any():
            return None
        field = np.empty(old.shape, old.dtype)
        field[:, down[1], across[1]], field[:, rows, columns] = old[:, down[0], across[0]], fresh
        return field


def _overlap(old: Floats, new: Floats) -> tuple[slice, slice] | None:
    """The slices of two evenly spaced axes that hold the same nodes, or None."""
    size, step = len(old), float(old[1] - old[0])
    if len(new) != size or not abs(gap := float(new[0] - old[0])) < size * abs(step):
        return None
    shift = round(gap / step)
    if max(abs(new[end] - old[end] - shift * step) for end in (0, -1)) > 1e-6 * abs(step):
        return None
    return slice(max(shift, 0), size + min(shift, 0)), slice(max(-shift, 0), size - max(shift, 0))

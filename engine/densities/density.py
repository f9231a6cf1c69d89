"""What every density can do."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import force_setattr
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, as_matrix, as_vector
from engine.core.grid import Bands, pointwise
from engine.core.progress import BATCH
from engine.core.record import Record
from engine.core.reprs import summary
from engine.densities.lattice import Nodes, cell_masses, middles, subdivided

ENTROPY_NODES = 20_000
ENTROPY_DRAWS = 4_000
SPAN_NODES = 500


class Outline(NamedTuple):
    """A closed curve that sketches a 2-D density."""

    vertices: Floats  # (n, 2)
    strength: float  # how boldly to draw it, from 0 to 1


class Density(Record, frozen=True, dict=True, tag_field="kind"):
    """A density in d dimensions."""

    def __repr__(self) -> str:
        return summary(self, *self.__struct_fields__)

    def _freeze(self, *names: str) -> None:
        """Make tuples of these fields, where a caller has given lists or arrays."""
        for name in names:
            if not isinstance(given := getattr(self, name), tuple):
                array = np.asarray(given, dtype=float)
                force_setattr(self, name, (as_matrix if array.ndim == 2 else as_vector)(array))

    @property
    def dimensions(self) -> int:
        raise NotImplementedError

    @property
    def has_sharp_edges(self) -> bool:
        """Whether it jumps, so that integrals need more nodes."""
        return False

    @property
    def batch_size(self) -> int:
        """How many points to give `log_density` at once."""
        return BATCH

    def log_density(self, points: Floats) -> Floats:
        """ln p(x) for points (n, d), as (n,)."""
        raise NotImplementedError

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        """`log_density` on a 2-D grid."""
        return pointwise(self.log_density, xs, ys)

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        """(count, d) independent draws."""
        raise NotImplementedError

    def marginal(self, keep: tuple[int, ...]) -> "Density":
        """The density of some features, with the others integrated out."""
        raise NotImplementedError

    def knots(self) -> Floats:
        """In one dimension: rising places that span its mass, with no jump or peak between two."""
        raise NotImplementedError

    def span(self) -> tuple[float, float]:
        """In one dimension: the interval that leaves out a thousandth of the mass at each end."""
        ((points, masses, _),) = self.nodes(SPAN_NODES)
        low, high = points[np.searchsorted(masses.cumsum(), [0.001, 0.999]), 0].tolist()
        return low, high

    def nodes(self, count: int) -> list[Nodes]:
        """About `count` nodes, whose masses sum to 1: cells on a line, else seeded random draws."""
        if self.dimensions == 1:
            points = middles(edges := subdivided(self.knots(), count))
            return [Nodes(points, cell_masses(self.log_density(points), edges))]
        return [Nodes(self.sample(np.random.default_rng(0), count), np.full(count, 1 / count))]

    def entropy(self) -> float:
        """The mean of -ln p(x), in nats. Lacking `exact_entropy`, it is good to about 0.03."""
        exact = self.exact_entropy()
        return self._entropy_on(self.nodes(ENTROPY_DRAWS)) if exact is None else exact

    def exact_entropy(self) -> float | None:
        """The entropy by a formula or by quadrature, or None where it would take random draws."""
        node_sets = self.nodes(ENTROPY_NODES)
        is_exact = self.dimensions == 1 or all(nodes.chart for nodes in node_sets)
        return self._entropy_on(node_sets) if is_exact else None

    def _entropy_on(self, node_sets: list[Nodes]) -> float:
        entropy = 0.0
        for points, masses, _ in node_sets:
            log_density = self.log_density(points)
            inside = np.isfinite(log_density)  # rounding can put a node just past a sharp edge
            entropy -= float(masses[inside] @ log_density[inside])
        return entropy

    def parameters(self) -> dict[str, ArrayLike]:
        """The numbers that define it, by name, for a person to read."""
        return {}

    def outlines(self) -> list[Outline]:
        """Its sketch on a plane. A density of one feature has none."""
        return []


def inverse(root: Floats) -> Floats:
    """The inverse of a matrix. Rows are scaled first, since unlike units mislead the pivoting."""
    units = np.abs(root).max(axis=1)
    return np.linalg.inv(root / units[:, None]) / units


def principal_axes(root: Floats) -> Floats:
    """Perpendicular columns A with A A' = root root', for a 2 x 2 root: one Jacobi rotation."""
    if len(root) == 1:
        return root
    scaled = root / np.abs(root).max()
    (first, shared), (_, second) = scaled.T @ scaled
    if abs(shared) <= 1e-12 * np.sqrt(first * second):
        return root
    angle = np.arctan2(2 * shared * np.copysign(1, first - second), abs(first - second)) / 2
    return root @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])

import numpy as np
import pytest
from fits import scene_of
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from engine import Analysis
from engine.densities.fast import gauss_transform
from engine.files.export import points_as_csv


def test_exporting_ten_times_the_rows_is_about_ten_times_the_work(monkeypatch):
    exponentials = []

    def counting(plain):
        def counted(exponents, *others, **options):
            exponentials[-1] += exponents.size
            return plain(exponents, *others, **options)

        return counted

    for name in "_exp", "log_sum_exp":
        monkeypatch.setattr(gauss_transform, name, counting(getattr(gauss_transform, name)))
    for rows in 12_000, 120_000:
        exponentials.append(0)
        first, second = np.random.default_rng(0).normal(size=(2, rows // 2, 2))
        exported = points_as_csv(Analysis(scene_of("parzen", first, second + 1.5)))
        assert exported.count(b"\n") == rows + 1
    assert exponentials[1] <= 12 * exponentials[0]


@pytest.mark.parametrize("dimensions", [1, 2])
@pytest.mark.parametrize("spread", [2, 8])
def test_a_wide_lattice_is_exact_among_the_points_and_far_from_them(dimensions, spread):
    random = np.random.default_rng(1)
    points = spread * random.normal(size=(6000, dimensions))
    places = random.uniform(-60, 60, (30_000, dimensions))
    expected = logsumexp(cdist(places[::60], points, "sqeuclidean") / -2, axis=1)
    found = gauss_transform.log_sums(points, places)
    assert found[::60] == pytest.approx(expected, rel=1e-12, abs=1e-8)

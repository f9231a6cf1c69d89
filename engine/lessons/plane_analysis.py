"""The parts of a plane scene's analysis that its facts read."""

from functools import cached_property

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.imputation import mean_imputed
from engine.analysis.nearness import Nearness, nearness
from engine.analysis.plane_slice import probe_point
from engine.core.arrays import Floats
from engine.core.points import Role
from engine.decision.probe import Probe
from engine.densities import Density, Gaussian
from engine.lessons.fact import Integral, known
from engine.line.prediction import Prediction, predict
from engine.line.section import Section, section_of
from engine.models import DensityFit
from engine.scene.extent import fitted_bounds


class PlaneAnalysis:
    """Each part raises `InputError` if the scene has no such thing."""

    def __init__(self, analysis: Analysis, precise: bool) -> None:
        self.analysis, self.scene, self.precise = analysis, analysis.scene, precise

    def integral(self, value: float | None, *, rough: bool = False) -> Integral:
        return Integral(float(known(value)), 4 if self.precise and not rough else 3)

    @property
    def place(self) -> tuple[float, float]:
        return known(self.scene.view.probe if self.analysis.fit.present.any() else None)

    @cached_property
    def probe(self) -> Probe:
        return self.analysis.probe(probe_point(self.analysis, self.place))

    @property
    def density_probe(self) -> Probe:
        """The probe, if the model has densities and so a likelihood and evidence to quote."""
        return known(self.probe if self.analysis.has_density else None)

    @cached_property
    def filled_probe(self) -> Probe:
        return known(mean_imputed(self.analysis)).probe(self.place)

    @cached_property
    def near(self) -> Nearness:
        return known(nearness(self.analysis, self.place))

    @cached_property
    def section(self) -> Section:
        return known(section_of(self._own_analysis, fine=self.precise))

    @cached_property
    def prediction(self) -> Prediction:
        return predict(self._own_analysis, self.scene.view.bounds or fitted_bounds(self.scene))

    def other(self, label: int) -> int:
        """The other of just two classes."""
        pair = [self.analysis.positive, known(self.analysis.negative)]
        return known(pair[1 - pair.index(label)] if label in pair else None)

    def density(self, label: int) -> Density:
        fit = self.analysis.learnt
        return known(fit.densities[label] if isinstance(fit, DensityFit) else None)

    def gaussian(self, label: int) -> Gaussian:
        density = self.density(label)
        return known(density if isinstance(density, Gaussian) and density.dimensions == 2 else None)

    def points(self, label: int) -> Floats:
        points = self.analysis.sample(Role.TRAINING).complete().of_class(label)
        return known(points if len(points) else None)

    def log_ratio(self, logs: Floats, label: int) -> float:
        return float(np.subtract(logs[label], logs[self.other(label)]))

    @cached_property
    def _own_analysis(self) -> Analysis:
        """The same fit with its own memo, so as not to displace what the panels have cached."""
        return self.analysis.beside("quoted", self.scene, self.analysis.learnt)

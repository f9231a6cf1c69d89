"""Parzen windows' single kernels, and their sum at the probe."""

import numpy as np

from bayes_gui.plane.anatomy.chart import Curves, Drawing, Mark, joined
from bayes_gui.plane.anatomy.panel import AnatomyPanel, Contents
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Entry, Line
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.theme import em
from bayes_gui.widgets.readout import Cell, class_cell, heading, number_cell
from engine.analysis.analysis import Analysis
from engine.anatomy.kernels import ClassKernels, Kernels, kernels_of
from engine.core.wording import exponential
from engine.scene.scene import Bounds

FORMULA = r"p(x \mid \omega_i) = \sum_n \frac{1}{N_i} \mathcal{N}(x; x_n, h^2)"
MOST_OUTLINES = 60  # on the plane, of all classes together
FAINTEST, LEAST_SPOKE = 0.12, 0.3  # an outline's opacity; a part of the largest kernel's term
TURN = np.linspace(0, 2 * np.pi, 41)


class KernelsPanel(AnatomyPanel[Kernels]):
    widths = (0, 4.5, 4.5, 5.2)

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document, "the kernels")

    @staticmethod
    def work_out(analysis: Analysis, bounds: Bounds) -> Contents[Kernels]:
        found, scene = kernels_of(analysis), analysis.scene
        cells = [
            [
                heading("at the probe", left=True),
                heading("largest", "The term of the kernel that adds most."),
                heading("sum", "Of all the class's kernels: its density at the probe."),
                heading("90% from", "The fewest kernels that give 90% of the sum."),
            ]
        ]
        singles, sums = [], []
        for k, each in found.classes.items():
            cells.append([class_cell(scene.classes[k]), *_numbers(each)])
            singles.append(Curves(each.curves, scene.classes[k].colour, is_faint=True))
            sums.append(Curves(each.total[None], scene.classes[k].colour))
        titles = scene.points.features[found.columns[0]], "density"
        drawing = Drawing(titles, found.places, singles + sums, [Mark(found.probe[0], "probe")])
        remark = "A class’s density is the sum of its kernels, and the nearest add most."
        return Contents(found, scene, FORMULA, cells, remark, [drawing])

    def paint_over(self, paint: PlanePainter) -> None:
        """The more a kernel adds at the probe, the stronger its outline."""
        if not self.contents or not self._is_drawn:
            return
        found, to_pixels = self.contents.found, paint.viewport.to_pixels
        largest = max(each.log_terms[0] for each in found.classes.values())
        count, probe = max(MOST_OUTLINES // len(found.classes), 3), to_pixels(self.document.probe)
        for k, each in found.classes.items():
            ink, centres = self.contents.scene.classes[k].colour, each.centres[:count]
            parts = np.exp(each.log_terms[:count] - largest).round(1)
            for part in np.unique(parts).tolist():
                xs, ys = centres[parts == part].T[:2, :, None]
                across, up = each.bandwidths[:2]
                rings = joined(xs + across * np.cos(TURN), ys + up * np.sin(TURN))
                line = pen(ink, em(0.8 + 0.6 * part) / 10, FAINTEST + (1 - FAINTEST) * part)
                stroke(paint.painter, to_pixels(rings), line)
            for centre in centres[parts >= LEAST_SPOKE, :2]:
                stroke(paint.painter, np.array([probe, to_pixels(centre)]), pen(ink, 1, 0.7))
        ends = to_pixels([(x, found.probe[1]) for x in found.places[[0, -1]]])
        stroke(paint.painter, ends, pen("ink", 1.2, 0.7, (3, 2)))
        paint.probe(self.document.probe)  # which a figure has no other reason to show

    def legend_entries(self) -> list[Entry]:
        return [Entry(Line("muted", em(1.2) / 10), "Kernel, at one bandwidth")] * self._is_drawn

    @property
    def _is_drawn(self) -> bool:
        shown = self.contents
        return shown is not None and shown.found.columns[:2] == shown.scene.axes


def _numbers(kernels: ClassKernels) -> list[Cell]:
    return [
        number_cell(exponential(kernels.log_terms[0])),
        number_cell(exponential(kernels.log_density), bold=True),
        number_cell(f"{kernels.needed_for(0.9):,} of {len(kernels.centres):,}"),
    ]

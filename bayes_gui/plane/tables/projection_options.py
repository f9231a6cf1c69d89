"""Under the choice of a projection: PCA's standardising, and what the projection keeps."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.controls import check_box, label, tooltip
from bayes_gui.widgets.layout import column
from engine.analysis.analysis import Analysis
from engine.core.wording import percent
from engine.scene.projection import PCA, PROJECTIONS, variance_explained
from engine.scene.scene import Layout, Scene

STANDARDISE_TIP = "Give each feature a variance of 1 first, so that its units do not matter."
MOST_NAMED = 4  # of the categorical features; the tooltip names them all


class ProjectionOptions(QWidget):
    def __init__(self, project: Callable[[Layout], object]) -> None:
        super().__init__()
        self.standardise = check_box(
            "Standardise",
            STANDARDISE_TIP,
            lambda is_on: project("standardised-pca" if is_on else "pca"),
        )
        self.variance = label(muted=True, shrinks=True)
        self.left_out = label(muted=True, wrap=True, shrinks=True)
        self.setLayout(column(self.standardise, self.variance, self.left_out, spacing=0.2))
        self.show_result(None)

    def show_scene(self, scene: Scene) -> None:
        points, is_pca = scene.points, scene.layout in PCA
        self.setVisible(scene.layout in PROJECTIONS and (is_pca or any(points.categories)))
        self.standardise.setChecked(scene.layout == "standardised-pca")
        self.standardise.setVisible(is_pca)
        self.variance.setVisible(is_pca)
        names = [n for n, words in zip(points.features, points.categories, strict=True) if words]
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        self.left_out.setText(f"Categories are left out: {', '.join(names[:MOST_NAMED])}{more}.")
        self.left_out.setToolTip(tooltip(", ".join(names)))
        self.left_out.setVisible(bool(names))
        self._fit_names()

    def job(self, phase: Phase) -> Job | None:
        return _shares if phase is Phase.SETTLED else None

    def show_result(self, shares: tuple[float, float] | None) -> None:
        first, second = map(percent, shares) if shares else ("–", "–")
        self.variance.setText(f"Variance explained:\nPC 1 {first}, PC 2 {second}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_names()

    def _fit_names(self) -> None:
        """A column that is short of room would squeeze wrapped text."""
        self.left_out.setMinimumHeight(0)
        self.left_out.setMinimumHeight(max(self.left_out.heightForWidth(self.width()), 0))


def _shares(analysis: Analysis) -> tuple[float, float] | None:
    scene = analysis.scene
    return analysis.memo("variance explained", variance_explained, scene.points, scene.layout)

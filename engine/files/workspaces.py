"""The registry of workspaces. Scene files, reports and a lesson's numbers follow from it."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from engine.core.fact_table import FactTable
from engine.core.saved import Saved
from engine.digits.scene import DigitsScene
from engine.networks.network import Network
from engine.scene.scene import Scene


class SceneKind(NamedTuple):
    """All but the scene is named within `engine`, and imported when first wanted."""

    scene: type[Saved]
    analysis: str  # a class that takes a scene, and the keywords `memo` and `progress`
    facts: str  # a `FactTable`
    report: str | None = "files.report:report"  # from the analysis to what `report` prints


SCENE_KINDS = {
    each.scene.kind: each
    for each in (
        SceneKind(Scene, "analysis.analysis:Analysis", "lessons.facts:PLANE"),
        SceneKind(DigitsScene, "digits.analysis:DigitsAnalysis", "lessons.facts:DIGITS"),
        SceneKind(Network, "networks.analysis:NetworkAnalysis", "lessons.facts:NETWORK", None),
    )
}


def analysis_type(kind: str) -> type[Any]:
    return resolve_name(f"engine.{SCENE_KINDS[kind].analysis}")


def fact_table(kind: str) -> FactTable:
    return resolve_name(f"engine.{SCENE_KINDS[kind].facts}")


def report_of(kind: str, analysis: object, **options: object) -> dict[str, Any]:
    """The numbers of an analysis as plain data, for a kind that has a report."""
    return resolve_name(f"engine.{SCENE_KINDS[kind].report}")(analysis, **options)

"""The sweep that a scene's view asks for."""

from collections.abc import Iterator

from msgspec.structs import asdict, replace

from engine.analysis.sources import Source
from engine.analysis.sweep import Sweep, sweep_steps
from engine.analysis.sweep_scenes import FEATURES, PRIOR, with_value
from engine.analysis.sweep_variables import Variable, variables
from engine.core.memo import Memo
from engine.core.points import Role
from engine.core.progress import Progress
from engine.models.gaussian import GaussianModel
from engine.scene.scene import Scene, View
from engine.scene.useless_features import useless_count


def shown_variable(scene: Scene) -> Variable:
    offered = variables(scene)
    return next((each for each in offered if each.name == scene.view.sweep.vary), offered[0])


def held_out_source(scene: Scene) -> Source:
    """The points by which a value may be chosen."""
    has_validation = (scene.points.roles == Role.VALIDATION.value).any()
    return "validation" if has_validation else "cross_validated"


def shown_steps(scene: Scene, memo: Memo, progress: Progress) -> Iterator[Sweep]:
    """A plot cannot show the error of a rough integral, but would show that of a few draws."""
    view, name = scene.view.sweep, shown_variable(scene).name
    return sweep_steps(
        scene,
        name,
        sources=("training", held_out_source(scene), "test", "true"),
        bands=view.bands,
        excess=view.excess,
        precise=name == FEATURES or useless_count(scene.points) > 0,
        memo=memo,
        progress=progress,
    )


def sweep_inputs(scene: Scene) -> object:
    """Equal for scenes with the same sweep, such as two that differ in the setting that varies."""
    name, view = shown_variable(scene).name, scene.view.sweep
    scene = with_value(scene, name, 0.5) if name == PRIOR else scene
    settings = asdict(scene.model)
    if name in settings:
        scene = replace(scene, start=None, pause_at=None)
    rest = replace(scene, model=GaussianModel(), view=View())
    return name, view.bands, view.excess, scene.model.kind, settings | {name: None}, rest

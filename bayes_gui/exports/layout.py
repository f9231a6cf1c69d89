"""Which views a figure has, and where they go. Sizes are in ems."""

from bayes_gui.exports.request import ExportRequest
from bayes_gui.widgets.parts import Figure, Size
from bayes_gui.workspaces import workspace_type
from engine.core.errors import InputError
from engine.core.saved import Saved
from engine.lessons.lesson import Step
from engine.plane.viewport import Viewport

LARGEST_VIEW = 400  # a side; what needs more is set in smaller type
AROUND_PLOT = 6, 6  # the width and the height that the main view's axes and legend take
LOWEST_PLOT = 16


def chosen_views(request: ExportRequest, scene: Saved, step: Step | None) -> list[Figure]:
    """The views to draw, each with about the room that this scene needs."""
    space_type = workspace_type(scene.kind)
    views: list[Figure] = []
    known = space_type.figures()
    for name in dict.fromkeys(request.views or usual_views(request, scene, step)):
        if not (view := known.get(name)):
            raise InputError(f"there is no view “{name}”; a {scene.kind} has {', '.join(known)}")
        if any(each.part == view.part for each in views):
            *others, last = (each.name for each in known.values() if each.part == view.part)
            raise InputError(f"a figure holds only one of {', '.join(others)} and {last}")
        width, height = map(max, view.size, view.size_for(scene))
        if request.on_screen and name == next(iter(known)):
            height = _height_like(request.on_screen.viewport, width)
        views.append(view._replace(size=(min(width, LARGEST_VIEW), min(height, LARGEST_VIEW))))
    return space_type.for_export(scene, views, step is not None)


def _height_like(viewport: Viewport, width: int) -> int:
    """The height of a view whose plot has the viewport's proportions, within reason."""
    across = width - AROUND_PLOT[0]
    up = round(across * viewport.height / viewport.width)
    return AROUND_PLOT[1] + min(max(up, LOWEST_PLOT), 2 * across)


def usual_views(request: ExportRequest, scene: Saved, step: Step | None = None) -> tuple[str, ...]:
    """The names of the views that are drawn when none is asked for."""
    space_type = workspace_type(scene.kind)
    _, *others = (known := space_type.figures()).values()
    main = known[space_type.main_figure(scene)]
    parts = space_type.usual_parts(scene, request.motion).union((step and step.panels) or ())
    shown = (v for v in others if v.part in parts and scene.viewed(**v.settings).view == scene.view)
    names = {main.part: main.name}
    for view in shown:
        names.setdefault(view.part, view.name)  # a view may have a second name
    return tuple(names.values())


def columns(views: list[Figure]) -> list[list[Figure]]:
    """The first view with the wide ones under it, and then the others one above another."""
    first, *rest = views
    stacks = [first, *(v for v in rest if v.is_wide)], [v for v in rest if not v.is_wide]
    return [stack for stack in stacks if stack]


def size_in_ems(views: list[Figure]) -> Size:
    stacks = columns(views)
    return (
        sum(max(view.size[0] for view in stack) for stack in stacks),
        max(sum(view.size[1] for view in stack) for stack in stacks),
    )

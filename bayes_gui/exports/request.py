"""What is to be exported: of which scene, in which views and at what size. It imports no Qt."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from bayes_gui.state.on_screen import OnScreen
from engine.analysis.sweep_variables import variables
from engine.core import limits
from engine.core.errors import InputError
from engine.core.saved import Saved
from engine.files.animations import FRAMES, MOST_FRAMES, TURN_FRAMES
from engine.lessons.lesson import Lesson
from engine.scene.scene import Scene

STILLS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
ANIMATION = {".gif": "Animated GIF"}
SHORTEST_SIDE, LONGEST_SIDE = 100, 8192
LEAST_TEXT, MOST_TEXT = 0.5, 3.0
USUAL_EM = 14  # pixels, in a figure of the usual size
PNG_DENSITY = 2

Size = tuple[int, int]
Motion = Literal["prior", "sweep", "fit", "turn", "learning", "lesson"]

OF_STEPS = {"responsibilities", "descent", "hidden"}  # views whose GIF is of the fit
OWN_MOTIONS: dict[tuple[str, ...], Motion] = {("surface",): "turn", ("learning",): "learning"}


class ExportRequest(NamedTuple):
    scene: Saved  # a lesson stands for its step in view, unless it is animated
    views: tuple[str, ...] = ()  # by default the main one, or those that a lesson's step shows
    size: Size | None = None  # in pixels
    text_scale: float = 1.0
    motion: Motion | None = None
    swept: str | None = None  # the class whose prior is swept
    frames: int = FRAMES
    pinned: Scene | None = None
    on_screen: OnScreen | None = None  # of the window that asks


def figure_suffix(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in STILLS | ANIMATION:
        raise InputError("the figure's name must end in .png, .svg, .pdf or .gif")
    return suffix


def view_names(views: str | Sequence[str]) -> tuple[str, ...]:
    """From a list of names, or from names with commas between."""
    listed = views if isinstance(views, list | tuple) else str(views).split(",")
    return tuple(str(name).strip().lower() for name in listed)


def varying(scene: Saved, name: str) -> Scene:
    """The scene, with its sweep against this setting or quantity."""
    scene = scene.step.scene if isinstance(scene, Lesson) else scene
    if not isinstance(scene, Scene):
        raise InputError(f"only a plane has a sweep, and this is a {scene.kind}")
    if name not in (names := [each.name for each in variables(scene)]):
        raise InputError(f"“{name}” cannot be varied here; these can: {', '.join(names)}")
    return scene.viewed(sweep=replace(scene.view.sweep, vary=name))


def usual_motion(scene: Saved, views: tuple[str, ...]) -> Motion:
    """What a GIF of these views shows, unless another motion is chosen."""
    if isinstance(scene, Lesson):
        return "lesson"
    if OF_STEPS.intersection(views):
        return "fit"
    return OWN_MOTIONS.get(views, "sweep" if "sweep" in views else "prior")


def usual_request(scene: Saved, motion: Motion | None) -> ExportRequest:
    """The request for a motion, before any setting is chosen."""
    if motion == "turn":
        return ExportRequest(scene, ("surface",), motion=motion, frames=TURN_FRAMES)
    if motion == "learning":
        return ExportRequest(scene, ("learning",), motion=motion)
    return ExportRequest(scene, motion=motion)


class Page(NamedTuple):
    size: Size  # in pixels
    ems: Size  # the usual size of what is on it
    text_scale: float
    is_vector: bool


def page_of(request: ExportRequest, ems: Size, suffix: str) -> Page:
    """The page to draw on. Raises `InputError` if a setting is out of range."""
    if not 2 <= request.frames <= MOST_FRAMES:
        raise InputError(f"an animation has from 2 to {MOST_FRAMES} frames")
    if request.motion == "turn" and "surface" not in request.views:
        raise InputError("only the surface turns, so it must be among the views")
    if request.motion == "learning" and "learning" not in request.views:
        raise InputError("the points arrive in the view “learning”, so it must be among the views")
    if size := request.size:
        limits.refuse_past(LONGEST_SIDE, max(size), "pixels along a figure's side")
        if min(size) < SHORTEST_SIDE:
            raise InputError(f"a figure needs at least {SHORTEST_SIDE} pixels along each side")
    if not LEAST_TEXT <= request.text_scale <= MOST_TEXT:
        raise InputError(f"the text's scale must lie between {LEAST_TEXT:g} and {MOST_TEXT:g}")
    density = min(USUAL_EM * (PNG_DENSITY if suffix == ".png" else 1), LONGEST_SIDE // max(ems))
    size = request.size or (ems[0] * density, ems[1] * density)
    return Page(size, ems, request.text_scale, suffix in (".svg", ".pdf"))

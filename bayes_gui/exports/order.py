"""What is to be exported: of which scene, in which views and at what size. It imports no Qt."""

from typing import Literal, NamedTuple

from engine.core import limits
from engine.core.errors import InputError
from engine.core.saved import Saved
from engine.files.animations import FRAMES, MOST_FRAMES
from engine.lessons.lesson import Step
from engine.networks.network import Network
from engine.scene.scene import RocTab, Scene

STILLS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
ANIMATION = {".gif": "Animated GIF"}
SHORTEST_SIDE, LONGEST_SIDE = 100, 8192
LEAST_TEXT, MOST_TEXT = 0.5, 3.0
USUAL_EM = 14  # pixels, in a figure of the usual size
PNG_DENSITY = 2
LARGEST_VIEW = 400  # ems a side; what needs more is set in smaller type

Size = tuple[int, int]
Motion = Literal["prior", "fit", "lesson"]


class View(NamedTuple):
    title: str
    figure: str  # its key in the workspace's `figures`
    size: Size  # in ems, on its own
    least: Size = (0, 0)  # in ems: the room that its text needs, beyond its tables and labels
    is_wide: bool = False  # it goes under the first view, and not beside it
    is_text: bool = False  # more height than it asks for is of no use to it
    tab: RocTab | None = None
    part: str = ""  # the name by which a lesson shows it, if not its own


VIEWS = {  # of each kind of scene, the main one first
    "plane": {
        "plane": View("Plane", "Plane", (57, 43), (18, 14)),
        "roc": View("ROC", "ROC", (32, 34), (20, 20), tab="roc"),
        "ratios": View("Score histograms", "ROC", (34, 30), (20, 18), tab="scores", part="roc"),
        "calibration": View(
            "Calibration", "ROC", (32, 34), (20, 20), tab="calibration", part="roc"
        ),
        "prior": View("Risk against prior", "ROC", (34, 30), (20, 18), tab="prior", part="roc"),
        "line": View("Line view", "Line view", (57, 18), (32, 12), is_wide=True),
        "regression": View("Regression", "Regression", (57, 14), is_wide=True),
        "fitting": View("Objective of the fit", "Fitting", (57, 19), is_wide=True),
        "scores": View("Scores", "Scores", (27, 9), (25, 0), is_text=True),
        "probe": View("Probe", "Probe", (27, 15), (25, 0), is_text=True),
        "card": View("Model card", "Card", (50, 24), (48, 0), is_wide=True, is_text=True),
        "confusion": View("Confusion matrix", "Confusion", (36, 9), is_wide=True, is_text=True),
        "gallery": View("Gallery", "Gallery", (64, 24), (60, 20), is_wide=True),
    },
    "digits": {
        "digit": View("Digit", "Digit", (58, 24)),
        "posterior": View("Posterior", "Posterior", (25, 24)),
        "classes": View("Averages and samples", "Averages and samples", (58, 28), is_wide=True),
        "confusion": View("Confusion matrix", "Confusion matrix", (58, 28), is_wide=True),
    },
    "network": {
        "network": View("Network", "Network", (57, 43)),
        "table": View("Table", "Table", (28, 13), (26, 0), is_text=True),
        "belief": View("Belief", "Belief", (28, 12), (26, 0), is_text=True),
    },
}


class Order(NamedTuple):
    scene: Saved  # a lesson stands for its step in view, unless it is animated
    views: tuple[str, ...] = ()  # by default the main one, or those that a lesson's step shows
    size: Size | None = None  # in pixels
    text_scale: float = 1.0
    motion: Motion | None = None
    swept: str | None = None  # the class whose prior is swept
    frames: int = FRAMES
    pinned: Scene | None = None
    all_features: bool = False


class Page(NamedTuple):
    size: Size  # in pixels
    ems: Size  # the usual size of what is on it
    text_scale: float
    is_vector: bool


def page_of(order: Order, ems: Size, suffix: str) -> Page:
    check(order)
    density = min(USUAL_EM * (PNG_DENSITY if suffix == ".png" else 1), LONGEST_SIDE // max(ems))
    size = order.size or (ems[0] * density, ems[1] * density)
    return Page(size, ems, order.text_scale, suffix in (".svg", ".pdf"))


def check(order: Order) -> None:
    if not 2 <= order.frames <= MOST_FRAMES:
        raise InputError(f"an animation has from 2 to {MOST_FRAMES} frames")
    if size := order.size:
        limits.refuse_past(LONGEST_SIDE, max(size), "pixels along a figure's side")
        if min(size) < SHORTEST_SIDE:
            raise InputError(f"a figure needs at least {SHORTEST_SIDE} pixels along each side")
    if not LEAST_TEXT <= order.text_scale <= MOST_TEXT:
        raise InputError(f"the text's scale must lie between {LEAST_TEXT:g} and {MOST_TEXT:g}")


def chosen_views(order: Order, scene: Saved, step: Step | None = None) -> list[View]:
    known = VIEWS[scene.kind]
    for name in order.views:
        if name not in known:
            raise InputError(f"there is no view “{name}”; a {scene.kind} has {', '.join(known)}")
        if isinstance(scene, Network) and name != "network" and not scene.selected:
            raise InputError(f"the view “{name}” is of the selected node, and none is selected")
    names = dict.fromkeys(order.views or usual_views(order, scene, step))
    views = [_grown(name, scene) for name in names]
    if sum(view.tab is not None for view in views) > 1:
        raise InputError("a figure holds only one of roc, ratios, calibration and prior")
    return views


def usual_views(order: Order, scene: Saved, step: Step | None = None) -> tuple[str, ...]:
    main, *others = VIEWS[scene.kind]
    shown = {"posterior", *((step and step.panels) or ())}
    if isinstance(scene, Scene):
        shown |= {"line"} if scene.layout == "line" else set()
        shown |= {{"prior": "roc", "fit": "fitting"}.get(order.motion or "", "")}
    return main, *(name for name in others if _is_shown(name, scene, shown))


def _grown(name: str, scene: Saved) -> View:
    """The view, with about the room that this scene's classes or states need."""
    view = VIEWS[scene.kind][name]
    size, least = view.size, view.least
    if isinstance(scene, Scene):
        classes, actions = len(scene.classes), len(scene.actions)
        if name == "plane":  # for its legend
            least = least[0] + classes, least[1] + classes // 2
        size = {
            "confusion": (20 + 5 * classes, 2 * actions + 3),
            "probe": (27, 8 + 3 * actions),
            "card": (50, 7 * classes + 6),
        }.get(name, size)
    elif isinstance(scene, Network) and name == "table" and (node := scene.selected):
        size = 5 * len(node.parents + node.states), 2 * len(node.rows) + 9
    width, height = (min(max(pair), LARGEST_VIEW) for pair in zip(size, view.size, strict=True))
    return view._replace(size=(width, height), least=least)


def _is_shown(name: str, scene: Saved, parts: set[str]) -> bool:
    view = VIEWS[scene.kind][name]
    return (view.part or name) in parts and (not view.tab or view.tab == scene.view.roc_tab)


def columns(views: list[View]) -> list[list[View]]:
    """The first view with the wide ones under it, and then the others one above another."""
    first, *rest = views
    stacks = [first, *(v for v in rest if v.is_wide)], [v for v in rest if not v.is_wide]
    return [stack for stack in stacks if stack]


def size_in_ems(views: list[View]) -> Size:
    stacks = columns(views)
    return (
        sum(max(view.size[0] for view in stack) for stack in stacks),
        max(sum(view.size[1] for view in stack) for stack in stacks),
    )

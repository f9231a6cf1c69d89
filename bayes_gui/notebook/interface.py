"""`figure` and `show`, as the caller's process runs them."""

import struct
from collections.abc import Sequence
from operator import index
from os import PathLike
from pathlib import Path
from typing import Literal, TypeVar

from bayes_gui.cli.outputs import check_output
from bayes_gui.exports.request import (
    ANIMATION,
    PNG_DENSITY,
    ExportRequest,
    Size,
    figure_suffix,
    usual_motion,
    usual_request,
    varying,
    view_names,
)
from bayes_gui.notebook.child_process import ChildProcess, call_in_shared_process
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file
from engine.core.saved import Saved
from engine.files.file_kinds import FIGURE

Shown = TypeVar("Shown", bound=Saved)


class SceneFigure:
    """What `figure` returns. A notebook shows it as a picture."""

    def __init__(self, request: ExportRequest, theme: str) -> None:
        self._request, self._theme = request, theme
        self._png = self._drawn(".png")

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .png, .svg or .pdf file, or as a .gif the animation that suits the views."""
        path = Path(path)
        with about_file(path):
            suffix = figure_suffix(path)
            check_output(str(path), FIGURE)
            write_atomically(path, self._png if suffix == ".png" else self._drawn(suffix))

    def _repr_png_(self) -> bytes:
        return self._png

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, bytes], dict[str, object]]:
        """The usual PNG has twice the pixels, to be sharp, so a notebook is told its true width."""
        width = self._size[0] // (1 if self._request.size else PNG_DENSITY)
        return {"image/png": self._png}, {"image/png": {"width": width}}

    def __repr__(self) -> str:
        views = ", ".join(self._request.views) or self._request.scene.kind
        return "<Figure: {}, {} × {} pixels>".format(views, *self._size)

    @property
    def _size(self) -> Size:
        return struct.unpack_from(">II", self._png, 16)  # from the PNG's header

    def _drawn(self, suffix: str) -> bytes:
        request = self._request
        if suffix in ANIMATION:
            usual = usual_request(request.scene, usual_motion(request.scene, request.views))
            views = request.views or usual.views
            request = usual._replace(views=views, size=request.size, text_scale=request.text_scale)
        return call_in_shared_process("bayes_gui.cli.render:drawn", request, suffix, self._theme)


def figure(
    scene: Saved,
    view: str | Sequence[str] | None = None,
    *,
    size: Size | None = None,
    text_scale: float = 1.0,
    theme: Literal["light", "dark", "contrast"] = "light",
    vary: str | None = None,
) -> SceneFigure:
    """A figure of a scene, a network or a lesson's step. It needs no display.

    `view` is one or more views of `bayes-explorer render`, such as "plane" or "plane,roc", and by
    default the scene's main one. `size` is (width, height) in pixels. `vary` names what the view
    "sweep" varies.
    """
    _check_scene(scene)
    views = () if view is None else view_names(view)
    if theme not in ("light", "dark", "contrast"):
        raise InputError(f"there is no theme “{theme}”; there are light, dark and contrast")
    if vary is not None:
        if "sweep" not in views:
            raise InputError("`vary` is for the view “sweep”")
        scene = varying(scene, vary)
    try:
        if size is not None:
            width, height = map(index, size)
            size = width, height
        text_scale = float(text_scale)
    except (TypeError, ValueError):
        raise InputError("`size` takes two whole numbers, and `text_scale` a number") from None
    return SceneFigure(ExportRequest(scene, views, size, text_scale), theme)


def show(scene: Shown) -> Shown:
    """Open the window on a scene, wait until it is closed, and return the scene as it was left.

    Raises `RuntimeError` if there is no display.
    """
    _check_scene(scene)
    with ChildProcess() as child:
        return child.call("bayes_gui.notebook.window:edited", scene)


def _check_scene(scene: object) -> None:
    if not isinstance(scene, Saved):
        remedy = "; pass its `.scene`" if isinstance(getattr(scene, "scene", None), Saved) else ""
        raise InputError(f"a scene is needed, and this is of type {type(scene).__name__}{remedy}")

"""A piece of work: a scene, and the file that it belongs to."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from msgspec.structs import replace

from engine.core.saved import Saved
from engine.scene.scene import Scene

State = TypeVar("State", bound=Saved)


@dataclass(eq=False)
class Work(Generic[State]):
    """While it is modified it has a recovery copy, and is dropped only after a question."""

    scene: State
    title: str = "Untitled"
    path: Path | None = None
    saved: State | None = None  # the scene when last opened or saved; None if nothing else has it
    digest: str | None = None  # of the file at that time
    key: str = field(default_factory=secrets.token_hex)  # shared by copies of this record

    @property
    def is_modified(self) -> bool:
        return not self.saved or not same_work(self.scene, self.saved)

    @property
    def name(self) -> str:
        """Its kind and title, for a question such as “Save the changes to …?”"""
        return f"the {self.scene.kind} “{self.title[:100]}”"

    def mark_saved(self, path: Path, digest: str | None) -> None:
        self.title, self.path, self.saved, self.digest = path.name, path, self.scene, digest


def same_work(first: Saved, second: Saved) -> bool:
    """Whether the two differ at most in how they are looked at."""
    return first is second or seen_as(first, second) == second


def seen_as(scene: State, other: State) -> State:
    """The scene with the other's view. It keeps the prior of Bayesian learning, which is work."""
    view = other.view
    if isinstance(scene, Scene) and isinstance(other, Scene):
        view = replace(view, learning=other.view.learning.with_prior_of(scene.view.learning))
    return replace(scene, view=view)

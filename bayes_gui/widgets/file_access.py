"""What a workspace may ask of the window about files."""

from collections.abc import Callable
from pathlib import Path

from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.core.saved import Saved

Making = Callable[[Progress], tuple[Saved, tuple[str, ...]]]


class FileAccess:
    """The window overrides all of it. This base declines, as suits an export's unseen workspace."""

    @property
    def folder(self) -> Path:
        """The folder in which file dialogs start."""
        return Path.home()

    def choose(self, title: str) -> Path | None:
        """The file that the user chooses to read, if any."""

    def choose_target(
        self, title: str, formats: dict[str, str], suggestion: Path | None = None, kind: str = ""
    ) -> Path | None:
        """The file that the user chooses to export to. `formats` maps suffixes to their names.

        `kind` is what will be written, where the suffix does not tell.
        """

    def choose_and_open(self) -> None:
        """Open a file of any kind."""

    def open_dataset(self, title: str) -> None:
        """Show one of the shipped data sets on the plane."""

    def take(self, scene: Saved, source: Path | None = None, title: str = "") -> bool:
        """Whether the scene was put in its workspace. The user may keep what is there instead."""
        return False

    def make_and_take(self, title: str, make: Making) -> None:
        """Make a scene off the GUI thread, `take` it, and show the notes that came with it."""

    def complain(self, error: InputError | str) -> None:
        """Show an error in the workspace that is in front."""

    def is_engaged(self) -> bool:
        """Whether the user is in a drag or a dialog, for which a file that has been read waits."""
        return False

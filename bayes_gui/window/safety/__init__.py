"""What keeps work from being lost: recovery copies, the log, and going on after a fault."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths


def data_folder() -> Path:
    """The user's own folder for the log and the recovery copies. It may not exist yet."""
    location = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(location))


def returned_folder() -> Path:
    """Where copies of the changed scenes that `show` returned are kept. It may not exist yet."""
    return data_folder() / "returned"

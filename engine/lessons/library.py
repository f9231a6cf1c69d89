"""The lessons that come with the app."""

from pathlib import Path

from resources import FOLDER


def shipped_lessons() -> list[Path]:
    return sorted((FOLDER / "lessons").glob("*.bayes"))

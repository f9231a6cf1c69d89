"""A save that fails leaves the old file whole, says why, and the work still counts as unsaved."""

import os

import pytest
from PySide6.QtWidgets import QMessageBox
from scenes import clouds, drawn

from engine.files.scene_file import load, save_scene
from engine.scene.edits import add_class


@pytest.fixture
def file(tmp_path):
    (tmp_path / "lectures").mkdir()
    save_scene(drawn(*clouds(0)), tmp_path / "lectures" / "week 1.bayes")
    return tmp_path / "lectures" / "week 1.bayes"


@pytest.fixture
def driver(drive, file):
    driver = drive()
    driver.open(file)
    driver.document.edit("Add class", add_class)
    driver.settle()
    return driver


def assert_refused(driver, file, cause):
    before = file.read_bytes()
    driver.keys("Ctrl+S")
    assert driver.space.notice.isVisible()
    assert driver.space.notice.text() == f"Not saved. {file.resolve()}: {cause}"
    assert driver.window.isWindowModified()
    assert {each: each.read_bytes() for each in file.parent.iterdir()} == {file: before}


def test_a_disk_that_fills_half_way_through(driver, file):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    save = driver.window.files.save_to

    def save_with_little_room(*arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, usual[1]))
        try:
            return save(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    driver.window.files.save_to = save_with_little_room
    assert_refused(driver, file, "File too large")


def test_a_full_disk_that_shows_only_when_the_file_is_flushed(driver, file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert_refused(driver, file, "No space left on device")
        patch.setattr(driver.window.files, "ask", lambda *_: QMessageBox.StandardButton.Save)
        assert not driver.window.close()
    driver.keys("Ctrl+S")
    assert len(load(file).classes) == 4


@pytest.mark.skipif(os.name == "nt", reason="a folder has no such mode")
def test_a_read_only_folder(driver, file, monkeypatch):
    if os.geteuid() == 0:  # whom no mode stops
        open_file = type(file).open

        def refusing(path, mode="r", *rest, **options):
            if "x" in mode and path.parent == file.parent:
                raise PermissionError(13, "Permission denied")
            return open_file(path, mode, *rest, **options)

        monkeypatch.setattr(type(file), "open", refusing)
    file.parent.chmod(0o555)
    try:
        assert_refused(driver, file, "Permission denied")
    finally:
        file.parent.chmod(0o755)

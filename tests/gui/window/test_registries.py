"""One declaration is all that a view needs."""

from PySide6.QtWidgets import QLabel

from bayes_gui.exports.making import exported, finished
from bayes_gui.exports.request import ExportRequest
from bayes_gui.plane.workspace import PlaneWorkspace
from bayes_gui.widgets.followers import Cover
from bayes_gui.widgets.parts import Figure, Part, Tab
from bayes_gui.workspaces import WORKSPACES
from engine.files.workspaces import SCENE_KINDS


class PointCount(QLabel):
    def job(self, stage):
        return lambda analysis: len(analysis.scene.points)

    def show_result(self, count):
        self.setText(f"Counted {count}")


def test_the_engine_and_the_window_register_the_same_workspaces():
    assert list(WORKSPACES) == list(SCENE_KINDS)


def test_a_declared_view_has_a_tab_frames_a_name_a_veil_and_an_export(drive, monkeypatch):
    figure, tab = Figure("Count", (20, 10)), Tab("Count", "How many points there are.")
    part = Part(lambda _: PointCount(), figure, tab=tab, live=True, veiled=True)
    part.__set_name__(PlaneWorkspace, "point_count")
    monkeypatch.setattr(PlaneWorkspace, "point_count", part, raising=False)
    driver = drive(size=(1800, 900))
    driver.open_tab("Count")
    view, expected = driver.space.parts["point-count"], f"Counted {len(driver.scene.points)}"
    assert view.text() == expected
    driver.keys(".")
    assert any(cover.isVisible() for cover in view.findChildren(Cover))
    request = ExportRequest(driver.scene, ("point-count",))
    assert expected.encode() in finished(exported(request, ".svg"))

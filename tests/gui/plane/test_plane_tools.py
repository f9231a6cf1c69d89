import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication
from scenes import clouds, drawn, fish, written

from bayes_gui.state.worker import Phase
from engine import Analysis, Role
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_plane

VIEW = {"bounds": [[-6, 6], [-5, 5]], "probe": [5, -4], "legend": False}
LEFT_CLOUD, RIGHT_CLOUD = [[-3, 0], [-2, 1], [-2, -1], [-4, 1]], [[3, 0], [2, 1], [2, -1], [4, 2]]


@pytest.fixture
def driver(drive):
    return drive(drawn(LEFT_CLOUD, RIGHT_CLOUD, view=VIEW))


def use(driver, tool):
    driver.click(driver.space.toolbar.tools.buttons[tool])


def test_the_first_two_clicks_make_a_boundary_between_them(drive):
    driver = drive(written(classes=[{"name": "a"}, {"name": "b"}], view=VIEW))
    assert "two classes" in driver.space.roc.chart.content
    use(driver, "Point")
    driver.trace((0, 0))
    driver.keys("2")
    driver.trace((2, 0))
    driver.settle()
    assert driver.scene.points.labels.tolist() == [0, 1]
    layers = driver.space.plane.layers
    xs = layers.picture.viewport.to_plane(layers.picture.boundary)[:, 0]
    assert np.nanmin(xs) == pytest.approx(1, abs=0.05) == np.nanmax(xs)
    assert any("floored" in note for note in layers.notes)


def test_each_region_is_painted_in_its_own_class_colour(drive):
    corners = [np.add(LEFT_CLOUD, shift) for shift in ((0, 3), (6, 3), (0, -3))]
    driver = drive(drawn(*corners, view=VIEW, model={"shared": True}))
    places = (-5.5, 4.5), (5.5, 4.5), (-5.5, -4.5)
    assert [np.argmax(driver.colour_at(place)) for place in places] == [2, 0, 1]  # blue, red, green


def test_a_steep_change_of_colour_is_painted_where_it_lies(drive):
    view = VIEW | {"ellipses": False, "mistakes": False}
    left, right = np.add(LEFT_CLOUD, (-2, 0)), np.add(RIGHT_CLOUD, (2, 1))
    no_boundary = [[1, 1], [0, 0]]
    driver = drive(drawn(left, right, view=view, model={"shared": True}, loss=no_boundary))
    plane, area = driver.space.plane, driver.space.plane.area
    assert plane.layers.picture.patches is not None
    exact = draw_plane(PlaneInputs.of(Analysis(driver.scene)), plane.plane).image[21, 1:-1]
    painted = driver.plane.grab().toImage()
    errors = [
        abs(painted.pixelColor(area.left() + x, area.top() + 20).blue() - (pixel & 255))
        for x, pixel in enumerate(exact.tolist())
    ]
    assert max(errors) <= 3


def test_a_drag_moves_everything_before_the_release_and_is_one_step(driver):
    space, start = driver.space, driver.scene

    def shown():
        boundary = space.plane.layers.picture.boundary.tobytes()
        return boundary, space.scores.table.cells, space.probe.bayes.cells, space.roc.reading.points

    before = shown()
    driver.press(driver.plane, driver.pixel((3, 0)))
    for place in (1, 0), (-1, 0), (-3, 0.4):
        driver.move(driver.plane, driver.pixel(place))
    driver.until(lambda: space.plane.layers.scene is driver.scene)
    assert all(new != old for new, old in zip(shown(), before, strict=True))
    driver.release(driver.plane, driver.pixel((-3, 0.4)))
    assert driver.scene.points.values[4] == pytest.approx((-3, 0.4), abs=0.05)
    assert driver.scene.view.bounds == start.view.bounds
    driver.keys("Ctrl+Z")
    assert driver.scene.points is start.points
    driver.keys("Ctrl+Y")
    assert driver.scene.points.values[4, 0] < 0


def test_escape_abandons_a_drag(driver):
    start = driver.scene
    driver.press(driver.plane, driver.pixel((3, 0)))
    driver.move(driver.plane, driver.pixel((0, 3)))
    driver.keys("Esc")
    driver.move(driver.plane, driver.pixel((0, 4)))
    driver.release(driver.plane, driver.pixel((0, 4)))
    assert driver.scene.points is start.points
    assert not driver.document.history.past


def test_spray_follows_the_brush_size_and_erase_sweeps_the_whole_path(driver):
    spreads = []
    for size, y in (10, 3), (120, -3):
        use(driver, "Spray")
        driver.space.toolbar.brush.setValue(size)
        count = len(driver.scene.points)
        driver.trace(*((x, y) for x in np.linspace(-4, 4, 40)))
        spreads.append(driver.scene.points.values[count:, 1].std())
    assert spreads[1] > 5 * spreads[0]
    driver.keys("Ctrl+Z")
    driver.keys("E")
    driver.space.toolbar.brush.setValue(40)
    driver.trace((-5, 3), (5, 3))
    assert driver.scene.points.values.tolist() == LEFT_CLOUD + RIGHT_CLOUD


def test_spraying_keeps_up_with_a_slow_model_and_stops_on_release(drive):
    driver = drive(drawn(*clouds(0), model={"kind": "neural", "hidden": 64}, view=VIEW))
    use(driver, "Spray")
    driver.space.toolbar.brush.setValue(160)
    frames = []
    driver.space.pipeline.shown.connect(frames.append)
    driver.trace(*((x % 8 - 4, 0) for x in range(840)))
    count = len(driver.scene.points)
    assert count >= 5600
    driver.until(lambda: any(frame.request.scene is driver.scene for frame in frames))
    assert len(driver.scene.points) == count
    assert sum(frame.request.phase is Phase.LIVE for frame in frames) < 400


def test_a_box_selects_points_to_move_relabel_and_delete(driver):
    driver.trace((1, 3), (5, 0.5))
    assert driver.document.selection.tolist() == [5, 7]
    driver.trace((2, 1), (2, 2))
    np.testing.assert_allclose(driver.scene.points.values[[5, 7]], [[2, 2], [4, 3]], atol=0.05)
    driver.command("Edit", "Relabel selection", "A")
    assert driver.scene.points.labels.tolist() == [0, 0, 0, 0, 1, 0, 1, 0]
    driver.keys("Del")
    assert len(driver.scene.points) == 6
    assert not len(driver.document.selection)


def test_deleting_while_a_box_is_dragged_selects_from_what_is_left(driver):
    driver.press(driver.plane, driver.pixel((-5, 3)))
    driver.move(driver.plane, driver.pixel((0, -3)))
    driver.keys("Del")
    driver.move(driver.plane, driver.pixel((2.5, -3)))
    driver.release(driver.plane, driver.pixel((2.5, -3)))
    assert driver.scene.points.values[driver.document.selection].tolist() == [[2, 1], [2, -1]]


def test_a_lasso_selects_only_what_it_encloses(driver):
    driver.keys("L")
    driver.trace((-5, 2), (-1, 2), (-1, -2), (-2.5, -2), (-2.5, 0.5), (-5, 0.5))
    assert driver.document.selection.tolist() == [1, 2, 3]


def test_clear_takes_points_outside_the_view_and_undo_brings_all_back(drive):
    driver = drive(drawn([*LEFT_CLOUD, [900, 900]], RIGHT_CLOUD, view=VIEW))
    driver.command("Edit", "Clear all points")
    assert not len(driver.scene.points)
    driver.click(driver.window.shell.top.undo)
    assert len(driver.scene.points) == 9


def test_the_table_and_the_plane_share_the_selection_and_the_edits(driver):
    driver.open_drawer("Points")
    table = driver.space.points.table
    driver.trace((-2, 1))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [1]
    cell = table.model().index(2, 3)
    driver.click(table.viewport(), table.visualRect(cell).center())
    assert driver.document.selection.tolist() == [2]
    table.edit(cell)
    driver.type("0,25")
    assert driver.scene.points.values[2].tolist() == [-2, 0.25]
    driver.enter(driver.space.points.names.fields[0], "x<b")
    driver.settle()
    assert driver.space.plane.x_axis.label.toPlainText().strip() == "x<b"


def test_panning_and_zooming_change_no_number_and_no_history(drive):
    driver = drive(fish(view=VIEW))
    scores, anchor = driver.space.scores.table.cells, driver.pixel((3, 2))
    driver.wheel((3, 2), 600)
    assert np.ptp(driver.scene.view.bounds[1]) < 5
    assert (driver.pixel((3, 2)) - anchor).manhattanLength() <= 2
    anchor = driver.pixel((3, 2))
    driver.drag(driver.plane, anchor, anchor + QPoint(-50, 30), button=Qt.MouseButton.RightButton)
    assert driver.pixel((3, 2)) == anchor + QPoint(-50, 30)
    driver.settle()
    assert driver.space.scores.table.cells == scores
    assert not driver.document.history.past
    driver.keys("F")
    assert driver.scene.view.bounds[0][0] < -2


def test_a_trackpad_pans_with_two_fingers_and_zooms_by_a_pinch(driver):
    kinds = QInputDevice.DeviceType.TouchPad, QPointingDevice.PointerType.Finger
    pad = QPointingDevice("pad", 7, *kinds, QInputDevice.Capability.Position, 2, 1)
    origin, width = driver.pixel((0, 0)), driver.space.plane.plane.pixel[0]
    driver.wheel((0, 0), 40, (25, 10), pad)
    assert (driver.pixel((0, 0)) - origin - QPoint(25, 10)).manhattanLength() <= 2
    at, pinch = QPointF(origin), Qt.NativeGestureType.ZoomNativeGesture
    QApplication.sendEvent(
        driver.plane, QNativeGestureEvent(pinch, pad, 2, at, at, at, 1.0, QPointF())
    )
    assert driver.space.plane.plane.pixel[0] == pytest.approx(width / 2)


def test_a_truth_is_moved_by_its_handle_and_its_sample_follows(drive):
    driver = drive()
    driver.open_drawer("Truth")
    mean = np.array(driver.scene.truths[1].mean)
    driver.trace(mean, mean + 1)
    assert driver.scene.truths[1].mean == pytest.approx(mean + 1, abs=0.06)
    points = driver.scene.points
    sample = points.values[(points.labels == 1) & (points.roles == Role.TEST)]
    assert sample.mean(axis=0) == pytest.approx(mean + 1, abs=0.25)


def test_holding_resample_leaves_earlier_boundaries_as_one_step(drive):
    driver = drive()
    button = driver.space.data.resample_button
    driver.press(button, button.rect().center())
    driver.until(lambda: len(driver.space.plane.ghosts) >= 3)
    driver.release(button, button.rect().center())
    assert driver.scene.seed >= 3
    assert len(driver.document.history.past) == 1


def test_a_pan_repaints_the_window_once_and_leaves_the_roc_alone(drive):
    driver, painted = drive(), []
    driver.open_drawer("Curves")

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.append(watched.parent())
            return False

    space, start, watcher = driver.space, driver.pixel((8, 8)), Watcher()
    for plot in space.line.plot, space.roc.chart:
        plot.viewport().installEventFilter(watcher)
    driver.press(driver.plane, start, Qt.MouseButton.RightButton)
    driver.settle()
    painted.clear()
    driver.move(driver.plane, start + QPoint(30, 0))
    driver.until(lambda: space.plane.layers.scene is driver.scene)
    QApplication.processEvents()
    assert painted == [space.line.plot]
    driver.release(driver.plane, start + QPoint(30, 0), Qt.MouseButton.RightButton)

"""Outside a lesson, presenter mode keeps what is in use."""

import pytest
from clipping import clipped
from msgspec.structs import replace
from painted_text import painted_faults
from PySide6.QtWidgets import QApplication
from scenes import fish

from engine.decision.criteria import Minimax

WORDS = {
    "sky cover": ("clear", "hazy", "clouded"),
    "air temperature": ("cold", "mild", "warm"),
    "air humidity": ("dry", "damp"),
    "wind": ("calm", "gusty"),
}


def laid_out(driver):
    driver.settle()
    for _ in range(3):  # each layout asks the one round it
        QApplication.processEvents()


def is_whole(widget):
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


def test_a_loss_and_a_rule_are_presented_from_their_first_use_in_a_scene(drive):
    (driver := drive(fish(loss=[[0, 5], [1, 0]]))).present(1024, 768)
    space, document = driver.space, driver.document
    laid_out(driver)
    assert is_whole(space.loss) and not space.rule.isVisible()
    document.edit("Change loss", replace, loss=fish().loss)
    document.edit("Change rule", replace, rule=Minimax())
    assert space.loss.isVisible() and space.rule.isVisible()
    document.load("Open", fish())
    assert space.roc.isVisible() and not (space.loss.isVisible() or space.rule.isVisible())


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_four_count_tables_are_presented_whole_with_their_working(drive, tmp_path, size):
    rows = [
        [*(words[(k + k // 4) % len(words)] for words in WORDS.values()), "stay" if k % 3 else "go"]
        for k in range(14)
    ]
    (path := tmp_path / "days.csv").write_text("\n".join(map(",".join, [[*WORDS, "class"], *rows])))
    (driver := drive()).present(*size)
    driver.open(path)
    driver.space.notice.hide()
    laid_out(driver)
    space = driver.space
    for column in 2, 3:
        driver.click(space.counts.viewport(), space.counts.place_of(column, 0))
        laid_out(driver)
    assert space.stage.shown == ("counts",) and is_whole(space.probe) and is_whole(space.priors)
    assert list(clipped(driver.window)) == []
    assert space.counts.sheet.scale >= 1 and not space.counts.verticalScrollBar().maximum()
    labels = [row[0].text.removeprefix("× ") for row in space.probe.factors.cells[1:]]
    assert all(text in words for text, words in zip(labels, WORDS.values(), strict=True))

    driver.keys("W")
    laid_out(driver)
    assert space.data.isVisible() and is_whole(space.probe)
    space.toggle_expansion("probe")
    laid_out(driver)
    assert space.probe.factors.cells[2][0].text.startswith("× air temperature = ")
    space.end_expansion()
    driver.keys("W")
    driver.open_tab("Plane")
    assert space.roc.isVisible() and not space.probe.isVisible()


def test_an_expanded_plane_has_four_fifths_of_a_small_projector_without_its_axes(drive):
    (driver := drive()).present(1024, 768)
    space, before = driver.space, driver.space.plane.area
    driver.click(space.stage.expand)
    laid_out(driver)
    assert space.plane.area.width() * space.plane.area.height() >= 0.8 * 1024 * 768
    assert list(painted_faults(driver.window)) == []
    driver.click(space.plane.margins.leave)
    laid_out(driver)
    assert space.toolbar.isVisible() and space.plane.area == before

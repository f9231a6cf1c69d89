"""Each class's average digit, a real one, and some drawn from its fitted density."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from bayes_gui.digits.tiles import Thumbnail, Tiles, real_tile
from bayes_gui.state.document import Document
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.lettering import paint_prompt
from bayes_gui.style.theme import colour, em, font
from engine.core.arrays import Floats
from engine.digits.analysis import DigitsAnalysis
from engine.digits.data import average_digits, one_of_each
from engine.digits.scene import CLASSES, DigitsScene

SAMPLES = 3
ROWS = ("Average", "Real", *["Sampled"] * SAMPLES)
NO_DENSITY = "This model learns only the posterior. It has no density to draw digits from."


class ClassGrid(Tiles):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__(document, "Average, real and sampled digits")

    def job(self, phase: Phase) -> Job | None:
        return _sheet if phase is Phase.LIVE else None

    def show_result(self, tiles: list[Thumbnail] | None) -> None:
        if tiles is not self.tiles:
            self.show_tiles(tiles or [])

    @property
    def columns(self) -> int:
        return len(CLASSES)

    def boxes(self) -> list[QRectF]:
        return self.laid_out(QPointF(em(4.6), 0), self._step)

    @property
    def _step(self) -> QPointF:
        return QPointF((self.width() - em(4.6)) / len(CLASSES), self.height() / len(ROWS))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        height, filled = self._step.y(), len(self.tiles) // len(CLASSES)
        with QPainter(self) as painter:
            painter.setPen(colour("muted"))
            painter.setFont(font())
            for row, name in enumerate(ROWS[:filled]):
                line = QRectF(0, row * height, em(4.6), height)
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
            if 0 < filled < len(ROWS):
                rest = QRectF(self.rect()).adjusted(0, filled * height, 0, 0)
                paint_prompt(painter, rest, NO_DENSITY, margin=1)


def _sheet(analysis: DigitsAnalysis) -> list[Thumbnail]:
    """The very same list while nothing in it changes, so that it is not painted again."""
    return analysis.memo("sheet", _tiles, analysis.samples(SAMPLES), analysis.scene.sample_seed)


def _tiles(samples: Floats | None, seed: int) -> list[Thumbnail]:
    def row_of(images: Floats, about: str) -> list[Thumbnail]:
        pairs = zip(images, CLASSES, strict=True)
        return [Thumbnail(pixels, each.colour, about.format(each.name)) for pixels, each in pairs]

    tiles = row_of(average_digits(), "The average {}") + list(map(real_tile, one_of_each(seed)))
    for images in () if samples is None else samples:
        tiles += row_of(images, "Drawn from the density of {}")
    return tiles

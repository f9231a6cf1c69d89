"""Shapes and fitted text, in the theme's colours."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen, QPolygonF, qGray

from bayes_gui.style.lettering import elided
from bayes_gui.style.theme import cached, colour, em, font

Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = (
    int(side | Align.AlignVCenter | Qt.TextFlag.TextDontClip)
    for side in (Align.AlignLeft, Align.AlignHCenter, Align.AlignRight)
)


class ShapePainter:
    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def polygon(self, corners: list[QPointF], ink: str) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour(ink))
        self.painter.drawPolygon(QPolygonF(corners))

    def rounded(
        self, rect: QRectF, radius: float, fill: str | None, edge: QPen | None = None
    ) -> None:
        self.painter.setPen(edge or Qt.PenStyle.NoPen)
        self.painter.setBrush(colour(fill) if fill else Qt.BrushStyle.NoBrush)
        self.painter.drawRoundedRect(rect, radius, radius)

    def text(
        self,
        rect: QRectF,
        text: str,
        size: float,
        ink: str,
        side: int,
        bold: bool = False,
        shrink: float = 1.0,
    ) -> float:
        """Text that is too wide shrinks by up to a factor, and is then cut. Returns its width."""
        if size < 4 or not text:
            return 0
        face, text, width = _fitted(text, int(size), int(size * shrink), bold, int(rect.width()))
        self.painter.setFont(face)
        self.painter.setPen(colour(ink))
        self.painter.drawText(rect, side, text)
        return width


@cached
def _fitted(text: str, size: int, least: int, bold: bool, room: int) -> tuple[QFont, str, float]:
    for pixels in range(size, least - 1, -1):
        metrics = QFontMetricsF(face := font_of(pixels, bold))
        if (width := metrics.horizontalAdvance(text)) <= room + 1:
            return face, text, width
    return face, elided(metrics, text, room + 1), room


def font_of(pixels: float, bold: bool = False) -> QFont:
    return font(max(1, int(pixels)) / em(), bold=bold)


def ink_on(paper: str) -> str:
    """Whichever of the theme's ink and paper stands out more."""
    grey = qGray(colour(paper).rgb()) - 10
    return max("ink", "card", key=lambda name: abs(qGray(colour(name).rgb()) - grey))

"""A typeset formula."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.style.theme import COLOURS, cached, em

TYPE_SIZE = 24  # of the SVG, which is scaled as it is drawn


@cached
def typeset(latex: str) -> bytes:
    """LaTeX as SVG. It takes a while and needs no Qt, so call it on the worker."""
    import ziamath

    ziamath.config.svg2 = False  # Qt cannot draw SVG 2's shared glyphs
    return ziamath.Latex(latex, size=TYPE_SIZE, color=COLOURS["ink"], inline=True).svg().encode()


class Formula(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._svg, self._renderer = b"", QSvgRenderer(self)

    def sizeHint(self) -> QSize:
        return QSize(em(20), em(2.8))

    def show_svg(self, svg: bytes) -> None:
        if svg != self._svg:
            self._svg = svg
            if svg:
                self._renderer.load(svg)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._svg:
            size = self._renderer.viewBoxF().size()
            size *= min(
                em(1.35) / TYPE_SIZE, self.width() / size.width(), self.height() / size.height()
            )
            with QPainter(self) as painter:
                box = QRectF(0, (self.height() - size.height()) / 2, size.width(), size.height())
                self._renderer.render(painter, box)

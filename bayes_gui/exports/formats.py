"""A figure as the bytes of a PNG, SVG or PDF file."""

import re

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from bayes_gui.exports.figure_widget import FigureWidget
from bayes_gui.exports.request import Size

PIXELS_AN_INCH = 96
FONTS = "Inter, Helvetica, Arial, sans-serif"  # an SVG is drawn in the fonts of whoever opens it
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_image(figure: FigureWidget, size: Size) -> QImage:
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        figure.paint(painter, size)
    return image


def as_png(image: QImage) -> bytes:
    """On any thread."""
    image.save(file := QBuffer(), "PNG")  # type: ignore[call-overload]
    return bytes(file.data().data())


def as_svg(figure: FigureWidget, size: Size) -> bytes:
    """By way of a recording: drawn directly, a widget's clip would lack the widget's offset."""
    recording = QPicture()
    with QPainter(recording) as painter:
        figure.paint(painter, size)
    file, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    drawing.setOutputDevice(file)
    drawing.setSize(QSize(*size))
    drawing.setViewBox(QRect(0, 0, *size))
    drawing.setResolution(recording.logicalDpiX())
    drawing.setTitle(", ".join(view.title for view in figure.views))
    drawing.setDescription("Made with Bayes Explorer")
    with QPainter(drawing) as painter:
        recording.play(painter)
    text = _NOT_XML.sub("", bytes(file.data().data()).decode())
    text = re.sub(r'<image [^>]* width="1" height="1"[^>]*>', "", text)  # a button's blank icon
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", text)  # Qt opens a group at each change of state
    text = re.sub(
        r'<svg width="\S+" height="\S+"', '<svg width="{}" height="{}"'.format(*size), text
    )
    return text.replace('font-family="Inter"', f'font-family="{FONTS}"').encode()


def as_pdf(figure: FigureWidget, size: Size) -> bytes:
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    document = QPdfWriter(file)
    inches = QSizeF(*size) / PIXELS_AN_INCH
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=exactly))
    document.setPageMargins(QMarginsF())
    document.setResolution(PIXELS_AN_INCH)
    document.setTitle(", ".join(view.title for view in figure.views))
    document.setCreator("Bayes Explorer")
    with QPainter(document) as painter:
        figure.paint(painter, size)
    return bytes(file.data().data())

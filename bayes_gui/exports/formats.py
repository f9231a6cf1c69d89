"""A sheet as the bytes of a PNG, SVG, PDF or GIF file."""

import io
import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from bayes_gui.exports.order import Size
from bayes_gui.exports.sheet import Sheet
from engine.models.model import Progress

if TYPE_CHECKING:
    from PIL.Image import Image

PIXELS_AN_INCH = 96
FONTS = "Inter, Helvetica, Arial, sans-serif"  # an SVG is drawn in the fonts of whoever opens it
GIF_COLOURS, PALETTE_FRAMES = 255, 8
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_image(sheet: Sheet, size: Size) -> QImage:
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        sheet.paint(painter, size)
    return image


def as_png(image: QImage) -> bytes:
    """On any thread."""
    file = io.BytesIO()
    _pillow_image(image).save(file, "PNG")
    return file.getvalue()


def as_svg(sheet: Sheet, size: Size) -> bytes:
    """By way of a recording: drawn directly, a widget's clip would lack the widget's offset."""
    recording = QPicture()
    with QPainter(recording) as painter:
        sheet.paint(painter, size)
    file, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    drawing.setOutputDevice(file)
    drawing.setSize(QSize(*size))
    drawing.setViewBox(QRect(0, 0, *size))
    drawing.setResolution(recording.logicalDpiX())
    drawing.setTitle(", ".join(view.title for view in sheet.views))
    drawing.setDescription("Made with Bayes Explorer")
    with QPainter(drawing) as painter:
        recording.play(painter)
    text = _NOT_XML.sub("", bytes(file.data().data()).decode())
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", text)  # Qt opens a group at each change of state
    text = re.sub(
        r'<svg width="\S+" height="\S+"', '<svg width="{}" height="{}"'.format(*size), text
    )
    return text.replace('font-family="Inter"', f'font-family="{FONTS}"').encode()


def as_pdf(sheet: Sheet, size: Size) -> bytes:
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    document = QPdfWriter(file)
    inches = QSizeF(*size) / PIXELS_AN_INCH
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=exactly))
    document.setPageMargins(QMarginsF())
    document.setResolution(PIXELS_AN_INCH)
    document.setTitle(", ".join(view.title for view in sheet.views))
    document.setCreator("Bayes Explorer")
    with QPainter(document) as painter:
        sheet.paint(painter, size)
    return bytes(file.data().data())


def as_gif(frames: list[tuple[QImage, int]], progress: Progress, *, and_back: bool) -> bytes:
    """Images with their milliseconds, on any thread. One palette serves all, with no dithering, so
    that whatever stands still neither flickers nor takes room."""
    from PIL import Image

    samples = frames[:: -(-len(frames) // PALETTE_FRAMES)]
    width, height = frames[0][0].width() // 2, frames[0][0].height() // 2
    mosaic = Image.new("RGB", (width, height * len(samples)))
    for index, (image, _) in enumerate(samples):
        small = _pillow_image(image).resize((width, height), Image.Resampling.NEAREST)
        mosaic.paste(small, (0, index * height))
    palette = mosaic.quantize(GIF_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    shown = []
    for index, (image, milliseconds) in enumerate(frames):
        progress(index / len(frames))
        indexed = _pillow_image(image).quantize(palette=palette, dither=Image.Dither.NONE)
        shown.append((indexed, milliseconds))
    (first, *rest), durations = zip(*shown, *(shown[-2:0:-1] if and_back else ()), strict=True)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _pillow_image(image: QImage) -> "Image":
    from PIL import Image

    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")

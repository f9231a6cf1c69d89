"""Reading an SVG figure's text as a viewer would see it."""

import re
from xml.etree import ElementTree

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QTransform

from bayes_gui.style.theme import font

SVG = "{http://www.w3.org/2000/svg}"
SLACK = 1  # pixels of a glyph's edge that may be lost


def cut_numbers(data):
    """The texts with a digit that run off the page or their clip, or that end in an ellipsis."""
    root = ElementTree.fromstring(data)
    clips = {f"url(#{each.get('id')})": _bounds(each) for each in root.iter(f"{SVG}clipPath")}

    def walk(element, transform, clip):
        if matrix := element.get("transform"):
            transform = QTransform(*_numbers(matrix)) * transform
        if name := element.get("clip-path"):
            clip = clip & clips[name]
        if element.tag == f"{SVG}text" and (text := element.text):
            room = transform.inverted()[0].mapRect(clip).adjusted(-SLACK, -SLACK, SLACK, SLACK)
            is_outside = re.search(r"\d", text) and not room.contains(_ink(element))
            if is_outside or re.search(r"\d.*…|^…$", text):
                yield text
        for child in element:
            yield from walk(child, transform, clip)

    return list(walk(root, QTransform(), QRectF(*_numbers(root.get("viewBox")))))


def _numbers(text):
    return [float(each) for each in re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text)]


def _bounds(clip):
    numbers = _numbers(clip[0].get("d"))
    xs, ys = numbers[::2] or [0], numbers[1::2] or [0]
    return QRectF(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _ink(element):
    face = QFont(font())
    face.setPixelSize(round(float(element.get("font-size"))))
    face.setWeight(QFont.Weight(int(element.get("font-weight"))))
    box = QFontMetricsF(face).tightBoundingRect(element.text)
    return box.translated(float(element.get("x")), float(element.get("y")))

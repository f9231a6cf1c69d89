"""The 1,000 figures in their groups, each group under its sum, and the four shares below."""

import numpy as np
from PySide6.QtCore import QPoint, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.people.figures import Grid, figure
from bayes_gui.plane.people.words import Census, Group, Measure
from bayes_gui.style.drawing import stamp
from bayes_gui.style.lettering import TextStyle, paint_prompt
from bayes_gui.style.theme import colour, em
from engine.core.wording import percent

LINE = 1.55  # the height of a line, in sizes of its type
WIDTH, LARGEST = 49, 1.8  # ems of width at a scale of 1, and the largest scale
TEXT_SHARE = 0.55  # of the height, at most
Run = list[tuple[str, str, bool]]  # pieces of one line: text, ink, and whether it is bold


class PeoplePicture(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="1,000 people")
        self.census: Census | str = ""

    def minimumSizeHint(self) -> QSize:
        return QSize(em(14), em(10))

    def show_census(self, census: Census | str) -> None:
        if census != self.census:
            self.census = census
            self.setAccessibleDescription(census if isinstance(census, str) else _spoken(census))
            self.update()

    def words_at(self, point: QPoint) -> str:
        if isinstance(self.census, str):
            return ""
        from_foot = int((self.height() - point.y()) // self._line_height(self.census))
        measures = self.census.measures[::-1]
        return measures[from_foot].name if 0 <= from_foot < len(measures) else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if isinstance(self.census, str):
                paint_prompt(painter, QRectF(self.rect()), self.census)
            else:
                self._paint_census(painter, self.census)

    def _scale(self, census: Census) -> float:
        """Of the type, which grows with the room and leaves the figures their share of it."""
        lines = 2 + len(census.groups) + len(census.measures)
        by_height = TEXT_SHARE * self.height() / em(LINE * lines)
        return round(max(min(max(self.width() / em(WIDTH), 1), by_height, LARGEST), 0.4), 2)

    def _line_height(self, census: Census) -> int:
        return em(LINE * self._scale(census))

    def _paint_census(self, painter: QPainter, census: Census) -> None:
        scale, line = self._scale(census), self._line_height(census)
        plain = TextStyle(0.9 * scale)
        plain.write(painter, plain.cut(census.basis, self.width()), "muted", 0, 0.4 * line)
        self._paint_sum(painter, census.everyone, scale, 1.3 * line)
        top, foot = 1.9 * line, self.height() - line * len(census.measures)
        room = foot - top - line * (len(census.groups) + 0.3)
        grid = Grid.fitting(self.width(), room, len(census.groups))
        ratio = self.devicePixelRatioF()
        for group in census.groups:
            self._paint_sum(painter, group, scale, top + 0.55 * line)
            places = grid.places(group.size) + np.array([0, top + line])
            ends = np.cumsum([term.people for term in group.terms], dtype=int)
            for term, run in zip(group.terms, np.split(places, ends), strict=False):
                stamp(painter, run, figure(term.ink, round(grid.width, 1), ratio), ratio)
            top += line + grid.height_of(group.size)
        painter.fillRect(0, foot - em(0.15), self.width(), 1, colour("line"))
        self._paint_measures(painter, census.measures, scale, foot, line)

    def _paint_sum(self, painter: QPainter, group: Group, scale: float, middle: float) -> None:
        """Without room for the terms' names, their colours tell them apart."""

        def width(run: Run) -> float:
            return sum(TextStyle(scale, bold).width(text) for text, _, bold in run)

        title = TextStyle(scale, True).cut(group.title, 0.4 * self.width())
        runs = [_sum(group._replace(title=title), is_named) for is_named in (True, False)]
        run = runs[0] if width(runs[0]) <= 1.15 * self.width() else runs[1]
        while width(run) > self.width() and scale > 0.4:
            scale = round(scale - 0.05, 2)
        x = 0.0
        for text, ink, bold in run:
            TextStyle(scale, bold).write(painter, text, ink, x, middle)
            x += TextStyle(scale, bold).width(text)

    def _paint_measures(
        self, painter: QPainter, measures: tuple[Measure, ...], scale: float, top: int, line: int
    ) -> None:
        """Name, exact share and counts, and if there is room what is counted."""
        plain, large, gap = TextStyle(scale), TextStyle(1.2 * scale, True), em(0.8 * scale)
        shares = large.width("100.0%") + gap
        for_names = self.width() - shares - gap - plain.width("≈ 1,000 of 1,000")
        names = [each.name for each in measures]
        if max(map(plain.width, names)) > for_names:
            names = [_initials(name) for name in names]
        right = max(map(plain.width, names)) + shares
        longest = max(plain.width(f"≈ 000 of the 000 {each.meaning}") for each in measures)
        is_worded = right + gap + longest <= self.width()
        for index, (name, measure) in enumerate(zip(names, measures, strict=True)):
            middle = top + (index + 0.5) * line
            plain.write(painter, name, "ink", 0, middle)
            large.write(painter, _percent(measure.share.exact), "ink", right, middle, "right")
            plain.write(painter, _counts(measure, is_worded), "ink", right + gap, middle)


def _counts(measure: Measure, is_worded: bool) -> str:
    """The share in whole people, which may only come near it."""
    share = measure.share
    if not share.among:
        return "nobody" if share.exact is None else "too rare to count"
    sign = "=" if _percent(share.value) == _percent(share.exact) else "≈"
    among = f"the {share.among:,} {measure.meaning}" if is_worded else f"{share.among:,}"
    return f"{sign} {share.people:,} of {among}"


def _sum(group: Group, is_named: bool) -> Run:
    run = [(f"{group.title}: {group.size:,}", "ink", True)]
    for index, (people, name, ink) in enumerate(group.terms):
        text = f"{people:,} {name}" if is_named else f"{people:,}"
        run += [(" + " if index else " = ", "muted", False), (text, ink, True)]
    return run


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.upper().split()) if " " in name else name


def _percent(value: float | None) -> str:
    return "–" if value is None else percent(value)


def _spoken(census: Census) -> str:
    sums = ("".join(text for text, *_ in _sum(group, True)) for group in census.groups)
    shares = (
        f"{each.name}: {_percent(each.share.exact)} {_counts(each, False)}"
        for each in census.measures
    )
    return ". ".join([census.basis, *sums, *shares])

"""A grid of coloured cells with named rows and columns, for correlations and patterns of gaps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from semstudio.ui import theme
from semstudio.ui.widgets.basics import tip
from semstudio.ui.widgets.sheet_view import LEFT, RIGHT

MARGIN, LONGEST_NAME = 16, 150


class Cells(NamedTuple):
    """Attributes:
    values: from -1 to 1, red above zero and blue below. A cell with NaN is left out.
    about: a cell's tooltip, by row and column.
    show: writes a value into its cell, where there is room.
    sides: the least and the greatest side of a cell, in pixels.
    """

    rows: Sequence[str]
    columns: Sequence[str]
    values: np.ndarray
    about: Callable[[int, int], str]
    show: Callable[[float], str] | None = None
    sides: tuple[int, int] = (6, 56)


def _colour(value: float) -> QColor:
    colours, share = theme.colours, 0.85 * abs(value)
    ground, ink = QColor(colours.window), QColor(colours.trouble if value > 0 else colours.accent)
    pairs = [(c.red(), c.green(), c.blue()) for c in (ground, ink)]
    return QColor(*(round(a + (b - a) * share) for a, b in zip(*pairs, strict=True)))


class CellGrid(QWidget):
    """It fills the room it has, and asks for more only when its cells are at their smallest."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.cells: Cells | None = None
        self._widths = (0, 0)
        self._font = QFont(self.font())
        self._font.setPixelSize(12)
        self.setAccessibleName(name)
        self.setMouseTracking(True)

    def show_cells(self, cells: Cells) -> None:
        self.cells, measure = cells, QFontMetrics(self._font).horizontalAdvance
        left, top = (
            min(max(map(measure, names), default=0) + 2, LONGEST_NAME)
            for names in (cells.rows, cells.columns)
        )
        self._widths, least = (left, top), cells.sides[0]
        self.setMinimumSize(
            left + 8 + 2 * MARGIN + least * len(cells.columns),
            top + 8 + MARGIN + least * len(cells.rows),
        )
        self.update()

    def _layout(self, cells: Cells) -> tuple[QPoint, int, bool]:
        """Return the grid's corner, a cell's side, and whether the columns' names stand upright."""
        left, widest = MARGIN + self._widths[0] + 8, self._widths[1]

        def side_below(top: int) -> int:
            across = (self.width() - left - MARGIN) // max(len(cells.columns), 1)
            down = (self.height() - top - MARGIN) // max(len(cells.rows), 1)
            return max(min(across, down, cells.sides[1]), cells.sides[0])

        upright = widest + 4 > side_below(24)
        top = widest + 8 if upright else 24
        return QPoint(left, top), side_below(top), upright

    def paintEvent(self, event: QPaintEvent) -> None:
        if (cells := self.cells) is None:
            return
        (corner, side, upright), area = self._layout(cells), event.rect()
        area = area.translated(-corner)
        rows = range(max(area.top() // side, 0), min(area.bottom() // side + 1, len(cells.rows)))
        first, last = area.left() // side, area.right() // side + 1
        with QPainter(self) as painter:
            painter.setFont(self._font)
            painter.setOpacity(1.0 if self.isEnabled() else 0.3)
            painter.translate(corner)
            self._name(painter, cells, side, upright)
            inner = side - (2 if side > 20 else side > 8)
            for i in rows:
                for j in range(max(first, 0), min(last, len(cells.columns))):
                    if (value := float(cells.values[i, j])) != value:
                        continue
                    painter.fillRect(box := QRect(j * side, i * side, inner, inner), _colour(value))
                    if cells.show and side >= 30:
                        strong = abs(value) > 0.72
                        colours = theme.colours
                        painter.setPen(QColor(colours.on_accent if strong else colours.text))
                        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, cells.show(value))

    def _name(self, painter: QPainter, cells: Cells, side: int, upright: bool) -> None:
        """Name as many rows and columns as there is room for. The tooltip names the rest."""

        def short(name: str) -> str:
            return painter.fontMetrics().elidedText(
                name, Qt.TextElideMode.ElideMiddle, LONGEST_NAME
            )

        step, (left, top) = 12 // side + 1, self._widths
        painter.setPen(QColor(theme.colours.muted))
        for at in range(0, len(cells.rows), step):
            box = QRect(-left - 8, at * side + side // 2 - 11, left, 20)
            painter.drawText(box, RIGHT, short(cells.rows[at]))
        painter.save()
        painter.rotate(-90 * upright)
        for at in range(0, len(cells.columns), step):
            name = short(cells.columns[at])
            if upright:
                painter.drawText(QRect(6, at * side + side // 2 - 11, top, 20), LEFT, name)
            else:
                painter.drawText(
                    QRect(at * side, -22, side, 20), Qt.AlignmentFlag.AlignCenter, name
                )
        painter.restore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (cells := self.cells) is None:
            return
        corner, side, _ = self._layout(cells)
        at = event.position().toPoint() - corner
        i, j = at.y() // side, at.x() // side
        inside = 0 <= i < len(cells.rows) and 0 <= j < len(cells.columns)
        shown = inside and not np.isnan(cells.values[i, j])
        self.setToolTip(tip(cells.about(i, j)) if shown else "")

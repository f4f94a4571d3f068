"""A histogram without axes, small enough for a table's row or a side panel."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from semstudio.errors.language import tr
from semstudio.ui import theme


def paint_bars(painter: QPainter, box: QRectF, bars: Sequence[float], colour: str) -> None:
    """`bars` are heights up to 1. One that holds any case is at least a line."""
    gap = 1 + (box.width() > 150)
    for at, height in enumerate(bars):
        left, right = (round(box.x() + box.width() * k / len(bars)) for k in (at, at + 1))
        tall = max(round(box.height() * height), gap) if height else 0
        painter.fillRect(
            QRectF(left, box.bottom() - tall, right - left - gap, tall), QColor(colour)
        )


class Histogram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[float] = ()
        self.setAccessibleName(tr("Histogram"))
        self.setFixedHeight(58)

    def show_bars(self, bars: Sequence[float]) -> None:
        self.bars = bars
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(theme.colours.line))
            painter.setOpacity(0.55)
            paint_bars(painter, QRectF(self.rect()), self.bars, theme.colours.accent)

"""Which part of the endless drawing is in view."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QTransform

from semstudio.diagram.drawing import Point
from semstudio.render.marks import Bounds

MIN_ZOOM, MAX_ZOOM = 0.08, 6.0


class Viewport(NamedTuple):
    """A point of the drawing is shown at point·zoom + (x, y)."""

    zoom: float = 1.0
    x: float = 0.0
    y: float = 0.0

    def to_scene(self, pixel: QPointF) -> Point:
        return (pixel.x() - self.x) / self.zoom, (pixel.y() - self.y) / self.zoom

    def to_pixel(self, point: Point) -> QPointF:
        return QPointF(point[0] * self.zoom + self.x, point[1] * self.zoom + self.y)

    def transform(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self.x, self.y)

    def visible(self, size: QSize) -> Bounds:
        return *self.to_scene(QPointF()), *self.to_scene(QPointF(size.width(), size.height()))

    def panned(self, by: QPointF) -> "Viewport":
        return Viewport(self.zoom, self.x + by.x(), self.y + by.y())

    def zoomed(self, factor: float, around: QPointF) -> "Viewport":
        zoom = min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM)
        x, y = self.to_scene(around)
        return Viewport(zoom, around.x() - x * zoom, around.y() - y * zoom)

    def revealing(self, bounds: Bounds, everything: Bounds, size: QSize) -> "Viewport":
        """Pan just far enough to show `bounds`. If that would hide the rest, zoom out instead."""
        x0, y0, x1, y1 = self.visible(size)
        left, top, right, bottom = bounds
        by = QPointF(max(x0 - left, 0) + min(x1 - right, 0), max(y0 - top, 0) + min(y1 - bottom, 0))
        whole = Viewport.fitting(everything, size, self.zoom)
        if left >= x0 and top >= y0 and right <= x1 and bottom <= y1:
            return self
        return self.panned(by * self.zoom) if whole.zoom == self.zoom else whole

    @classmethod
    def fitting(cls, bounds: Bounds, size: QSize, most: float) -> "Viewport":
        left, top, right, bottom = bounds
        fits = min(size.width() / max(right - left, 1), size.height() / max(bottom - top, 1))
        zoom = max(min(fits, most), MIN_ZOOM)
        x, y = size.width() - (left + right) * zoom, size.height() - (top + bottom) * zoom
        return cls(zoom, round(x / 2), round(y / 2))

"""The small handles on a variable: two that start arrows, and one that resizes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from semstudio.diagram.drawing import Id
from semstudio.render.painter import rectangle
from semstudio.ui import theme
from semstudio.ui.canvas.gesture import Pointer, hairline

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas

RADIUS = 9


class Handle(NamedTuple):
    kind: Literal["path", "covariance", "size"]
    id: Id
    pixel: QPointF


class Handles:
    """Handles keep their size on the screen, whatever the zoom."""

    def __init__(self) -> None:
        self._over: Id | None = None

    def follow(self, canvas: Canvas, pointer: Pointer) -> None:
        """Keep a variable's handles while the mouse is on its way to them."""
        if self.at(canvas, pointer):
            return
        shapes = canvas.figure.geometry.shapes
        under = next(
            (id_ for id_, shape in reversed(shapes.items()) if shape.contains(pointer.at)), None
        )
        last = shapes.get(self._over or 0)
        near = last and last._replace(oval=False).contains(pointer.at, 26 / canvas.viewport.zoom)
        self._over = self._over if near and under is None else under

    def shown(self, canvas: Canvas) -> Iterator[Handle]:
        shapes, selection = canvas.figure.geometry.shapes, canvas.document.selection
        transform = canvas.viewport.transform()
        if self._over in shapes and self._over is not None:
            corner = transform.mapRect(rectangle(shapes[self._over])).topRight()
            inset = 0 if shapes[self._over].oval else 5
            yield Handle("path", self._over, corner + QPointF(inset + 1, 7 - inset))
            yield Handle("covariance", self._over, corner + QPointF(inset - 19, -4 - inset))
        for id_ in selection & shapes.keys() if len(selection) == 1 else ():
            yield Handle("size", id_, transform.mapRect(rectangle(shapes[id_])).bottomRight())

    def at(self, canvas: Canvas, pointer: Pointer) -> Handle | None:
        for handle in self.shown(canvas):
            if QLineF(handle.pixel, pointer.pixel).length() <= (
                6 if handle.kind == "size" else RADIUS
            ):
                return handle
        return None

    def paint(self, painter: QPainter, canvas: Canvas) -> None:
        painter.save()
        painter.resetTransform()
        painter.setPen(hairline())
        painter.setBrush(QColor(theme.colours.paper))
        for kind, _, pixel in self.shown(canvas):
            if kind == "size":
                painter.drawRect(QRectF(pixel.x() - 3.5, pixel.y() - 3.5, 7, 7))
                continue
            painter.drawEllipse(pixel, RADIUS, RADIUS)
            icon = theme.icon(kind, theme.colours.accent)
            icon.paint(painter, QRectF(pixel.x() - 7, pixel.y() - 7, 14, 14).toRect())
        painter.restore()

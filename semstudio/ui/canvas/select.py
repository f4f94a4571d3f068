"""The Select tool: click, rubber band, move, and pan."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from semstudio.diagram.drawing import Id
from semstudio.diagram.edits.change import Edit
from semstudio.diagram.edits.variables import move, with_indicators
from semstudio.errors.language import tr
from semstudio.render.painter import rectangle
from semstudio.ui import theme
from semstudio.ui.canvas.gesture import EditGesture, Gesture, Pointer, Tool, hairline, snapped

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas


class SelectTool(Tool):
    cursor = Qt.CursorShape.ArrowCursor

    def press(self, canvas: Canvas, pointer: Pointer) -> Gesture:
        document, hit = canvas.document, canvas.hit(pointer.at)
        if hit is None:
            return RubberBand(canvas, pointer)
        if pointer.adds:
            document.select(document.selection ^ {hit.id})
            return Gesture(canvas, pointer)
        if hit.id in document.diagram.variable:
            return Move(canvas, pointer, hit.id)
        document.select([hit.id])
        return Gesture(canvas, pointer)


class Move(EditGesture):
    """Moves the selection. A factor takes its indicators along, unless Alt is held."""

    def __init__(self, canvas: Canvas, start: Pointer, grabbed: Id) -> None:
        super().__init__(canvas, start)
        self.text = tr("Move")
        self.grabbed = self.document.diagram.variable[grabbed]
        if grabbed not in self.document.selection:
            self.document.select([grabbed])
        self.ids = self.document.selection
        if not start.holds(Qt.KeyboardModifier.AltModifier):
            self.ids = with_indicators(self.document.diagram, self.ids)

    def edit(self) -> Edit:
        (x0, y0), (x1, y1), grabbed = self.start.at, self.now.at, self.grabbed
        x, y = snapped((grabbed.x + x1 - x0, grabbed.y + y1 - y0))
        return partial(move, ids=self.ids, by=(x - grabbed.x, y - grabbed.y))

    def finish(self) -> None:
        super().finish()
        if not self.dragged:
            self.document.select([self.grabbed.id])


class RubberBand(Gesture):
    """Selects the variables that it touches, and the arrows between them or wholly inside it."""

    def _band(self) -> QRectF:
        return QRectF(QPointF(*self.start.at), QPointF(*self.now.at)).normalized()

    def finish(self) -> None:
        band, geometry = self._band(), self.canvas.figure.geometry
        ids = {id_ for id_, shape in geometry.shapes.items() if band.intersects(rectangle(shape))}
        for link in self.document.diagram.links:
            route = geometry.routes[link.id]
            inside = all(band.contains(QPointF(*route.at(t))) for t in (0.1, 0.5, 0.9))
            if inside or link.ends <= ids:
                ids.add(link.id)
        self.document.select(ids | self.document.selection if self.start.adds else ids)

    def paint(self, painter: QPainter) -> None:
        if self.dragged:
            fill = QColor(theme.colours.accent)
            fill.setAlpha(20)
            painter.setPen(hairline())
            painter.setBrush(fill)
            painter.drawRect(self._band())


class Pan(Gesture):
    def __init__(self, canvas: Canvas, start: Pointer) -> None:
        super().__init__(canvas, start)
        self._viewport = canvas.viewport

    def drag(self) -> None:
        self.canvas.look(self._viewport.panned(self.now.pixel - self.start.pixel))

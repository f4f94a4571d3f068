"""The Select tool, which starts a gesture for whatever is under the mouse."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from semstudio.diagram.drawing import Link
from semstudio.render.painter import rectangle
from semstudio.ui import theme
from semstudio.ui.canvas.draw import Connect
from semstudio.ui.canvas.gesture import Gesture, Pointer, Tool, hairline
from semstudio.ui.canvas.handles import Handles
from semstudio.ui.canvas.move import Move
from semstudio.ui.canvas.reshape import Bend, PlaceError, PlaceLabel, Resize

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas


class SelectTool(Tool):
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self) -> None:
        self._handles = Handles()

    def hover(self, canvas: Canvas, pointer: Pointer) -> Qt.CursorShape:
        self._handles.follow(canvas, pointer)
        handle = self._handles.at(canvas, pointer)
        if handle is None:
            hit = canvas.hit(pointer.at) if canvas.hints.ghosts else None
            return Qt.CursorShape.PointingHandCursor if hit and hit.id < 0 else self.cursor
        return (
            Qt.CursorShape.SizeFDiagCursor if handle.kind == "size" else Qt.CursorShape.CrossCursor
        )

    def paint(self, painter: QPainter, canvas: Canvas, pointer: Pointer) -> None:
        self._handles.paint(painter, canvas)

    def press(self, canvas: Canvas, pointer: Pointer) -> Gesture:
        if handle := self._handles.at(canvas, pointer):
            if handle.kind == "size":
                return Resize(canvas, pointer, handle.id)
            return Connect(canvas, pointer, handle.id, handle.kind == "covariance")
        document, hit = canvas.document, canvas.hit(pointer.at)
        if hit is None:
            return RubberBand(canvas, pointer)
        if hit.id < 0:
            return TakeSuggestion(canvas, pointer, hit.id)
        if pointer.adds:
            document.select(document.selection ^ {hit.id})
            return Gesture(canvas, pointer)
        item = document.diagram.items[hit.id]
        if isinstance(item, Link):
            return (PlaceLabel if hit.part == "label" else Bend)(canvas, pointer, hit.id)
        return (PlaceError if hit.part == "error" else Move)(canvas, pointer, hit.id)


class TakeSuggestion(Gesture):
    def __init__(self, canvas: Canvas, start: Pointer, ghost: int) -> None:
        super().__init__(canvas, start)
        self._ghost, self._among = ghost, canvas.hints.ghosts

    def finish(self) -> None:
        if not self.dragged and self.canvas.hints.ghosts == self._among:
            self.canvas.hints.click(self._ghost)


class RubberBand(Gesture):
    """Selects the variables that it touches, and the arrows between them or wholly inside it."""

    def _band(self) -> QRectF:
        return QRectF(QPointF(*self.start.at), QPointF(*self.now.at)).normalized()

    def finish(self) -> None:
        band, geometry = self._band(), self.canvas.figure.geometry
        ids = {id_ for id_, shape in geometry.shapes.items() if band.intersects(rectangle(shape))}
        ids |= {c.id for c in self.document.diagram.captions if band.contains(c.x, c.y)}
        for link in self.canvas.figure.diagram.links:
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

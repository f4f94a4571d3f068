"""Moving variables and captions: by dragging, with guides, and by the arrow keys."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from semstudio.diagram.drawing import Caption, Id, Point, Variable
from semstudio.diagram.edits.arrange import move, owner_of, reorder
from semstudio.diagram.edits.change import Edit
from semstudio.diagram.edits.variables import with_indicators
from semstudio.diagram.layout.indicators import own_indicators
from semstudio.errors.language import tr
from semstudio.ui.canvas.gesture import GRID, EditGesture, Pointer, hairline, snapped

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas

ARROW_KEYS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, -1),
    Qt.Key.Key_Down.value: (0, 1),
}
PULL = 7
"""Within this many pixels, a dragged variable comes into line with another."""


def nudge(canvas: Canvas, event: QKeyEvent) -> None:
    """Move the selection by a step of the grid: five with Shift, and a pixel with Ctrl."""
    (x, y), document, held = ARROW_KEYS[event.key()], canvas.document, event.modifiers()
    if not document.selection:
        canvas.look(canvas.viewport.panned(QPointF(x, y) * -40))
        return
    step = 5 * GRID if held & Qt.KeyboardModifier.ShiftModifier else GRID
    step = 1 if held & Qt.KeyboardModifier.ControlModifier else step
    ids = with_indicators(document.diagram, document.selection)
    document.edit(tr("Nudge"), partial(move, ids=ids, by=(x * step, y * step)), run=("nudge", ids))


class Move(EditGesture):
    """Moves the selection. A factor takes its indicators along, unless Alt is held.

    Shift keeps to one axis, and Ctrl turns snapping off. An indicator that is dropped on one of
    its fellows takes that place in the row.
    """

    def __init__(self, canvas: Canvas, start: Pointer, grabbed: Id) -> None:
        super().__init__(canvas, start)
        diagram, item = self.document.diagram, self.document.diagram.items[grabbed]
        self.text, self._grabbed = tr("Move"), grabbed
        self._from = (item.x, item.y) if isinstance(item, Variable | Caption) else start.at
        if grabbed not in self.document.selection:
            self.document.select([grabbed])
        self._ids = self.document.selection
        if not start.holds(Qt.KeyboardModifier.AltModifier):
            self._ids = with_indicators(diagram, self._ids)
        self._shapes = canvas.figure.geometry.shapes
        self._still = [shape.centre for id_, shape in self._shapes.items() if id_ not in self._ids]
        self._guides: list[tuple[Point, Point]] = []
        factor = owner_of(diagram, grabbed) if len(self._ids) == 1 else None
        self._row = (
            [v.id for v in own_indicators(diagram, factor)]
            if factor not in (None, grabbed) and factor
            else []
        )

    def edit(self) -> Edit:
        for at, fellow in enumerate(self._row):
            if (
                fellow != self._grabbed
                and fellow in self._shapes
                and self._shapes[fellow].contains(self.now.at)
            ):
                self._guides = []
                return partial(
                    reorder, box=self._grabbed, steps=at - self._row.index(self._grabbed)
                )
        x, y = self._target()
        return partial(move, ids=self._ids, by=(x - self._from[0], y - self._from[1]))

    def _target(self) -> Point:
        by = [now - start for now, start in zip(self.now.at, self.start.at, strict=True)]
        free = self._from[0] + by[0], self._from[1] + by[1]
        snaps = self.canvas.snaps and not self.now.holds(Qt.KeyboardModifier.ControlModifier)
        place, lined_up = list(snapped(free) if snaps else free), []
        for axis in (0, 1):
            if self.now.holds(Qt.KeyboardModifier.ShiftModifier) and abs(by[axis]) < abs(
                by[1 - axis]
            ):
                place[axis] = self._from[axis]
            elif snaps and (
                other := _nearest(self._still, free, axis, PULL / self.canvas.viewport.zoom)
            ):
                place[axis] = other[axis]
                lined_up.append(other)
        self._guides = [(other, (place[0], place[1])) for other in lined_up]
        return place[0], place[1]

    def finish(self) -> None:
        super().finish()
        if not self.dragged:
            self.document.select([self._grabbed])

    def paint(self, painter: QPainter) -> None:
        painter.setPen(hairline(dashed=True))
        for one, other in self._guides:
            painter.drawLine(QLineF(*one, *other))


def _nearest(centres: list[Point], point: Point, axis: int, reach: float) -> Point | None:
    near = [centre for centre in centres if abs(centre[axis] - point[axis]) < reach]
    return min(near, key=lambda centre: abs(centre[1 - axis] - point[1 - axis]), default=None)

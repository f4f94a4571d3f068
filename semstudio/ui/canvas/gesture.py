"""Tools and gestures. A press asks the tool for a gesture, which lasts until the release."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from semstudio.diagram.drawing import Point
from semstudio.diagram.edits.change import Edit
from semstudio.diagram.geometry.shapes import Shape
from semstudio.render.marks import ShapeMark
from semstudio.render.painter import paint
from semstudio.ui import theme

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas

GRID = 4.0


class Pointer(NamedTuple):
    at: Point
    pixel: QPointF
    modifiers: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier

    def holds(self, modifier: Qt.KeyboardModifier) -> bool:
        return bool(self.modifiers & modifier)

    @property
    def adds(self) -> bool:
        """Whether it adds to the selection."""
        return self.holds(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)


def snapped(point: Point) -> Point:
    return round(point[0] / GRID) * GRID, round(point[1] / GRID) * GRID


class Gesture:
    """It changes the document only when it finishes, so that dropping it cancels it."""

    def __init__(self, canvas: Canvas, start: Pointer) -> None:
        self.canvas, self.document = canvas, canvas.document
        self.start = self.now = start
        self.dragged = False

    def follow(self, pointer: Pointer) -> None:
        self.now = pointer
        self.dragged |= (pointer.pixel - self.start.pixel).manhattanLength() > 4
        if self.dragged:
            self.drag()

    def drag(self) -> None:
        pass

    def finish(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        """Draw over the figure, in the drawing's coordinates."""


class EditGesture(Gesture):
    """A drag that previews an edit, and makes it on release."""

    text = ""

    def edit(self) -> Edit:
        raise NotImplementedError

    def drag(self) -> None:
        self.canvas.preview(self.edit()(self.document.diagram).diagram)

    def finish(self) -> None:
        if self.dragged:
            self.document.edit(self.text, self.edit())


class Tool:
    cursor = Qt.CursorShape.CrossCursor

    def press(self, canvas: Canvas, pointer: Pointer) -> Gesture:
        raise NotImplementedError

    def hover(self, canvas: Canvas, pointer: Pointer) -> Qt.CursorShape:
        return self.cursor

    def paint(self, painter: QPainter, canvas: Canvas, pointer: Pointer) -> None:
        """Show what a press would do here."""


def hairline(dashed: bool = False) -> QPen:
    pen = QPen(
        QColor(theme.colours.accent), 1, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    )
    pen.setCosmetic(True)
    return pen


def halo(painter: QPainter, shape: Shape) -> None:
    """Ring a shape that a release would act on."""
    ring = shape._replace(width=shape.width + 8, height=shape.height + 8)
    painter.setOpacity(0.45)
    paint(painter, [ShapeMark(0, "body", ring, theme.colours.accent, "", 3.0)])
    painter.setOpacity(1.0)

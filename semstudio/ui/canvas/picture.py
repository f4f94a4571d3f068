"""The marks on screen: what lies under the mouse, and painting that repeats little."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from semstudio.diagram.drawing import Id, Point
from semstudio.render.marks import ArrowMark, Mark, Part, ShapeMark
from semstudio.render.painter import paint
from semstudio.ui.canvas.viewport import Viewport


class Hit(NamedTuple):
    id: Id
    part: Part


def hit_test(marks: Sequence[Mark], point: Point, reach: float) -> Hit | None:
    """Return the topmost shape or label at the point, or else the nearest arrow within reach."""
    nearest, (x, y) = None, point
    for mark in reversed(marks):
        if isinstance(mark, ArrowMark):
            xs, ys = zip(*mark.route, strict=True)  # A curve stays within its control points.
            near = min(xs) - reach < x < max(xs) + reach and min(ys) - reach < y < max(ys) + reach
            if near and (distance := mark.route.distance(point)) < reach:
                nearest, reach = Hit(mark.id, mark.part), distance
        elif isinstance(mark, ShapeMark):
            if mark.shape.contains(point, 1):
                return Hit(mark.id, mark.part)
        elif mark.part in ("label", "caption") and mark.id and mark.box.contains(point):
            return Hit(mark.id, mark.part)
    return nearest


class Backdrop:
    """A bitmap of the marks that stand still, so that a drag repaints only what moves."""

    def __init__(self) -> None:
        self._pixmap = QPixmap()
        self._marks: Sequence[Mark] = ()
        self._held: set[Mark] = set()
        self._setting: object = None

    def paint(
        self,
        painter: QPainter,
        widget: QWidget,
        viewport: Viewport,
        paper: str,
        marks: Sequence[Mark],
        dragging: bool,
    ) -> None:
        """Paint the marks, and leave the painter in the drawing's coordinates."""
        setting = viewport, widget.size(), widget.devicePixelRatioF(), paper
        moving: list[Mark] = []
        if dragging and setting == self._setting:
            moving = [mark for mark in marks if mark not in self._held]
            if len(marks) - len(moving) < len(self._held):
                self._render(widget, viewport, paper, [m for m in marks if m in self._held])
        elif setting != self._setting or marks != self._marks:
            self._render(widget, viewport, paper, marks)
        self._setting = setting
        painter.drawPixmap(0, 0, self._pixmap)
        painter.setTransform(viewport.transform())
        paint(painter, moving)

    def _render(
        self, widget: QWidget, viewport: Viewport, paper: str, marks: Sequence[Mark]
    ) -> None:
        self._marks, self._held = marks, set(marks)
        ratio = widget.devicePixelRatioF()
        if self._pixmap.size() != widget.size() * ratio:
            self._pixmap = QPixmap(widget.size() * ratio)
        self._pixmap.setDevicePixelRatio(ratio)
        self._pixmap.fill(QColor(paper))
        with QPainter(self._pixmap) as painter:
            painter.setTransform(viewport.transform())
            paint(painter, marks)

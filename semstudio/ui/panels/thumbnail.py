"""A small picture of a diagram."""

from dataclasses import replace

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from semstudio.diagram.drawing import Diagram
from semstudio.diagram.view import View
from semstudio.render.figure import Figure
from semstudio.render.marks import extent
from semstudio.render.overlay import overlay
from semstudio.render.painter import paint
from semstudio.ui import theme
from semstudio.ui.canvas.viewport import Viewport


class Thumbnail(QWidget):
    def __init__(self, diagram: Diagram) -> None:
        super().__init__()
        self.show_diagram(diagram)

    def show_diagram(self, diagram: Diagram) -> None:
        self._figure = Figure.of(diagram, View(), overlay(diagram, View(), None))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        marks = replace(self._figure, style=theme.on_screen(self._figure.style)).marks()
        with QPainter(self) as painter:
            painter.setTransform(Viewport.fitting(extent(marks, 8), self.size(), 1).transform())
            paint(painter, marks)

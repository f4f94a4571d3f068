"""The tools that draw: boxes, ovals, paths and covariances."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter

from semstudio.diagram.drawing import Id
from semstudio.diagram.edits.arrows import connect, covary
from semstudio.diagram.edits.variables import add_variable, unused_name
from semstudio.diagram.geometry.shapes import Route, Shape
from semstudio.errors.language import tr
from semstudio.render.marks import ArrowMark, ShapeMark
from semstudio.render.painter import paint
from semstudio.ui import theme
from semstudio.ui.canvas.gesture import Gesture, Pointer, Tool, halo, snapped
from semstudio.ui.canvas.move import Move

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas


class PlaceTool(Tool):
    def __init__(self, latent: bool) -> None:
        self.latent = latent

    def press(self, canvas: Canvas, pointer: Pointer) -> Gesture:
        if (under := canvas.variable_at(pointer.at)) is not None:
            return Move(canvas, pointer, under)
        return Place(canvas, pointer, self.latent)

    def paint(self, painter: QPainter, canvas: Canvas, pointer: Pointer) -> None:
        if canvas.variable_at(pointer.at) is None:
            _ghost(painter, pointer, self.latent)


def _ghost(painter: QPainter, pointer: Pointer, latent: bool) -> None:
    shape = Shape(*snapped(pointer.at), *((112, 68) if latent else (64, 38)), latent)
    paint(painter, [ShapeMark(0, "body", shape, theme.colours.disabled, "", 1.1, dashed=True)])


class Place(Gesture):
    """Adds a variable where the button is released, ready to be named."""

    def __init__(self, canvas: Canvas, start: Pointer, latent: bool) -> None:
        super().__init__(canvas, start)
        self.latent = latent

    def finish(self) -> None:
        document = self.document
        name = unused_name(document.diagram, "F" if self.latent else "V", document.columns)
        edit = partial(add_variable, name=name, at=snapped(self.now.at), latent=self.latent)
        document.edit(tr("Add variable"), edit)
        self.canvas.rename(document.diagram.named[name].id)

    def paint(self, painter: QPainter) -> None:
        _ghost(painter, self.now, self.latent)


class LinkTool(Tool):
    def __init__(self, two_headed: bool) -> None:
        self.two_headed = two_headed

    def press(self, canvas: Canvas, pointer: Pointer) -> Gesture:
        source = canvas.variable_at(pointer.at)
        if source is None:
            canvas.document.select(hit[:1] if (hit := canvas.hit(pointer.at)) else ())
            return Gesture(canvas, pointer)
        return Connect(canvas, pointer, source, self.two_headed)

    def paint(self, painter: QPainter, canvas: Canvas, pointer: Pointer) -> None:
        if (under := canvas.variable_at(pointer.at)) is not None:
            halo(painter, canvas.figure.geometry.shapes[under])


class Connect(Gesture):
    """Drags an arrow from one variable, or its error term, to another."""

    def __init__(self, canvas: Canvas, start: Pointer, source: Id, two_headed: bool) -> None:
        super().__init__(canvas, start)
        self.source, self.two_headed = source, two_headed

    def _target(self) -> Id | None:
        target = self.canvas.variable_at(self.now.at, margin=6)
        return None if target == self.source else target

    def finish(self) -> None:
        if (target := self._target()) is None:
            if not self.dragged:
                self.document.say(tr("Drag from one variable to another to draw the arrow."))
        elif self.two_headed:
            self.document.edit(tr("Add covariance"), partial(covary, pairs=[(self.source, target)]))
        else:
            self.document.edit(tr("Add path"), partial(connect, source=self.source, target=target))

    def paint(self, painter: QPainter) -> None:
        if (target := self._target()) is not None:
            halo(painter, self.canvas.figure.geometry.shapes[target])
        if self.dragged:
            route = Route(self.start.at, self.start.at, self.now.at, self.now.at)
            paint(
                painter,
                [ArrowMark(0, "body", route, theme.colours.accent, 1.4, 1 + self.two_headed)],
            )

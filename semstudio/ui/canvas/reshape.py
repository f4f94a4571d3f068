"""Drags that reshape one item: its size, its bend, and the places of its label and error term."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, cast

from semstudio.diagram.drawing import Id, Link
from semstudio.diagram.edits.arrange import adjust
from semstudio.diagram.edits.change import Edit
from semstudio.diagram.geometry.labels import placement_at
from semstudio.diagram.geometry.measure import bend_through
from semstudio.errors.language import tr
from semstudio.ui.canvas.gesture import EditGesture, Pointer, snapped

if TYPE_CHECKING:
    from semstudio.diagram.drawing import Point
    from semstudio.ui.canvas.canvas import Canvas


class Reshape(EditGesture):
    def __init__(self, canvas: Canvas, start: Pointer, id_: Id) -> None:
        super().__init__(canvas, start)
        self.id, self.figure, self.text = id_, canvas.figure, tr("Reshape")
        self.document.select([id_])

    def carried(self, point: Point) -> Point:
        """Return where the drag has taken a point, so that nothing jumps to the mouse."""
        (x0, y0), (x1, y1) = self.start.at, self.now.at
        return point[0] + x1 - x0, point[1] + y1 - y0

    def setting(self, **fields: Any) -> Edit:
        return partial(adjust, ids=[self.id], **fields)


class Resize(Reshape):
    def edit(self) -> Edit:
        shape = self.figure.geometry.shapes[self.id]
        across, down = self.carried((shape.width / 2, shape.height / 2))
        return self.setting(size=snapped((max(2 * across, 24), max(2 * down, 20))))


class Bend(Reshape):
    def edit(self) -> Edit:
        geometry, link = self.figure.geometry, cast(Link, self.figure.diagram.items[self.id])
        bend = bend_through(geometry, link, self.carried(geometry.routes[self.id].at(0.5)))
        return self.setting(bend=0.0 if abs(bend) < 6 else float(round(bend)))


class PlaceLabel(Reshape):
    def edit(self) -> Edit:
        centre = self.carried(self.figure.boxes[self.id, "link"].centre)
        share, aside = placement_at(self.figure.geometry, self.id, centre)
        return self.setting(label_at=(round(share, 3), 0.0 if abs(aside) < 5 else round(aside, 1)))


class PlaceError(Reshape):
    def edit(self) -> Edit:
        shape = self.figure.geometry.shapes[self.id]
        x, y = self.carried(self.figure.geometry.errors[self.id].centre)
        across, down = (0.0 if abs(d) < 8 else float(round(d)) for d in (x - shape.x, y - shape.y))
        inside = shape.contains((x, y), 16)
        return self.setting(error_offset=None if inside else (across, down))

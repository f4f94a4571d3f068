"""Keeps what is dropped from covering what is there."""

from collections.abc import Set
from itertools import count

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.geometry.measure import measure
from semstudio.diagram.geometry.shapes import Shape, hull

STEP, GAP = 16, 12


def make_room(diagram: Diagram, new: Set[Id]) -> Diagram:
    """Shift the new variables together, up, down or sideways, as little as clears the others."""
    if not new:
        return diagram
    geometry = measure(diagram)
    shapes = [*geometry.shapes.items(), *geometry.errors.items()]
    block = Shape.filling(hull(shape.bounds for id_, shape in shapes if id_ in new))
    others = [shape for id_, shape in shapes if id_ not in new]
    shifts = ((x * d, y * d) for d in count(0, STEP) for x, y in ((0, 1), (1, 0), (0, -1), (-1, 0)))
    x, y = next(
        (x, y)
        for x, y in shifts
        if not any(block._replace(x=block.x + x, y=block.y + y).overlaps(s, GAP) for s in others)
    )
    return diagram.with_items(
        replace(v, x=v.x + x, y=v.y + y) for v in diagram.variables if v.id in new
    )

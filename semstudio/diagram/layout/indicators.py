"""The boxes that travel with a factor, and their column or row beside it."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Item, Point, Variable
from semstudio.diagram.geometry.error_terms import STEM
from semstudio.diagram.geometry.measure import error_diameter, measure
from semstudio.diagram.geometry.shapes import Shape, hull, unit
from semstudio.diagram.geometry.sizes import measurement, spacing, variable_sizes

Side = Literal["left", "right", "top", "bottom"]

WAYS: dict[Side, Point] = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}


def own_indicators(diagram: Diagram, factor: Id) -> list[Variable]:
    """Return the boxes whose main factor this is, in loading order."""
    boxes, owner, _ = measurement(diagram)
    return [diagram.variable[id_] for id_ in boxes.get(factor, ()) if owner[id_] == factor]


def side_of(diagram: Diagram, factor: Id) -> Side | None:
    """Return where the factor's own indicators stand, or None if it has none beside it."""
    boxes, hub = own_indicators(diagram, factor), diagram.variable[factor]
    if not boxes:
        return None
    xs, ys = [box.x - hub.x for box in boxes], [box.y - hub.y for box in boxes]
    x, y, width, height = sum(xs), sum(ys), max(xs) - min(xs), max(ys) - min(ys)
    # A column is to the left or the right, even if the factor has slid far along it.
    if x and (4 * width < height or (abs(x) >= abs(y) and not (y and 4 * height < width))):
        return "left" if x < 0 else "right"
    return ("top" if y < 0 else "bottom") if y else None


def free_side(diagram: Diagram, factor: Id) -> Side:
    """Return the side with the most room and the fewest arrows."""
    geometry = measure(diagram)
    boxes = [box.id for box in own_indicators(diagram, factor)]
    own, hub = {factor, *boxes}, geometry.shapes[factor]
    sizes = [geometry.shapes[id_][2:4] for id_ in boxes] or [(64.0, 38.0)] * 3
    shapes = [
        shape
        for id_, shape in (*geometry.shapes.items(), *geometry.errors.items())
        if id_ not in own
    ]
    links = [link for link in diagram.links if link.ends.isdisjoint(boxes)]
    lines = [geometry.routes[link.id].points(8) for link in links]
    ways = [
        unit(hub.centre, geometry.routes[link.id].at(0.5)) for link in links if factor in link.ends
    ]

    def cost(side: Side) -> float:
        dx, dy = WAYS[side]
        offsets = line_up(sizes, side, fan_depth(hub[2:4], sizes, side, 1.0), 1.0)
        behind = STEM + error_diameter(14.0)
        room = Shape.filling(
            hull(
                Shape(hub.x + x + dx * out, hub.y + y + dy * out, *size).bounds
                for (x, y), size in zip(offsets, sizes, strict=True)
                for out in (-60, behind)
            )
        )
        return (
            10 * sum(room.overlaps(shape, 8) for shape in shapes)
            + 2 * sum(any(map(room.meets, line, line[1:])) for line in lines)
            + sum(max(0.0, dx * x + dy * y + 0.3) for x, y in ways)
        )

    return min(WAYS, key=cost)


def arrange_indicators(
    diagram: Diagram, factor: Id, side: Side, font_size: float = 14.0
) -> Diagram:
    """Put the factor's own indicators in a column or row, and forget their manual adjustments."""
    boxes, hub = own_indicators(diagram, factor), diagram.variable[factor]
    if not boxes:
        return diagram
    all_sizes, scale = variable_sizes(diagram, font_size), spacing(font_size)
    sizes = [all_sizes[box.id] for box in boxes]
    depth = fan_depth(all_sizes[factor], sizes, side, scale)
    offsets = line_up(sizes, side, depth, scale, room_for_means(diagram, side, scale))
    ids = {box.id for box in boxes}
    moved: list[Item] = [
        replace(box, x=hub.x + x, y=hub.y + y, error_offset=None)
        for box, (x, y) in zip(boxes, offsets, strict=True)
    ]
    moved += [replace(link, bend=None, label_at=None) for link in diagram.links if link.ends & ids]
    return diagram.with_items(moved)


def room_for_means(diagram: Diagram, side: Side, scale: float) -> float:
    """Return the extra gap in a column that keeps each intercept nearest to its own box."""
    return 12 * scale if diagram.means and WAYS[side][0] else 0.0


def fan_depth(hub: Point, sizes: Sequence[Point], side: Side, scale: float) -> float:
    """Return the distance from a factor's centre to its boxes' facing sides.

    It grows with the line of boxes: on a flat fan the numbers would cover each other's arrows.
    """
    if WAYS[side][0]:
        length = sum(height + 18 * scale for _, height in sizes[1:])
        return hub[0] / 2 + max(108 * scale, 0.34 * length)
    length = sum(width + 16 * scale for width, _ in sizes[1:])
    return hub[1] / 2 + max((88 if length else 68) * scale, 0.26 * length)


def line_up(
    sizes: Sequence[Point], side: Side, depth: float, scale: float, extra: float = 0.0
) -> list[Point]:
    """Return the offsets from a factor of boxes in an even line, with `extra` room between them."""
    dx, dy = WAYS[side]
    along = 1 if dx else 0
    pitch = max(size[along] for size in sizes) + (18 if dx else 16) * scale + extra
    pitch = 4 * round(pitch / 4)
    out = 2 * round((depth + max(size[1 - along] for size in sizes) / 2) / 2)
    steps = [pitch * (n - (len(sizes) - 1) / 2) for n in range(len(sizes))]
    return [(dx * out, step) if dx else (step, dy * out) for step in steps]

"""Lays out a whole model, or a part of it.

`structure` reads the model as blocks, `search` gives them columns, rows and sides, `positions`
turns those into coordinates, and `settle` bends arrows and moves error terms out of the way.
"""

import math
from collections.abc import Mapping, Set

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Item, Point
from semstudio.diagram.geometry.error_terms import offset_towards
from semstudio.diagram.geometry.measure import error_diameter, measure
from semstudio.diagram.geometry.shapes import Shape, hull
from semstudio.diagram.layout.grid import Grid, Plan
from semstudio.diagram.layout.indicators import WAYS
from semstudio.diagram.layout.positions import line_side, positions
from semstudio.diagram.layout.search import best_plan
from semstudio.diagram.layout.settle import settle
from semstudio.diagram.layout.structure import read_structure

_STRETCHES = (1.0, 1.2, 1.5)
"""A model too dense for its arrows to get through is spread out by these, one after another."""


def tidy(diagram: Diagram, only: Set[Id] | None = None, font_size: float = 14.0) -> Diagram:
    """Lay out all variables, or only some, which stay about where they were, clear of the rest."""
    chosen = frozenset(diagram.variable.keys() if only is None else only & diagram.variable.keys())
    if not chosen:
        return diagram
    part = diagram.without(diagram.variable.keys() - chosen)
    grid = Grid(part, read_structure(part), font_size)
    plan = best_plan(grid) if grid.structure.hubs else Plan((), (), ())
    errors = _between_boxes(grid, plan, font_size)
    best, fewest = diagram, math.inf
    for stretch in _STRETCHES:
        centres = positions(grid, plan, stretch)
        if only is not None:
            centres = _in_place(diagram, centres, errors, font_size)
        tidied, hits = settle(_placed(diagram, centres, errors), chosen, font_size)
        if hits < fewest:
            best, fewest = tidied, hits
        if not hits:
            break
    return best


def _between_boxes(grid: Grid, plan: Plan, font_size: float) -> dict[Id, Point]:
    """Return the error offsets of boxes that have arrows in front and behind."""
    return {
        id_: offset_towards(
            Shape(0, 0, *grid.sizes[id_]),
            (0, -1) if WAYS[line_side(grid, plan, id_)][0] else (1, 0),
            error_diameter(font_size),
            stem=14,
        )
        for id_ in grid.crowded
    }


def _placed(diagram: Diagram, centres: Mapping[Id, Point], errors: Mapping[Id, Point]) -> Diagram:
    items: list[Item] = [
        replace(diagram.variable[id_], x=float(x), y=float(y), error_offset=errors.get(id_))
        for id_, (x, y) in centres.items()
    ]
    items += [
        replace(link, bend=None, label_at=None)
        for link in diagram.links
        if link.source in centres or link.target in centres
    ]
    return diagram.with_items(items)


def _in_place(
    diagram: Diagram, centres: Mapping[Id, Point], errors: Mapping[Id, Point], font_size: float
) -> dict[Id, Point]:
    """Shift a part to the free place nearest to where it was."""
    old = [diagram.variable[id_] for id_ in centres]
    x = sum(v.x - centres[v.id][0] for v in old) / len(old)
    y = sum(v.y - centres[v.id][1] for v in old) / len(old)
    laid_out = _placed(diagram, centres, errors)
    part = measure(laid_out.without(diagram.variable.keys() - centres.keys()), font_size)
    whole = measure(diagram, font_size)
    own = [*part.shapes.values(), *part.errors.values()]
    room = Shape.filling(hull(shape.bounds for shape in own))
    margin = 2 * font_size
    rest = [s for id_, s in (*whole.shapes.items(), *whole.errors.items()) if id_ not in centres]
    lines = [
        whole.routes[link.id].points(6) for link in diagram.links if link.ends.isdisjoint(centres)
    ]

    def is_free(dx: float, dy: float) -> bool:
        around = room._replace(x=room.x + dx, y=room.y + dy)
        if any(around.overlaps(shape, margin) for shape in rest):
            return False
        return not any(any(map(around.meets, line, line[1:])) for line in lines)

    step, ring = 20, 0
    while True:
        edge = range(-ring, ring + 1)
        cells = {cell for n in edge for m in (-ring, ring) for cell in ((n, m), (m, n))}
        for across, down in sorted(cells, key=lambda cell: (math.hypot(*cell), cell)):
            dx, dy = 2 * round(x / 2) + across * step, 2 * round(y / 2) + down * step
            if is_free(dx, dy):
                return {id_: (cx + dx, cy + dy) for id_, (cx, cy) in centres.items()}
        ring += 1
        if ring % 12 == 0:  # far from home, precision matters less than time
            step, ring = 2 * step, ring // 2

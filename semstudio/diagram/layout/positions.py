"""From a plan to every variable's centre: blocks, then satellites, then what has no arrows."""

import math
from collections import Counter
from itertools import pairwise

from semstudio.diagram.drawing import Id, Point
from semstudio.diagram.geometry.shapes import Bounds, Shape, hull
from semstudio.diagram.layout.grid import Grid, Plan
from semstudio.diagram.layout.indicators import WAYS, Side
from semstudio.diagram.layout.layers import spread


def positions(grid: Grid, plan: Plan, stretch: float = 1.0) -> dict[Id, Point]:
    """Return the centres. `stretch` moves the blocks apart without changing them."""
    placed: dict[Id, Point] = {}
    for block, (x, y) in enumerate(grid.centres(plan)):
        x, y = _rounded(x * stretch), _rounded(y * stretch)
        placed[grid.structure.hubs[block]] = (y, x) if grid.turned else (x, y)
        for id_, (dx, dy) in grid.forms[block][plan.sides[block]].offsets.items():
            placed[id_] = x + dx, y + dy
    for side in WAYS:
        placed |= _satellites(grid, plan, placed, side, stretch)
    return placed | _unlinked(grid, placed)


def line_side(grid: Grid, plan: Plan, box: Id) -> Side:
    """Return the side of an indicator that faces away from its main factor."""
    block = grid.structure.block_of[box]
    if grid.structure.hubs[block] == box:
        return "bottom" if grid.turned else "right"
    return plan.sides[block]


def _satellites(
    grid: Grid, plan: Plan, placed: dict[Id, Point], side: Side, stretch: float
) -> dict[Id, Point]:
    """Return the places of the satellites whose boxes mostly stand on this side."""
    targets = {
        id_: boxes
        for id_, boxes in grid.structure.satellites.items()
        if Counter(line_side(grid, plan, box) for box in boxes).most_common(1)[0][0] == side
    }
    if not targets:
        return {}
    out, sign = (0 if WAYS[side][0] else 1), sum(WAYS[side])
    along, sizes = 1 - out, grid.sizes
    levels = {id_: [placed[box][along] for box in boxes] for id_, boxes in targets.items()}
    wanted = {id_: (min(level) + max(level)) / 2 for id_, level in levels.items()}
    order = sorted(targets, key=wanted.__getitem__)
    gaps = [
        (sizes[one][along] + sizes[other][along]) / 2
        + (20 if len(targets[one]) == 1 else 130 * stretch) * grid.scale
        for one, other in pairwise(order)
    ]
    places = dict(zip(order, spread([wanted[id_] for id_ in order], gaps), strict=True))
    slant = max(abs(level - places[id_]) for id_ in order for level in levels[id_])
    bounds = _bounds(grid, {i: p for i, p in placed.items() if i not in targets})
    # In a column, arrows must be flatter to pass the error terms between the boxes.
    slant *= 0.68 if along else 0.5
    depth = max(90 * grid.scale, slant) * stretch + max(sizes[i][out] for i in order) / 2
    line = _rounded(bounds[out + 2] + depth if sign > 0 else bounds[out] - depth)
    return {
        id_: (line, round(place)) if along else (round(place), line)
        for id_, place in places.items()
    }


def _unlinked(grid: Grid, placed: dict[Id, Point]) -> dict[Id, Point]:
    """Return rows below the model for the variables that are not part of it yet."""
    ids = grid.structure.unlinked
    if not ids:
        return {}
    left, _, right, bottom = _bounds(grid, placed) if placed else (0.0, 0.0, 0.0, 0.0)
    width, height = (_rounded(max(grid.sizes[id_][axis] for id_ in ids) + 24) for axis in (0, 1))
    across = max(int((right - left) // width), math.isqrt(len(ids)), 1)
    x, y = _rounded(left + width / 2 - 12), _rounded(bottom + grid.error_room + height)
    return {id_: (x + n % across * width, y + n // across * height) for n, id_ in enumerate(ids)}


def _bounds(grid: Grid, placed: dict[Id, Point]) -> Bounds:
    return hull(Shape(*centre, *grid.sizes[id_]).bounds for id_, centre in placed.items())


def _rounded(value: float) -> float:
    return 2.0 * math.floor(value / 2 + 0.5)

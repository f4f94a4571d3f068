"""How badly a plan reads, in units of about one crossing."""

import math
from collections.abc import Sequence
from itertools import pairwise

from semstudio.diagram.drawing import Id, Point
from semstudio.diagram.geometry.shapes import cross
from semstudio.diagram.layout.grid import Grid, Plan
from semstudio.diagram.layout.indicators import WAYS

THROUGH_HUB, PAST_HUB, THROUGH_BOXES, THROUGH_FAN = 2.5, 1.0, 9.0, 2.0
"""An arrow can be bent around a hub, but seldom around a line of boxes."""

_Obstacle = tuple[float, float, float, float, float, Id | None]


def score(grid: Grid, plan: Plan, limit: float = math.inf) -> float:
    """Return the plan's cost, or some cost of at least `limit` as soon as that is reached."""
    structure, centres = grid.structure, grid.centres(plan)
    forms = [forms[side] for forms, side in zip(grid.forms, plan.sides, strict=True)]

    def point(block: int, id_: Id) -> Point:
        (x, y), dock = centres[block], forms[block].docks.get(id_)
        return (x + dock[0], y + dock[1]) if dock else (x, y)

    cost = _page(grid, plan, centres) + _order(grid, plan)
    lines = []
    for edges, importance in ((structure.arrows, 1.0), (structure.covariances, 0.2)):
        for one, other, source, target, weight in edges:
            start, end = point(one, source), point(other, target)
            dx, dy = abs(start[0] - end[0]) / grid.scale, abs(start[1] - end[1]) / grid.scale
            # The square centres a variable between its neighbours.
            cost += importance * (dx / 1200 + weight * dy / 1500 + min(dy / 600, 1) * dy / 1200)
            if importance == 1 or plan.columns[one] != plan.columns[other]:
                lines.append((start, end, source, target, max(importance, 0.4)))
    if cost >= limit:
        return cost

    obstacles = _obstacles(grid, plan, centres)
    for n, (start, end, source, target, importance) in enumerate(lines):
        (ax, ay), (bx, by) = start, end
        left, right = (ax, bx) if ax < bx else (bx, ax)
        top, bottom = (ay, by) if ay < by else (by, ay)
        a, b, c, wide, tall = by - ay, ax - bx, ax * by - ay * bx, right - left, bottom - top
        for x, y, across, down, price, owner in obstacles:
            if (
                left - across < x < right + across
                and top - down < y < bottom + down
                and abs(a * x + b * y - c) < across * tall + down * wide
                and owner != source
                and owner != target
            ):
                cost += price * importance
        for first, last, _, _, other_importance in lines[:n]:
            if first != start and last != end and cross(start, end, first, last):
                cost += importance * other_importance
        if cost >= limit:
            break
    return cost


def _obstacles(grid: Grid, plan: Plan, centres: Sequence[Point]) -> list[_Obstacle]:
    """Return each one's centre, half width and height, price, and the variable that may touch it."""
    found: list[_Obstacle] = []
    for block, (x, y) in enumerate(centres):
        hub, (width, height) = grid.structure.hubs[block], grid.hub_sizes[block]
        found.append((x, y, width / 2, height / 2 + 4, THROUGH_HUB, hub))
        if hub not in grid.repeated:
            found.append((x, y, width / 2, height / 2 + 36 * grid.scale, PAST_HUB, hub))
        form = grid.forms[block][plan.sides[block]]
        for bounds, price in ((form.line, THROUGH_BOXES), (form.fan, THROUGH_FAN)):
            if bounds:
                left, top, right, bottom = bounds
                middle = x + (left + right) / 2, y + (top + bottom) / 2
                found.append((*middle, (right - left) / 2, (bottom - top) / 2, price, None))
    return found


def _page(grid: Grid, plan: Plan, centres: Sequence[Point]) -> float:
    """A figure is shrunk until its longer side fits the page."""
    left = top = math.inf
    right = bottom = -math.inf
    for (x, y), forms, side in zip(centres, grid.forms, plan.sides, strict=True):
        x0, y0, x1, y1 = forms[side].extent
        left, top = min(left, x + x0), min(top, y + y0)
        right, bottom = max(right, x + x1), max(bottom, y + y1)
    width, height = (right - left) / grid.scale, (bottom - top) / grid.scale
    return max(width, height) / 400 + (width + height) / 1600


def _order(grid: Grid, plan: Plan) -> float:
    """Return the cost of parting boxes that belong in one line."""
    structure, (columns, rows, sides) = grid.structure, plan
    cost = 0.0
    for one, other in structure.ties:
        across, down = abs(columns[one] - columns[other]), abs(rows[one] - rows[other])
        off_line = across if WAYS[sides[one]][0] else down
        cost += 3.0 if sides[one] != sides[other] else 1.5 * bool(off_line)
        cost += 0.1 * (2 * across + down)
    for line in structure.series:
        for one, other in pairwise(structure.block_of[id_] for id_ in line):
            cost += 6 * min(
                2, abs(rows[other] - rows[one] - 2) + abs(columns[other] - columns[one])
            )
    return cost

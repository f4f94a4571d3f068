"""How badly a plan reads, in units of about one crossing."""

import math
from collections.abc import Sequence
from itertools import pairwise

from semstudio.diagram.drawing import Id, Point
from semstudio.diagram.geometry.shapes import cross
from semstudio.diagram.layout.grid import Grid, Plan
from semstudio.diagram.layout.indicators import WAYS, Side

THROUGH_HUB, PAST_HUB, THROUGH_BOXES, THROUGH_FAN, FROM_BEHIND = 2.5, 1.0, 9.0, 3.5, 5.0
"""An arrow can be bent around a hub, but seldom around a line of boxes."""

_Obstacle = tuple[float, float, float, float, float, Id | None]


def score(grid: Grid, plan: Plan, limit: float = math.inf) -> float:
    """Return the plan's cost, or some cost of at least `limit` as soon as that is reached."""
    structure, centres = grid.structure, grid.centres(plan)
    forms = [forms[side] for forms, side in zip(grid.forms, plan.sides, strict=True)]

    def point(block: int, id_: Id) -> Point:
        (x, y), dock = centres[block], forms[block].docks.get(id_)
        return (x + dock[0], y + dock[1]) if dock else (x, y)

    cost = _page(grid, plan, centres) + _lines(grid, plan) + _habits(grid, plan)
    cost += _uneven(grid, centres)
    lines = []
    for edges, importance in ((structure.arrows, 1.0), (structure.covariances, 0.2)):
        for one, other, source, target, weight in edges:
            start, end = point(one, source), point(other, target)
            dx, dy = abs(start[0] - end[0]) / grid.scale, abs(start[1] - end[1]) / grid.scale
            # The square centres a variable between its neighbours.
            cost += importance * (dx / 1200 + weight * dy / 1500 + min(dy / 600, 1) * dy / 1200)
            cost += _slant(dx, dy, plan.columns[other] - plan.columns[one]) * (importance == 1)
            for block, id_, near, far in ((one, source, start, end), (other, target, end, start)):
                if id_ in forms[block].docks and not _in_front(near, far, plan.sides[block]):
                    cost += FROM_BEHIND * importance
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


def _slant(dx: float, dy: float, columns: int) -> float:
    """A long arrow is best as the figure's base line, and looks like a slip if nearly level."""
    return 0.0 if dy < 1 or columns < 2 else 0.25 + 0.4 * (dy < 0.2 * dx)


def _in_front(dock: Point, other: Point, side: Side) -> bool:
    """Whether an arrow can reach a box in a line without grazing the boxes next to it."""
    (x, y), dx, dy = WAYS[side], dock[0] - other[0], dock[1] - other[1]
    return dx * x + dy * y > 24 + abs(dx * y + dy * x) / 8


def _obstacles(grid: Grid, plan: Plan, centres: Sequence[Point]) -> list[_Obstacle]:
    """Return each one's centre, half width and height, price, and who may touch it."""
    found: list[_Obstacle] = []
    for block, (x, y) in enumerate(centres):
        hub, (width, height) = grid.structure.hubs[block], grid.hub_sizes[block]
        found.append((x, y, width / 2, height / 2 + 4, THROUGH_HUB, hub))
        if not grid.turned and hub not in grid.repeated:
            room = grid.error_room + 8 if grid.structure.boxes[block] else 32 * grid.scale
            found.append((x, y, width / 2, height / 2 + room, PAST_HUB, hub))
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


def _uneven(grid: Grid, centres: Sequence[Point]) -> float:
    """Uneven gaps between repeated measures suggest uneven times, lopsided ones most of all."""
    cost = 0.0
    for line in grid.structure.series:
        levels = [centres[grid.structure.block_of[id_]][1] / grid.scale for id_ in line]
        gaps = [abs(later - earlier) for earlier, later in pairwise(levels)]
        lopsided = max(abs(one - other) for one, other in zip(gaps, reversed(gaps), strict=True))
        cost += (max(gaps) - min(gaps)) / 200 + lopsided / 60
    return cost


def _lines(grid: Grid, plan: Plan) -> float:
    """Return the cost of lines of boxes that are broken up, or in the way."""
    structure, (columns, rows, sides) = grid.structure, plan
    cost = 0.0
    for one, other in structure.ties:
        across, down = abs(columns[one] - columns[other]), abs(rows[one] - rows[other])
        off_line = across if WAYS[sides[one]][0] else down
        cost += 3.0 if sides[one] != sides[other] else 1.5 * bool(off_line)
        cost += 0.1 * (2 * across + down)
    for block, boxes in enumerate(structure.boxes):
        if not grid.crowded.isdisjoint(boxes):  # its satellite needs a clear way from outside
            dx, dy = WAYS[sides[block]]
            depths = [dx * column + dy * row for column, row in zip(columns, rows, strict=True)]
            cost += THROUGH_HUB * (depths[block] < max(depths))
    for edge in structure.covariances:
        if columns[edge.one] == columns[edge.other]:  # a row of boxes between them is in the way
            upper, lower = sorted(edge[:2], key=rows.__getitem__)
            cost += 1.5 * ((sides[upper] == "bottom") + (sides[lower] == "top"))
    for line in structure.series:
        for one, other in pairwise(structure.block_of[id_] for id_ in line):
            cost += 6 * min(
                2, abs(rows[other] - rows[one] - 2) + abs(columns[other] - columns[one])
            )
    return cost


def _habits(grid: Grid, plan: Plan) -> float:
    """Return the small costs of departing from what readers expect."""
    structure, (columns, rows, sides) = grid.structure, plan
    first, last, lowest = min(columns), max(columns), max(rows)
    cost = 0.0
    for block, boxes in enumerate(structure.boxes):
        if boxes:
            column = columns[block]
            usual = "left" if column == first else "right" if column == last else None
            if sides[block] != usual:
                cost += 0.8 if WAYS[sides[block]][0] else 0.7 if usual and boxes[1:] else 0.4
    # A box among the factors of a column is hemmed in by their covariances.
    for column in set(columns):
        members = [block for block in range(len(rows)) if columns[block] == column]
        if levels := [rows[block] for block in members if structure.boxes[block]]:
            between = [block for block in members if min(levels) < rows[block] < max(levels)]
            cost += 2.5 * sum(not structure.boxes[block] for block in between)
    # Within a column, variables keep the order in which they were named.
    above: dict[int, int] = {}
    for column, row in zip(columns, rows, strict=True):
        cost += 0.12 * (row < above.get(column, row))
        above[column] = row
    # Mediators stand above the direct path.
    for one, other, *_ in structure.arrows:
        if columns[other] - columns[one] > 1:
            cost += 0.06 * (min(rows[one], rows[other]) < lowest)
    return cost

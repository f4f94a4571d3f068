"""A grid of what is already drawn, to ask quickly what a label would cover."""

import math
from collections import defaultdict
from itertools import pairwise

from semstudio.diagram.drawing import Id, Point
from semstudio.diagram.geometry.shapes import Route, Shape, unit

SHAPE, HEAD, LINE = 100.0, 40.0, 8.0
"""The costs of covering a shape or a label, an arrowhead, and another arrow's line."""

CLOSE, _MARGIN = 2.4, 16.0
"""The cost of all but touching another line, as at a crossing. It fades out over the margin."""

_CELL = 64.0
_MOST_CELLS = 40
"""Limits the work that one absurdly long line or large shape can cause."""

_Solid = tuple[float, float, float, float, Shape | None, float]
_Piece = tuple[float, float, float, float, float, float, float, Id]


class Obstacles:
    def __init__(self) -> None:
        self._solids: defaultdict[int, list[_Solid]] = defaultdict(list)
        self._pieces: defaultdict[int, list[_Piece]] = defaultdict(list)

    def add_shape(self, shape: Shape, cost: float = SHAPE) -> None:
        left, top, right, bottom = shape.bounds
        solid = left, top, right, bottom, shape if shape.oval else None, cost
        for cell in _cells(left, top, right, bottom):
            self._solids[cell].append(solid)

    def add_arrow(self, owner: Id, route: Route, two_headed: bool) -> None:
        points = route.points(10)
        self._add_head(points[-1], points[-2])
        if two_headed:
            self._add_head(points[0], points[1])
        if len(points) == 2:  # a long slanted line would claim every cell of its bounds
            pieces = min(_MOST_CELLS, int(math.dist(*points) / (3 * _CELL)) + 1)
            points[1:1] = [route.at(n / pieces) for n in range(1, pieces)]
        for (ax, ay), (bx, by) in pairwise(points):
            left, right = (ax, bx) if ax < bx else (bx, ax)
            top, bottom = (ay, by) if ay < by else (by, ay)
            piece = left, top, right, bottom, by - ay, ax - bx, ax * by - ay * bx, owner
            for cell in _cells(left, top, right, bottom):
                self._pieces[cell].append(piece)

    def _add_head(self, tip: Point, behind: Point) -> None:
        dx, dy = unit(tip, behind)
        x, y = tip[0] + 5 * dx, tip[1] + 5 * dy
        solid = x - 6, y - 6, x + 6, y + 6, None, HEAD
        for cell in _cells(x - 6, y - 6, x + 6, y + 6):
            self._solids[cell].append(solid)

    def cost(self, centre: Point, size: Point, owner: Id | None, limit: float = math.inf) -> float:
        """Return what a label would cover, apart from its owner's line, counting up to a limit."""
        (x, y), across, down = centre, size[0] / 2 + 1, size[1] / 2 + 1
        left, top, right, bottom = x - across, y - down, x + across, y + down
        cells, worst = _cells(left, top, right, bottom), 0.0
        for cell in cells:
            for x0, y0, x1, y1, oval, cost in self._solids.get(cell, ()):
                near = x0 < right and left < x1 and y0 < bottom and top < y1
                if near and cost > worst and (not oval or oval.overlaps(Shape(x, y, *size), 2)):
                    worst = cost
        if worst >= limit:
            return worst
        covered, gap = {owner}, _MARGIN
        x_low, y_low, x_high, y_high = left - gap, top - gap, right + gap, bottom + gap
        for cell in _cells(x_low, y_low, x_high, y_high):
            for x0, y0, x1, y1, a, b, c, line in self._pieces.get(cell, ()):
                if y0 > y_high or y_low > y1 or x0 > x_high or x_low > x1 or line in covered:
                    continue
                aside = abs(a * x + b * y - c) - across * abs(a) - down * abs(b)
                aside /= abs(a) + abs(b) or 1.0
                apart = max(aside, y0 - bottom, top - y1, x0 - right, left - x1)
                if apart < 0:
                    covered.add(line)
                    worst += LINE
                    if worst >= limit:
                        return worst
                gap = min(gap, apart)
        return worst + CLOSE * (1 - max(gap, 0.0) / _MARGIN)


def _cells(left: float, top: float, right: float, bottom: float) -> list[int]:
    x0, x1 = int(left // _CELL), int(right // _CELL)
    y0, y1 = int(top // _CELL) << 16, int(bottom // _CELL) << 16
    if x1 - x0 < 2 and y1 - y0 < 2 << 16:  # the usual cases, spelt out for speed
        if y0 == y1:
            return [x0 + y0] if x0 == x1 else [x0 + y0, x1 + y0]
        return [x0 + y0, x0 + y1] if x0 == x1 else [x0 + y0, x1 + y0, x0 + y1, x1 + y1]
    rows = range(y0, y1 + 1, 1 << 16)[:_MOST_CELLS]
    return [x + y for x in range(x0, x1 + 1)[:_MOST_CELLS] for y in rows]

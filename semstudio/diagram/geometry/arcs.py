"""The side and the depth of a covariance that has no bend of its own."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache

from semstudio.diagram.drawing import Point
from semstudio.diagram.geometry.curves import Span, curve
from semstudio.diagram.geometry.ends import Taken, is_crowded, parted
from semstudio.diagram.geometry.shapes import Bounds, Route, Shape, left_of, touches, unit

ROOM = 10.0
"""A line that passes a shape more closely seems to start or end there."""

_CHOICES = ((1.0, 0.0), (0.45, 0.2), (-1.0, 0.3), (-0.45, 0.4), (1.5, 0.5), (0.0, 0.6))
"""Multiples of the usual bend, each with its cost, where a crowded end costs 1."""

_TOUCH, _GRAZE = 10.0, 3.0

_BUDGET = 1000
"""Covariances times shapes, above which only the two sides are tried, to keep a drag smooth."""


@lru_cache(maxsize=2048)
def usual_bend(span: Span, one: Point, other: Point, scale: float) -> tuple[float, bool]:
    """Return a covariance's bend, and whether the free directions at its ends chose its side."""
    source, target, start, end = span
    (dx, dy), (nx, ny), length = unit(start, end), left_of(start, end), math.dist(start, end)
    lean = (one[0] + other[0]) * nx + (one[1] + other[1]) * ny
    facing = one[0] * dx + one[1] * dy, -other[0] * dx - other[1] * dy
    if min(facing) > 0.3 or (max(facing) > 0.9 and min(facing) > -0.1):
        depth = 0.0  # the ends face each other, with no outside between them
    else:
        # The depth grows with the span, so that arcs nest, but slower, so that they stay near.
        clear = max(source.reach(nx, ny), target.reach(nx, ny))
        depth = 8 + 0.4 * clear + 0.47 * length / (1 + length / (1500 * scale))
    return (-depth if lean < -0.2 else depth), abs(lean) > 0.2


class Arcs:
    """Finds clear arcs among these shapes, for a diagram with `count` covariances to bend."""

    def __init__(self, shapes: Iterable[Shape], count: int) -> None:
        self._shapes = sorted(shapes)
        self._xs = [shape.x for shape in self._shapes]
        self._reach = max([shape.width for shape in self._shapes]) / 2
        self._choices = _CHOICES if count * len(self._xs) <= _BUDGET else _CHOICES[:3:2]

    def clearest(self, span: Span, usual: float, taken: Taken) -> Route:
        """Return the usual arc, or another where that passes a shape or ends on a path's end."""
        best, least = curve(span, usual, True), math.inf
        for share, price in self._choices:
            if price >= least:
                break
            # A straight line has no depth to scale, so its alternatives take one from its length.
            bend = share * usual if usual or share == 1 else share * math.dist(*span[2:]) / 3
            plain = curve(span, bend, True)
            crowded = is_crowded(plain.start, taken[0]) + is_crowded(plain.end, taken[1])
            if price + crowded >= least:
                continue
            route = parted(plain, span, taken) if crowded else plain
            left, top, right, bottom = _surroundings(route)
            first = bisect_left(self._xs, left - self._reach)
            last = bisect_right(self._xs, right + self._reach)
            near = [
                s for s in self._shapes[first:last] if top - s[3] / 2 < s[1] < bottom + s[3] / 2
            ]
            if (cost := price + crowded + _blocked(route, span, tuple(near))) < least:
                best, least = route, cost
        return best


@lru_cache(maxsize=4096)
def _surroundings(route: Route) -> Bounds:
    left, top, right, bottom = route.bounds
    return left - ROOM, top - ROOM, right + ROOM, bottom + ROOM


@lru_cache(maxsize=2048)
def _blocked(route: Route, span: Span, near: tuple[Shape, ...]) -> float:
    left, _, right, _ = _surroundings(route)
    others = [s for s in near if left - s[2] / 2 < s[0] < right + s[2] / 2 and s not in span[:2]]
    points, cost = route.points(8) if others else [], 0.0
    for shape in others:
        if touches(shape, points, ROOM):
            cost += _TOUCH if touches(shape, points, 2.0) else _GRAZE
            if cost >= 2 * _TOUCH:  # such an arc is bad enough not to count on
                break
    return cost

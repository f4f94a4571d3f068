"""Keeps arrow ends apart on an outline: a head on a path's tail makes it look two-headed."""

import math
from functools import lru_cache
from itertools import repeat

from semstudio.diagram.drawing import Point
from semstudio.diagram.geometry.curves import Span
from semstudio.diagram.geometry.shapes import Route, Shape, unit

APART = 13.0
"""The distance at which a head clearly belongs to its own line."""

_STEP, _STEPS = 4.5, 14

Taken = tuple[tuple[Point, ...], tuple[Point, ...]]
"""The ends of other arrows that a route must avoid, on its source and on its target."""


def is_crowded(end: Point, taken: tuple[Point, ...]) -> bool:
    return bool(taken) and _room(end, taken) < APART


def _room(end: Point, taken: tuple[Point, ...]) -> float:
    return min(map(math.dist, repeat(end), taken))


@lru_cache(maxsize=4096)
def parted(route: Route, span: Span, taken: Taken) -> Route:
    """Return the route with each crowded end slid along its outline to a free place."""
    start, first, second, end = route
    if not is_crowded(start, taken[0]) and not is_crowded(end, taken[1]):
        return route
    start = _slid(span.source, start, first, taken[0])
    end = _slid(span.target, end, second, taken[1])
    return Route.line(start, end) if route.straight else Route(start, first, second, end)


def _slid(shape: Shape, end: Point, towards: Point, taken: tuple[Point, ...]) -> Point:
    """Return the nearest free place from which the arrow still leads outwards, or the freest."""
    if not (shape.width and shape.height and is_crowded(end, taken)):
        return end
    best, most = end, _room(end, taken)
    places = {1: end, -1: end}
    for _ in range(_STEPS):
        for way, (x, y) in list(places.items()):
            dx, dy = unit(shape.centre, (x, y))
            place = places[way] = shape.edge((x - way * _STEP * dy, y + way * _STEP * dx))
            dx, dy = unit(place, towards)
            if shape.contains((place[0] + 10 * dx, place[1] + 10 * dy), 2):
                del places[way]
            elif (room := _room(place, taken)) >= APART:
                return place
            elif room > most:
                best, most = place, room
    return best

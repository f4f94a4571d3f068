"""The route of one arrow between two shapes."""

import math
from functools import lru_cache
from typing import NamedTuple

from semstudio.diagram.drawing import Point
from semstudio.diagram.geometry.shapes import Route, Shape, left_of


class Span(NamedTuple):
    """The shapes that an arrow joins, and the point in or on each that it aims at."""

    source: Shape
    target: Shape
    start: Point
    end: Point


@lru_cache(maxsize=4096)
def span_of(source: Shape, target: Shape, leave: Point | None, enter: Point | None) -> Span:
    """`leave` and `enter` are directions of the sides whose middles the arrow must use."""
    return Span(source, target, _aim(source, target, leave), _aim(target, source, enter))


def _aim(shape: Shape, other: Shape, side: Point | None) -> Point:
    x, y, width, height, oval = shape
    if side is not None:
        return x + side[0] * width / 2, y + side[1] * height / 2
    if oval:
        return x, y
    # Aimed at its centre, a slanted arrow would graze the neighbours of a long box.
    slack = max(0.0, (width - height) / 2)
    return x + max(-slack, min(slack, (other.x - x) / 2)), y


@lru_cache(maxsize=4096)
def curve(span: Span, bend: float, bow: bool = False) -> Route:
    """Return the route whose middle lies `bend` to the left. A bow has fuller shoulders."""
    source, target, start, end = span
    if not bend:
        return Route.line(_exit(source, start, end), _exit(target, end, start))
    (ax, ay), (bx, by), (nx, ny) = start, end, left_of(start, end)
    length = math.dist(start, end) or 1.0
    # A short bow leaves at a slant, so that its heads stay apart from those of the longer ones.
    slant = min(0.25, 2.4 * (min(source.reach(nx, ny), target.reach(nx, ny)) / length) ** 2)
    along = max(slant if bow else 0.0, 1 / 3 - abs(bend) / length * (3.0 if bow else 1.0))
    dx, dy = (bx - ax) * along, (by - ay) * along
    nx, ny = nx * bend * 4 / 3, ny * bend * 4 / 3  # the middle gets 3/4 of the controls' offset
    whole = Route(start, (ax + dx + nx, ay + dy + ny), (bx - dx + nx, by - dy + ny), end)
    return _part(whole, _crossing(whole, source, 0.0), _crossing(whole, target, 1.0))


def _exit(shape: Shape, inside: Point, towards: Point) -> Point:
    if shape.oval:
        return shape.edge(towards)
    left, top, right, bottom = shape.bounds
    x, y = inside
    dx, dy = towards[0] - x, towards[1] - y
    share = min(
        ((right if dx > 0 else left) - x) / dx if dx else 1.0,
        ((bottom if dy > 0 else top) - y) / dy if dy else 1.0,
        1.0,
    )
    return x + share * dx, y + share * dy


def _crossing(route: Route, shape: Shape, inside: float) -> float:
    """Return where the curve leaves the shape, between one of its ends and its middle."""
    outside = 0.5
    for _ in range(13):
        middle = (inside + outside) / 2
        if shape.contains(route.at(middle)):
            inside = middle
        else:
            outside = middle
    return inside


def _part(route: Route, first: float, last: float) -> Route:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = route

    def handle(t: float) -> Point:
        a, b, c = ((1 - t) ** 2, 2 * t * (1 - t), t * t)
        dx = a * (x1 - x0) + b * (x2 - x1) + c * (x3 - x2)
        dy = a * (y1 - y0) + b * (y2 - y1) + c * (y3 - y2)
        return dx * (last - first), dy * (last - first)

    (ax, ay), (bx, by) = route.at(first), route.at(last)
    (ux, uy), (vx, vy) = handle(first), handle(last)
    return Route((ax, ay), (ax + ux, ay + uy), (bx - vx, by - vy), (bx, by))

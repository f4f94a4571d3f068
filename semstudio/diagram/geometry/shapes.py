"""Boxes, ovals and curves, with the questions that drawing and picking ask of them."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from semstudio.diagram.drawing import Point

Bounds = tuple[float, float, float, float]
"""Left, top, right, bottom."""


class Shape(NamedTuple):
    """A box or an oval around the centre (x, y)."""

    x: float
    y: float
    width: float
    height: float
    oval: bool = False

    @classmethod
    def filling(cls, bounds: Bounds) -> "Shape":
        left, top, right, bottom = bounds
        return cls((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def bounds(self) -> Bounds:
        x, y, width, height, _ = self
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2

    def contains(self, point: Point, margin: float = 0.0) -> bool:
        x, y, width, height, oval = self
        dx, dy = abs(point[0] - x), abs(point[1] - y)
        across, down = width / 2 + margin, height / 2 + margin
        if dx > across or dy > down:
            return False
        return not oval or math.hypot(dx * down, dy * across) <= across * down

    def reach(self, dx: float, dy: float) -> float:
        """Return how many steps of (dx, dy) lead from the centre to the outline."""
        if self.width <= 0 or self.height <= 0:
            return 0.0
        across, down = abs(dx) / self.width, abs(dy) / self.height
        share = math.hypot(across, down) if self.oval else max(across, down)
        return 0.5 / share if share > 1e-12 else 0.0

    def edge(self, towards: Point) -> Point:
        """Return where the ray from the centre to a point meets the outline."""
        dx, dy = towards[0] - self.x, towards[1] - self.y
        steps = self.reach(dx, dy)
        return self.x + dx * steps, self.y + dy * steps

    def meets(self, one: Point, other: Point, margin: float = 0.0) -> bool:
        """Whether the straight line between two points comes within the margin of the shape."""
        x, y, width, height, oval = self
        across, down = width / 2 + margin, height / 2 + margin
        ax, ay, bx, by = one[0] - x, one[1] - y, other[0] - x, other[1] - y
        if (ax >= across and bx >= across) or (ax <= -across and bx <= -across):
            return False
        if (ay >= down and by >= down) or (ay <= -down and by <= -down):
            return False
        if not oval:
            return abs(ax * by - ay * bx) <= across * abs(by - ay) + down * abs(bx - ax)
        if across <= 0 or down <= 0:
            return False
        return _to_line((0.0, 0.0), (ax / across, ay / down), (bx / across, by / down)) < 1

    def overlaps(self, other: "Shape", margin: float = 0.0) -> bool:
        """Whether the shapes come within the margin. Of two ovals the second counts as a box."""
        dx = abs(other.x - self.x) - other.width / 2 - margin
        dy = abs(other.y - self.y) - other.height / 2 - margin
        if dx >= self.width / 2 or dy >= self.height / 2:
            return False
        if self.oval:
            return self.contains((self.x + max(dx, 0), self.y + max(dy, 0)))
        return not other.oval or other.overlaps(self, margin)


class Route(NamedTuple):
    """A cubic Bézier curve from one outline to another."""

    start: Point
    control1: Point
    control2: Point
    end: Point

    @classmethod
    def line(cls, start: Point, end: Point) -> "Route":
        (x, y), dx, dy = start, (end[0] - start[0]) / 3, (end[1] - start[1]) / 3
        return cls(start, (x + dx, y + dy), (x + 2 * dx, y + 2 * dy), end)

    def at(self, t: float) -> Point:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self
        s = 1 - t
        a, b, c, d = s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t
        return a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3

    def left(self, t: float) -> Point:
        """Return the unit vector to the left of the way, as seen on the screen."""
        return left_of(self.at(t - 0.01), self.at(t + 0.01))

    @property
    def straight(self) -> bool:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self
        dx, dy = x3 - x0, y3 - y0
        off = abs((x1 - x0) * dy - (y1 - y0) * dx) + abs((x2 - x0) * dy - (y2 - y0) * dx)
        return off < 0.2 * math.hypot(dx, dy)

    def points(self, pieces: int = 12) -> list[Point]:
        """Return the corners of straight pieces that follow the curve. A line is one piece."""
        if self.straight:
            return [self.start, self.end]
        return [self.at(n / pieces) for n in range(pieces + 1)]

    @property
    def bounds(self) -> Bounds:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self
        (left, right), (top, bottom) = _range(x0, x1, x2, x3), _range(y0, y1, y2, y3)
        return left, top, right, bottom

    def distance(self, point: Point) -> float:
        return min(_to_line(point, one, other) for one, other in pairwise(self.points(32)))


def unit(start: Point, end: Point) -> Point:
    """Return the way from start to end at length 1, or no way if they coincide."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = math.hypot(dx, dy) or 1.0
    return dx / length, dy / length


def cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether the line from a to b crosses the one from c to d. A shared end is no crossing."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = a, b, c, d
    ux, uy = bx - ax, by - ay
    if (ux * (cy - ay) - uy * (cx - ax)) * (ux * (dy - ay) - uy * (dx - ax)) >= 0:
        return False
    vx, vy = dx - cx, dy - cy
    return (vx * (ay - cy) - vy * (ax - cx)) * (vx * (by - cy) - vy * (bx - cx)) < 0


def touches(shape: Shape, points: Sequence[Point], margin: float) -> bool:
    """Whether the line through the points comes within the margin of the shape."""
    x, y, width, height, _ = shape
    left, right = x - width / 2 - margin, x + width / 2 + margin
    top, bottom = y - height / 2 - margin, y + height / 2 + margin
    for one, other in pairwise(points):
        if (
            (one[1] > top or other[1] > top)
            and (one[1] < bottom or other[1] < bottom)
            and (one[0] > left or other[0] > left)
            and (one[0] < right or other[0] < right)
            and shape.meets(one, other, margin)
        ):
            return True
    return False


def hull(boxes: Iterable[Bounds]) -> Bounds:
    """Return the bounds of one or more bounds."""
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


def left_of(start: Point, end: Point) -> Point:
    """Return the unit vector to the left of the way from start to end; up if there is no way."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = math.hypot(dx, dy)
    return (dy / length, -dx / length) if length > 1e-9 else (0.0, -1.0)


def _to_line(point: Point, one: Point, other: Point) -> float:
    px, py, dx, dy = point[0] - one[0], point[1] - one[1], other[0] - one[0], other[1] - one[1]
    t = (px * dx + py * dy) / (dx * dx + dy * dy or 1.0)
    t = 0.0 if t < 0 else 1.0 if t > 1 else t
    return math.hypot(px - t * dx, py - t * dy)


def _range(p0: float, p1: float, p2: float, p3: float) -> tuple[float, float]:
    """Return the least and the greatest value of one coordinate of a curve."""
    low, high = (p0, p3) if p0 < p3 else (p3, p0)
    if low <= p1 <= high and low <= p2 <= high:
        return low, high
    # The roots of the derivative at² + 2bt + c, in the form that stays exact as a goes to 0.
    a, b, c = p3 - p0 + 3 * (p1 - p2), p0 - 2 * p1 + p2, p1 - p0
    q = -(b + math.copysign(math.sqrt(max(b * b - a * c, 0.0)), b))
    for t in (q / a if a else 0.0, c / q if q else 0.0):
        if 0 < t < 1:
            value = p0 + t * (3 * c + t * (3 * b + t * a))
            low, high = min(low, value), max(high, value)
    return low, high

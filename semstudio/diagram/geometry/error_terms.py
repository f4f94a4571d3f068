"""Where an error term stands beside its variable."""

import math
from functools import lru_cache
from typing import NamedTuple

from semstudio.diagram.drawing import Point
from semstudio.diagram.geometry.shapes import Route, Shape, unit

STEM = 16.0
"""The length of an error term's arrow."""

_SLANT = math.sqrt(0.5)
DIRECTIONS: dict[Point, float] = {
    (0.0, -1.0): 0.0,
    (1.0, 0.0): 0.04,
    (0.0, 1.0): 0.08,
    (-1.0, 0.0): 0.12,
    (_SLANT, -_SLANT): 0.5,
    (_SLANT, _SLANT): 0.54,
    (-_SLANT, -_SLANT): 0.58,
    (-_SLANT, _SLANT): 0.62,
}
"""The sides and corners that an error term may take, each with its cost when all are free."""


class Surroundings(NamedTuple):
    """What an error term must keep away from, and what it leans towards.

    Attributes:
        arrows: the variable's paths, each as its tip at the variable and a point further along.
        shapes: the other shapes nearby.
        partners: the centres of the variables that it covaries with.
    """

    arrows: tuple[tuple[Point, Point], ...]
    shapes: tuple[Shape, ...]
    partners: tuple[Point, ...]


def offset_towards(shape: Shape, direction: Point, diameter: float, stem: float = STEM) -> Point:
    """Return the offset of an error term that stands off the shape in a direction of length 1."""
    dx, dy = direction
    if shape.oval or not (dx and dy):
        distance = shape.reach(dx, dy) + stem + diameter / 2
        return round(dx * distance), round(dy * distance)
    distance = stem + diameter / 2
    across, down = math.copysign(shape.width / 2 - 8, dx), math.copysign(shape.height / 2, dy)
    return round(across + dx * distance), round(down + dy * distance)


@lru_cache(maxsize=2048)
def error_term(shape: Shape, offset: Point, diameter: float) -> tuple[Shape, Route]:
    """Return the circle and its arrow."""
    circle = Shape(shape.x + offset[0], shape.y + offset[1], diameter, diameter, True)
    tip = shape.edge(circle.centre)
    return circle, Route.line(circle.edge(tip), tip)


@lru_cache(maxsize=2048)
def freest_offset(shape: Shape, diameter: float, around: Surroundings) -> Point:
    ways = [unit(shape.centre, further) for _, further in around.arrows]
    # Where all arrows come from one side, the opposite one wins. Otherwise partners draw it.
    pull_x, pull_y = (-sum(way[axis] for way in ways) / len(ways) for axis in (0, 1))
    share = (0.9 if math.hypot(pull_x, pull_y) < 0.7 else 0.3) / max(1, len(around.partners))
    for partner in around.partners:
        dx, dy = unit(shape.centre, partner)
        if math.dist(partner, shape.centre) > 2 * (shape.reach(dx, dy) + STEM + diameter) + 50:
            pull_x, pull_y = pull_x + share * dx, pull_y + share * dy

    def cost(direction: Point) -> float:
        (dx, dy), (x, y) = direction, offset_towards(shape, direction, diameter)
        circle = Shape(shape.x + x, shape.y + y, diameter, diameter, True)
        return (
            DIRECTIONS[direction]
            - (dx * pull_x + dy * pull_y)
            + 6 * max(0.0, max(dx * ux + dy * uy for ux, uy in ways) - 0.4) ** 2
            + 4 * sum(circle.meets(tip, further, 4) for tip, further in around.arrows)
            + 8 * sum(other.overlaps(circle, 3) for other in around.shapes)
        )

    return offset_towards(shape, min(DIRECTIONS, key=cost), diameter)

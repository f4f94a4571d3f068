"""Bends an arrow around what it would run through."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from semstudio.diagram.drawing import Covariance, Diagram, Id, Path, Point
from semstudio.diagram.geometry.arcs import ROOM
from semstudio.diagram.geometry.ends import APART
from semstudio.diagram.geometry.measure import Geometry, bend_through, measure
from semstudio.diagram.geometry.shapes import Bounds, Route, Shape, cross, touches

CLEARANCE = 3.0
"""An arrow that comes nearer to a shape seems to touch it."""

HIT = 100.0
"""The cost of running through a shape, where crossing a path costs 1."""

_GRAZE, _NEAR, _JOINED = 6.0, 1.2, 8.0
"""The costs of passing a shape without room and with little, and of ending on another end."""

_DEPTHS = (14, 26, 38, 50, 64, 80, 98, 118, 140, 166, 196, 230, 270, 320, 380, 450, 540, 660, 820)


def steer(diagram: Diagram, link_id: Id, font_size: float = 14.0) -> Diagram:
    """Give the link a bend if it runs through or along an unrelated shape and a bend can help."""
    link = diagram.items[link_id]
    if not isinstance(link, Path | Covariance):
        return diagram
    scene = Scene(diagram, measure(diagram, font_size))
    if not scene.hits(link, margin=ROOM):
        return diagram
    bend, _ = scene.best_bend(link, scene.cost(link, scene.geometry.routes[link_id]) - 0.5)
    return diagram if bend is None else diagram.with_items([replace(link, bend=bend)])


class Scene:
    """What an arrow can run into. Error terms of the variables in `yielding` do not count."""

    def __init__(self, diagram: Diagram, geometry: Geometry, yielding: Iterable[Id] = ()) -> None:
        self.geometry = geometry
        errors = geometry.errors.keys() - set(yielding)
        shapes = [*geometry.shapes.values(), *(geometry.errors[id_] for id_ in errors)]
        self._shapes = [(*shape.bounds, shape) for shape in shapes]
        self._paths: dict[Id, tuple[Bounds, list[Point]]] = {}
        for path in diagram.paths:
            self.update(path, geometry.routes[path.id])

    def update(self, path: Path, route: Route) -> None:
        self._paths[path.id] = route.bounds, route.points(6)

    def hits(
        self, link: Path | Covariance, route: Route | None = None, margin: float = CLEARANCE
    ) -> int:
        """Return how many shapes other than its ends the link runs through."""
        route = route or self.geometry.routes[link.id]
        return len(self._near(link, route, route.points(16), margin))

    def paths_through(self, shape: Shape, margin: float = CLEARANCE) -> int:
        left, top, right, bottom = shape.bounds
        left, top, right, bottom = left - margin, top - margin, right + margin, bottom + margin
        return sum(
            touches(shape, points, margin)
            for (x0, y0, x1, y1), points in self._paths.values()
            if x0 < right and left < x1 and y0 < bottom and top < y1
        )

    def crossings(self, link_id: Id | None, route: Route) -> int:
        """Return how many paths the route crosses."""
        left, top, right, bottom = route.bounds
        near = [
            piece
            for id_, ((x0, y0, x1, y1), points) in self._paths.items()
            if x0 < right and left < x1 and y0 < bottom and top < y1 and id_ != link_id
            for piece in pairwise(points)
        ]
        return sum(cross(*own, *piece) for own in pairwise(route.points(5)) for piece in near)

    def cost(self, link: Path | Covariance, route: Route, limit: float = math.inf) -> float:
        """Return how bad a route is, or some cost of at least `limit` once that is reached."""
        points, cost = route.points(16), 0.0
        for shape in self._near(link, route, points, 15.0, limit / HIT):
            if touches(shape, points, CLEARANCE + 1):
                cost += HIT
            else:
                cost += _GRAZE if touches(shape, points, ROOM) else _NEAR
        taken = self.geometry.taken.get(link.id, ((), ()))
        for end, others in zip((route.start, route.end), taken, strict=True):
            cost += _JOINED * any(math.dist(end, other) < 0.7 * APART for other in others)
        return cost if cost >= limit else cost + self.crossings(link.id, route)

    def best_bend(self, link: Path | Covariance, limit: float) -> tuple[float | None, float]:
        """Return the best bend and its cost, or None if none costs less than `limit`."""
        span, bow = self.geometry.spans[link.id], isinstance(link, Covariance)
        length = math.dist(span.start, span.end)
        # Of two equal bends, the one on the link's present side comes first.
        side = (
            -1
            if bend_through(self.geometry, link, self.geometry.routes[link.id].at(0.5)) < 0
            else 1
        )
        best = None
        for depth in _DEPTHS:
            price = depth / max(60.0, length / 8)
            if price >= limit or depth > 120 + (length if bow else length / 2):
                break
            for bend in (side * depth, -side * depth):
                cost = price + self.cost(link, self.geometry.bent(link, bend), limit - price)
                if cost < limit:
                    best, limit = float(bend), cost
        return best, limit

    def _near(
        self,
        link: Path | Covariance,
        route: Route,
        points: Sequence[Point],
        margin: float,
        most: float = math.inf,
    ) -> list[Shape]:
        """Return the shapes within the margin, stopping once `most` of them are touched."""
        source, target, _, _ = self.geometry.spans[link.id]
        left, top, right, bottom = route.bounds
        left, top, right, bottom = left - margin, top - margin, right + margin, bottom + margin
        found = []
        for x0, y0, x1, y1, shape in self._shapes:
            if (
                y0 < bottom
                and top < y1
                and x0 < right
                and left < x1
                and shape != source
                and shape != target
                and touches(shape, points, margin)
            ):
                found.append(shape)
                if most < math.inf and touches(shape, points, CLEARANCE + 1):
                    most -= 1
                    if most <= 0:
                        break
        return found

"""Where the numbers stand: on their own arrow, in line with their siblings, covering nothing."""

import math
from collections.abc import Iterator, Mapping
from typing import Literal

from semstudio.diagram.drawing import Covariance, Diagram, Id, Link, Point
from semstudio.diagram.geometry.measure import Geometry
from semstudio.diagram.geometry.obstacles import CLOSE, HEAD, LINE, Obstacles
from semstudio.diagram.geometry.shapes import Route, Shape, unit

LabelKey = tuple[Id, Literal["link", "variance", "mean"]]

Placement = tuple[float, float]
"""For a link, a share of its way and a distance to its left. For a variable, an offset from its
centre, or from that of its error term for an error variance."""

Sizes = Mapping[LabelKey, tuple[float, float]]

_SHARES = (0.5, 0.43, 0.57, 0.36, 0.64, 0.29, 0.71, 0.22, 0.78, 0.15, 0.85)
_LAST_SHARES = tuple(n / 32 for n in range(3, 30))
_ON_LINK = sorted(
    [(4 * abs(share - 0.5), share, 0.0) for share in _SHARES]
    + [(CLOSE + 4 * abs(share - 0.5), share, 0.0) for share in _LAST_SHARES]
    + [(4 + 4 * abs(share - 0.5), share, side) for share in _SHARES for side in (1.0, -1.0)]
    + [
        (2 * LINE + 4 * abs(share - 0.5) + 3 * abs(side), share, side)
        for share in _LAST_SHARES
        for side in (1.0, -1.0, 1.8, -1.8)
    ]
)
"""The places to try, best first: their cost, their share of the way, and the steps to the left."""

_FAN_LEVELS = (0.5, 0.4, 0.3, 0.6, 0.22)
"""How far from the indicators a factor's loadings may line up, as shares of the way."""

_AROUND = ((0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0))


def place_labels(
    diagram: Diagram,
    geometry: Geometry,
    sizes: Sizes,
    keep: Mapping[LabelKey, Placement] | None = None,
) -> dict[LabelKey, Placement]:
    """Return a place for each key of `sizes`. A link's `label_at` wins, then `keep`."""
    placed = {key: keep[key] for key in sizes if key in keep} if keep else {}
    for link in diagram.links:
        if link.label_at is not None and (link.id, "link") in sizes:
            placed[link.id, "link"] = link.label_at
    if len(placed) < len(sizes):
        _Placer(diagram, geometry, sizes, placed).place_the_rest()
    return {key: placed[key] for key in sizes}


def label_box(
    geometry: Geometry, key: LabelKey, placement: Placement, size: tuple[float, float]
) -> Shape:
    if key[1] == "link":
        return Shape(*_on_route(geometry.routes[key[0]], *placement), *size)
    anchor = _anchor(geometry, key)
    return Shape(anchor.x + placement[0], anchor.y + placement[1], *size)


def placement_at(geometry: Geometry, link_id: Id, point: Point) -> Placement:
    """Return the placement that puts a link's label at a point, or as near as its ends allow."""
    route, share = geometry.routes[link_id], 0.5
    for step in (1 / 32, 1 / 512, 1 / 8192):
        near = [min(1.0, max(0.0, share + n * step)) for n in range(-16, 17)]
        share = min(near, key=lambda t: math.dist(route.at(t), point))
    (x, y), (nx, ny) = route.at(share), route.left(share)
    return share, (point[0] - x) * nx + (point[1] - y) * ny


def _on_route(route: Route, share: float, left: float) -> Point:
    x, y = route.at(share)
    if not left:
        return x, y
    nx, ny = route.left(share)
    return x + nx * left, y + ny * left


def _anchor(geometry: Geometry, key: LabelKey) -> Shape:
    circle = geometry.errors.get(key[0]) if key[1] == "variance" else None
    return circle or geometry.shapes[key[0]]


class _Placer:
    """Places labels one after another, those with the least choice first."""

    def __init__(
        self, diagram: Diagram, geometry: Geometry, sizes: Sizes, placed: dict[LabelKey, Placement]
    ) -> None:
        self.diagram, self.geometry, self.sizes, self.placed = diagram, geometry, sizes, placed
        self.obstacles = Obstacles()
        for shape in (*geometry.shapes.values(), *geometry.errors.values()):
            self.obstacles.add_shape(shape)
        for route in geometry.error_routes.values():
            stem = Shape.filling(route.bounds)
            self.obstacles.add_shape(Shape(stem.x, stem.y, stem.width + 7, stem.height + 7), HEAD)
        for link in diagram.links:
            route = geometry.routes[link.id]
            self.obstacles.add_arrow(link.id, route, isinstance(link, Covariance))
        for key, placement in list(placed.items()):
            self._put(key, placement)

    def place_the_rest(self) -> None:
        routes = self.geometry.routes
        for axis, fan in self._fans():
            self._line_up(fan, axis)
        links = [link.id for link in self.diagram.links if self._waits(link)]
        for id_ in sorted(links, key=lambda i: math.dist(routes[i].start, routes[i].at(0.5))):
            self._put((id_, "link"), self._along(id_))
        for key in sorted(
            self.sizes.keys() - self.placed.keys(), key=lambda k: (k[1] == "mean", k)
        ):
            self._put(key, self._beside(key))

    def _waits(self, link: Link) -> bool:
        return (link.id, "link") in self.sizes and (link.id, "link") not in self.placed

    def _put(self, key: LabelKey, placement: Placement) -> None:
        self.placed[key] = placement
        self.obstacles.add_shape(label_box(self.geometry, key, placement, self.sizes[key]))

    def _fans(self) -> Iterator[tuple[int, list[Id]]]:
        """Yield the loadings of one factor that end in one column (axis 0) or row (axis 1)."""
        for loadings in self.diagram.loadings.values():
            lines: dict[tuple[int, int], list[Id]] = {}
            for path in loadings:
                route = self.geometry.routes[path.id]
                if self._waits(path) and route.straight:
                    for axis in (0, 1):
                        if abs(route.end[axis] - route.start[axis]) > 30:
                            lines.setdefault((axis, round(route.end[axis])), []).append(path.id)
            yield from ((axis, fan) for (axis, _), fan in lines.items() if len(fan) > 1)

    def _line_up(self, fan: list[Id], axis: int) -> None:
        """Put a fan's labels in the line that covers least. Those that do not fit there wait."""
        routes = self.geometry.routes
        ways = {id_: abs(routes[id_].end[axis] - routes[id_].start[axis]) for id_ in fan}
        shortest = min(ways.values())

        def cost(id_: Id, level: float) -> float:
            centre = routes[id_].at(1 - level * shortest / ways[id_])
            return self.obstacles.cost(centre, self.sizes[id_, "link"], id_, LINE)

        best, least = 0.5, math.inf
        for level in _FAN_LEVELS:
            # Siblings are always close, so nearness counts only against a much freer level.
            total = sum(min(cost(id_, level), LINE) for id_ in fan) + len(fan) * (level != 0.5)
            if total < least:
                best, least = level, total
            if least <= len(fan):
                break
        for id_ in fan:
            if (id_, "link") not in self.placed and cost(id_, best) < LINE:
                self._put((id_, "link"), (1 - best * shortest / ways[id_], 0.0))

    def _along(self, id_: Id) -> Placement:
        route, size = self.geometry.routes[id_], self.sizes[id_, "link"]
        best, least = (0.5, 0.0), math.inf
        for cost, share, side in _ON_LINK:
            if cost >= least:
                break
            left = 0.0
            if side:
                nx, ny = route.left(share)
                left = side * ((abs(nx) * size[0] + abs(ny) * size[1]) / 2 + 2)
            cost += self.obstacles.cost(_on_route(route, share, left), size, id_, least - cost)
            if cost < least:
                best, least = (share, left), cost
        return best

    def _beside(self, key: LabelKey) -> Placement:
        anchor, size = _anchor(self.geometry, key), self.sizes[key]
        shape, circle = self.geometry.shapes[key[0]], self.geometry.errors.get(key[0])
        # The error term marks the free side, and gives all indicators of a line the same choice.
        out_x, out_y = unit(shape.centre, circle.centre) if circle else (0.0, 0.0)
        if anchor is shape:
            out_x = 0.0  # a label to the left or right of a variable would stand among its arrows
        sides = sorted(
            _AROUND, key=lambda s: -round((s[0] * out_x + s[1] * out_y) / math.hypot(*s), 1)
        )
        best, least = (0.0, 0.0), math.inf
        for ring, gap in enumerate((2.5, 12, 24)):
            for side in sides:
                if least <= 3 * ring:
                    return best
                x, y = _next_to(anchor, size, side, gap)
                cost = self.obstacles.cost((anchor.x + x, anchor.y + y), size, None)
                # Standing like its siblings matters more than a line that is merely near.
                cost = 3 * ring + (cost if cost >= LINE else 0.0)
                if cost < least:
                    best, least = (x, y), cost
        return best


def _next_to(shape: Shape, size: Point, side: Point, gap: float) -> Placement:
    (dx, dy), across, down = side, shape.width / 2, shape.height / 2
    if dx and dy:
        # Off a box's corner, a label could as well belong to the next box, so it stays tucked in.
        across, down = (0.72 * across, 0.72 * down) if shape.oval else (5.0, down)
    return dx * (across + size[0] / 2 + gap), dy * (down + size[1] / 2 + gap)

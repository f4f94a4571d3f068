"""From a diagram to its shapes and routes.

This runs on every frame of a drag, so the costly parts are functions of a few frozen values and
are remembered: only what touches a moved variable is worked out again.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from semstudio.diagram.drawing import Covariance, Diagram, Id, Link, Point
from semstudio.diagram.geometry.arcs import Arcs, usual_bend
from semstudio.diagram.geometry.curves import Span, curve, span_of
from semstudio.diagram.geometry.ends import Taken, parted
from semstudio.diagram.geometry.error_terms import (
    STEM,
    Surroundings,
    error_term,
    freest_offset,
    offset_towards,
)
from semstudio.diagram.geometry.shapes import Route, Shape, left_of, unit
from semstudio.diagram.geometry.sizes import measurement, spacing, variable_sizes

_ACROSS, _DOWN = 0, 1

_Tips = dict[Id, list[tuple[Route, bool]]]
"""The routes of each variable's paths, and whether they start there."""


@dataclass(frozen=True)
class Geometry:
    """Where everything lies, by id.

    Attributes:
        errors, error_routes: each endogenous variable's error term and its arrow.
        routes: every path and covariance.
        spans: what each route joins, from which it can be bent anew.
        taken: the ends of other arrows that a route keeps away from, if there are any.
    """

    shapes: dict[Id, Shape]
    errors: dict[Id, Shape] = field(default_factory=dict)
    error_routes: dict[Id, Route] = field(default_factory=dict)
    routes: dict[Id, Route] = field(default_factory=dict)
    spans: dict[Id, Span] = field(default_factory=dict)
    taken: dict[Id, Taken] = field(default_factory=dict)

    def bent(self, link: Link, bend: float) -> Route:
        """Return the route that the link would take with this bend."""
        span = self.spans[link.id]
        route = curve(span, bend, isinstance(link, Covariance))
        return parted(route, span, self.taken[link.id]) if link.id in self.taken else route


def measure(diagram: Diagram, font_size: float = 14.0, error_circles: bool = True) -> Geometry:
    """Without `error_circles`, an error term is a shape of no size at the tail of its arrow."""
    sizes = variable_sizes(diagram, font_size)
    geometry = Geometry({v.id: Shape(v.x, v.y, *sizes[v.id], v.latent) for v in diagram.variables})
    tips, behind = _route_paths(diagram, geometry, spacing(font_size))
    _place_errors(diagram, geometry, tips, behind, error_diameter(font_size), error_circles)
    _route_covariances(diagram, geometry, tips, spacing(font_size))
    return geometry


def error_diameter(font_size: float) -> float:
    return max(20.0, 2.0 * font_size)


def bend_through(geometry: Geometry, link: Link, point: Point) -> float:
    """Return the `bend` that brings the link's middle level with a point."""
    _, _, start, end = geometry.spans[link.id]
    x, y = left_of(start, end)
    return (point[0] - start[0]) * x + (point[1] - start[1]) * y


def _route_paths(
    diagram: Diagram, geometry: Geometry, scale: float
) -> tuple[_Tips, dict[Id, Point | None]]:
    """Also return, for each variable, the side opposite its paths if all meet it on one side."""
    shapes, lines = geometry.shapes, _lines(diagram, geometry.shapes)
    pairs = {(path.source, path.target) for path in diagram.paths}
    tips: _Tips = {id_: [] for id_ in shapes}
    behind: dict[Id, Point | None] = {}
    for path in diagram.paths:
        source, target = path.source, path.target
        one, other = shapes[source], shapes[target]
        leave = _facing(one, other, lines[source]) if source in lines else None
        enter = _facing(other, one, lines[target]) if target in lines else None
        bend = path.bend
        if bend is None:
            bend = 30 * scale if (target, source) in pairs else 0.0
        span = geometry.spans[path.id] = span_of(one, other, leave, enter)
        route = geometry.routes[path.id] = curve(span, bend)
        tips[source].append((route, True))
        tips[target].append((route, False))
        back = enter and (-enter[0], -enter[1])
        behind[target] = back if behind.get(target, back) == back else None
        behind[source] = None
    # Heads give way to tails, since a fan of tails is evenly spread and shows any shift.
    tails = {
        id_: tuple([route.start for route, starts in tips[id_] if starts])
        for id_ in {source for source, _ in pairs} & diagram.endogenous
    }
    for path in diagram.paths:
        if path.target in tails:
            taken = geometry.taken[path.id] = (), tails[path.target]
            route = geometry.routes[path.id]
            geometry.routes[path.id] = parted(route, geometry.spans[path.id], taken)
    return tips, behind


def _lines(diagram: Diagram, shapes: Mapping[Id, Shape]) -> dict[Id, int]:
    """Return the indicators that stand in a column or a row, with the axis that they face along."""
    found: dict[Id, int] = {}
    boxes, owner, _ = measurement(diagram)
    for factor, ids in boxes.items():
        for id_, axis in zip(ids, _axes(tuple([shapes[id_] for id_ in ids])), strict=True):
            if axis is not None and (owner[id_] == factor or id_ not in found):
                found[id_] = axis
    return found


@lru_cache(maxsize=256)
def _axes(boxes: tuple[Shape, ...]) -> tuple[int | None, ...]:
    xs, ys = Counter(round(box.x) for box in boxes), Counter(round(box.y) for box in boxes)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    # Boxes placed by hand are only roughly in line.
    rough = _ACROSS if 4 * width < height else _DOWN if 4 * height < width else None
    mates = [(xs[round(box.x)], ys[round(box.y)]) for box in boxes]
    return tuple(
        _ACROSS if column > row else _DOWN if row > column else rough for column, row in mates
    )


def _facing(box: Shape, other: Shape, axis: int) -> Point | None:
    """Return the side of a box in a line that faces another shape, unless that is in line too."""
    if axis == _ACROSS:
        way, aside, side = other.x - box.x, other.y - box.y, box.width / 2
    else:
        way, aside, side = other.y - box.y, other.x - box.x, box.height / 2
    if abs(way) - side < 20 + abs(aside) / 20:
        return None
    sign = 1.0 if way > 0 else -1.0
    return (sign, 0.0) if axis == _ACROSS else (0.0, sign)


def _place_errors(
    diagram: Diagram,
    geometry: Geometry,
    tips: _Tips,
    behind: Mapping[Id, Point | None],
    diameter: float,
    circles: bool,
) -> None:
    partners: dict[Id, list[Point]] = {}
    for link in diagram.covariances:
        for one, other in ((link.source, link.target), (link.target, link.source)):
            partners.setdefault(one, []).append(geometry.shapes[other].centre)
    taken = [(shape.y, shape) for shape in geometry.shapes.values()]
    endogenous = diagram.endogenous
    for variable in diagram.variables:
        id_ = variable.id
        if id_ not in endogenous:
            continue
        shape, offset = geometry.shapes[id_], variable.error_offset
        if offset is None and (back := behind[id_]):
            offset = offset_towards(shape, back, diameter)
        elif offset is None:
            x, y, width, height, _ = shape
            across, down = width / 2 + STEM + diameter + 4, height / 2 + STEM + diameter + 4
            top, bottom = y - down - 80, y + down + 80
            near = [
                other
                for level, other in taken
                if top < level < bottom
                and abs(other.x - x) < across + other.width / 2
                and other is not shape
            ]
            arrows = tuple([_stub(route, starts) for route, starts in tips[id_]])
            around = Surroundings(arrows, tuple(near), tuple(partners.get(id_, ())))
            offset = freest_offset(shape, diameter, around)
        circle, geometry.error_routes[id_] = error_term(shape, offset, diameter if circles else 0.0)
        geometry.errors[id_] = circle
        taken.append((circle.y, circle))


@lru_cache(maxsize=4096)
def _stub(route: Route, starts: bool) -> tuple[Point, Point]:
    """Return one end of a route, and a point as far along it as an error term could stand."""
    share = min(0.6, 90 / (math.dist(route.start, route.end) or 1.0))
    return (route.start, route.at(share)) if starts else (route.end, route.at(1 - share))


def _route_covariances(diagram: Diagram, geometry: Geometry, tips: _Tips, scale: float) -> None:
    if not diagram.covariances:
        return
    shapes, errors = geometry.shapes, geometry.errors
    middle_x = sum([shape.x for shape in shapes.values()]) / len(shapes)
    middle_y = sum([shape.y for shape in shapes.values()]) / len(shapes)
    outward = {
        id_: unit(shapes[id_].centre, errors[id_].centre)
        if id_ in errors
        else _away(shapes[id_], tuple(tips[id_]))
        for id_ in {id_ for link in diagram.covariances for id_ in (link.source, link.target)}
    }
    busy = {
        id_: (geometry.error_routes[id_].start,)
        if id_ in errors
        else tuple([route.start for route, _ in tips[id_]])
        for id_ in outward
    }
    automatic = sum([link.bend is None for link in diagram.covariances])
    arcs = Arcs([*shapes.values(), *errors.values()], automatic)
    for link in diagram.covariances:
        one, other = link.source, link.target
        ends = errors.get(one) or shapes[one], errors.get(other) or shapes[other]
        span = geometry.spans[link.id] = span_of(*ends, None, None)
        taken = geometry.taken[link.id] = busy[one], busy[other]
        if link.bend is not None:
            geometry.routes[link.id] = geometry.bent(link, link.bend)
            continue
        bend, decided = usual_bend(span, outward[one], outward[other], scale)
        if not decided and bend_through(geometry, link, (middle_x, middle_y)) > 1:
            bend = -bend
        geometry.routes[link.id] = arcs.clearest(span, bend, taken)


@lru_cache(maxsize=512)
def _away(shape: Shape, tips: tuple[tuple[Route, bool], ...]) -> Point:
    """Return the direction in which a variable has the fewest paths."""
    ways = [unit(shape.centre, _stub(*tip)[1]) for tip in tips]
    return unit((sum(way[0] for way in ways), sum(way[1] for way in ways)), (0.0, 0.0))

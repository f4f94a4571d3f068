"""The finish once the variables stand: bends for arrows, and free places for error terms.

Whatever the geometry gets right by itself stays None, so that it goes on following the user's drags.
"""

import math
from collections.abc import Set

from msgspec.structs import replace

from semstudio.diagram.drawing import Covariance, Diagram, Id, Item, Point
from semstudio.diagram.geometry.curves import curve
from semstudio.diagram.geometry.error_terms import DIRECTIONS, STEM, error_term, offset_towards
from semstudio.diagram.geometry.measure import Geometry, measure
from semstudio.diagram.geometry.shapes import Route
from semstudio.diagram.geometry.sizes import measurement
from semstudio.diagram.layout.bends import HIT, Scene

_ANGLES = [math.radians(22.5 + 45 * n) for n in range(8)]
_MORE_DIRECTIONS = DIRECTIONS | {(math.cos(angle), math.sin(angle)): 0.9 for angle in _ANGLES}

_MOST_RESCUES = 12
"""Each tries a covariance from every side of its error terms, which is slow."""


def settle(diagram: Diagram, movable: Set[Id], font_size: float) -> tuple[Diagram, int]:
    """Adjust only what touches these variables. Also return how many arrows still hit a shape."""
    # An error term steps aside more easily than an arrow bends, except in a line of indicators.
    yielding = movable - measurement(diagram).owner.keys()
    diagram = _bend_paths(diagram, movable, font_size, yielding)
    diagram = _move_errors(diagram, movable, font_size)
    diagram = _bend_paths(diagram, movable, font_size, set())
    diagram = _bend_covariances(diagram, movable, font_size)
    scene = Scene(diagram, measure(diagram, font_size))
    return diagram, sum(scene.hits(link, margin=1) > 0 for link in diagram.links)


def _bend_paths(diagram: Diagram, movable: Set[Id], font_size: float, yielding: Set[Id]) -> Diagram:
    geometry = measure(diagram, font_size)
    scene, bent = Scene(diagram, geometry, yielding), []
    for path in diagram.paths:
        if path.ends & movable and (hits := scene.hits(path)):
            bend, _ = scene.best_bend(path, HIT * hits)
            if bend is not None:
                bent.append(replace(path, bend=bend))
                scene.update(path, curve(geometry.spans[path.id], bend))
    diagram = diagram.with_items(bent)
    return diagram if yielding or not bent else _pinned(diagram, geometry, movable, font_size)


def _move_errors(diagram: Diagram, movable: Set[Id], font_size: float) -> Diagram:
    geometry = measure(diagram, font_size)
    scene, moved = Scene(diagram, geometry), False
    for id_, circle in geometry.errors.items():
        offset = _offset(geometry, id_)
        if id_ in movable and _error_cost(scene, id_, offset, rough=True) >= HIT:
            shape = geometry.shapes[id_]
            costs = {
                offset_towards(shape, direction, circle.width, stem): cost + stem / STEM
                for stem in (STEM, 2.5 * STEM)
                for direction, cost in _MORE_DIRECTIONS.items()
            }
            offset = min(costs, key=lambda o: costs[o] + _error_cost(scene, id_, o))
            geometry.errors[id_], moved = error_term(shape, offset, circle.width)[0], True
    return _pinned(diagram, geometry, movable, font_size) if moved else diagram


def _error_cost(scene: Scene, id_: Id, offset: Point, rough: bool = False) -> float:
    geometry = scene.geometry
    own = geometry.shapes[id_], geometry.errors[id_]
    circle, stem = error_term(own[0], offset, own[1].width)
    x, y, reach = circle.x, circle.y, circle.width / 2 + 3
    hits = scene.paths_through(circle) + sum(
        shape not in own and shape.overlaps(circle, 3)
        for shapes in (geometry.shapes, geometry.errors)
        for shape in shapes.values()
        if abs(shape.y - y) < reach + shape.height / 2 and abs(shape.x - x) < reach + shape.width
    )
    if rough or hits:
        return HIT * hits
    return scene.paths_through(circle, 10) + 3 * scene.crossings(None, stem)


def _offset(geometry: Geometry, id_: Id) -> Point:
    circle, shape = geometry.errors[id_], geometry.shapes[id_]
    return round(circle.x - shape.x, 6), round(circle.y - shape.y, 6)


def _pinned(diagram: Diagram, wanted: Geometry, movable: Set[Id], font_size: float) -> Diagram:
    """Give an offset to each error term that would not stand where it is wanted without one."""
    while True:
        errors = measure(diagram, font_size).errors
        astray = [
            replace(diagram.variable[id_], error_offset=_offset(wanted, id_))
            for id_, circle in wanted.errors.items()
            if id_ in movable and math.dist(errors[id_].centre, circle.centre) > 0.1
        ]
        if not astray:
            return diagram
        diagram = diagram.with_items(astray)


def _bend_covariances(diagram: Diagram, movable: Set[Id], font_size: float) -> Diagram:
    links = [link for link in diagram.covariances if link.ends & movable]
    scene, rescues = Scene(diagram, measure(diagram, font_size)), _MOST_RESCUES
    bent: dict[Id, tuple[Covariance, float]] = {}
    for link in links:
        bent[link.id] = _bent(scene, link)
    for link in links:
        for id_ in sorted(link.ends & movable & diagram.endogenous):
            if bent[link.id][1] < HIT or not rescues:
                break
            rescues -= 1
            diagram = _rescued(diagram, scene, id_, movable, font_size)
            scene = Scene(diagram, measure(diagram, font_size))
            for other in links:
                if id_ in other.ends or scene.hits(other, _route(scene, bent[other.id][0])):
                    bent[other.id] = _bent(scene, other)
    changed: list[Item] = [link for link, _ in bent.values()]
    return diagram.with_items(changed)


def _route(scene: Scene, link: Covariance) -> Route:
    if link.bend is None:
        return scene.geometry.routes[link.id]
    return curve(scene.geometry.spans[link.id], link.bend, True)


def _bent(scene: Scene, link: Covariance) -> tuple[Covariance, float]:
    """Return the covariance, with a bend if that is clearly better than its own arc, and the cost."""
    own = scene.cost(link, scene.geometry.routes[link.id])
    bend, cost = scene.best_bend(link, own - 0.5)
    return (link, own) if bend is None else (replace(link, bend=bend), cost)


def _rescued(
    diagram: Diagram, scene: Scene, id_: Id, movable: Set[Id], font_size: float
) -> Diagram:
    """Move an error term to the side from which its covariances get through best."""
    geometry, variable = scene.geometry, diagram.variable[id_]
    links = [link for link in diagram.covariances if id_ in link.ends]
    best, least = diagram, sum(_bent(scene, link)[1] for link in links)
    diagram = diagram.with_items(
        replace(diagram.variable[other], error_offset=_offset(geometry, other))
        for link in links
        for other in link.ends & movable & diagram.endogenous
    )
    for direction in DIRECTIONS:
        offset = offset_towards(geometry.shapes[id_], direction, geometry.errors[id_].width)
        cost = _error_cost(scene, id_, offset)
        if cost < HIT:
            trial = diagram.with_items([replace(variable, error_offset=offset)])
            moved = Scene(trial, measure(trial, font_size))
            cost += sum(_bent(moved, link)[1] for link in links)
            if cost < least:
                best, least = trial, cost
    return best

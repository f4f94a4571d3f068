"""The finish once the variables stand: bends for arrows, and free places for error terms.

What the geometry gets right by itself stays None, so that it goes on following the user's drags.
"""

import math
from collections.abc import Iterator, Set

from msgspec.structs import replace

from semstudio.diagram.drawing import Covariance, Diagram, Id, Point
from semstudio.diagram.geometry.error_terms import DIRECTIONS, STEM, error_term, offset_towards
from semstudio.diagram.geometry.measure import Geometry, measure
from semstudio.diagram.geometry.shapes import unit
from semstudio.diagram.geometry.sizes import measurement
from semstudio.diagram.layout.bends import HIT, Scene
from semstudio.diagram.layout.stagger import stagger

_ANGLES = [math.radians(22.5 + 45 * n) for n in range(8)]
_MORE_DIRECTIONS = DIRECTIONS | {(math.cos(angle), math.sin(angle)): 0.9 for angle in _ANGLES}

_TRIALS = 80
"""How often a covariance is tried with its error terms elsewhere, which is slow."""


def settle(diagram: Diagram, movable: Set[Id], font_size: float) -> tuple[Diagram, int]:
    """Adjust only what touches these variables. Also return how many arrows still hit a shape."""
    # An error term steps aside more easily than an arrow bends, except in a line of indicators.
    yielding = movable - measurement(diagram).owner.keys()
    diagram = _bend_paths(diagram, movable, font_size, yielding)
    diagram = _move_errors(diagram, movable, font_size)
    diagram = _bend_paths(diagram, movable, font_size, set())
    diagram = stagger(_bend_covariances(diagram, movable, font_size), movable, font_size)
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
                scene.update(path, geometry.bent(path, bend))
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
    return (
        scene.paths_through(circle, 8)
        + scene.paths_through(circle, 24) / 2
        + 3 * scene.crossings(None, stem)
    )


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
    scene, trials = Scene(diagram, measure(diagram, font_size)), _TRIALS
    bent = {link.id: _bent(scene, link) for link in links}
    indicators = measurement(diagram).owner.keys()
    for link in sorted(links, key=lambda link: -bent[link.id][1]):
        # The error terms of indicators leave their line only to avoid a hit.
        stuck, before = bent[link.id][1] >= HIT, diagram
        ends = link.ends & movable & diagram.endogenous - (set() if stuck else indicators)
        if bent[link.id][1] < 2 or not ends:
            continue
        affected = [other for other in links if other.ends & ends]
        least = sum(bent[other.id][1] for other in affected) - 1
        for offsets in _other_offsets(scene, sorted(ends), stuck):
            cost = sum(_error_cost(scene, *pair) for pair in offsets.items()) / 2
            if cost < min(least, HIT / 2) and trials > (0 if stuck else _TRIALS * 3 / 4):
                trials -= len(affected)
                trial = before.with_items(
                    replace(before.variable[id_], error_offset=offset)
                    for id_, offset in offsets.items()
                )
                moved = Scene(trial, measure(trial, font_size))
                cost += sum(_bent(moved, other)[1] for other in affected)
                if cost < least:
                    diagram, least = trial, cost
        if diagram is not before:
            scene = Scene(diagram, measure(diagram, font_size))
            bent = {other.id: _bent(scene, other) for other in links}
    return diagram.with_items(link for link, _ in bent.values())


def _bent(scene: Scene, link: Covariance) -> tuple[Covariance, float]:
    """Return the covariance, with a bend if that clearly beats its own arc, and the cost."""
    own = scene.cost(link, scene.geometry.routes[link.id])
    bend, cost = scene.best_bend(link, own - 0.5)
    return (link, own) if bend is None else (replace(link, bend=bend), cost)


def _other_offsets(scene: Scene, ids: list[Id], singly: bool) -> Iterator[dict[Id, Point]]:
    """Yield places for a covariance's error terms: facing each other, then side by side."""
    geometry = scene.geometry

    def towards(id_: Id, direction: Point) -> Point:
        return offset_towards(geometry.shapes[id_], direction, geometry.errors[id_].width)

    if len(ids) == 2:
        one, other = (geometry.shapes[id_].centre for id_ in ids)
        if math.dist(one, other) > 12 * STEM:
            ways = unit(one, other), unit(other, one)
            yield dict(zip(ids, map(towards, ids, ways), strict=True))
    for direction in DIRECTIONS:
        yield {id_: towards(id_, direction) for id_ in ids}
    if singly and len(ids) == 2:
        now = {id_: _offset(geometry, id_) for id_ in ids}
        yield from (now | {id_: towards(id_, way)} for id_ in ids for way in DIRECTIONS)

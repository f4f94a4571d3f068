"""Gives interleaved arcs between indicators' errors different depths, so each number has a place.

Arcs of one length, as between the waves of a measure, would all peak in one line.
"""

import math
from collections.abc import Set

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Point
from semstudio.diagram.geometry.measure import bend_through, measure
from semstudio.diagram.geometry.shapes import Route, Shape, touches
from semstudio.diagram.geometry.sizes import measurement, spacing
from semstudio.diagram.layout.bends import Scene

_FACTORS = (1.15, 1.3, 1.45, 1.6, 1.8)
_LABEL = (46.0, 18.0)
_MOST = 12
"""More arcs than this cannot all be told apart within these depths."""


def stagger(diagram: Diagram, movable: Set[Id], font_size: float) -> Diagram:
    boxes = measurement(diagram).owner.keys() & movable
    links = [link for link in diagram.covariances if link.ends <= boxes]
    if not 1 < len(links) <= _MOST:
        return diagram
    geometry, scale = measure(diagram, font_size), spacing(font_size)
    scene, routes = Scene(diagram, geometry), geometry.routes
    placed: list[tuple[Shape, list[Point]]] = []

    def trace(route: Route) -> tuple[Shape, list[Point]]:
        return Shape(*route.at(0.5), _LABEL[0] * scale, _LABEL[1] * scale), route.points(16)

    def clashes(route: Route) -> int:
        label, points = trace(route)
        return sum(touches(label, line, 0) + touches(other, points, 0) for other, line in placed)

    changed = []
    for link in sorted(links, key=lambda c: round(math.dist(*geometry.spans[c.id][2:]))):
        best = routes[link.id]
        if least := clashes(best):
            bend, limit = bend_through(geometry, link, best.at(0.5)), scene.cost(link, best)
            for factor in _FACTORS:
                route = geometry.bent(link, deeper := float(round(bend * factor)))
                if (count := clashes(route)) < least and scene.cost(link, route) <= limit:
                    best, least = route, count
                    changed.append(replace(link, bend=deeper))
        placed.append(trace(best))
    return diagram.with_items(changed)

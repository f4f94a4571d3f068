"""From a diagram to its shapes and routes."""

from dataclasses import dataclass

from semstudio.diagram.drawing import Diagram, Id, Link, Point
from semstudio.diagram.geometry.shapes import Route, Shape, left_of
from semstudio.diagram.geometry.text import text_size


@dataclass(frozen=True)
class Geometry:
    shapes: dict[Id, Shape]
    errors: dict[Id, Shape]
    error_routes: dict[Id, Route]
    routes: dict[Id, Route]


def measure(diagram: Diagram, font_size: float = 14.0, error_circles: bool = True) -> Geometry:
    g = Geometry({}, {}, {}, {})
    for v in diagram.variables:
        width = text_size(v.text, font_size)[0]
        size = v.size or ((max(112, width + 40), 68) if v.latent else (max(64, width + 16), 38))
        shape = g.shapes[v.id] = Shape(v.x, v.y, *size, v.latent)
        if v.id in diagram.endogenous:
            dx, dy = v.error_offset or (-size[0] / 2 - 32, 0)
            e = g.errors[v.id] = Shape(v.x + dx, v.y + dy, *(28.0 * error_circles,) * 2, True)
            g.error_routes[v.id] = Route.line(e.edge(v.centre), shape.edge(e.centre))
    for link in diagram.links:
        a, b = g.shapes[link.source], g.shapes[link.target]
        g.routes[link.id] = Route.line(a.edge(b.centre), b.edge(a.centre))
    return g


def bend_through(geometry: Geometry, link: Link, point: Point) -> float:
    a, b = geometry.shapes[link.source].centre, geometry.shapes[link.target].centre
    x, y = left_of(a, b)
    return (point[0] - a[0]) * x + (point[1] - a[1]) * y

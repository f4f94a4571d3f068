"""Finds what overlaps in a drawn diagram by sampling points, apart from the layout's own tests."""

import math
from itertools import combinations

from semstudio.diagram.drawing import Diagram, Id, Path
from semstudio.diagram.geometry.labels import LabelKey, label_box, place_labels
from semstudio.diagram.geometry.measure import Geometry, measure
from semstudio.diagram.geometry.shapes import Shape
from semstudio.diagram.geometry.text import text_size

HEAD_ROOM = 7.0
"""An arrowhead is about this wide, so a nearer end of another arrow seems to carry it."""


def typical_labels(diagram: Diagram) -> dict[LabelKey, str]:
    labels: dict[LabelKey, str] = {
        (link.id, "link"): "0.84"
        if isinstance(link, Path) and link.kind == "loading"
        else "−.45***"
        for link in diagram.links
    }
    for v in diagram.variables:
        if diagram.means and v.mean.value is None:
            labels[v.id, "mean"] = "Int 0.59" if v.id in diagram.endogenous else "M 1.20"
    return labels


def problems(diagram: Diagram, font_size: float = 14.0) -> list[str]:
    """Return each overlap of shapes, labels or arrow ends, and each arrow through a shape."""
    geometry = measure(diagram, font_size)
    names = {v.id: v.name for v in diagram.variables}
    arrows = {link.id: f"{names[link.source]}–{names[link.target]}" for link in diagram.links}
    shapes = {names[id_]: shape for id_, shape in geometry.shapes.items()}
    shapes |= {f"error of {names[id_]}": circle for id_, circle in geometry.errors.items()}

    sizes = {}
    for key, text in typical_labels(diagram).items():
        bold = getattr(diagram.items[key[0]], "kind", "") == "regression"
        width, height = text_size(text, round((0.9 if key[1] == "link" else 0.8) * font_size), bold)
        sizes[key] = width + 4, height - 1
    labels = {
        f"label {key[0]} of {(arrows | names)[key[0]]}": label_box(
            geometry, key, placement, sizes[key]
        )
        for key, placement in place_labels(diagram, geometry, sizes).items()
    }
    found = [
        f"{one} overlaps {other}"
        for (one, a), (other, b) in combinations((shapes | labels).items(), 2)
        if _overlap(a, b)
    ]

    for link in diagram.links:
        on_errors = set() if isinstance(link, Path) else diagram.endogenous
        ends = {f"error of {names[i]}" if i in on_errors else names[i] for i in link.ends}
        route = geometry.routes[link.id]
        steps = int(sum(map(math.dist, route, route[1:])) / 3) + 2
        points = [route.at(n / steps) for n in range(steps + 1)]
        xs, ys = zip(*points, strict=True)
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        found += [
            f"{arrows[link.id]} runs through {name}"
            for name, shape in shapes.items()
            if name not in ends
            and left - shape.width < shape.x < right + shape.width
            and top - shape.height < shape.y < bottom + shape.height
            and any(_inside(shape, *point) for point in points)
        ]
    return found + _joined_ends(diagram, geometry, arrows)


def _joined_ends(diagram: Diagram, geometry: Geometry, arrows: dict[Id, str]) -> list[str]:
    """Heads of one kind may share a point, as may tails. Any other two ends read as one arrow."""
    ends = [
        (f"error of {diagram.variable[i].name}", "error", r.end)
        for i, r in geometry.error_routes.items()
    ]
    for link in diagram.links:
        route = geometry.routes[link.id]
        kinds = ("tail", "head") if isinstance(link, Path) else ("arc", "arc")
        ends += [(arrows[link.id], kinds[0], route.start), (arrows[link.id], kinds[1], route.end)]
    return [
        f"an end of {one} touches an end of {other}"
        for (one, kind, a), (other, other_kind, b) in combinations(ends, 2)
        if kind != other_kind and math.dist(a, b) < HEAD_ROOM
    ]


def _inside(shape: Shape, x: float, y: float) -> bool:
    u, v = 2 * (x - shape.x) / shape.width, 2 * (y - shape.y) / shape.height
    return u * u + v * v < 1 if shape.oval else abs(u) < 1 and abs(v) < 1


def _overlap(a: Shape, b: Shape) -> bool:
    left = max(a.x - a.width / 2, b.x - b.width / 2)
    right = min(a.x + a.width / 2, b.x + b.width / 2)
    top = max(a.y - a.height / 2, b.y - b.height / 2)
    bottom = min(a.y + a.height / 2, b.y + b.height / 2)
    if left >= right or top >= bottom:
        return False
    shares = [(n + 0.5) / 12 for n in range(12)]
    points = [(left + s * (right - left), top + t * (bottom - top)) for s in shares for t in shares]
    return any(_inside(a, *point) and _inside(b, *point) for point in points)

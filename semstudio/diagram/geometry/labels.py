"""Where the numbers stand."""

from collections.abc import Mapping
from typing import Literal

from semstudio.diagram.drawing import Diagram, Id, Point
from semstudio.diagram.geometry.measure import Geometry
from semstudio.diagram.geometry.shapes import Shape

LabelKey = tuple[Id, Literal["link", "variance", "mean"]]
Placement = tuple[float, float]


def place_labels(
    diagram: Diagram,
    geometry: Geometry,
    sizes: Mapping[LabelKey, tuple[float, float]],
    keep: Mapping[LabelKey, Placement] | None = None,
) -> dict[LabelKey, Placement]:
    return {key: (0.5, 0.0) if key[1] == "link" else (0.0, -45.0) for key in sizes}


def label_box(
    geometry: Geometry, key: LabelKey, placement: Placement, size: tuple[float, float]
) -> Shape:
    if key[1] == "link":
        return Shape(*geometry.routes[key[0]].at(placement[0]), *size)
    shape = geometry.shapes[key[0]]
    return Shape(shape.x + placement[0], shape.y + placement[1], *size)


def placement_at(geometry: Geometry, link_id: Id, point: Point) -> Placement:
    return 0.5, 0.0

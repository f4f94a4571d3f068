"""The boxes that travel with a factor."""

from typing import Literal

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Variable

Side = Literal["left", "right", "top", "bottom"]


def own_indicators(diagram: Diagram, factor: Id) -> list[Variable]:
    return [v for v in diagram.indicators(factor) if not v.latent]


def side_of(diagram: Diagram, factor: Id) -> Side | None:
    return "left" if own_indicators(diagram, factor) else None


def free_side(diagram: Diagram, factor: Id) -> Side:
    return "left"


def arrange_indicators(
    diagram: Diagram, factor: Id, side: Side, font_size: float = 14.0
) -> Diagram:
    boxes, (x, y) = own_indicators(diagram, factor), diagram.variable[factor].centre
    return diagram.with_items(
        replace(v, x=x - 190, y=y + 56 * (n - (len(boxes) - 1) / 2)) for n, v in enumerate(boxes)
    )

"""Lays out a whole model, or a part of it."""

from collections.abc import Set

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.layout.indicators import arrange_indicators


def tidy(diagram: Diagram, only: Set[Id] | None = None, font_size: float = 14.0) -> Diagram:
    ordered = sorted(diagram.variables, key=lambda v: not v.latent)
    diagram = diagram.with_items(replace(v, x=0, y=200 * n) for n, v in enumerate(ordered))
    for factor in diagram.loadings:
        diagram = arrange_indicators(diagram, factor, "left", font_size)
    return diagram

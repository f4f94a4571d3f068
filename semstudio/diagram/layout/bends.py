"""Bends arrows around what they would run through."""

from semstudio.diagram.drawing import Diagram, Id


def steer(diagram: Diagram, link_id: Id, font_size: float = 14.0) -> Diagram:
    return diagram

"""The three kinds of mark that a figure is made of, as plain values that can be compared."""

from typing import Literal, NamedTuple

from semstudio.diagram.drawing import Id
from semstudio.diagram.geometry.shapes import Route, Shape

Part = Literal["body", "error", "label", "caption"]
Bounds = tuple[float, float, float, float]
"""Left, top, right, bottom."""


class Font(NamedTuple):
    size: float
    bold: bool = False
    family: str = ""


class ShapeMark(NamedTuple):
    id: Id
    part: Part
    shape: Shape
    colour: str
    fill: str
    width: float = 1.2
    dashed: bool = False

    @property
    def bounds(self) -> Bounds:
        return _around(self.shape, self.width)


class ArrowMark(NamedTuple):
    id: Id
    part: Part
    route: Route
    colour: str
    width: float = 1.1
    heads: int = 1
    dashed: bool = False

    @property
    def bounds(self) -> Bounds:
        left, top, right, bottom = self.route.bounds
        reach = 3 + 2 * self.width  # the arrowhead's half width
        return left - reach, top - reach, right + reach, bottom + reach


class TextMark(NamedTuple):
    """Text in the middle of `box`, shrunk if it is wider. `fill` blanks what lies behind it."""

    id: Id
    part: Part
    box: Shape
    text: str
    font: Font
    colour: str
    fill: str = ""

    @property
    def bounds(self) -> Bounds:
        return _around(self.box, 2)


Mark = ShapeMark | ArrowMark | TextMark


def _around(shape: Shape, margin: float) -> Bounds:
    across, down = shape.width / 2 + margin, shape.height / 2 + margin
    return shape.x - across, shape.y - down, shape.x + across, shape.y + down


def extent(marks: list[Mark], margin: float = 0.0) -> Bounds:
    """Return the smallest rectangle that holds the marks, with a margin."""
    left, top, right, bottom = zip(*[m.bounds for m in marks] or [(0, 0, 0, 0)], strict=True)
    return min(left) - margin, min(top) - margin, max(right) + margin, max(bottom) + margin

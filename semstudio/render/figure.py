"""Composes a diagram, its geometry and its overlay into marks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from semstudio.diagram.drawing import Covariance, Diagram, Id, Item, Path, Variable
from semstudio.diagram.geometry.labels import LabelKey, Placement, label_box, place_labels
from semstudio.diagram.geometry.measure import Geometry, measure
from semstudio.diagram.geometry.shapes import Shape
from semstudio.diagram.geometry.text import text_size
from semstudio.diagram.view import View
from semstudio.render.marks import ArrowMark, Font, Mark, ShapeMark, TextMark, extent
from semstudio.render.overlay import Overlay
from semstudio.render.styles import COLOUR, Style

NUMBER, SMALL = 0.9, 0.76
"""The font sizes of arrows' numbers and of variances, as shares of the names' size."""


@dataclass(frozen=True)
class Figure:
    """Everything needed to paint one state of a diagram.

    Attributes:
        tints: colours that single items out, for the selection and for trouble.
        dashed: boxes that have no column.
    """

    diagram: Diagram
    view: View
    overlay: Overlay
    geometry: Geometry
    placements: Mapping[LabelKey, Placement]
    style: Style = COLOUR
    tints: Mapping[Id, str] = field(default_factory=dict)
    dashed: frozenset[Id] = frozenset()

    @classmethod
    def of(
        cls,
        diagram: Diagram,
        view: View,
        overlay: Overlay,
        keep: Mapping[LabelKey, Placement] | None = None,
    ) -> "Figure":
        """Lay the figure out. Labels in `keep` hold their places, as they should during a drag."""
        geometry = measure(diagram, view.font_size)
        sizes = {
            key: _label_size(diagram.items[key[0]], text, view)
            for key, text in overlay.labels.items()
            if key[0] in diagram.items and not _fits_error(geometry, key, text, view)
        }
        return cls(diagram, view, overlay, geometry, place_labels(diagram, geometry, sizes, keep))

    def marks(self) -> list[Mark]:
        """Return the marks from back to front."""
        marks = [
            *map(self._arrow, self.diagram.links),
            *(mark for variable in self.diagram.variables for mark in self._variable(variable)),
            *map(self._label, self.placements),
        ]
        if text := self.overlay.footnote:
            left, _, _, bottom = extent(marks)
            font = Font(self.view.font_size * NUMBER)
            width, height = text_size(text, round(font.size))
            box = Shape(left + width / 2, bottom + 12 + height / 2, width, height)
            marks.append(TextMark(0, "label", box, text, font, self.style.ink))
        return marks

    def _colour(self, item: Item) -> str:
        return self.tints.get(item.id) or item.look.colour or self.style.ink

    def _number_colour(self, item: Item, usual: str) -> str:
        return self.style.stale if self.overlay.stale else self.tints.get(item.id, usual)

    def _width(self, item: Item, weight: float = 1.0) -> float:
        return self.style.line * weight + 0.7 * (item.id in self.tints)

    def _arrow(self, link: Path | Covariance) -> ArrowMark:
        width = self._width(link, 1.4 if _is_structural(link) else 1.0)
        route = self.geometry.routes[link.id]
        return ArrowMark(
            link.id, "body", route, self._colour(link), width, isinstance(link, Covariance)
        )

    def _variable(self, variable: Variable) -> Iterator[Mark]:
        id_, look, style = variable.id, variable.look, self.style
        shape, colour = self.geometry.shapes[id_], self._colour(variable)
        small = Font(self.view.font_size * SMALL)
        faint = self._number_colour(variable, style.faint)
        if circle := self.geometry.errors.get(id_):
            yield ArrowMark(id_, "error", self.geometry.error_routes[id_], colour, style.line)
            yield ShapeMark(id_, "error", circle, colour, style.paper, style.line)
            text = self.overlay.labels.get((id_, "variance"))
            if text and (id_, "variance") not in self.placements:
                room = circle._replace(width=circle.width - 5)
                yield TextMark(id_, "error", room, text, small, faint)

        fill = look.fill or (style.oval if variable.latent else style.box)
        yield ShapeMark(
            id_, "body", shape, colour, fill, self._width(variable, 1.1), id_ in self.dashed
        )
        bold = variable.latent if look.bold is None else look.bold
        font = Font(look.font_size or self.view.font_size, bold, look.font_family)
        room = shape._replace(width=shape.width - 6)
        if note := self.overlay.notes.get(id_):
            gap = 4 if variable.latent else 1
            below = text_size(variable.text, font.size)[1] / 2 + gap
            yield TextMark(id_, "body", room._replace(y=shape.y + below), note, small, faint)
            room = room._replace(y=shape.y - 0.55 * small.size - gap / 2)
        yield TextMark(id_, "body", room, variable.text, font, look.colour or style.ink)

    def _label(self, key: LabelKey) -> TextMark:
        item, text = self.diagram.items[key[0]], self.overlay.labels[key]
        box = label_box(
            self.geometry, key, self.placements[key], _label_size(item, text, self.view)
        )
        usual = self.style.faint if isinstance(item, Variable) else self._colour(item)
        font, colour = _label_font(item, self.view), self._number_colour(item, usual)
        return TextMark(item.id, "label", box, text, font, colour, self.style.paper)


def _is_structural(item: Item) -> bool:
    return isinstance(item, Path) and item.kind == "regression"


def _label_font(item: Item, view: View) -> Font:
    if isinstance(item, Variable):
        return Font(view.font_size * SMALL)
    look = item.look
    bold = _is_structural(item) if look.bold is None else look.bold
    return Font(look.font_size or view.font_size * NUMBER, bold, look.font_family)


def _label_size(item: Item, text: str, view: View) -> tuple[float, float]:
    font = _label_font(item, view)
    width, height = text_size(text, round(font.size), font.bold)
    return width + 4, height - 1


def _fits_error(geometry: Geometry, key: LabelKey, text: str, view: View) -> bool:
    """Whether a variance can stand inside its error term's circle, in slightly smaller type."""
    circle = geometry.errors.get(key[0]) if key[1] == "variance" else None
    return circle is not None and text_size(text, view.font_size * 0.64)[0] <= circle.width - 5

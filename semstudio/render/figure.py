"""Composes a diagram, its geometry and its overlay into marks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from semstudio.diagram.drawing import Caption, Covariance, Diagram, Id, Item, Path, Variable
from semstudio.diagram.geometry.labels import LabelKey, Placement, label_box, place_labels
from semstudio.diagram.geometry.measure import Geometry, measure
from semstudio.diagram.geometry.shapes import Route, Shape
from semstudio.diagram.geometry.text import text_size
from semstudio.diagram.view import View
from semstudio.render.marks import ArrowMark, Font, Mark, ShapeMark, TextMark, extent
from semstudio.render.overlay import Overlay
from semstudio.render.styles import STYLES, Style, legible

NAME_SIZE, SMALL_SIZE = 14.0, 11.0
"""The font sizes of names and of variances, in the drawing's pixels."""


@dataclass(frozen=True)
class Figure:
    """Everything needed to paint one state of a diagram.

    Attributes:
        diagram: the part that the view shows.
        boxes: where each label stands.
        tints: colours that single items out, for the selection and for trouble.
        dashed: boxes that have no column.
    """

    diagram: Diagram
    view: View
    overlay: Overlay
    geometry: Geometry
    placements: Mapping[LabelKey, Placement]
    boxes: Mapping[LabelKey, Shape]
    style: Style
    tints: Mapping[Id, str] = field(default_factory=dict)
    dashed: frozenset[Id] = frozenset()

    @classmethod
    def of(
        cls, diagram: Diagram, view: View, overlay: Overlay, before: "Figure | None" = None
    ) -> "Figure":
        """Lay the figure out. Labels hold the places that they had `before`, as in a drag."""
        if view.structural_only:
            diagram = diagram.without(diagram.variable.keys() - {v.id for v in diagram.structural})
        geometry, style = measure(diagram, NAME_SIZE, view.error_circles), STYLES[view.style]
        if before and before.overlay is overlay and before.view is view:
            sizes = {key: box[2:4] for key, box in before.boxes.items() if key[0] in diagram.items}
        else:
            sizes = {
                key: _label_size(text, _label_font(diagram.items[key[0]], view, style))
                for key, text in overlay.labels.items()
                if key[0] in diagram.items and not _fits_error(geometry, key, text)
            }
        placements = place_labels(diagram, geometry, sizes, before.placements if before else None)
        boxes = {key: label_box(geometry, key, at, sizes[key]) for key, at in placements.items()}
        return cls(diagram, view, overlay, geometry, placements, boxes, style)

    def marks(self) -> list[Mark]:
        """Return the marks from back to front."""
        marks: list[Mark] = [*map(self._arrow, self.diagram.links)]
        geometry, texts = self.geometry, self.overlay
        for variable in self.diagram.variables:
            id_ = variable.id
            tint = self.tints.get(id_, "")
            pen = self.style, self.view.font_family, tint, self.style.stale if texts.stale else tint
            if id_ in geometry.errors and id_ not in texts.errorless:
                inside = (
                    ""
                    if (id_, "variance") in self.boxes
                    else texts.labels.get((id_, "variance"), "")
                )
                marks += _error_term(
                    variable, geometry.errors[id_], geometry.error_routes[id_], inside, *pen
                )
            marks += _body(
                variable, geometry.shapes[id_], texts.notes.get(id_, ""), id_ in self.dashed, *pen
            )
            if id_ in texts.ordinal:
                marks += _steps(id_, geometry.shapes[id_], self._colour(variable))
        marks += filter(None, map(self._leader, self.boxes))
        marks += map(self._label, self.boxes)
        marks += map(self._caption, self.diagram.captions)
        if text := self.overlay.footnote:
            left, _, _, bottom = extent(marks)
            width, height = text_size(text, 13)
            box = Shape(left + width / 2, bottom + 12 + height / 2, width, height)
            marks.append(
                TextMark(
                    0, "caption", box, text, Font(13, False, self.view.font_family), self.style.ink
                )
            )
        return marks

    def _colour(self, item: Item) -> str:
        return self.tints.get(item.id) or item.look.colour or self.style.ink

    def _arrow(self, link: Path | Covariance) -> ArrowMark:
        id_ = link.id
        weight = 1.4 if _is_structural(link) else 1.0
        if (strength := self.overlay.strengths.get(id_)) is not None:
            weight = 0.6 + 2.6 * min(strength, 1.0)
        width = self.style.line * weight + 0.7 * (id_ in self.tints)
        heads, dashed = 1 + isinstance(link, Covariance), id_ in self.overlay.insignificant
        return ArrowMark(
            id_, "body", self.geometry.routes[id_], self._colour(link), width, heads, dashed
        )

    def _leader(self, key: LabelKey) -> ArrowMark | None:
        """Tie a number that stands off its arrow to it, so that it is not read as another's."""
        (share, aside), box = self.placements[key], self.boxes[key]
        if (
            key[1] != "link"
            or not aside
            or box.contains(at := self.geometry.routes[key[0]].at(share), 5)
        ):
            return None
        return ArrowMark(
            key[0], "label", Route(at, at, box.centre, box.centre), self.style.faint, 0.6, 0
        )

    def _label(self, key: LabelKey) -> TextMark:
        item, style = self.diagram.items[key[0]], self.style
        colour = self._colour(item) if key[1] == "link" else self.tints.get(item.id, style.faint)
        font, text = _label_font(item, self.view, style), self.overlay.labels[key]
        colour = style.stale if self.overlay.stale else colour
        return TextMark(item.id, "label", self.boxes[key], text, font, colour, style.paper)

    def _caption(self, caption: Caption) -> TextMark:
        look, text = caption.look, self.overlay.captions.get(caption.id, caption.text)
        font = Font(
            look.font_size or NAME_SIZE, bool(look.bold), look.font_family or self.view.font_family
        )
        box = Shape(caption.x, caption.y, *_label_size(text, font))
        stale = self.overlay.stale and text != caption.text
        colour = self.style.stale if stale else self._colour(caption)
        return TextMark(caption.id, "caption", box, text, font, colour, look.fill)


# A drag changes few variables, so the marks of the others are remembered.
@lru_cache(maxsize=4096)
def _error_term(
    variable: Variable,
    circle: Shape,
    route: Route,
    text: str,
    style: Style,
    family: str,
    tint: str,
    number_tint: str,
) -> tuple[Mark, ...]:
    id_, colour = variable.id, tint or variable.look.colour or style.ink
    room, font = circle._replace(width=circle.width - 5), Font(SMALL_SIZE, False, family)
    return (
        ArrowMark(id_, "error", route, colour, style.line),
        ShapeMark(id_, "error", circle, colour, style.paper, style.line),
        TextMark(id_, "error", room, text, font, number_tint or style.faint),
    )[: 1 + bool(circle.width) + bool(text)]


@lru_cache(maxsize=4096)
def _body(
    variable: Variable,
    shape: Shape,
    note: str,
    dashed: bool,
    style: Style,
    family: str,
    tint: str,
    number_tint: str,
) -> tuple[Mark, ...]:
    id_, look = variable.id, variable.look
    fill = look.fill or (style.oval if variable.latent else style.box)
    width = 1.1 * style.line + 0.7 * bool(tint)
    marks: list[Mark] = [
        ShapeMark(id_, "body", shape, tint or look.colour or style.ink, fill, width, dashed)
    ]
    bold = variable.latent if look.bold is None else look.bold
    font = Font(look.font_size or NAME_SIZE, bold, look.font_family or family)
    room = shape._replace(width=shape.width - 6)
    if note:
        gap = 4 if variable.latent else 1
        below = room._replace(y=shape.y + text_size(variable.text, font.size)[1] / 2 + gap)
        colour = style.stale if number_tint == style.stale else legible(style.faint, fill)
        marks.append(TextMark(id_, "body", below, note, Font(SMALL_SIZE, False, family), colour))
        room = room._replace(y=shape.y - 0.55 * SMALL_SIZE - gap / 2)
    colour = look.colour or legible(style.ink, fill)
    return *marks, TextMark(id_, "body", room, variable.text, font, colour)


@lru_cache(maxsize=4096)
def _steps(id_: Id, box: Shape, colour: str) -> tuple[Mark, ...]:
    """Three rising bars in the lower right corner mark an ordinal item."""
    right, bottom = box.x + box.width / 2 - 3.5, box.y + box.height / 2 - 2.5
    ends = [((right - 2.6 * n, bottom), (right - 2.6 * n, bottom - 6 + 2 * n)) for n in range(3)]
    return tuple(ArrowMark(id_, "body", Route(a, a, b, b), colour, 1.6, 0) for a, b in ends)


def _is_structural(item: Item) -> bool:
    return isinstance(item, Path) and item.kind == "regression"


def _label_font(item: Item, view: View, style: Style) -> Font:
    if isinstance(item, Variable):
        return Font(SMALL_SIZE, False, view.font_family)
    look = item.look
    bold = _is_structural(item) if look.bold is None else look.bold
    size = look.font_size or round(NAME_SIZE * style.numbers)
    return Font(size, bold, look.font_family or view.font_family)


def _label_size(text: str, font: Font) -> tuple[float, float]:
    width, height = text_size(text, round(font.size), font.bold)
    return width + 4, height - 1


def _fits_error(geometry: Geometry, key: LabelKey, text: str) -> bool:
    """Whether a variance can stand inside its error term's circle, in slightly smaller type."""
    circle = geometry.errors.get(key[0]) if key[1] == "variance" else None
    return circle is not None and text_size(text, 9)[0] <= circle.width - 5

"""Edits that change only how the diagram looks."""

from collections.abc import Iterable, Set
from itertools import pairwise
from typing import Any, Literal

from msgspec.structs import replace

from semstudio.diagram.drawing import Caption, Diagram, Id, Item, Link, Point, Variable
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.variables import with_indicators
from semstudio.diagram.geometry.measure import measure
from semstudio.diagram.geometry.shapes import Route, Shape, hull
from semstudio.diagram.geometry.text import text_size
from semstudio.diagram.layout.indicators import Side, arrange_indicators, own_indicators, side_of
from semstudio.diagram.layout.tidy import tidy

Axis = Literal[0, 1]
"""0 is across, and 1 is down."""
CLOCKWISE: tuple[Side, ...] = ("left", "top", "right", "bottom")


def adjust(diagram: Diagram, ids: Iterable[Id], **fields: Any) -> Change:
    """Set fields such as `bend`, `label_at`, `error_offset`, `size` or a caption's `text`."""
    return Change(diagram.with_items(replace(diagram.items[id_], **fields) for id_ in ids))


def restyle(diagram: Diagram, ids: Iterable[Id], **fields: Any) -> Change:
    items = (diagram.items[id_] for id_ in ids)
    return Change(diagram.with_items(replace(i, look=replace(i.look, **fields)) for i in items))


def reset_shape(diagram: Diagram, ids: Iterable[Id]) -> Change:
    """Let the geometry choose again: sizes, error terms' places, bends and labels' places."""
    items = [diagram.items[id_] for id_ in ids]
    reset: list[Item] = [
        replace(item, size=None, error_offset=None) for item in items if isinstance(item, Variable)
    ]
    reset += [replace(item, bend=None, label_at=None) for item in items if isinstance(item, Link)]
    return Change(diagram.with_items(reset))


def move(diagram: Diagram, ids: Iterable[Id], by: Point) -> Change:
    items = (diagram.items[id_] for id_ in ids)
    placed = (item for item in items if isinstance(item, Variable | Caption))
    return Change(diagram.with_items(replace(i, x=i.x + by[0], y=i.y + by[1]) for i in placed))


def leaders(diagram: Diagram, ids: Set[Id]) -> list[Variable]:
    """Return the chosen variables, less the indicators that travel with a chosen factor."""
    factors = ids & diagram.loadings.keys()
    followers = with_indicators(diagram, factors) - factors
    return [v for v in diagram.variables if v.id in ids and v.id not in followers]


def _shift(diagram: Diagram, axis: Axis, by: dict[Id, float]) -> Change:
    for id_, distance in by.items():
        step = (0.0, distance) if axis else (distance, 0.0)
        diagram = move(diagram, with_indicators(diagram, [id_]), step).diagram
    return Change(diagram)


def align(diagram: Diagram, ids: Set[Id], axis: Axis, edge: Literal[-1, 0, 1]) -> Change:
    """Line up the low edges (-1), the centres (0) or the high edges (1)."""
    shapes = measure(diagram).shapes
    at = {v.id: v.centre[axis] + edge * shapes[v.id][2 + axis] / 2 for v in leaders(diagram, ids)}
    places = sorted(at.values())
    line = places[{-1: 0, 0: (len(places) - 1) // 2, 1: -1}[edge]]
    return _shift(diagram, axis, {id_: line - place for id_, place in at.items()})


def distribute(diagram: Diagram, ids: Set[Id], axis: Axis) -> Change:
    """Make the gaps equal, leaving the outer two variables where they are."""
    shapes = measure(diagram).shapes
    order = sorted(leaders(diagram, ids), key=lambda v: v.centre[axis])
    filled = [(shapes[a.id][2 + axis] + shapes[b.id][2 + axis]) / 2 for a, b in pairwise(order)]
    place, by = order[0].centre[axis], {}
    gap = (order[-1].centre[axis] - place - sum(filled)) / max(len(filled), 1)
    for variable, width in zip(order[1:-1], filled, strict=False):
        place += width + gap
        by[variable.id] = place - variable.centre[axis]
    return _shift(diagram, axis, by)


def same_size(diagram: Diagram, ids: Set[Id]) -> Change:
    """Make the chosen boxes as large as the largest box, and likewise the ovals."""
    shapes = measure(diagram).shapes
    for oval in (False, True):
        if kind := [id_ for id_ in ids & shapes.keys() if shapes[id_].oval == oval]:
            size = max(shapes[id_].width for id_ in kind), max(shapes[id_].height for id_ in kind)
            diagram = adjust(diagram, kind, size=size).diagram
    return Change(diagram)


def owner_of(diagram: Diagram, id_: Id) -> Id | None:
    """Return the factor that this box travels with, or the factor itself."""
    if id_ in diagram.loadings:
        return id_
    factors = (p.source for p in diagram.paths if p.target == id_ and p.kind == "loading")
    return next((f for f in factors if diagram.items[id_] in own_indicators(diagram, f)), None)


def flip(diagram: Diagram, ids: Iterable[Id], side: Side | None = None) -> Change:
    """Put these factors' indicators on one side, or on the next side clockwise."""
    for factor in {owner for id_ in ids if (owner := owner_of(diagram, id_))}:
        now = CLOCKWISE.index(side_of(diagram, factor) or "bottom")
        diagram = arrange_indicators(diagram, factor, side or CLOCKWISE[(now + 1) % 4])
    return Change(diagram)


def reorder(diagram: Diagram, box: Id, steps: int) -> Change:
    """Move an indicator along its factor's row. The others make way, and the marker stays."""
    factor = owner_of(diagram, box)
    if factor is None or factor == box:
        return Change(diagram)
    before = own_indicators(diagram, factor)
    after, at = list(before), before.index(diagram.variable[box])
    after.insert(min(max(at + steps, 0), len(after) - 1), after.pop(at))
    loading = {path.target: path for path in diagram.loadings[factor]}
    pairs = list(zip(before, after, strict=True))
    swapped = {loading[old.id].id: loading[new.id] for old, new in pairs}
    diagram = replace(diagram, paths=tuple(swapped.get(path.id, path) for path in diagram.paths))
    return Change(diagram.with_items(replace(new, x=old.x, y=old.y) for old, new in pairs))


def tidy_up(diagram: Diagram, ids: Set[Id] = frozenset()) -> Change:
    """Lay out the chosen variables with their indicators, or else everything."""
    chosen = with_indicators(diagram, ids) & diagram.variable.keys()
    if 1 < len(chosen) < len(diagram.variables):
        return Change(tidy(diagram, chosen))
    captions, diagram = diagram.captions, tidy(replace(diagram, captions=()))
    for caption in captions:
        diagram = _below(diagram, caption)
    return Change(diagram)


def add_caption(diagram: Diagram, text: str) -> Change:
    caption = Caption(diagram.next_id, text)
    return Change(_below(diagram, caption), selected=frozenset({caption.id}))


def _below(diagram: Diagram, caption: Caption) -> Diagram:
    def half_height(of: Caption) -> float:
        return text_size(of.text, of.look.font_size or 14)[1] / 2

    geometry = measure(diagram)
    parts: list[Shape | Route] = [*geometry.shapes.values(), *geometry.errors.values()]
    parts += geometry.routes.values()
    bounds = [(c.x, c.y, c.x, c.y + half_height(c) - 20) for c in diagram.captions]
    left, _, right, bottom = hull([*bounds, *(part.bounds for part in parts)] or [(0, 0, 0, 0)])
    y = bottom + 32 + half_height(caption)
    return diagram.with_items(
        [replace(caption, x=float(round((left + right) / 2)), y=float(round(y)))]
    )

"""Turns blocks in columns and rows into coordinates, by their measured extents."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from semstudio.diagram.drawing import Diagram, Id, Point
from semstudio.diagram.geometry.error_terms import STEM
from semstudio.diagram.geometry.measure import error_diameter
from semstudio.diagram.geometry.shapes import Bounds, Shape, hull
from semstudio.diagram.geometry.sizes import spacing, variable_sizes
from semstudio.diagram.layout.indicators import WAYS, Side, fan_depth, line_up, room_for_means
from semstudio.diagram.layout.structure import Structure

PAGE_WIDTH = 1200
"""About the widest figure whose text can still be read at the width of a journal's page."""

_Gaps = dict[tuple[int, int], float]
"""The least distance from one column to a later one, or from one row to a lower one."""


class Plan(NamedTuple):
    """Each block's column, its row in half steps, and the side of its boxes."""

    columns: tuple[int, ...]
    rows: tuple[int, ...]
    sides: tuple[Side, ...]


class Form(NamedTuple):
    """A block with its boxes on one side, measured from the centre of its hub.

    Attributes:
        offsets: the centres of the boxes.
        docks: where arrows meet the boxes.
        line: what the boxes and their error terms cover.
        fan: what the loadings and their numbers cover.
    """

    extent: Bounds
    offsets: Mapping[Id, Point] = {}
    docks: Mapping[Id, Point] = {}
    line: Bounds | None = None
    fan: Bounds | None = None


class Grid:
    """The measures of one model's blocks.

    Attributes:
        turned: x and y change places in the end, so that a growth curve's time runs rightwards.
        crowded: the boxes with arrows on both sides, whose error terms go between them.
    """

    def __init__(self, diagram: Diagram, structure: Structure, font_size: float) -> None:
        self.structure, self.scale = structure, spacing(font_size)
        self.error_room = STEM + error_diameter(font_size)
        self.sizes = sizes = variable_sizes(diagram, font_size)
        self.repeated = {id_ for line in structure.series for id_ in line}
        self.crowded = {id_ for targets in structure.satellites.values() for id_ in targets}
        length = sum(sizes[id_][0] + 36 for id_ in self.repeated)
        self.turned = 0 < length < PAGE_WIDTH * self.scale and not any(structure.boxes)
        self.hub_sizes = [sizes[hub][::-1] if self.turned else sizes[hub] for hub in structure.hubs]
        self.half_step = (30 if self.repeated and not self.turned else 50) * self.scale
        self.column_gap = 140 * self.scale
        self._endogenous = diagram.endogenous
        self._means = {side: room_for_means(diagram, side, self.scale) for side in WAYS}
        # One depth a side keeps the lines of different factors in line with each other.
        self._depths = {
            side: max(
                (
                    fan_depth(size, [sizes[id_] for id_ in boxes], side, self.scale)
                    + self._extra(boxes) * (len(boxes) - 1) / 3
                    for size, boxes in zip(self.hub_sizes, structure.boxes, strict=True)
                    if boxes
                ),
                default=0.0,
            )
            for side in WAYS
        }
        self.forms = [
            {side: self._form(block, side) for side in WAYS} for block in range(len(structure.hubs))
        ]
        self._between = self._room_for_links()

    def _extra(self, boxes: Sequence[Id]) -> float:
        return 0.0 if self.crowded.isdisjoint(boxes) else self.error_room - 8

    def _form(self, block: int, side: Side) -> Form:
        hub, boxes = self.structure.hubs[block], self.structure.boxes[block]
        width, height = self.hub_sizes[block]
        if hub in self.repeated:
            height += self._extra([hub]) + (4 if self.turned else -14)
        elif hub in self._endogenous:
            height += self.error_room
        body = Shape(0, 0, width, height).bounds
        if not boxes:
            return Form(body)
        (dx, dy), sizes, extra = WAYS[side], [self.sizes[id_] for id_ in boxes], self._extra(boxes)
        offsets = line_up(sizes, side, self._depths[side], self.scale, extra or self._means[side])
        placed = [Shape(*offset, *size) for offset, size in zip(offsets, sizes, strict=True)]
        # Error terms stand behind the boxes, or above or to the right of crowded ones.
        ex, ey = (abs(dy), -abs(dx)) if extra else (dx, dy)
        line = hull(
            box._replace(x=box.x + ex * out, y=box.y + ey * out).bounds
            for box in placed
            for out in (0, self.error_room)
        )
        docks = [(b.x - dx * (b.width / 2 + 2), b.y - dy * (b.height / 2 + 2)) for b in placed]
        # The triangle of loadings is taken as a rectangle, as wide as it is at their numbers.
        corners = [
            (x * share, y * 0.7) if dx else (x * 0.7, y * share)
            for x, y in docks
            for share in (0.55, 0.9)
        ]
        fan = hull((x, y, x, y) for x, y in corners)
        return Form(
            hull((body, line)),
            dict(zip(boxes, offsets, strict=True)),
            dict(zip(boxes, docks, strict=True)),
            line,
            (fan[0] - 14, fan[1] - 8, fan[2] + 14, fan[3] + 8),
        )

    def _room_for_links(self) -> dict[tuple[int, int], float]:
        """Return the room that two hubs need if one stands right above the other."""
        room = {}
        for edge in self.structure.covariances:
            errors = {edge.source, edge.target} <= self._endogenous - self.repeated
            room[edge.one, edge.other] = (
                2 * self.error_room + (100 if self.turned else 80) if errors else 0
            )
        room |= {(edge.one, edge.other): 110 for edge in self.structure.arrows}
        return room | {(other, one): gap for (one, other), gap in room.items()}

    def centres(self, plan: Plan) -> list[Point]:
        """Return the centres of the hubs, as near to each other as the plan allows."""
        extents = [forms[side].extent for forms, side in zip(self.forms, plan.sides, strict=True)]
        ys = self._ys(plan, extents)
        return list(zip(self._xs(plan, extents, ys), ys, strict=True))

    def _ys(self, plan: Plan, extents: Sequence[Bounds]) -> list[float]:
        columns, rows, _ = plan
        levels = sorted(set(rows))
        gaps: _Gaps = {(a, b): (b - a) * self.half_step for a, b in pairwise(levels)}
        order = sorted(range(len(rows)), key=lambda block: (columns[block], rows[block]))
        passed = {
            column
            for one, other, *_ in self.structure.arrows
            for column in range(columns[one] + 1, columns[other])
        }
        for upper, lower in pairwise(order):
            if columns[upper] == columns[lower]:
                bodies = (self.hub_sizes[upper][1] + self.hub_sizes[lower][1]) / 2
                need = max(
                    extents[upper][3] - extents[lower][1] + 36 * self.scale,
                    bodies + self._between.get((upper, lower), 0) * self.scale,
                )
                if (upper, lower) in self._between and columns[upper] in passed:
                    need += 56 * self.scale  # the link's number must stand clear of a crossing
                key = rows[upper], rows[lower]
                gaps[key] = max(gaps.get(key, 0.0), need)
        places = _tightest(levels, gaps)
        return [places[row] for row in rows]

    def _xs(self, plan: Plan, extents: Sequence[Bounds], ys: Sequence[float]) -> list[float]:
        columns, levels = plan.columns, sorted(set(plan.columns))
        half = dict.fromkeys(levels, 0.0)
        for column, (width, _) in zip(columns, self.hub_sizes, strict=True):
            half[column] = max(half[column], width / 2)
        room = dict.fromkeys(pairwise(levels), self.column_gap)
        # Many arrows need room for their numbers, and steep ones room to pass their neighbours.
        counts: Counter[tuple[int, int]] = Counter()
        for edge in self.structure.arrows or self.structure.covariances:
            key = columns[edge.one], columns[edge.other]
            counts[key] += 1
            if key[1] - key[0] > 1:  # a long arrow also crowds each gap on its way
                counts.update(gap for gap in pairwise(levels) if key[0] <= gap[0] < key[1])
            if key[0] < key[1]:
                steep = 0.36 * abs(ys[edge.one] - ys[edge.other])
                room[key] = max(room.get(key, self.column_gap), steep)
        for key, gap in room.items():
            many = (5 if self.turned else 20) * self.scale * (counts[key] - 4)
            room[key] = max(gap, self.column_gap + many)
        gaps: _Gaps = {key: half[key[0]] + half[key[1]] + gap for key, gap in room.items()}
        for block, boxes in enumerate(self.structure.boxes):
            if not boxes:
                continue
            left, top, right, bottom = extents[block]
            for other, (x0, y0, x1, y1) in enumerate(extents):
                rise = ys[other] - ys[block]
                if columns[other] != columns[block] and top - 24 - y1 < rise < bottom + 24 - y0:
                    if columns[block] < columns[other]:
                        key, need = (columns[block], columns[other]), right - x0
                    else:
                        key, need = (columns[other], columns[block]), x1 - left
                    gaps[key] = max(gaps.get(key, 0.0), need + 40 * self.scale)
        places = _tightest(levels, gaps)
        return [places[column] for column in columns]


def _tightest(levels: Sequence[int], gaps: _Gaps) -> dict[int, float]:
    """Return the mean of the earliest and the latest places, which centres whatever has slack."""
    early, late = dict.fromkeys(levels, 0.0), dict.fromkeys(levels, 0.0)
    ordered = sorted(gaps.items())
    for (one, other), gap in ordered:
        early[other] = max(early[other], early[one] + gap)
    for (one, other), gap in reversed(ordered):
        late[one] = min(late[one], late[other] - gap)
    return {level: (early[level] + late[level]) / 2 for level in levels}

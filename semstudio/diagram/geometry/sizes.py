"""How large each variable is, and which factor each box belongs to."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from semstudio.diagram.drawing import Diagram, Id, Path, Point, Variable
from semstudio.diagram.geometry.text import text_size

BOX, OVAL = (64, 38), (112, 68)
"""The least widths and heights."""


class Measurement(NamedTuple):
    """Which boxes measure which factor.

    Attributes:
        boxes: each factor's observed indicators, in loading order.
        owner: each observed indicator's main factor.
        families: the indicators of factors that share some, as sets that have none in common.
    """

    boxes: Mapping[Id, tuple[Id, ...]]
    owner: Mapping[Id, Id]
    families: tuple[frozenset[Id], ...]


def measurement(diagram: Diagram) -> Measurement:
    names = tuple([(v.id, v.name) for v in diagram.variables if not v.latent])
    return _measurement(diagram.paths, names)


@lru_cache(maxsize=16)
def _measurement(paths: tuple[Path, ...], observed: tuple[tuple[Id, str], ...]) -> Measurement:
    names = dict(observed)
    boxes: dict[Id, tuple[Id, ...]] = {}
    factors: dict[Id, list[Id]] = {}
    for path in paths:
        if path.kind == "loading" and path.target in names:
            boxes[path.source] = (*boxes.get(path.source, ()), path.target)
            factors.setdefault(path.target, []).append(path.source)
    sets = {factor: frozenset(ids) for factor, ids in boxes.items()}

    def main(box: Id) -> Id:
        """Prefer a specific factor to a general one, then that of x8 for x9, then the first."""
        rivals = factors[box]
        if len(rivals) == 1:
            return rivals[0]
        kin = _numbered_neighbours(names[box])
        return min(
            rivals,
            key=lambda factor: (
                any(sets[other] < sets[factor] for other in rivals),
                kin.isdisjoint(names[id_] for id_ in boxes[factor]),
            ),
        )

    families: list[frozenset[Id]] = []
    for ids in sets.values():
        joined = ids.union(*(family for family in families if family & ids))
        families = [*(family for family in families if not family & ids), joined]
    return Measurement(boxes, {box: main(box) for box in factors}, tuple(families))


def _numbered_neighbours(name: str) -> set[str]:
    found = re.fullmatch(r"(.*?)([0-9]{1,9})", name)
    if found is None:
        return set()
    return {f"{found[1]}{int(found[2]) + step:0{len(found[2])}}" for step in (-1, 1)}


def variable_sizes(diagram: Diagram, font_size: float) -> dict[Id, Point]:
    """Return each variable's width and height."""
    variable = diagram.variable
    sizes = {v.id: v.size or _fitted(v, font_size) for v in diagram.variables}
    for family in measurement(diagram).families:
        fitted = [id_ for id_ in family if variable[id_].size is None]
        width = max([sizes[id_][0] for id_ in fitted], default=0.0)
        for id_ in fitted:
            sizes[id_] = width, sizes[id_][1]
    return sizes


def spacing(font_size: float) -> float:
    """Return by how much distances grow, so that larger numbers still find room."""
    return max(1.0, font_size / 14)


def _fitted(variable: Variable, font_size: float) -> Point:
    look = variable.look
    bold = variable.latent if look.bold is None else look.bold
    return _around(variable.text, look.font_size or font_size, bold, variable.latent, font_size)


@lru_cache(maxsize=4096)
def _around(text: str, size: float, bold: bool, oval: bool, figure_size: float) -> Point:
    width, height = text_size(text, size, bold)
    height += 0.95 * figure_size  # the line for R²
    least_width, least_height = (side * spacing(figure_size) for side in (OVAL if oval else BOX))
    if oval:
        outer = max(least_height, 1.5 * height + 12, 0.3 * width)
        width, height = width / math.sqrt(1 - (height / outer) ** 2) + 20, outer
    else:
        width, height = width + 18, height + 7
    # Even sizes keep the outlines on whole pixels.
    return (
        2.0 * math.ceil(max(least_width, width) / 2),
        2.0 * math.ceil(max(least_height, height) / 2),
    )

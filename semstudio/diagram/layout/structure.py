"""Reads a diagram as rigid blocks and the arrows between them.

A block is one variable, its hub, with the boxes that stand in a line beside it. A satellite stays
out of the blocks' arrangement and goes behind the boxes it points at: a general or method factor,
a random intercept, or the covariate of one occasion.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, pairwise, takewhile
from typing import NamedTuple

from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.geometry.sizes import measurement


class Edge(NamedTuple):
    """A link between the blocks `one` and `other`, and the variables in them that it joins."""

    one: int
    other: int
    source: Id
    target: Id
    weight: float = 1.0


@dataclass(frozen=True)
class Structure:
    """Blocks are numbered in the order of `hubs`.

    Attributes:
        boxes: each block's line of indicators.
        causes: the paths that set the order from left to right.
        arrows: the paths that are drawn between blocks, cross-loadings too.
        covariances: those that end on a hub.
        ties: pairs of blocks whose boxes should share one line, for what joins them.
        satellites: the boxes that each points at.
        series: the lines of repeated measures under growth factors. Each measure is a block.
        unlinked: the variables without any arrow.
    """

    hubs: list[Id]
    boxes: list[list[Id]]
    block_of: dict[Id, int]
    causes: list[Edge]
    arrows: list[Edge]
    covariances: list[Edge]
    ties: list[tuple[int, int]]
    satellites: dict[Id, list[Id]]
    series: list[list[Id]]
    unlinked: list[Id]


def read_structure(diagram: Diagram) -> Structure:
    indicators, owner, _ = measurement(diagram)
    series = _series(diagram)
    repeated = {id_ for line in series for id_ in line}
    satellites = _general_factors(diagram, repeated) | _covariates(diagram)
    covered = {id_ for targets in satellites.values() for id_ in targets}
    # An indicator that is also a cause needs a place in the order, unless it stays in its line.
    causing = {p.source for p in diagram.paths if owner.get(p.source) != owner.get(p.target)}
    in_line = owner.keys() - repeated - (causing - covered)
    lines = {
        factor: [id_ for id_ in ids if owner[id_] == factor and id_ in in_line]
        for factor, ids in indicators.items()
    }
    linked = {id_ for link in diagram.links for id_ in link.ends}
    rank = {variable.id: n for n, variable in enumerate(diagram.variables)}
    hubs = [id_ for id_ in rank if id_ in linked and id_ not in in_line]
    hubs = [id_ for id_ in hubs if id_ not in satellites or lines.get(id_)]
    boxes = [lines.get(hub, []) for hub in hubs]
    block_of = {id_: n for n, hub in enumerate(hubs) for id_ in (hub, *boxes[n])}

    def edge(source: Id, target: Id, weight: float = 1.0) -> Edge:
        one, other = (
            block_of[id_ if id_ in block_of else satellites[id_][0]] for id_ in (source, target)
        )
        return Edge(one, other, source, target, weight)

    causes, arrows, covariances, ties = [], [], [], []
    for path in diagram.paths:
        names = diagram.variable[path.source].name, diagram.variable[path.target].name
        found = edge(path.source, path.target, _kinship(*names))
        if found.one == found.other or path.target in satellites.get(path.source, ()):
            continue
        in_series = any(path.source in line and path.target in line for line in series)
        if not in_series and (path.kind == "regression" or path.target not in in_line):
            causes.append(found)
        if satellites.keys().isdisjoint(path.ends):
            arrows.append(found)
    for link in diagram.covariances:
        found = edge(link.source, link.target)
        if found.one != found.other and link.ends <= in_line:
            ties.append((found.one, found.other))
        elif found.one != found.other and satellites.keys().isdisjoint(link.ends):
            covariances.append(found)
    for targets in satellites.values():
        ties += combinations(sorted({block_of[id_] for id_ in targets if id_ in in_line}), 2)
    for loadings in diagram.loadings.values():
        ties += pairwise(block_of[path.target] for path in loadings if lines.get(path.target))
    unlinked = [id_ for id_ in rank if id_ not in linked]
    return Structure(
        hubs, boxes, block_of, causes, arrows, covariances, ties, satellites, series, unlinked
    )


def _series(diagram: Diagram) -> list[list[Id]]:
    """Return the lines of boxes that two factors share almost wholly, as in a growth curve."""
    lines: list[list[Id]] = []
    for one, other in combinations(measurement(diagram).boxes.values(), 2):
        longer = max(one, other, key=len)
        shared = len(set(one) & set(other))
        if shared >= max(2, 0.7 * len(longer)) and not any(set(s) & set(longer) for s in lines):
            lines.append(list(dict.fromkeys((*longer, *one, *other))))
    return lines


def _general_factors(diagram: Diagram, repeated: set[Id]) -> dict[Id, list[Id]]:
    """Return the factors that load mostly on others' boxes, or on all of another's."""
    boxes, owner, _ = measurement(diagram)
    found = {}
    for factor, ids in boxes.items():
        foreign = Counter(owner[id_] for id_ in ids if owner[id_] != factor)
        covers = any(count == len(boxes[other]) > 1 for other, count in foreign.items())
        if repeated.isdisjoint(ids) and (covers or foreign.total() > max(1, len(ids) / 2)):
            found[factor] = list(ids)
    return found


def _covariates(diagram: Diagram) -> dict[Id, list[Id]]:
    """Return the boxes that predict one indicator each and covary only with each other."""
    owner, counts = measurement(diagram).owner, Counter(path.source for path in diagram.paths)
    found = {
        path.source: [path.target]
        for path in diagram.paths
        if path.target in owner
        and counts[path.source] == 1
        and path.source not in diagram.endogenous
        and not diagram.variable[path.source].latent
    }
    mixed = any(len(link.ends & found.keys()) == 1 for link in diagram.covariances)
    return {} if mixed else found


def _kinship(one: str, other: str) -> float:
    """Return how much a path should run level: most between the waves of one measure."""
    if [c for c in one if not c.isdigit()] == [c for c in other if not c.isdigit()]:
        return 4.0
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
    return 2.5 if shared >= 3 else 1.0

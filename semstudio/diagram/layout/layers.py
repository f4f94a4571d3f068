"""A first column and row for each block, after Sugiyama's layered drawing."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from semstudio.diagram.layout.structure import Structure


def groups(count: int, pairs: Iterable[tuple[int, int]]) -> list[int]:
    """Return, for each of `count` nodes, the least node that the pairs connect it to."""
    group = list(range(count))
    for one, other in pairs:
        low, high = sorted((group[one], group[other]))
        if low != high:
            group = [low if member == high else member for member in group]
    return group


def first_columns(structure: Structure, stacked: Iterable[tuple[int, int]] = ()) -> list[int]:
    """Put every cause left of its effects. Reciprocal and `stacked` pairs share a column."""
    pairs = {(edge.one, edge.other) for edge in structure.causes}
    group = groups(
        len(structure.hubs), [*stacked, *(pair for pair in pairs if pair[::-1] in pairs)]
    )
    causes: dict[int, set[int]] = {node: set() for node in group}
    for one, other in pairs:
        if group[one] != group[other]:
            causes[group[other]].add(group[one])

    column: dict[int, int] = {}
    waiting = list(causes)
    while waiting:
        # In a loop none is ready. It is cut before a node that something outside it leads to.
        node = min(
            waiting,
            key=lambda n: (not causes[n] <= column.keys(), causes[n].isdisjoint(column)),
        )
        waiting.remove(node)
        column[node] = max((column[cause] + 1 for cause in causes[node] & column.keys()), default=0)

    # A cause joins its first effect, unless its covariances need the outside of the first column.
    covarying = {group[end] for edge in structure.covariances for end in edge[:2]}
    for node in reversed(column):
        effects = [column[other] for other in causes if node in causes[other]]
        if effects and not causes[node] and node not in covarying:
            column[node] = min(effects) - 1
    return [column[node] for node in group]


def first_rows(structure: Structure, columns: Sequence[int]) -> list[int]:
    """Put each block level with its neighbours. Rows are half steps: a block takes two."""
    column = list(columns)
    neighbours: list[list[tuple[int, float]]] = [[] for _ in column]
    for edge in structure.causes:
        # A long arrow holds a place of its own in each column that it passes.
        passed = range(column[edge.one] + 1, column[edge.other])
        chain = [edge.one, *range(len(column), len(column) + len(passed)), edge.other]
        column += passed
        neighbours += [[] for _ in passed]
        for one, other in pairwise(chain):
            if column[one] != column[other]:
                neighbours[one].append((other, edge.weight))
                neighbours[other].append((one, edge.weight))

    layers = [[n for n, c in enumerate(column) if c == layer] for layer in sorted(set(column))]
    row = {n: 2.0 * place - len(layer) for layer in layers for place, n in enumerate(layer)}
    fixed = [structure.block_of[id_] for line in structure.series for id_ in line]

    def level(node: int, side: int) -> float:
        near = [(n, w) for n, w in neighbours[node] if (column[n] - column[node]) * side >= 0]
        total = sum(weight for _, weight in near)
        return round(sum(row[n] * weight for n, weight in near) / total, 6) if near else row[node]

    for side in (-1, 1, -1, 0, 0, 0):
        for layer in reversed(layers) if side > 0 else layers:
            wanted = {node: level(node, side) for node in layer}
            layer.sort(key=wanted.__getitem__)
            in_time = (node for node in fixed if node in wanted)
            layer[:] = [next(in_time) if node in fixed else node for node in layer]
            places = spread([wanted[node] for node in layer], [2.0] * (len(layer) - 1))
            row.update(zip(layer, places, strict=True))
    origin = row.get(0, 0.0)
    return [math.floor(row[node] - origin + 0.5001) for node in range(len(columns))]


def spread(wanted: Sequence[float], gaps: Sequence[float]) -> list[float]:
    """Return the places nearest to those wanted that keep their order and the gaps between them.

    Less the gaps, this is isotonic regression, solved by pooling adjacent violators.
    """
    offsets = list(accumulate(gaps, initial=0.0))
    pools: list[tuple[float, int]] = []
    for place, offset in zip(wanted, offsets, strict=True):
        total, count = place - offset, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            earlier, size = pools.pop()
            total, count = total + earlier, count + size
        pools.append((total, count))
    levels = [total / count for total, count in pools for _ in range(count)]
    return [level + offset for level, offset in zip(levels, offsets, strict=True)]

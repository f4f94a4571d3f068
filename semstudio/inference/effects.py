"""Direct, indirect and total effects, with delta-method standard errors (Bollen 1987)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.estimation.algebra import root
from semstudio.estimation.implied import Implied
from semstudio.inference.precision import Precision
from semstudio.inference.standardized import is_predictor
from semstudio.model.ram import A, Floats, Ints

MAX_ROUTES = 20_000


class Effects(NamedTuple):
    """`source` and `target` are (k,) variables, and the rest (G, k)."""

    source: Ints
    target: Ints
    direct: Floats
    indirect: Floats
    total: Floats
    indirect_se: Floats
    total_se: Floats
    direct_std: Floats
    indirect_std: Floats
    total_std: Floats
    direct_std_nox: Floats
    indirect_std_nox: Floats
    total_std_nox: Floats


class Routes(NamedTuple):
    """`stops` are the variables along each specific indirect path. The rest are (G, k)."""

    stops: list[tuple[int, ...]]
    est: Floats
    se: Floats
    std_all: Floats
    std_nox: Floats


def _scales(implied: Implied, source: Ints, target: Ints) -> tuple[Floats, Floats]:
    """Return what standardizes an effect, with and without an observed predictor's own SD."""
    sd = root(implied.variances)
    own = np.where(is_predictor(implied.ram), 1.0, sd)
    return sd[:, source] / sd[:, target], own[:, source] / sd[:, target]


def effects(precision: Precision) -> Effects:
    """Return every effect among the variables that take part in a regression."""
    ram, implied = precision.solution.ram, precision.solution.implied
    reach = np.zeros((ram.size, ram.size))
    reach[ram.cells.split(A)[1:]] = 1
    for _ in range(ram.size.bit_length()):
        reach = np.minimum(reach + reach @ reach, 1)
    chosen = np.isin(ram.table.variables, ram.table.structural)
    source, target = (reach * np.outer(chosen, chosen)).T.nonzero()

    direct = implied.arrows[:, target, source]
    indirect = (implied.arrows @ (implied.total - np.eye(ram.size)))[:, target, source]
    free = ram.free_cells
    is_path = free.matrix == A
    # ∂B[t, s]/∂A[i, j] = B[t, i]·B[j, s]
    into = implied.total[:, target[:, None], free.row]
    of_total = into * implied.total[:, free.column, source[:, None]] * is_path
    of_direct = (target[:, None] == free.row) & (source[:, None] == free.column) & is_path
    errors = precision.delta(of_total - of_direct), precision.delta(of_total)
    parts = direct, indirect, direct + indirect
    scaled = (part * scale for scale in _scales(implied, source, target) for part in parts)
    return Effects(source, target, *parts, *errors, *scaled)


def specific_effects(precision: Precision) -> Routes:
    """Return the product of the paths along every route that passes no variable twice.

    With two paths, the delta method's error is Sobel's (1982), plus their covariance.
    """
    ram, implied = precision.solution.ram, precision.solution.implied
    at, targets, sources = (part.tolist() for part in ram.cells.split(A))
    cell = dict(zip(zip(sources, targets, strict=True), at, strict=True))
    stops = _routes(list(cell), {ram.position[name] for name in ram.table.structural})
    # Routes are padded to one length with a cell that holds 1, and is fixed.
    cells = np.full((len(stops), max(map(len, stops), default=2) - 1), len(ram.cells))
    for row, route in zip(cells, stops, strict=True):
        row[: len(route) - 1] = [cell[step] for step in pairwise(route)]
    paths = np.pad(implied.values, ((0, 0), (0, 1)), constant_values=1)[:, cells]
    jacobian = np.zeros((len(paths), len(stops), len(ram.cells) + 1))
    for step in range(cells.shape[1]):
        jacobian[:, np.arange(len(stops)), cells[:, step]] = np.delete(paths, step, -1).prod(-1)
    est, ends = (
        paths.prod(axis=-1),
        np.array([(r[0], r[-1]) for r in stops], np.intp).reshape(-1, 2),
    )
    scale, nox = _scales(implied, ends[:, 0], ends[:, 1])
    return Routes(stops, est, precision.delta(jacobian[..., ram.free]), est * scale, est * nox)


def _routes(arrows: list[tuple[int, int]], ends: set[int]) -> list[tuple[int, ...]]:
    onward: dict[int, list[int]] = {}
    for source, target in arrows:
        onward.setdefault(source, []).append(target)
    found: list[tuple[int, ...]] = []
    waiting: list[tuple[int, ...]] = [(start,) for start in sorted(ends)]
    while waiting:
        waiting = [
            (*route, stop)
            for route in waiting
            for stop in onward.get(route[-1], ())
            if stop not in route and (stop in ends or stop in onward)
        ]
        found += (route for route in waiting if len(route) > 2 and route[-1] in ends)
        if len(found) + len(waiting) > 2 * MAX_ROUTES or len(found) > MAX_ROUTES:
            message = tr(
                "The model has over {count:,} indirect routes. Define those you need with :=."
            )
            raise ModelError(message.format(count=MAX_ROUTES), "too_large")
    return sorted(found, key=lambda route: (route[0], route[-1], len(route)))

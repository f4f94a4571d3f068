"""Modification indices: the score test for freeing one more parameter (Sörbom 1989)."""

from typing import NamedTuple

import numpy as np

from semstudio.errors.cancel import checkpoint
from semstudio.estimation.algebra import diagonal
from semstudio.estimation.sample import LIKELIHOOD
from semstudio.inference.meat import meat
from semstudio.inference.precision import Precision
from semstudio.inference.standardized import standardizers
from semstudio.model.ram import A, Bools, Cells, Floats, Ints, M, Ram, S
from semstudio.model.table import LOADING

CHUNK = 32_000
"""Candidates are tested in batches of about this many numbers, which stay in the cache."""


class ScoreTests(NamedTuple):
    """Arrays are (G, cells), with NaN where freeing the cell would leave it unidentified.

    Amos's own index and change hold all the other parameters still, and so are smaller.
    """

    mi: Floats
    epc: Floats
    sepc_all: Floats
    mi_amos: Floats
    epc_amos: Floats


def score_tests(precision: Precision, cells: Cells) -> ScoreTests:
    """Test giving each cell a parameter of its own. For a tied cell, that releases it."""
    point, precision = precision.solution.point, precision.expected
    ram, sample = point.ram, point.sample
    derivatives = point.implied.derivatives(cells)
    own = point.own_information(derivatives)
    left, gradient = own.copy(), point.cell_gradient(derivatives)
    step = max(CHUNK // max(len(ram.free) * len(sample.n), 1), 64)
    for first in range(0, len(cells), step):
        checkpoint()
        part = slice(first, first + step)
        cross = point.cell_information(derivatives.part(part), point.free)
        left[:, part] -= sample.weight * np.vecdot(cross @ precision.by_cell, cross)
    # With no information left, the other parameters can do all that this one could.
    left[left <= 1e-9 * own] = np.nan
    left[:, cells.is_variance & np.isin(cells.row, ram.cells.row[ram.derived])] = np.nan
    change = -gradient / left
    if sample.estimator not in LIKELIHOOD:  # lavaan's gradient is on N - 1, its information on N.
        change *= sample.weight / sample.total
    standardized = change * standardizers(point.implied, cells)
    alone = -gradient / own
    return ScoreTests(
        -sample.weight * gradient * change,
        change,
        standardized,
        -sample.weight * gradient * alone,
        alone,
    )


def scaling_factors(precision: Precision, cells: Cells) -> Floats:
    """Return (G, cells), what to divide score tests by under a robust estimator (Satorra 1989).

    It is the sandwich variance of the score, with the free parameters partialled out, over the
    variance that the plain test assumes.
    """
    point, expected = precision.solution.point, precision.expected
    tested = point.implied.derivatives(cells)
    cross = point.cell_information(tested, point.free)
    partial = cross @ expected.of_cells(expected.bread)
    sandwich = expected.of_cells(expected.bread @ precision.meat @ expected.bread)
    variance = diagonal(meat(point, tested, tested)) + np.vecdot(cross @ sandwich, cross)
    variance -= 2 * np.vecdot(partial, meat(point, tested, point.free))
    return np.asarray(variance / (point.own_information(tested) - np.vecdot(partial, cross)))


def equivalent_sets(precision: Precision, cells: Cells, group: Ints, mi: Floats) -> list[int]:
    """Number the sets of candidates that would give the same fit. One that is alone gets 0.

    Such candidates have equal indices, and scores that are perfectly correlated once the free
    parameters are partialled out. `mi` must be sorted.
    """
    point, numbers, count = precision.solution.point, [0] * len(mi), 0
    edges = np.flatnonzero(~np.isclose(mi[1:], mi[:-1], rtol=1e-4, atol=0)) + 1
    for run in np.split(np.arange(len(mi)), edges):
        if not 1 < len(run) < 200:
            continue
        tied, g = point.implied.derivatives(cells[run]), group[run[0]]
        cross = point.cell_information(tied, point.free)[g]
        left = (
            point.cell_information(tied, tied)[g]
            - point.sample.weight * cross @ precision.expected.by_cell[g] @ cross.T
        )
        same = (left**2 > (1 - 1e-6) * np.outer(left.diagonal(), left.diagonal())) & (
            group[run] == g
        )
        for members in (run[row] for row in same[group[run] == g]):
            if len(members) > 1 and not numbers[members[0]]:
                count += 1
                for member in members:
                    numbers[member] = count
    return numbers


def candidates(ram: Ram, as_amos: bool) -> tuple[Cells, Bools, Bools]:
    """Return the cells worth testing, which are loadings, and (G, cells) where each is free.

    Amos also lists covariances of errors with factors, and paths into indicators.
    """
    table, in_ram = ram.table, ram.cells.matrix <= M
    cells, is_free = ram.cells[in_ram], ram.is_free[:, in_ram]

    def among(names: set[str] | frozenset[str]) -> Bools:
        return np.array([name in names for name in table.variables])

    latent = np.arange(ram.size) >= ram.p
    indicator = among({row.rhs for row in table.pattern if row.op == LOADING}) & ~latent
    regressed = among(set(table.structural))
    structural = regressed | latent
    loadings = np.outer(indicator, latent)
    wanted = np.zeros((3, ram.size, ram.size), dtype=bool)
    wanted[A] = loadings | (np.outer(structural, structural) & regressed.any())
    wanted[A] |= among(table.endogenous)[:, None] & as_amos
    wanted[S] = np.outer(~latent, ~latent) | np.outer(structural, structural) | as_amos
    wanted &= ~np.eye(ram.size, dtype=bool)

    # What the table has is tested wherever it is fixed, and keeps its kind.
    rows = np.where(cells.matrix == S, np.minimum(cells.row, cells.column), cells.row)
    columns = np.where(cells.matrix == S, np.maximum(cells.row, cells.column), cells.column)
    wanted[S] = np.triu(wanted[S])
    wanted[cells.matrix, rows, columns] = ~is_free.all(axis=0)
    auxiliary = among(set(table.auxiliary))
    wanted &= np.outer(~auxiliary, ~auxiliary)
    at, targets, sources = ram.cells.split(A)
    loadings[targets, sources] = [table.pattern[position].op == LOADING for position in at]
    free = np.zeros((len(table.groups), M + 1, ram.size, ram.size), dtype=bool)
    free[:, cells.matrix, rows, columns] = is_free

    found = Cells(*wanted.nonzero())
    is_loading = found.is_path & loadings[found.row, found.column]
    return found, is_loading, free[:, found.matrix, found.row, found.column]


def constraint_tests(precision: Precision) -> dict[str, float]:
    """Return the score test for releasing each binding constraint that could be released."""
    solution, found = precision.solution, {}
    gradient, expected = solution.point.gradient, precision.expected
    for at in np.flatnonzero(solution.binding).tolist():
        cov, lost = expected.under(solution.binding & (np.arange(len(solution.binding)) != at))
        if lost.sum() < precision.undetermined.sum() + 0.5:
            factor = np.vdot(cov - expected.bread, precision.meat) if precision.is_robust else 1.0
            score = solution.sample.weight * gradient @ cov @ gradient / factor
            found[solution.restrictions.texts[at]] = float(score)
    return found

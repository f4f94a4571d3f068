"""Modification indices: the score test for freeing one more parameter (Sörbom 1989)."""

from typing import NamedTuple

import numpy as np

from semstudio.errors.cancel import checkpoint
from semstudio.estimation.implied import own_information
from semstudio.inference.precision import Precision
from semstudio.inference.standardized import standardizers
from semstudio.model.ram import A, Bools, Cells, Floats, M, Ram, S
from semstudio.model.table import LOADING

CHUNK = 32_000
"""Candidates are tested in batches of about this many numbers, which stay in the cache."""


class Modifications(NamedTuple):
    """Arrays are (G, candidates), with NaN where the cell is free or could not be identified."""

    cells: Cells
    is_loading: Bools
    mi: Floats
    change: Floats
    standardized_change: Floats


def modification_indices(precision: Precision) -> Modifications:
    point = precision.solution.point
    ram, sample = point.ram, point.sample
    cells, is_loading, already_free = _candidates(ram)
    derivatives = point.implied.derivatives(cells)
    own = own_information(point.k, derivatives) * sample.shares[:, None]
    left = own.copy()
    step = max(CHUNK // max(len(ram.free) * len(sample.n), 1), 64)
    for first in range(0, len(cells), step):
        checkpoint()
        part = slice(first, first + step)
        cross = point.cell_information(derivatives.part(part), point.free)
        left[:, part] -= sample.total * np.vecdot(cross @ precision.by_cell, cross)
    # With no information left, the other parameters can do all that this one could.
    left[(left <= 1e-9 * own) | already_free] = np.nan
    gradient = point.cell_gradient(derivatives)
    change = -gradient / left
    index = -sample.total * gradient * change
    return Modifications(
        cells, is_loading, index, change, change * standardizers(point.implied, cells)
    )


def _candidates(ram: Ram) -> tuple[Cells, Bools, Bools]:
    """Return the cells worth testing, which of them are loadings, and where each is free."""
    table, cells = ram.table, ram.cells

    def among(names: set[str]) -> Bools:
        return np.array([name in names for name in table.variables])

    latent = np.arange(ram.size) >= ram.p
    indicator = among({row.rhs for row in table.pattern if row.op == LOADING}) & ~latent
    regressed = among(set(table.structural))
    structural = regressed | latent
    loadings = np.outer(indicator, latent)
    wanted = np.zeros((3, ram.size, ram.size), dtype=bool)
    wanted[A] = loadings | (np.outer(structural, structural) & regressed.any())
    wanted[S] = np.outer(~latent, ~latent) | np.outer(structural, structural)
    wanted &= ~np.eye(ram.size, dtype=bool)

    # What the table has is tested wherever it is fixed, and keeps its kind.
    rows = np.where(cells.matrix == S, np.minimum(cells.row, cells.column), cells.row)
    columns = np.where(cells.matrix == S, np.maximum(cells.row, cells.column), cells.column)
    wanted[S] = np.triu(wanted[S])
    wanted[cells.matrix, rows, columns] = ~ram.is_free.all(axis=0)
    at, targets, sources = cells.split(A)
    loadings[targets, sources] = [table.pattern[position].op == LOADING for position in at]
    free = np.zeros((len(table.groups), M + 1, ram.size, ram.size), dtype=bool)
    free[:, cells.matrix, rows, columns] = ram.is_free

    found = Cells(*wanted.nonzero())
    is_loading = (found.matrix == A) & loadings[found.row, found.column]
    return found, is_loading, free[:, found.matrix, found.row, found.column]

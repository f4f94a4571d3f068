"""Places a parameter table in the RAM matrices of McArdle and McDonald (1984).

A holds the one-headed arrows (row: target), S the two-headed ones, and m the means and
intercepts. Observed variables come first, so the filter F is the first p rows of the identity.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.model.table import COVARIANCE, LOADING, MEAN, REGRESSION, SCALE, THRESHOLD, Table

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

A, S, M, T, D = range(5)
"""Beside the RAM matrices stand the thresholds T and the scales D of ordinal items."""
_MATRIX = {LOADING: A, REGRESSION: A, COVARIANCE: S, MEAN: M, THRESHOLD: T, SCALE: D}


@dataclass(frozen=True)
class Cells:
    """Places in the RAM matrices. Each array is (c,).

    Outside A and S, `column` equals `row`. `rank` numbers the thresholds of all items in turn.
    """

    matrix: Ints
    row: Ints
    column: Ints
    rank: Ints | None = None

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, which: Ints | Bools | slice) -> "Cells":
        rank = None if self.rank is None else self.rank[which]
        return Cells(self.matrix[which], self.row[which], self.column[which], rank)

    @cached_property
    def is_variance(self) -> Bools:
        return np.asarray((self.matrix == S) & (self.row == self.column))

    @cached_property
    def is_covariance(self) -> Bools:
        return np.asarray((self.matrix == S) & (self.row != self.column))

    @cached_property
    def is_path(self) -> Bools:
        return np.equal(self.matrix, A)

    @cached_property
    def half(self) -> Floats:
        """How much of a rank-two derivative each cell has: ½ for a variance, none for a mean."""
        return np.where(self.matrix >= M, 0.0, np.where(self.is_variance, 0.5, 1.0))

    def split(self, matrix: int) -> tuple[Ints, Ints, Ints]:
        """Return the positions, rows and columns of the cells in one matrix."""
        return self._by_matrix[matrix]

    @cached_property
    def _by_matrix(self) -> list[tuple[Ints, Ints, Ints]]:
        places = [(self.matrix == matrix).nonzero()[0] for matrix in (A, S, M, T, D)]
        return [(at, self.row[at], self.column[at]) for at in places]


class Ram:
    """Maps the vector θ of q free parameters to the cells of each of G groups.

    Attributes:
        cells: the place of each row of `table.pattern`.
        index: (G, c) each cell's position in θ, or -1 where it is fixed.
        fixed: (G, c) the fixed values, and 0 where the cell is free.
        free: the positions of the cells that are free in some group, or derived.
        derived: those of the error variances that follow from the scales, in the scales' order.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.p, self.size = len(table.observed), len(table.variables)
        self.position = {name: at for at, name in enumerate(table.variables)}
        places = []
        for row in table.pattern:
            lhs = self.position[row.lhs]
            rhs = lhs if row.op == THRESHOLD else self.position.get(row.rhs, lhs)
            places.append((A, rhs, lhs) if row.op == LOADING else (_MATRIX[row.op], lhs, rhs))
        matrix, rows, columns = np.array(places, dtype=np.intp).reshape(-1, 3).T.copy()
        self.cells = Cells(
            matrix, rows, columns, np.cumsum(matrix == T) - 1 if table.ordinal else None
        )
        scaled = set(table.scaled_items)
        variances = (
            {r.lhs: at for at, r in enumerate(table.pattern) if r.is_variance} if scaled else {}
        )
        self.derived: Ints = np.array(
            [variances[name] for name in table.scaled_items], dtype=np.intp
        )

        fixed_labels = _fixed_labels(table)
        slots: dict[str | int, int] = {}
        index, fixed = [], []
        for number, row in enumerate(table.rows):
            value = fixed_labels.get(row.label, row.value)
            if row.lhs in scaled and row.is_variance:
                value = 0.0
            index.append(slots.setdefault(row.label or number, len(slots)) if value is None else -1)
            fixed.append(value or 0.0)
        self.q = len(slots)
        self.index: Ints = np.array(index, dtype=np.intp).reshape(len(table.groups), -1)
        self.fixed: Floats = np.array(fixed).reshape(self.index.shape)
        self.is_free: Bools = self.index >= 0
        self.free: Ints = np.flatnonzero(self.is_free.any(axis=0))
        if scaled:
            self.free = np.union1d(self.free, self.derived)

    @cached_property
    def free_cells(self) -> Cells:
        return self.cells[self.free]

    @cached_property
    def sources(self) -> Ints:
        """The variables that send arrows. Only their block of I - A needs inverting."""
        return (np.bincount(self.cells.split(A)[2], minlength=self.size) > 0).nonzero()[0]

    @cached_property
    def depth(self) -> int | None:
        """The number of arrows in the longest chain, or None if there is a feedback loop."""
        _, targets, sources = self.cells.split(A)
        arrows = set(zip(sources.tolist(), targets.tolist(), strict=True))
        steps = 0
        while arrows:
            reached = {target for _, target in arrows}
            later = {arrow for arrow in arrows if arrow[0] in reached}
            if len(later) == len(arrows):
                return None
            arrows, steps = later, steps + 1
        return steps

    def values(self, theta: Floats) -> Floats:
        """Return the cells (..., G, c) for parameters (..., q)."""
        if not self.q:
            return np.broadcast_to(self.fixed, theta.shape[:-1] + self.fixed.shape)
        return np.where(self.is_free, theta[..., self.index], self.fixed)

    def parameters(self, values: Floats) -> Floats:
        """Return θ for cells (G, c). Cells that are held equal are averaged."""
        index = self.index[self.is_free]
        return np.bincount(index, values[self.is_free], self.q) / np.bincount(index, None, self.q)

    def matrices(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Return A and S (..., size, size) and m (..., size) for cells (..., c)."""
        size, shape = self.size, values.shape[:-1]
        taken, places = self._places
        flat = np.zeros((*shape, (2 * size + 1) * size))
        flat[..., places] = values.take(taken, axis=-1)
        stacked = flat.reshape(*shape, 2 * size + 1, size)
        return stacked[..., :size, :], stacked[..., size:-1, :], stacked[..., -1, :]

    @cached_property
    def _places(self) -> tuple[Ints, Ints]:
        """Which cell goes where, with A, S and m′ stacked. A covariance goes to two places."""
        cells, mirrored = self.cells, np.flatnonzero(self.cells.is_covariance)
        rows = np.where(cells.matrix == M, 2 * self.size, cells.matrix * self.size + cells.row)
        other = (self.size + cells.column[mirrored]) * self.size + cells.row[mirrored]
        taken = (cells.matrix <= M).nonzero()[0]
        places = np.concatenate([(rows * self.size + cells.column)[taken], other])
        return np.concatenate([taken, mirrored]), places


def _fixed_labels(table: Table) -> dict[str, float]:
    """A label that is fixed in one place is fixed everywhere, since the same label means equal."""
    values: dict[str, float] = {}
    for row in table.rows:
        if not row.label or row.value is None:
            continue
        if values.setdefault(row.label, row.value) != row.value:
            message = tr(
                "The label {label} is on parameters that are fixed at {one:g} and at {other:g}, "
                "so they cannot be equal."
            ).format(label=row.label, one=values[row.label], other=row.value)
            keys = [other.key for other in table.rows if other.label == row.label]
            raise ModelError(message, "label_conflict", parameters=keys)
    return values

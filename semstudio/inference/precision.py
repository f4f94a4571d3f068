"""The covariances of the estimates, and the delta method."""

from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import diagonal, root
from semstudio.estimation.identification import INVOLVED
from semstudio.estimation.solution import Solution
from semstudio.model.ram import Bools, Floats

SINGULAR = 1e-12


class Precision:
    """From the expected information at the estimates, within the constraints that bind.

    Attributes:
        by_cell: (G, free cells, free cells) covariances within each group.
        undetermined: (q,) the parameters that these data cannot tell apart.
    """

    def __init__(self, solution: Solution) -> None:
        self.solution, ram = solution, solution.ram
        information = solution.point.information
        self.undetermined: Bools = np.zeros(ram.q, dtype=bool)
        self._index = ram.index[:, ram.free]
        self._in_blocks = not solution.binding.any() and information.is_regular(SINGULAR)
        if not solution.converged:
            self.by_cell = np.full((*self._index.shape, len(ram.free)), np.nan)
        elif self._in_blocks:
            self.by_cell = information.inverse_by_cell() / solution.sample.weight
        else:
            self.undetermined = self._whole[1] > INVOLVED
            self.by_cell = self.of_cells(self.whole)

    def under(self, binding: Bools) -> tuple[Floats, Floats]:
        """Return the (q, q) covariances if these constraints bind, and what is undetermined."""
        solution = self.solution
        rows = (
            solution.restrictions.jacobian(solution.implied.values)[binding]
            if binding.any()
            else None
        )
        inverse, lost = solution.point.information.pseudo_inverse(SINGULAR, rows)
        return inverse / solution.sample.weight, lost

    @cached_property
    def _whole(self) -> tuple[Floats, Floats]:
        return self.under(self.solution.binding)

    @property
    def whole(self) -> Floats:
        """(q, q) covariances across groups too. With many groups it is slow."""
        return self._whole[0]

    def of_cells(self, matrix: Floats) -> Floats:
        """Pick each group's free cells out of a (q, q) matrix."""
        return np.pad(matrix, (0, 1))[self._index[:, :, None], self._index[:, None, :]]

    @cached_property
    def _unknown(self) -> Bools:
        return np.append(self.undetermined, False)[self._index]

    def standard_errors(self) -> Floats:
        """Return (G, c), with NaN for cells that are fixed, or that a constraint pins down."""
        ram, variances = self.solution.ram, diagonal(self.by_cell)
        errors = np.full(ram.index.shape, np.nan)
        errors[:, ram.free] = np.where(self._unknown | (variances == 0), np.nan, root(variances))
        return np.where(ram.is_free, errors, np.nan)

    def delta(self, jacobian: Floats) -> Floats:
        """Return the standard errors of (G, k) functions with derivatives (G, k, free cells)."""
        errors = root(np.vecdot(jacobian @ self.by_cell, jacobian))
        if self.undetermined.any():
            errors[((jacobian != 0) & self._unknown[:, None, :]).any(axis=-1)] = np.nan
        return errors

    def delta_across(self, jacobian: Floats) -> Floats:
        """Return the standard errors of functions of several groups, with derivatives (k, q)."""
        solution = self.solution
        if not solution.converged:
            return np.full(len(jacobian), np.nan)
        if self._in_blocks:
            solve = solution.point.information.solve
            variances = np.array([row @ solve(row) for row in jacobian]) / solution.sample.weight
        else:
            variances = np.vecdot(jacobian @ self.whole, jacobian)
            variances[variances < 1e-14 * (jacobian**2 @ diagonal(self.whole))] = 0
        return np.where(
            (variances > 0) & ~jacobian[:, self.undetermined].any(axis=1), root(variances), np.nan
        )

"""The covariances of the estimates, and the delta method."""

from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import diagonal, root
from semstudio.estimation.identification import INVOLVED
from semstudio.estimation.solution import Solution
from semstudio.model.ram import Bools, Floats

SINGULAR = 1e-13


class Precision:
    """From the expected information at the estimates.

    Attributes:
        by_cell: (G, free cells, free cells) covariances within each group.
        undetermined: (q,) the parameters that these data cannot tell apart.
    """

    def __init__(self, solution: Solution) -> None:
        self.solution, ram = solution, solution.ram
        information = solution.point.information
        self.undetermined: Bools = np.zeros(ram.q, dtype=bool)
        self._index = ram.index[:, ram.free]
        if not solution.converged:
            self.by_cell = np.full((*self._index.shape, len(ram.free)), np.nan)
        elif information.is_regular(SINGULAR * 10):
            self.by_cell = information.inverse_by_cell() / solution.sample.total
        else:
            self.undetermined = self._whole[1] > INVOLVED
            self.by_cell = self.of_cells(self.whole)

    @cached_property
    def _whole(self) -> tuple[Floats, Floats]:
        return self.solution.point.information.pseudo_inverse(SINGULAR * 10)

    @property
    def whole(self) -> Floats:
        """(q, q) covariances across groups too. With many groups it is slow."""
        return self._whole[0] / self.solution.sample.total

    def of_cells(self, matrix: Floats) -> Floats:
        """Pick each group's free cells out of a (q, q) matrix."""
        return np.pad(matrix, (0, 1))[self._index[:, :, None], self._index[:, None, :]]

    @cached_property
    def _unknown(self) -> Bools:
        return np.append(self.undetermined, False)[self._index]

    def standard_errors(self) -> Floats:
        """Return (G, c), with NaN for fixed cells."""
        ram = self.solution.ram
        errors = np.full(ram.index.shape, np.nan)
        errors[:, ram.free] = np.where(self._unknown, np.nan, root(diagonal(self.by_cell)))
        return np.where(ram.is_free, errors, np.nan)

    def delta(self, jacobian: Floats) -> Floats:
        """Return the standard errors of (G, k) functions with derivatives (G, k, free cells)."""
        errors = root(np.vecdot(jacobian @ self.by_cell, jacobian))
        if self.undetermined.any():
            errors[((jacobian != 0) & self._unknown[:, None, :]).any(axis=-1)] = np.nan
        return errors

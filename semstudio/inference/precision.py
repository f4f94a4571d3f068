"""The covariances of the estimates, and the delta method."""

from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import diagonal, outer, root, unit_scale
from semstudio.estimation.blocks import Information
from semstudio.estimation.identification import INVOLVED
from semstudio.estimation.likelihood import NormalTheory
from semstudio.estimation.solution import Solution
from semstudio.inference.hessian import observed_information
from semstudio.inference.meat import ROBUST, meat
from semstudio.model.ram import Bools, Floats

SINGULAR = 1e-12


class Precision:
    """The inverse information at the estimates, within the constraints that bind.

    FIML and MLR take the observed information, and robust estimators make a sandwich of it.
    With `expected` it is the plain inverse of the expected one, on which score tests rest.

    Attributes:
        by_cell: (G, free cells, free cells) covariances within each group.
        undetermined: (q,) the parameters that these data cannot tell apart.
    """

    def __init__(self, solution: Solution, expected: bool = False) -> None:
        self.solution, point, sample = solution, solution.point, solution.sample
        self.is_robust = sample.estimator in ROBUST and not expected
        self._observed = (sample.estimator == "MLR" or bool(sample.patterns)) and not expected
        self.information = point.information
        if self._observed and solution.converged and isinstance(point, NormalTheory):
            self.information = Information(point.blocks, observed_information(point))
        elif sample.patterns and solution.converged:
            self.information = Information(
                point.blocks, point.cell_information(point.free, point.free)
            )
        self.undetermined: Bools = np.zeros(point.ram.q, dtype=bool)
        self._index = point.ram.index[:, point.ram.free]
        self._in_blocks = not (
            self.is_robust or solution.binding.any()
        ) and self.information.is_regular(SINGULAR)
        if not solution.converged:
            self.by_cell = np.full((*self._index.shape, len(point.ram.free)), np.nan)
        elif self._in_blocks:
            self.by_cell = self.information.inverse_by_cell() / sample.weight
        else:
            self.undetermined = self._inverse[1] > INVOLVED
            self.by_cell = self.of_cells(self.whole)

    @cached_property
    def expected(self) -> "Precision":
        return Precision(self.solution, expected=True) if self.is_robust or self._observed else self

    def under(self, binding: Bools) -> tuple[Floats, Floats]:
        """Return the inverse information if these constraints bind, and what it leaves open."""
        solution = self.solution
        rows = (
            solution.restrictions.jacobian(solution.implied.values)[binding]
            if binding.any()
            else None
        )
        return self.information.pseudo_inverse(SINGULAR, rows)

    @cached_property
    def _inverse(self) -> tuple[Floats, Floats]:
        blocks = self.solution.point.blocks
        if (
            len(blocks.slots) == 1
            and not self.solution.binding.any()
            and self.information.is_regular(SINGULAR)
        ):
            return self.information.inverse_by_slot()[0], np.zeros(blocks.q)
        return self.under(self.solution.binding)

    @property
    def bread(self) -> Floats:
        return self._inverse[0]

    @cached_property
    def directions(self) -> Floats:
        """(q, ·) a basis of the directions in which the parameters are free to move."""
        scale = unit_scale(self.bread)
        roots, vectors = np.linalg.eigh(self.bread * outer(scale, scale))
        return np.asarray(vectors[:, roots > SINGULAR] / scale[:, None])

    @cached_property
    def meat(self) -> Floats:
        point = self.solution.point
        return point.blocks.dense(meat(point, point.free, point.free))

    @cached_property
    def whole(self) -> Floats:
        """(q, q) covariances across groups too. With many groups it is slow."""
        one_case = self.bread @ self.meat @ self.bread if self.is_robust else self.bread
        return one_case / self.solution.sample.weight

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
            solve = self.information.solve
            variances = np.array([row @ solve(row) for row in jacobian]) / solution.sample.weight
        else:
            variances = np.vecdot(jacobian @ self.whole, jacobian)
            variances[variances < 1e-14 * (jacobian**2 @ diagonal(self.whole))] = 0
        return np.where(
            (variances > 0) & ~jacobian[:, self.undetermined].any(axis=1), root(variances), np.nan
        )

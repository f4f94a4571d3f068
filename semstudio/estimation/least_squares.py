"""The least-squares discrepancies F = (s - σ)′W(s - σ) of Browne (1984) and Muthén (1984)."""

from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import invert_definite, times
from semstudio.estimation.blocks import Blocks
from semstudio.estimation.implied import Derivatives
from semstudio.estimation.likelihood import Discrepancy, NormalTheory
from semstudio.estimation.sample import Sample, Statistics
from semstudio.model.ram import Floats, Ram


class GeneralizedLeastSquares(NormalTheory):
    """W is the normal-theory weight at S, so the formulas are those of ML with S⁻¹ for Σ⁻¹."""

    def __init__(self, ram: Ram, blocks: Blocks, sample: Sample, theta: Floats) -> None:
        super().__init__(ram, blocks, sample, theta)
        self.weight, self.scatter = invert_definite(sample.cov)[0], sample.cov
        product = self.weight @ (sample.cov - self.implied.cov)
        by_group = (product * product.mT).sum(axis=(-2, -1)) / 2
        if ram.table.has_means and sample.means is not None:
            self.gap = sample.means - self.implied.means
            by_group += np.vecdot(self.gap, times(self.weight, self.gap))
        self.value = by_group @ sample.shares / 2


class LeastSquares(Discrepancy):
    """For any weights, with Δ written out."""

    def __init__(self, ram: Ram, blocks: Blocks, sample: Sample, theta: Floats) -> None:
        super().__init__(ram, blocks, sample, theta)
        assert sample.statistics is not None
        self.statistics: Statistics = sample.statistics
        self.residual = self.statistics.values - self.statistics.layout.implied(self.implied)
        self._pull = self.statistics.weigh(self.residual[..., None])
        self.value = np.vecdot(self.residual, self._pull[..., 0]) @ sample.shares / 2

    @cached_property
    def _free_jacobian(self) -> Floats:
        return self.statistics.layout.jacobian(self.implied, self.free)

    def jacobian(self, cells: Derivatives) -> Floats:
        return (
            self._free_jacobian
            if cells is self.free
            else self.statistics.layout.jacobian(self.implied, cells)
        )

    def cell_gradient(self, cells: Derivatives) -> Floats:
        return -(self.jacobian(cells).mT @ self._pull)[..., 0] * self.sample.shares[:, None]

    def cell_information(self, a: Derivatives, b: Derivatives) -> Floats:
        return (
            self.jacobian(a).mT
            @ self.statistics.weigh(self.jacobian(b))
            * self.sample.shares[:, None, None]
        )

    def own_information(self, cells: Derivatives) -> Floats:
        jacobian = self.jacobian(cells)
        return np.asarray(
            (jacobian * self.statistics.weigh(jacobian)).sum(axis=1) * self.sample.shares[:, None]
        )

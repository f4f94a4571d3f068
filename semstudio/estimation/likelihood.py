"""The maximum-likelihood discrepancy, with its gradient and expected information.

For a group, F = ln|Σ| - ln|S| + tr(SΣ⁻¹) - p + d′Σ⁻¹d with d = x̄ - μ (Bollen 1989, ch. 4 and 8).
Groups are weighted by their shares of the cases. The objective is F/2, the negative
log-likelihood of one case, so that its expected Hessian is the information of one case.
"""

from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import invert_definite, outer, times
from semstudio.estimation.blocks import Blocks, Information
from semstudio.estimation.implied import Derivatives, Implied, information
from semstudio.estimation.sample import Sample
from semstudio.model.ram import Floats, Ram


class Likelihood:
    """The objective at parameters (..., q). Its parts are computed on first use.

    Attributes:
        weight: W = Σ⁻¹.
        gap: d, or None with no mean structure.
        by_group: (..., G) each group's F, NaN where its Σ is not positive definite.
    """

    def __init__(self, ram: Ram, blocks: Blocks, sample: Sample, theta: Floats) -> None:
        self.ram, self.blocks, self.sample, self.theta = ram, blocks, sample, theta
        self.implied = Implied(ram, ram.values(theta))
        self.weight, log_det = invert_definite(self.implied.cov)
        self.gap, self.scatter = None, sample.cov
        if ram.table.has_means and sample.means is not None:
            self.gap = sample.means - self.implied.means
            self.scatter = sample.cov + outer(self.gap, self.gap)
        trace = (self.weight * self.scatter).sum(axis=(-2, -1))
        self.by_group: Floats = log_det - sample.log_det + trace - ram.p
        self.value: Floats = self.by_group @ sample.shares / 2

    @cached_property
    def weighted_z(self) -> Floats:
        return self.weight @ self.implied.z

    @cached_property
    def k(self) -> Floats:
        return self.implied.z.mT @ self.weighted_z

    @cached_property
    def free(self) -> Derivatives:
        return self.implied.derivatives(self.ram.free_cells)

    def cell_gradient(self, cells: Derivatives) -> Floats:
        """Return (..., G, cells), for any cells, free or not."""
        wz = self.weighted_z
        misfit = wz[..., : self.ram.size].mT @ ((self.implied.cov - self.scatter) @ wz)
        gradient = misfit[..., cells.u, cells.v] * cells.half
        if self.gap is not None and cells.shift is not None:
            gradient -= cells.shift * times(wz.mT, self.gap)[..., cells.u]
        return np.multiply(gradient, self.sample.shares[:, None])

    def cell_information(self, a: Derivatives, b: Derivatives) -> Floats:
        result = information(self.k, a, b)
        if len(self.sample.n) > 1:
            result *= self.sample.shares[:, None, None]
        return result

    @cached_property
    def gradient(self) -> Floats:
        return self.blocks.gradient(self.cell_gradient(self.free))

    @cached_property
    def information(self) -> Information:
        return Information(self.blocks, self.cell_information(self.free, self.free))

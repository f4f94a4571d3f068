"""What every discrepancy offers the optimizer, and the maximum-likelihood one.

For a group, F = ln|Σ| - ln|S| + tr(SΣ⁻¹) - p + d′Σ⁻¹d with d = x̄ - μ (Bollen 1989, ch. 4 and 8).
Groups are weighted by their shares of the cases. The objective is F/2, the negative
log-likelihood of one case, so that its expected Hessian is the information of one case.
"""

from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import diagonal, invert_definite, outer, times
from semstudio.estimation.blocks import Blocks, Information
from semstudio.estimation.implied import Derivatives, Implied, information, own_information
from semstudio.estimation.sample import Sample
from semstudio.model.ram import Floats, Ram


class Discrepancy:
    """The objective at parameters (..., q). `value` is NaN where they are not allowed.

    The methods on cells return a group's share of the whole, for any cells, free or not.
    """

    value: Floats

    def __init__(self, ram: Ram, blocks: Blocks, sample: Sample, theta: Floats) -> None:
        self.ram, self.blocks, self.sample, self.theta = ram, blocks, sample, theta
        self.implied = Implied(ram, ram.values(theta))

    def cell_gradient(self, cells: Derivatives) -> Floats:
        raise NotImplementedError

    def cell_information(self, a: Derivatives, b: Derivatives) -> Floats:
        raise NotImplementedError

    @cached_property
    def steering(self) -> Floats:
        """The free cells' information, or a cheaper stand-in for the optimizer to step by."""
        return self.cell_information(self.free, self.free)

    def own_information(self, cells: Derivatives) -> Floats:
        """Return the diagonal of `cell_information(cells, cells)`."""
        raise NotImplementedError

    @property
    def is_feasible(self) -> bool:
        return bool(np.isfinite(self.value))

    @cached_property
    def free(self) -> Derivatives:
        return self.implied.derivatives(self.ram.free_cells)

    @cached_property
    def gradient(self) -> Floats:
        return self.blocks.gradient(self.cell_gradient(self.free))

    @cached_property
    def information(self) -> Information:
        return Information(self.blocks, self.steering)


class NormalTheory(Discrepancy):
    """A discrepancy whose weight is the Kronecker square of one p × p matrix.

    Attributes:
        weight: that matrix W.
        scatter: what Σ is held against.
        gap: d, or None with no mean structure.
    """

    weight: Floats
    scatter: Floats
    gap: Floats | None = None

    @property
    def is_feasible(self) -> bool:
        """Rounding can pass a singular Σ as positive definite."""
        return bool((diagonal(self.weight) * diagonal(self.implied.cov)).max() < 1e13)

    @cached_property
    def weighted_z(self) -> Floats:
        return self.weight @ self.implied.z

    @cached_property
    def k(self) -> Floats:
        return self.implied.z.mT @ self.weighted_z

    @cached_property
    def misfit(self) -> Floats:
        """G′W(Σ - scatter)WZ, from which the gradient is read."""
        wz = self.weighted_z
        return wz[..., : self.ram.size].mT @ ((self.implied.cov - self.scatter) @ wz)

    def cell_gradient(self, cells: Derivatives) -> Floats:
        gradient = self.misfit[..., cells.u, cells.v] * cells.half
        if self.gap is not None and cells.shift is not None:
            gradient -= cells.shift * times(self.weighted_z.mT, self.gap)[..., cells.u]
        return np.multiply(gradient, self.sample.shares[:, None])

    def cell_information(self, a: Derivatives, b: Derivatives) -> Floats:
        result = information(self.k, a, b)
        if len(self.sample.n) > 1:
            result *= self.sample.shares[:, None, None]
        return result

    def own_information(self, cells: Derivatives) -> Floats:
        return own_information(self.k, cells) * self.sample.shares[:, None]


class Likelihood(NormalTheory):
    def __init__(self, ram: Ram, blocks: Blocks, sample: Sample, theta: Floats) -> None:
        super().__init__(ram, blocks, sample, theta)
        self.weight, log_det = invert_definite(self.implied.cov)
        self.scatter = sample.cov
        if ram.table.has_means and sample.means is not None:
            self.gap = sample.means - self.implied.means
            self.scatter = sample.cov + outer(self.gap, self.gap)
        trace = (self.weight * self.scatter).sum(axis=(-2, -1))
        self.value = (log_det + trace - sample.deviance) @ sample.shares / 2

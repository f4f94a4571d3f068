"""A fit in the space of all sample statistics: Δ, the weight W, and the statistics' covariances Γ.

These matrices grow with p⁴, so plain ML never builds them.
"""

from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import invert_definite
from semstudio.estimation.blocks import Blocks
from semstudio.estimation.fiml import FullInformation
from semstudio.estimation.layout import Layout
from semstudio.estimation.likelihood import Likelihood, NormalTheory
from semstudio.estimation.sample import Sample
from semstudio.inference.hessian import observed_information
from semstudio.inference.meat import meat
from semstudio.inference.precision import Precision
from semstudio.model.ram import Floats, Ram
from semstudio.model.table import COVARIANCE, MEAN, Row, Table


def saturated_sandwich(sample: Sample, table: Table) -> tuple[Floats, Floats]:
    """Return A₁ and Γ = A₁⁻¹C₁A₁⁻¹ of the saturated likelihood, (G, k, k) in `Layout`'s order."""
    if "saturated" not in sample.kept:
        layout, names = Layout(table), table.observed
        keys = [(names[at], MEAN, "") for at in layout.located]
        keys += [
            (names[a], COVARIANCE, names[b])
            for a, b in zip(layout.rows, layout.columns, strict=True)
        ]
        rows = tuple(Row(*key, group) for group in range(len(table.groups)) for key in keys)
        ram = Ram(Table(names, (), rows, table.groups))
        kind = FullInformation if sample.patterns else Likelihood
        point = kind(ram, Blocks(ram), sample, layout.stack(sample.means, sample.cov).ravel())
        hessian = observed_information(point) / sample.shares[:, None, None]
        gamma = invert_definite(hessian)[0]
        if sample.estimator == "MLR":
            gamma = (
                gamma @ (meat(point, point.free, point.free) / sample.shares[:, None, None]) @ gamma
            )
        sample.kept["saturated"] = hessian, gamma
    hessian, gamma = sample.kept["saturated"]
    return hessian, gamma


class MomentSpace:
    """Attributes:
    jacobian: Δ, (G, k, q).
    shares: (G, 1, 1).
    """

    def __init__(self, precision: Precision) -> None:
        self.precision, self.point = precision, precision.solution.point
        self.sample, ram = self.point.sample, self.point.ram
        self.layout = self.sample.statistics.layout if self.sample.statistics else Layout(ram.table)
        self.shares = self.sample.shares[:, None, None]
        by_cell = self.layout.jacobian(self.point.implied, self.point.free)
        self.jacobian = by_cell @ (ram.index[:, ram.free, None] == np.arange(ram.q)).astype(float)

    @cached_property
    def gamma(self) -> Floats:
        sample = self.sample
        if sample.statistics:
            return sample.statistics.gamma
        if sample.patterns or sample.estimator == "MLR":
            return saturated_sandwich(sample, self.point.ram.table)[1]
        if sample.estimator in ("ML", "GLS") or sample.cases is None or sample.means is None:
            return self.layout.normal_gamma(sample.cov)
        if "gamma" not in sample.kept:
            sample.kept["gamma"] = self.layout.empirical_gamma(sample.cases, sample.means)
        return np.asarray(sample.kept["gamma"])

    def weigh(self, columns: Floats) -> Floats:
        return (
            self.sample.statistics.weigh(columns)
            if self.sample.statistics
            else self._weight @ columns
        )

    @cached_property
    def _weight(self) -> Floats:
        if self.sample.patterns:
            return saturated_sandwich(self.sample, self.point.ram.table)[0]
        assert isinstance(self.point, NormalTheory)
        return self.layout.normal_weight(self.point.weight)

    @cached_property
    def weighted(self) -> Floats:
        """WΔ."""
        return self.weigh(self.jacobian)

    def summed(self, left: Floats, right: Floats) -> Floats:
        return np.asarray((left.mT @ right * self.shares).sum(axis=0))

    @cached_property
    def bread(self) -> Floats:
        """(Δ′WΔ)⁻¹."""
        if not self.sample.patterns:
            return self.precision.expected.bread
        basis = self.precision.directions  # W is not the model's own here.
        return np.asarray(
            basis
            @ np.linalg.solve(basis.T @ self.summed(self.jacobian, self.weighted) @ basis, basis.T)
        )

    def residual_covariances(self, kept: slice | np.ndarray = np.s_[:]) -> Floats:
        """Return PΓP′ for each group, P = I - Δ(Δ′WΔ)⁻¹Δ′W, taking only these statistics of all."""
        jacobian, weighted, gamma = (
            self.jacobian[:, kept],
            self.weighted[:, kept],
            self.gamma[:, kept][..., kept],
        )
        carried = gamma @ weighted
        sandwich = self.bread @ self.summed(weighted, carried) @ self.bread
        half = (jacobian @ sandwich / 2 - carried @ self.bread) @ jacobian.mT * self.shares
        return np.asarray(gamma + half + half.mT)

    def squared_trace(self) -> float:
        """Return tr (UΓ)², U = W - WΔ(Δ′WΔ)⁻¹Δ′W, for DWLS with no product of k × k matrices."""
        product, carried = self.weigh(self.gamma), self.gamma @ self.weighted
        inner = self.bread @ self.summed(self.weighted, carried)
        middle = np.vdot(self.bread, self.summed(carried, self.weigh(carried)))
        return float(
            np.einsum("gij,gji->", product, product) - 2 * middle + np.vdot(inner, inner.T)
        )

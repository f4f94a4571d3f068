"""The moments that RAM matrices imply, and their derivatives.

With B = (I - A)⁻¹, G = FB and H = GSB′:  Σ = GSG′ and μ = Gm. Every derivative of Σ has rank two,
∂Σ = uv′ + vu′, where (u, v) is (Gᵢ, Hⱼ) for the path Aᵢⱼ and (Gᵢ, Gⱼ) for Sᵢⱼ, halved for a
variance. So no Kronecker product or duplication matrix is ever built.

All arrays may have leading axes: one for groups, and before it one for draws.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from semstudio.estimation.algebra import (
    diagonal,
    each_or_nan,
    identity,
    outer,
    root,
    times,
    unit_scale,
)
from semstudio.model.ram import Cells, D, Floats, Ints, M, Ram


class Derivatives(NamedTuple):
    """∂Σ = half·(uv′ + vu′) and ∂μ = shift·u, with u and v columns of `Implied.z`."""

    u: Ints
    v: Ints
    half: Floats
    shift: Floats | None
    cells: Cells

    def part(self, cells: slice) -> "Derivatives":
        shift = None if self.shift is None else self.shift[..., cells]
        return Derivatives(self.u[cells], self.v[cells], self.half[cells], shift, self.cells[cells])


class Implied:
    """Attributes:
    total: B, whose entry (i, j) is the total effect of j on i, plus 1 on the diagonal.
    full: BSB′, the covariances of all variables, latent ones too.
    """

    def __init__(self, ram: Ram, values: Floats) -> None:
        self.ram, self.values = ram, values
        self.arrows, self.spreads, self.intercepts = ram.matrices(values)
        self.total = self._total_effects()
        if len(ram.derived):
            self._derive_variances()
        self.full = self.total @ self.spreads @ self.total.mT
        self.cov = self.full[..., : ram.p, : ram.p]

    def _total_effects(self) -> Floats:
        """B = I + A(I - A)⁻¹, in which only the block of A among its sources matters."""
        ram, sources = self.ram, self.ram.sources
        outgoing = self.arrows.take(sources, axis=-1)
        if ram.depth is None:
            scale = unit_scale(self.spreads)[..., sources]
            balance = outer(scale, 1 / scale)
            block = identity(len(sources)) - outgoing.take(sources, axis=-2) * balance
            outgoing = outgoing @ (each_or_nan(np.linalg.inv, block) / balance)
        elif ram.depth > 1:
            # With no loop the series (I + A)(I + A²)(I + A⁴)… ends, and zeros stay exact.
            power = outgoing.take(sources, axis=-2)
            for step in range((ram.depth - 1).bit_length()):
                power = power @ power if step else power
                outgoing += outgoing @ power
        return np.add(outgoing @ identity(ram.size).take(sources, axis=0), identity(ram.size))

    def _derive_variances(self) -> None:
        """Under delta, give each ordinal item the error variance that makes its total 1/scale²."""
        at, items, _ = self.ram.cells.split(D)
        reach = self.total[..., items, :]
        self.spreads[..., items, items] = 0
        lacking = self.values[..., at] ** -2 - np.vecdot(reach @ self.spreads, reach)
        self.values = self.values.copy()
        found = self._by_errors(lacking[..., None])[..., 0]
        self.values[..., self.ram.derived] = self.spreads[..., items, items] = found

    def _by_errors(self, totals: Floats) -> Floats:
        items = self.ram.cells.split(D)[1]
        return each_or_nan(np.linalg.solve, self.total[..., items[:, None], items] ** 2, totals)

    def compensation(self, cells: Cells) -> Floats:
        """Return (G, derived, cells), the derivatives of the derived error variances."""
        (at, items, _), of = self.ram.cells.split(D), self.derivatives(cells)
        z, is_own = self.z[:, items], (cells.matrix == D) & (cells.row == items[:, None])
        wanted = is_own * self.values[:, at, None] ** -3
        return -2 * self._by_errors(wanted + z[..., of.u] * z[..., of.v] * of.half)

    @cached_property
    def fitted_cov(self) -> Floats:
        """Σ in the units of the sample's matrix, which for ordinal items holds correlations."""
        table = self.ram.table
        if not table.ordinal:
            return self.cov
        sd = np.where(
            [name in table.ordinal for name in table.observed], root(diagonal(self.cov)), 1.0
        )
        return self.cov / outer(sd, sd)

    @cached_property
    def variances(self) -> Floats:
        return diagonal(self.full)

    @cached_property
    def full_means(self) -> Floats:
        return times(self.total, self.intercepts)

    @property
    def means(self) -> Floats:
        return self.full_means[..., : self.ram.p]

    @cached_property
    def z(self) -> Floats:
        """[G H], (..., p, 2·size)."""
        p = self.ram.p
        return np.concatenate([self.total[..., :p, :], self.full[..., :p, :]], axis=-1)

    def derivatives(self, cells: Cells) -> Derivatives:
        v = cells.column + self.ram.size * cells.is_path
        shift = None
        if self.ram.table.has_means:
            shift = np.where(cells.is_path, self.full_means[..., cells.column], cells.matrix == M)
        return Derivatives(cells.row, v, cells.half, shift, cells)


def information(k: Floats, a: Derivatives, b: Derivatives) -> Floats:
    """Return ½tr(W ∂Σₐ W ∂Σᵦ) + ∂μₐ′W∂μᵦ for two sets of cells, given K = Z′WZ."""
    at_u, at_v = k.take(b.u, axis=-1), k.take(b.v, axis=-1) * b.half
    uu = at_u.take(a.u, axis=-2)
    result = uu * at_v.take(a.v, axis=-2)
    result += at_v.take(a.u, axis=-2) * at_u.take(a.v, axis=-2)
    result *= a.half[:, None]
    if a.shift is not None and b.shift is not None:
        result += uu * outer(a.shift, b.shift)
    return result


def cross_trace(k: Floats, other: Floats, a: Derivatives, b: Derivatives) -> Floats:
    """Return tr(W ∂Σₐ V ∂Σᵦ), given K = Z′WZ and the same of V."""

    def pick(matrix: Floats, rows: Ints, columns: Ints) -> Floats:
        return matrix.take(columns, axis=-1).take(rows, axis=-2)

    pairs = [(x, y) for x in ((a.u, a.v), (a.v, a.u)) for y in ((b.u, b.v), (b.v, b.u))]
    found = sum(pick(k, x[0], y[0]) * pick(other, x[1], y[1]) for x, y in pairs)
    return np.asarray(found * outer(a.half, b.half))


def own_information(k: Floats, a: Derivatives) -> Floats:
    """Return the diagonal of `information(k, a, a)`."""
    uu = k[..., a.u, a.u]
    result = (uu * k[..., a.v, a.v] + k[..., a.u, a.v] ** 2) * a.half**2
    return result if a.shift is None else result + uu * a.shift**2

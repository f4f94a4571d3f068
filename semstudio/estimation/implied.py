"""The moments that RAM matrices imply, and their derivatives.

With B = (I - A)⁻¹, G = FB and H = GSB′:  Σ = GSG′ and μ = Gm. Every derivative of Σ has rank two,
∂Σ = uv′ + vu′, where (u, v) is (Gᵢ, Hⱼ) for the path Aᵢⱼ and (Gᵢ, Gⱼ) for Sᵢⱼ, halved for a
variance. So no Kronecker product or duplication matrix is ever built.

All arrays may have leading axes: one for groups, and before it one for draws.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from semstudio.estimation.algebra import diagonal, each_or_nan, identity, outer, times, unit_scale
from semstudio.model.ram import Cells, Floats, Ints, M, Ram


class Derivatives(NamedTuple):
    """∂Σ = half·(uv′ + vu′) and ∂μ = shift·u, with u and v columns of `Implied.z`."""

    u: Ints
    v: Ints
    half: Floats
    shift: Floats | None

    def part(self, cells: slice) -> "Derivatives":
        shift = None if self.shift is None else self.shift[..., cells]
        return Derivatives(self.u[cells], self.v[cells], self.half[cells], shift)


class Implied:
    """Attributes:
    total: B, whose entry (i, j) is the total effect of j on i, plus 1 on the diagonal.
    full: BSB′, the covariances of all variables, latent ones too.
    """

    def __init__(self, ram: Ram, values: Floats) -> None:
        self.ram, self.values = ram, values
        self.arrows, self.spreads, self.intercepts = ram.matrices(values)
        self.total = self._total_effects()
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
        return Derivatives(cells.row, v, cells.half, shift)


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


def own_information(k: Floats, a: Derivatives) -> Floats:
    """Return the diagonal of `information(k, a, a)`."""
    uu = k[..., a.u, a.u]
    result = (uu * k[..., a.v, a.v] + k[..., a.u, a.v] ** 2) * a.half**2
    return result if a.shift is None else result + uu * a.shift**2

"""The information matrix in blocks: one for each group's own parameters, one for the shared ones.

Solving by Schur complement makes the cost grow in proportion to the number of groups.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import null_space

from semstudio.estimation.algebra import (
    diagonal,
    identity,
    invert_definite,
    outer,
    solve_definite,
    times,
)
from semstudio.model.ram import Floats, Ram


class Blocks:
    """Sorts θ into each group's slots: first its `own` parameters, then the shared ones.

    Attributes:
        slots: (G, n) positions in θ. A group with fewer parameters is padded with q.
        spread: (G, free cells, n) which slot each cell takes, or None where that is the identity.
    """

    def __init__(self, ram: Ram) -> None:
        self.q = ram.q
        index = ram.index[:, ram.free]
        if len(index) == 1:
            self.own, self.slots = ram.q, np.arange(ram.q)[None]
        else:
            present = np.zeros((len(index), ram.q + 1), dtype=bool)
            np.put_along_axis(present, index, True, axis=1)
            is_shared = present[:, :-1].sum(axis=0) > 1
            own = [(row[:-1] & ~is_shared).nonzero()[0] for row in present]
            self.own = max(map(len, own))
            self.slots = np.full((len(index), self.own + is_shared.sum()), ram.q)
            self.slots[:, self.own :] = is_shared.nonzero()[0]
            for slots, positions in zip(self.slots, own, strict=True):
                slots[: len(positions)] = positions
        self.padding = (self.slots == ram.q).nonzero()
        same = np.array_equal(index, self.slots)
        self.spread = None if same else (index[:, :, None] == self.slots[:, None, :]).astype(float)

    def gradient(self, by_cell: Floats) -> Floats:
        """Sum (..., G, free cells) over the cells of each parameter, giving (..., q)."""
        by_slot = by_cell if self.spread is None else times(self.spread.mT, by_cell)
        return self.join(by_slot[..., : self.own], by_slot[..., self.own :].sum(axis=-2))

    def join(self, own: Floats, shared: Floats) -> Floats:
        if len(self.slots) == 1:
            return own[..., 0, :]
        whole = np.empty((*shared.shape[:-1], self.q + 1))
        whole[..., self.slots[:, : self.own]] = own
        whole[..., self.slots[0, self.own :]] = shared
        return whole[..., :-1]

    def split(self, vector: Floats) -> Floats:
        """Turn (..., q) into (..., G, n). Padding takes some other parameter's entry."""
        return vector.take(self.slots, axis=-1, mode="clip")

    def by_cell(self, by_slot: Floats) -> Floats:
        """Turn covariances of slots into covariances of cells."""
        return by_slot if self.spread is None else self.spread @ by_slot @ self.spread.mT

    def dense(self, by_cell: Floats) -> Floats:
        """Sum each group's (G, free cells, free cells) into one (q, q) matrix."""
        return self.summed(
            by_cell if self.spread is None else self.spread.mT @ by_cell @ self.spread
        )

    def summed(self, by_slot: Floats) -> Floats:
        whole = np.zeros((self.q + 1, self.q + 1))
        for slots, block in zip(self.slots, by_slot, strict=True):
            whole[np.ix_(slots, slots)] += block
        return whole[:-1, :-1]


class Information:
    """A symmetric matrix over θ, summed from each group's (..., G, free cells, free cells).

    It is kept scaled to a unit diagonal, which makes solving and damping free of units.
    """

    def __init__(self, blocks: Blocks, by_cell: Floats) -> None:
        self.blocks, spread, own = blocks, blocks.spread, blocks.own
        by_slot = by_cell if spread is None else spread.mT @ by_cell @ spread
        size = diagonal(by_slot).copy()
        if own < size.shape[-1]:
            size[..., own:] = size[..., own:].sum(axis=-2, keepdims=True)
        self.scale = np.where(size > 0, size, 1.0) ** -0.5
        self.scaled = by_slot * outer(self.scale, self.scale)
        if spread is not None:
            groups, slots = blocks.padding
            self.scaled[..., groups, slots, slots] = 1.0

    def _parts(self, ridge: Floats | float) -> tuple[Floats, Floats, Floats]:
        own, n = self.blocks.own, self.scaled.shape[-1]
        ridge = np.asarray(ridge)[..., None, None]
        local = self.scaled[..., :own, :own] + (ridge * identity(own))[..., None, :, :]
        shared = self.scaled[..., own:, own:]
        if own < n:
            shared = shared.sum(axis=-3) + ridge * identity(n - own)
        return local, self.scaled[..., :own, own:], shared

    def solve(self, vector: Floats, ridge: Floats | float = 0.0) -> Floats:
        """Return (I + ridge·diag I)⁻¹ vector, for (..., q)."""
        own = self.blocks.own
        if len(self.blocks.slots) == 1:
            scale, whole = self.scale[..., 0, :], self.scaled[..., 0, :, :]
            damped = whole + np.asarray(ridge)[..., None, None] * identity(own)
            return solve_definite(damped, (vector * scale)[..., None])[..., 0] * scale
        local, cross, shared = self._parts(ridge)
        right = self.blocks.split(vector) * self.scale
        both = np.concatenate([right[..., :own, None], cross], axis=-1)
        solved = solve_definite(local, both)
        x, y = solved[..., 0], right[..., 0, own:]
        if y.shape[-1]:
            taken = (cross.mT @ solved).sum(axis=-3)
            y = solve_definite(shared - taken[..., 1:], y[..., None] - taken[..., :1])
            x, y = x - (solved[..., 1:] @ y[..., None, :, :])[..., 0], y[..., 0]
        return self.blocks.join(x * self.scale[..., :own], y * self.scale[..., 0, own:])

    @cached_property
    def _scaled_inverse(self) -> Floats:
        """(..., G, n, n) each group's part of the inverse."""
        local, cross, shared = self._parts(0.0)
        inverse = invert_definite(local)[0]
        if not cross.shape[-1]:
            return inverse
        solved = inverse @ cross
        corner = invert_definite(shared - (cross.mT @ solved).sum(axis=-3))[0]
        corner = np.broadcast_to(corner[..., None, :, :], (*cross.shape[:-2], *corner.shape[-2:]))
        edge = -solved @ corner
        return np.block([[inverse - edge @ solved.mT, edge], [edge.mT, corner]])

    def inverse_by_slot(self) -> Floats:
        return self._scaled_inverse * outer(self.scale, self.scale)

    def inverse_by_cell(self) -> Floats:
        return self.blocks.by_cell(self.inverse_by_slot())

    def is_regular(self, tolerance: float) -> bool:
        """Whether each parameter keeps this share of its information when the rest are free."""
        inflation = diagonal(self._scaled_inverse)
        return bool((inflation < 1 / tolerance).all())

    def dense(self) -> tuple[Floats, Floats]:
        """Return the whole (q, q) matrix with a unit diagonal, and its scale. One draw only."""
        scale = np.ones(self.blocks.q + 1)
        scale[self.blocks.slots] = self.scale
        return self.blocks.summed(self.scaled), scale[:-1]

    def pseudo_inverse(
        self, tolerance: float, fixed: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """Return a generalized inverse (q, q), and how much of each parameter is undetermined.

        Args:
            fixed: (k, q) the Jacobian of constraints. The inverse is taken within its null space.
        """
        whole, scale = self.dense()
        if fixed is None or not len(fixed):
            roots, vectors = np.linalg.eigh(np.nan_to_num(whole))
        else:
            rows = np.nan_to_num(fixed * scale)
            basis = null_space(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-300), 1e-10)
            basis[np.abs(basis).max(axis=1, initial=0) < 1e-10] = 0  # pinned, but for rounding
            roots, vectors = np.linalg.eigh(np.nan_to_num(basis.T @ whole @ basis))
            vectors = basis @ vectors
        kept = roots > tolerance
        inverse = (vectors[:, kept] / roots[kept]) @ vectors[:, kept].T
        return inverse * outer(scale, scale), (vectors[:, ~kept] ** 2).sum(axis=1)

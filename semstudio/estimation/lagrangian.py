"""Minimizes under constraints, by the augmented Lagrangian (Nocedal and Wright 2006, ch. 17).

Each round is an ordinary run of the optimizer, so it keeps its care for units and for Σ.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import identity, outer, solve_definite, unit_scale
from semstudio.estimation.constraints import Restrictions
from semstudio.estimation.likelihood import Discrepancy
from semstudio.estimation.optimizer import Minimum, minimize
from semstudio.model.ram import Bools, Floats

ROUNDS = 14
MET = 1e-9
"""How closely a constraint must hold, in standard deviations of one case's estimate."""


class Dense:
    """An information matrix that constraints have filled in across the groups' blocks."""

    def __init__(self, matrix: Floats) -> None:
        self._scale = unit_scale(matrix)
        self._scaled = matrix * outer(self._scale, self._scale)

    def solve(self, vector: Floats, ridge: Floats | float = 0.0) -> Floats:
        # The penalty swells the diagonal, so it takes less damping to have the same effect.
        damped = self._scaled + np.asarray(ridge) ** 2 * identity(len(vector))
        return np.asarray(
            solve_definite(damped, (vector * self._scale)[:, None])[:, 0] * self._scale
        )


class Penalized:
    """F/2 + Σ ρ/2·(c - λ/ρ)², of which an inequality keeps only the negative part."""

    def __init__(
        self, inner: Discrepancy, restrictions: Restrictions, weights: Floats, pull: Floats
    ) -> None:
        self.inner, self.theta = inner, inner.theta
        self._restrictions, self._weights = restrictions, weights
        self.gaps = restrictions.values(inner.implied.values)
        self.binding: Bools = restrictions.is_equality | (self.gaps < pull / weights)
        self.pull = np.where(self.binding, pull - weights * self.gaps, 0.0)
        penalty = ((self.pull**2 - pull**2) / weights).sum() / 2
        self.value = inner.value + (penalty if np.isfinite(self.gaps).all() else np.nan)

    @cached_property
    def jacobian(self) -> Floats:
        return self._restrictions.jacobian(self.inner.implied.values)

    @cached_property
    def gradient(self) -> Floats:
        return self.inner.gradient - self.pull @ self.jacobian

    @cached_property
    def information(self) -> Dense:
        whole, scale = self.inner.information.dense()
        stiffness = (self.jacobian.T * (self._weights * self.binding)) @ self.jacobian
        return Dense(whole / outer(scale, scale) + stiffness)


def minimize_under(
    restrictions: Restrictions,
    objective: Callable[[Floats], Discrepancy],
    point: Discrepancy,
    tolerance: float,
    limit: int,
) -> tuple[Minimum[Discrepancy], Bools, Bools]:
    """Return the minimum, which constraints bind there, and which are not met."""
    pull, evaluations = np.zeros(len(restrictions)), 0
    for round_ in range(ROUNDS):
        jacobian = restrictions.jacobian(point.implied.values)
        spread = np.linalg.norm(np.nan_to_num(jacobian) * point.information.dense()[1], axis=1)
        spread = np.where(spread > 0, spread, 1.0)
        weights = 10.0 ** min(round_, 6) / spread**2

        def penalized(theta: Floats, weights: Floats = weights, pull: Floats = pull) -> Penalized:
            return Penalized(objective(theta), restrictions, weights, pull)

        found, converged, more = minimize(penalized, penalized(point.theta), tolerance, limit)
        point, pull, evaluations = found.inner, found.pull, evaluations + more
        missed = np.abs(found.gaps * found.binding) / spread
        if (met := (missed <= MET).all()) and (converged or round_ > 1):
            break
    return Minimum(point, converged & met, evaluations), found.binding, ~(missed <= 1e-4)

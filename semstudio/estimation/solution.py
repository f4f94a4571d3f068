"""Estimates a model: starts, minimizes, tries again where that fails, and judges the outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.estimation.blocks import Blocks, Information
from semstudio.estimation.identification import names_in, require_identified
from semstudio.estimation.implied import Implied
from semstudio.estimation.likelihood import Likelihood
from semstudio.estimation.optimizer import minimize
from semstudio.estimation.sample import Sample
from semstudio.estimation.signs import reflection, turn_factors
from semstudio.estimation.starts import Start, starting_values
from semstudio.model.ram import A, Bools, Floats, M, Ram, S

PRECISION = 1e-9
"""The squared distance from the optimum at which to stop, in standard errors."""
RUNAWAY = 300.0
"""A parameter this many times its natural size is on its way to infinity."""

Objective = Callable[[Floats], Likelihood]


@dataclass(frozen=True)
class Solution:
    """Attributes:
    point: the likelihood at the estimates, with no axis for draws.
    drifting: (q,) the parameters that ran off, where it did not converge.
    """

    point: Likelihood
    converged: bool
    drifting: Bools
    evaluations: int

    @property
    def ram(self) -> Ram:
        return self.point.ram

    @property
    def sample(self) -> Sample:
        return self.point.sample

    @property
    def implied(self) -> Implied:
        return self.point.implied


def estimate(ram: Ram, sample: Sample) -> Solution:
    """Raises ModelError if the model is not identified, or if its fixed values are impossible."""
    blocks = Blocks(ram)
    objective = partial(Likelihood, ram, blocks, sample)
    start = starting_values(ram, sample)
    given = np.array([row.start for row in ram.table.rows], dtype=float).reshape(ram.index.shape)
    point = _feasible(objective, ram, np.where(np.isnan(given), start.values, given))
    # Full rank at any one point proves identification, which spares most fits the general test.
    if point is None or not point.information.is_regular(1e-6):
        require_identified(ram, blocks)
    if point is None:
        raise _impossible(ram)
    tried = [_descend(objective, point, start.units)]
    if tried[0].converged:
        return tried[0]
    for values in _other_starts(ram, start, tried[0]):
        if point := _feasible(objective, ram, values):
            tried.append(_descend(objective, point, start.units))
    # A local minimum that fits clearly worse than a point already seen is not the estimate.
    return min(tried, key=lambda s: 2 * sample.total * float(s.point.value) - s.converged)


def _descend(objective: Objective, start: Likelihood, units: Floats) -> Solution:
    ram, tolerance = start.ram, max(PRECISION / start.sample.total, 1e-17)
    point, converged, evaluations = minimize(objective, start, tolerance)
    if (theta := turn_factors(ram, point.theta)) is not point.theta:
        point = objective(theta)
    size = ram.parameters(np.abs(point.implied.values / units) * (ram.cells.matrix != M))
    largest = size.max(initial=0)
    # Towards infinity the likelihood levels off, so a small gradient alone proves nothing.
    done = bool(converged) and (largest < RUNAWAY or point.information.is_regular(1e-7))
    return Solution(point, done, (size > max(largest / 10, 3)) & (not done), evaluations)


def _other_starts(ram: Ram, start: Start, failed: Solution) -> list[Floats]:
    cells = ram.cells
    is_link = (cells.matrix != M) & ~cells.is_variance
    from_factor = (cells.matrix == A) & (cells.column >= ram.p)
    plain = np.where(is_link & ~from_factor, start.values / 10, start.values)

    # Loadings that run off want their weak marker to change sign, which they can only reach
    # by way of infinity. So start them on the other side.
    lost = np.append(failed.drifting, False)[ram.index] & from_factor
    turned = start.values.copy()
    for group, at in enumerate(lost):
        for factor in np.unique(cells.column[at]):
            turned[group] *= reflection(ram, factor)

    rng = np.random.default_rng(0)
    shaken = start.values * rng.uniform(0.3, 1.5, (2, *ram.index.shape))
    shaken[1] *= np.where(is_link, rng.choice([-1, 1, 1], len(cells)), 1)
    return [plain, turned, *shaken]


def _feasible(objective: Objective, ram: Ram, values: Floats) -> Likelihood | None:
    """Return a point near these cells where Σ is positive definite, with the best means for it."""
    cells = ram.cells
    for _ in range(60):
        point = objective(ram.parameters(values))
        if np.isfinite(point.value):
            return objective(_with_means(point)) if ram.table.has_means else point
        shrunk = values * np.where(cells.matrix == S, 0.5, 0.95)
        values = np.where(cells.is_variance, 2 * np.abs(values) + 1e-12, shrunk)
    return None


def _with_means(point: Likelihood) -> Floats:
    """μ is linear in the intercepts, so one scoring step in them alone is exact."""
    is_mean = point.ram.free_cells.matrix == M
    gradient = point.blocks.gradient(point.cell_gradient(point.free) * is_mean)
    matrix = point.cell_information(point.free, point.free) * np.outer(is_mean, is_mean)
    return point.theta - Information(point.blocks, matrix).solve(gradient, 1e-12)


def _impossible(ram: Ram) -> ModelError:
    fixed = ~ram.is_free.all(axis=0) & (ram.cells.matrix == S)
    keys = [ram.table.pattern[at].key for at in fixed.nonzero()[0]]
    names = names_in(keys) or ram.table.variables
    message = tr(
        "With its fixed values, the model implies covariances that no data could have. "
        "Look at the fixed variances and covariances of {names}, and at any feedback loop."
    ).format(names=listing(names))
    return ModelError(message, "impossible_model", names, parameters=keys)

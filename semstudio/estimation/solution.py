"""Estimates a model: starts, minimizes, tries again where that fails, and judges the outcome."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.estimation.blocks import Blocks, Information
from semstudio.estimation.constraints import Restrictions
from semstudio.estimation.fiml import FullInformation
from semstudio.estimation.identification import names_in, require_identified
from semstudio.estimation.implied import Implied
from semstudio.estimation.lagrangian import minimize_under
from semstudio.estimation.least_squares import GeneralizedLeastSquares, LeastSquares
from semstudio.estimation.likelihood import Discrepancy, Likelihood
from semstudio.estimation.optimizer import minimize
from semstudio.estimation.sample import Sample
from semstudio.estimation.scales import (
    on_own_markers,
    reflection,
    turn_factors,
    with_strongest_markers,
)
from semstudio.estimation.starts import Start, starting_values
from semstudio.model.ram import Bools, Floats, M, Ram, S, T

PRECISION = 1e-10
"""The squared distance from the optimum at which to stop, in standard errors."""
TRY, PERSIST = 80, 400
"""The evaluations for each start, and then for the best one if none converged."""
RUNAWAY = 300.0
"""A parameter this many times its natural size is on its way to infinity."""

Objective = Callable[[Floats], Discrepancy]


@dataclass(frozen=True)
class Solution:
    """Attributes:
    point: the discrepancy at the estimates, with no axis for draws.
    drifting: (q,) the parameters that ran off, where it did not converge.
        binding, unmet: which restrictions hold with equality, and which could not be met.
    """

    point: Discrepancy
    converged: bool
    drifting: Bools
    evaluations: int
    restrictions: Restrictions
    binding: Bools
    unmet: Bools

    @property
    def df(self) -> int:
        return self.restrictions.df

    @property
    def ram(self) -> Ram:
        return self.point.ram

    @property
    def sample(self) -> Sample:
        return self.point.sample

    @property
    def implied(self) -> Implied:
        return self.point.implied


def discrepancy(ram: Ram, blocks: Blocks, sample: Sample, theta: Floats) -> Discrepancy:
    """Return the objective of the estimator that the sample was computed for."""
    if sample.statistics:
        return LeastSquares(ram, blocks, sample, theta)
    if sample.estimator == "GLS":
        return GeneralizedLeastSquares(ram, blocks, sample, theta)
    return (FullInformation if sample.patterns else Likelihood)(ram, blocks, sample, theta)


def estimate(ram: Ram, sample: Sample, persist: bool = True) -> Solution:
    """Raises ModelError if the model is not identified, or if its fixed values are impossible.

    Args:
        persist: whether to try other starts if the first does not converge.
    """
    blocks, restrictions = Blocks(ram), Restrictions(ram)
    objective = partial(discrepancy, ram, blocks, sample)
    start = starting_values(ram, sample)
    given = np.array([row.start for row in ram.table.rows], dtype=float).reshape(ram.index.shape)
    values = np.where(np.isnan(given), start.values, given)
    point = _feasible(objective, ram, values) if restrictions.df >= 0 else None
    best = _descend(point, restrictions, start, TRY) if point else None
    # Full rank at any one point proves identification, which spares most fits the general test.
    if best is None or not best.point.information.is_regular(1e-6):
        require_identified(ram, blocks, restrictions)
    if best is None:
        raise _impossible(ram)
    if best.converged or not persist:
        return best
    for values in _other_starts(start, best):
        if point := _feasible(objective, ram, values):
            best = min(best, _descend(point, restrictions, start, TRY), key=_merit)
            if best.converged:
                return best
    if best.unmet.any():
        raise restrictions.unmet(best.unmet)
    return _descend(best.point, restrictions, start, PERSIST)


def _merit(solution: Solution) -> float:
    """A local minimum is not the estimate if a point already seen has a chi-square lower by 1."""
    if solution.unmet.any():
        return np.inf
    return 2 * solution.sample.total * float(solution.point.value) - solution.converged


def _descend(point: Discrepancy, restrictions: Restrictions, start: Start, limit: int) -> Solution:
    ram, tolerance = point.ram, max(PRECISION / point.sample.total, 1e-18)
    objective = partial(discrepancy, ram, point.blocks, point.sample)
    binding = unmet = restrictions.is_equality
    if len(restrictions):
        minimum, binding, unmet = minimize_under(restrictions, objective, point, tolerance, limit)
        point, converged, evaluations = minimum
    else:
        point, converged, evaluations = minimize(objective, point, tolerance, limit)
        if (theta := turn_factors(ram, point.theta)) is not point.theta:
            point = objective(theta)
    size = ram.parameters(np.abs(point.implied.values / start.units) * (ram.cells.matrix < M))
    largest = size.max(initial=0)
    # Towards infinity the likelihood levels off, so a small gradient alone proves nothing.
    done = bool(converged and (largest < RUNAWAY or point.information.is_regular(1e-7)))
    return Solution(
        point,
        done,
        (size > max(largest / 10, 3)) & (not done),
        evaluations,
        restrictions,
        binding,
        unmet,
    )


def _other_starts(start: Start, failed: Solution) -> Iterator[Floats]:
    ram, sample, cells = failed.ram, failed.sample, failed.ram.cells
    other, markers = with_strongest_markers(ram, start)
    if markers and not len(failed.restrictions):
        other_start = starting_values(other, sample)
        objective = partial(discrepancy, other, Blocks(other), sample)
        if point := _feasible(objective, other, other_start.values):
            found = _descend(point, failed.restrictions, other_start, TRY).implied.values
            yield on_own_markers(ram, found, markers)

    # Where equalities rule that out, start runaway loadings on the other side of infinity.
    from_factor = cells.is_path & (cells.column >= ram.p)
    lost = (np.append(failed.drifting, False)[ram.index] & from_factor).any(axis=0)
    if factors := set(cells.column[lost].tolist()) - set(markers):
        yield start.values * np.prod([reflection(ram, factor) for factor in factors], axis=0)

    is_link = cells.is_path | cells.is_covariance
    yield np.where(from_factor, np.abs(start.values), start.values / np.where(is_link, 10, 1))
    rng = np.random.default_rng(0)
    for _ in range(2):
        signs = np.where(is_link, rng.choice([-1, 1, 1, 1], len(cells)), 1)
        yield start.values * signs * rng.uniform(0.3, 1.5, ram.index.shape)


def _feasible(objective: Objective, ram: Ram, values: Floats) -> Discrepancy | None:
    """Return a point near these cells where Σ is positive definite, with the best means for it."""
    cells = ram.cells
    for _ in range(60):
        point = objective(ram.parameters(values))
        if point.is_feasible:
            return objective(_with_means(point)) if ram.table.has_means else point
        shrunk = values * np.where(cells.matrix == S, 0.5, 0.95)
        values = np.where(cells.is_variance, 2 * np.abs(values) + 1e-12, shrunk)
    return None


def _with_means(point: Discrepancy) -> Floats:
    """μ is linear in the intercepts and thresholds, so one scoring step in them alone is exact."""
    is_mean = (point.ram.free_cells.matrix == M) | (point.ram.free_cells.matrix == T)
    gradient = point.blocks.gradient(point.cell_gradient(point.free) * is_mean)
    matrix = point.steering * np.outer(is_mean, is_mean)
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

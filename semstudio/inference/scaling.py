"""The test of fit for each estimator, with its correction for non-normal or ordinal data."""

import math
from typing import NamedTuple

import numpy as np

from semstudio.estimation.algebra import chunks, diagonal, invert_definite
from semstudio.estimation.least_squares import GeneralizedLeastSquares
from semstudio.estimation.likelihood import NormalTheory
from semstudio.estimation.solution import Solution
from semstudio.inference.indices import Test, ratio
from semstudio.inference.moment_space import MomentSpace, saturated_sandwich
from semstudio.inference.precision import SINGULAR, Precision

SCALED = ("MLM", "MLR", "MLMV", "MLMVS", "WLSMV", "ULSMV")
SHIFTED = ("MLMV", "WLSMV", "ULSMV")


class Scaled(NamedTuple):
    """Attributes:
    factor: what the chi-square was divided by.
    trace: its expected value if the model is right, tr UΓ.
    """

    test: Test
    factor: float
    trace: float


def chi_square(solution: Solution) -> float:
    """ULS and DWLS have no chi-square of their own, and take Browne's (1984) residual test."""
    point, sample = solution.point, solution.sample
    chisq = 2 * sample.weight * float(point.value)
    if sample.estimator in ("ULS", "DWLS"):
        normal = GeneralizedLeastSquares(point.ram, point.blocks, sample, point.theta)
        rows = solution.restrictions.jacobian(solution.implied.values)[solution.binding]
        inverse = normal.information.pseudo_inverse(SINGULAR, rows)[0]
        chisq = sample.weight * float(
            2 * normal.value - normal.gradient @ inverse @ normal.gradient
        )
    return 0.0 if solution.df == 0 and chisq < 1e-6 else max(chisq, 0.0)


def scaled(precision: Precision) -> Scaled:
    """Satorra and Bentler (1994), Yuan and Bentler (2000), and Asparouhov and Muthén (2010)."""
    solution = precision.solution
    chisq, df, estimator = chi_square(solution), solution.df, solution.sample.estimator
    if not (df and solution.converged):
        return Scaled(Test(chisq, df), math.nan, 0.0)
    trace = _saturated_trace(precision) - float(np.vdot(precision.bread, precision.meat))
    if not trace > 0:
        return Scaled(Test(math.nan, df), math.nan, math.nan)
    if estimator in ("MLM", "MLR"):
        return Scaled(Test(chisq * df / trace, df), trace / df, trace)
    squared = MomentSpace(precision).squared_trace()
    if estimator == "MLMVS":
        return Scaled(Test(chisq * trace / squared, trace**2 / squared), squared / trace, trace)
    return shifted(Test(chisq, df), trace, squared)


def shifted(test: Test, trace: float, squared: float) -> Scaled:
    factor = math.sqrt(max(squared, 0.0) / test.df)
    return Scaled(
        Test(max(ratio(test.chisq - trace, factor) + test.df, 0.0), test.df), factor, trace
    )


def _saturated_trace(precision: Precision) -> float:
    """Return tr WΓ, or for MLR tr A₁⁻¹C₁."""
    point, sample = precision.solution.point, precision.solution.sample
    if sample.statistics:
        return float((diagonal(sample.statistics.gamma) * sample.statistics.weight).sum())
    cases = sample.cases
    assert cases is not None
    assert sample.means is not None
    assert isinstance(point, NormalTheory)
    if sample.patterns or cases.clusters is not None:
        return float(np.vdot(*saturated_sandwich(sample, point.ram.table)))
    # A case's share is ½tr[W(rr′ - S)]² + r′Wr, which needs no matrix of fourth moments.
    trace, inverses = (
        0.0,
        invert_definite(sample.cov)[0] if sample.estimator == "MLR" else point.weight,
    )
    for group, inverse in enumerate(inverses):
        (values, weights), product = cases.of_group(group), inverse @ sample.cov[group]
        for part in chunks(len(values), values.shape[1]):
            centred = values[part] - sample.means[group]
            w = centred @ inverse
            distance = np.vecdot(w, centred)
            shares = (distance**2 + np.vdot(product, product.T)) / 2 - np.vecdot(
                w @ sample.cov[group], w
            )
            shares += distance * point.ram.table.has_means
            trace += (
                shares.sum() / len(values)
                if weights is None
                else shares @ weights[part] ** 2 / len(values)
            )
    return float(trace)


def scaled_difference(freer: Precision, stricter: Precision, plain: Test) -> Test:
    """Satorra and Bentler (2001) for a scaled test, and Satorra (2000) for a shifted one."""
    if freer.solution.sample.estimator in ("MLM", "MLR"):
        added = scaled(stricter).trace - scaled(freer).trace
        return Test(plain.chisq * plain.df / added if added > 0 else math.nan, plain.df)
    wide, narrow = MomentSpace(freer), MomentSpace(stricter)
    groups = [
        stricter.solution.ram.table.groups.index(name) for name in freer.solution.ram.table.groups
    ]
    if set(narrow.layout.keys) != set(wide.layout.keys):
        return Test(math.nan, plain.df)
    inner = narrow.jacobian[groups][:, wide.layout.positions_in(narrow.layout)]
    outer_basis, inner_basis = freer.directions, stricter.directions
    flat = (wide.jacobian @ outer_basis).reshape(-1, outer_basis.shape[1])
    scale = 1 / np.linalg.norm(flat, axis=0)
    within = np.linalg.lstsq(flat * scale, (inner @ inner_basis).reshape(len(flat), -1))[0]
    within = outer_basis @ (within * scale[:, None])
    information = wide.summed(wide.jacobian, wide.weighted)
    product = (
        wide.bread - within @ np.linalg.solve(within.T @ information @ within, within.T)
    ) @ freer.meat
    return shifted(plain, float(product.trace()), float(np.vdot(product, product.T))).test

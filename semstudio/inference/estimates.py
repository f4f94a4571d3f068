"""Every parameter's estimate, Wald test, interval and standardized values."""

from typing import NamedTuple

import numpy as np
from scipy import special

from semstudio.estimation.constraints import Defined
from semstudio.inference.precision import Precision
from semstudio.inference.standardized import standardize, standardized_jacobian, without_x
from semstudio.model.ram import Bools, Floats

Z_95 = 1.959963984540054


class Estimates(NamedTuple):
    """An entry for each row of the table. A fixed parameter has NaN for `se` and its tests."""

    free: Bools
    est: Floats
    se: Floats
    z: Floats
    pvalue: Floats
    ci_lower: Floats
    ci_upper: Floats
    std_lv: Floats
    std_all: Floats
    std_all_se: Floats
    std_nox: Floats


def wald(est: Floats, se: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return z, the two-sided p value, and the limits of the 95 % interval."""
    z = est / se
    return z, 2 * special.ndtr(-np.abs(z)), est - Z_95 * se, est + Z_95 * se


def estimates(precision: Precision) -> Estimates:
    implied = precision.solution.implied
    est, se = implied.values.flatten(), precision.standard_errors().ravel()
    std_se = precision.delta(standardized_jacobian(implied)).ravel()
    return Estimates(
        implied.ram.is_free.flatten(),
        est,
        se,
        *wald(est, se),
        standardize(implied, latent_only=True).ravel(),
        standardized := standardize(implied).ravel(),
        np.where(std_se > 1e-12, std_se, np.nan),  # none for a constant, such as a variance of 1
        without_x(implied).ravel() if implied.ram.table.predictors else standardized.copy(),
    )


def defined_estimates(precision: Precision, defined: Defined) -> Estimates:
    """Return the defined quantities. Standardized, they are the same functions of those values.

    One that has no finite value at the estimates, such as the root of a negative, is all NaN.
    """
    implied, blocks = precision.solution.implied, precision.solution.point.blocks
    est, standardized = defined.values(implied.values), standardize(implied)

    def finite(values: Floats) -> Floats:
        return np.where(np.isfinite(est) & np.isfinite(values), values, np.nan)

    def errors(values: Floats, jacobian: Floats) -> Floats:
        # Outside a function's domain the complex step gives a vast number, and no derivative.
        known = np.isfinite(values) & np.isfinite(jacobian).all(axis=1)
        found = precision.delta_across(np.where(known[:, None], jacobian, 0))
        return np.where(known, found, np.nan)

    est, std_all = finite(est), finite(defined.values(standardized))
    se = errors(est, defined.jacobian(implied.values))
    by_cell = standardized_jacobian(implied)
    chained = np.zeros((len(defined.places), len(by_cell), by_cell.shape[-1]))
    for label, at in enumerate(defined.places.values()):
        group, cell = divmod(at, by_cell.shape[1])
        chained[label, group] = by_cell[group, cell]
    return Estimates(
        np.zeros(len(est), dtype=bool),
        est,
        se,
        *wald(est, se),
        finite(defined.values(standardize(implied, latent_only=True))),
        std_all,
        errors(std_all, defined.by_label(standardized) @ blocks.gradient(chained)),
        finite(defined.values(without_x(implied))),
    )

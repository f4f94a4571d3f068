"""Every parameter's estimate, Wald test, interval and standardized values."""

from typing import NamedTuple

import numpy as np
from scipy import special

from semstudio.inference.precision import Precision
from semstudio.inference.standardized import standardize, standardized_jacobian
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
        standardize(implied).ravel(),
        np.where(std_se > 1e-12, std_se, np.nan),  # none for a constant, such as a variance of 1
    )

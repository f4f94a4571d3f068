"""CFI, TLI and RMSEA as they would be for complete normal data.

A scaled chi-square put into the plain formulas estimates something else. These take the plain
chi-square less its expected value instead (Brosseau-Liard and Savalei 2014).
"""

import math
from typing import NamedTuple

import numpy as np

from semstudio.estimation.algebra import invert_definite, times
from semstudio.inference.indices import RMSEA, Test, noncentral, ratio
from semstudio.inference.moment_space import MomentSpace
from semstudio.inference.precision import Precision
from semstudio.inference.scaling import Scaled, chi_square
from semstudio.model.table import MEAN, THRESHOLD


class Misfit(NamedTuple):
    """A normal-theory chi-square, and its expected value if the model is right.

    `shifted` is MLMV's own test, from which its RMSEA takes the interval.
    """

    chisq: float
    trace: float
    df: int
    shifted: Scaled | None = None


def misfit(precision: Precision, scaled: Scaled) -> Misfit:
    """With gaps follow Zhang and Savalei (2023), and for ordinal items Savalei (2021)."""
    solution, sample = precision.solution, precision.solution.sample
    if not (solution.df and solution.converged and (sample.patterns or sample.statistics)):
        shifted = scaled if sample.estimator == "MLMV" else None
        return Misfit(chi_square(solution), scaled.trace, solution.df, shifted)
    space, implied = MomentSpace(precision), solution.implied
    layout, cov = space.layout, implied.fitted_cov
    inverse, log_det = invert_definite(cov)
    discrepancy = (
        log_det
        + (inverse * sample.cov).sum(axis=(1, 2))
        - invert_definite(sample.cov)[1]
        - layout.p
    )
    if sample.patterns and sample.means is not None:
        gap = sample.means - implied.means
        discrepancy += np.vecdot(gap, times(inverse, gap))
        kept, weight = np.arange(len(layout)), layout.normal_weight(invert_definite(sample.cov)[0])
    else:
        kept = np.arange(len(layout))[layout.triangle]
        weight = layout.normal_weight(inverse)[:, layout.triangle, layout.triangle]
    trace = np.vdot(weight, space.residual_covariances(kept))
    df = _df_of_correlations(space) if sample.statistics else solution.df
    return Misfit(float(sample.n @ discrepancy), float(trace), df)


def _df_of_correlations(space: MomentSpace) -> int:
    """The discrepancy cannot see restrictions on thresholds, so their df must not dilute it."""
    table = space.point.ram.table
    if all(row.by_default and not row.label for row in table.rows if row.op in (THRESHOLD, MEAN)):
        return space.precision.solution.df
    moving = space.jacobian @ space.precision.directions
    moving = (moving / np.linalg.norm(moving, axis=(0, 1)))[:, space.layout.triangle]
    flat = moving.reshape(-1, moving.shape[-1])
    return len(flat) - int(np.linalg.matrix_rank(flat, 1e-8))


def robust_indices(model: Misfit, baseline: Misfit, cases: float, groups: int) -> dict[str, float]:
    own, null = model.chisq - model.trace, baseline.chisq - baseline.trace
    if math.isnan(own) or (model.df and not model.trace > 0):
        return dict.fromkeys(
            ("cfi_robust", "tli_robust", *(f"{name}_robust" for name in RMSEA)), math.nan
        )
    factor = model.trace / model.df if model.df else 1.0
    found = noncentral(Test(model.chisq / factor, model.df), cases / factor, groups)
    if model.shifted:
        found = noncentral(model.shifted.test, cases / model.shifted.factor, groups) | {
            "rmsea": found["rmsea"]
        }
    return {
        "cfi_robust": 1 - own / max(null, own) if own > 0 else 1.0,
        "tli_robust": 1 - ratio(own * baseline.df, null * model.df) if model.df else 1.0,
        **{f"{name}_robust": found[name] for name in RMSEA},
    }

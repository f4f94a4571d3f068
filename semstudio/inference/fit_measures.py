"""The test of exact fit and the fit indices. `docs/methods.md` has the formulas and sources."""

import math

import numpy as np
from scipy import special

from semstudio.estimation.algebra import outer, times
from semstudio.estimation.likelihood import Likelihood
from semstudio.estimation.solution import Solution
from semstudio.inference.baseline import baseline_test

COUNTS = ("npar", "df", "baseline_df", "ntotal", "ngroups")


def fit_measures(solution: Solution) -> dict[str, float]:
    """Return the measures by lavaan's names. Without convergence all but the counts are NaN."""
    ram, sample = solution.ram, solution.sample
    n, q, df, groups = sample.total, ram.q, ram.df, len(sample.n)
    chisq = max(2 * n * float(solution.point.value), 0.0)
    if df == 0 and chisq < 1e-6:
        chisq = 0.0
    baseline, baseline_df = baseline_test(ram, sample)
    unrestricted = -float(sample.n @ (sample.log_det + ram.p * (1 + math.log(2 * math.pi)))) / 2
    logl = unrestricted - chisq / 2
    measures = {
        "npar": q,
        "ntotal": n,
        "ngroups": groups,
        "chisq": chisq,
        "df": df,
        "pvalue": chisq_tail(chisq, df),
        "baseline_chisq": baseline,
        "baseline_df": baseline_df,
        "baseline_pvalue": chisq_tail(baseline, baseline_df),
        **incremental(chisq, df, baseline, baseline_df),
        **rmsea(chisq, df, n / groups),
        **_residual_measures(solution.point),
        "logl": logl,
        "unrestricted_logl": unrestricted,
        "aic": -2 * logl + 2 * q,
        "bic": -2 * logl + q * math.log(n),
        "bic2": -2 * logl + q * math.log((n + 2) / 24),
        "ecvi": (chisq + 2 * q) / n,
    }
    if solution.converged:
        return measures
    return {name: value if name in COUNTS else math.nan for name, value in measures.items()}


def chisq_tail(chisq: float, df: float) -> float:
    return float(special.chdtrc(df, max(chisq, 0.0))) if df > 0 else math.nan


def ratio(a: float, b: float) -> float:
    return a / b if b else math.nan


def incremental(chisq: float, df: int, baseline: float, baseline_df: int) -> dict[str, float]:
    misfit = max(chisq - df, 0.0)
    relative, baseline_relative = ratio(chisq, df), ratio(baseline, baseline_df)
    nfi = 1 - ratio(chisq, baseline)
    return {
        "cfi": 1 - misfit / max(misfit, baseline - baseline_df) if misfit else 1.0,
        "tli": 1 - ratio(relative - 1, baseline_relative - 1) if df else 1.0,
        "nfi": nfi,
        # lavaan reports 1 where the formula is undefined or negative.
        "rfi": 1 - relative / baseline_relative if relative < baseline_relative else 1.0,
        "ifi": ratio(baseline - chisq, baseline - df),
        "pnfi": nfi * ratio(df, baseline_df),
    }


def noncentrality_limits(chisq: float, df: int) -> tuple[float, float]:
    """Return the 90 % interval of Steiger and Lind (1980)."""
    central = special.chdtr(df, chisq)
    lower, upper = (special.chndtrinc(chisq, df, p) if central > p else 0.0 for p in (0.95, 0.05))
    return float(lower), float(upper)


def rmsea(chisq: float, df: int, n: float) -> dict[str, float]:
    """`n` is the cases a group, which makes Steiger's (1998) correction for several groups."""
    if not df:
        return {
            "rmsea": 0.0,
            "rmsea_ci_lower": 0.0,
            "rmsea_ci_upper": 0.0,
            "rmsea_pvalue": math.nan,
        }
    lower, upper = noncentrality_limits(chisq, df)
    return {
        "rmsea": math.sqrt(max(chisq - df, 0.0) / (n * df)),
        "rmsea_ci_lower": math.sqrt(lower / (n * df)),
        "rmsea_ci_upper": math.sqrt(upper / (n * df)),
        "rmsea_pvalue": 1 - float(special.chndtr(chisq, df, n * df * 0.05**2)),
    }


def _residual_measures(point: Likelihood) -> dict[str, float]:
    sample, ram = point.sample, point.ram
    moments = ram.table.moment_count
    residual = sample.cov - point.implied.cov
    once = (1 + np.eye(ram.p)) / 2  # counts each pair once

    def root_mean_square(sd: np.ndarray) -> float:
        squares = ((residual / outer(sd, sd)) ** 2 * once).sum(axis=(1, 2))
        if point.gap is not None:
            squares += ((point.gap / sd) ** 2).sum(axis=1)
        return float(sample.shares @ np.sqrt(squares * len(sample.n) / moments))

    def weighted_square(cov: np.ndarray, means: np.ndarray | None) -> float:
        product = point.weight @ cov
        squares = (product * product.mT).sum(axis=(1, 2)) / 2
        if point.gap is not None and means is not None:
            squares += np.vecdot(means, times(point.weight, means))
        return float(sample.shares @ squares)

    gfi = 1 - weighted_square(residual, point.gap) / weighted_square(sample.cov, sample.means)
    return {
        "srmr": root_mean_square(sample.sd),
        "rmr": root_mean_square(np.ones_like(sample.sd)),
        "gfi": gfi,
        "agfi": 1 - (1 - gfi) * moments / ram.df if ram.df else 1.0,
        "pgfi": gfi * ram.df / moments,
    }

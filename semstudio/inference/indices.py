"""The fit indices that follow from a chi-square and counts. `docs/methods.md` has the formulas."""

import math
from typing import NamedTuple

from scipy import special

NAN = math.nan
RMSEA = ("rmsea", "rmsea_ci_lower", "rmsea_ci_upper", "rmsea_pvalue", "rmsea_notclose_pvalue")


class Test(NamedTuple):
    chisq: float
    df: float


def chisq_tail(chisq: float, df: float) -> float:
    return float(special.chdtrc(df, max(chisq, 0.0))) if df > 0 else NAN


def ratio(a: float, b: float) -> float:
    return a / b if b else NAN


def incremental(model: Test, baseline: Test) -> dict[str, float]:
    (chisq, df), misfit = model, max(model.chisq - model.df, 0.0)
    relative, baseline_relative = ratio(*model), ratio(*baseline)
    cfi = 1 - misfit / max(misfit, baseline.chisq - baseline.df) if misfit else 1.0
    nfi, parsimony = 1 - ratio(chisq, baseline.chisq), ratio(df, baseline.df)
    return {
        "cfi": cfi,
        "tli": 1 - ratio(relative - 1, baseline_relative - 1) if df else 1.0,
        "nfi": nfi,
        "rfi": 1 - ratio(relative, baseline_relative) if df else 1.0,
        "ifi": ratio(baseline.chisq - chisq, baseline.chisq - df),
        "pratio": parsimony,
        "pnfi": nfi * parsimony,
        "pcfi": cfi * parsimony,
    }


def noncentral(test: Test, weight: float, groups: int = 1) -> dict[str, float]:
    """Return the measures of Steiger and Lind (1980) and Browne and Cudeck (1993).

    Args:
        weight: what the discrepancy was multiplied by to give the chi-square.
        groups: above 1 for Steiger's (1998) correction of the RMSEA.
    """
    chisq, df = test
    central = special.chdtr(df, chisq) if df else 0.0
    limits = (float(special.chndtrinc(chisq, df, p)) if central > p else 0.0 for p in (0.95, 0.05))
    found, per_df = {}, weight * df / groups
    for end, ncp in zip(
        ("", "_ci_lower", "_ci_upper"), (max(chisq - df, 0.0), *limits), strict=True
    ):
        found[f"ncp{end}"], found[f"f0{end}"] = ncp, ncp / weight
        found[f"rmsea{end}"] = math.sqrt(ncp / per_df) if df else 0.0
    close, poor = (
        float(special.chndtr(chisq, df, per_df * e**2)) if df else NAN for e in (0.05, 0.08)
    )
    return found | {"rmsea_pvalue": 1 - close, "rmsea_notclose_pvalue": poor}


def critical_n(test: Test, weight: float, groups: int, alpha: float) -> float:
    """Hoelter's (1983) largest N at which the test would pass, before rounding."""
    return (
        ratio(float(special.chdtri(test.df, alpha)) * weight, test.chisq) + groups
        if test.df
        else NAN
    )


def information_criteria(deviance: float, q: int, n: int) -> dict[str, float]:
    """`deviance` is -2 ln L, or the chi-square, which differs from it by a constant."""
    return {
        "aic": deviance + 2 * q,
        "bic": deviance + q * math.log(n),
        "bic2": deviance + q * math.log((n + 2) / 24),
        "caic": deviance + q * (math.log(n) + 1),
    }


def cross_validation(test: Test, q: int, weight: float, ncp: dict[str, float]) -> dict[str, float]:
    limits = {
        f"ecvi{end}": (ncp[f"ncp{end}"] + test.df + 2 * q) / weight
        for end in ("_ci_lower", "_ci_upper")
    }
    return {"ecvi": (test.chisq + 2 * q) / weight, **limits}

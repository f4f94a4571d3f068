"""Gathers all fit measures, for the model and for the saturated and baseline models beside it."""

import math

import numpy as np

from semstudio.estimation.algebra import identity, invert_definite, outer, times
from semstudio.estimation.sample import Sample
from semstudio.estimation.solution import Solution
from semstudio.inference import indices
from semstudio.inference.baseline import Baseline
from semstudio.inference.indices import Test, chisq_tail, ratio
from semstudio.model.ram import Floats

COUNTS = ("npar", "df", "baseline_df", "ntotal", "ngroups")


def own_test(solution: Solution) -> Baseline:
    chisq, implied = (
        max(2 * solution.sample.weight * float(solution.point.value), 0.0),
        solution.implied,
    )
    exact = solution.df == 0 and chisq < 1e-6
    means = implied.means if solution.ram.table.has_means else solution.sample.means
    return Baseline(0.0 if exact else chisq, solution.df, implied.cov, means)


def saturated(sample: Sample) -> Baseline:
    return Baseline(0.0, 0, sample.cov, sample.means)


def fit_measures(solution: Solution, model: Baseline, baseline: Baseline) -> dict[str, float]:
    """Return `model`'s measures by lavaan's names. Without convergence only the counts stand."""
    sample, table, p = solution.sample, solution.ram.table, solution.ram.p
    convention = sample.convention
    test, null = Test(*model[:2]), Test(*baseline[:2])
    weight, groups, q = sample.weight, len(sample.n), table.moment_count - model.df
    # Amos's chi-square is on fewer cases than its likelihood.
    cases = sample.n if convention == "amos" else sample.weights
    unrestricted = -float(cases @ (sample.log_det + p * (1 + math.log(2 * math.pi)))) / 2
    logl = unrestricted - model.chisq * float(cases.sum()) / weight / 2
    deviance = -2 * logl if convention == "lavaan" else model.chisq
    noncentral = indices.noncentral(test, weight, 1 if convention == "amos" else groups)
    spare = sample.n - p - 2
    penalty = 2 * q * float(np.mean(sample.weights / spare)) if spare.min() > 0 else math.nan
    hoelter = (indices.critical_n(test, weight, groups, alpha) for alpha in (0.05, 0.01))
    measures = {
        "npar": q,
        "ntotal": sample.total,
        "ngroups": groups,
        "chisq": model.chisq,
        "df": model.df,
        "pvalue": chisq_tail(*test),
        "chisq_df": ratio(*test),
        "fmin": model.chisq / weight,
        "baseline_chisq": baseline.chisq,
        "baseline_df": baseline.df,
        "baseline_pvalue": chisq_tail(*null),
        **indices.incremental(test, null),
        **noncentral,
        **_residual_measures(sample, model, table.has_means, table.moment_count),
        "logl": logl,
        "unrestricted_logl": unrestricted,
        **indices.information_criteria(deviance, q, sample.total),
        "bcc": deviance + penalty,
        **indices.cross_validation(test, q, weight, noncentral),
        "mecvi": (model.chisq + penalty) / weight,
        **{
            name: value if convention == "lisrel" else float(np.floor(value))
            for name, value in zip(("hoelter_05", "hoelter_01"), hoelter, strict=True)
        },
    }
    if convention == "lavaan" and measures["rfi"] < 0:
        measures["rfi"] = 1.0  # as lavaan reports it
    if convention != "lisrel":
        del measures["chisq_nt"]
    if solution.converged:
        return measures
    return {name: value if name in COUNTS else math.nan for name, value in measures.items()}


def _residual_measures(
    sample: Sample, model: Baseline, has_means: bool, moments: int
) -> dict[str, float]:
    residual, inverse = sample.cov - model.cov, invert_definite(model.cov)[0]
    means = sample.means if has_means else None
    gap = None if means is None or model.means is None else means - model.means
    once = (1 + identity(residual.shape[-1])) / 2  # counts each pair once

    def mean_squares(sd: Floats) -> Floats:
        squares = ((residual / outer(sd, sd)) ** 2 * once).sum(axis=(1, 2))
        if gap is not None:
            squares += ((gap / sd) ** 2).sum(axis=1)
        return np.asarray(squares * len(sample.n) / moments)

    def weighted_square(cov: Floats, means: Floats | None) -> float:
        product = inverse @ cov
        squares = (product * product.mT).sum(axis=(1, 2)) / 2
        if means is not None:
            squares += np.vecdot(means, times(inverse, means))
        return float(sample.shares @ squares)

    misfit, raw = weighted_square(residual, gap), mean_squares(np.ones_like(sample.sd))
    gfi = 1 - misfit / weighted_square(sample.cov, means)
    return {
        "srmr": float(sample.shares @ np.sqrt(mean_squares(sample.sd))),
        # Amos pools the groups without regard to their size.
        "rmr": float(
            np.sqrt(raw.mean()) if sample.convention == "amos" else sample.shares @ np.sqrt(raw)
        ),
        "gfi": gfi,
        "agfi": 1 - (1 - gfi) * moments / model.df if model.df else 1.0,
        "pgfi": gfi * model.df / moments,
        "chisq_nt": sample.weight * misfit,
    }

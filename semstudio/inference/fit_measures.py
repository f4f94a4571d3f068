"""Gathers all fit measures, for the model and for the saturated and baseline models beside it."""

import math

import numpy as np

from semstudio.estimation.algebra import identity, invert_definite, outer, times
from semstudio.estimation.sample import LIKELIHOOD, Sample
from semstudio.estimation.solution import Solution
from semstudio.inference import indices
from semstudio.inference.baseline import Baseline
from semstudio.inference.indices import Test, chisq_tail, ratio
from semstudio.inference.robust_indices import robust_indices
from semstudio.inference.scaling import SHIFTED
from semstudio.model.ram import Floats
from semstudio.model.table import Table

COUNTS = ("npar", "df", "baseline_df", "ntotal", "ngroups")


def fit_measures(solution: Solution, model: Baseline, baseline: Baseline) -> dict[str, float]:
    """Return `model`'s measures by lavaan's names. Without convergence only the counts stand."""
    sample, table, p = solution.sample, solution.ram.table, solution.ram.p
    convention = sample.convention
    test, null = Test(*model[:2]), Test(*baseline[:2])
    weight, groups, q = sample.weight, len(sample.n), table.moment_count - model.df
    unrestricted = _saturated_logl(sample)
    # Amos's chi-square is on fewer cases than its likelihood.
    logl = unrestricted - model.chisq * (sample.total / weight if convention == "amos" else 1) / 2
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
        **_residual_measures(sample, model, table),
        **_scaled_measures(sample, model, baseline),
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
    if sample.statistics:
        measures |= _goodness(_weighted_misfit(solution, model), model.df, table.moment_count)
    if convention != "lisrel":
        del measures["chisq_nt"]
    if solution.converged:
        return measures
    return {name: value if name in COUNTS else math.nan for name, value in measures.items()}


def _saturated_logl(sample: Sample) -> float:
    """Least squares have no likelihood, and so no information criteria."""
    if sample.estimator not in LIKELIHOOD:
        return math.nan
    observed = [patterns.observed for patterns in sample.patterns] or [sample.cov.shape[-1]]
    cases = sample.n if sample.convention == "amos" else sample.weights
    return -float(cases @ (sample.deviance + np.multiply(observed, math.log(2 * math.pi)))) / 2


def _scaled_measures(sample: Sample, model: Baseline, baseline: Baseline) -> dict[str, float]:
    if not (model.scaled and model.misfit and baseline.scaled and baseline.misfit):
        return {}
    found, groups = {}, len(sample.n)
    for prefix, (test, factor, _) in (("", model.scaled), ("baseline_", baseline.scaled)):
        found[f"{prefix}chisq_scaled"], found[f"{prefix}df_scaled"] = test
        found[f"{prefix}pvalue_scaled"] = chisq_tail(*test)
        found[f"{prefix}chisq_scaling_factor"] = factor
    plain = indices.incremental(model.scaled.test, baseline.scaled.test)
    # Without a shift, lavaan holds the plain chi-square against its expected value.
    unshifted = sample.estimator not in SHIFTED and model.scaled.trace > 0
    test = Test(model.chisq, model.scaled.trace) if unshifted else model.scaled.test
    plain |= indices.noncentral(test, sample.weight, groups)
    known = math.isfinite(model.scaled.test.chisq)
    found |= {
        f"{name}_scaled": plain[name] if known else math.nan
        for name in ("cfi", "tli", *indices.RMSEA)
    }
    return found | robust_indices(model.misfit, baseline.misfit, sample.total, groups)


def _weighted_misfit(solution: Solution, model: Baseline) -> float:
    """Return r′Wr / s′Ws, which only the model's own fit can tell."""
    sample, statistics = solution.sample, solution.sample.statistics
    assert statistics is not None
    if model.df != solution.df:
        return math.nan if model.df else 0.0
    whole = np.vecdot(statistics.values, statistics.weigh(statistics.values[..., None])[..., 0])
    return ratio(2 * float(solution.point.value), float(whole @ sample.shares))


def _goodness(misfit: float, df: int, moments: int) -> dict[str, float]:
    agfi = 1 - misfit * moments / df if df else 1.0
    return {"gfi": 1 - misfit, "agfi": agfi, "pgfi": (1 - misfit) * df / moments}


def _residual_measures(sample: Sample, model: Baseline, table: Table) -> dict[str, float]:
    p = len(table.modelled)
    cov, implied, sd = sample.cov[:, :p, :p], model.cov[:, :p, :p], sample.sd[:, :p]
    residual, inverse = (
        cov - implied,
        invert_definite(cov if sample.estimator == "GLS" else implied)[0],
    )
    has_means = table.has_means and not table.ordinal
    means = sample.means[:, :p] if has_means and sample.means is not None else None
    gap = None if means is None or model.means is None else means - model.means[:, :p]
    moments = len(sample.n) * (p * (p + 1) // 2 + p * has_means)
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

    misfit, raw = weighted_square(residual, gap), mean_squares(np.ones_like(sd))
    return {
        "srmr": float(sample.shares @ np.sqrt(mean_squares(sd))),
        # Amos pools the groups without regard to their size.
        "rmr": float(
            np.sqrt(raw.mean()) if sample.convention == "amos" else sample.shares @ np.sqrt(raw)
        ),
        **_goodness(misfit / weighted_square(cov, means), model.df, moments),
        "chisq_nt": sample.weight * misfit,
    }

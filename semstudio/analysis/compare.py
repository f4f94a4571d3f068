"""Compares fitted models by the chi-square difference test and by information criteria."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd

from semstudio.analysis.result import Result
from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.inference.fit_measures import chisq_tail


def compare(*results: Result) -> pd.DataFrame:
    """Return a row a model, least restricted first, each tested against the one above.

    The index is each model's position among the arguments. Where no test is possible, `pvalue`
    is NaN and `note` says why.
    """
    if len(results) < 2 or not all(isinstance(result, Result) for result in results):
        raise ModelError(tr("compare takes two or more results of fit."), "not_a_result")
    order = sorted(range(len(results)), key=lambda at: results[at].fit_measures["df"])
    ranked = [results[at] for at in order]
    tests = [(math.nan, math.nan, math.nan, ""), *(_test(*pair) for pair in pairwise(ranked))]
    rows = [
        (m["df"], m["chisq"], *test[:3], m["aic"], m["bic"], test[3])
        for m, test in zip((result.fit_measures for result in ranked), tests, strict=True)
    ]
    columns = ["df", "chisq", "chisq_diff", "df_diff", "pvalue", "aic", "bic", "note"]
    return pd.DataFrame(rows, index=order, columns=columns)


def _test(freer: Result, stricter: Result) -> tuple[float, float, float, str]:
    if reason := _incomparable(freer, stricter):
        return math.nan, math.nan, math.nan, reason
    chisq, df = (stricter.fit_measures[name] - freer.fit_measures[name] for name in ("chisq", "df"))
    if df == 0:
        return chisq, df, math.nan, tr("The degrees of freedom are equal, so there is no test.")
    if chisq < -1e-6:
        return chisq, df, math.nan, tr("The stricter model fits better, so they are not nested.")
    alike = freer.table.has_means == stricter.table.has_means
    note = "" if alike else tr("Only one model has means, so AIC and BIC cannot be compared.")
    return chisq, df, chisq_tail(chisq, df), note


def _incomparable(a: Result, b: Result) -> str:
    if not (a.converged and b.converged):
        return tr("One of the models did not converge.")
    if set(a.table.observed) != set(b.table.observed):
        return tr("The models have different observed variables.")
    if set(a.table.groups) != set(b.table.groups):
        return tr("The models have different groups.")
    one, other = a.solution.sample, b.solution.sample
    groups = [b.table.groups.index(name) for name in a.table.groups]
    at = [b.table.observed.index(name) for name in a.table.observed]
    same = (
        np.array_equal(one.n, other.n[groups])
        and np.allclose(one.sd, other.sd[np.ix_(groups, at)], rtol=1e-9, atol=0)
        and np.allclose(one.correlations, other.correlations[np.ix_(groups, at, at)], 0, 1e-9)
    )
    return "" if same else tr("The models were fitted to different cases.")

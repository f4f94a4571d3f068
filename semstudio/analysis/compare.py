"""Compares fitted models by the chi-square difference test and by information criteria."""

import math
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from semstudio.analysis.result import Result
from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.estimation.algebra import numerics
from semstudio.inference.indices import Test, chisq_tail, noncentral
from semstudio.inference.nesting import incomparable, reproduces
from semstudio.inference.scaling import SCALED, scaled_difference


class Difference(NamedTuple):
    """`rmsea_diff` is the RMSEA of the difference (Savalei, Brace and Fouladi 2023)."""

    chisq_diff: float = math.nan
    df_diff: float = math.nan
    pvalue: float = math.nan
    rmsea_diff: float = math.nan
    note: str = ""


def compare(*results: Result) -> pd.DataFrame:
    """Return a row a model, least restricted first, each tested against the one above.

    The index is each model's position among the arguments. Where no test is possible, `pvalue`
    is NaN and `note` says why.
    `chisq` is unscaled. Under a scaled estimator `chisq_diff` is scaled.
    """
    if len(results) < 2 or not all(isinstance(result, Result) for result in results):
        raise ModelError(tr("compare takes two or more results of fit."), "not_a_result")
    order = sorted(range(len(results)), key=lambda at: results[at].fit_measures["df"])
    ranked = [results[at] for at in order]
    tests = pd.DataFrame([Difference(), *(difference(*pair) for pair in pairwise(ranked))], order)
    measures = pd.DataFrame([result.fit_measures for result in ranked], order)
    parts = measures[["df", "chisq"]], tests.drop(columns="note"), measures[["aic", "bic", "ecvi"]]
    return pd.concat([*parts, tests.note], axis=1)


@numerics()
def difference(one: Result, other: Result) -> Difference:
    """Test two models against each other, if the one with more df is nested in the other."""
    freer, stricter = sorted((one, other), key=lambda result: result.solution.df)
    if reason := incomparable(freer.solution, stricter.solution):
        return Difference(note=reason)
    chisq, df = (stricter.fit_measures[name] - freer.fit_measures[name] for name in ("chisq", "df"))
    nested = chisq > -1e-4 and reproduces(freer.table, stricter.solution)
    alike = freer.table.has_means == stricter.table.has_means
    note = "" if alike else tr("Only one model has means, so AIC and BIC cannot be compared.")
    is_scaled = freer.estimator in SCALED
    if df == 0 and nested and chisq < 1e-4:
        return Difference(
            0.0, 0, note=f"{tr('Equivalent: equal df and equal fit.')} {note}".strip()
        )
    if df == 0 or not nested:
        reason = tr("No test: they are not nested.") if df else tr("No test: the df are equal.")
        return Difference(math.nan if is_scaled else chisq, df, note=f"{reason} {note}".strip())
    sample, test = freer.solution.sample, Test(max(chisq, 0.0), df)
    weight = sample.weight
    if is_scaled:
        test = scaled_difference(freer.precision, stricter.precision, test)
        if math.isnan(test.chisq):
            return Difference(
                df_diff=df, note=tr("No test: the scaled difference is not defined here.")
            )
        if freer.estimator in ("MLM", "MLR") and chisq > 0:
            weight *= test.chisq / chisq
    rmsea = noncentral(test, weight, 1 if sample.convention == "amos" else len(sample.n))
    return Difference(*test, chisq_tail(*test), rmsea["rmsea"], note)

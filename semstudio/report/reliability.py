"""The tables of reliability and validity."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.model.table import LOADING
from semstudio.report import numbers
from semstudio.report.estimates import variable_ids, without_group
from semstudio.report.matrices import Matrix, lower_triangle
from semstudio.report.method import provenance
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    import pandas as pd

    from semstudio.analysis.result import Result


def _growth_factors(result: Result) -> list[str]:
    """Return the factors of growth curves. Their indicators are waves, and no scale's items."""
    loadings: dict[str, dict[str, float | None]] = {}
    for row in result.table.pattern:
        if row.op == LOADING:
            loadings.setdefault(row.lhs, {})[row.rhs] = row.value
    levels = [set(of) for of in loadings.values() if set(of.values()) == {1}]
    slopes = [set(of) for of in loadings.values() if len(set(of.values()) - {None}) > 1]
    # Without means, or over latent waves, a curve shows only in a level that has a slope.
    series = [waves for waves in levels if any(slope <= waves for slope in slopes)]
    series += map(set, result.growth_series)
    return [
        factor
        for factor, of in loadings.items()
        if any(of.keys() <= waves for waves in series)
        and (of.keys() in series or set(of) in slopes or None not in of.values())
    ]


def reliability_sheet(result: Result) -> Sheet:
    measures = {
        "alpha": ("α", tr("Cronbach's alpha of the items as they are coded")),
        "omega": (
            "ω",
            tr(
                "The share of the sum score's variance that is due to this factor. "
                "For a general or second-order factor, that is hierarchical ω."
            ),
        ),
        "omega_total": (tr("ω total"), tr("The share that is due to all the factors together")),
        "cr": ("CR", tr("Composite reliability, from the standardized loadings")),
        "ave_std": ("AVE", tr("Average variance extracted: the mean squared standardized loading")),
        "ave": (tr("AVE, raw"), tr("The same from unstandardized loadings, as semTools gives it")),
        "msv": (
            "MSV",
            tr("Maximum shared variance: the largest squared correlation with another factor"),
        ),
    }
    ids, records = variable_ids(result.table), result.reliability().to_dict("records")
    growth, rows = _growth_factors(result), []
    for record in records:
        values = [record[name] for name in measures]
        notes = [tr("Inadmissible solution: do not report.")] * bool(result.inadmissible)
        if record["factor"] in growth:
            values, notes = [math.nan] * len(values), [tr("A growth factor: these do not apply.")]
        elif record["mixed_signs"]:
            notes.append(tr("Loadings of mixed sign: reverse-score those items first"))
        if record["ordinal"] and record["factor"] not in growth:
            ordinal = tr("But for ω, of the latent responses.")
            mixed = tr("Of the latent responses.")
            notes.append(ordinal if record["ordinal"] == 1 else mixed)
        rows.append((record["factor"], record["group"], *values, " ".join(notes)))
    heads = (Column(title, numbers.bounded, about) for title, about in measures.values())
    columns = Column(tr("Factor")), Column(tr("Group")), *heads, Column(tr("Note"))
    origins = [frozenset({ids[record["factor"]]}) for record in records]
    tips = [row[-1] for row in rows]
    sheet = Sheet(tr("Reliability"), columns, rows, origins, tips, note=provenance(result))
    return without_group(sheet, result.table)


def _of_scales(values: pd.DataFrame, result: Result) -> pd.DataFrame:
    growth = _growth_factors(result)
    return values.drop(index=growth, columns=growth, errors="ignore")


def fornell_larcker(result: Result) -> Matrix:
    about = tr("Correlations, with √AVE on the diagonal to exceed them (Fornell & Larcker, 1981)")
    if result.inadmissible:
        about = tr("Inadmissible solution: do not report.") + " " + about
    return lower_triangle(
        tr("Fornell-Larcker"),
        about,
        _of_scales(result.fornell_larcker(result.table.groups[0]), result),
        result,
        numbers.bounded,
    )


def htmt(result: Result, geometric: bool) -> Matrix:
    about = tr("Often read as distinct under .85 or .90 (Henseler, Ringle & Sarstedt, 2015)")
    values = _of_scales(result.htmt(result.table.groups[0], geometric), result)
    return lower_triangle(
        "HTMT2" if geometric else "HTMT", about, values, result, numbers.bounded, diagonal=False
    )


def vif_sheet(result: Result) -> Sheet:
    ids, found = variable_ids(result.table), result.vif().to_numpy().tolist()
    rows = [(outcome, group, predictor, vif) for outcome, predictor, group, vif in found]
    about = tr("By how much collinearity inflates the variance of this predictor's estimate")
    columns = (
        Column(tr("Outcome")),
        Column(tr("Group")),
        Column(tr("Predictor")),
        Column("VIF", numbers.fixed, about),
    )
    origins = [frozenset({ids[row[2]]}) for row in rows]
    return without_group(
        Sheet("VIF", columns, rows, origins, note=provenance(result)), result.table
    )


def irt_sheet(result: Result) -> Sheet:
    ids, found = variable_ids(result.table), dict[tuple[str, str, str, float], list[float]]()
    for item, factor, group, _, a, b in result.item_parameters().to_numpy().tolist():
        found.setdefault((item, group, factor, a), []).append(b)
    most = max(map(len, found.values()), default=0)
    rows = [(*head, *b, *[math.nan] * (most - len(b))) for head, b in found.items()]
    half = tr("The factor's z score at which half of the people answer above this threshold")
    columns = (
        *(Column(tr("Item")), Column(tr("Group")), Column(tr("Factor"))),
        Column(tr("Discrimination"), numbers.fixed, tr("Times 1.702 for the logistic metric")),
        *(
            Column(tr("Difficulty {number}").format(number=n + 1), numbers.fixed, half)
            for n in range(most)
        ),
    )
    about = tr("Normal ogive model, with the factor standardized")
    origins = [frozenset({ids[head[0]]}) for head in found]
    return without_group(
        Sheet("IRT", columns, rows, origins, note=provenance(result), about=about), result.table
    )

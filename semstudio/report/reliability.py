"""The tables of reliability and validity."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.report.estimates import provenance, variable_ids, without_group
from semstudio.report.matrices import Matrix, lower_triangle
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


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
    mixed = tr("Loadings of mixed sign: reverse-score those items first")
    rows = [
        (r["factor"], r["group"], *(r[name] for name in measures), mixed * r["mixed_signs"])
        for r in records
    ]
    heads = (Column(title, numbers.bounded, about) for title, about in measures.values())
    columns = Column(tr("Factor")), Column(tr("Group")), *heads, Column(tr("Note"))
    origins = [frozenset({ids[record["factor"]]}) for record in records]
    return without_group(
        Sheet(tr("Reliability"), columns, rows, origins, note=provenance(result)), result.table
    )


def fornell_larcker(result: Result) -> Matrix:
    about = tr("Correlations, with √AVE on the diagonal to exceed them (Fornell & Larcker, 1981)")
    return lower_triangle(
        tr("Fornell-Larcker"),
        about,
        result.fornell_larcker(result.table.groups[0]),
        result,
        numbers.bounded,
    )


def htmt(result: Result, geometric: bool) -> Matrix:
    about = tr("Often read as distinct under .85 or .90 (Henseler, Ringle & Sarstedt, 2015)")
    values = result.htmt(result.table.groups[0], geometric)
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

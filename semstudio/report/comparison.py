"""A project's models side by side, each tested against one of them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from semstudio.analysis.compare import Difference, difference
from semstudio.data.dataset import Dataset
from semstudio.errors.language import tr
from semstudio.inference.nesting import incomparable
from semstudio.report import numbers
from semstudio.report.estimates import provenance
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

CRITERIA = ("aic", "bic", "ecvi")


def _ranked(pair: tuple[float, int]) -> str:
    return numbers.fixed(pair[0]) + (f" ({pair[1]})" if pair[1] else "")


def comparison_sheet(
    results: Mapping[str, Result | None], reference: str, second: Dataset | None = None
) -> Sheet:
    """Criteria are ranked among the models that have the reference's cases and variables."""
    base = results[reference]
    fitted = {name: result for name, result in results.items() if result and result.converged}
    peers = [
        result
        for result in fitted.values()
        if base
        and not incomparable(base.solution, result.solution)
        and result.table.has_means == base.table.has_means
    ]

    def rank(result: Result, criterion: str) -> tuple[float, int]:
        value = result.fit_measures[criterion]
        better = sum(peer.fit_measures[criterion] < value - 1e-5 for peer in peers)
        return value, better + 1 if result in peers and len(peers) > 1 else 0

    rows = []
    for name in results:
        if (result := fitted.get(name)) is None:
            rows.append(
                (
                    name,
                    *(math.nan,) * 5,
                    tr("Not fitted"),
                    *(math.nan,) * 5,
                    *((math.nan, 0),) * 3,
                    *(math.nan,) * bool(second),
                )
            )
            continue
        test = Difference(note=tr("Reference") if name == reference else "")
        if base and name != reference:
            test = difference(base, result)
        m = result.fit_measures
        fit = (m[measure] for measure in ("cfi", "tli", "rmsea", "srmr"))
        index = [result.cross_validation_index(second)] if second else []
        note = " ".join(filter(None, (tr("Inadmissible.") * bool(result.inadmissible), test.note)))
        ranks = (rank(result, criterion) for criterion in CRITERIA)
        rows.append(
            (name, m["chisq"], m["df"], *test[:3], note, test.rmsea_diff, *fit, *ranks, *index)
        )

    against = tr("Against the model on the canvas, where one is nested in the other")
    columns = (
        Column(tr("Model")),
        Column("χ²", numbers.fixed),
        Column("df", numbers.count),
        Column("Δχ²", numbers.fixed, against),
        Column("Δdf", numbers.count),
        Column("p", numbers.p_value),
        Column(tr("Note")),
        Column(
            tr("RMSEA of Δ"), numbers.bounded, tr("The misfit that each further restriction adds")
        ),
        *(Column(title, numbers.bounded) for title in ("CFI", "TLI", "RMSEA", "SRMR")),
        *(
            Column(name.upper(), _ranked, tr("With its rank. Smaller is better."))
            for name in CRITERIA
        ),
        *[
            Column(
                "CVI",
                numbers.fixed,
                tr("The discrepancy from the second sample. Smaller is better."),
            )
        ]
        * bool(second),
    )
    tips = [str(row[6]) for row in rows]
    note = provenance(base) if base else ""
    return Sheet(
        tr("Comparison"), columns, rows, tips=tips, subjects=list(range(len(rows))), note=note
    )

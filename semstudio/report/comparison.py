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
from semstudio.report.baseline import INCREMENTAL, usual_measures
from semstudio.report.fit import UNTESTABLE
from semstudio.report.method import provenance, reported, scaling_note
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

INDICES = ("cfi", "tli", "rmsea", "srmr")
CRITERIA = ("aic", "bic", "ecvi")


def _ranked(pair: tuple[float, int]) -> str:
    return numbers.fixed(pair[0]) + (f" ({pair[1]})" if pair[1] else "")


def comparison_sheet(
    results: Mapping[str, Result | None], reference: str, second: Dataset | None = None
) -> Sheet:
    """Criteria are ranked among the models that have the reference's cases and variables."""
    fitted = {name: result for name, result in results.items() if result and result.converged}
    base = fitted.get(reference)
    leader = base or next(iter(fitted.values()), None)
    peers = [
        result
        for result in fitted.values()
        if leader
        and not incomparable(leader.solution, result.solution)
        and result.table.has_means == leader.table.has_means
    ]

    def rank(result: Result, criterion: str) -> tuple[float, int]:
        value = result.fit_measures[criterion]
        if math.isnan(result.fit_measures["logl"]):
            return math.nan, 0
        better = sum(peer.fit_measures[criterion] < value - 1e-5 for peer in peers)
        return value, better + 1 if result in peers and len(peers) > 1 else 0

    rows: list[tuple[object, ...]] = []
    for name in results:
        if (result := fitted.get(name)) is None:
            blanks = *(math.nan,) * 10, *((math.nan, 0),) * 3, *(math.nan,) * bool(second)
            rows.append(
                (name, *blanks, tr("No convergence") if results[name] else tr("Not fitted"))
            )
            continue
        test = Difference(note=tr("Reference") if name == reference else "")
        if base and name != reference:
            test = difference(base, result)
        m = reported(usual_measures(result))
        fit = (m[n] if m["df"] or n not in UNTESTABLE else math.nan for n in INDICES)
        index = (
            [math.nan if result.table.ordinal else result.cross_validation_index(second)]
            if second
            else []
        )
        notes = [tr("Inadmissible.") * bool(result.inadmissible), test.note]
        if base and base.inadmissible and not math.isnan(test.chisq_diff):
            notes.insert(1, tr("Against an inadmissible model."))
        if (
            leader
            and result in peers
            and usual_measures(result)["baseline_df"] != usual_measures(leader)["baseline_df"]
        ):
            notes.append(tr("Its predictors differ, and so does the baseline of its CFI and TLI."))
        if leader and result.estimator != leader.estimator:
            notes.append(f"({result.estimator})")
        ranks = (rank(result, criterion) for criterion in CRITERIA)
        note = " ".join(filter(None, notes))
        title = f"{name} †" if result.inadmissible else name  # The note may be out of view.
        rows.append((title, m["chisq"], m["df"], *test[:4], *fit, *ranks, *index, note))

    usual = tr("Against the independence model, whichever baseline is chosen under Fit")
    against = tr("Against the model on the canvas, where one is nested in the other")
    columns = (
        Column(tr("Model")),
        Column("χ²", numbers.fixed),
        Column("df", numbers.degrees),
        Column("Δχ²", numbers.fixed, against),
        Column("Δdf", numbers.count),
        Column("p", numbers.p_value),
        Column(
            tr("RMSEA of Δ"), numbers.bounded, tr("The misfit that each further restriction adds")
        ),
        *(Column(n.upper(), numbers.bounded, usual * (n in INCREMENTAL)) for n in INDICES),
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
        Column(tr("Note")),
    )
    tips = [str(row[-1]) for row in rows]
    note = provenance(leader) if leader else ""
    about = ""
    if leader and (scaling := scaling_note(leader.fit_measures)):
        about = tr("{estimator}: {scaling}. Δχ² is the scaled difference test.")
        about = about.format(estimator=leader.estimator, scaling=scaling)
        note += f" · {about}"
    return Sheet(
        tr("Comparison"),
        columns,
        rows,
        tips=tips,
        subjects=list(range(len(rows))),
        note=note,
        about=about,
    )

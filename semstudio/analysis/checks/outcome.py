"""Turns a fit's warnings and errors into findings on the diagram."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from semstudio.analysis.checks.finding import Finding, Level, Repair
from semstudio.analysis.notices import gap_counts
from semstudio.analysis.result import Result
from semstudio.diagram.drawing import FREE, Diagram, Id
from semstudio.diagram.edits.factors import make_marker
from semstudio.diagram.edits.labels import drop
from semstudio.diagram.edits.parameters import Place, limit
from semstudio.errors import DataError, Notice, SemError, listing
from semstudio.errors.language import tr
from semstudio.estimation.algebra import numerics
from semstudio.inference.admissibility import stability_index
from semstudio.inference.residuals import residuals
from semstudio.model.table import Table, unordered


def _headings() -> dict[str, tuple[Level, str]]:
    return {
        "not_converged": ("trouble", tr("No convergence")),
        "negative_variance": ("trouble", tr("A variance is negative")),
        "correlation_above_one": ("trouble", tr("A correlation exceeds 1")),
        "not_positive_definite": ("trouble", tr("The estimates are impossible together")),
        "empirically_unidentified": ("trouble", tr("Not identified in these data")),
        "unstable_loop": ("trouble", tr("The feedback loop is unstable")),
        "at_bound": ("caution", tr("An estimate lies on its limit")),
        "undefined_quantity": ("caution", tr("A defined quantity has no value")),
        "weak_marker": ("caution", tr("The marker is weak")),
        "cases_dropped": ("caution", tr("Cases with gaps are left out")),
        "pairwise": ("hint", tr("Gaps are left out pair by pair")),
        "empty_cases": ("hint", tr("Some cases hold no information")),
        "ordinal_predictor": ("hint", tr("An ordinal predictor is used as a number")),
        "low_coverage": ("caution", tr("Few cases have both values")),
        "extreme_polychoric": ("caution", tr("Two items correlate almost perfectly")),
        "few_clusters": ("caution", tr("There are few clusters")),
        "cases_without_group": ("caution", tr("Cases with no group are left out")),
        "undeclared_missing": ("caution", tr("A value looks like a code for missing")),
        "correlation_matrix": ("caution", tr("The data are correlations")),
    }


def _concerned(diagram: Diagram, table: Table, notice: Notice | SemError) -> frozenset[Id]:
    keys = set(map(unordered, notice.parameters))
    ids = {row.origin for row in table.pattern if unordered(row.key) in keys and row.origin}
    return frozenset(ids | {diagram.named[n].id for n in notice.variables if n in diagram.named})


def of_error(diagram: Diagram, table: Table, error: SemError) -> Finding:
    data = isinstance(error, DataError)
    title = tr("These data cannot be fitted") if data else tr("The model cannot be fitted")
    if error.code == "name_clash":
        title = tr("A name is used twice")
    typed = error.code in ("unknown_label", "impossible_constraints") and diagram.constraints
    repairs: tuple[Repair, ...] = (
        (Repair(tr("Show constraints"), "tab_constraints"),) if typed else ()
    )
    if error.code in (
        "bad_estimator",
        "bad_missing",
        "bad_convention",
        "bad_weights",
        "bad_clusters",
        "needs_theta",
    ):
        title, repairs = (
            tr("This way of estimating does not apply"),
            (Repair(tr("Change the estimation"), "estimation"),),
        )
    if error.code == "bad_convention":
        repairs += (Repair(tr("Follow lavaan"), "convention_lavaan"),)
    if error.code == "too_many_categories":
        repairs = (Repair(tr("Treat as continuous"), "mark_continuous"),)
    ids = _concerned(diagram, table, error)
    return Finding(error.code, "trouble", title, error.message, ids, repairs)


def of_baseline(error: SemError) -> Finding:
    detail = error.message + " " + tr("CFI and TLI use the independence model meanwhile.")
    repair = Repair(tr("Choose a baseline"), "tab_fit")
    return Finding(
        error.code, "caution", tr("The chosen baseline does not apply"), detail, repairs=(repair,)
    )


def of_result(diagram: Diagram, result: Result) -> Iterator[Finding]:
    headings, found = _headings(), []
    for notice in result.warnings:
        level, title = headings[notice.code]
        ids = _concerned(diagram, result.table, notice)
        repairs = []
        if notice.code == "weak_marker":
            better = next(r for r in result.table.pattern if r.key == notice.parameters[1])
            text = tr("Make {name} the marker").format(name=better.rhs)
            repairs.append(Repair(text, partial(make_marker, loading=better.origin or 0)))
        elif notice.code == "negative_variance":
            place = Place(diagram.named[notice.variables[0]].id, "variance")
            repairs.append(Repair(tr("Look for a missing arrow"), "tab_suggestions"))
            if (
                place.read(diagram).value is None
                and notice.variables[0] not in result.table.scaled_items
            ):
                repairs.append(
                    Repair(tr("Keep it at 0 or above"), partial(limit, places=[place], lower=0.0))
                )
        elif notice.code == "correlation_above_one":
            if link := _impossible_error_covariance(result, notice):
                title = tr("A correlation of errors exceeds 1")
                repairs.append(Repair(tr("Remove this covariance"), partial(drop, id_=link)))
            elif set(notice.variables) <= set(result.table.latent):
                repairs.append(Repair(tr("Show discriminant validity"), "tab_reliability"))
        elif notice.code == "undefined_quantity":
            repairs.append(Repair(tr("Show constraints"), "tab_constraints"))
        elif notice.code == "not_converged":
            repairs += _steadying(diagram, result, ids)
        elif notice.code == "undeclared_missing":
            repairs.append(Repair(tr("Declare it missing"), "declare_missing"))
        elif notice.code == "cases_dropped":
            ids = frozenset()  # Most surveys have gaps in every item.
            repairs.append(Repair(tr("Change the estimation"), "estimation"))
        found.append(Finding(notice.code, level, title, notice.message, ids, tuple(repairs)))
    if all(finding.level != "trouble" for finding in found):
        yield Finding("converged", "ok", tr("Converged, with admissible estimates"))
        if result.solution.ram.depth is None:
            groups = range(len(result.table.groups))
            index = max(stability_index(result.solution, group) for group in groups)
            title = tr("The feedback loop is stable (index {index:.3f})").format(index=index)
            yield Finding("stable_loop", "ok", title)
        if result.fit_measures["df"] == 0:
            yield Finding("saturated", "hint", tr("With no degrees of freedom, fit is untestable."))
    yield from found
    if result.converged and result.fit_measures["df"]:
        yield from _misfit(result)
    if result.missing == "fiml" and (cases := result.solution.sample.cases):
        gaps = (f"{name} ({count})" for name, count in gap_counts(result.table, cases).items())
        detail = tr("There are gaps in {names}. This assumes that values are missing at random.")
        yield Finding(
            "fiml", "hint", tr("FIML uses every answer"), detail.format(names=listing(gaps, most=4))
        )


def _impossible_error_covariance(result: Result, notice: Notice) -> Id | None:
    """Return the arrow that the notice is about, if it ends on an error term."""
    table, key = result.table, unordered(notice.parameters[0])
    if not any(name in table.endogenous for name in notice.variables):
        return None
    rows = zip(table.rows, result.estimates.std_all, strict=True)
    return next((row.origin for row, r in rows if unordered(row.key) == key and abs(r) > 1), None)


def _steadying(diagram: Diagram, result: Result, ids: frozenset[Id]) -> list[Repair]:
    """A bound stops a Heywood case without end, but not a variance that runs off upwards."""
    last = zip(result.table.rows, result.solution.implied.values.flat, strict=True)
    sinking = ids & {row.origin for row, value in last if row.is_variance and value < 0}
    free = [
        Place(v.id, "variance") for v in diagram.variables if v.id in sinking and v.variance == FREE
    ]
    return [
        Repair(tr("Keep their variances at 0 or above"), partial(limit, places=free, lower=0.0))
    ] * bool(free)


def _misfit(result: Result) -> Iterator[Finding]:
    groups, names = range(len(result.table.groups)), result.table.observed
    with numerics():
        sizes = np.nan_to_num(np.abs([residuals(result.precision, "cor", g) for g in groups])).max(
            axis=0
        )
    row, column = np.unravel_index(sizes.argmax(), sizes.shape)
    largest = tr("The largest correlation residual is {size}, between {one} and {other}.")
    detail = largest.format(
        size=f"{sizes.max():.2f}".removeprefix("0"), one=names[row], other=names[column]
    )
    if beyond := int((np.tril(sizes) > 0.1).sum()):
        detail += " " + tr("Beyond .10: {count} of {total}.").format(
            count=beyond, total=len(names) * (len(names) - 1) // 2
        )
    show = (Repair(tr("Show residuals"), "tab_residuals"),)
    if result.fit_measures.get("pvalue_scaled", result.fit_measures["pvalue"]) < 0.05:
        yield Finding(
            "exact_fit_fails", "caution", tr("The exact-fit test fails"), detail, repairs=show
        )
    elif beyond:
        yield Finding(
            "large_residuals",
            "caution",
            tr("χ² passes, but some residuals are large"),
            detail,
            repairs=show,
        )

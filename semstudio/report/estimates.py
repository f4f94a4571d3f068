"""The table of estimates and the headline of fit, shared by the window and the shell."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.model.table import (
    LOADING,
    MEAN,
    REGRESSION,
    SCALE,
    THRESHOLD,
    Key,
    Row,
    Table,
    describe,
    unordered,
)
from semstudio.report import numbers
from semstudio.report.baseline import chosen_baseline, usual_measures
from semstudio.report.method import index_kind, provenance, reported
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


def parameter_name(row: Row, table: Table) -> str:
    endogenous = row.lhs in table.endogenous
    if row.op == MEAN:
        return (tr("Intercept of {name}") if endogenous else tr("Mean of {name}")).format(
            name=row.lhs
        )
    if row.is_variance:
        text = tr("Error variance of {name}") if endogenous else tr("Variance of {name}")
        return text.format(name=row.lhs)
    if row.is_covariance:
        ends = (f"e({name})" if name in table.endogenous else name for name in (row.lhs, row.rhs))
        return " ↔ ".join(ends)
    if row.op == THRESHOLD:
        return tr("Threshold {number} of {name}").format(number=row.rhs[1:], name=row.lhs)
    return tr("Scale of {name}").format(name=row.lhs) if row.op == SCALE else describe(row.key)


def is_worth_showing(row: Row, table: Table) -> bool:
    """Auxiliary variables, and what only gives a latent response its origin and unit, are not."""
    is_convention = row.op in (MEAN, SCALE) and row.by_default and row.value is not None
    return row.lhs not in table.auxiliary and not (is_convention and row.lhs in table.ordinal)


def _status(row: Row, table: Table, free: bool) -> str:
    if row.is_variance and row.lhs in table.scaled_items:
        return tr("derived")
    return "" if free else tr("fixed")


def _rank(row: Row) -> tuple[int, int]:
    kind = {REGRESSION: 0, LOADING: 1, MEAN: 4, THRESHOLD: 5, SCALE: 6}.get(
        row.op, 2 + row.is_variance
    )
    return row.group, kind


def _flags(result: Result) -> dict[Key, str]:
    words = {
        "negative_variance": tr("negative variance"),
        "correlation_above_one": tr("correlation above 1"),
        "empirically_unidentified": tr("not identified"),
    }
    found = (notice for notice in result.warnings if notice.code in words)
    return {unordered(key): words[notice.code] for notice in found for key in notice.parameters}


def estimates_sheet(result: Result) -> Sheet:
    table, flags = result.table, _flags(result)
    free, est, se, z, p, lower, upper, _, standardized, *_ = (a.tolist() for a in result.estimates)
    order = sorted(
        (at for at, row in enumerate(table.rows) if is_worth_showing(row, table)),
        key=lambda at: _rank(table.rows[at]),
    )
    rows = [table.rows[at] for at in order]

    def note(at: int, row: Row) -> str:
        impossible = (row.is_variance and est[at] < 0) or (
            row.is_covariance and abs(standardized[at]) > 1
        )
        flag = flags.get(unordered(row.key), "") if impossible or math.isnan(se[at]) else ""
        link = tr("probit") if row.is_arrow and row.ends[1] in table.ordinal else ""
        return ", ".join(filter(None, (row.label, link, _status(row, table, free[at]), flag)))

    tests = list(
        zip(
            zip(est, se, strict=True),
            se,
            z,
            p,
            zip(lower, upper, strict=True),
            standardized,
            strict=True,
        )
    )
    cells = [
        (parameter_name(row, table), table.groups[row.group], *tests[at], note(at, row))
        for at, row in zip(order, rows, strict=True)
    ]
    last = Column(tr("Standardized"), numbers.bounded), Column(tr("Note"))
    columns = Column(tr("Parameter")), Column(tr("Group")), *test_columns(), *last
    origins = [frozenset(filter(None, [row.origin])) for row in rows]
    return without_group(
        Sheet(tr("Estimates"), columns, cells, origins, note=provenance(result)), table
    )


def test_columns() -> tuple[Column, ...]:
    """For (estimate, SE), SE, z, p and (lower, upper)."""
    return (
        Column(tr("Estimate"), numbers.with_error),
        Column(tr("SE"), numbers.estimate, tr("Standard error")),
        Column("z", lambda z: numbers.fixed(z, 2), tr("Estimate / SE, which Amos calls C.R.")),
        Column("p", numbers.p_value, tr("Two-sided p value")),
        Column(tr("95% CI"), lambda pair: numbers.interval(*pair)),
    )


def without_group(sheet: Sheet, table: Table) -> Sheet:
    """Leave out the second column, which names the group, where there is only one."""
    if len(table.groups) > 1:
        return sheet
    rows = [(row[0], *row[2:]) for row in sheet.rows]
    return replace(sheet, columns=(sheet.columns[0], *sheet.columns[2:]), rows=rows)


def variable_ids(table: Table) -> dict[str, int]:
    return {row.lhs: row.origin or 0 for row in table.pattern if row.is_variance}


def estimate_lines(result: Result, origin: int) -> list[str]:
    """Return a line for each parameter of one item of the diagram."""
    found, table, lines = result.estimates, result.table, []
    for at, row in enumerate(table.pattern):
        if row.origin == origin and is_worth_showing(row, table):
            error, p = numbers.estimate(found.se[at]), numbers.p_is(found.pvalue[at])
            test = f"SE {error}, {p}" if error else _status(row, table, found.free[at]) or "–"
            value = numbers.estimate(found.est[at], error=found.se[at])
            lines.append(f"{parameter_name(row, table)}: {value} ({test})")
    return lines


def explained_sheet(result: Result) -> Sheet:
    groups = result.table.groups
    rows = [
        (f"{name} ({groups[group]})" if groups[group] else name, value)
        for (name, group), value in result.explained.items()
    ]
    columns = Column(tr("Variable")), Column("R²", numbers.bounded)
    return Sheet(tr("Explained variance"), columns, rows)


def headline(result: Result, longest: int | None = None) -> list[tuple[str, str]]:
    """Return the names and values of the fit strip. With no degrees of freedom there is no fit.

    Args:
        longest: how many characters of a chosen baseline's name there is room for.
    """
    m, kind = reported(result.fit_measures), index_kind(result.fit_measures)
    if not result.converged:
        return []
    chisq = (
        (tr("Scaled χ²({df})") if kind else "χ²({df})").format(df=numbers.degrees(m["df"])),
        numbers.fixed(m["chisq"]),
    )
    if not m["df"]:
        return [chisq]
    rmsea, lower, upper = (
        numbers.bounded(m[f"rmsea{end}"]) for end in ("", "_ci_lower", "_ci_upper")
    )
    baseline = chosen_baseline(result)
    if longest and len(baseline) > longest:
        baseline = baseline[: longest - 1] + "…"
    title = tr("{index} against {baseline}") if baseline else "{index}"
    first = {"robust": tr("Robust: CFI"), "scaled": tr("Scaled: CFI")}.get(kind, "CFI")
    return [
        chisq,
        ("p", numbers.p_value(m["pvalue"])),
        (title.format(index=first, baseline=baseline), numbers.bounded(m["cfi"])),
        (title.format(index="TLI", baseline=baseline), numbers.bounded(m["tli"])),
        ("RMSEA", f"{rmsea} [{lower}, {upper}]"),
        ("SRMR", numbers.bounded(m["srmr"])),
    ]


def short_fit(result: Result) -> str:
    """For a list of models, whose CFIs must all rest on the same baseline."""
    m = reported(usual_measures(result))
    if not result.converged:
        return tr("No convergence")
    chisq = f"χ²({numbers.degrees(m['df'])}) = {numbers.fixed(m['chisq'], 1)}"
    if result.inadmissible:
        return chisq + "   " + tr("Inadmissible")
    return f"{chisq}   CFI {numbers.bounded(m['cfi'])}" if m["df"] else chisq

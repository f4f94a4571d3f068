"""The table of estimates and the headline of fit, shared by the window and the shell."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.model.table import LOADING, MEAN, REGRESSION, Key, Row, Table, describe, unordered
from semstudio.report import numbers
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
    return describe(row.key)


def _rank(row: Row) -> tuple[int, int]:
    kind = {REGRESSION: 0, LOADING: 1, MEAN: 4}.get(row.op, 2 + row.is_variance)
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
    free, est, se, z, p, lower, upper, _, standardized, _ = (a.tolist() for a in result.estimates)
    order = sorted(range(len(table.rows)), key=lambda at: _rank(table.rows[at]))
    rows = [table.rows[at] for at in order]

    def note(at: int, row: Row) -> str:
        impossible = (row.is_variance and est[at] < 0) or (
            row.is_covariance and abs(standardized[at]) > 1
        )
        flag = flags.get(unordered(row.key), "") if impossible or math.isnan(se[at]) else ""
        return ", ".join(filter(None, (row.label, "" if free[at] else tr("fixed"), flag)))

    columns = [
        (Column(tr("Parameter")), [parameter_name(row, table) for row in rows]),
        (Column(tr("Group")), [table.groups[row.group] for row in rows]),
        (Column(tr("Estimate"), numbers.with_error), [(est[at], se[at]) for at in order]),
        (Column(tr("SE"), numbers.estimate, tr("Standard error")), [se[at] for at in order]),
        (
            Column("z", lambda v: numbers.fixed(v, 2), tr("Estimate / SE, which Amos calls C.R.")),
            [z[at] for at in order],
        ),
        (Column("p", numbers.p_value, tr("Two-sided p value")), [p[at] for at in order]),
        (
            Column(tr("95% CI"), lambda pair: numbers.interval(*pair)),
            [(lower[at], upper[at]) for at in order],
        ),
        (Column(tr("Standardized"), numbers.bounded), [standardized[at] for at in order]),
        (Column(tr("Note")), [note(at, row) for at, row in zip(order, rows, strict=True)]),
    ]
    if len(table.groups) == 1:
        del columns[1]
    heads, values = zip(*columns, strict=True)
    origins = [frozenset(filter(None, [row.origin])) for row in rows]
    return Sheet(tr("Estimates"), heads, list(zip(*values, strict=True)), origins)


def estimate_lines(result: Result, origin: int) -> list[str]:
    """Return a line for each parameter of one item of the diagram."""
    found, table, lines = result.estimates, result.table, []
    for at, row in enumerate(table.pattern):
        if row.origin == origin:
            error, p = numbers.estimate(found.se[at]), numbers.p_value(found.pvalue[at])
            test = (
                f"SE {error}, p {p if p.startswith('<') else f'= {p}'}"
                if error
                else "–"
                if found.free[at]
                else tr("fixed")
            )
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


def headline(result: Result) -> list[tuple[str, str]]:
    """Return the names and values of the fit strip. With no degrees of freedom there is no fit."""
    m = result.fit_measures
    if not result.converged:
        return []
    chisq = (f"χ²({m['df']})", numbers.fixed(m["chisq"]))
    if not m["df"]:
        return [chisq]
    rmsea, lower, upper = (
        numbers.bounded(m[f"rmsea{end}"]) for end in ("", "_ci_lower", "_ci_upper")
    )
    return [
        chisq,
        ("p", numbers.p_value(m["pvalue"])),
        ("CFI", numbers.bounded(m["cfi"])),
        ("TLI", numbers.bounded(m["tli"])),
        ("RMSEA", f"{rmsea} [{lower}, {upper}]"),
        ("SRMR", numbers.bounded(m["srmr"])),
    ]


def short_fit(result: Result) -> str:
    m = result.fit_measures
    if not result.converged:
        return tr("No convergence")
    chisq = f"χ²({m['df']}) = {numbers.fixed(m['chisq'], 1)}"
    if result.inadmissible:
        return chisq + "   " + tr("Inadmissible")
    return f"{chisq}   CFI {numbers.bounded(m['cfi'])}" if m["df"] else chisq


def method_line(result: Result) -> str:
    text = tr("{estimator} · {used:,} of {read:,} cases")
    return text.format(estimator=result.options.estimator, used=result.n_used, read=result.n_read)

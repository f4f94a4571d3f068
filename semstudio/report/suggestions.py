"""The tables of arrows to add, restrictions to release, and arrows to drop."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semstudio.analysis.suggestions import Suggestion
from semstudio.errors.language import tr
from semstudio.model.table import SCALE, THRESHOLD, Row, Table, describe
from semstudio.report import numbers
from semstudio.report.estimates import parameter_name, variable_ids, without_group
from semstudio.report.method import provenance
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


def _drawn(table: Table) -> dict[tuple[str, str, str], Row]:
    return {row.key: row for row in table.pattern}


def _origin(row: Row | None) -> frozenset[int]:
    return frozenset(filter(None, [row and row.origin]))


def additions_sheet(result: Result, found: list[Suggestion]) -> Sheet:
    table = result.table
    ids = variable_ids(table)
    kinds = {"covariances": tr("covariance"), "loadings": tr("cross-loading"), "paths": tr("path")}
    twins: dict[int, list[Suggestion]] = {}
    for suggestion in found:
        twins.setdefault(suggestion.equivalent, []).append(suggestion)
    columns = [
        Column(tr("Arrow to add")),
        Column(tr("Group")),
        Column(tr("Kind")),
        Column(
            tr("Scaled MI") if result.precision.is_robust else "MI",
            numbers.fixed,
            tr("The score test: about how far χ² would fall"),
        ),
        Column(tr("Expected"), numbers.estimate, tr("The expected parameter change")),
        Column(tr("Standardized"), numbers.bounded),
        Column(
            tr("Amos M.I."),
            numbers.fixed,
            tr("Amos's own index, which holds the other parameters still"),
        ),
        Column(tr("Par Change"), numbers.estimate, tr("Amos's own expected change")),
        Column(tr("Equivalent to")),
    ]
    amos = result.options.convention == "amos"

    def cells(s: Suggestion) -> tuple[object, ...]:
        same = (
            ", ".join(describe(t.key) for t in twins[s.equivalent][:4] if t is not s)
            if s.equivalent
            else ""
        )
        name = parameter_name(Row(*s.key), table)
        return (
            name,
            s.group,
            kinds[s.kind],
            s.mi,
            s.epc,
            s.sepc_all,
            *(s.mi_amos, s.epc_amos) * amos,
            same,
        )

    if not amos:
        del columns[6:8]
    origins = [frozenset((ids[s.key[0]], ids[s.key[2]])) for s in found]
    rows = [cells(s) for s in found]
    return without_group(
        Sheet(
            tr("Modification indices"),
            tuple(columns),
            rows,
            origins,
            subjects=found,
            note=provenance(result),
        ),
        table,
    )


def releases_sheet(result: Result) -> Sheet:
    table, drawn = result.table, _drawn(result.table)
    kinds = {
        "fixed": tr("fixed value"),
        "equality": tr("equality {label}"),
        "constraint": tr("constraint"),
    }
    rows, subjects = [], []
    for lhs, op, rhs, group, label, kind, score, epc, p in (
        result.release_tests().to_numpy().tolist()
    ):
        row = drawn.get((lhs, op, rhs))
        rows.append(
            (
                parameter_name(row, table) if row else lhs,
                group,
                kinds[kind].format(label=label),
                score,
                p,
                epc,
            )
        )
        subjects.append(row if op not in (THRESHOLD, SCALE) else None)
    columns = (
        Column(tr("Release")),
        Column(tr("Group")),
        Column(tr("Kind")),
        Column(tr("Score χ²(1)"), numbers.fixed, tr("About how far χ² would fall")),
        Column("p", numbers.p_value),
        Column(tr("Expected change"), numbers.estimate),
    )
    sheet = Sheet(
        tr("Score tests"),
        columns,
        rows,
        [*map(_origin, subjects)],
        subjects=subjects,
        note=provenance(result),
    )
    return without_group(sheet, table)


def drops_sheet(result: Result) -> Sheet:
    drawn, tests = _drawn(result.table), result.wald_tests().to_numpy().tolist()
    subjects = [drawn[lhs, op, rhs] for lhs, op, rhs, *_ in tests]
    rows = [
        (parameter_name(row, result.table), *test[3:])
        for row, test in zip(subjects, tests, strict=True)
    ]
    columns = (
        Column(tr("Arrow to drop")),
        Column(tr("Group")),
        Column(tr("Wald χ²(1)"), numbers.fixed, tr("About how far χ² would rise")),
        Column("p", numbers.p_value),
    )
    sheet = Sheet(
        tr("Wald tests"),
        columns,
        rows,
        [*map(_origin, subjects)],
        subjects=subjects,
        note=provenance(result),
    )
    return without_group(sheet, result.table)

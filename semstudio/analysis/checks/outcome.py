"""Turns a fit's warnings and errors into findings on the diagram."""

from collections.abc import Iterator
from functools import partial

from semstudio.analysis.checks.finding import Finding, Level, Repair
from semstudio.analysis.result import Result
from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.edits.factors import make_marker
from semstudio.errors import DataError, Notice, SemError
from semstudio.errors.language import tr
from semstudio.inference.admissibility import stability_index
from semstudio.model.table import Table, unordered


def _headings() -> dict[str, tuple[Level, str]]:
    return {
        "not_converged": ("trouble", tr("No convergence")),
        "negative_variance": ("trouble", tr("A variance is negative")),
        "correlation_above_one": ("trouble", tr("A correlation exceeds 1")),
        "not_positive_definite": ("trouble", tr("The estimates are impossible together")),
        "empirically_unidentified": ("trouble", tr("Not identified in these data")),
        "unstable_loop": ("trouble", tr("The feedback loop is unstable")),
        "weak_marker": ("caution", tr("The marker is weak")),
        "cases_dropped": ("caution", tr("Cases with gaps are left out")),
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
    return Finding(error.code, "trouble", title, error.message, _concerned(diagram, table, error))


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
        elif notice.code == "undeclared_missing":
            repairs.append(Repair(tr("Declare it missing"), "declare_missing"))
        elif notice.code == "cases_dropped":
            ids = frozenset()  # Most surveys have gaps in every item.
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

"""Everything that the window shows about a model: its checks and, where possible, its fit."""

from dataclasses import dataclass

import msgspec

from semstudio.analysis.checks import drafting, outcome
from semstudio.analysis.checks.distribution import of_distribution
from semstudio.analysis.checks.finding import Finding
from semstudio.analysis.checks.identification import explain
from semstudio.analysis.fit import fit_with, on_baseline, parameter_table
from semstudio.analysis.options import Options
from semstudio.analysis.result import Result
from semstudio.analysis.source import Source
from semstudio.data.dataset import Dataset
from semstudio.diagram.drawing import Diagram
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.estimation.algebra import numerics
from semstudio.estimation.blocks import Blocks
from semstudio.estimation.constraints import Restrictions
from semstudio.estimation.identification import parameter_rows, undetermined
from semstudio.model.ram import Ram
from semstudio.model.table import Table


@dataclass(frozen=True)
class Assessment:
    """`moments` and `free` count the sample moments and the free parameters."""

    findings: tuple[Finding, ...]
    result: Result | None = None
    moments: int = 0
    free: int = 0


def assess(
    diagram: Diagram,
    data: Dataset | None,
    options: Options,
    baseline: tuple[str, Diagram] | None = None,
) -> Assessment:
    """Check a diagram, with or without data, and fit it if nothing stands in the way.

    Args:
        baseline: the name and diagram of a model to take for the baseline.
    """
    if not diagram.variables:
        return Assessment(())
    findings = list(drafting.empty_factors(diagram))
    unfinished, table, result, free = bool(findings), Table((), (), ()), None, 0
    if data:
        findings += drafting.unbound_boxes(diagram, data.names)
    if not (diagram.paths or diagram.covariances):
        hint = Finding(
            "no_arrows", "hint", tr("Draw paths or covariances, and the model is fitted.")
        )
        return Assessment((*findings, hint))
    try:
        table = parameter_table(diagram, Source(data, options.group) if data else None, options)
        ram = Ram(table)
        restrictions = Restrictions(ram)
        free = table.moment_count - restrictions.df
        if not unfinished:
            findings += _identification(diagram, restrictions)
        if data and all(finding.level != "trouble" for finding in findings):
            result = fit_with(
                diagram, data, msgspec.structs.replace(options, baseline="independence")
            )
            try:
                result = on_baseline(result, data, options, baseline)
            except SemError as error:
                findings.append(outcome.of_baseline(error))
            findings += outcome.of_result(diagram, result)
            findings += of_distribution(diagram, result)
            table = result.table  # FIML adds means.
            free = table.moment_count - result.solution.df
            _ = (
                result.estimates,
                result.explained,
                result.fit_measures,
            )  # here, off the window's thread
    except SemError as error:
        findings.append(outcome.of_error(diagram, table, error))
    if not data:
        findings.append(Finding("no_data", "hint", tr("Open a data file to fit the model.")))
    findings += drafting.double_scales(diagram)
    findings += drafting.forgotten_covariances(diagram)
    findings.sort(key=lambda finding: ("ok", "trouble", "caution", "hint").index(finding.level))
    return Assessment(tuple(findings), result, table.moment_count, free)


def _identification(diagram: Diagram, restrictions: Restrictions) -> list[Finding]:
    ram = restrictions.ram
    with numerics():
        rows = parameter_rows(ram, undetermined(ram, Blocks(ram), restrictions))
    title = tr("Identified, {df} degrees of freedom").format(df=restrictions.df)
    if restrictions.df == 1:
        title = tr("Identified, 1 degree of freedom")
    return explain(diagram, rows) or [Finding("identified", "ok", title)]

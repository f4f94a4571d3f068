"""Residuals as a matrix to colour, and a growth model's means as curves."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.report.estimates import variable_ids
from semstudio.report.matrices import Cell, Matrix, lower_triangle

if TYPE_CHECKING:
    from semstudio.analysis.result import Result
    from semstudio.model.ram import Floats

CASES_SHOWN = 40


class ResidualMap(NamedTuple):
    """`reach` is the size at which the colour is at its strongest."""

    matrix: Matrix
    values: Floats
    reach: float


class Trajectory(NamedTuple):
    waves: list[str]
    observed: list[float]
    fitted: list[float]
    cases: list[list[float]]


def residual_kinds() -> dict[str, tuple[str, str]]:
    """Return each kind's title and meaning."""
    return {
        "cor": (tr("Correlation"), tr("Sample minus implied. Bold beyond .10.")),
        "raw": (tr("Raw"), tr("Sample minus implied covariances")),
        "normalized": (tr("Normalized"), tr("Over the covariance's SE. Bold beyond 1.96.")),
        "standardized": (tr("Standardized"), tr("Over the residual's own SE. Bold beyond 1.96.")),
        "sample": (tr("Sample"), tr("The covariances that were fitted")),
        "implied": (tr("Implied"), tr("The covariances that the model implies")),
    }


def residual_map(result: Result, kind: str) -> ResidualMap:
    """Return the first group's. In the data's units, a last row has the means."""
    group = result.table.groups[0]
    frame = result.residuals(kind, group)
    values, notable = (
        frame.to_numpy(),
        {"cor": 0.1, "normalized": 1.96, "standardized": 1.96}.get(kind),
    )
    show = numbers.bounded if kind == "cor" else numbers.fixed if notable else numbers.estimate
    if kind == "raw":  # What the model reproduces exactly is zero, but for rounding.
        sd = result.solution.sample.sd[0, : len(values)]
        frame = frame.mask(abs(values) < 1e-6 * sd[:, None] * sd, 0.0)
    matrix = lower_triangle(*residual_kinds()[kind], frame, result, show, notable=notable)
    if result.table.has_means and not (notable or result.table.ordinal):
        means, ids, title = result.means(group), variable_ids(result.table), tr("(mean)")
        shown = (means["sample"] - means.implied).round(9) if kind == "raw" else means[kind]
        row = {(title, str(n)): Cell(show(v), frozenset({ids[str(n)]})) for n, v in shown.items()}
        matrix = matrix._replace(rows=[*matrix.rows, title], cells={**matrix.cells, **row})
    return ResidualMap(matrix, values, 2 * notable if notable else float(abs(values).max()) or 1.0)


def trajectories(result: Result) -> list[Trajectory]:
    means, cases, found = result.means(result.table.groups[0]), result.solution.sample.cases, []
    for waves in result.growth_series:
        columns = [result.table.observed.index(wave) for wave in waves]
        rows = (
            cases.values[cases.used[0][:: len(cases.used[0]) // CASES_SHOWN + 1]][
                :, columns
            ].tolist()
            if cases
            else []
        )
        found.append(
            Trajectory(waves, means["sample"][waves].tolist(), means.implied[waves].tolist(), rows)
        )
    return found
